"""The speech bubbles, pulses, bursts, buds and prop effects that have not expired."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.city.pathfinding import Path
from synapse2d.life.frame import Bubble, Bud, Burst, PropEffect, Pulse


def to_points_3d(points: NDArray[np.complex128], z: ArrayLike) -> NDArray[np.float32]:
    """Convert complex ground `points` at height `z` to an array of shape (n, 3)."""
    xyz = np.empty((len(points), 3), np.float32)
    xyz[:, 0] = points.real
    xyz[:, 1] = points.imag
    xyz[:, 2] = z
    return xyz


def to_polyline(path: Path) -> NDArray[np.complex128]:
    return np.array([waypoint.position for waypoint in path])


class ActiveEffects:
    def __init__(self) -> None:
        self.bubbles: dict[int, Bubble] = {}  # by token ID, so at most one per character
        self.pulses: list[Pulse] = []
        self.bursts: list[Burst] = []
        self.buds: list[Bud] = []
        self.prop_effects: list[PropEffect] = []

    def remove_expired(self, time: float) -> None:
        for token_id in [bubble.token_id for bubble in self.bubbles.values() if bubble.end <= time]:
            del self.bubbles[token_id]
        self.pulses = [pulse for pulse in self.pulses if pulse.end > time]
        self.bursts = [burst for burst in self.bursts if burst.end > time]
        self.buds = [bud for bud in self.buds if bud.end > time]
        self.prop_effects = [effect for effect in self.prop_effects if effect.end > time]
