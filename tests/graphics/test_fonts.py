from hypothesis import given
from hypothesis import strategies as st

from synapse2d.graphics.fonts import measure_text, wrap_text

TEXTS = st.text(max_size=200)
MAX_WIDTHS = st.integers(40, 300)


@given(TEXTS, MAX_WIDTHS)
def test_wrapped_text_has_at_most_max_lines(text, max_width):
    assert len(wrap_text(text, max_width, 13, max_lines=3)) <= 3


@given(TEXTS, MAX_WIDTHS)
def test_wrapped_lines_fit_max_width(text, max_width):
    lines = wrap_text(text, max_width, 13, max_lines=3)
    assert max(measure_text(line, 13) for line in lines) <= max_width + 0.1
