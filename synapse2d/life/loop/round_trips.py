"""Fits one round trip, from a home slot to a goal slot and back, into a schedule without collisions."""

from random import Random
from typing import NamedTuple

import numpy as np

from synapse2d.city.pathfinding import Pathfinder
from synapse2d.core.polyline import Polyline, measure_length
from synapse2d.life.loop.paths import build_smooth_path, make_walk_segment, sample_walk_positions
from synapse2d.life.loop.placements import Anchor
from synapse2d.life.loop.schedule import STEP_SECONDS, Schedule, Segment, seconds_to_steps
from synapse2d.life.loop.slots import SlotTable

MAX_SPEED = 1.75  # world units per second
_RANDOM_START_COUNT = 6
_MAX_DEPARTURE_DELAY_STEPS = 15
_MAX_RETURN_DELAY_STEPS = 18
_DELAY_INCREMENT_STEPS = 3


class Traveler(NamedTuple):
    row: int
    home_slot: int
    speed: float  # preferred, in world units per second
    is_walker: bool
    anchor: Anchor | None = None  # applies to a trip that has no `earliest_step`


class RoundTrip(NamedTuple):
    start_step: int
    end_step: int


class Stay(NamedTuple):
    """An interval during which an agent occupies a slot."""

    row: int
    slot_index: int
    start_step: int
    step_count: int


class RoundTripScheduler:
    """Writes each trip to `schedule`, and appends the stay at its goal to `stays`."""

    def __init__(
        self,
        schedule: Schedule,
        slot_table: SlotTable,
        pathfinder: Pathfinder,
        rng: Random,
        stays: list[Stay],
        *,
        allows_direct_paths: bool,
    ) -> None:
        self._schedule = schedule
        self._slot_table = slot_table
        self._pathfinder = pathfinder
        self._rng = rng
        self._stays = stays
        self._allows_direct_paths = allows_direct_paths

    def schedule_trip(
        self, traveler: Traveler, goal_slot: int, earliest_step: int | None, max_steps: int, stay_steps: int
    ) -> RoundTrip | None:
        """Fit a trip within `max_steps` of `earliest_step`, or of a random step if that is None."""
        schedule, slot_table = self._schedule, self._slot_table
        row, home_slot = traveler.row, traveler.home_slot
        goal_position = slot_table.positions[goal_slot]
        leave_home = slot_table.make_transition_segment(home_slot, is_leaving=True)
        enter_goal = slot_table.make_transition_segment(goal_slot)
        leave_goal = slot_table.make_transition_segment(goal_slot, is_leaving=True)
        enter_home = slot_table.make_transition_segment(home_slot)
        transition_steps = sum(
            segment.step_count for segment in (leave_home, enter_goal, leave_goal, enter_home)
        )
        spare_steps = max_steps - stay_steps - transition_steps

        outbound_path = self._build_path(home_slot, goal_slot)
        outbound_walk = _fit_walk(outbound_path, traveler.speed, spare_steps // 2)
        if outbound_walk is None:
            return None
        walk_steps = len(outbound_walk) - 1
        spare_steps -= 2 * walk_steps
        outbound_positions = np.concatenate(
            (leave_home.position, outbound_walk[:-1], enter_goal.position, np.full(stay_steps, goal_position))
        )
        anchor = traveler.anchor if earliest_step is None else None
        if anchor:
            start_steps = self._list_anchored_starts(anchor, outbound_positions, stay_steps)
        else:
            start_steps = self._list_starts(earliest_step, spare_steps)
        start_step = schedule.find_clear_start(row, outbound_positions, start_steps)
        if start_step is None:
            return None
        if earliest_step is not None:
            spare_steps -= start_step - earliest_step

        return_path = self._build_path(goal_slot, home_slot)
        for delay_steps in range(0, 1 + min(spare_steps, _MAX_RETURN_DELAY_STEPS), _DELAY_INCREMENT_STEPS):
            return_walk = _fit_walk(return_path, traveler.speed, walk_steps + spare_steps - delay_steps)
            if return_walk is None:
                return None
            return_positions = np.concatenate(
                (
                    np.full(delay_steps, goal_position),
                    leave_goal.position,
                    return_walk[:-1],
                    enter_home.position,
                )
            )
            if (
                schedule.find_clear_start(row, return_positions, [start_step + len(outbound_positions)])
                is None
            ):
                continue
            outbound_leg = _make_leg(leave_home, outbound_walk, enter_goal)
            stay = slot_table.make_stay_segment(goal_slot, stay_steps + delay_steps)
            trip = Segment.concatenate(outbound_leg, stay, _make_leg(leave_goal, return_walk, enter_home))
            anchor_index = -start_step % schedule.step_count
            if anchor and not anchor.list_valid_indices(trip.position[anchor_index : anchor_index + 1]):
                continue
            schedule.write_segment(row, start_step, trip)
            self._stays.append(Stay(row, goal_slot, start_step + outbound_leg.step_count, stay.step_count))
            return RoundTrip(start_step, start_step + trip.step_count)
        return None

    def _list_starts(self, earliest_step: int | None, spare_steps: int) -> list[int]:
        if earliest_step is None:
            return self._rng.sample(range(self._schedule.step_count), _RANDOM_START_COUNT)
        latest_step = earliest_step + min(spare_steps, _MAX_DEPARTURE_DELAY_STEPS)
        return list(range(earliest_step, latest_step + 1, _DELAY_INCREMENT_STEPS))

    def _list_anchored_starts(
        self, anchor: Anchor, outbound_positions: Polyline, stay_steps: int
    ) -> list[int]:
        """Return start steps that put step 0 at `anchor`. The return leg is estimated as the reverse."""
        return_positions = outbound_positions[: len(outbound_positions) - stay_steps][::-1]
        indices = anchor.list_valid_indices(np.concatenate((outbound_positions, return_positions)))
        indices = indices[: 2 * _RANDOM_START_COUNT]
        self._rng.shuffle(indices)
        return [-index % self._schedule.step_count for index in indices]

    def _build_path(self, start_slot: int, goal_slot: int) -> Polyline:
        slot_table = self._slot_table
        start_position = slot_table.get_standing_position(start_slot)
        goal_position = slot_table.get_standing_position(goal_slot)
        if self._allows_direct_paths and slot_table.has_direct_path(start_slot, goal_slot):
            return np.array((start_position, goal_position))
        start, goal = slot_table.slots[start_slot], slot_table.slots[goal_slot]
        return build_smooth_path(self._pathfinder, start, goal, start_position, goal_position)


def _fit_walk(path: Polyline, preferred_speed: float, max_steps: int) -> Polyline | None:
    """Return the position at each step, or None if a walk of `max_steps` would exceed MAX_SPEED."""
    length = measure_length(path)
    step_count = min(seconds_to_steps(length / preferred_speed) + 1, max_steps)
    if length > MAX_SPEED * STEP_SECONDS * (step_count - 1):
        return None
    return sample_walk_positions(path, step_count)


def _make_leg(departure: Segment, walk_positions: Polyline, arrival: Segment) -> Segment:
    leg = Segment.concatenate(departure, make_walk_segment(walk_positions), arrival)
    leg.direction[departure.step_count - 1] = leg.direction[departure.step_count]  # turn before walking
    return leg
