"""Plays a schedule periodically, through the same interface as `World`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import DIRECTION_COUNT, HALF_TURN
from synapse2d.core.hashing import Salt, hash_token_ids
from synapse2d.core.periodic import quantize_rate_to_period
from synapse2d.core.progress import ProgressReporter, ignore_progress
from synapse2d.life.active_effects import to_points_3d
from synapse2d.life.activities import ACTIVITIES, get_activity_for_clip
from synapse2d.life.animation_clips import CLIP_INDEX, CLIP_IS_LOOPING, CLIPS, STRIDE_LENGTH, get_clip_tempo
from synapse2d.life.frame import TICK_SECONDS, Bubble, Bud, Burst, Frame, Pulse
from synapse2d.life.gaze import GAZE_BREAK_SECONDS, RESUMING_SECONDS, Gaze
from synapse2d.life.loop.conversations import schedule_conversations
from synapse2d.life.loop.event_replay import list_replayed_changes, replay_events
from synapse2d.life.loop.placements import find_room_indices, relocate_event_sources
from synapse2d.life.loop.planner import LoopPlanner
from synapse2d.life.loop.role_assignment import LoopRequirements
from synapse2d.life.loop.schedule import (
    LEAP_STEP_COUNT,
    MAX_SEATED_LEVEL,
    STEP_SECONDS,
    TICKS_PER_STEP,
    seconds_to_steps,
)
from synapse2d.life.seat_exit import find_seat_exit
from synapse2d.life.tree_buds import create_replayed_buds, freeze_buds
from synapse2d.life.world import World
from synapse2d.swarm.model import Change, Update

_IS_WALK_CLIP = np.array([clip.name.startswith("walk") for clip in CLIPS])
_WARM_UP_TICKS = 5  # enough to complete any turn before the first frame
_ROUNDING_TOLERANCE = 1e-6


class _PeriodicEffects[Effect: (Bubble, Pulse, Burst, Bud)]:
    """Effects that repeat once per period."""

    def __init__(self, effects: Sequence[Effect], period_seconds: float) -> None:
        self._effects: Sequence[Effect] = effects
        self._period_seconds = period_seconds
        self._start_times = np.array([effect.start for effect in effects])
        self._durations = np.array([effect.end for effect in effects]) - self._start_times

    def get_active(self, time: float) -> tuple[Effect, ...]:
        """An effect that lasts longer than the period is returned once for each overlapping repetition."""
        active_effects = []
        ages = (time - self._start_times + _ROUNDING_TOLERANCE) % self._period_seconds
        while len(active_indices := np.flatnonzero(ages < self._durations)):
            for index in active_indices.tolist():
                start_time = time + _ROUNDING_TOLERANCE - ages.item(index)
                end_time = start_time + self._durations.item(index)
                active_effects.append(self._effects[index]._replace(start=start_time, end=end_time))
            ages += self._period_seconds
        return tuple(active_effects)


class LoopWorld:
    """A world that repeats every `period` seconds. `world` must be new, and cannot be used afterward."""

    frame: Frame

    def __init__(
        self,
        world: World,
        duration_seconds: float,
        *,
        seed: int = 0,
        requirements: LoopRequirements | None = None,
        lit_buds: Sequence[Bud] | None = None,  # by default, those of `world`
        report_progress: ProgressReporter = ignore_progress,
    ) -> None:
        self.city = world.city
        self.roster = world.roster
        self.gazes: dict[int, Gaze] = {}
        self._occupant_counts = world.count_room_occupants()
        self._initial_frame = world.frame
        token_ids = world.frame.token_ids
        self._rows_by_token_id = {token_id: row for row, token_id in enumerate(token_ids.tolist())}

        step_count = seconds_to_steps(duration_seconds)
        planner = LoopPlanner(world, step_count, seed, requirements or LoopRequirements(), report_progress)
        self._schedule = planner.schedule
        self.period = period = planner.schedule.period_seconds
        if requirements and requirements.placements is not None:
            relocate_event_sources(world, requirements.placements)
            room_indices = find_room_indices(self.city, self._schedule.position[:, 0].astype(complex))
            self._occupant_counts = Counter(room_indices.tolist())
        self._replayed_changes = list_replayed_changes(self.roster, period)
        effects = [*schedule_conversations(planner), *replay_events(planner)]
        planner.followed_planner.turn_agents_to_viewer()
        self._bubbles = _PeriodicEffects([effect for effect in effects if isinstance(effect, Bubble)], period)
        pulses = [effect for effect in effects if isinstance(effect, Pulse)]
        self._pulses = _PeriodicEffects(pulses, period)
        self._replayed_buds = _PeriodicEffects(create_replayed_buds(self.city, pulses), period)
        self._lit_buds = freeze_buds(self._initial_frame.buds if lit_buds is None else lit_buds)
        self._bursts = _PeriodicEffects([effect for effect in effects if isinstance(effect, Burst)], period)

        self._phase_offsets = hash_token_ids(token_ids, Salt.LOOP_CLIP_OFFSET)
        tempos = get_clip_tempo(hash_token_ids(token_ids, Salt.LOOP_CLIP_RATE))
        clip_durations = [clip.duration_seconds for clip in CLIPS]
        self._clip_rates = quantize_rate_to_period(tempos[:, None] / clip_durations, period)
        # Each agent's stride is rescaled so that one period contains a whole number of walk cycles.
        walk_distances = np.array(
            [
                np.abs(positions - np.roll(positions, 1)).sum(dtype=float)
                for positions in self._schedule.position
            ]
        )
        self._walk_cycles_per_unit = np.round(walk_distances / STRIDE_LENGTH) / np.maximum(
            walk_distances, 1e-9
        )
        self._walk_phases = self._phase_offsets.copy()
        self._tick = -_WARM_UP_TICKS
        self._directions = self._schedule.direction[:, self._tick // TICKS_PER_STEP].copy()
        for _ in range(_WARM_UP_TICKS):
            self.step()

    def step(self) -> None:
        schedule = self._schedule
        self._tick += 1
        time = self._tick * TICK_SECONDS
        column, tick_in_step = divmod(self._tick % (schedule.step_count * TICKS_PER_STEP), TICKS_PER_STEP)
        next_column = (column + 1) % schedule.step_count
        positions = schedule.position[:, column].astype(complex)
        tick_displacements = (schedule.position[:, next_column] - positions) / TICKS_PER_STEP
        self._turn_toward(schedule.direction[:, column])

        clips = schedule.clip[:, column].copy()
        rates = self._clip_rates[np.arange(len(clips)), clips]
        phases = (self._phase_offsets + time * rates) % 1
        # The phase of a walk clip follows the distance walked.
        walk_cycles = np.abs(tick_displacements) * self._walk_cycles_per_unit
        is_walking = _IS_WALK_CLIP[clips]
        phases[is_walking] = self._walk_phases[is_walking]
        rates[is_walking] = walk_cycles[is_walking] / TICK_SECONDS
        self._walk_phases = (self._walk_phases + walk_cycles) % 1
        # The phase of a sitting or lying transition follows the seated level.
        transition_rows = np.flatnonzero(~CLIP_IS_LOOPING[clips])
        seated_fractions = schedule.seated_level[transition_rows, column] / MAX_SEATED_LEVEL
        next_seated_fractions = schedule.seated_level[transition_rows, next_column] / MAX_SEATED_LEVEL
        rates[transition_rows] = (next_seated_fractions - seated_fractions) / STEP_SECONDS
        phases[transition_rows] = seated_fractions + rates[transition_rows] * tick_in_step * TICK_SECONDS
        # A leap starts on the floor, so its phase counts from its first step.
        for row in np.flatnonzero(clips == CLIP_INDEX["leap"]).tolist():
            earlier_clips = schedule.clip[row].take(range(column - LEAP_STEP_COUNT + 1, column), mode="wrap")
            elapsed_steps = (
                np.count_nonzero(earlier_clips == CLIP_INDEX["leap"]) + tick_in_step / TICKS_PER_STEP
            )
            phases[row] = elapsed_steps / LEAP_STEP_COUNT
            rates[row] = 1 / (LEAP_STEP_COUNT * STEP_SECONDS)

        self.frame = replace(
            self._initial_frame,
            start=time,
            before=to_points_3d(positions + tick_displacements * tick_in_step, 0),
            after=to_points_3d(positions + tick_displacements * (tick_in_step + 1), 0),
            direction=self._directions,
            clip=clips,
            phase=phases.astype(np.float32),
            rate=rates.astype(np.float32),
            bubbles=self._bubbles.get_active(time),
            pulses=self._pulses.get_active(time),
            bursts=self._bursts.get_active(time),
            buds=self._lit_buds + self._replayed_buds.get_active(time),
        )
        for token_id, gaze in list(self.gazes.items()):
            if gaze.is_over(time):
                del self.gazes[token_id]
            else:
                self.frame = self.frame.apply_gaze(self._rows_by_token_id[token_id], gaze)

    def list_events(self, start_time: float, end_time: float) -> list[tuple[float, Change]]:
        """Return the replayed events after `start_time` and up to `end_time`, each with its time."""
        events = []
        for time, change in self._replayed_changes:
            # The offset keeps an event off a frame's time, where rounding could differ between periods.
            latest_time = end_time - (end_time - time + _ROUNDING_TOLERANCE) % self.period
            if latest_time > start_time:
                events.append((latest_time, change))
        return sorted(events, key=lambda event: event[0])

    def get_stationary_token_ids(self) -> list[int]:
        """Only these agents can hold a gaze, because the schedule cannot be paused."""
        return [
            token_id for token_id, row in self._rows_by_token_id.items() if self._schedule.is_stationary(row)
        ]

    def start_gaze(self, token_id: int, time: float, *, is_pinned: bool = False) -> Gaze:
        self.release_gazes(time)
        row = self._rows_by_token_id[token_id]
        previous_gaze = self.gazes.get(token_id)
        x, y, z = previous_gaze.rest_position if previous_gaze else self.frame.before[row].tolist()
        gaze = Gaze(token_id, time, (x, y, z), (x, y, z), direction=0, clip=0, phase=0, is_pinned=is_pinned)
        gaze.seat_exit = find_seat_exit(self.city, (x, y, z))
        self._synchronize_gaze(gaze, time)
        self.gazes[token_id] = gaze
        self.frame = self.frame.apply_gaze(row, gaze)
        return gaze

    def release_gazes(self, time: float) -> None:
        for gaze in self.gazes.values():
            if gaze.release_time is None:
                gaze.release_time = time
                self._synchronize_gaze(gaze, time + GAZE_BREAK_SECONDS + RESUMING_SECONDS)

    def get_activity(self, token_id: int) -> str:
        return get_activity_for_clip(self.frame.clip.item(self._rows_by_token_id[token_id]))

    def describe(self, token_id: int) -> str:
        return ACTIVITIES[self.get_activity(token_id)].label

    def get_arcade_players(self) -> list[int]:
        return [token_id for token_id in self._rows_by_token_id if self.get_activity(token_id) == "play"]

    def count_room_occupants(self) -> Counter[int]:
        return self._occupant_counts

    def apply(self, update: Update) -> None:
        """Ignore `update`: a loop shows one roster snapshot."""

    def queue_cheer(self, token_id: int) -> None:
        """Ignore the request: the schedule is fixed."""

    def has_pending_work(self, token_id: int) -> bool:
        return False

    def _turn_toward(self, target_directions: NDArray[np.uint8]) -> None:
        """Turn each agent by at most one direction."""
        errors = (target_directions.astype(int) - self._directions + HALF_TURN) % DIRECTION_COUNT - HALF_TURN
        self._directions = ((self._directions + np.sign(errors)) % DIRECTION_COUNT).astype(np.uint8)

    def _synchronize_gaze(self, gaze: Gaze, time: float) -> None:
        """Set the gaze's direction, clip and phase to the schedule's values at `time`."""
        row = self._rows_by_token_id[gaze.token_id]
        column = int(time / STEP_SECONDS + _ROUNDING_TOLERANCE) % self._schedule.step_count
        gaze.direction = self._schedule.direction.item(row, column)
        gaze.clip = self._schedule.clip.item(row, column)
        gaze.phase = (self._phase_offsets.item(row) + time * self._clip_rates.item(row, gaze.clip)) % 1
