"""The playfield, a rounded rectangle centered on the origin, and its food.

A position is the complex number x + iy, in playfield pixels, with y down.
"""

from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.angles import GOLDEN_ANGLE_RADIANS

type Vectors = NDArray[np.complex128]

CRUMB_VALUE = 1
PELLET_VALUE = 2
BLOOM_RADIUS = 150.0

_ASPECT_RATIO = 1.36
_AREA_PER_BODY = 72_000.0  # square pixels; keeps the density equal for any player count
_MIN_BODY_CAPACITY = 14
_CORNER_RADIUS_FRACTION = 0.3  # of the height; large, so that prey is not trapped in a corner
_EXTRA_SAMPLE_COUNT = 4  # compensates for rejected samples
_MIN_VECTOR_LENGTH = 1e-9

_CRUMBS_PER_BODY = 7
_CRUMB_RESPAWN_SECONDS = 2.5
_FOOD_WALL_MARGIN = 30
_MAX_BLOOM_COUNT = 4
_PELLETS_PER_BLOOM = 30
_BLOOM_WALL_MARGIN = 40
_BLOOM_EXPANSION_SECONDS = 0.7
_SPIRAL_START_INDEX = 6  # leaves the center of a bloom empty


def normalize_vectors(vectors: Vectors) -> Vectors:
    """Scale `vectors` to unit length. A zero vector stays zero."""
    return vectors / np.maximum(np.abs(vectors), _MIN_VECTOR_LENGTH)


class Playfield(NamedTuple):
    width: float
    height: float

    @classmethod
    def for_body_count(cls, body_count: int) -> Playfield:
        height = (max(body_count, _MIN_BODY_CAPACITY) * _AREA_PER_BODY / _ASPECT_RATIO) ** 0.5
        return cls(height * _ASPECT_RATIO, height)

    @property
    def corner_radius(self) -> float:
        return self.height * _CORNER_RADIUS_FRACTION

    @property
    def _corner_center(self) -> tuple[float, float]:
        """The center of the bottom right corner's arc."""
        corner_radius = self.corner_radius
        return self.width / 2 - corner_radius, self.height / 2 - corner_radius

    def measure_wall_distance(self, positions: Vectors) -> tuple[NDArray[np.float64], Vectors]:
        """Return each position's distance to the wall, capped at `corner_radius`, and the outward normal."""
        x, y = self._corner_center
        offsets = positions - (positions.real.clip(-x, x) + 1j * positions.imag.clip(-y, y))
        return self.corner_radius - np.abs(offsets), normalize_vectors(offsets)

    def compute_outline(self, outset: float = 0.0, points_per_corner: int = 10) -> Vectors:
        """Return the vertices of the wall, offset outward by `outset`."""
        x, y = self._corner_center
        arc = np.exp(1j * np.linspace(0, np.pi / 2, points_per_corner)) * (self.corner_radius + outset)
        centers = (x + 1j * y, -x + 1j * y, -x - 1j * y, x - 1j * y)
        return np.concatenate([center + arc * 1j**quadrant for quadrant, center in enumerate(centers)])

    def sample_positions(self, numpy_rng: np.random.Generator, count: int, wall_margin: float) -> Vectors:
        """Return `count` uniformly distributed positions, each at least `wall_margin` from the wall."""
        positions: Vectors = np.empty(0, complex)
        while len(positions) < count:
            x, y = numpy_rng.uniform(-0.5, 0.5, (2, count + _EXTRA_SAMPLE_COUNT))
            candidates = x * self.width + 1j * y * self.height
            wall_distance, _ = self.measure_wall_distance(candidates)
            positions = np.concatenate([positions, candidates[wall_distance >= wall_margin]])
        return positions[:count]


class Food:
    """A fixed pool of items. A crumb respawns at a random position; a pellet spawns only in a bloom."""

    def __init__(self, playfield: Playfield, body_count: int, numpy_rng: np.random.Generator) -> None:
        self._playfield = playfield
        self._numpy_rng = numpy_rng
        crumb_count = body_count * _CRUMBS_PER_BODY
        pellet_count = _MAX_BLOOM_COUNT * _PELLETS_PER_BLOOM
        self.value = np.repeat([CRUMB_VALUE, PELLET_VALUE], [crumb_count, pellet_count])
        self.position = playfield.sample_positions(numpy_rng, len(self.value), _FOOD_WALL_MARGIN)
        self.spawn_time = np.where(self.value == CRUMB_VALUE, -1.0, np.inf)
        self._bloom_indices = cycle(crumb_count + np.arange(pellet_count).reshape(_MAX_BLOOM_COUNT, -1))

    def remove_items(self, indices: NDArray[np.intp], time: float) -> None:
        is_crumb = self.value[indices] == CRUMB_VALUE
        self.spawn_time[indices] = np.where(is_crumb, time + _CRUMB_RESPAWN_SECONDS, np.inf)
        positions = self._playfield.sample_positions(self._numpy_rng, len(indices), _FOOD_WALL_MARGIN)
        self.position[indices] = positions

    def spawn_bloom(self, time: float, position: complex | None = None) -> complex:
        """Spawn a spiral of pellets near `position` (random if None), and return the spiral's center."""
        if position is None:
            center = self._playfield.sample_positions(self._numpy_rng, 1, 0)
        else:
            center = np.array([position])
        wall_distance, wall_normal = self._playfield.measure_wall_distance(center)
        center = center - wall_normal * np.maximum(0, BLOOM_RADIUS + _BLOOM_WALL_MARGIN - wall_distance)
        indices = next(self._bloom_indices)
        spiral_index = np.arange(_PELLETS_PER_BLOOM)
        area_fraction = (spiral_index + _SPIRAL_START_INDEX) / (_PELLETS_PER_BLOOM + _SPIRAL_START_INDEX)
        radius_fraction = np.sqrt(area_fraction)
        direction = np.exp(1j * GOLDEN_ANGLE_RADIANS * spiral_index)
        self.position[indices] = center + BLOOM_RADIUS * radius_fraction * direction
        self.spawn_time[indices] = time + _BLOOM_EXPANSION_SECONDS * radius_fraction
        return complex(center[0])
