"""A snapshot of what is in view, with the queries from which moments are declared."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.furniture import PLATFORM_HEIGHT
from synapse2d.life import World
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.character import Character
from synapse2d.play.viewport import find_unoccluded_rows
from synapse2d.session.game_session import GameSession

_BURST_RADIUS = 1.5  # world units from the agent that emitted it
_MIN_BURST_AGE_SECONDS = 0.3  # a younger burst is too small for a picture
_HEIGHT_TOLERANCE = 0.05


class Subject(NamedTuple):
    """What a moment's picture shows."""

    position: tuple[float, float, float]
    width: float = 7.0  # of the picture, in world units
    token_id: int | None = None


class Scene:
    """Each query returns the matching subject that is nearest to the center of the view, or None."""

    def __init__(
        self,
        session: GameSession,
        world: World,
        view_fraction: float,
        changed_token_ids: Mapping[str, Collection[int]],
    ) -> None:
        """`changed_token_ids` lists, by ChangeKind, the agents for which the swarm recently reported it."""
        self._session = session
        self._world = world
        self._frame = world.frame
        self._rows = find_unoccluded_rows(session, view_fraction)
        self._changed_token_ids = changed_token_ids

    def find_clip(self, *names: str, min_phase: float = 0.0) -> Subject | None:
        is_playing = np.isin(self._frame.clip[self._rows], [CLIP_INDEX[name] for name in names])
        return self._get_first(is_playing & (self._frame.phase[self._rows] >= min_phase))

    def find_streak(self) -> Subject | None:
        is_working = [character.agent.working_now for character in self._characters]
        return self._get_first(self._frame.is_streak[self._rows] & np.array(is_working, bool))

    def find_climber(self) -> Subject | None:
        return self._get_first(abs(self._frame.after[self._rows, 2] - PLATFORM_HEIGHT) < _HEIGHT_TOLERANCE)

    def find_circle(self, min_member_count: int) -> Subject | None:
        conversations = (character.conversation for character in self._characters)
        for conversation in filter(None, conversations):
            if len(conversation.members) >= min_member_count:
                center = sum(member.position for member in conversation.members) / len(conversation.members)
                return Subject((center.real, center.imag, 0.0))
        return None

    def find_room(self, slot_kinds: Collection[str], min_count: int) -> Subject | None:
        """Match a room in view in which at least `min_count` slots of `slot_kinds` are occupied."""

        def is_occupant(character: Character) -> bool:
            return character.is_in_slot and character.location.kind in slot_kinds

        zones = dict.fromkeys(character.location.zone for character in filter(is_occupant, self._characters))
        if not zones:
            return None
        occupants = filter(is_occupant, self._world.state.characters.values())
        counts = Counter(character.location.zone for character in occupants)
        room = next((self._world.city.neurons[zone] for zone in zones if counts[zone] >= min_count), None)
        return Subject((room.x, room.y, 0.0), 2 * room.radius) if room else None

    def find_change(self, *kinds: str, burst: str | None = None, is_pinned: bool = False) -> Subject | None:
        """Match an agent with a reported change of one of `kinds`, while its `burst` is visible, if any."""
        token_ids = {token_id for kind in kinds for token_id in self._changed_token_ids.get(kind, ())}
        if is_pinned:
            token_ids &= self._session.pinned_token_ids
        is_match = np.isin(self._frame.token_ids[self._rows], list(token_ids))
        if burst and is_match.any():
            max_start = self._frame.start - _MIN_BURST_AGE_SECONDS
            bursts = [item for item in self._frame.bursts if item.kind == burst and item.start <= max_start]
            x, y, _ = self._frame.after[self._rows].T
            offsets = (x + 1j * y)[:, None] - np.array([complex(item.x, item.y) for item in bursts], complex)
            is_match &= (abs(offsets) < _BURST_RADIUS).any(1)
        return self._get_first(is_match)

    @cached_property
    def _characters(self) -> list[Character]:
        """One for each of `_rows`."""
        characters = self._world.state.characters
        return [characters[token_id] for token_id in self._frame.token_ids[self._rows].tolist()]

    def _get_first(self, is_match: NDArray[np.bool_]) -> Subject | None:
        if not is_match.any():
            return None
        row = self._rows[is_match.argmax()]
        x, y, z = self._frame.after[row].tolist()
        return Subject((x, y, z), token_id=self._frame.token_ids.item(row))
