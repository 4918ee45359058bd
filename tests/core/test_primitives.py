import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.core.easing import smootherstep, smoothstep
from synapse2d.core.hashing import Salt, hash_token_ids
from synapse2d.core.periodic import quantize_rate_to_period
from synapse2d.core.rect import Rect

rects = st.builds(Rect, st.integers(0, 8), st.integers(0, 8), st.integers(1, 6), st.integers(1, 6))
each_curve = pytest.mark.parametrize("curve", [smoothstep, smootherstep])


@given(rects, rects)
def test_rects_overlap_exactly_when_they_share_a_point(first, second):
    points = [(x, y) for x in range(14) for y in range(14)]
    shared_points = [
        point for point in points if first.contains_point(*point) and second.contains_point(*point)
    ]
    assert first.overlaps(second) == bool(shared_points)


@each_curve
def test_easing_curve_is_clamped_to_its_end_points(curve):
    assert [curve(progress) for progress in (-1, 0, 0.5, 1, 2)] == [0, 0, 0.5, 1, 1]


@each_curve
def test_easing_curve_is_increasing(curve):
    assert (np.diff([curve(progress) for progress in np.linspace(0, 1, 50)]) > 0).all()


@given(st.floats(0.01, 30), st.floats(1, 600))
def test_quantized_rate_has_whole_cycles_per_period(rate_hz, period_seconds):
    cycle_count = float(quantize_rate_to_period(rate_hz, period_seconds)) * period_seconds
    assert cycle_count == pytest.approx(max(1, round(cycle_count)))


def test_hashes_are_uncorrelated_between_salts():
    hashes = np.array([hash_token_ids(range(2000), salt) for salt in Salt])
    assert np.abs(np.corrcoef(hashes) - np.eye(len(Salt))).max() < 0.1
