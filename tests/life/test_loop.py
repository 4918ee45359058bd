import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import BODY_RADIUS, DIRECTION_COUNT, RADIANS_PER_DIRECTION, direction_to_vector
from synapse2d.life import World
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS, STRIDE_LENGTH
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.life.loop import LoopRequirements, LoopWorld
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs
from synapse2d.swarm import Roster, open_feed

WALK_CLIPS = [CLIP_INDEX["walk"], CLIP_INDEX["walk_wave"]]
WORK_CLIPS = [CLIP_INDEX["type"], CLIP_INDEX["conjure"], CLIP_INDEX["review"]]
SEAT_PROP_KINDS = "armchair", "bench", "stool"


class LoopCycle:
    """The frames of one period plus the next frame. Each array is indexed by (frame, row)."""

    def __init__(self, world):
        self.world = world
        self.frames = [world.frame]
        for _ in range(round(world.period / TICK_SECONDS)):
            world.step()
            self.frames.append(world.frame)
        for name in ("before", "after", "direction", "clip", "phase", "rate", "opacity", "token_ids"):
            setattr(self, name, np.array([getattr(frame, name) for frame in self.frames]))
        self.positions = convert_to_complex(self.before)
        self.displacements = convert_to_complex(self.after - self.before)
        self.is_walking = np.isin(self.clip, WALK_CLIPS)


def convert_to_complex(points):
    return points[..., 0] + 1j * points[..., 1].astype(float)


def create_loop_world(city, agent_count, seconds, seed=0, **requirements):
    roster = open_feed(f"demo:{agent_count}", seed=seed).roster
    world = World(city, roster, seed=seed)
    return LoopWorld(world, seconds, seed=seed, requirements=LoopRequirements(**requirements))


def list_idle_token_ids(agent_count, seed=0):
    agents = open_feed(f"demo:{agent_count}", seed=seed).roster.agents
    return [token_id for token_id, agent in agents.items() if agent.presence == "idle"]


def get_walked_points(cycle):
    """Return the sorted, distinct positions of walkers, rounded to 0.2 units."""
    return np.unique(np.round(cycle.positions[cycle.is_walking] * 5) / 5)


def assert_periodic(cycle):
    for values in (cycle.before, cycle.direction, cycle.clip, cycle.rate):
        assert (values[0] == values[-1]).all()
    assert np.abs((cycle.phase[-1] - cycle.phase[0] + 0.5) % 1 - 0.5).max(initial=0) < 1e-3
    for kind in ("bubbles", "pulses", "bursts"):
        first_offsets, last_offsets = (
            [effect.start - frame.start for effect in getattr(frame, kind)]
            for frame in (cycle.frames[0], cycle.frames[-1])
        )
        assert first_offsets == pytest.approx(last_offsets)


@pytest.fixture(scope="module", params=[(700, 5), (700, 20), (400, 90)], ids=str)
def cycle(city, request):
    return LoopCycle(create_loop_world(city, *request.param, view_center=30 + 30j))


@pytest.fixture(scope="module", params=[5, 8])
def short_cycle(city, request):
    return LoopCycle(create_loop_world(city, 700, request.param))


@pytest.fixture(scope="module")
def ten_minute_cycle(city):
    return LoopCycle(create_loop_world(city, 30, 600))


def test_last_loop_frame_equals_first_frame(cycle):
    assert_periodic(cycle)


@settings(max_examples=8)
@given(st.floats(5, 40), st.integers(1, 40), st.integers(0, 2**64 - 1))
def test_loop_of_any_duration_is_periodic(city, seconds, agent_count, seed):
    world = create_loop_world(city, agent_count, seconds, seed)
    assert world.period == pytest.approx(seconds, abs=0.1001)
    assert_periodic(LoopCycle(world))


def test_ten_minute_loop_is_periodic(ten_minute_cycle):
    assert_periodic(ten_minute_cycle)


def test_ten_minute_loop_has_no_shorter_period(ten_minute_cycle):
    positions = ten_minute_cycle.positions
    assert np.abs(positions[20:-20] - positions[0]).mean(1).min() > 0.5


def test_ten_minute_loop_has_walkers_in_every_minute(ten_minute_cycle):
    assert ten_minute_cycle.is_walking[:-1].reshape(10, -1).mean(1).min() > 0.2


def test_loop_with_empty_roster_is_periodic(city):
    assert_periodic(LoopCycle(LoopWorld(World(city, Roster(0, {})), 5)))


def test_positions_are_continuous(cycle):
    assert np.abs(cycle.after[:-1] - cycle.before[1:]).max() < 1e-4
    assert np.abs(cycle.displacements).max() < 2 * TICK_SECONDS


def test_every_agent_is_visible_in_constant_row(cycle):
    assert (cycle.opacity == 1).all()
    assert (cycle.token_ids == list(cycle.world.roster.agents)).all()


def test_direction_changes_by_at_most_one_per_tick(cycle):
    changes = np.diff(cycle.direction.astype(int), axis=0) % DIRECTION_COUNT
    assert np.isin(changes, (0, 1, DIRECTION_COUNT - 1)).all()


def test_seated_state_changes_only_through_sit_down_clip(cycle):
    is_seated = np.array([clip.is_seated for clip in CLIPS])[cycle.clip]
    is_transition = cycle.clip == CLIP_INDEX["sit_down"]
    assert (is_transition[1:] | is_transition[:-1])[is_seated[1:] != is_seated[:-1]].all()


