"""Tracks what is under the pointer while it is over the city."""

from synapse2d.life.behavior.prop_reactions import USABLE_PROP_KINDS
from synapse2d.session.game_session import GameSession
from synapse2d.session.picking import pick_agent
from synapse2d.session.place_picking import PlacePicker
from synapse2d.session.selection import HoveredPlace

_PICK_INTERVAL_SECONDS = 0.1  # agents also move under a stationary pointer
_PLACE_TOOLTIP_DELAY_SECONDS = 0.45  # for a place that is not clickable; rooms cover much of the map


class HoverTracker:
    def __init__(self, session: GameSession, place_picker: PlacePicker) -> None:
        self.is_over_clickable = False
        self._session = session
        self._place_picker = place_picker
        self._position: tuple[float, float] | None = None
        self._seconds_until_pick = 0.0
        self._stationary_seconds = 0.0

    def set_position(self, x: float, y: float) -> None:
        self._position = x, y
        self._seconds_until_pick = self._stationary_seconds = 0.0

    def clear_position(self) -> None:
        if self._position:
            self._position = None
            self._session.selection.set_hovered(None)
            self._session.selection.set_hovered_place(None)
            self.is_over_clickable = False

    def update(self, dt: float, *, is_enabled: bool) -> None:
        self._seconds_until_pick -= dt
        self._stationary_seconds += dt
        position = self._position
        if position is None or self._seconds_until_pick > 0:
            return
        self._seconds_until_pick = _PICK_INTERVAL_SECONDS
        session, selection = self._session, self._session.selection
        token_id = pick_agent(session, *position) if is_enabled else None
        selection.set_hovered(token_id)
        place = None
        if is_enabled and token_id is None and selection.selected_token_id is None:
            place = self._place_picker.pick_place(session.camera, *position)
        is_clickable_place = place is not None and place.kind in USABLE_PROP_KINDS
        shows_tooltip = is_clickable_place or self._stationary_seconds >= _PLACE_TOOLTIP_DELAY_SECONDS
        selection.set_hovered_place(HoveredPlace(place, position) if place and shows_tooltip else None)
        self.is_over_clickable = token_id is not None or is_clickable_place
