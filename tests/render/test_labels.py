"""Checks the labels by decoding their vertex buffer, as label.glsl does."""

from dataclasses import replace
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import pytest

from synapse2d.graphics.context import read_image
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.render.city import label_rows
from synapse2d.render.city.label_anchors import compute_head_anchors
from synapse2d.render.city.label_digits import render_digits
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.render.label_placement import FADE_SECONDS, LabelPlacer, Labels, Obstacles, Priority
from synapse2d.session.camera import STREET_SCALE
from synapse2d.session.display_options import Caption
from synapse2d.session.lounge_session import LoungeSession
from synapse2d.session.picking import list_visible_agents
from synapse2d.swarm.model import PRESENCES
from synapse2d.theme import DEFAULT_THEME
from tests.support.demo_session import create_demo_session
from tests.support.opengl import create_target

SIZE = 960, 540
MAX_TAIL_HEIGHT_PIXELS = 7
HEAD_BOX_UNITS = np.array([-0.36, 0.16, 0.36, 1.2])  # from the top of the skull, with the torso
AGENT_WIDTH_UNITS = 0.95


class LabelFrame(NamedTuple):
    """Boxes are left, top, right and bottom."""

    boxes: np.ndarray
    owner_rows: np.ndarray
    line_owner_rows: np.ndarray
    head_boxes: np.ndarray  # by crowd row; empty for an agent that is not drawn
    pill_token_ids: set[int]


def compute_overlap_matrix(boxes, other_boxes):
    return ((boxes[:, None, :2] < other_boxes[:, 2:]) & (boxes[:, None, 2:] > other_boxes[:, :2])).all(2)


def read_labels(renderer, min_opacity=-1):
    view = renderer.update_batches(SIZE)
    batch, crowd = renderer.label_layer.batch, renderer.crowd
    rows = np.frombuffer(batch._buffer.read(), np.float32).reshape(-1, 4, label_rows.COLUMN_COUNT)
    rows = rows[: batch.row_count, 0]
    transparent_times, opaque_times = rows[:, [label_rows.TRANSPARENT_TIME, label_rows.OPAQUE_TIME]].T
    opacities = (view.tick_elapsed_seconds - transparent_times) / (opaque_times - transparent_times)
    rows = rows[(opacities > min_opacity) & (rows[:, label_rows.IS_SCREEN_FIXED] == 0)]
    heads = compute_head_anchors(crowd, np.arange(len(crowd.opacities)), view)
    owner_rows = np.abs(rows[:, None, :2] - heads.tick_positions[:, :2]).sum(2).argmin(1)
    is_label = rows[:, label_rows.HEIGHT] > MAX_TAIL_HEIGHT_PIXELS
    line_owner_rows = owner_rows[rows[:, label_rows.IS_LINE] > 0]
    rows = rows[is_label]
    starts, ends = np.hsplit(rows[:, label_rows.ANCHOR], 2)
    anchors = starts + (ends - starts) * view.tick_elapsed_seconds / TICK_SECONDS
    corners = (anchors - (view.x, view.y)) * view.scale + rows[:, [label_rows.LEFT, label_rows.BOTTOM]]
    sizes = rows[:, [label_rows.WIDTH, label_rows.HEIGHT]]
    top_lefts = corners * (1, -1) - sizes * (0, 1) + np.divide(SIZE, 2)
    skulls = heads.screen_positions.T + np.outer(heads.accessory_heights * view.scale, (0, 1))
    head_boxes = np.tile(skulls, 2) + HEAD_BOX_UNITS * view.scale
    head_boxes[(crowd.opacities < 1) | (crowd.occluder_fades > 0)] = np.nan
    pill_token_ids = set(crowd.frame.token_ids[renderer.label_placer.is_visible[::2]].tolist())
    boxes = np.hstack((top_lefts + 1, top_lefts + sizes - 1))
    return LabelFrame(boxes, owner_rows[is_label], line_owner_rows, head_boxes, pill_token_ids)


def count_covered_heads(frame):
    overlaps = compute_overlap_matrix(frame.boxes, frame.head_boxes)
    overlaps[np.arange(len(overlaps)), frame.owner_rows] = False
    return overlaps.sum()


