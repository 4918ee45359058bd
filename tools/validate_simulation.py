"""Runs the simulation on the demo swarm and checks its metrics. Exits with 1 if one exceeds its limit.

python -m tools.validate_simulation [--seeds 20] [--minutes 5] [--agents 2000] [--settle 30]
"""

import argparse
import json
from collections import Counter, deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from synapse2d.city import BODY_RADIUS, build_city
from synapse2d.life import World
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.animation_clips import CLIP_INDEX, STRIDE_LENGTH
from synapse2d.life.behavior.assignments import WORK_ASSIGNMENTS, get_assignment
from synapse2d.life.behavior.health_assignments import HEALTH_ASSIGNMENTS
from synapse2d.life.crowd_arrays import WALK
from synapse2d.life.frame import TICK_SECONDS, Frame, seconds_to_ticks
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs
from synapse2d.life.slot_allocator import VACANT
from synapse2d.life.trace import generate_frames
from synapse2d.swarm import Feed, open_feed
from synapse2d.swarm.model import PRESENCES
from tools.ground_raster import FURNISHED, VOID, GroundRaster

type Metrics = dict[str, float]

OVERLAP_DISTANCE = 1.5 * BODY_RADIUS  # world units, like the next two
OWN_SLOT_RADIUS = 1
STUCK_RADIUS = 1
STUCK_SECONDS = 10
TICKS_PER_SECOND = seconds_to_ticks(1)
FLASH_CHECK_INTERVAL_TICKS = 5
GAZE_TICKS = 5
WARM_UP_MINUTES = 10
GAZE_INVARIANT_COLUMNS = "position", "z", "heading", "direction", "clip", "phase", "mode", "segment_end"


class Limit(NamedTuple):
    maximum: float
    aggregate: Callable[..., float]  # combines the values of several runs


LIMITS = frozendict(
    overlap_percent=Limit(0.1, max),
    off_map_count=Limit(0, sum),
    in_furniture_count=Limit(0, sum),
    slot_error_count=Limit(0, sum),
    stuck_count=Limit(0, sum),
    missing_activity_count=Limit(0, sum),
    unused_room_kind_count=Limit(0, sum),
    max_room_slowdown_percent=Limit(35, max),
    max_seconds_to_work=Limit(15, max),
    direction_flicker_count=Limit(0, sum),
    max_flashes_per_second=Limit(3, max),
    foot_slide_percent=Limit(1, max),
    max_step_distance=Limit(0.45, max),
    unrestored_gaze_count=Limit(0, sum),
    nondeterministic_run_count=Limit(0, sum),
    activity_drift_points=Limit(2, max),
)
COUNT_METRICS = (
    "off_map_count",
    "in_furniture_count",
    "slot_error_count",
    "stuck_count",
    "direction_flicker_count",
)
MAXIMUM_METRICS = "max_seconds_to_work", "max_flashes_per_second", "max_step_distance"


