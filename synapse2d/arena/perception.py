"""Vectorized search for each body's nearest threat, prey and food."""

import cmath

import numpy as np
from numpy.typing import NDArray

from synapse2d.arena.observation import SIGHT_RADIUS, Scene, Sighting
from synapse2d.arena.playfield import Food, Vectors
from synapse2d.arena.rules import CATCH_MASS_RATIO

_FOOD_VALUE_EXPONENT = 1.5  # distances are divided by value to this power, which favors pellets


def _find_nearest(distance: NDArray[np.float64], is_candidate: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the column of each row's nearest candidate within SIGHT_RADIUS, or -1."""
    masked_distance = np.where(is_candidate, distance, np.inf)
    return np.where(masked_distance.min(1) <= SIGHT_RADIUS, masked_distance.argmin(1), -1)


class Perception:
    """`threat_index`, `prey_index` and `food_index` hold one index per body, or -1 if none is in sight."""

    def __init__(
        self,
        position: Vectors,
        mass: NDArray[np.float64],
        radius: NDArray[np.float64],
        is_vulnerable: NDArray[np.bool_],
        food: Food,
        time: float,
    ) -> None:
        self._position = position
        self._radius = radius
        self._food = food
        body_distance = np.abs(position - position[:, None])
        is_threat = (mass >= CATCH_MASS_RATIO * mass[:, None]) & is_vulnerable & is_vulnerable[:, None]
        self.threat_index = _find_nearest(body_distance, is_threat)
        self.prey_index = _find_nearest(body_distance, is_threat.T)
        self.food_distance = np.where(
            food.spawn_time <= time, np.abs(food.position - position[:, None]), np.inf
        )
        weighted_distance = self.food_distance / food.value**_FOOD_VALUE_EXPONENT
        self.food_index = _find_nearest(weighted_distance, self.food_distance <= SIGHT_RADIUS)

    def build_scene(self, body_index: int, *, is_boost_charged: bool) -> Scene:
        def build_sighting(position: complex, radius: float) -> Sighting:
            distance, bearing = cmath.polar(position - self._position[body_index])
            return Sighting(distance, float(distance - radius - self._radius[body_index]), bearing)

        threat, prey = (
            build_sighting(self._position[index], self._radius[index]) if index >= 0 else None
            for index in (self.threat_index[body_index], self.prey_index[body_index])
        )
        food_index = self.food_index[body_index]
        food = build_sighting(self._food.position[food_index], 0) if food_index >= 0 else None
        return Scene(threat, prey, food, is_boost_charged)
