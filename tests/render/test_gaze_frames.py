"""Checks the gaze and the arrival of a worker on rendered frames."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import replace as copy_struct

from synapse2d.graphics.context import enable_premultiplied_blending
from synapse2d.life import get_appearance
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.frame import Burst
from synapse2d.life.gaze import GAZE_BREAK_SECONDS, HALTING_SECONDS, RESUMING_SECONDS, TURNING_SECONDS
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.rig.gaze_animator import GazeAnimator
from synapse2d.rig.layers import Layer
from synapse2d.rig.sprite_sheet import PIECE_LAYER
from synapse2d.session.display_options import DisplayOptions
from synapse2d.swarm import Update
from synapse2d.theme import DEFAULT_THEME
from tests.support.demo_session import create_demo_session, queue_update
from tests.support.opengl import create_target

SIZE = 128, 128
SCALE = 44
TURN_END_SECONDS = HALTING_SECONDS + TURNING_SECONDS
FRAME_SECONDS = 1 / 30


class GazeHarness:
    """A small session without labels, and a renderer for it."""

    def __init__(self, ctx, city):
        self.session = create_demo_session(city, 19, SIZE)
        self.session.set_display_options(DisplayOptions(max_label_count=0))
        self.renderer = CityRenderer(ctx, self.session, DEFAULT_THEME, "low")
        self.target = create_target(ctx, SIZE)

    def center_camera(self, token_id):
        self.session.camera.jump_to(*self.session.get_agent_center(token_id), SCALE)
        self.session.camera.set_user_moved(True)

    def start_gaze(self, token_id, clip, direction):
        self.session.select_agent(token_id)
        self.center_camera(token_id)
        gaze = self.session.selected_gaze
        gaze.clip, gaze.direction, gaze.phase = CLIP_INDEX[clip], direction, 0.3
        world = self.session.world
        world.frame = world.frame.apply_gaze(self.session.get_row(token_id), gaze)
        return gaze

    def read_pixels(self):
        pixels = np.frombuffer(self.target.read(components=4), np.uint8)
        return pixels.reshape(*SIZE, 4)[::-1] / np.float32(255)

    def render_scene(self):
        self.renderer.draw(self.target)
        return self.read_pixels()[..., :3]

    def render_gazing_agent(self, gaze, age):
        """Draw only the agent, on a transparent background."""
        renderer = self.renderer
        view = renderer.update_batches(SIZE)
        self.session.time = gaze.start + age
        self.target.use()
        self.target.clear(color=(0, 0, 0, 0))
        enable_premultiplied_blending(renderer.ctx)
        renderer.atlas.bind_textures()
        renderer._skeletal_layer.draw_gazing_agent(self.session.get_row(gaze.token_id), view)
        return self.read_pixels()


@pytest.fixture
def harness(ctx, city):
    return GazeHarness(ctx, city)


def test_body_stays_whole_and_opaque_through_both_turns(harness):
    return_seconds = 2 + GAZE_BREAK_SECONDS + np.arange(0, RESUMING_SECONDS, FRAME_SECONDS)
    for direction in range(8):
        for token_id, clip in enumerate((("type", "read"), ("walk", "sleep"))[direction % 2]):
            gaze = harness.start_gaze(token_id + direction, clip, direction)
            gaze.release_time = gaze.start + 2
            for ages in (np.arange(0, TURN_END_SECONDS, 1.5 * FRAME_SECONDS), return_seconds):
                alphas = np.array([harness.render_gazing_agent(gaze, age)[..., 3] for age in ages])
                areas = (alphas > 0.5).sum((1, 2))
                assert (areas[1:] / areas[:-1]).min() > 0.8, (clip, direction)
                # A double exposure has translucent areas that are wider than an antialiased edge.
                is_translucent = (alphas > 0.15) & (alphas < 0.85)
                windows = np.lib.stride_tricks.sliding_window_view(
                    is_translucent[:, ::2, ::2], (3, 3), (1, 2)
                )
                assert not windows.all((3, 4)).any(), (clip, direction)
            harness.session.time = gaze.start
            harness.session.deselect_agent()


def test_sleeper_opens_its_eyes_only_when_it_wakes(harness, monkeypatch):
    token_id = next(token_id for token_id in range(19) if get_appearance(token_id).eyes == "oval")
    gaze = harness.start_gaze(token_id, "sleep", 6)
    get_pieces = GazeAnimator.get_pieces

    def get_eye_pieces(*arguments, **options):
        pieces = get_pieces(*arguments, **options)
        return pieces[pieces[:, PIECE_LAYER] == Layer.EYES]

    def measure_eye_height(age):
        return harness.render_gazing_agent(gaze, age)[..., 3].sum(0).max()

    monkeypatch.setattr(GazeAnimator, "get_pieces", get_eye_pieces)
    asleep_height = max(map(measure_eye_height, np.arange(0, TURN_END_SECONDS + 0.8, 0.1)))
    assert 0 < asleep_height < 0.7 * measure_eye_height(TURN_END_SECONDS + 1.69)


def test_occluding_neighbor_leaves_no_trace(harness):
    session = harness.session
    harness.start_gaze(0, "stand", 6)
    session.advance(2)
    frame = session.world.frame
    positions, opacity = frame.after.copy(), frame.opacity.copy()
    positions[1] = positions[0] + (1.15, -0.6, 0)
    images = []
    for opacity[1] in (1, 0):
        session.world.frame = replace(frame, before=positions, after=positions, opacity=opacity.copy())
        images.append((session.world.frame, harness.render_scene()))
    (_, with_neighbor), (_, without_neighbor) = images
    assert np.abs(with_neighbor - without_neighbor).max() < 0.01


def test_agent_stands_behind_the_backrest_of_a_bench_that_faces_away(harness, city):
    session = harness.session
    slot = next(slot for slot in city.slots if slot.kind == "bench" and slot.direction == 3)
    crowd = session.world.state.crowd
    crowd.position[session.world.state.characters[0].row] = slot.position
    gaze = harness.start_gaze(0, "sit", slot.direction)
    session.advance(1.3)
    harness.center_camera(0)
    scene = harness.render_scene()
    agent = harness.render_gazing_agent(gaze, 1.3)
    is_opaque = agent[..., 3] == 1
    is_covered = is_opaque & (np.abs(scene - agent[..., :3]).max(2) > 0.1)
    opaque_rows, covered_rows = (np.flatnonzero(mask.any(1)) for mask in (is_opaque, is_covered))
    assert np.ptp(opaque_rows) > 1.6 * SCALE  # a seated agent is shorter
    assert is_covered.sum() > 10
    assert covered_rows.min() > opaque_rows.max() - 0.7 * SCALE


def test_gaze_dims_everything_but_the_agent_to_about_40_percent(harness):
    gaze = harness.start_gaze(0, "stand", 6)
    harness.session.advance(2)
    is_agent = harness.render_gazing_agent(gaze, 2)[..., 3]
    dimmed = harness.render_scene()
    harness.session.gaze_progress = 0.0
    undimmed = harness.render_scene()
    assert dimmed[is_agent == 0].sum() / undimmed[is_agent == 0].sum() == pytest.approx(0.42, abs=0.06)
    assert dimmed[is_agent == 1].sum() / undimmed[is_agent == 1].sum() == pytest.approx(1, abs=0.05)


def test_worker_is_drawn_in_every_tick_of_its_ride(harness):
    session = harness.session
    agents = dict(session.roster.agents)
    worker = next(agent for agent in agents.values() if agent.presence == "working")
    token_id = next(token_id for token_id, agent in agents.items() if agent.presence == "idle")
    agents[token_id] = copy_struct(worker, token_id=token_id)
    queue_update(session, Update(copy_struct(session.roster, agents=agents)))
    row = session.get_row(token_id)
    streak_count = ticks_since_streak = 0
    while ticks_since_streak < 3:
        session.advance(0.1)
        frame = session.world.frame
        streak_count += frame.is_streak[row]
        ticks_since_streak += streak_count and not frame.is_streak[row]
        if frame.opacity[row] == 1 or (frame.is_streak[row] and streak_count > 2):
            continue
        harness.center_camera(token_id)
        drawn = harness.render_scene()
        opacity = np.where(frame.token_ids == token_id, 0, frame.opacity)
        session.world.frame = replace(frame, opacity=opacity, is_streak=np.zeros_like(frame.is_streak))
        assert (np.abs(drawn - harness.render_scene()).max(2) > 0.2).sum() > 150
    assert streak_count > 2


@pytest.mark.parametrize(("reduced_motion", "expects_confetti"), [(False, True), (True, False)])
def test_acceptance_throws_confetti(harness, reduced_motion, expects_confetti):
    session = harness.session
    session.set_display_options(DisplayOptions(max_label_count=0, reduced_motion=reduced_motion))
    session.camera.jump_to(500, 4, 22)
    frame = session.world.frame
    session.world.frame = replace(
        frame, bursts=(Burst("accepted", 500, 0, frame.start - 1, frame.start + 1.4),)
    )
    red, green, blue = np.moveaxis(harness.render_scene(), 2, 0)
    is_pink = (red > green + 0.25) & (blue > green + 0.1)
    assert (is_pink.sum() > 10) == expects_confetti
