from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.frame import TICK_SECONDS, Frame
from synapse2d.render.city.turn_in_betweens import TurnInBetweens
from synapse2d.rig.character_rig import DIRECTION_VIEWS


def list_drawn_yaws(clip, directions):
    """Return the drawn yaw in degrees at the start and the end of each tick."""
    zeros = np.zeros(1, np.float32)
    frame = Frame(0.0, np.array([0]), *[zeros] * 9)
    in_betweens = TurnInBetweens()
    yaws = []
    for tick, direction in enumerate(directions):
        frame = replace(
            frame,
            start=tick * TICK_SECONDS,
            clip=np.uint8([CLIP_INDEX[clip]]),
            direction=np.uint8([direction % 8]),
        )
        drawn = in_betweens.add_to_frame(frame)
        phases = drawn.phase[0] + drawn.rate[0] * np.array([0, TICK_SECONDS])
        offsets = {"turn": 45 * (phases - 0.5), "walk_left": np.full(2, 15), "walk_right": np.full(2, -15)}
        sign = -1 if DIRECTION_VIEWS[drawn.direction[0]].is_mirrored else 1
        yaws += list(
            45 * int(drawn.direction[0]) + sign * offsets.get(CLIPS[drawn.clip[0]].name, np.zeros(2))
        )
    return np.unwrap(yaws, period=360)


@given(st.integers(0, 7), st.sampled_from([-1, 1]), st.lists(st.booleans(), max_size=12))
def test_standing_turn_is_continuous_between_ticks(start, sign, steps):
    directions = start + sign * np.cumsum([0, *steps, 0, 0])
    yaws = list_drawn_yaws("stand", directions)
    assert yaws[2::2] == pytest.approx(yaws[1:-1:2], abs=0.01)
    assert yaws[-1] == pytest.approx(45 * directions[-1], abs=0.01)


@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize("start", range(8))
def test_walking_turn_takes_three_steps_of_15_degrees(start, sign):
    yaws = list_drawn_yaws("walk", [start, *[start + sign] * 3])[::2]
    assert [after - before for before, after in pairwise(yaws)] == [15 * sign] * 3
