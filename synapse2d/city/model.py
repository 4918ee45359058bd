"""The data model of the map.

The ground is the x-y plane, centered on the origin; a world unit is about one meter. x points to the right of
the screen, y away from the viewer, and z up. A heading is in radians, counterclockwise from +x. A direction
is a heading in eighths of a turn: 0 is right, 2 away, 4 left and 6 toward the viewer. A ground position is
usually a complex number, x + yj, so that addition translates it and multiplication rotates it.

A zone identifies a part of the map: a neuron's index, or the bitwise complement (~) of an axon's index.
"""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.polyline import Polyline

BODY_RADIUS = 0.3
DIRECTION_COUNT = 8
RADIANS_PER_DIRECTION = math.tau / DIRECTION_COUNT
TOWARD_VIEWER = 6  # a direction
TOWARD_VIEWER_VECTOR = -1j
HALF_TURN = 4  # added to a direction, reverses it

# The promenade is a ring-shaped walkway around a room's furniture. It keeps every door reachable.
PROMENADE_INSET = 1.3  # from the room's rim to the promenade's centerline
PROMENADE_SLACK = 0.9  # the maximum distance of a walker from that centerline

ROADSIDE_SLOT = "roadside"  # the kind of the slots along the edges of an axon
TEMPORARY_SLOT = "temporary"  # the kind of a path end point that is not in `City.slots`


def direction_to_vector(direction: float) -> complex:
    """Return the unit vector of `direction`, which may be fractional."""
    return cmath.rect(1.0, direction * RADIANS_PER_DIRECTION)


def heading_to_direction(heading: float) -> int:
    return round(heading / RADIANS_PER_DIRECTION) % DIRECTION_COUNT


@dataclass(frozen=True)
class Neuron:
    x: float
    y: float
    radius: float
    layer: int  # 0 is the input layer, which is outermost
    kind: str  # a key of ROOM_SPECS
    name: str  # such as "Library L-07"

    @property
    def center(self) -> complex:
        return complex(self.x, self.y)


@dataclass(frozen=True)
class Axon:
    neuron_indices: tuple[int, int]
    points: NDArray[np.float64]  # (n, 2), evenly spaced along the centerline from rim to rim
    half_width: float
    is_highway: bool

    @property
    def centerline(self) -> Polyline:
        return self.points.view(np.complex128)[:, 0]


@dataclass(frozen=True)
class Prop:
    kind: str  # a key of FURNITURE
    x: float
    y: float
    direction: int
    neuron_index: int


@dataclass(frozen=True)
class Circle:
    """A conversation circle, marked on a plaza's floor."""

    x: float
    y: float
    radius: float
    neuron_index: int


class Gate(NamedTuple):
    """A position on the promenade with an unobstructed straight path to a slot's entry."""

    position: complex
    slack: float  # the maximum distance of a walker from that path


class Slot(NamedTuple):
    """A position that one agent can occupy. The agent approaches from `entry`, which is clear of furniture.

    `kind` is chair, shelf, cabinet, vr_pad, desk, lectern, bench, circle, lookout, landing, terminal, table
    or pod, or an overflow kind: halo (in a forge), mat (in a rest room) or roadside (along an axon).
    """

    kind: str
    position: complex
    direction: int
    entry: complex
    zone: int
    group: int = -1  # an index into `City.circles` for a circle slot, or into `City.props` for a lookout
    gates: tuple[Gate, ...] = ()

    def offset_toward_entry(self, distance: float) -> complex:
        """Return the position that is `distance` from the slot, in the direction of its entry."""
        if not distance:
            return self.position
        offset = self.entry - self.position
        return self.position + offset * distance / abs(offset)


@dataclass(frozen=True)
class City:
    seed: int
    radius: float  # of the whole map
    neurons: tuple[Neuron, ...]
    axons: tuple[Axon, ...]
    props: tuple[Prop, ...]
    circles: tuple[Circle, ...]
    slots: tuple[Slot, ...] = ()  # room slots, then roadside slots in order along each side of each axon
    layer_radii: tuple[float, ...] = ()  # from the input layer inward
    structures: tuple[Prop, ...] = ()  # one building per room, on a balcony outside its rim
    tree_roots: tuple[Prop, ...] = ()  # one per room of the innermost layer, also on a balcony
