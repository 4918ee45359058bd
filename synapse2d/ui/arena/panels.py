"""Chooses and positions the arena's panels."""

lazy from arcade.gl import Context

from synapse2d.core.rect import Rect
from synapse2d.render.arena.layout import ArenaLayout
from synapse2d.theme import Theme
from synapse2d.ui.arena.banner import BannerPanel
from synapse2d.ui.arena.decision_table import DecisionTablePanel
from synapse2d.ui.arena.scoreboard import ScoreboardPanel
from synapse2d.ui.arena.state import ArenaState
from synapse2d.ui.arena.status_bars import FooterPanel, HeaderPanel
from synapse2d.ui.focus import FocusState
from synapse2d.ui.toolkit.panel import Panel

_SCOREBOARD_DELAY_SECONDS = 1.0  # how long the final frame of a match stays visible


class ArenaPanels:
    """One per match."""

    def __init__(self, ctx: Context, focus: FocusState, theme: Theme, state: ArenaState) -> None:
        self.header = HeaderPanel(ctx, focus, theme, state)
        self.footer = FooterPanel(ctx, focus, theme, state)
        self.table = DecisionTablePanel(ctx, focus, theme, state)
        self.scoreboard = ScoreboardPanel(ctx, focus, theme, state)
        self.banner = BannerPanel(ctx, focus, theme, state)
        self._state = state

    @property
    def shows_scoreboard(self) -> bool:
        return self._state.runner.seconds_since_end >= _SCOREBOARD_DELAY_SECONDS

    def list_placements(self, layout: ArenaLayout) -> list[tuple[Panel, Rect]]:
        placements: list[tuple[Panel, Rect]] = [(self.header, layout.header_rect)]
        if layout.table_rect:
            placements.append((self.table, layout.table_rect))
        if self.shows_scoreboard:
            placements.append((self.scoreboard, self.scoreboard.compute_placement(layout)))
        elif self.banner.should_open():
            placements.append((self.banner, self.banner.compute_placement(layout)))
        return [*placements, (self.footer, layout.footer_rect)]
