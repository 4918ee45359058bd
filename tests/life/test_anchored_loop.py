"""A loop that starts from the placements of a running world, and the followed agent's direction."""

import numpy as np
import pytest

from synapse2d.city import build_city
from synapse2d.city.model import BODY_RADIUS, HALF_TURN
from synapse2d.life import World
from synapse2d.life.loop import LoopRequirements, LoopWorld
from synapse2d.life.loop.placements import capture_placements, find_room_indices
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs
from synapse2d.swarm import open_feed


@pytest.fixture(scope="module")
def running_world():
    world = World(build_city(0), open_feed("demo:200").roster)
    for _ in range(100):
        world.step()
    return world


def plan_loop(running_world, seconds, **requirements):
    world = World(running_world.city, running_world.roster)
    return LoopWorld(world, seconds, requirements=LoopRequirements(**requirements))


def get_positions(frame):
    return frame.before[:, 0] + 1j * frame.before[:, 1]


@pytest.mark.parametrize("seconds", [5, 20])
def test_agents_start_in_their_rooms_and_never_collide(running_world, seconds):
    placements = capture_placements(running_world)
    loop = plan_loop(running_world, seconds, placements=placements)
    expected, actual = get_positions(running_world.frame), get_positions(loop.frame)
    assert np.array_equal(find_room_indices(loop.city, actual), find_room_indices(loop.city, expected))
    distances = np.abs(actual - expected)
    is_fixed = np.array([placement.is_fixed for placement in placements.values()])
    assert distances[is_fixed].max() < 0.01
    assert np.percentile(distances, 95) < 3.5
    walker_count = sum(placement.slot_index is None for placement in placements.values())
    assert len(placements) - len(loop.get_stationary_token_ids()) > walker_count / 4
    for _ in range(10 * seconds):
        loop.step()
        assert not len(find_neighbor_pairs(get_positions(loop.frame).astype(complex), 1.9 * BODY_RADIUS)[0])


@pytest.mark.parametrize(("seconds", "is_anchored"), [(5, False), (10, True), (20, False), (40, True)])
def test_followed_agent_faces_the_viewer_for_most_of_the_loop(running_world, seconds, is_anchored):
    placements = capture_placements(running_world)
    token_ids = [token_id for token_id, item in placements.items() if not item.has_assignment][::12]
    loop = plan_loop(
        running_world, seconds, walking_token_ids=token_ids, placements=placements if is_anchored else None
    )
    rows = np.isin(loop.frame.token_ids, token_ids)
    if is_anchored:
        assert np.abs(get_positions(loop.frame) - get_positions(running_world.frame))[rows].max() < 4
    shows_face = []
    for _ in range(10 * seconds):
        loop.step()
        shows_face.append(loop.frame.direction[rows] > HALF_TURN)
    assert np.mean(shows_face, 0).min() > 0.5
