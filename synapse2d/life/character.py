"""One agent's character, and the primitive actions from which routines are built.

A routine is a generator. It writes the character's columns, then yields the seconds until it should be
resumed, so it uses no CPU time while the character walks or sits.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from synapse2d.city.model import TEMPORARY_SLOT, Slot, heading_to_direction
from synapse2d.city.pathfinding import Path, Waypoint, make_temporary_slot
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS, get_clip_tempo
from synapse2d.life.crowd_arrays import GLIDE, MAX_TURN_RADIANS_PER_TICK, STILL, WALK
from synapse2d.life.frame import TICK_SECONDS, Bubble, Burst, BurstKind, Glyph, seconds_to_ticks
from synapse2d.life.slot_allocator import Venue
from synapse2d.life.state import Conversation, SimulationState
from synapse2d.life.traits import Traits
from synapse2d.swarm.model import Agent

type Routine = Iterator[float]
type Phase = Literal["travel", "approach", "enter", "loop", "exit"]

WAIT_UNTIL_RESUMED = 1e9  # seconds; yielded by a routine that other code will resume
MEMORY_SECONDS = 90.0  # for conversation partners and witnessed jumps
_DEFAULT_BUBBLE_SECONDS = 2.4
_NEARBY_ROAMER_RADIUS = 6.0
_STEP_SPEED = 1.1  # world units per second, into and out of a slot
_MIN_ANIMATED_STEP_DISTANCE = 0.06
_MAX_TURN_WHILE_STEPPING_SECONDS = 2.5 * TICK_SECONDS
_UNPLACED = make_temporary_slot(0, 0)


class PartnerRecord(NamedTuple):
    token_id: int
    time: float


class JumpRecord(NamedTuple):
    jumper_label: str
    time: float


class Character:
    # Class-level defaults make it cheap to create a whole roster in one tick.
    activity = "roam"
    phase: Phase = "enter"
    recent_activities: tuple[str, ...] = ()
    routine: Routine = iter(())
    suspended_seconds: float | None = None  # the remaining wait of an interrupted routine

    assignment: str | None = None  # required by the swarm's data: work, review, rest or leave
    active_assignment: str | None = None  # the assignment that the routine is executing
    job_id: str | None = None  # the key of its crew

    location = _UNPLACED  # where it is, or where its path ends
    slot_index: int | None = None  # of its reserved slot
    reserved_slot = _UNPLACED
    is_in_slot = False
    transition_clip: str | None = None  # set while it is seated or lying down
    booked_venue: Venue | None = None

    conversation: Conversation[Character] | None = None
    recent_partners: tuple[PartnerRecord, ...] = ()
    witnessed_jump: JumpRecord | None = None
    last_speech_time = -math.inf
    last_conversation_time = -math.inf
    last_cheer_time = -math.inf
    last_interruption_time = -math.inf
    next_complaint_time = 0.0

    def __init__(
        self,
        state: SimulationState[Character],
        row: int,
        agent: Agent,
        traits: Traits,
        home_neuron_index: int,
    ) -> None:
        self.state = state
        self.row = row
        self.agent = agent
        self.traits = traits
        self.home_neuron_index = home_neuron_index

    @property
    def position(self) -> complex:
        return self.state.crowd.position.item(self.row)

    @property
    def has_spawned(self) -> bool:
        return self.location is not _UNPLACED

    @property
    def is_walking(self) -> bool:
        return self.state.crowd.mode.item(self.row) == WALK

    @property
    def is_airborne(self) -> bool:
        crowd = self.state.crowd
        return crowd.mode.item(self.row) == GLIDE and crowd.gravity.item(self.row) > 0

    @property
    def is_traveling(self) -> bool:
        """True on the way to an activity, except during an interruption or the last segment to a slot."""
        if self.phase not in ("travel", "approach") or self.suspended_seconds is not None:
            return False
        if self.location.kind == TEMPORARY_SLOT or not self.is_walking:
            return True
        return bool(self.state.crowd.paths[self.row])

    @property
    def is_interruptible(self) -> bool:
        is_steady = self.phase == "loop" or self.is_walking
        return is_steady and self.suspended_seconds is None and not self.state.crowd.is_frozen.item(self.row)

    @property
    def is_in_top_decile(self) -> bool:
        return (self.agent.stats.accepted or 0) >= self.state.top_decile_accepted_count

    def find_nearby_roamers(self) -> list[Character]:
        crowd = self.state.crowd
        (rows,) = crowd.is_roaming.nonzero()
        rows = rows[np.abs(crowd.position[rows] - self.position) < _NEARBY_ROAMER_RADIUS]
        return [self.state.characters_by_row[row] for row in rows.tolist() if row != self.row]

    def has_recently_met(self, other: Character) -> bool:
        cutoff_time = self.state.time - MEMORY_SECONDS
        token_id = other.agent.token_id
        return any(
            record.token_id == token_id and record.time > cutoff_time for record in self.recent_partners
        )

    def start_routine(self, routine: Routine, delay_seconds: float = 0.0) -> None:
        self.routine = routine
        self.state.crowd.wake_tick[self.row] = self.state.tick + round(delay_seconds / TICK_SECONDS)

    def discard_routine(self) -> None:
        """Break the reference cycle with the generator, so that no garbage collection is needed."""
        self.routine = Character.routine

    def resume_routine(self) -> None:
        """End the routine's current wait, or do so when its interruption ends."""
        if self.suspended_seconds is None:
            self.state.crowd.wake_tick[self.row] = self.state.tick
        else:
            self.suspended_seconds = 0.0

    def interrupt_routine(self, interruption: Routine) -> None:
        """Run `interruption`, then restore the routine, its remaining wait, the heading and the clip."""
        crowd, row = self.state.crowd, self.row
        saved_routine = self.routine
        saved_mode = crowd.mode.item(row)
        saved_heading = crowd.target_heading.item(row)
        saved_clip = CLIPS[crowd.clip.item(row)].name
        self.suspended_seconds = (crowd.wake_tick.item(row) - self.state.tick) * TICK_SECONDS

        def run_and_restore() -> Routine:
            yield from interruption
            if saved_mode != WALK and (turn_seconds := self.start_turn(saved_heading)):
                self.play_clip("stand")
                yield turn_seconds
            self.play_clip(saved_clip)
            crowd.mode[row] = saved_mode
            self.routine = saved_routine
            remaining_seconds = self.suspended_seconds or 0.0
            self.suspended_seconds = None
            yield remaining_seconds

        self.last_interruption_time = self.state.time
        if saved_mode == WALK:
            self.stop_moving()
        self.start_routine(run_and_restore())

    def reserve_slot(self, slot_index: int) -> Slot:
        self.state.slot_allocator.reserve_slot(slot_index, self.row)
        self.slot_index = slot_index
        self.reserved_slot = self.state.city.slots[slot_index]
        return self.reserved_slot

    def release_reservations(self) -> None:
        if self.slot_index is not None:
            self.state.slot_allocator.release_slot(self.slot_index)
            self.slot_index = None
        if self.booked_venue:
            self.booked_venue.booked_count -= 1
            self.booked_venue = None

    def show_bubble(
        self,
        glyph: Glyph,
        text: str | None,
        seconds: float = _DEFAULT_BUBBLE_SECONDS,
        *,
        delay_seconds: float = 0.0,
    ) -> None:
        token_id, start = self.agent.token_id, self.state.time + delay_seconds
        self.state.effects.bubbles[token_id] = Bubble(token_id, glyph, text, start, start + seconds)
        self.last_speech_time = start

    def hide_bubble(self) -> None:
        self.state.effects.bubbles.pop(self.agent.token_id, None)

    def emit_burst(self, kind: BurstKind, seconds: float) -> None:
        position, time = self.position, self.state.time
        self.state.effects.bursts.append(Burst(kind, position.real, position.imag, time, time + seconds))

    def play_clip(self, name: str, *, reverse: bool = False) -> float:
        """Start a clip and return its duration in seconds. A looping clip that is playing keeps its phase."""
        crowd, index = self.state.crowd, CLIP_INDEX[name]
        clip = CLIPS[index]
        tempo = get_clip_tempo(self.traits.energy) if clip.is_looping else 1
        rate = tempo / clip.duration_seconds
        if not clip.is_looping or crowd.clip.item(self.row) != index:
            crowd.clip[self.row] = index
            crowd.phase[self.row] = 1 if reverse else 0
        crowd.rate[self.row] = -rate if reverse else rate
        return clip.duration_seconds

    def stop_moving(self) -> None:
        crowd, row = self.state.crowd, self.row
        crowd.mode[row] = STILL
        crowd.velocity[row] = 0
        crowd.speed[row] = 0
        crowd.target_heading[row] = crowd.heading[row]
        self.play_clip("stand")

    def teleport_to(self, position: complex, heading: float) -> None:
        crowd, row = self.state.crowd, self.row
        crowd.position[row] = position
        crowd.heading[row] = heading
        crowd.target_heading[row] = heading
        crowd.direction[row] = heading_to_direction(heading)
        crowd.is_solid[row] = True

    def start_turn(self, heading: float) -> float:
        """Start a stationary turn and return its duration in seconds."""
        crowd = self.state.crowd
        crowd.target_heading[self.row] = heading
        angle = abs(math.remainder(heading - crowd.heading.item(self.row), math.tau))
        return math.ceil(angle / MAX_TURN_RADIANS_PER_TICK) * TICK_SECONDS

    def turn_toward(self, position: complex) -> float:
        return self.start_turn(cmath.phase(position - self.position))

    def follow_path(self, path: Path, destination: Slot | None = None) -> float:
        """Start walking and return WAIT_UNTIL_RESUMED. Steering resumes the routine at the end of `path`."""
        crowd, row = self.state.crowd, self.row
        waypoints = [
            current for current, successor in pairwise(path) if current.position != successor.position
        ]
        waypoints.append(path[-1])
        waypoints.reverse()
        start = waypoints.pop()
        end = waypoints.pop() if waypoints else start
        crowd.paths[row] = waypoints
        crowd.segment_start[row] = start.position
        crowd.segment_end[row] = end.position
        crowd.zone[row] = end.zone
        segment = end.position - start.position or end.position - self.position
        crowd.segment_tangent[row] = cmath.rect(1, cmath.phase(segment))
        crowd.slack[row] = min(start.slack, end.slack)
        crowd.next_slack[row] = min(end.slack, waypoints[-1].slack) if waypoints else end.slack
        crowd.mode[row] = WALK
        crowd.clip[row] = CLIP_INDEX["walk"]
        self.location = destination or make_temporary_slot(path[-1].position, path[-1].zone)
        return WAIT_UNTIL_RESUMED

    def truncate_path(self) -> Path:
        """End the current path at its first waypoint on an axon, if any, and return what remains of it."""
        crowd, row = self.state.crowd, self.row
        segment_end = Waypoint(crowd.segment_end.item(row), 0.0, crowd.zone.item(row))
        path = [Waypoint(self.position, 0.0, 0), segment_end]
        waypoints = crowd.paths[row]
        while waypoints and path[-1].zone >= 0:
            path.append(waypoints.pop())
        if waypoints:
            self.location = make_temporary_slot(path[-1].position, path[-1].zone)
        crowd.paths[row] = path[:1:-1]
        return path

    def glide_to(
        self, target: complex, seconds: float, *, z: float | None = None, gravity: float = 0.0
    ) -> Routine:
        """Move in a straight line without steering. A nonzero `gravity` makes the height a parabola."""
        crowd, row = self.state.crowd, self.row
        seconds = seconds_to_ticks(seconds) * TICK_SECONDS
        z = crowd.z.item(row) if z is None else z
        crowd.mode[row] = GLIDE
        crowd.velocity[row] = (target - self.position) / seconds
        crowd.gravity[row] = gravity
        crowd.z_velocity[row] = (z - crowd.z.item(row)) / seconds + gravity * seconds / 2
        yield seconds
        crowd.mode[row] = STILL
        crowd.velocity[row] = 0
        crowd.position[row] = target
        crowd.z[row] = z

    def skip_to_landing(self) -> None:
        crowd, row, next_tick = self.state.crowd, self.row, self.state.tick + 1
        remaining_seconds = (crowd.wake_tick.item(row) - next_tick) * TICK_SECONDS
        crowd.position[row] += crowd.velocity[row] * remaining_seconds
        crowd.phase[row] += crowd.rate[row] * remaining_seconds
        crowd.z[row] = 0
        crowd.wake_tick[row] = next_tick

    def step_to(self, target: complex, *, z: float | None = None) -> Routine:
        """Turn toward `target`, then glide to it with the walk clip."""
        distance = abs(target - self.position)
        if distance > _MIN_ANIMATED_STEP_DISTANCE:
            if self.turn_toward(target) > _MAX_TURN_WHILE_STEPPING_SECONDS:
                self.stop_moving()
                yield self.turn_toward(target) - TICK_SECONDS
            self.play_clip("walk")
        yield from self.glide_to(target, distance / _STEP_SPEED, z=z)
