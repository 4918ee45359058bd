import numpy as np
import pytest
from msgspec.structs import replace

from synapse2d.session.game_session import AGENT_HEIGHT
from synapse2d.session.hud_layout import HudLayout, Insets
from synapse2d.session.picking import list_visible_agents
from synapse2d.swarm import Change, Update
from tests.support.demo_session import create_demo_session, queue_update

AGENT_COUNT = 2000


@pytest.fixture
def session(city):
    return create_demo_session(city, AGENT_COUNT, (960, 540))


def advance_time(session, seconds, fps=30):
    for _ in range(round(seconds * fps)):
        session.advance(1 / fps)


def select_first_visible_agent(session):
    token_id = list_visible_agents(session)[0]
    session.select_agent(token_id)
    return token_id


def test_world_is_independent_of_frame_rate(city, session):
    other_session = create_demo_session(city, AGENT_COUNT, (100, 100))
    advance_time(session, 6, fps=144)
    advance_time(other_session, 6, fps=7)
    assert np.array_equal(session.world.frame.after, other_session.world.frame.after)


@pytest.mark.parametrize(
    ("width", "height", "insets"), [(1366, 768, Insets(right=400)), (1080, 1920, Insets(bottom=1150))]
)
def test_selected_agent_is_framed_outside_hud_insets(session, width, height, insets):
    session.camera.resize(width, height)
    token_id = select_first_visible_agent(session)
    session.set_hud_layout(HudLayout(insets))
    advance_time(session, 0.55, fps=60)
    assert not session.camera.is_flying
    foot_x, foot_y = session.camera.world_to_screen(*session.get_position(token_id))
    agent_height_pixels = AGENT_HEIGHT * session.camera.scale
    assert agent_height_pixels == pytest.approx(0.45 * (height - insets.bottom))
    assert foot_x == pytest.approx((width - insets.right) / 2, abs=2)
    assert agent_height_pixels < foot_y < height - insets.bottom


def test_selected_agent_fits_above_bottom_inset_of_small_window(session):
    session.camera.resize(800, 600)
    token_id = select_first_visible_agent(session)
    session.set_hud_layout(HudLayout(Insets(bottom=340)))
    advance_time(session, 3)
    _, foot_y = session.camera.world_to_screen(*session.get_position(token_id))
    assert 2.2 * session.camera.scale + 30 < foot_y < 260


def test_deselect_restores_pose_from_before_first_selection(session):
    original_pose = session.camera.pose
    for token_id in list_visible_agents(session)[:2]:
        session.select_agent(token_id)
        advance_time(session, 1.5)
    session.deselect_agent()
    advance_time(session, 2.5)
    assert session.camera.pose == original_pose
    assert not session.world.gazes


def test_camera_holds_during_the_goodbye(session):
    select_first_visible_agent(session)
    advance_time(session, 2)
    gaze_pose = session.camera.pose
    session.deselect_agent()
    advance_time(session, 0.6)
    assert session.camera.pose == pytest.approx(gaze_pose)
    assert session.gaze_progress == 1


def test_deselect_keeps_pose_after_user_pan(session):
    select_first_visible_agent(session)
    advance_time(session, 2)
    session.camera.pan_by(50, 0)
    panned_pose = session.camera.pose
    session.deselect_agent()
    advance_time(session, 2)
    assert session.camera.pose == panned_pose


def test_removed_agent_is_deselected_and_unfollowed(session):
    token_id = select_first_visible_agent(session)
    session.follow_agent(token_id)
    remaining_agents = dict(session.roster.agents)
    del remaining_agents[token_id]
    queue_update(
        session, Update(replace(session.roster, agents=remaining_agents), (Change("left", token_id),))
    )
    advance_time(session, 3)
    assert session.selection.selected_token_id is None
    assert session.selection.followed_token_id is None
