"""The simulation on the companion's map of one room."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from synapse2d.city.lounge import LOUNGE_RADIUS, build_lounge
from synapse2d.life import World
from synapse2d.session.resident_feed import MAX_RESIDENT_COUNT, choose_residents
from synapse2d.swarm import Agent, Change, Roster, Update

PRESENCES = "working", "online", "online", "idle", "dormant"


def make_roster(rng, agent_count):
    token_ids = rng.sample(range(20), agent_count)
    return Roster(
        0, {token_id: Agent(token_id, None, rng.choice(PRESENCES)) for token_id in sorted(token_ids)}
    )


@pytest.mark.parametrize("seed", range(3))
def test_agents_stay_on_the_floor_through_random_changes(seed):
    rng = Random(seed)
    world = World(build_lounge(), make_roster(rng, 5), seed=seed)
    for _ in range(6):
        roster = make_roster(rng, rng.randint(0, MAX_RESIDENT_COUNT))
        kinds = rng.choices(["accepted", "failed", "started", "reviewing"], k=len(roster.agents))
        world.apply(Update(roster, tuple(map(Change, kinds, roster.agents, strict=True))))
        for _ in range(150):
            world.step()
            assert np.hypot(*world.frame.after[:, :2].T).max(initial=0) < LOUNGE_RADIUS
        assert world.frame.token_ids.tolist() == sorted(roster.agents)


def test_free_agents_read_chat_and_nap():
    world = World(
        build_lounge(), Roster(0, {token_id: Agent(token_id, None, "online") for token_id in range(5)})
    )
    activities = set()
    for _ in range(3000):
        world.step()
        activities |= {each.activity for each in world.state.characters.values() if each.is_in_slot}
    assert activities == {"read", "chat", "rest"}


def test_residents_with_a_problem_come_before_the_limit():
    roster = make_roster(Random(0), 20)
    assert choose_residents(roster, range(20), [19, 17], ()) == [19, 17, *range(10)]


def test_guests_are_working_agents():
    roster = make_roster(Random(0), 20)
    agents = {
        token_id: replace(agent, presence="working" if token_id >= 15 else "idle")
        for token_id, agent in roster.agents.items()
    }
    assert min(choose_residents(replace(roster, agents=agents), (), (), [1, 2])) >= 15
