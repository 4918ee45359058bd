import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.app.frame_pacing import MAX_TIME_STEP_SECONDS, AutoQualityController, FramePacer

INTERVAL_SECONDS = 1 / 60
SLEEP_SECONDS = 3600


@pytest.fixture
def jittered_time_steps():
    pacer = FramePacer(0)
    rng = random.Random(1)
    start_times = [index * INTERVAL_SECONDS + rng.uniform(0, 0.003) for index in range(1, 601)]
    return [pacer.compute_time_step(start_time, INTERVAL_SECONDS) for start_time in start_times]


def test_timer_jitter_is_smoothed(jittered_time_steps):
    assert max(jittered_time_steps) - min(jittered_time_steps) < 0.001


def test_smoothing_preserves_the_total_time(jittered_time_steps):
    assert sum(jittered_time_steps) == pytest.approx(10, abs=0.005)


def test_time_lost_in_system_sleep_is_dropped():
    pacer = FramePacer(0)
    assert pacer.compute_time_step(SLEEP_SECONDS, INTERVAL_SECONDS) == MAX_TIME_STEP_SECONDS
    next_time_step = pacer.compute_time_step(SLEEP_SECONDS + INTERVAL_SECONDS, INTERVAL_SECONDS)
    assert next_time_step == pytest.approx(INTERVAL_SECONDS)


def test_frames_missed_in_system_sleep_are_not_scheduled():
    pacer = FramePacer(0)
    pacer.schedule_next_frame(SLEEP_SECONDS, INTERVAL_SECONDS)
    assert pacer.schedule_next_frame(SLEEP_SECONDS + 0.001, INTERVAL_SECONDS) > 0


@given(st.lists(st.floats(0.05, 3), min_size=3, max_size=3).map(sorted), st.randoms(use_true_random=False))
def test_auto_quality_converges_on_a_level_within_the_budget(costs, rng):
    controller = AutoQualityController("A GPU")
    cost_by_quality = dict(zip(("low", "medium", "high"), costs, strict=True))
    history = []
    for _ in range(200):
        render_fraction = cost_by_quality[controller.quality_name] * rng.uniform(0.9, 1.1)
        controller.add_sample(render_fraction, max(1, render_fraction))
        history.append(controller.quality_name)
    assert len(list(itertools.groupby(history))) <= 4
    assert controller.quality_name == "low" or cost_by_quality[controller.quality_name] < 1.25


def test_software_renderer_starts_at_low_quality():
    assert AutoQualityController("llvmpipe (LLVM 15.0.6, 256 bits)").quality_name == "low"