@pytest.fixture(scope="module")
def label_frames_by_scale():
    return {}


@pytest.fixture(params=[18, 29, 70])
def label_frames(request, ctx, city, label_frames_by_scale):
    """The labels of 6 seconds at 20 frames per second, computed once for each camera scale."""
    scale = request.param
    if scale not in label_frames_by_scale:
        session = create_demo_session(city, 2000, SIZE)
        session.camera.set_scale(scale)
        renderer = CityRenderer(ctx, session, DEFAULT_THEME)
        frames = label_frames_by_scale[scale] = []
        for _ in range(120):
            session.advance(0.05)
            frames.append(read_labels(renderer, min_opacity=0.3))
    return label_frames_by_scale[scale]


def test_labels_never_overlap(label_frames):
    for frame in label_frames:
        assert len(frame.boxes) > 1
        assert compute_overlap_matrix(frame.boxes, frame.boxes).sum() == len(frame.boxes)


def test_labels_stay_off_other_heads(label_frames):
    """An agent that starts to move can pass under a label for the moment in which the label fades out."""
    assert count_covered_heads(label_frames[0]) == 0
    assert sum(map(count_covered_heads, label_frames)) < 0.005 * sum(
        len(frame.boxes) for frame in label_frames
    )


def test_label_is_over_its_agent_or_has_a_line(label_frames):
    for frame in label_frames:
        left, _, right, _ = frame.boxes.T
        head_x = frame.head_boxes[frame.owner_rows][:, ::2].mean(1)
        assert set(frame.owner_rows[(head_x < left) | (head_x > right)]) <= set(frame.line_owner_rows)


def test_labels_are_inside_the_window(label_frames):
    boxes = np.vstack([frame.boxes for frame in label_frames])
    assert (boxes[:, :2] >= 0).all()
    assert (boxes[:, 2:] <= SIZE).all()


def test_hidden_pill_rarely_returns_within_one_second(label_frames):
    hidden_at_index = {}
    flicker_count = 0
    for index, (before, after) in enumerate(pairwise(frame.pill_token_ids for frame in label_frames)):
        hidden_at_index |= dict.fromkeys(before - after, index)
        flicker_count += sum(index - hidden_at_index.get(token_id, -99) < 20 for token_id in after - before)
    assert flicker_count <= 2  # the pills of workers have no delay


@pytest.mark.parametrize("scale", [STREET_SCALE, 33, 46, 70, 110])
def test_plain_id_is_no_wider_than_its_agent(ctx, session, scale):
    x, y, _ = session.world.frame.after[session.get_row(list_visible_agents(session)[0])].tolist()
    session.camera.jump_to(x, y, scale)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME)
    frame = read_labels(renderer)
    is_plain = renderer.crowd.frame.presence[frame.owner_rows] != PRESENCES.index("working")
    left, top, right, bottom = frame.boxes[is_plain].T
    is_pill = right - left > 1.5 * (bottom - top)
    assert is_pill.any()
    assert (right - left)[is_pill].max() <= AGENT_WIDTH_UNITS * scale


def test_bitmap_digits_differ_in_at_least_two_pixels():
    masks = [np.asarray(render_digits(digit, (255,) * 4))[..., 3] > 0 for digit in "0123456789"]
    assert min((first != second).sum() for first, second in combinations(masks, 2)) >= 2


def test_overview_labels_only_the_hovered_agent(ctx, session):
    session.show_view("overview", instant=True)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME)
    assert len(read_labels(renderer).boxes) == 0
    session.selection.set_hovered(7)
    assert read_labels(renderer).pill_token_ids == {7}


def test_overview_marks_every_pin_of_one_room(ctx, session):
    pins = set(list_visible_agents(session)[:8])
    session.set_pins(pins)
    session.show_view("overview", instant=True)
    frame = read_labels(CityRenderer(ctx, session, DEFAULT_THEME))
    assert frame.pill_token_ids == pins
    assert compute_overlap_matrix(frame.boxes, frame.boxes).sum() == len(pins)


