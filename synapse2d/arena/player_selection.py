"""Selects the players of a match from the roster."""

from collections.abc import Collection, Iterable

import numpy as np

from synapse2d.arena.errors import ArenaError
from synapse2d.swarm.model import Roster

MIN_PLAYER_COUNT = 8
DEFAULT_PLAYER_COUNT = 16
MAX_PLAYER_COUNT = 32  # the service's limit on the size of a batch
# Working agents are last, so that real work does not appear to be interrupted.
_PRESENCE_PRIORITY = ("idle", "online", "dormant", "working")


def select_players(
    roster: Roster,
    arcade_token_ids: Iterable[int],
    *,
    player_count: int = DEFAULT_PLAYER_COUNT,
    focus_token_id: int | None = None,
    pinned_token_ids: Collection[int] = (),
    seed: int = 0,
) -> list[int]:
    """Return up to `player_count` token IDs: the focused one, pins, `arcade_token_ids`, then any others."""
    if not MIN_PLAYER_COUNT <= player_count <= MAX_PLAYER_COUNT:
        raise ArenaError(
            f"The arena takes {MIN_PLAYER_COUNT} to {MAX_PLAYER_COUNT} agents, not {player_count}."
        )
    if not roster.agents:
        raise ArenaError("This swarm has no agents to play in the arena.")
    preferred_token_ids = set(arcade_token_ids)
    token_ids = list(roster.agents)
    permutation = np.random.default_rng(seed).permutation(len(token_ids))
    shuffled_token_ids = [token_ids[index] for index in permutation]

    def get_sort_key(token_id: int) -> tuple[bool, bool, bool, int]:
        presence_rank = _PRESENCE_PRIORITY.index(roster.agents[token_id].presence)
        is_unpinned = token_id not in pinned_token_ids
        return token_id != focus_token_id, is_unpinned, token_id not in preferred_token_ids, presence_rank

    return sorted(shuffled_token_ids, key=get_sort_key)[:player_count]
