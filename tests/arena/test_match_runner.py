import pytest

from synapse2d.arena import STEP_SECONDS, Match, MatchRunner
from synapse2d.arena.match_runner import MAX_FRAME_SECONDS


@pytest.fixture
def runner():
    return MatchRunner(Match(range(8), seconds=0.5))


def test_partial_step_is_accumulated_for_interpolation(runner):
    runner.advance(2.5 * STEP_SECONDS)
    assert runner.match.step_count == 2
    assert runner.step_progress == pytest.approx(0.5)
    assert runner.render_time == pytest.approx(2.5 * STEP_SECONDS)


def test_callback_runs_after_each_step(runner):
    step_counts = []
    runner.advance(3 * STEP_SECONDS, lambda: step_counts.append(runner.match.step_count))
    assert step_counts == [1, 2, 3]


def test_long_frame_is_clamped(runner):
    runner.advance(60)
    assert runner.match.time == pytest.approx(MAX_FRAME_SECONDS)


def test_paused_match_does_not_advance(runner):
    runner.toggle_pause()
    runner.advance(0.2)
    assert runner.match.step_count == 0


def test_time_after_the_last_step_is_counted_separately(runner):
    for _ in range(3):
        runner.advance(0.25)
    assert runner.render_time == 0.5
    assert runner.seconds_since_end == 0.25


def test_finished_match_cannot_be_paused(runner):
    while not runner.match.over:
        runner.advance(0.25)
    runner.toggle_pause()
    assert not runner.is_paused
