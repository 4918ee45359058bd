"""Deterministic per-agent random values, identical on every computer and in every release."""

from enum import IntEnum, unique

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SALT_COUNT = 64
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_MIX_STEPS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)  # right shift and multiplier
_MANTISSA_BITS = 53


@unique
class Salt(IntEnum):
    """One salt for each hashed attribute, from 0 to 63. Changing a value changes every agent."""

    ACCENT_HUE = 0
    ACCESSORY = 1
    CURIOSITY = 2
    PLAYFULNESS = 3
    SOCIABILITY = 4
    ENERGY = 5
    PERSONAL_SPACE = 6
    HOME_NEURON = 7
    SECONDARY_ACCESSORY = 8
    SHELL_AND_HEAD = 30
    FACE = 31
    HEIGHT = 32
    RARE_SHELL = 33
    RARE_HEAD_ACCESSORY = 34
    LOOP_CLIP_OFFSET = 40
    LOOP_CLIP_RATE = 41


def hash_token_ids(token_ids: ArrayLike, salt: Salt) -> NDArray[np.float64]:
    """Return a uniform value in [0, 1) for each token ID, independent between salts (SplitMix64)."""
    keys = np.array(token_ids, np.uint64, ndmin=1) * np.uint64(_SALT_COUNT) + np.uint64(salt + 1)
    bits = keys * np.uint64(_GOLDEN_GAMMA)
    for shift, multiplier in _MIX_STEPS:
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(multiplier)
    return (bits >> np.uint64(64 - _MANTISSA_BITS)) / 2.0**_MANTISSA_BITS