class MetricsCollector:
    """Accumulates the metrics of one world, frame by frame."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._ground = GroundRaster(world.city)
        self._totals: Counter[str] = Counter()
        self._maxima = dict.fromkeys(MAXIMUM_METRICS, 0.0)
        self._observed_activities: set[str] = set()
        self._used_room_kinds: set[str] = set()
        self._speed_ratios: dict[str, list[float]] = {}  # by room kind
        self._assignment_times: dict[tuple[int, str], float] = {}  # by token ID and assignment
        self._recent_frames: deque[Frame] = deque(maxlen=TICKS_PER_SECOND + 1)
        self._walker_positions: deque[dict[int, complex]] = deque(maxlen=STUCK_SECONDS + 1)

    def record_frame(self, frame: Frame) -> None:
        state = self._world.state
        if self._recent_frames and self._recent_frames[-1].token_ids is not frame.token_ids:
            self._recent_frames.clear()
        self._recent_frames.append(frame)
        self._measure_positions(frame)
        self._measure_motion(frame)
        self._measure_time_to_work(frame)
        if state.tick % TICKS_PER_SECOND == 0:
            self._check_slots()
            self._measure_progress()
            self._observed_activities.update(character.activity for character in state.characters.values())

    def get_metrics(self) -> Metrics:
        totals = self._totals
        room_kinds = {neuron.kind for neuron in self._world.city.neurons} - {"junction"}
        min_speed_ratio = min(map(np.mean, self._speed_ratios.values()), default=1)
        return {
            **{name: totals[name] for name in COUNT_METRICS},
            **self._maxima,
            "overlap_percent": 100 * totals["overlap_count"] / max(1, totals["sample_count"]),
            "missing_activity_count": len(ACTIVITIES.keys() - HEALTH_ASSIGNMENTS - self._observed_activities),
            "unused_room_kind_count": len(room_kinds - self._used_room_kinds),
            "max_room_slowdown_percent": 100 - 100 * min_speed_ratio,
            "foot_slide_percent": 100 * totals["slide_distance"] / max(1, totals["walk_distance"]),
        }

    def _update_maximum(self, name: str, value: float) -> None:
        self._maxima[name] = max(self._maxima[name], value)

    def _measure_positions(self, frame: Frame) -> None:
        is_visible = (frame.opacity > 0) | frame.is_streak
        positions, token_ids = frame.after[is_visible], frame.token_ids[is_visible]
        self._totals["sample_count"] += len(positions)
        pairs = find_neighbor_pairs(positions[:, 0] + 1j * positions[:, 1].astype(float), OVERLAP_DISTANCE)
        self._totals["overlap_count"] += len(np.union1d(*pairs))
        surfaces = self._ground.get_surfaces(positions)
        self._totals["off_map_count"] += int((surfaces == VOID).sum())
        for token_id in token_ids[surfaces == FURNISHED].tolist():
            character = self._world.state.characters[token_id]
            slot_distance = abs(character.position - character.reserved_slot.position)
            is_at_own_slot = character.slot_index is not None and slot_distance < OWN_SLOT_RADIUS
            self._totals["in_furniture_count"] += not is_at_own_slot and character.activity != "climb"

    def _measure_motion(self, frame: Frame) -> None:
        distances = np.hypot(*(frame.after - frame.before)[:, :2].T)
        is_walking = np.isin(frame.clip, (CLIP_INDEX["walk"], CLIP_INDEX["walk_wave"]))
        animated_distances = frame.rate * TICK_SECONDS * STRIDE_LENGTH
        self._totals["walk_distance"] += distances[is_walking].sum()
        self._totals["slide_distance"] += np.abs(distances - animated_distances)[is_walking].sum()
        if len(self._recent_frames) < 3:
            return
        older, previous = self._recent_frames[-3], self._recent_frames[-2]
        steps = np.hypot(*(frame.after - previous.after)[:, :2].T)[~frame.is_streak & (previous.opacity > 0)]
        self._update_maximum("max_step_distance", steps.max(initial=0))
        has_reverted = (frame.direction == older.direction) & (frame.direction != previous.direction)
        self._totals["direction_flicker_count"] += int((has_reverted & (older.opacity > 0)).sum())
        if self._world.state.tick % FLASH_CHECK_INTERVAL_TICKS == 0:  # a flash is a new fall in brightness
            brightness = [
                recent.opacity + recent.is_streak + recent.presence for recent in self._recent_frames
            ]
            is_falling = np.diff(brightness, axis=0) < 0
            flash_counts = (is_falling[1:] & ~is_falling[:-1]).sum(axis=0)
            self._update_maximum("max_flashes_per_second", flash_counts.max(initial=0))

    def _measure_time_to_work(self, frame: Frame) -> None:
        assignment_times = {}
        for token_id in frame.token_ids[frame.presence == PRESENCES.index("working")].tolist():
            character = self._world.state.characters[token_id]
            assignment = get_assignment(character.agent)
            has_arrived = character.activity == assignment and character.phase == "loop"
            if assignment in WORK_ASSIGNMENTS and character.assignment == assignment and not has_arrived:
                start_time = self._assignment_times.get((token_id, assignment), frame.start)
                assignment_times[token_id, assignment] = start_time
                self._update_maximum("max_seconds_to_work", frame.start - start_time + TICK_SECONDS)
        self._assignment_times = assignment_times

    def _check_slots(self) -> None:
        """Compare the allocator's occupancy and bookings with those that the characters record."""
        state = self._world.state
        occupant_rows, characters = state.slot_allocator.occupant_rows, state.characters.values()
        expected = sorted(
            (character.slot_index, character.row)
            for character in characters
            if character.slot_index is not None
        )
        occupied_indices = np.flatnonzero(occupant_rows != VACANT)
        actual = list(zip(occupied_indices.tolist(), occupant_rows[occupied_indices].tolist(), strict=True))
        self._totals["slot_error_count"] += actual != expected
        booking_counts = Counter(character.booked_venue for character in characters)
        for venues in state.slot_allocator.venues.values():
            for venue in venues.values():
                occupied_count = (occupant_rows[venue.slot_indices] != VACANT).sum()
                if venue.booked_count != booking_counts[venue] or venue.occupied_count != occupied_count:
                    self._totals["slot_error_count"] += 1
        zones = {
            state.city.slots[index].zone for index, row in expected if state.characters_by_row[row].is_in_slot
        }
        self._used_room_kinds |= {state.city.neurons[zone].kind for zone in zones if zone >= 0}

    def _measure_progress(self) -> None:
        state, crowd, history = self._world.state, self._world.state.crowd, self._walker_positions
        history.append(
            {
                token_id: character.position
                for token_id, character in state.characters.items()
                if character.is_walking
            }
        )
        if len(history) == history.maxlen:
            for token_id, position in history[-1].items():
                distances = (abs(positions.get(token_id, np.inf) - position) for positions in history)
                self._totals["stuck_count"] += all(distance < STUCK_RADIUS for distance in distances)
        rows = np.flatnonzero((crowd.mode == WALK) & (crowd.zone >= 0))
        room_kinds = np.array([neuron.kind for neuron in state.city.neurons])[crowd.zone[rows]]
        speed_ratios = np.abs(crowd.velocity[rows]) / crowd.preferred_speed[rows]
        for kind in set(room_kinds.tolist()):
            self._speed_ratios.setdefault(kind, []).append(speed_ratios[room_kinds == kind].mean())


