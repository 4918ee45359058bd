import math
from typing import NamedTuple

import numpy as np
import pytest

from synapse2d.recording.timeline import RecordingOptions, Timeline
from synapse2d.session.cinematics.director import Director
from synapse2d.session.display_options import DisplayOptions
from synapse2d.session.picking import pick_agent
from synapse2d.swarm import Change, Roster, Update
from tests.support.demo_session import create_demo_session, queue_update

DT = 0.1
MAX_PIXELS_PER_SECOND = 0.15 * 1280
PINNED_TOKEN_ID = 7


class DirectorLog(NamedTuple):
    """One item per frame."""

    poses: list
    selected_token_ids: list
    centered_token_ids: list


def run_director(director, seconds):
    session, camera = director.session, director.session.camera
    log = DirectorLog([], [], [])
    for _ in range(round(seconds / DT)):
        session.advance(DT)
        director.update(DT)
        log.poses.append(camera.pose)
        log.selected_token_ids.append(session.selection.selected_token_id)
        log.centered_token_ids.append(pick_agent(session, camera.width / 2, camera.height / 2))
    return log


def compute_velocities(poses):
    """Return complex velocities in pixels per second."""
    x, y, scale = np.array(poses).T
    return np.diff(x + 0.5j * y) * scale[1:] / DT


@pytest.fixture(scope="module")
def director_log(city):
    session = create_demo_session(city, 150)
    session.set_pins({PINNED_TOKEN_ID})
    return run_director(Director(session, seed=1), 150)


def test_speed_is_limited(director_log):
    assert np.abs(compute_velocities(director_log.poses)).max() < MAX_PIXELS_PER_SECOND


def test_acceleration_is_limited(director_log):
    assert np.abs(np.diff(compute_velocities(director_log.poses))).max() / DT < MAX_PIXELS_PER_SECOND


def test_camera_covers_large_distance(director_log):
    assert np.ptp([(pose.x, pose.y) for pose in director_log.poses], axis=0).max() > 60


def test_pinned_agent_is_centered(director_log):
    assert director_log.centered_token_ids.count(PINNED_TOKEN_ID) * DT > 3


def test_gaze_shots_center_the_gazing_agent(director_log):
    pairs = zip(director_log.selected_token_ids, director_log.centered_token_ids, strict=True)
    is_centered = [selected == centered for selected, centered in pairs if selected]
    assert 4 < len(is_centered) * DT < 30
    assert np.mean(is_centered) > 0.9


def test_camera_arrives_before_event_plays(city):
    session = create_demo_session(city, 160)  # has a worker that the camera can reach in time
    camera_position = session.camera.x, session.camera.y
    workers = [token_id for token_id, agent in session.roster.agents.items() if agent.working_now]
    worker = min(workers, key=lambda token_id: math.dist(session.get_position(token_id)[:2], camera_position))
    director = Director(session)
    queue_update(session, Update(session.roster, (Change("accepted", worker, delay=22),)))
    assert run_director(director, 23).centered_token_ids[-1] == worker


def test_stop_deselects_without_moving_camera(city):
    session = create_demo_session(city, 60)
    session.select_agent(3)
    director = Director(session, seed=1)
    log = run_director(director, 1)
    director.stop()
    session.advance(2)
    assert session.selection.selected_token_id is None
    assert session.camera.pose == log.poses[-1]


def test_stop_unsubscribes(city):
    session = create_demo_session(city, 10)
    Director(session).stop()
    assert not session._listeners


def test_reduced_motion_cuts_between_shots(city):
    session = create_demo_session(city, 60)
    session.set_display_options(DisplayOptions(reduced_motion=True))
    log = run_director(Director(session, seed=1), 30)
    assert 2 <= np.count_nonzero(compute_velocities(log.poses)) <= 5


def test_poses_stay_finite_after_roster_becomes_empty(city):
    session = create_demo_session(city, 60)
    session.set_pins({3})
    director = Director(session, seed=1)
    run_director(director, 5)
    queue_update(session, Update(Roster(0, {}), fresh_start=True))
    assert np.isfinite(run_director(director, 100).poses).all()


class LoopLog(NamedTuple):
    """One item per frame of the loop, plus one for the first frame of the next period."""

    options: RecordingOptions
    poses: list
    gaze_progress: list
    selected_token_ids: list


@pytest.fixture(
    scope="module",
    params=[
        (5.1, {"camera_mode": "drift"}),
        (8, {"camera_mode": "director"}),
        (20, {"camera_mode": "director"}),
        (90, {"camera_mode": "director"}),
        (30, {"camera_mode": "director", "selected_token_id": 9}),
        (5, {"followed_token_id": 9}),
        (5, {"selected_token_id": 9}),
        (12, {"selected_token_id": 9, "camera_mode": "drift"}),
        (5, {"camera_mode": "drift", "speed": 3.0}),
    ],
    ids=str,
)
def loop_log(city, request):
    seconds, overrides = request.param
    options = RecordingOptions(round(seconds / DT), round(1 / DT), is_loop=True, **overrides)
    timeline = Timeline(create_demo_session(city, 80), options)
    session = timeline.session
    for _ in range(timeline.lead_in_frame_count):
        timeline.advance()
    log = LoopLog(options, [], [], [])
    for _ in range(options.frame_count + 1):
        log.poses.append(session.camera.pose)
        log.gaze_progress.append(session.gaze_progress)
        log.selected_token_ids.append(session.selection.selected_token_id)
        timeline.advance()
    return log


def test_loop_ends_in_initial_state(loop_log):
    assert loop_log.poses[-1] == pytest.approx(loop_log.poses[0], abs=1e-4)
    assert loop_log.gaze_progress[-1] == pytest.approx(loop_log.gaze_progress[0], abs=1e-4)
    assert loop_log.selected_token_ids[-1] == loop_log.selected_token_ids[0]


def test_loop_camera_speed_is_limited(loop_log):
    assert np.abs(compute_velocities(loop_log.poses)).max() < MAX_PIXELS_PER_SECOND


def test_loop_camera_moves_unless_still(loop_log):
    assert np.ptp(loop_log.poses, axis=0).any() != loop_log.options.is_camera_still


def test_loop_selects_requested_agent(loop_log):
    assert loop_log.options.selected_token_id in loop_log.selected_token_ids


def test_loop_runs_in_new_session_with_same_pins_and_options(city):
    session = create_demo_session(city, 20)
    session.set_pins({3}, {3: "Ada"})
    session.set_display_options(DisplayOptions(reserved_edge="left"))
    loop_session = Timeline(session, RecordingOptions(50, 10, is_loop=True)).session
    assert loop_session is not session
    assert loop_session.pinned_token_ids == {3}
    assert loop_session.nicknames == {3: "Ada"}
    assert loop_session.display_options == session.display_options


def test_time_lapse_has_no_lead_in(city):
    timeline = Timeline(create_demo_session(city, 20), RecordingOptions(30, 30, speed=4.0))
    for _ in range(timeline.lead_in_frame_count + 30):
        timeline.advance()
    assert timeline.session.time == pytest.approx(4)
