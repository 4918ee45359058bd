from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.slot_allocator import VACANT
from synapse2d.swarm import Agent, Change, Roster, Stats, Update, open_feed
from tools.validate_simulation import MetricsCollector


@pytest.mark.parametrize(
    ("role", "room_kind", "clip", "pulse_kind"),
    [("tests", "forge", "type", "job"), ("review", "review", "review", "review")],
)
def test_worker_rides_to_the_room_for_its_role(create_world, role, room_kind, clip, pulse_kind):
    world, token_ids = create_world(60), range(20)
    world.start_work(token_ids, role)
    frames = world.run_for(15)
    assert all(any(frame.is_streak[token_id] for frame in frames) for token_id in token_ids)
    assert {world.find_nearest_room(token_id).kind for token_id in token_ids} == {room_kind}
    assert {world.get_clip_name(token_id) for token_id in token_ids} == {clip}
    assert {pulse.kind for frame in frames for pulse in frame.pulses} == {pulse_kind}


@pytest.mark.parametrize("role", ["tests", "review"])
def test_work_activity_ends_when_presence_changes(create_world, role):
    world, token_ids = create_world(60), range(20)
    world.start_work(token_ids, role)
    world.run_for(15)
    world.update_agents(token_ids, presence="online")
    world.run_for(5)
    assert {world.get_activity(token_id) for token_id in token_ids}.isdisjoint({"work", "review"})


def test_co_workers_take_adjacent_slots_and_are_linked_by_a_pulse(create_world):
    world = create_world(40)
    world.start_work([3], job_id="a")
    world.start_work([30], job_id="b")
    world.run_for(12)
    world.start_work([30], job_id="a")
    frames = world.run_for(15)
    assert abs(world.state.characters[3].position - world.state.characters[30].position) < 3
    assert "link" in {pulse.kind for frame in frames[-25:] for pulse in frame.pulses}


@pytest.fixture(scope="module")
def mass_assignment(create_world):
    """The world and its metrics, 15 s after 500 agents started work in one update."""
    world = create_world(700)
    collector = MetricsCollector(world)
    world.start_work(range(500))
    for _ in range(150):
        world.step()
        collector.record_frame(world.frame)
    return world, collector.get_metrics()


def test_500_simultaneous_workers_reach_distinct_slots_within_15_seconds(mass_assignment):
    world, _ = mass_assignment
    assert Counter(map(world.get_clip_name, range(500))) == {"type": 128, "conjure": 372}
    assert len({world.state.characters[token_id].position for token_id in range(500)}) == 500


@pytest.mark.parametrize("metric", ["slot_error_count", "off_map_count", "in_furniture_count"])
def test_500_simultaneous_workers_cause_no_placement_error(mass_assignment, metric):
    _, metrics = mass_assignment
    assert metrics[metric] == 0


def test_2000_dormant_agents_have_distinct_slots(create_world):
    world = create_world(2000, "dormant")
    assert Counter(map(world.get_clip_name, range(2000))) == {"sleep": 120, "doze": 1880}
    assert len(np.unique(world.frame.after.round(1), axis=0)) == 2000


def test_home_is_independent_of_roster_and_seed(create_world):
    assert create_world(10, "dormant").describe(7) == create_world(60, "dormant", seed=5).describe(7)


def test_dormant_agent_walks_home_and_stays(create_world):
    expected_description = create_world(3, "dormant").describe(1)
    world = create_world(3)
    world.update_agents([1], presence="dormant")
    world.wait_for_character(lambda _: world.get_clip_name(1) == "sleep", timeout_seconds=400)
    world.run_for(60)
    assert world.describe(1) == expected_description


def test_new_seat_fades_in_at_the_input_layer(create_world):
    world = create_world(5)
    world.set_agents({**world.roster.agents, 9: Agent(9, None, "online")})
    frames = world.run_for(1.5)
    assert world.find_nearest_room(9).layer == 0
    assert frames[0].bursts[0].kind == "materialize"
    assert frames[0].opacity[-1] < 0.2
    assert frames[-1].opacity[-1] == 1


def test_removed_seats_fade_out_and_release_their_state(create_world):
    world = create_world(300)
    world.run_for(5)
    world.set_agents({})
    frames = world.run_for(12)
    assert any(0 < opacity < 1 for opacity in frames[5].opacity)
    assert len(frames[-1].token_ids) == 0
    assert (world.state.slot_allocator.occupant_rows == VACANT).all()
    assert not world.state.conversations


def test_seat_restored_while_fading_out_has_one_character(create_world):
    world = create_world(50)
    agents = world.roster.agents
    world.set_agents({})
    world.run_for(0.3)
    world.set_agents(agents)
    world.run_for(8)
    assert world.frame.token_ids.tolist() == list(agents)
    assert (world.frame.opacity == 1).all()


def test_fresh_start_replaces_every_character(create_world):
    world = create_world(50)
    world.start_gaze(3, 0)
    agents = {token_id: Agent(token_id, None, "idle") for token_id in range(40, 140)}
    world.apply(Update(Roster(0, agents), fresh_start=True))
    world.run_for(3)
    assert world.frame.token_ids.tolist() == list(agents)
    assert (world.frame.opacity == 1).all()
    assert not world.gazes


def test_accepted_and_done_events_cause_one_cheer_with_applause(create_world):
    world = create_world(600)
    member = world.wait_for_character(
        lambda character: character.conversation and len(character.conversation.members) > 2
    )
    token_id = member.agent.token_id
    changes = Change("accepted", token_id, delay=1.0), Change("done", token_id, delay=1.5)
    world.apply(Update(world.roster, changes))
    half_second_frames = world.run_for(5)[4::5]
    is_cheering = [CLIPS[frame.clip[token_id]].name in ("leap", "cheer") for frame in half_second_frames]
    assert not is_cheering[0]
    assert half_second_frames[is_cheering.index(True)].clip[token_id] == CLIP_INDEX["leap"]
    assert 3 <= sum(is_cheering) <= 5
    assert any(CLIP_INDEX["clap"] in frame.clip for frame in half_second_frames)


def test_rejected_work_emits_only_a_rejected_pulse(create_world):
    world = create_world(5)
    world.update_agents([2], stats=replace(world.roster.agents[2].stats, rejected=1))
    assert {pulse.kind for frame in world.run_for(2) for pulse in frame.pulses} == {"rejected"}


def test_seat_with_empty_stats_and_large_token_id_can_work(create_world):
    world, token_id = create_world(0), 2**62
    world.set_agents({token_id: Agent(token_id, None, "working", Stats())})
    world.run_for(15)
    assert world.describe(token_id).startswith("Working in Forge F-")


def test_sample_roster_has_expected_worker_and_sleeper_counts(create_world, samples_directory):
    world = create_world(0)
    roster = open_feed(str(samples_directory / "swarm/roster-1096.json")).roster
    world.apply(Update(roster, fresh_start=True))
    world.run_for(6)
    label_counts = Counter(world.describe(token_id).split()[0] for token_id in roster.agents)
    assert label_counts["Working"] + label_counts["Reviewing"] == 4
    assert label_counts["Sleeping"] == 79
