"""Plans each agent's movement as circuits or round trips, so that it ends where it starts.

Every home slot is in the schedule before any trip. An agent with no collision-free trip stays at home, so
planning cannot fail.
"""

import math
from collections import Counter
from random import Random
from typing import NamedTuple

import numpy as np

from synapse2d.city.model import PROMENADE_INSET
from synapse2d.core.progress import ProgressReporter
from synapse2d.life.loop.followed_agents import FollowedAgentPlanner
from synapse2d.life.loop.paths import LANE_OFFSET, make_walk_segment
from synapse2d.life.loop.role_assignment import LoopRequirements, Role, RoleAssignment
from synapse2d.life.loop.round_trips import MAX_SPEED, RoundTrip, RoundTripScheduler, Stay, Traveler
from synapse2d.life.loop.schedule import DEFAULT_CLEARANCE, STEP_SECONDS, Schedule, seconds_to_steps
from synapse2d.life.loop.slots import SlotTable
from synapse2d.life.movement.steering import HEAD_DIAMETER
from synapse2d.life.world import World

# Lengths are in world units, and speeds in world units per second.
_BASE_SPEED = 1.3
_SPEED_PER_ENERGY = 0.35
# Goals to try for each trip. Roles are planned in this order.
_ATTEMPT_COUNTS: frozendict[Role, int] = frozendict(
    {"followed": 32, "walker": 12, "sitter": 8, "stationary": 0}
)

_MAX_SITTER_TRIP_PROBABILITY = 0.8  # the other sitters stay stationary, and so can hold a gaze
_SITTER_TRIP_PERIOD_SECONDS = 60.0  # the probability is the loop's period divided by this
_MIN_TRIP_SECONDS = 4
_MAX_TRIP_SECONDS = 150.0
_TRIP_FRACTION_RANGE = (0.4, 1)  # of _MAX_TRIP_SECONDS
_LAST_TRIP_STRETCH = 1.3  # a trip may grow by this factor to fill the rest of the loop
_RETRY_DELAY_SECONDS = 3
_HOME_STAY_RANGE_SECONDS = (25.0, 100.0)
_VISIT_RANGE_SECONDS = (12.0, 50.0)
_PAUSE_RANGE_SECONDS = (0.4, 2.4)  # a walker's stay at either end of a trip
_HOME_STAY_DIVISOR = 4  # each divisor limits a stay to a fraction of the available steps
_VISIT_DIVISOR = 3
_PAUSE_DIVISOR = 14
_MIN_WALKER_VISIT_TRIP_SECONDS = 50
_WALKER_VISIT_PROBABILITY = 0.3
_TRIP_TRANSITION_STEPS = 4
_MIN_ANCHORED_STAY_STEPS = 3
_MIN_VISIT_RADIUS_FRACTION = 0.2
_MIN_WALK_RADIUS_FRACTION = 0.8
_RADIUS_DECAY_PER_ATTEMPT = 0.92
_GOAL_CANDIDATE_COUNT = 3

_MIN_CIRCUIT_SPEED = 1.1
_MAX_CIRCUIT_PERIOD_SECONDS = _MAX_TRIP_SECONDS / 2
_CIRCUIT_START_COUNT = 12

_SHORT_LOOP_SECONDS = 10.0  # a shorter loop has time only for junction circuits and short trips
_JUNCTION_SEARCH_RADIUS = 14.0
_MAX_CIRCUITS_PER_JUNCTION = 2
_SHORT_TRIP_VISIT_PROBABILITY = 0.7
_SHORT_TRIP_MIN_DISTANCE = 2.0
_SHORT_TRIP_MAX_PAUSE_STEPS = 6
_SHORT_TRIP_MIN_WALK_STEPS = 4
_SHORT_TRIP_TURN_STEPS = 3  # in each direction
_SHORT_TRIP_SCORE_RANGE = (0.7, 1)  # multiplies the distance
_SHORT_TRIP_ATTEMPT_COUNT = 4


class _ShortTripGoal(NamedTuple):
    """The field order is the sort order."""

    is_visit: bool
    score: float
    distance: float
    slot_index: int


