"""The card that offers the next thing to try, and the marker of the first hint's agent."""

from functools import partial
from string import Formatter
from typing import NamedTuple

from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.play.daily_searches import DailySearch
from synapse2d.play.suggestions import list_suggestions
from synapse2d.play.tutorial import CARD_DELAY_SECONDS, HintSpec
from synapse2d.swarm import Roster
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.agent_bounds import get_agent_rect
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.play import actions
from synapse2d.ui.play.widgets import ButtonSpec, add_button_row
from synapse2d.ui.state import AWAY_CARD_PANEL
from synapse2d.ui.toolkit.layout import ALIGN_LEFT, ALIGN_RIGHT, LayoutArea
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_MAX_LINE_COUNT = 4
_MIN_TWO_CARD_WIDTH = 1000
_BUTTON_HEIGHT = 24
_MARKER_HEIGHT = 24
_MARKER_GAP = 4


class _Content(NamedTuple):
    title: str
    text: str
    buttons: list[ButtonSpec]
    detail: str | None = None


def format_hint(hint: HintSpec, roster: Roster) -> str:
    fields = [field for _, field, _, _ in Formatter().parse(hint.text) if field and field != "example"]
    agents = list(roster.agents.values())
    example = agents[len(agents) // 2].label.removeprefix("#") if agents else "an ID"
    return hint.text.format(example=example, **{field: get_key_label(field) for field in fields})


class HintCard(HudPanel):
    """Shows a chosen search, or else a hint of the first minute, today's next search or a suggestion."""

    name = "Hints"
    alignments = ALIGN_LEFT, ALIGN_RIGHT
    open_seconds = 0.3

    _skipped_suggestion_count = 0

    @property
    def border_color(self) -> CanvasColor:
        return *self.colors.simulated, 0.45

    def should_open(self) -> bool:
        state, play = self.state, self.state.play
        if not play.is_running or state.time < CARD_DELAY_SECONDS:
            return False
        if self.selection.selected_token_id is not None:
            return False  # GazeAnswersPanel shows the hints that apply to a gaze
        if self.session.gaze_progress:
            return False  # in a small window, the card would cover the agent's goodbye
        return state.profile.settings.hints or play.board.chosen_name is not None

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        """In a narrow window two cards would cover the city, so an unrequested hint waits."""
        is_crowded = area.width < _MIN_TWO_CARD_WIDTH and AWAY_CARD_PANEL in area.panel_rects
        if is_crowded and self.state.play.board.chosen_name is None:
            return None
        return super().compute_rect(area)

    def get_cache_key(self) -> object:
        return self.state.revision, self.state.play.tutorial.current_hint

    def build_content(self, builder: WidgetBuilder) -> float:
        content = self._get_content()
        stack = builder.add_title_bar(content.title, self._turn_off_hints, self.colors.simulated)
        stack.add_space(-4)
        builder.add_label(content.text, stack, max_lines=_MAX_LINE_COUNT).role = "STATUS"
        if content.detail:
            stack.add_space(6)
            color, size = self.colors.simulated, self.font_sizes.label
            builder.add_label(content.detail, stack, color, size, max_lines=_MAX_LINE_COUNT).role = "STATUS"
        stack.add_space(10)
        add_button_row(builder, stack.allocate_row(_BUTTON_HEIGHT), content.buttons)
        return stack.y + 12

    def _get_content(self) -> _Content:
        play = self.state.play
        if play.board.chosen_name is None and (hint := play.tutorial.current_hint):
            skip_button = ButtonSpec("skip", "Skip these", play.tutorial.skip_hints)
            return _Content("Try this", format_hint(hint, self.session.roster), [skip_button])
        if search := play.board.current_search:
            return self._get_search_content(search)
        return self._get_suggestion_content()

    def _get_search_content(self, search: DailySearch) -> _Content:
        state, hint = self.state, search.latest_hint
        buttons = [ButtonSpec("hint", "Hint", partial(actions.request_search_hint, state), "request_hint")]
        if hint and hint.room_index is not None:
            buttons.append(ButtonSpec("go", "Go there", partial(actions.visit_room, state, hint.room_index)))
        hat_note = " Look under your hats." if search.token_id in self.session.hats else ""
        title = f"Today's {search.difficulty.name} search"
        return _Content(title, f"Find {search.clue}.{hat_note}", buttons, hint.text if hint else None)

    def _get_suggestion_content(self) -> _Content:
        state = self.state
        suggestions = list_suggestions(state.play.journal, self.session.roster)
        suggestion = suggestions[self._skipped_suggestion_count % len(suggestions)]
        buttons = [ButtonSpec("next", "Something else", self._skip_suggestion)]
        if suggestion.place_kind:
            buttons.insert(
                0,
                ButtonSpec("go", "Show me", partial(actions.visit_place_kind, state, suggestion.place_kind)),
            )
        elif suggestion.rare_trait:
            buttons.insert(
                0,
                ButtonSpec("go", "Show me", partial(actions.visit_rare_trait, state, suggestion.rare_trait)),
            )
        return _Content(suggestion.title, suggestion.text, buttons)

    def _skip_suggestion(self) -> None:
        self._skipped_suggestion_count += 1

    def _turn_off_hints(self) -> None:
        state = self.state
        state.play.board.choose_search(None)
        if state.profile.settings.hints:
            state.profile.set_setting("hints", False)
            journal_key = get_key_label("toggle_journal")
            state.show_toast(f"Hints are off; Settings has the switch. {journal_key} opens your journal.")


class ExampleMarker(HudPanel):
    """A tag below the agent that the first hint asks the player to click."""

    name = "Example agent"
    width = 84
    is_interactive = False
    is_animated = True
    open_seconds = 0.3
    close_seconds = 0.0

    @property
    def border_color(self) -> CanvasColor:
        return self.colors.simulated

    def should_open(self) -> bool:
        play = self.state.play
        return play.tutorial.example_token_id is not None and play.board.chosen_name is None

    def get_cache_key(self) -> object:
        return None

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        if HintCard.name not in area.panel_rects:
            return None
        self.refresh_content(self.width)
        self.update_animation(area)
        return None if area.is_occupied(self.rect) else self.rect

    def update_animation(self, area: LayoutArea) -> None:
        token_id = self.state.play.tutorial.example_token_id
        if token_id is not None and (agent_rect := get_agent_rect(self.state, token_id)):
            x = round(agent_rect.center_x - self.width / 2)
            self.rect = Rect(x, round(agent_rect.bottom + _MARKER_GAP), self.width, _MARKER_HEIGHT)

    def build_content(self, builder: WidgetBuilder) -> float:
        color, size = self.colors.simulated, self.font_sizes.label
        builder.canvas.add_text(
            "↑ Click me", self.width / 2, _MARKER_HEIGHT / 2, color, size, "bold", align="center"
        )
        return _MARKER_HEIGHT