def test_label_of_a_gazing_agent_in_a_crowd_is_on_no_head(ctx, session):
    renderer = CityRenderer(ctx, session, DEFAULT_THEME)
    token_id, neighbor_id = list_visible_agents(session)[:2]
    row, neighbor_row = session.get_row(token_id), session.get_row(neighbor_id)
    session.select_agent(token_id)
    session.advance(1.7)
    frame = session.world.frame
    positions, clips = frame.after.copy(), frame.clip.copy()
    clips[neighbor_row] = clips[row]
    positions[neighbor_row] = positions[row] + (0.1, 1.5, 0)
    session.world.frame = replace(frame, before=positions, after=positions, clip=clips)
    labels = read_labels(renderer)
    assert token_id in labels.pill_token_ids
    assert row in labels.line_owner_rows
    assert not count_covered_heads(labels)


def test_companion_signs_are_no_wider_than_an_agent_and_cover_no_neighbor(ctx, session):
    session.set_pins({0, 1, 2, 20, 21, 22, 23, 24})
    lounge = LoungeSession(session)
    lounge.session.camera.resize(*SIZE)
    lounge.session.camera.jump_to(0, 0, STREET_SCALE)
    for _ in range(200):
        lounge.advance(TICK_SECONDS)
    frame = read_labels(CityRenderer(ctx, lounge.session, DEFAULT_THEME))
    is_sign = np.isin(lounge.session.world.frame.token_ids[frame.owner_rows], list(lounge.problems))
    left, _, right, _ = frame.boxes[is_sign].T
    assert len(left) == 5
    assert (right - left).max() <= AGENT_WIDTH_UNITS * STREET_SCALE
    assert not count_covered_heads(frame)


def test_caption_wider_than_the_initial_atlas_is_drawn(ctx, session):
    width, height = size = 1920, 1080
    session.set_captions((Caption("wide " * 40, (1.0, 0.0, 0.0)),))
    target = create_target(ctx, size)
    CityRenderer(ctx, session, DEFAULT_THEME, "low").draw(target)
    pixels = np.asarray(read_image(target, (0, 0, width // 4, height // 8)))
    assert (pixels == (255, 0, 0)).all(2).any()


def test_ambient_mode_labels_only_its_subject_pins_and_workers(ctx, session):
    frame = session.world.frame
    workers = set(frame.token_ids[frame.presence == PRESENCES.index("working")].tolist())
    subject, pin, *_ = [token_id for token_id in list_visible_agents(session) if token_id not in workers]
    session.set_pins({pin})
    session.set_ambient(True, subject)
    assert read_labels(CityRenderer(ctx, session, DEFAULT_THEME)).pill_token_ids - workers == {subject, pin}


@pytest.mark.parametrize("velocity", [(0, 90), (0, -90), (170, 0)])
@pytest.mark.parametrize("has_same_velocity", [True, False])
def test_collisions_use_the_relative_velocity(velocity, has_same_velocity):
    velocities = np.float32([velocity]).T
    placer = LabelPlacer()
    placer.set_token_ids(np.array([5]))
    zero = np.array([0])
    labels = Labels(zero, np.zeros((2, 1)), velocities, np.float32([[56], [18]]), zero, zero, zero == 0)
    boxes = np.vstack((velocities * 0.5, [[10], [10]], velocities * has_same_velocity))
    placement = placer.place_labels(0.1, labels, Obstacles(boxes, np.array([1])), 26)
    assert placement.is_visible[0] == has_same_velocity


@pytest.mark.parametrize(("priority", "is_opaque"), [(Priority.WORKING, False), (Priority.FOLLOWED, True)])
def test_followed_label_moves_aside_without_a_fade(priority, is_opaque):
    placer = LabelPlacer()
    placer.set_token_ids(np.array([5]))
    zero, origin = np.array([0]), np.zeros((2, 1))
    labels = Labels(zero, origin, origin, np.float32([[56], [18]]), zero, np.array([priority]), zero == 0)
    for elapsed_seconds, head_x in (None, 500), (0.4, 0):
        obstacles = Obstacles(np.float32([[head_x, -9, 10, 10, 0, 0]]).T, np.array([1]))
        placement = placer.place_labels(elapsed_seconds, labels, obstacles, 26)
    assert placement.is_visible[0]
    assert placement.is_displaced[0]
    assert (placement.ages[0] >= FADE_SECONDS) == is_opaque
