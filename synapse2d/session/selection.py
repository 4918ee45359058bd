"""The selected, followed, hovered and highlighted agents."""

from collections.abc import Collection
from typing import NamedTuple

from synapse2d.city.places import Place


class HoveredPlace(NamedTuple):
    place: Place
    pointer_position: tuple[float, float]  # in logical pixels


class Selection:
    """Selecting and following also move the camera, so only `GameSession` calls those two setters."""

    def __init__(self) -> None:
        self._selected_token_id: int | None = None
        self._followed_token_id: int | None = None
        self._hovered_token_id: int | None = None
        self._highlighted_token_ids: frozenset[int] | None = None
        self._hovered_place: HoveredPlace | None = None

    @property
    def selected_token_id(self) -> int | None:
        return self._selected_token_id

    @property
    def followed_token_id(self) -> int | None:
        return self._followed_token_id

    @property
    def hovered_token_id(self) -> int | None:
        return self._hovered_token_id

    @property
    def hovered_place(self) -> HoveredPlace | None:
        return self._hovered_place

    @property
    def highlighted_token_ids(self) -> frozenset[int] | None:
        """All other agents are dimmed. The object keeps its identity until its contents change."""
        return self._highlighted_token_ids

    def set_selected(self, token_id: int | None) -> None:
        self._selected_token_id = token_id

    def set_followed(self, token_id: int | None) -> None:
        self._followed_token_id = token_id

    def set_hovered(self, token_id: int | None) -> None:
        self._hovered_token_id = token_id

    def set_hovered_place(self, hovered_place: HoveredPlace | None) -> None:
        self._hovered_place = hovered_place

    def set_highlighted(self, token_ids: Collection[int] | None) -> None:
        """None dims no agent; an empty collection dims every agent."""
        highlighted_token_ids = None if token_ids is None else frozenset(token_ids)
        if highlighted_token_ids != self._highlighted_token_ids:
            self._highlighted_token_ids = highlighted_token_ids
