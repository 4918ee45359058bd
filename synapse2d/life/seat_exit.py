"""Finds where a gazing character stands if its seat's backrest or armrest would block the turn."""

from typing import NamedTuple

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import TOWARD_VIEWER, City, Prop, direction_to_vector

_BLOCKING_SEAT_KINDS = frozenset(("armchair", "bench"))  # a stool allows any turn, and a pod faces the viewer
_CLEARANCE_UNITS = 0.3  # between the seat's front edge and the character's center

type Point3D = tuple[float, float, float]


class SeatExit(NamedTuple):
    seat: Prop
    standing_position: Point3D


def find_seat_exit(city: City, position: Point3D) -> SeatExit | None:
    """Return None unless `position` is on a blocking seat that faces sideways or away from the viewer."""
    x, y, z = position
    for prop in city.props:
        if prop.kind in _BLOCKING_SEAT_KINDS and abs(prop.direction - TOWARD_VIEWER) > 1:
            spec, forward = FURNITURE[prop.kind], direction_to_vector(prop.direction)
            offset = complex(x - prop.x, y - prop.y) / forward
            if abs(offset.real) < spec.length / 2 and abs(offset.imag) < spec.width / 2:
                step = (spec.length / 2 + _CLEARANCE_UNITS - offset.real) * forward
                return SeatExit(prop, (x + step.real, y + step.imag, z))
    return None
