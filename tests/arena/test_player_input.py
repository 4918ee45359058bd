"""A match in which a person steers one body."""

import pytest

from synapse2d.arena import DIFFICULTIES, STEERED_INDEX, Match, PlayerInput
from synapse2d.arena.rules import BOOST_COOLDOWN_SECONDS
from tests.support.scripted_player import play_match


def test_steered_body_stays_still_without_input():
    match = Match(range(8), seed=2, seconds=0.5, player_input=PlayerInput())
    start = match.position[STEERED_INDEX]
    while not match.over:
        match.step()
    assert match.position[STEERED_INDEX] == start


@pytest.mark.parametrize(("early_seconds", "fires"), [(0.1, True), (1.0, False)])
def test_boost_requested_just_before_it_is_charged_still_fires(early_seconds, fires):
    player_input = PlayerInput()
    match = Match(range(8), seconds=1.2, player_input=player_input)
    match.boost_start_time[STEERED_INDEX] = early_seconds - BOOST_COOLDOWN_SECONDS
    player_input.request_boost(match.time)
    while not match.over:
        match.step()
    assert (match.boost_start_time[STEERED_INDEX] > 0) == fires


def test_scripted_player_ranks_lower_on_hard_than_on_easy():
    easy, _, hard = DIFFICULTIES
    rank_sums = {
        name: sum(play_match(name, seed, 20, 8).standings().index(STEERED_INDEX) for seed in range(3))
        for name in (easy, hard)
    }
    assert rank_sums[easy] < rank_sums[hard]
