"""The climb activity: one character at a time ascends a lookout's ramp, waits on top, and jumps off."""

import math
from typing import NamedTuple

from synapse2d.city.furniture import PLATFORM_HEIGHT, PLATFORM_SIDE, RAMP_LENGTH, RAMP_WIDTH
from synapse2d.city.model import BODY_RADIUS, Prop, direction_to_vector
from synapse2d.core.easing import smoothstep
from synapse2d.life import dialogue
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.behavior.reactions import find_onlookers, play_gesture
from synapse2d.life.character import Character, JumpRecord, Routine
from synapse2d.life.frame import TICK_SECONDS

_INTEREST_RADIUS = 12.0
_MAX_SLOPE_DEGREES = 35
_MIN_RAMP_WIDTH = 2 * BODY_RADIUS + 0.2

_ASCENT_SECONDS = 3.0
_VIEW_DIRECTIONS = 4, 5, 6, 6, 7, 0, 1, 3  # weighted toward the viewer
_VIEW_CLIPS = "watch", "watch", "wave"
_VIEW_OFFSET = 0.45  # from the center of the platform
_VIEW_RANGE_SECONDS = 3, 6
_VIEW_CHANGE_SECONDS = 1.6

_GRAVITY = 22.0  # world units per second squared
# The three parts of the jump clip.
_CROUCH_SECONDS = 0.2
_FLIGHT_SECONDS = 0.5
_RECOVERY_SECONDS = 0.2
# A character with an assignment waits one tick instead of these two.
_PAUSE_BEFORE_JUMP_SECONDS = 0.9
_PAUSE_AFTER_JUMP_SECONDS = 0.8
_LANDING_CLEARANCE = 1.1
_LANDING_POLL_INTERVAL_SECONDS = 0.3
_LANDING_TIMEOUT_SECONDS = 1  # only for a character with an assignment
_LANDING_BURST_SECONDS = 0.6

_MAX_SPECTATOR_COUNT = 5
_SPECTATOR_POLL_COUNT = 12
_SPECTATOR_POLL_INTERVAL_SECONDS = 0.2
_SPECTATOR_BUBBLE_DELAY_SECONDS = 0.5
_APPLAUSE_CLIPS = "clap", "clap", "bounce"
_APPLAUSE_SECONDS = 1.2


class Ramp(NamedTuple):
    bottom: complex
    top: complex
    bottom_z: float
    top_z: float
    width: float

    @property
    def is_walkable(self) -> bool:
        slope_degrees = math.degrees(math.atan2(self.top_z - self.bottom_z, abs(self.top - self.bottom)))
        return self.bottom_z <= 0 and 0 < slope_degrees <= _MAX_SLOPE_DEGREES and self.width > _MIN_RAMP_WIDTH

    @property
    def platform_center(self) -> complex:
        return self.top + (self.top - self.bottom) / RAMP_LENGTH * PLATFORM_SIDE / 2


def _get_ramp(lookout: Prop) -> Ramp:
    forward = direction_to_vector(lookout.direction)
    bottom = complex(lookout.x, lookout.y) - forward * (RAMP_LENGTH + PLATFORM_SIDE) / 2
    return Ramp(bottom, bottom + forward * RAMP_LENGTH, 0.0, PLATFORM_HEIGHT, RAMP_WIDTH)


def choose_lookout_slot(character: Character) -> int | None:
    """Return the slot of the room's vacant lookout, with a probability based on curiosity and distance."""
    state = character.state
    venue = state.slot_allocator.venues["climb"].get(character.location.zone)
    if not venue or venue.occupied_count or "climb" in character.recent_activities:
        return None
    slot_index = venue.slot_indices[0]
    ramp = _get_ramp(state.city.props[state.city.slots[slot_index].group])
    proximity = smoothstep(1 - abs(ramp.bottom - character.position) / _INTEREST_RADIUS)
    probability = proximity * character.traits.curiosity
    return slot_index if ramp.is_walkable and state.rng.random() < probability else None