class LoopPlanner:
    """The constructor fills `schedule` and `stays`."""

    def __init__(
        self,
        world: World,
        step_count: int,
        seed: int,
        requirements: LoopRequirements,
        report_progress: ProgressReporter,
    ) -> None:
        self.world = world
        self.rng = Random(seed)
        self._period_seconds = step_count * STEP_SECONDS
        self._is_short_loop = self._period_seconds < _SHORT_LOOP_SECONDS
        # No agents pass each other in a short loop, so the clearance can be larger.
        clearance = HEAD_DIAMETER if self._is_short_loop else DEFAULT_CLEARANCE
        self.schedule = Schedule(len(world.frame.token_ids), step_count, clearance)
        self.slot_table = SlotTable(world.city)
        self.stays: list[Stay] = []
        self._trip_scheduler = RoundTripScheduler(
            self.schedule,
            self.slot_table,
            world.state.routes,
            self.rng,
            self.stays,
            allows_direct_paths=self._is_short_loop,
        )
        self.followed_planner = FollowedAgentPlanner(
            self.schedule,
            self.slot_table,
            self._trip_scheduler,
            self._add_home_stay,
            _ATTEMPT_COUNTS["followed"],
        )
        assignment = RoleAssignment(world, self.schedule, self.slot_table, self.rng, requirements)
        self._unplanned_walker_homes = {assignment.home_slots[row] for row in assignment.get_rows("walker")}
        self._anchors = assignment.anchors
        self._visited_homes: set[int] = set()
        self._junction_centers = np.array(
            [room.center for room in world.city.neurons if room.kind == "junction"]
        )
        self._circuit_counts: Counter[int] = Counter()  # by index into `_junction_centers`
        rows = [row for role in _ATTEMPT_COUNTS for row in assignment.get_rows(role)]
        for index in report_progress("Planning", range(len(rows))):
            row = rows[index]
            self._plan_agent(row, assignment.roles[row], assignment.home_slots[row])

    def _plan_agent(self, row: int, role: Role, home_slot: int) -> None:
        energy = self.world.state.characters[self.world.frame.token_ids.item(row)].traits.energy
        speed = _BASE_SPEED + _SPEED_PER_ENERGY * energy
        traveler = Traveler(row, home_slot, speed, role in ("followed", "walker"), self._anchors.get(row))
        if role == "followed":
            self.followed_planner.plan_agent(traveler)
        elif not traveler.is_walker:
            probability = min(
                _MAX_SITTER_TRIP_PROBABILITY, self._period_seconds / _SITTER_TRIP_PERIOD_SECONDS
            )
            self._plan_trips(traveler, _ATTEMPT_COUNTS[role] if self.rng.random() < probability else 0)
        elif self._is_short_loop:
            self._plan_short_loop(traveler)
        elif not self._try_room_circuit(traveler):
            self._plan_trips(traveler, _ATTEMPT_COUNTS[role])

    def _plan_trips(self, traveler: Traveler, attempt_count: int) -> None:
        """Fill the period with round trips and stays at home. The first trip starts at a random step."""
        step_count = self.schedule.step_count
        rest_range_seconds = _PAUSE_RANGE_SECONDS if traveler.is_walker else _HOME_STAY_RANGE_SECONDS
        max_rest_steps = step_count // (_PAUSE_DIVISOR if traveler.is_walker else _HOME_STAY_DIVISOR)
        has_trip = False
        current_step = 0
        arrival_step = 0  # of the latest return to the home slot
        end_step = step_count  # one period after the start of the first trip
        if traveler.anchor and not traveler.is_walker:  # it is in its slot at step 0
            has_trip = True
            current_step = self.rng.randint(_MIN_ANCHORED_STAY_STEPS, max_rest_steps)
        while attempt_count:
            rest_steps = min(seconds_to_steps(self.rng.uniform(*rest_range_seconds)), max_rest_steps)
            remaining_steps = end_step - current_step - rest_steps
            max_steps = seconds_to_steps(_MAX_TRIP_SECONDS * self.rng.uniform(*_TRIP_FRACTION_RANGE))
            if remaining_steps < _LAST_TRIP_STRETCH * max_steps:
                max_steps = remaining_steps
            if max_steps < seconds_to_steps(_MIN_TRIP_SECONDS):
                break
            trip = self._try_trip(traveler, current_step if has_trip else None, max_steps, attempt_count)
            if trip is None:
                attempt_count //= 2
                if has_trip:
                    current_step += seconds_to_steps(_RETRY_DELAY_SECONDS)
                continue
            if has_trip:
                self._add_home_stay(traveler, arrival_step, trip.start_step)
            else:
                has_trip = True
                end_step = trip.start_step + step_count
            arrival_step = trip.end_step
            current_step = arrival_step + rest_steps
        self._add_home_stay(traveler, arrival_step, end_step)

    def _add_home_stay(self, traveler: Traveler, start_step: int, end_step: int) -> None:
        self.stays.append(Stay(traveler.row, traveler.home_slot, start_step, end_step - start_step))

    def _try_trip(
        self, traveler: Traveler, earliest_step: int | None, max_steps: int, attempt_count: int
    ) -> RoundTrip | None:
        """Schedule a visit to a room slot, or a walk to a distant roadside slot."""
        slot_table, rng = self.slot_table, self.rng
        can_visit = max_steps > seconds_to_steps(_MIN_WALKER_VISIT_TRIP_SECONDS)
        is_visit = not traveler.is_walker or (can_visit and rng.random() < _WALKER_VISIT_PROBABILITY)
        stay_seconds = rng.uniform(*(_VISIT_RANGE_SECONDS if is_visit else _PAUSE_RANGE_SECONDS))
        stay_steps = min(
            seconds_to_steps(stay_seconds), max_steps // (_VISIT_DIVISOR if is_visit else _PAUSE_DIVISOR)
        )
        radius = (max_steps - stay_steps - _TRIP_TRANSITION_STEPS) * STEP_SECONDS * traveler.speed / 2
        min_radius_fraction = _MIN_VISIT_RADIUS_FRACTION if is_visit else _MIN_WALK_RADIUS_FRACTION
        home_position = slot_table.positions[traveler.home_slot]
        for _ in range(attempt_count):
            free_slots = slot_table.find_free_slots(home_position, min_radius_fraction * radius, radius)
            radius *= _RADIUS_DECAY_PER_ATTEMPT
            if not len(free_slots):
                continue
            preferred_slots = free_slots[slot_table.is_roadside[free_slots] != is_visit]
            candidates = (preferred_slots if len(preferred_slots) else free_slots).tolist()
            goal_slot = max(
                rng.choices(candidates, k=_GOAL_CANDIDATE_COUNT), key=self._is_partner_slot_occupied
            )
            if trip := self._trip_scheduler.schedule_trip(
                traveler, goal_slot, earliest_step, max_steps, stay_steps
            ):
                return trip
        return None

    def _is_partner_slot_occupied(self, slot_index: int) -> bool:
        return not self.slot_table.is_free[self.slot_table.partners.get(slot_index, slot_index)]

    def _try_room_circuit(self, traveler: Traveler) -> bool:
        """Schedule a whole number of laps around the home slot's room, if the resulting speed is valid."""
        zone = self.slot_table.slots[traveler.home_slot].zone
        if zone < 0 or self._period_seconds > _MAX_CIRCUIT_PERIOD_SECONDS:
            return False
        room = self.world.city.neurons[zone]
        distance = traveler.speed * self._period_seconds
        turn_sign = self.rng.choice((-1, 1))
        radius = room.radius - PROMENADE_INSET + turn_sign * LANE_OFFSET
        if room.kind == "junction":
            radius = min(radius, distance / math.tau)
        lap_count = max(1, round(distance / (math.tau * radius)))
        if not _MIN_CIRCUIT_SPEED <= lap_count * math.tau * radius / self._period_seconds <= MAX_SPEED:
            return False
        return self._try_circuit(traveler.row, room.center, radius, lap_count * turn_sign)

    def _try_circuit(self, row: int, center: complex, radius: float, signed_lap_count: int) -> bool:
        schedule = self.schedule
        angles = np.linspace(0, math.tau * signed_lap_count, schedule.step_count + 1)
        positions = center + radius * np.exp(1j * angles)
        start_steps = self.rng.sample(range(schedule.step_count), _CIRCUIT_START_COUNT)
        if anchor := self._anchors.get(row):
            indices = anchor.list_valid_indices(positions[:-1])[:_CIRCUIT_START_COUNT]
            start_steps = [-index % schedule.step_count for index in indices]
        start_step = schedule.find_clear_start(row, positions[:-1], start_steps)
        if start_step is None:
            return False
        schedule.write_segment(row, start_step, make_walk_segment(positions))
        return True

    def _plan_short_loop(self, traveler: Traveler) -> None:
        """A walker stays at home if another walker visits it, or if no walk fits."""
        self._unplanned_walker_homes.discard(traveler.home_slot)
        has_walk = traveler.home_slot not in self._visited_homes and (
            self._try_junction_circuit(traveler) or self._try_short_trip(traveler)
        )
        if not has_walk:
            self._add_home_stay(traveler, 0, self.schedule.step_count)

    def _try_junction_circuit(self, traveler: Traveler) -> bool:
        """Schedule one lap around the center of the nearest junction."""
        distances = np.abs(self._junction_centers - self.slot_table.positions[traveler.home_slot])
        index = int(distances.argmin())
        if (
            distances[index] > _JUNCTION_SEARCH_RADIUS
            or self._circuit_counts[index] >= _MAX_CIRCUITS_PER_JUNCTION
        ):
            return False
        radius = traveler.speed * self._period_seconds / math.tau
        if not self._try_circuit(traveler.row, self._junction_centers[index], radius, (-1) ** index):
            return False
        self._circuit_counts[index] += 1
        return True

    def _try_short_trip(self, traveler: Traveler) -> bool:
        """Schedule a straight walk to a nearby roadside slot, preferably beside another walker's home."""
        step_count = self.schedule.step_count
        pause_steps = min(
            _SHORT_TRIP_MAX_PAUSE_STEPS, step_count // _HOME_STAY_DIVISOR - _SHORT_TRIP_MIN_WALK_STEPS
        )
        max_steps = step_count - pause_steps
        max_distance = MAX_SPEED * STEP_SECONDS * (step_count // 2 - pause_steps - _SHORT_TRIP_TURN_STEPS)
        for goal in self._rank_short_trip_goals(traveler.home_slot, max_distance)[:_SHORT_TRIP_ATTEMPT_COUNT]:
            leg_steps = _SHORT_TRIP_TURN_STEPS + seconds_to_steps(goal.distance / traveler.speed)
            stay_steps = max(pause_steps, max_steps - 2 * leg_steps)
            if trip := self._trip_scheduler.schedule_trip(
                traveler, goal.slot_index, None, max_steps, stay_steps
            ):
                self._add_home_stay(traveler, trip.end_step, trip.start_step + step_count)
                if goal.is_visit:
                    self._visited_homes.add(self.slot_table.partners[goal.slot_index])
                return True
        return False

    def _rank_short_trip_goals(self, home_slot: int, max_distance: float) -> list[_ShortTripGoal]:
        slot_table = self.slot_table
        home_position = slot_table.positions[home_slot]
        prefers_visit = self.rng.random() < _SHORT_TRIP_VISIT_PROBABILITY
        goals = []
        for index in slot_table.find_free_slots(
            home_position, _SHORT_TRIP_MIN_DISTANCE, max_distance
        ).tolist():
            if slot_table.has_direct_path(home_slot, index):
                distance = abs(slot_table.positions[index] - home_position)
                is_visit = prefers_visit and slot_table.partners.get(index) in self._unplanned_walker_homes
                score = distance * self.rng.uniform(*_SHORT_TRIP_SCORE_RANGE)
                goals.append(_ShortTripGoal(is_visit, score, distance, index))
        return sorted(goals, reverse=True)
