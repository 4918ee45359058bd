"""Per-agent render data for one tick, which the city's layers share."""

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.projection import PROJECTION
from synapse2d.life.appearance import get_accent_colors, get_height_scales, get_shell_colors
from synapse2d.life.clip_styles import STYLED_CLIPS, get_style_indices
from synapse2d.life.frame import Frame
from synapse2d.render.city.gaze_occlusion import AGENT_EXTENT_UNITS, compute_occluder_fades
from synapse2d.render.city.room_light import RoomLight
from synapse2d.render.city.turn_in_betweens import TurnInBetweens
from synapse2d.rig.layers import encode_variants
from synapse2d.session.game_session import GameSession
from synapse2d.swarm.model import PRESENCES
from synapse2d.theme import WorldColors

WORKING_PRESENCE = PRESENCES.index("working")
DORMANT_PRESENCE = PRESENCES.index("dormant")
MAX_GROUNDED_HEIGHT_UNITS = 0.01
_MAX_OCCLUDER_OFFSET_UNITS = 2.0  # along x; a more distant agent cannot cover a gazing one
_DIMMED_OPACITY = 0.4  # of the agents that are not highlighted


class CrowdRenderData:
    """After `refresh`, each array has one row per row of `frame`. Positions are on the view plane."""

    frame: Frame

    def __init__(self, session: GameSession, colors: WorldColors) -> None:
        self.session = session
        self.colors = colors
        self._presence_colors = np.array([colors.presence[presence] for presence in PRESENCES], np.float32)
        self._room_light = RoomLight(session.world.city, colors)
        self._turn_in_betweens = TurnInBetweens()
        self._cached_hats: object = None
        self._cached_token_ids: object = None
        self._cached_highlighted_token_ids: object = None

    @property
    def is_current(self) -> bool:
        return self._cached_token_ids is not None and self.frame is self.session.world.frame

    @property
    def active_token_ids(self) -> tuple[int | None, int | None, int | None]:
        """The hovered, followed and selected agents, in order of increasing priority."""
        selection = self.session.selection
        return selection.hovered_token_id, selection.followed_token_id, selection.selected_token_id

    def refresh(self) -> None:
        session = self.session
        frame = self.frame = session.world.frame
        highlighted_token_ids = session.selection.highlighted_token_ids
        have_agents_changed = frame.token_ids is not self._cached_token_ids
        if have_agents_changed:
            self.accent_colors = get_accent_colors(frame.token_ids)
            self.height_scales = get_height_scales(frame.token_ids)
            self._style_indices = get_style_indices(frame.token_ids)
            self.shell_colors = get_shell_colors(frame.token_ids)
        if have_agents_changed or session.hats is not self._cached_hats:
            self.variant_codes = encode_variants(frame.token_ids, session.hats)
            self._cached_hats = session.hats
        if have_agents_changed or highlighted_token_ids is not self._cached_highlighted_token_ids:
            self.is_highlighted = np.ones(len(frame.token_ids), np.bool_)
            if highlighted_token_ids is not None:
                self.is_highlighted = np.isin(frame.token_ids, np.fromiter(highlighted_token_ids, np.int64))
            self._highlight_opacities = np.where(self.is_highlighted, 1, _DIMMED_OPACITY).astype(np.float32)
        self._cached_token_ids = frame.token_ids
        self._cached_highlighted_token_ids = highlighted_token_ids
        self.start_positions = frame.before @ PROJECTION
        self.end_positions = frame.after @ PROJECTION
        self.opacities = frame.opacity * self._highlight_opacities
        self.gazes_by_row = {
            row: gaze
            for token_id, gaze in session.world.gazes.items()
            if (row := session.get_row(token_id)) is not None
        }
        self._update_occluder_fades()

    def get_posed_frame(self) -> Frame:
        """Return `frame` with the in-betweens of its turns."""
        return self._turn_in_betweens.add_to_frame(self.frame)

    def get_styled_clips(self, rows: NDArray[np.intp], frame: Frame | None = None) -> NDArray[np.int64]:
        """Return the clips to draw, in which each agent has its own walk style and fidget."""
        return STYLED_CLIPS[self._style_indices[rows], (frame or self.frame).clip[rows]]

    def get_lit_shell_colors(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        return self.shell_colors.take(rows, 0) * self._room_light.get_tints(self.frame.after.take(rows, 0))

    def get_presence_colors(self, rows: NDArray[np.intp] | int) -> NDArray[np.float32]:
        return self._presence_colors.take(self.frame.presence[rows], 0)

    def get_tick_positions(self, rows: NDArray[np.intp]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the start and the end positions of `rows`."""
        return self.start_positions.take(rows, 0), self.end_positions.take(rows, 0)  # faster than indexing

    def _update_occluder_fades(self) -> None:
        """Set how far each agent in front of a gazing agent has faded, for its shadow and its label."""
        self.occluder_fades = np.zeros(len(self.opacities), np.float32)
        extents = np.array([AGENT_EXTENT_UNITS], np.float32)
        depths = self.frame.after[:, 1]
        for row in self.gazes_by_row:
            is_near = (
                np.abs(self.end_positions[:, 0] - self.end_positions[row, 0]) < _MAX_OCCLUDER_OFFSET_UNITS
            )
            (rows,) = (is_near & (depths <= depths[row])).nonzero()
            fades = self.session.gaze_progress * compute_occluder_fades(
                self.start_positions[rows], self.end_positions[rows], extents, self.end_positions[row]
            )
            self.occluder_fades[rows] = np.maximum(self.occluder_fades[rows], fades)
        for row in self.gazes_by_row:
            self.occluder_fades[row] = 0
