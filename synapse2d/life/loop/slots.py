"""The slots available in a loop, and the segments for entering, occupying and leaving them."""

import cmath
import math

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import (
    DIRECTION_COUNT,
    HALF_TURN,
    PROMENADE_INSET,
    ROADSIDE_SLOT,
    City,
    Slot,
    heading_to_direction,
)
from synapse2d.life.activities import Pose, get_slot_pose
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.behavior.conversations import MAX_PARTNER_SLOT_DISTANCE
from synapse2d.life.loop.schedule import MAX_SEATED_LEVEL, Segment, seconds_to_steps

_VISITABLE_SLOT_KINDS = frozenset(
    {"chair", "shelf", "cabinet", "vr_pad", "desk", "bench", "circle", ROADSIDE_SLOT}
)
_IDLE_POSES = Pose("watch"), Pose("stand"), Pose("watch"), Pose("wait"), Pose("watch")
_TRANSITION_PADDING_SECONDS = 0.05
_TURN_STEPS_BEFORE_SITTING = 2

# Lengths are in world units.
_RIM_SLOT_SPACING = 3.5
_RIM_SLOT_INSET = 0.22
_RIM_ENTRY_INSET = PROMENADE_INSET - 0.4
_DOOR_CLEARANCE = 2.8


class SlotTable:
    """The city's slots, followed by extra roadside slots along the rim of each room."""

    def __init__(self, city: City) -> None:
        self.slots = [*map(_turn_roadside_slot_outward, city.slots), *_build_rim_slots(city)]
        self.positions = np.array([slot.position for slot in self.slots])
        # False for a home.
        self.is_free = np.array([slot.kind in _VISITABLE_SLOT_KINDS for slot in self.slots])
        self.is_roadside = np.array([slot.kind == ROADSIDE_SLOT for slot in self.slots])
        # Agents in one group converse. A group is a plaza's circle, or two adjacent roadside slots.
        self.groups = {index: slot.group for index, slot in enumerate(self.slots) if slot.kind == "circle"}
        self.partners: dict[int, int] = {}
        is_next_close = np.abs(np.diff(self.positions)) < MAX_PARTNER_SLOT_DISTANCE
        starts_pair = self.is_roadside[:-1] & self.is_roadside[1:] & is_next_close
        for pair_index in np.flatnonzero(starts_pair[::2]).tolist():
            first, second = 2 * pair_index, 2 * pair_index + 1
            self.partners[first] = second
            self.partners[second] = first
            self.groups[first] = self.groups[second] = ~pair_index

    def find_free_slots(self, center: complex, min_distance: float, max_distance: float) -> NDArray[np.intp]:
        distances = np.abs(self.positions - center)
        return np.flatnonzero(self.is_free & (distances >= min_distance) & (distances <= max_distance))

    def has_direct_path(self, first: int, second: int) -> bool:
        """Return whether a straight line connects two slots. It is valid only for nearby slots."""
        are_roadside = bool(self.is_roadside[first] and self.is_roadside[second])
        return are_roadside and self.slots[first].zone == self.slots[second].zone

    def get_pose(self, index: int) -> Pose:
        return get_slot_pose(self.slots[index].kind, index) or _IDLE_POSES[index % len(_IDLE_POSES)]

    def get_standing_position(self, index: int) -> complex:
        """Return where an agent stands before it sits down in the slot."""
        return self.slots[index].offset_toward_entry(self.get_pose(index).standing_offset)

    def make_stay_segment(self, index: int, step_count: int) -> Segment:
        slot, pose = self.slots[index], self.get_pose(index)
        seated_level = MAX_SEATED_LEVEL if pose.transition_clip else 0
        return Segment.from_clip(np.full(step_count, slot.position), slot.direction, pose.clip, seated_level)

    def make_transition_segment(self, index: int, *, is_leaving: bool = False) -> Segment:
        """Return the steps from the standing position into the slot, or the reverse if `is_leaving`."""
        slot = self.slots[index]
        clip_name = self.get_pose(index).transition_clip
        standing_position = self.get_standing_position(index)
        turn_steps = _TURN_STEPS_BEFORE_SITTING if clip_name and not is_leaving else 1
        turn = Segment.from_clip(np.full(turn_steps, standing_position), slot.direction, "stand")
        if not clip_name:
            return turn
        step_count = seconds_to_steps(
            CLIPS[CLIP_INDEX[clip_name]].duration_seconds + _TRANSITION_PADDING_SECONDS
        )
        progress = np.arange(step_count) / step_count
        seated_fractions = 1 - progress if is_leaving else progress
        positions = standing_position + (slot.position - standing_position) * seated_fractions
        seated_levels = (seated_fractions * MAX_SEATED_LEVEL).astype(np.uint8)
        transition = Segment.from_clip(positions, slot.direction, clip_name, seated_levels)
        return Segment.concatenate(transition, turn) if is_leaving else Segment.concatenate(turn, transition)


def _turn_roadside_slot_outward(slot: Slot) -> Slot:
    """An agent that is alone in a roadside slot faces away from the axon."""
    if slot.kind != ROADSIDE_SLOT:
        return slot
    return slot._replace(direction=(slot.direction + HALF_TURN) % DIRECTION_COUNT)


def _build_rim_slots(city: City) -> list[Slot]:
    """Return outward-facing slots between the doors of each room."""
    doors: list[list[complex]] = [[] for _ in city.neurons]
    for axon in city.axons:
        source, target = axon.neuron_indices
        doors[source].append(complex(axon.centerline[0]))
        doors[target].append(complex(axon.centerline[-1]))
    slots = []
    for neuron_index, neuron in enumerate(city.neurons):
        slot_count = int(math.tau * neuron.radius / _RIM_SLOT_SPACING)
        for heading in (np.arange(slot_count) * math.tau / slot_count).tolist():
            position = neuron.center + cmath.rect(neuron.radius - _RIM_SLOT_INSET, heading)
            entry = neuron.center + cmath.rect(neuron.radius - _RIM_ENTRY_INSET, heading)
            if all(abs(position - door) > _DOOR_CLEARANCE for door in doors[neuron_index]):
                slots.append(
                    Slot(ROADSIDE_SLOT, position, heading_to_direction(heading), entry, neuron_index)
                )
    return slots
