import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.render.city.light_instances import build_lights, find_visible_lights, resample_path

BOUNDS = ViewBounds(3, -2, 10, 6)
SCALE = 4.0
POINTS = st.complex_numbers(max_magnitude=30)
VECTORS = st.complex_numbers(max_magnitude=6)


def build_light(start, end, major_axis=1, minor_radius=0.5, **options):
    start_position, end_position, axis = (
        np.array([(point.real, point.imag)]) for point in (start, end, major_axis)
    )
    return build_lights(start_position, end_position, axis, minor_radius, 1, **options)


@given(POINTS, VECTORS, VECTORS, st.floats(0.1, 2), st.floats(0, 10), st.floats(-0.5, 1))
def test_light_that_reaches_the_view_is_never_culled(start, motion, axis, radius, min_pixels, growth):
    rows = build_light(start, start + motion, axis, radius, min_radius_pixels=min_pixels, growth=growth)
    size = max(1, min_pixels / radius / SCALE)
    tips = [
        start + progress * motion + sign * axis * size * (1 + growth * progress)
        for progress in (0, 0.5, 1)
        for sign in (-1, 0, 1)
    ]
    reaches_view = any(BOUNDS.contains_point(tip.real, tip.imag, -1e-3) for tip in tips)
    assert len(find_visible_lights(rows, BOUNDS, SCALE)) >= reaches_view


def test_distant_and_dark_lights_are_culled():
    rows = np.concatenate([build_light(20, 20), build_light(0, 0, intensity=0), build_light(0, 0)])
    assert find_visible_lights(rows, BOUNDS, SCALE).tolist() == [2]


def test_path_is_resampled_evenly():
    samples, length = resample_path(np.array([(0, 0), (3, 0), (3, 1)], np.float32), 5)
    assert length == 4
    assert samples == pytest.approx(np.array([(0, 0), (1, 0), (2, 0), (3, 0), (3, 1)]))
