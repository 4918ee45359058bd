"""The six cameras. The head and the torso have their own angles, which show more of the face."""

from typing import NamedTuple

import numpy as np

from synapse2d.city.model import HALF_TURN
from tools.art.ray_marcher import ISOMETRIC_ELEVATION_DEGREES, get_view_axes

_ARM_ELEVATION_DIVISOR = 3


class View(NamedTuple):
    """Directions are in multiples of 45°, and elevations in degrees."""

    name: str
    direction: float
    head_direction: float
    torso_direction: float
    face_parallax: float  # the fraction of a head rotation that is shown by translating the face
    hand_spread: float = 0.0  # moves a raised left hand forward and a right one back, to clear the head
    is_left_handed: bool = False  # for views in which the body would hide a right-handed gesture
    elevation: float = ISOMETRIC_ELEVATION_DEGREES
    head_elevation: float = 17.0
    torso_elevation: float = 19.0
    pixels_per_unit: float = 184.0  # of the parts that are rendered for this view only

    @property
    def axes(self) -> np.ndarray:
        return get_view_axes(self.direction, self.elevation).astype(float)

    @property
    def arm_axes(self) -> np.ndarray:
        """The y axis is projected from a lower elevation, so that the nearer arm can appear raised."""
        axes = self.axes
        axes[:, 1] = get_view_axes(self.torso_direction, self.elevation / _ARM_ELEVATION_DIVISOR)[:, 1]
        return axes

    @property
    def head_axes(self) -> np.ndarray:
        return get_view_axes(self.head_direction, self.head_elevation).astype(float)

    @property
    def is_front(self) -> bool:
        return self.name == "front"

    @property
    def is_from_behind(self) -> bool:
        return 0 < self.direction < HALF_TURN


VIEWS = (
    View(
        "front",
        6,
        6,
        6,
        face_parallax=0.62,
        elevation=7,
        head_elevation=2,
        torso_elevation=8,
        pixels_per_unit=272,
    ),
    View("s", 6, 6, 6, face_parallax=0.6),
    View("se", 7, 6.8, 6.9, face_parallax=0.3, hand_spread=0.1, is_left_handed=True),
    View("e", 0, 7.5, 7.6, face_parallax=0.1, hand_spread=0.34, is_left_handed=True),
    View("ne", 1, 1, 1.1, face_parallax=0),
    View("n", 2, 2, 2, face_parallax=0),
)
