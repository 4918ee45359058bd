"""Plans the loop of an agent that the camera follows."""

import cmath
import math
from collections.abc import Callable

import numpy as np

from synapse2d.city.model import HALF_TURN, TOWARD_VIEWER
from synapse2d.life.animation_clips import CLIP_INDEX, CLIP_IS_STANDING
from synapse2d.life.loop.paths import make_walk_segment
from synapse2d.life.loop.round_trips import RoundTrip, RoundTripScheduler, Traveler
from synapse2d.life.loop.schedule import STEP_SECONDS, Schedule, Segment, seconds_to_steps
from synapse2d.life.loop.slots import SlotTable

# A followed agent faces the viewer while it stands, so it stands for most of each cycle.
_MAX_FOLLOWED_CYCLE_SECONDS = 30.0
_FOLLOWED_STAY_FRACTION = 0.27  # of a cycle, at each end of the trip
_ACTIVITY_FRACTION = 0.07  # of the loop, at each of its ends
_WAVE_STEPS = slice(3, 12)  # from the start of a break
_PACING_RADIUS = 0.45


class FollowedAgentPlanner:
    """`add_home_stay` takes a start step and an end step. `attempt_count` is the goals to try for a trip."""

    def __init__(
        self,
        schedule: Schedule,
        slot_table: SlotTable,
        trip_scheduler: RoundTripScheduler,
        add_home_stay: Callable[[Traveler, int, int], None],
        attempt_count: int,
    ) -> None:
        self._schedule = schedule
        self._slot_table = slot_table
        self._trip_scheduler = trip_scheduler
        self._add_home_stay = add_home_stay
        self._attempt_count = attempt_count
        self._followed_rows: list[int] = []  # of those with a roadside home

    def plan_agent(self, traveler: Traveler) -> None:
        if self._slot_table.is_roadside[traveler.home_slot]:
            self._followed_rows.append(traveler.row)
            self._plan_followed_trips(traveler)
        else:
            self._plan_activity_break(traveler)

    def turn_agents_to_viewer(self) -> None:
        """Call it after the conversations and the events, which also set directions."""
        schedule = self._schedule
        for row in self._followed_rows:
            positions = schedule.position[row]
            is_still = (positions == np.roll(positions, -1)) & (positions == np.roll(positions, -2))
            is_standing = CLIP_IS_STANDING[schedule.clip[row]] & (schedule.seated_level[row] == 0)
            schedule.direction[row, is_still & is_standing] = TOWARD_VIEWER

    def _plan_followed_trips(self, traveler: Traveler) -> None:
        """Schedule one short trip in each cycle, with a long stay at both ends. Step 0 is at home."""
        slot_table, step_count = self._slot_table, self._schedule.step_count
        cycle_count = math.ceil(step_count * STEP_SECONDS / _MAX_FOLLOWED_CYCLE_SECONDS)
        cycle_steps = step_count // cycle_count
        stay_steps = round(_FOLLOWED_STAY_FRACTION * cycle_steps)
        radius = (cycle_steps - 2 * stay_steps) * STEP_SECONDS * traveler.speed / 2
        home_position = slot_table.positions[traveler.home_slot]
        goals = slot_table.find_free_slots(home_position, 0, radius)
        goals = goals[slot_table.is_roadside[goals]]
        # A path along the y axis faces the viewer in one of its two directions.
        goals = goals[(-np.abs((slot_table.positions[goals] - home_position).imag)).argsort(kind="stable")]
        arrival_step = 0
        for cycle_start_step in range(0, cycle_count * cycle_steps, cycle_steps):
            earliest_step = cycle_start_step + stay_steps // 2
            for goal_slot in goals[: self._attempt_count].tolist():
                if trip := self._trip_scheduler.schedule_trip(
                    traveler, goal_slot, earliest_step, cycle_steps - stay_steps, stay_steps
                ):
                    break
            else:
                trip = self._try_pacing(traveler, earliest_step)
            if trip:
                self._add_home_stay(traveler, arrival_step, trip.start_step)
                arrival_step = trip.end_step
        self._add_home_stay(traveler, arrival_step, step_count)

    def _plan_activity_break(self, traveler: Traveler) -> None:
        """Make an agent in a room's slot stand up, face the viewer and wave, and resume before step 0."""
        slot_table, slot_index, step_count = self._slot_table, traveler.home_slot, self._schedule.step_count
        departure = slot_table.make_transition_segment(slot_index, is_leaving=True)
        arrival = slot_table.make_transition_segment(slot_index)
        start_step = round(_ACTIVITY_FRACTION * step_count)
        stand_steps = step_count - 2 * start_step - departure.step_count - arrival.step_count
        positions = np.full(stand_steps, slot_table.get_standing_position(slot_index))
        stand = Segment.from_clip(positions, TOWARD_VIEWER, "stand")
        stand.clip[_WAVE_STEPS] = CLIP_INDEX["wave"]
        segment = Segment.concatenate(departure, stand, arrival)
        is_seated_facing_viewer = (
            slot_table.get_pose(slot_index).transition_clip
            and slot_table.slots[slot_index].direction > HALF_TURN
        )
        if not is_seated_facing_viewer and self._schedule.find_clear_start(
            traveler.row, segment.position, [start_step]
        ):
            self._schedule.write_segment(traveler.row, start_step, segment)

    def _try_pacing(self, traveler: Traveler, start_step: int) -> RoundTrip | None:
        """Schedule one small circle from a roadside home, on the side of its entry."""
        slot = self._slot_table.slots[traveler.home_slot]
        offset = cmath.rect(_PACING_RADIUS, cmath.phase(slot.entry - slot.position))
        step_count = seconds_to_steps(math.tau * _PACING_RADIUS / traveler.speed)
        positions = slot.position + offset * (1 - np.exp(1j * np.linspace(0, math.tau, step_count + 1)))
        if self._schedule.find_clear_start(traveler.row, positions, [start_step]) is None:
            return None
        self._schedule.write_segment(traveler.row, start_step, make_walk_segment(positions))
        return RoundTrip(start_step, start_step + step_count)
