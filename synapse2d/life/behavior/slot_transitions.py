"""Routines that move a character into and out of its slot with continuous animation."""

from synapse2d.city.model import RADIANS_PER_DIRECTION, Slot
from synapse2d.life.activities import Pose, get_activity_pose
from synapse2d.life.character import Character, Routine


def _get_pose(character: Character) -> Pose:
    return get_activity_pose(character.activity, character.location.kind)


def get_standing_position(character: Character) -> complex:
    """Return where the character stands in its slot, before sitting down if its pose is seated."""
    return character.location.offset_toward_entry(_get_pose(character).standing_offset)


def spawn_in_slot(character: Character, slot: Slot) -> None:
    """Put the character in its reserved `slot` with no transition, at start-up."""
    character.location = slot
    character.is_in_slot = True
    character.phase = "loop"
    character.teleport_to(slot.position, slot.direction * RADIANS_PER_DIRECTION)
    pose = _get_pose(character)
    character.transition_clip = pose.transition_clip
    character.play_clip(pose.clip)
    character.state.crowd.phase[character.row] = character.state.rng.random()


def enter_slot(character: Character) -> Routine:
    character.phase = "enter"
    character.is_in_slot = True
    yield from character.step_to(get_standing_position(character))
    character.stop_moving()
    if turn_seconds := character.start_turn(character.location.direction * RADIANS_PER_DIRECTION):
        yield turn_seconds
    yield from _assume_pose(character)
    character.phase = "loop"


def _assume_pose(character: Character) -> Routine:
    pose = _get_pose(character)
    if pose.transition_clip:
        character.transition_clip = pose.transition_clip
        seconds = character.play_clip(pose.transition_clip)
        yield from character.glide_to(character.location.position, seconds)
    character.play_clip(pose.clip)


def stand_up(character: Character) -> Routine:
    if character.transition_clip:
        seconds = character.play_clip(character.transition_clip, reverse=True)
        yield from character.glide_to(get_standing_position(character), seconds)
        character.transition_clip = None
        character.play_clip("stand")


def run_while_standing(character: Character, routine: Routine) -> Routine:
    """Run `routine`. A seated character stands up first, and sits down again afterward."""
    was_seated = character.transition_clip is not None
    yield from stand_up(character)
    yield from routine
    if was_seated:
        yield character.start_turn(character.location.direction * RADIANS_PER_DIRECTION)
        yield from _assume_pose(character)