def test_walkers_face_direction_of_motion(cycle):
    headings = RADIANS_PER_DIRECTION * cycle.direction[cycle.is_walking]
    forward_distances = (cycle.displacements[cycle.is_walking] * np.exp(-1j * headings)).real
    assert (forward_distances > 0).mean() > 0.99  # the exception is the first tick of a reversal


def test_walk_clip_rate_matches_speed(cycle):
    stride_distances = cycle.rate[cycle.is_walking] * STRIDE_LENGTH * TICK_SECONDS
    relative_errors = np.abs(stride_distances / np.abs(cycle.displacements[cycle.is_walking]) - 1)
    assert np.quantile(relative_errors, 0.99) < 0.15


def test_agents_move_only_while_walking_or_sitting_down(cycle):
    assert not cycle.displacements[~cycle.is_walking & (cycle.clip != CLIP_INDEX["sit_down"])].any()


def test_agents_do_not_collide(cycle):
    for positions in cycle.positions:
        colliding_rows, _ = find_neighbor_pairs(positions, 1.9 * BODY_RADIUS)
        assert not len(colliding_rows)


def test_walkers_avoid_furniture(city, cycle):
    points = get_walked_points(cycle)
    for prop in city.props:
        spec = FURNITURE[prop.kind]
        if spec.height == 0 or prop.kind in SEAT_PROP_KINDS:
            continue
        nearby_points = points[slice(*np.searchsorted(points.real, (prop.x - 3, prop.x + 3)))]
        local_points = (nearby_points - complex(prop.x, prop.y)) / direction_to_vector(prop.direction)
        if spec.is_round:
            is_inside = np.abs(local_points) < spec.width / 2
        else:
            is_inside = (np.abs(local_points.real) < spec.length / 2) & (
                np.abs(local_points.imag) < spec.width / 2
            )
        assert not is_inside.any(), prop


def test_walkers_stay_on_map(city, cycle):
    outside_points = get_walked_points(cycle)[::7]
    for neuron in city.neurons:
        outside_points = outside_points[np.abs(outside_points - neuron.center) > neuron.radius]
    for axon in city.axons:
        distances = np.abs(outside_points[:, None] - axon.centerline).min(1)
        outside_points = outside_points[distances > np.hypot(axon.half_width, 0.5)]
    assert not len(outside_points)


def test_every_frame_has_enough_walkers(cycle):
    min_fraction = 0.22 if cycle.world.period >= 10 else 0.14  # a short loop has more pauses
    assert cycle.is_walking.mean(1).min() > min_fraction


def test_walk_range_grows_with_period(cycle):
    max_distances = np.abs(cycle.positions - cycle.positions[0]).max(0)
    assert np.quantile(max_distances, 0.85) > min(cycle.world.period / 4, 15)


def test_loop_includes_common_activities(cycle):
    activities = {cycle.world.get_activity(token_id) for token_id in cycle.world.roster.agents}
    assert activities >= {"roam", "read", "play", "learn", "chat", "rest", "work"}


def test_every_frame_has_bubbles(cycle):
    assert all(frame.bubbles for frame in cycle.frames)


def test_loop_has_several_pulse_kinds(cycle):
    assert len({pulse.kind for frame in cycle.frames for pulse in frame.pulses}) >= 2


def test_frames_contain_only_active_effects(cycle):
    for frame in cycle.frames[::10]:
        assert all(effect.start - 1e-5 <= frame.start < effect.end for effect in frame.bubbles + frame.pulses)


def test_work_clips_match_roster_work_state(cycle):
    is_working = [agent.working_now for agent in cycle.world.roster.agents.values()]
    assert any(is_working)
    assert (np.isin(cycle.clip, WORK_CLIPS).any(0) == is_working).all()


def test_roster_without_events_has_only_link_pulses(city):
    roster = open_feed("demo:200").roster
    cycle = LoopCycle(LoopWorld(World(city, Roster(roster.at, roster.agents)), 5))
    assert {pulse.kind for frame in cycle.frames for pulse in frame.pulses} <= {"link"}


def test_stationary_and_walking_requirements_are_met(city):
    token_ids = list_idle_token_ids(100)[:20]
    world = create_loop_world(
        city, 100, 20, stationary_token_ids=token_ids[:10], walking_token_ids=token_ids[10:]
    )
    assert set(world.get_stationary_token_ids()) & set(token_ids) == set(token_ids[:10])


def test_short_loop_walkers_stop_before_reversing(short_cycle):
    is_walking = short_cycle.is_walking[:-1]
    displacements = short_cycle.displacements[:-1]
    keeps_walking = np.all([np.roll(is_walking, -offset, 0) for offset in range(11)], 0)
    dot_products = (displacements * np.roll(displacements, -10, 0).conj()).real
    assert keeps_walking.any()
    assert (dot_products > 0)[keeps_walking].all()


def test_short_loop_walkers_keep_head_clearance(short_cycle):
    for positions, is_walking in zip(short_cycle.positions, short_cycle.is_walking, strict=True):
        assert not is_walking[np.union1d(*find_neighbor_pairs(positions, 0.9))].any()


@pytest.mark.parametrize("seed", range(6))
def test_followed_agent_walks_in_shortest_loop(city, seed):
    token_id = list_idle_token_ids(40, seed)[0]
    world = create_loop_world(city, 40, 5, seed, walking_token_ids=[token_id])
    assert token_id not in world.get_stationary_token_ids()
