"""The hints of the first minute. Each is completed by doing what it teaches, in any order."""

from typing import NamedTuple

import numpy as np

from synapse2d.core.projection import PROJECTION
from synapse2d.play.viewport import find_unoccluded_rows
from synapse2d.session.camera import STREET_SCALE
from synapse2d.session.game_session import GameSession
from synapse2d.storage.progress import ProgressStore
from synapse2d.storage.progress_repository import CompletedHint

CARD_DELAY_SECONDS = 2.5  # after the splash
_EXAMPLE_DELAY_SECONDS = 0.3  # so that the card, once placed, does not cover the example
_ZOOMED_OUT_SCALE = 0.6 * STREET_SCALE
_MIN_EXAMPLE_SCALE = 20.0  # below it the tree is opaque, and could hide the example
_EXAMPLE_VIEW_FRACTION = 0.7
_EXAMPLE_CLEARANCE = 2.0  # world units on the view plane
# An agent whose feet are within these world units below the example's would be covered by the marker.
_MARKER_HALF_WIDTH, _MARKER_DEPTH = 1.9, 3.2
_MARKER_CLEARANCE_PIXELS = 70
_MAX_CANDIDATE_COUNT = 60


class HintSpec(NamedTuple):
    name: str
    text: str  # `{example}` is an agent's ID; any other field is the label of that KEY_BINDINGS action
    requires_gaze: bool = False


HINT_SPECS = (
    HintSpec("select", "Everyone here is an agent. Click one, or press {focus_next} and {activate}."),
    HintSpec("answer", "It has noticed you. Go on, wave back.", True),
    HintSpec("release", "To let it go, click the floor or press {go_back}.", True),
    HintSpec("zoom", "The city is bigger than this street. Scroll out, or hold the minus key."),
    HintSpec("find", "Anyone can be found. Press {open_search}, type {example} and press {activate}."),
    HintSpec("legend", "Every colour means something. Press {toggle_key_help} and choose Legend."),
    HintSpec("journal", "Your journal keeps who you meet and what you see. Press {toggle_journal}."),
)


class Tutorial:
    def __init__(self, session: GameSession, store: ProgressStore) -> None:
        self.example_token_id: int | None = None  # the agent that the "select" hint points to
        self._session = session
        self._store = store
        self._was_selected = False
        self._previous_scale = session.camera.scale

    @property
    def current_hint(self) -> HintSpec | None:
        is_gazing = self._session.selection.selected_token_id is not None
        pending = (spec for spec in HINT_SPECS if spec.name not in self._store.completed_hints)
        return next((spec for spec in pending if spec.requires_gaze == is_gazing), None)

    def complete_hint(self, name: str) -> None:
        if name not in self._store.completed_hints:
            self._store.add_record(CompletedHint(name))

    def skip_hints(self) -> None:
        for spec in HINT_SPECS:
            self.complete_hint(spec.name)

    def update(self) -> None:
        """Complete the hints that the selection or the camera satisfies."""
        camera = self._session.camera
        is_selected = self._session.selection.selected_token_id is not None
        if is_selected:
            self.complete_hint("select")
        elif self._was_selected:
            self.complete_hint("release")
        if camera.has_user_moved and camera.scale < min(_ZOOMED_OUT_SCALE, self._previous_scale):
            self.complete_hint("zoom")
        self._was_selected, self._previous_scale = is_selected, camera.scale
        hint = self.current_hint
        has_card_opened = self._session.time >= CARD_DELAY_SECONDS + _EXAMPLE_DELAY_SECONDS
        self.example_token_id = (
            self._choose_example() if hint and hint.name == "select" and has_card_opened else None
        )

    def _choose_example(self) -> int | None:
        """Keep the example while it is in view; otherwise prefer a central agent that stands still, alone."""
        if self._session.camera.scale < _MIN_EXAMPLE_SCALE:
            return None
        frame = self._session.world.frame
        rows = find_unoccluded_rows(self._session, _EXAMPLE_VIEW_FRACTION)
        if self.example_token_id in frame.token_ids[rows].tolist():
            return self.example_token_id
        rows = find_unoccluded_rows(self._session, _EXAMPLE_VIEW_FRACTION, _MARKER_CLEARANCE_PIXELS)
        rows = rows[:_MAX_CANDIDATE_COUNT]
        is_moving = (frame.before[rows] != frame.after[rows]).any(1)
        positions = frame.after @ PROJECTION
        offsets = positions[rows, None] - positions
        is_crowded = (np.linalg.norm(offsets, axis=2) < _EXAMPLE_CLEARANCE).sum(1) > 1
        is_below = (offsets[..., 1] > 0) & (offsets[..., 1] < _MARKER_DEPTH)
        would_cover_agent = (is_below & (abs(offsets[..., 0]) < _MARKER_HALF_WIDTH)).any(1)
        token_ids = frame.token_ids[rows[np.lexsort((is_crowded, would_cover_agent, is_moving))]].tolist()
        return next(iter(token_ids), None)
