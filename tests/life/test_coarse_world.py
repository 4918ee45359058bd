import numpy as np
import pytest
from msgspec.structs import replace

from synapse2d.city.lounge import build_lounge
from synapse2d.life import World
from synapse2d.life.coarse_world import CoarseWorld
from synapse2d.swarm import Update, open_feed


@pytest.fixture(scope="module")
def roster():
    roster = open_feed("demo:50").roster
    return replace(roster, agents={token_id: roster.agents[token_id] for token_id in range(5)})


def get_end_positions(frame):
    return frame.before + (frame.after - frame.before) * frame.tick_count


@pytest.mark.parametrize("seed", range(3))
def test_frames_are_contiguous_and_follow_the_same_ticks(roster, seed):
    coarse, fine = (world_class(build_lounge(), roster, seed=seed) for world_class in (CoarseWorld, World))
    tick_counts = []
    for _ in range(150):
        previous_end = coarse.frame.end
        coarse.step()
        for _ in range(coarse.frame.tick_count):
            fine.step()
        tick_counts.append(coarse.frame.tick_count)
        assert coarse.frame.start == pytest.approx(previous_end)
        assert np.allclose(get_end_positions(coarse.frame), fine.frame.after, atol=1e-5)
    assert np.mean(tick_counts) > 1.8


def test_gaze_starts_where_the_agent_is_drawn_and_steps_single_ticks(roster):
    world = CoarseWorld(build_lounge(), roster)
    while world.frame.tick_count == 1 or np.array_equal(world.frame.before[0], world.frame.after[0]):
        world.step()
    expected_position = get_end_positions(world.frame)[0]
    gaze = world.start_gaze(0, world.frame.end)
    assert gaze.get_position(gaze.start) == pytest.approx(expected_position, abs=1e-5)
    world.step()
    assert world.frame.tick_count == 1


def test_agents_leave_within_a_merged_frame(roster):
    world = CoarseWorld(build_lounge(), roster)
    for token_id in range(4):
        agents = {key: agent for key, agent in roster.agents.items() if key > token_id}
        world.apply(Update(replace(roster, agents=agents)))
        for _ in range(20):
            world.step()
            assert world.frame.token_ids.tolist() == sorted(world.state.characters)
    assert world.frame.token_ids.tolist() == [4]
