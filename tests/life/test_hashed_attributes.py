from hypothesis import given
from hypothesis import strategies as st

from synapse2d.life import get_personality


@given(st.integers(0, 2**62))
def test_personality_is_deterministic_per_token_id(token_id):
    assert get_personality(token_id) == get_personality(token_id)
    assert get_personality(token_id) != get_personality(token_id + 1)


@given(st.integers(0, 2**62))
def test_traits_are_in_the_unit_interval(token_id):
    assert all(0 <= value < 1 for value in get_personality(token_id).values())
