"""What the arena's panels show, and their common base class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

lazy from arcade.gl import Context

from synapse2d.arena import DifficultyName, Match, MatchRunner
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.theme import Theme
from synapse2d.ui.focus import FocusState
from synapse2d.ui.toolkit.control import Action
from synapse2d.ui.toolkit.panel import Panel


class PlayerRecord(NamedTuple):
    difficulty: DifficultyName
    best_score: int | None  # before this match


@dataclass
class ArenaState:
    """One per match."""

    runner: MatchRunner
    bodies: BodyRenderData
    action_handlers: Mapping[str, Action]  # by key binding action
    player_record: PlayerRecord | None  # None while watching
    origin_mark: str | None = None
    selected_index: int | None = None

    @property
    def match(self) -> Match:
        return self.runner.match

    def select_player(self, body_index: int | None) -> None:
        self.selected_index = body_index

    def set_origin_mark(self, origin_mark: str | None) -> None:
        self.origin_mark = origin_mark


class ArenaPanel(Panel):
    """It is rebuilt twice a second, and whenever the phase or the selection changes."""

    def __init__(self, ctx: Context, focus: FocusState, theme: Theme, state: ArenaState) -> None:
        super().__init__(ctx, focus, theme)
        self.state = state

    def get_cache_key(self) -> object:
        state, runner = self.state, self.state.runner
        phase = runner.decision_tick_index, runner.is_paused, runner.countdown_number, state.match.over
        return phase, state.origin_mark, state.selected_index