def snapshot_character(world: World, token_id: int) -> tuple[object, ...]:
    """Return the values that a gaze must not change."""
    state, character = world.state, world.state.characters[token_id]
    crowd, row, conversation = state.crowd, character.row, character.conversation
    remaining_wait = conversation.members[character] if conversation else crowd.wake_tick[row] - state.tick
    return (
        character.activity,
        character.phase,
        character.slot_index,
        character.location,
        remaining_wait,
        *crowd.paths[row],
        *(getattr(crowd, name)[row] for name in GAZE_INVARIANT_COLUMNS),
    )


def check_gaze_restores_state(world: World, token_id: int, tick_count: int) -> bool:
    """Hold a gaze for `tick_count` ticks, and compare the state at its last tick with the state before it."""
    expected = snapshot_character(world, token_id)
    gaze = world.start_gaze(token_id, world.frame.start + TICK_SECONDS / 2)
    if world.state.characters[token_id].is_airborne:  # start_gaze skipped to the landing
        expected = snapshot_character(world, token_id)
    for _ in range(tick_count):
        world.step()
    world.release_gazes(world.frame.start + TICK_SECONDS / 2)
    while not gaze.is_over(world.frame.start + TICK_SECONDS + 1e-9):
        world.step()
    actual = snapshot_character(world, token_id)
    world.step()
    world.step()
    return actual == expected and not world.gazes


def create_demo_world(seed: int, agent_count: int) -> tuple[World, Feed]:
    feed = open_feed(f"demo:{agent_count}", seed=seed)
    return World(build_city(seed), feed.roster, seed=seed), feed


def measure_run(seed: int, minutes: float, agent_count: int) -> Metrics:
    world, feed = create_demo_world(seed, agent_count)
    collector = MetricsCollector(world)
    frame_count = seconds_to_ticks(minutes * 60)
    checkpoint_index = frame_count // 10
    for index, frame in enumerate(generate_frames(world, feed, frame_count)):
        collector.record_frame(frame)
        if index == checkpoint_index:
            checkpoint_frame = frame
    *_, rerun_frame = generate_frames(*create_demo_world(seed, agent_count), checkpoint_index + 1)
    token_ids_by_state = {
        (character.activity, character.phase, character.suspended_seconds is None): token_id
        for token_id, character in world.state.characters.items()
    }
    return collector.get_metrics() | {
        "nondeterministic_run_count": not np.array_equal(checkpoint_frame.after, rerun_frame.after),
        "unrestored_gaze_count": sum(
            not check_gaze_restores_state(world, token_id, GAZE_TICKS)
            for token_id in token_ids_by_state.values()
            if token_id in world.roster.agents
        ),
    }


def measure_activity_percentages(minutes: float, agent_count: int) -> tuple[Metrics, float]:
    """Return each activity's percentage after the warm-up, and the largest drift between its two halves."""
    world, feed = create_demo_world(0, agent_count)
    samples = []
    for index, frame in enumerate(generate_frames(world, feed, seconds_to_ticks(minutes * 60))):
        if frame.start >= WARM_UP_MINUTES * 60 and index % TICKS_PER_SECOND == 0:
            counts = Counter(character.activity for character in world.state.characters.values())
            samples.append([counts[name] / counts.total() for name in ACTIVITIES])
    first_half, second_half = (100 * half.mean(axis=0) for half in np.array_split(np.array(samples), 2))
    percentages = ((first_half + second_half) / 2).round(2).tolist()
    return dict(zip(ACTIVITIES, percentages, strict=True)), np.abs(first_half - second_half).max()


def find_exceeded_limits(metrics: Metrics) -> list[str]:
    return [name for name, value in metrics.items() if value > LIMITS[name].maximum]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--agents", type=int, default=2000)
    settle_help = f"minutes of one long run; {WARM_UP_MINUTES} or less skips it"
    parser.add_argument("--settle", type=float, default=30, help=settle_help)
    options = parser.parse_args()
    runs = []
    for seed in range(options.seeds):
        runs.append(measure_run(seed, options.minutes, options.agents))
        rounded_metrics = {name: round(float(value), 3) for name, value in runs[-1].items()}
        print(json.dumps({"seed": seed} | rounded_metrics), flush=True)
    metrics = {name: LIMITS[name].aggregate(run[name] for run in runs) for name in (runs[0] if runs else ())}
    if options.settle > WARM_UP_MINUTES:
        percentages, drift = measure_activity_percentages(options.settle, options.agents)
        metrics["activity_drift_points"] = drift
        print(json.dumps({"activity_percentages": percentages}))
    exceeded_names = find_exceeded_limits(metrics)
    for name, value in metrics.items():
        verdict = "EXCEEDED" if name in exceeded_names else ""
        print(f"{name:36}{value:9.3f}  at most {LIMITS[name].maximum:<5}{verdict}")
    return 1 if exceeded_names else 0


if __name__ == "__main__":
    raise SystemExit(main())
