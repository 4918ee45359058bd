import random

import pytest

from synapse2d.life.behavior.health_assignments import HEALTH_ASSIGNMENTS
from synapse2d.swarm.model import PRESENCES
from synapse2d.swarm.report_model import PROBLEM_STATES

EXPECTED_CLIPS = {
    "disconnected": "unplugged",
    "paused": "sit_out",
    "not_accepting": "sit_out",
    "probation": "downcast",
    "failing": "downcast",
}
POSE_TIMEOUT_SECONDS = 10


@pytest.mark.parametrize("presence", ["online", "dormant"])
def test_poses_follow_random_changes_of_health(create_world, presence):
    world, rng = create_world(30, presence), random.Random(presence)
    for _ in range(4):
        states = {token_id: rng.choice(PROBLEM_STATES) for token_id in rng.sample(range(30), 12)}
        world.set_health_states(states)
        world.run_for(POSE_TIMEOUT_SECONDS)
        clips = {token_id: world.get_clip_name(token_id) for token_id in world.roster.agents}
        poses = {token_id: clip for token_id, clip in clips.items() if clip in HEALTH_ASSIGNMENTS}
        assert poses == {token_id: EXPECTED_CLIPS[state] for token_id, state in states.items()}


def test_real_work_overrides_every_pose_but_unplugged(create_world):
    world = create_world(4)
    world.set_health_states({1: "failing", 2: "disconnected"})
    world.start_work([1, 2])
    world.run_for(15)
    assert (world.get_activity(1), world.get_activity(2)) == ("work", "unplugged")
    assert PRESENCES[world.frame.presence[2]] == "dormant"

    world.update_agents([1], presence="online")
    world.run_for(POSE_TIMEOUT_SECONDS)
    assert world.get_clip_name(1) == "downcast"