def climb_lookout(character: Character) -> Routine:
    rng = character.state.rng
    ramp = _get_ramp(character.state.city.props[character.location.group])
    character.phase = "enter"
    yield from character.step_to(ramp.bottom)
    character.show_bubble("star", rng.choice(dialogue.ASCENT_LINES), _ASCENT_SECONDS)
    yield from character.step_to(ramp.top, z=ramp.top_z)
    min_seconds, max_seconds = ACTIVITIES["climb"].duration_range_seconds
    extra_seconds = (max_seconds - min_seconds) * (character.traits.curiosity + rng.random()) / 2
    remaining_seconds = min_seconds + extra_seconds - _ASCENT_SECONDS
    while remaining_seconds > 0:
        view_vector = direction_to_vector(rng.choice(_VIEW_DIRECTIONS))
        character.phase = "enter"
        yield from character.step_to(ramp.platform_center + _VIEW_OFFSET * view_vector)
        character.phase = "loop"
        seconds = min(remaining_seconds, rng.uniform(*_VIEW_RANGE_SECONDS))
        yield from play_gesture(character, rng.choice(_VIEW_CLIPS), seconds, character.position + view_vector)
        remaining_seconds -= seconds + _VIEW_CHANGE_SECONDS


def jump_from_lookout(character: Character) -> Routine:
    state = character.state
    slots = (state.city.slots[index] for index in state.slot_allocator.slots_by_zone[character.location.zone])
    landing = next(slot for slot in slots if slot.kind == "landing")
    ramp = _get_ramp(state.city.props[character.location.group])
    edge_offset = direction_to_vector(landing.direction) * (PLATFORM_SIDE / 2 - BODY_RADIUS)
    yield from character.step_to(ramp.platform_center + edge_offset)
    character.stop_moving()
    for rank, spectator in enumerate(find_onlookers(character, _MAX_SPECTATOR_COUNT)):
        spectator.interrupt_routine(_watch_jump(spectator, character, shows_bubble=rank == 0))
    turn_seconds = character.turn_toward(landing.position)
    yield max(turn_seconds, TICK_SECONDS if character.assignment else _PAUSE_BEFORE_JUMP_SECONDS)
    yield from _wait_for_clear_landing(character, landing.position)

    character.play_clip("jump")
    yield _CROUCH_SECONDS
    yield from character.glide_to(landing.position, _FLIGHT_SECONDS, z=0.0, gravity=_GRAVITY)
    character.location = landing
    character.emit_burst("land", _LANDING_BURST_SECONDS)
    character.show_bubble("bang", state.rng.choice(dialogue.LANDING_LINES))
    yield _RECOVERY_SECONDS
    character.play_clip("stand")
    yield TICK_SECONDS if character.assignment else _PAUSE_AFTER_JUMP_SECONDS


def _wait_for_clear_landing(character: Character, position: complex) -> Routine:
    elapsed_seconds = 0.0
    while set(character.state.find_characters_in_radius(position, _LANDING_CLEARANCE)) - {character}:
        if character.assignment and elapsed_seconds > _LANDING_TIMEOUT_SECONDS:
            return
        elapsed_seconds += _LANDING_POLL_INTERVAL_SECONDS
        yield _LANDING_POLL_INTERVAL_SECONDS


def _watch_jump(spectator: Character, jumper: Character, *, shows_bubble: bool) -> Routine:
    state = spectator.state
    yield from play_gesture(spectator, "watch", target=jumper.position)
    for _ in range(_SPECTATOR_POLL_COUNT):
        if not state.crowd.z.item(jumper.row):
            spectator.witnessed_jump = JumpRecord(jumper.agent.label, state.time)
            if shows_bubble:
                text = state.rng.choice(dialogue.SPECTATOR_LINES).format(you=jumper.agent.label)
                spectator.show_bubble("star", text, delay_seconds=_SPECTATOR_BUBBLE_DELAY_SECONDS)
            yield from play_gesture(spectator, state.rng.choice(_APPLAUSE_CLIPS), _APPLAUSE_SECONDS)
            return
        yield _SPECTATOR_POLL_INTERVAL_SECONDS
