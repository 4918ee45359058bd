import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.session.camera import MAX_SCALE, Camera

DT = 1 / 60
MAP_RADIUS = 180
coordinates = st.floats(-120, 120)
scales = st.floats(3, MAX_SCALE)


def create_camera():
    return Camera(800, 600, MAP_RADIUS)


def finish_animations(camera):
    for _ in range(round(3 / DT)):
        camera.update(DT)


@given(coordinates, coordinates, scales, coordinates, coordinates)
def test_screen_to_ground_inverts_world_to_screen(x, y, scale, point_x, point_y):
    camera = create_camera()
    camera.jump_to(x, y, scale)
    screen_position = camera.world_to_screen(point_x, point_y)
    assert camera.screen_to_ground(*screen_position) == pytest.approx((point_x, point_y), abs=1e-6)


@given(coordinates, coordinates, scales, coordinates, coordinates)
def test_project_points_matches_world_to_screen(x, y, scale, point_x, point_y):
    camera = create_camera()
    camera.jump_to(x, y, scale)
    (projected,) = camera.project_points(np.float32([(point_x, point_y, 0)]))
    assert projected == pytest.approx(camera.world_to_screen(point_x, point_y), abs=0.05)


@given(st.floats(0.3, 4), st.floats(0, 800), st.floats(0, 600))
def test_zoom_keeps_pivot_fixed(factor, x, y):
    camera = create_camera()
    ground_pivot = camera.screen_to_ground(x, y)
    expected_scale = camera.scale * factor
    camera.zoom_by(factor, (x, y))
    finish_animations(camera)
    assert camera.scale == pytest.approx(expected_scale)
    assert camera.world_to_screen(*ground_pivot) == pytest.approx((x, y), abs=1e-3)


@given(coordinates, coordinates, scales)
def test_flight_reaches_target_continuously(x, y, scale):
    camera = create_camera()
    camera.fly_to(x, y, scale)
    while camera.is_flying:
        previous = camera.pose
        camera.update(DT)
        assert math.dist(camera.world_to_screen(previous.x, previous.y), (400, 300)) < 200
        assert abs(math.log(camera.scale / previous.scale)) < 0.25
    assert camera.pose == (x, y, scale)


def test_pan_and_zoom_are_clamped_to_map():
    camera = create_camera()
    camera.pan_by(1e6, 1e6)
    camera.zoom_by(1e-9)
    finish_animations(camera)
    assert math.hypot(camera.x, camera.y) <= MAP_RADIUS + 0.001
    assert camera.scale > camera.overview_scale / 2


def test_instant_camera_skips_flight():
    camera = create_camera()
    camera.set_instant(True)
    camera.fly_to(50, 60, 70)
    assert camera.pose == (50, 60, 70)
