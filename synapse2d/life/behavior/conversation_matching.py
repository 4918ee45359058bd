"""Selects who talks to whom, and in which slots. Distances are in world units."""

from typing import NamedTuple

import numpy as np

from synapse2d.life.activities import is_same_job
from synapse2d.life.behavior.activity_selection import sample_utility
from synapse2d.life.behavior.conversations import MAX_PARTNER_SLOT_DISTANCE
from synapse2d.life.character import Character
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.life.slot_allocator import Venue
from synapse2d.life.state import SimulationState

CONVERSATION_COOLDOWN_SECONDS = 45.0  # before a character can start a roadside conversation
_CHECK_INTERVAL_RANGE_TICKS = seconds_to_ticks(2), seconds_to_ticks(6)
_BASE_PROPOSAL_PROBABILITY = 0.1
_PROPOSAL_PROBABILITY_PER_SOCIABILITY = 0.3
_SAME_JOB_SCORE = 9  # a partner's score is this, if it applies, minus the distance
_MAX_ENTRY_DISTANCE = 1  # a character farther than this from every roadside entry is still in a doorway
_MAX_MEETING_DISTANCE = 2.5  # from the midpoint of a pair to its first slot
_VACANT_RADIUS = 3.6  # around the first slot; it includes the adjacent and the opposite slots

# The score of a slot in a plaza's circle.
_BASE_PREFERRED_GROUP_SIZE = 2.5
_GROUP_SIZE_PER_SOCIABILITY = 4
_SINGLE_OCCUPANT_SCORE = 9
_SMALL_GROUP_SCORE = 3
_LARGE_GROUP_SCORE = -9
_DISTANCE_PER_SCORE_POINT = 20
_PROFILE_DIRECTIONS = 0, 4  # a pair that stands in profile shows both faces


class RoadsidePair(NamedTuple):
    """Two characters that have reserved the slots `first_slot_index` and `first_slot_index + 1`."""

    first: Character
    second: Character
    first_slot_index: int


def choose_circle_slot(character: Character, venue: Venue) -> int | None:
    """Return the vacant slot with the best group size, as far as possible from the circle's occupants."""
    slots = character.state.city.slots
    vacant_indices = character.state.slot_allocator.filter_vacant(venue.slot_indices)
    occupied_positions: dict[int, list[complex]] = {}  # by circle
    for index in set(venue.slot_indices).difference(vacant_indices):
        occupied_positions.setdefault(slots[index].group, []).append(slots[index].position)
    position = character.position
    preferred_size = _BASE_PREFERRED_GROUP_SIZE + _GROUP_SIZE_PER_SOCIABILITY * character.traits.sociability

    def score_slot(index: int) -> float:
        slot = slots[index]
        occupants = occupied_positions.get(slot.group)
        if not occupants:
            is_in_profile = slot.direction in _PROFILE_DIRECTIONS
            return is_in_profile - abs(slot.position - position) / _DISTANCE_PER_SCORE_POINT
        gap = min([abs(slot.position - occupant) for occupant in occupants])
        if len(occupants) == 1:
            return _SINGLE_OCCUPANT_SCORE + gap
        return (_SMALL_GROUP_SCORE if len(occupants) < preferred_size else _LARGE_GROUP_SCORE) + gap

    return max(vacant_indices, key=score_slot, default=None)


def match_roadside_pairs(state: SimulationState[Character]) -> list[RoadsidePair]:
    """Pair the roamers on axons whose periodic check is due, and reserve two slots for each pair."""
    crowd = state.crowd
    rows = np.flatnonzero(crowd.is_roaming & (crowd.next_chat_check_tick <= state.tick))
    intervals = state.numpy_rng.integers(*_CHECK_INTERVAL_RANGE_TICKS, len(rows))
    crowd.next_chat_check_tick[rows] = state.tick + intervals
    pairs = []
    for row in rows[crowd.zone[rows] < 0].tolist():
        character = state.characters_by_row[row]
        bonus = _PROPOSAL_PROBABILITY_PER_SOCIABILITY * character.traits.sociability
        if state.rng.random() > _BASE_PROPOSAL_PROBABILITY + bonus or not _is_available(character):
            continue
        zone = crowd.zone.item(row)
        partner = _find_partner(character, zone)
        if not (partner and _sample_acceptance(character) and _sample_acceptance(partner)):
            continue
        if slot_index := _find_slot_pair(character, partner, zone):
            pairs.append(_reserve_slot_pair(character, partner, slot_index))
    return pairs


def _is_available(character: Character) -> bool:
    state = character.state
    return (
        state.crowd.is_roaming.item(character.row)
        and character.is_interruptible
        and character.assignment is None
        and state.time - character.last_conversation_time > CONVERSATION_COOLDOWN_SECONDS
    )


def _find_partner(character: Character, zone: int) -> Character | None:
    def score_partner(other: Character) -> float:
        distance = abs(other.position - character.position)
        return _SAME_JOB_SCORE * is_same_job(character.agent, other.agent) - distance

    zones = character.state.crowd.zone
    roamers = character.find_nearby_roamers()
    candidates = [other for other in roamers if zones.item(other.row) == zone and _is_available(other)]
    return max(candidates, key=score_partner, default=None)


def _sample_acceptance(character: Character) -> bool:
    """Draw between chatting and roaming, in proportion to their utilities."""
    chat_utility = sample_utility(character, "chat")
    return character.state.rng.random() * (chat_utility + sample_utility(character, "roam")) < chat_utility


def _find_slot_pair(character: Character, partner: Character, zone: int) -> int | None:
    """Return the first of two adjacent slots between the characters, if no nearby slot is occupied."""
    allocator, slots = character.state.slot_allocator, character.state.city.slots
    indices = allocator.slots_by_zone[zone]
    if len(indices) < 2:
        return None
    for position in (character.position, partner.position):
        if min(abs(slots[index].entry - position) for index in indices) > _MAX_ENTRY_DISTANCE:
            return None
    midpoint = (character.position + partner.position) / 2
    first_index = min(
        indices[:-1],
        key=lambda index: abs((slots[index].position + slots[index + 1].position) / 2 - midpoint),
    )
    first_position = slots[first_index].position
    if abs(first_position - slots[first_index + 1].position) > MAX_PARTNER_SLOT_DISTANCE:
        return None
    if abs(first_position - midpoint) > _MAX_MEETING_DISTANCE:
        return None
    nearby_indices = [
        index for index in indices if abs(slots[index].position - first_position) < _VACANT_RADIUS
    ]
    return first_index if allocator.filter_vacant(nearby_indices) == nearby_indices else None


def _reserve_slot_pair(first: Character, second: Character, slot_index: int) -> RoadsidePair:
    """Assign the two slots in the order in which the characters' paths do not cross."""
    state = first.state
    slot_offset = state.city.slots[slot_index + 1].position - state.city.slots[slot_index].position
    if ((second.position - first.position) / slot_offset).real < 0:
        first, second = second, first
    for character, index in ((first, slot_index), (second, slot_index + 1)):
        character.reserve_slot(index)
        state.crowd.is_roaming[character.row] = False
    return RoadsidePair(first, second, slot_index)
