"""Where each agent is when a loop is planned, and the constraint that keeps it there at the first step."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from synapse2d.city.model import DIRECTION_COUNT, City
from synapse2d.core.polyline import Polyline
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.world import World

NO_ROOM = -1
_TRANSIENT_CLIPS = frozenset(
    index for index, clip in enumerate(CLIPS) if not clip.is_looping or clip.name in ("cheer", "leap", "clap")
)

type Coordinate = Annotated[float, Meta(ge=-1000, le=1000)]


class Placement(Struct, frozen=True, array_like=True):
    x: Coordinate
    y: Coordinate
    direction: Annotated[int, Meta(ge=0, lt=DIRECTION_COUNT)]
    clip: Annotated[int, Meta(ge=0, lt=len(CLIPS))]
    slot_index: Annotated[int, Meta(ge=0)] | None  # of the occupied slot
    has_assignment: bool  # working, asleep, or showing a health problem
    is_teaching: bool

    @property
    def position(self) -> complex:
        return complex(self.x, self.y)

    @property
    def is_fixed(self) -> bool:
        """Whether the agent keeps its slot and its clip for the whole loop."""
        return self.slot_index is not None and (self.has_assignment or self.is_teaching)


def capture_placements(world: World) -> dict[int, Placement]:
    """Return the placement of each agent of the current frame, by token ID."""
    frame, placements = world.frame, {}
    for row, token_id in enumerate(frame.token_ids.tolist()):
        if not (character := world.state.characters.get(token_id)):
            continue
        x, y, _ = frame.before[row].tolist()
        clip = frame.clip.item(row)
        slot_index = character.slot_index if character.is_in_slot else None
        if slot_index is not None and clip in _TRANSIENT_CLIPS:
            spec = ACTIVITIES[character.activity]
            pose = {**spec.overflow_poses, **spec.poses}.get(world.city.slots[slot_index].kind)
            clip = CLIP_INDEX[pose.clip if pose else "stand"]
        placements[token_id] = Placement(
            x,
            y,
            frame.direction.item(row),
            clip,
            slot_index,
            has_assignment=bool(character.assignment),
            is_teaching=character.activity == "teach",
        )
    return placements


def relocate_event_sources(world: World, placements: Mapping[int, Placement]) -> None:
    """Make the pulses that `world` emits start and end at the slots of the fixed `placements`."""
    for token_id, placement in placements.items():
        character = world.state.characters.get(token_id)
        if character and character.is_in_slot and placement.is_fixed:
            character.location = world.city.slots[placement.slot_index or 0]


def find_room_indices(city: City, positions: Polyline) -> NDArray[np.intp]:
    """Return the index of the neuron that contains each of `positions`, or NO_ROOM."""
    centers = np.array([room.center for room in city.neurons])
    is_inside = np.abs(positions[:, None] - centers) <= [room.radius for room in city.neurons]
    return np.where(is_inside.any(1), is_inside.argmax(1), NO_ROOM)


class Anchor(NamedTuple):
    """At step 0 an agent must be within `radius` of `position`, and on the same side of a room's rim."""

    position: complex
    radius: float
    room_center: complex  # of the room whose rim is nearest
    room_radius: float

    def list_valid_indices(self, positions: Polyline) -> list[int]:
        """Return the indices of the `positions` that satisfy the anchor, nearest first."""
        distances = np.abs(positions - self.position)
        is_in_room = abs(self.position - self.room_center) <= self.room_radius
        is_same_side = (np.abs(positions - self.room_center) <= self.room_radius) == is_in_room
        indices = np.flatnonzero((distances <= self.radius) & is_same_side)
        return indices[distances[indices].argsort(kind="stable")].tolist()
