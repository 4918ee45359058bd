import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synapse2d.files import SPRITES
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.gaze import (
    GAZE_BREAK_SECONDS,
    HALTING_SECONDS,
    RESUMING_SECONDS,
    TURNING_SECONDS,
    Gaze,
)
from synapse2d.rig.character_rig import CharacterRig
from synapse2d.rig.eye_animation import get_eye_openness
from synapse2d.rig.gaze_animator import GazeAnimator
from synapse2d.rig.gaze_gestures import get_gesture_style
from synapse2d.rig.sprite_sheet import PIECE_ALPHA, PIECE_MATRIX, PIECE_REGION, PIECE_TRANSLATION, SpriteSheet

RIG = CharacterRig(lazy=True)
PARTS = SpriteSheet.load(SPRITES / "figure-parts.png")
IMAGE_NAMES = np.array(
    [
        re.sub(r"/(classic|oval)$", "", attachment.fields.path) if attachment else ""
        for attachment in RIG.attachments
    ]
)
TURN_END_SECONDS = HALTING_SECONDS + TURNING_SECONDS
WAVING_TOKEN_ID = next(
    token_id for token_id in range(100) if get_gesture_style(token_id).greeting == "acknowledge"
)
clip_names = st.sampled_from(list(CLIP_INDEX))
directions = st.integers(0, 7)


def make_gaze(clip="walk", direction=2, phase=0.0, token_id=WAVING_TOKEN_ID, **options):
    return Gaze(token_id, 0.0, (0, 0, 0), (0, 0, 0), direction, CLIP_INDEX[clip], phase, **options)


def filter_pieces(pieces, name_suffix):
    return pieces[np.char.endswith(IMAGE_NAMES[pieces[:, PIECE_REGION].astype(int)], name_suffix)]


@given(clip_names, directions)
def test_first_and_last_pose_equal_baked_frame(clip, direction):
    strip = PARTS.strips[clip][direction]
    baked = PARTS.pieces[strip.first_piece : strip.first_piece + strip.pieces_per_frame]
    for time in (0, 3 + GAZE_BREAK_SECONDS + RESUMING_SECONDS + 1e-9):
        live = GazeAnimator(RIG).get_pieces(make_gaze(clip, direction, release_time=3.0), time)
        assert live[:, :PIECE_ALPHA] == pytest.approx(baked[baked[:, PIECE_REGION] > 0], abs=0.002)


@given(clip_names, directions, st.floats(0, 1), st.floats(0, 3))
@settings(max_examples=15)
def test_head_is_continuous_and_opaque_for_any_release_time(clip, direction, phase, release_time):
    animator = GazeAnimator(RIG)
    gaze = make_gaze(clip, direction, phase, release_time=release_time)
    positions = []
    for time in np.arange(0, max(release_time, TURN_END_SECONDS) + 1.7, 1 / 40):
        pieces = animator.get_pieces(gaze, time)
        heads = filter_pieces(pieces, "/head")
        assert heads[:, PIECE_ALPHA].tolist() == [1]
        assert filter_pieces(pieces, "/torso")[:, PIECE_ALPHA].tolist() == [1]
        positions.append(heads[0, PIECE_TRANSLATION])
    assert np.abs(np.diff(positions, axis=0)).max() < 0.3  # the hop


@pytest.fixture(scope="module")
def first_times():
    """The time at which each image first appears during a half turn."""
    animator = GazeAnimator(RIG)
    first_times = {}
    for time in np.arange(0, TURN_END_SECONDS, 0.005):
        for image_name in IMAGE_NAMES[animator.get_pieces(make_gaze(), time)[:, PIECE_REGION].astype(int)]:
            first_times.setdefault(image_name, time)
    return first_times


def test_head_turns_through_every_view_in_order(first_times):
    heads = [first_times[f"{view}/head"] for view in ("n", "ne", "e", "se", "s", "front")]
    assert heads == sorted(set(heads))


def test_head_looks_over_the_shoulder_and_holds_before_the_body_turns(first_times):
    assert 0.55 < first_times["ne/head"] < first_times["se/head"] <= 0.75
    assert 0.9 < min(first_times["s/head"], first_times["e/torso"]) < first_times["front/torso"] < 1.3


def test_click_causes_a_hop_with_an_8_percent_squash():
    animator = GazeAnimator(RIG)
    heads = np.vstack(
        [
            filter_pieces(animator.get_pieces(make_gaze("stand"), time), "/head")
            for time in (0, 0.025, 0.09, 0.3)
        ]
    )
    _, _, _, scale_y = heads[:, PIECE_MATRIX].T
    assert scale_y[1] / scale_y[0] == pytest.approx(0.92, abs=0.01)
    _, y = heads[:, PIECE_TRANSLATION].T
    assert y[2] > y[0] + 0.15
    assert y[3] == pytest.approx(y[0], abs=0.02)


