"""The tint that the light of a room gives to the agents in it."""

import math

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import City
from synapse2d.theme import WorldColors

_TINT_STRENGTH = 0.25
_LIGHT_GAIN = 1.3  # offsets the darkening from multiplying by a saturated color
_FALLOFF_UNITS = 2.0  # inward from the rim
_CELL_UNITS = 2.0


class RoomLight:
    def __init__(self, city: City, colors: WorldColors) -> None:
        self._circles = np.array([(room.x, room.y, room.radius) for room in city.neurons], np.float32)
        room_colors = np.array([colors.rooms[room.kind] for room in city.neurons], np.float32)
        self._tint_offsets = _TINT_STRENGTH * (_LIGHT_GAIN * room_colors - 1)
        self._half_size_units = float(np.abs(self._circles[:, :2]).max() + self._circles[:, 2].max())
        self._half_size_units += 2 * _CELL_UNITS
        cell_count = math.ceil(2 * self._half_size_units / _CELL_UNITS)
        # The index of the room that overlaps each cell; any index where none does.
        self._room_indices = np.zeros((cell_count, cell_count), np.int16)
        centers = (np.arange(cell_count) + 0.5) * _CELL_UNITS - self._half_size_units
        for index, (x, y, radius) in enumerate(self._circles.tolist()):
            outer_radius = radius + _CELL_UNITS
            xs, ys = (
                slice(*centers.searchsorted((center - outer_radius, center + outer_radius)))
                for center in (x, y)
            )
            self._room_indices[xs, ys][np.hypot(centers[xs, None] - x, centers[ys] - y) < outer_radius] = (
                index
            )

    def get_tints(self, positions: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return an RGB multiplier for each ground position, which is 1 outside every room."""
        points = positions[:, :2]
        cells = ((points + self._half_size_units) / _CELL_UNITS).astype(np.intp)
        indices = self._room_indices.take(cells @ (len(self._room_indices), 1), mode="clip")
        circles = self._circles.take(indices, 0)
        depths = circles[:, 2] - np.hypot(*(points - circles[:, :2]).T)
        weights = np.minimum(np.maximum(depths / _FALLOFF_UNITS, 0), 1)
        return np.asarray(1 + self._tint_offsets.take(indices, 0) * weights[:, None], np.float32)
