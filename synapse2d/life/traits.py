"""Personality traits and the home room of an agent, all hashed from its token ID."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.core.hashing import Salt, hash_token_ids


class Traits(NamedTuple):
    """Each value is in 0..1. The field names are displayed in the agent details panel."""

    curiosity: float
    play: float
    sociability: float
    energy: float
    space: float  # preferred distance from other characters


_TRAIT_SALTS = frozendict(
    curiosity=Salt.CURIOSITY,
    play=Salt.PLAYFULNESS,
    sociability=Salt.SOCIABILITY,
    energy=Salt.ENERGY,
    space=Salt.PERSONAL_SPACE,
)


def get_trait_table(token_ids: ArrayLike) -> NDArray[np.float64]:
    """Return one row per token ID and one column per field of Traits."""
    return np.column_stack([hash_token_ids(token_ids, _TRAIT_SALTS[name]) for name in Traits._fields])


def get_home_indices(token_ids: ArrayLike, room_count: int) -> NDArray[np.int64]:
    """Return the index, below `room_count`, of the rest room in which each agent sleeps."""
    return (hash_token_ids(token_ids, Salt.HOME_NEURON) * room_count).astype(np.int64)


def get_personality(token_id: int) -> dict[str, float]:
    """Return the traits of one agent, by name."""
    return Traits(*get_trait_table(token_id)[0].tolist())._asdict()


def get_strongest_trait(token_id: int) -> str:
    """Return the name of the agent's highest trait."""
    personality = get_personality(token_id)
    return max(personality, key=personality.__getitem__)
