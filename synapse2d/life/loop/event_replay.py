"""Replays the roster's latest events within a loop, at the rate at which they occurred."""

import numpy as np
from msgspec.structs import replace

from synapse2d.city.model import TOWARD_VIEWER_VECTOR, heading_to_direction
from synapse2d.life.animation_clips import CLIP_INDEX, CLIP_IS_LOOPING, CLIP_IS_STANDING
from synapse2d.life.behavior.reactions import ACCEPTED_BURST_SECONDS, CHEER_SECONDS
from synapse2d.life.event_effects import LINK_INTERVAL_TICKS, REJECTED_BURST_SECONDS
from synapse2d.life.frame import TICK_SECONDS, Bubble, Burst, Pulse
from synapse2d.life.loop.planner import LoopPlanner
from synapse2d.life.loop.schedule import LEAP_STEP_COUNT, seconds_to_steps
from synapse2d.life.world import World
from synapse2d.swarm.model import RESULTS, Change, Roster, Update
from synapse2d.swarm.roster_diff import Differ

_MIN_EVENT_COUNT = 3
_CAPTURE_SECONDS = 2 * LINK_INTERVAL_TICKS * TICK_SECONDS  # one link pulse in each direction
_IS_LOOPING_STANDING_CLIP = CLIP_IS_LOOPING & CLIP_IS_STANDING
_APPLAUSE_RADIUS = 6.0  # world units
_APPLAUSE_PROBABILITY = 0.6


def replay_events(planner: LoopPlanner) -> list[Pulse | Burst | Bubble]:
    """Return the events' effects, spread over the period. This advances the planner's world."""
    world, period_seconds = planner.world, planner.schedule.period_seconds
    roster = world.roster
    rows_by_token_id = {token_id: row for row, token_id in enumerate(world.frame.token_ids.tolist())}
    history_seconds = _get_history_seconds(roster, period_seconds)
    changes = _select_changes(roster, period_seconds, history_seconds)
    capture_start_time = world.frame.start

    effects: list[Pulse | Burst | Bubble] = []
    for pulse in _capture_pulses(world, Update(roster, changes)):
        interval_seconds = _CAPTURE_SECONDS if pulse.kind == "link" else history_seconds
        for time in _list_replay_times(pulse.start - capture_start_time, interval_seconds, period_seconds):
            effects.append(pulse._replace(start=time, end=time + pulse.end - pulse.start))
    for change in changes:
        if change.token_id is None or change.kind not in RESULTS:
            continue
        row = rows_by_token_id[change.token_id]
        for time in _list_replay_times(change.delay, history_seconds, period_seconds):
            step = seconds_to_steps(time)
            position = complex(planner.schedule.position[row, step % planner.schedule.step_count])
            x, y = position.real, position.imag
            if change.kind == "accepted":
                effects.append(Burst("accepted", x, y, time, time + ACCEPTED_BURST_SECONDS))
                _schedule_cheer(planner, row, position, step)
            else:
                effects.append(Burst("rejected", x, y, time, time + REJECTED_BURST_SECONDS))
    return effects


def list_replayed_changes(roster: Roster, period_seconds: float) -> list[tuple[float, Change]]:
    """Return each change that `replay_events` shows, with its time in the period."""
    history_seconds = _get_history_seconds(roster, period_seconds)
    return [
        (time, change)
        for change in _select_changes(roster, period_seconds, history_seconds)
        for time in _list_replay_times(change.delay, history_seconds, period_seconds)
    ]


def _get_history_seconds(roster: Roster, period_seconds: float) -> float:
    if not roster.events:
        return period_seconds
    return max(_CAPTURE_SECONDS, (roster.at - roster.events[-1].at) / 1000)


def _select_changes(roster: Roster, period_seconds: float, history_seconds: float) -> tuple[Change, ...]:
    """Return one period's worth of the latest changes, with delays spread evenly over _CAPTURE_SECONDS."""
    changes = Differ(replace(roster, events=())).changes(roster)
    change_count = max(_MIN_EVENT_COUNT, round(len(changes) * period_seconds / history_seconds))
    changes = changes[-change_count:]
    return tuple(
        replace(change, delay=(_CAPTURE_SECONDS - TICK_SECONDS) * (index + 1) / len(changes))
        for index, change in enumerate(changes)
    )


def _capture_pulses(world: World, update: Update) -> list[Pulse]:
    """Apply `update`, simulate _CAPTURE_SECONDS, and return the pulses that started in that time."""
    start_time = world.frame.start
    pulses_by_identity: dict[int, Pulse] = {}
    world.apply(update)
    for _ in range(round(_CAPTURE_SECONDS / TICK_SECONDS)):
        world.step()
        pulses_by_identity |= {id(pulse): pulse for pulse in world.frame.pulses if pulse.start > start_time}
    return list(pulses_by_identity.values())


def _list_replay_times(capture_time: float, interval_seconds: float, period_seconds: float) -> list[float]:
    """Map a time in the capture to times in the loop, about `interval_seconds` apart."""
    repeat_count = max(1, round(period_seconds / interval_seconds))
    return [
        (index + capture_time / _CAPTURE_SECONDS) * period_seconds / repeat_count
        for index in range(repeat_count)
    ]


def _schedule_cheer(planner: LoopPlanner, row: int, position: complex, start_step: int) -> None:
    """Make `row` leap and cheer, and its neighbors clap. Only standing agents are affected."""
    schedule = planner.schedule
    columns = schedule.get_columns(start_step, seconds_to_steps(CHEER_SECONDS))
    positions = schedule.position[:, columns[0]]
    for nearby_row in np.flatnonzero(np.abs(positions - position) < _APPLAUSE_RADIUS).tolist():
        if not _IS_LOOPING_STANDING_CLIP[schedule.clip[nearby_row, columns]].all():
            continue
        if nearby_row == row:
            clip_name, facing_vector = "cheer", TOWARD_VIEWER_VECTOR
        elif planner.rng.random() < _APPLAUSE_PROBABILITY:
            clip_name, facing_vector = "clap", position - positions[nearby_row]
        else:
            continue
        schedule.clip[nearby_row, columns] = CLIP_INDEX[clip_name]
        schedule.direction[nearby_row, columns] = heading_to_direction(float(np.angle(facing_vector)))
        if nearby_row == row:
            schedule.clip[row, columns[:LEAP_STEP_COUNT]] = CLIP_INDEX["leap"]
