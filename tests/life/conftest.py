from functools import partial

import pytest
from msgspec.structs import replace

from synapse2d.life import World
from synapse2d.life.animation_clips import CLIPS
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.swarm import Agent, Differ, Roster, Stats, Update, Work


class SyntheticWorld(World):
    """A world of generated seats, with helpers to update and query them. Seat n has n accepted results."""

    def __init__(self, city, agent_count, presence="online", *, seed=0):
        agents = {
            token_id: Agent(
                token_id, str(100 + token_id), presence, Stats(attempts=token_id + 5, accepted=token_id)
            )
            for token_id in range(agent_count)
        }
        super().__init__(city, Roster(0, agents), seed=seed)

    def set_agents(self, agents):
        roster = Roster(0, dict(sorted(agents.items())))
        self.apply(Update(roster, Differ(self.roster).changes(roster)))

    def update_agents(self, token_ids, **fields):
        updated_agents = {token_id: replace(self.roster.agents[token_id], **fields) for token_id in token_ids}
        self.set_agents({**self.roster.agents, **updated_agents})

    def start_work(self, token_ids, role="implement", job_id=None):
        self.update_agents(token_ids, presence="working", latest_work=Work(role, None, "working", job_id, 0))

    def run_for(self, seconds):
        """Step the world and return the frames."""
        frames = []
        for _ in range(seconds_to_ticks(seconds)):
            self.step()
            frames.append(self.frame)
        return frames

    def wait_for_character(self, predicate, timeout_seconds=120):
        """Step the world until a character satisfies `predicate`, and return that character."""
        for _ in range(seconds_to_ticks(timeout_seconds)):
            if character := next(filter(predicate, self.state.characters.values()), None):
                return character
            self.step()
        raise AssertionError(f"No character satisfied the predicate within {timeout_seconds} s.")

    def get_clip_name(self, token_id):
        return CLIPS[self.frame.clip[self.frame.token_ids.tolist().index(token_id)]].name

    def find_nearest_room(self, token_id):
        position = self.state.characters[token_id].position
        return min(self.city.neurons, key=lambda neuron: abs(neuron.center - position))


@pytest.fixture(scope="session")
def create_world(city):
    return partial(SyntheticWorld, city)