@pytest.mark.parametrize("time", [0.5, 0.8, 2, 6])
def test_worried_agent_never_smiles(time):
    pieces = GazeAnimator(RIG).get_pieces(make_gaze(direction=6, worried_since=0.0), time)
    (mouth_name,) = [name for name in IMAGE_NAMES[pieces[:, PIECE_REGION].astype(int)] if "mouth/" in name]
    assert "mouth/frown" in mouth_name


def test_pupils_appear_before_head_turns():
    pieces = GazeAnimator(RIG).get_pieces(make_gaze(direction=7), 0.17)
    assert len(filter_pieces(pieces, "pupil")) == 2
    assert not len(filter_pieces(pieces, "s/head")[filter_pieces(pieces, "s/head")[:, PIECE_ALPHA] > 0])


@pytest.mark.parametrize(("clip", "height"), [("walk", 1.45), ("read", 1.25), ("doze", 0.9)])
def test_head_height_matches_stance(clip, height):
    (head,) = filter_pieces(GazeAnimator(RIG).get_pieces(make_gaze(clip), 5), "front/head")
    _, head_y = head[PIECE_TRANSLATION]
    assert head_y == pytest.approx(height, abs=0.05)


@pytest.mark.parametrize(("is_pinned", "hand_count"), [(False, 1), (True, 2)])
def test_pinned_agent_waves_both_hands(is_pinned, hand_count):
    assert (
        len(
            filter_pieces(
                GazeAnimator(RIG).get_pieces(make_gaze(is_pinned=is_pinned), TURN_END_SECONDS + 0.8), "palm"
            )
        )
        == hand_count
    )


def test_sleeping_agent_wakes_before_waving():
    animator = GazeAnimator(RIG)
    assert (
        len(filter_pieces(animator.get_pieces(make_gaze("sleep"), TURN_END_SECONDS + 0.6), "eye/shut")) == 2
    )
    assert len(filter_pieces(animator.get_pieces(make_gaze("sleep"), TURN_END_SECONDS + 2.6), "palm")) == 1


def test_reduced_motion_skips_turn():
    pieces = GazeAnimator(RIG).get_pieces(make_gaze(), 0, reduced_motion=True)
    assert filter_pieces(pieces, "front/head")[:, PIECE_ALPHA].tolist() == [1]


def test_portrait_waves_only_for_gazing_agent():
    animator = GazeAnimator(RIG)
    animator.get_pieces(make_gaze("read"), 0)
    assert [
        len(filter_pieces(animator.get_portrait_pieces(token_id, TURN_END_SECONDS + 0.8), "palm"))
        for token_id in (WAVING_TOKEN_ID, WAVING_TOKEN_ID + 1)
    ] == [1, 0]


@given(st.integers(0, 2**63), st.floats(1, 60), st.floats(0, 1), clip_names)
def test_pose_repeats_with_period(token_id, period, fraction, clip):
    animator = GazeAnimator(RIG)
    time = TURN_END_SECONDS + 0.0123 + period * fraction
    animator.period_seconds = period
    first, second = (
        animator.get_pieces(make_gaze(clip, token_id=token_id), time + cycle * period) for cycle in (0, 1)
    )
    assert first == pytest.approx(second, abs=1e-4)


@given(st.integers(0, 2**63))
def test_blinks_are_two_to_five_seconds_apart(token_id):
    times = np.arange(0, 30, 0.02)
    closed_times = times[[get_eye_openness(token_id, time, None) < 0.5 for time in times]]
    intervals = np.diff(closed_times[np.diff(closed_times, prepend=-9) > 0.5])
    assert intervals.min() > 2
    assert intervals.max() < 5


@pytest.mark.parametrize("clip", [clip.name for clip in CLIPS if clip.is_looping])
def test_looping_clip_ends_at_its_first_pose(clip):
    for view in RIG.views[1:]:
        animation = view.animation(clip)
        start, end = (
            view.compute_world_matrices(animation.pose(time).bones)[:, :2, 2]
            for time in (0, animation.duration_seconds)
        )
        assert np.abs(end - start).max() < 2


@given(directions, st.floats(0.01, 1.59))
def test_gaze_restarted_during_release_is_continuous(direction, delay_seconds):
    animator = GazeAnimator(RIG)
    first = make_gaze(direction=direction)
    second = make_gaze(direction=direction)
    animator.get_pieces(first, 5)
    first, second.start = replace(first, release_time=5), 5 + delay_seconds
    assert animator.get_pieces(first, second.start) == pytest.approx(
        animator.get_pieces(second, second.start), abs=1e-4
    )


@pytest.mark.parametrize("options", [{}, {"is_pinned": True}, {"clip": "sleep"}], ids=str)
def test_open_eyes_always_have_pupils(options):
    animator = GazeAnimator(RIG)
    gaze = make_gaze(**options)
    for time in np.arange(TURN_END_SECONDS + 0.2, 16, 1 / 90):
        pieces = animator.get_pieces(gaze, time)
        scale_x, _, _, scale_y = filter_pieces(pieces, "eye/open")[:, PIECE_MATRIX].T
        if len(scale_x) and (scale_y / scale_x).min() > 0.55:
            assert filter_pieces(pieces, "pupil")[:, PIECE_ALPHA].sum() > 1.8, time
