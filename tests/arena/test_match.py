from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synapse2d.arena import SIGHT_RADIUS, ArenaError, CodeDecider, Match, choose_action, select_players
from synapse2d.arena.rules import BOOST_COOLDOWN_SECONDS
from synapse2d.swarm import Agent, Roster


def run_to_end(match):
    while not match.over:
        match.step()
    return match


def make_roster(seat_count, working_token_ids=()):
    agents = {
        token_id: Agent(token_id, str(token_id), "working" if token_id in working_token_ids else "idle")
        for token_id in range(seat_count)
    }
    return Roster(0, agents)


@pytest.fixture(scope="module")
def finished_match():
    return run_to_end(Match(range(100, 116), seed=1))


def test_default_match_stops_after_sixty_seconds(finished_match):
    finished_match.step()
    assert finished_match.step_count == 3600


@pytest.mark.parametrize(("kind", "min_count"), [("catch", 31), ("fire", 1), ("bloom", 6)])
def test_match_produces_each_event_kind(finished_match, kind, min_count):
    assert Counter(event.kind for event in finished_match.events)[kind] >= min_count


def test_scores_are_balanced(finished_match):
    best_score, second_score = finished_match.score[finished_match.standings()[:2]]
    assert best_score < 2 * second_score
    assert finished_match.score.min() > 0


def test_winner_is_the_token_id_with_the_highest_score(finished_match):
    assert finished_match.winner == 100 + finished_match.score[:16].argmax()


def test_default_decider_counts_only_code_decisions(finished_match):
    assert finished_match.decision_counts["service"] == 0
    assert 1200 < finished_match.decision_counts["code"] <= 16 * 120


def test_seed_determines_the_match():
    match, same_seed, other_seed = (run_to_end(Match(range(8), seed=seed, seconds=8)) for seed in (5, 5, 6))
    assert np.array_equal(match.position, same_seed.position)
    assert np.array_equal(match.score, same_seed.score)
    assert not np.array_equal(match.position, other_seed.position)


@settings(max_examples=6)
@given(st.integers(1, 32), st.integers(0, 2**64 - 1))
def test_wall_catch_and_sight_invariants_hold(player_count, seed):
    match = Match(range(player_count), seed=seed, seconds=8)
    while not match.over:
        previous_mass = match.mass.copy()
        was_vulnerable = match.is_vulnerable
        previous_time = match.time
        match.step()
        wall_distance, _ = match.playfield.measure_wall_distance(match.position)
        assert (wall_distance[match.is_alive] > 0).all()
        for event in match.get_events_since(previous_time):
            if event.kind == "catch":
                assert previous_mass[event.body_index] > previous_mass[event.victim_index]
                assert was_vulnerable[event.body_index]
    for decision in filter(None, match.decisions):
        sightings = decision.scene.threat, decision.scene.prey, decision.scene.food
        assert all(sighting.distance <= SIGHT_RADIUS for sighting in sightings if sighting)


def test_boost_cooldown_limits_a_decider_that_always_boosts():
    class AlwaysBoostDecider(CodeDecider):
        def decide(self, time, observe, *, tick):
            return {life: choose_action(scene, {"boost": 1}, "code") for life, scene in observe().items()}

    match = Match([1], seconds=5, decider=AlwaysBoostDecider())
    boost_times = set()
    while not match.over:
        match.step()
        boost_times.add(match.boost_start_time[0])
    assert sorted(boost_times) == pytest.approx([0, BOOST_COOLDOWN_SECONDS])


def test_selection_takes_the_focused_agent_then_agents_in_arcades():
    token_ids = select_players(make_roster(200), range(50, 100), player_count=32, focus_token_id=60, seed=3)
    assert token_ids[0] == 60
    assert len(set(token_ids)) == 32
    assert set(token_ids) <= set(range(50, 100))


def test_selection_takes_working_agents_last():
    token_ids = select_players(make_roster(12, working_token_ids=range(4)), [10, 11, 999], player_count=8)
    assert set(token_ids[:2]) == {10, 11}
    assert set(token_ids) == set(range(4, 12))


def test_selection_is_limited_to_the_roster_size():
    assert len(select_players(make_roster(3), [], player_count=8)) == 3


@pytest.mark.parametrize(("seat_count", "player_count"), [(0, 8), (50, 7), (50, 33)])
def test_selection_rejects_an_empty_roster_or_invalid_count(seat_count, player_count):
    with pytest.raises(ArenaError):
        select_players(make_roster(seat_count), [], player_count=player_count)
