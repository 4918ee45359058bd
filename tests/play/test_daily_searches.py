import datetime
import random

import numpy as np
import pytest
from msgspec.structs import replace

from synapse2d.city.model import direction_to_vector
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.life import World, get_appearance, get_personality
from synapse2d.play.clues import FAVORITE_ROOM
from synapse2d.play.daily_searches import DIFFICULTIES, NEAR_DISTANCE, DailySearch, update_searches
from synapse2d.swarm import Agent, Update, open_feed
from tests.support.demo_session import queue_update

STEP_DISTANCES = {"Hot": 20, "Warm": 45, "Cool": 90, "Cold": 150}
MAX_HINT_COUNT = 12  # three minutes, at 15 seconds a hint


def create_searches(token_ids, date):
    searches = {}
    update_searches(searches, token_ids, date)
    return searches


def assert_clue_is_true(search):
    phrases = get_appearance(search.token_id).describe_traits()
    traits = get_personality(search.token_id)
    rooms = {"library": traits["curiosity"], "arcade": traits["play"], "plaza": traits["sociability"]}
    phrases["shell_color"] = phrases["shell_color"].replace("shell", "agent")
    phrases[FAVORITE_ROOM] = f"who likes the {max(rooms, key=rooms.get)}"
    assert all(phrases[field] in search.clue for field in search.difficulty.clue_fields), search.clue


def solve_from_hints(world, search, view_center, positions):
    """Move only as the hints say, and return the matching agents near the final view."""
    token_ids, agents = world.frame.token_ids, world.roster.agents
    position = positions[np.searchsorted(token_ids, search.token_id)]
    while search.hint_count < MAX_HINT_COUNT:
        hint = search.create_hint(world.city, agents[search.token_id], "", position, view_center)
        if hint.id_suffix:
            nearby = token_ids[abs(positions - view_center) <= NEAR_DISTANCE].tolist()
            labeled = [token_id for token_id in nearby if agents[token_id].label.endswith(hint.id_suffix)]
            return [token_id for token_id in labeled if not search.list_mismatches(token_id)]
        if hint.room_index is not None:
            view_center = world.city.neurons[hint.room_index].center
        elif hint.direction is not None:
            vector = direction_to_vector(hint.direction)
            vector = complex(vector.real, vector.imag / GROUND_SCALE)
            view_center += vector / abs(vector) * STEP_DISTANCES[hint.temperature]
    return []


def solve_days(city, source, day_count):
    with open_feed(source) as feed:
        world = World(city, feed.roster)
    rng = random.Random(0)
    x, y, _ = world.frame.after.T
    positions = x + 1j * y
    target_token_ids = set()
    for day in range(day_count):
        date = (datetime.date(2027, 1, 1) + datetime.timedelta(day)).isoformat()
        searches = create_searches(world.roster.agents, date)
        assert len({search.token_id for search in searches.values()}) == len(DIFFICULTIES)
        for search in searches.values():
            assert_clue_is_true(search)
            start = rng.choice(city.neurons).center
            assert search.token_id in solve_from_hints(world, search, start, positions), (date, search)
            target_token_ids.add(search.token_id)
    assert len(target_token_ids) > day_count


def test_year_of_searches_on_the_real_roster_is_solved_from_hints(city, samples_directory):
    solve_days(city, str(samples_directory / "swarm/roster-1096.json"), 365)


def test_month_of_searches_on_the_demo_is_solved_from_hints(city):
    solve_days(city, "demo:300", 31)


def test_searches_depend_only_on_the_date_and_the_tokens():
    searches = create_searches(range(500), "2027-01-08")
    assert create_searches(range(499, -1, -1), "2027-01-08") == searches
    assert create_searches(range(500), "2027-01-09") != searches
    targets = [search.token_id for search in searches.values()]
    assert create_searches([*targets, *range(0, 500, 2)], "2027-01-08") == searches


@pytest.mark.parametrize("agent_count", [0, 1, 2, 3])
def test_small_roster_has_one_search_per_agent(agent_count):
    assert len(create_searches(range(agent_count), "2027-01-08")) == agent_count


def test_hint_compares_the_distance_with_that_of_the_previous_hint(city):
    search, agent = DailySearch(DIFFICULTIES[-1], 0), Agent(0, "1", "idle")
    texts = [search.create_hint(city, agent, "Roaming", 0, center).text for center in (200, 100, 150, 5)]
    assert texts == [
        "Cold. Move, and ask again.",
        "Cool: warmer than before. Move, and ask again.",
        "Cold: colder than before. Try to the left.",
        "Boiling! It is near the middle of your view. Roaming.",
    ]


def test_selecting_the_agent_solves_its_search_for_that_day_only(start_game, set_date):
    game = start_game()
    token_id = game.play.board.open_searches["medium"].token_id
    game.select_agent(token_id)
    assert "Found! That solves today's medium search." in game.messages
    assert token_id in game.play.journal.meetings
    game = start_game()
    assert list(game.play.board.open_searches) == ["easy", "hard"]
    set_date("2027-01-09")
    game.advance_time(0.1)
    assert list(game.play.board.open_searches) == ["easy", "medium", "hard"]


def test_search_whose_agent_leaves_is_replaced(start_game):
    game = start_game()
    game.advance_time(0.1)
    before = game.play.board.open_searches
    agents = dict(game.session.roster.agents)
    del agents[before["easy"].token_id]
    queue_update(game.session, Update(replace(game.session.roster, agents=agents)))
    game.advance_time(0.2)
    after = game.play.board.open_searches
    assert after["easy"].token_id in agents
    assert (after["medium"], after["hard"]) == (before["medium"], before["hard"])
    assert any("easy search has left" in message for message in game.messages)


def test_same_appearance_with_another_favorite_room_is_a_near_miss():
    search = DailySearch(DIFFICULTIES[0], 0)
    lookalike = next(other for other in range(5000) if search.list_mismatches(other) == [FAVORITE_ROOM])
    assert "prefers the" in search.describe_near_miss(lookalike)
    assert search.describe_near_miss(1) is None
