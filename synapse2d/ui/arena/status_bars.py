"""The arena's header and footer."""

from typing import NamedTuple

from synapse2d.arena import DIFFICULTIES, STEERED_INDEX
from synapse2d.arena.rules import FINALE_SECONDS
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.ui.arena import formatting
from synapse2d.ui.arena.state import ArenaPanel
from synapse2d.ui.key_bindings import get_description, get_key_label
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import HorizontalStack
from synapse2d.ui.toolkit.widget_builder import CONTROL_RADIUS, PANEL_PADDING, WidgetBuilder

TITLE = "Arena"
SIMULATION_NOTICE = "Simulated play, not real work"
_CLOCK_HALF_WIDTH = 44
_TIME_BAR_WIDTH = 60
_MAX_LEADER_CARD_COUNT = 3
_LEADER_CARD_WIDTH = 98
_LEADER_CARD_HEIGHT = 36
_ITEM_SPACING = 6
_BUTTON_HEIGHT = 28
_BUTTON_PADDING = 10
_GROUP_SPACING = 10


class HeaderPanel(ArenaPanel):
    name = "Match"

    def get_cache_key(self) -> object:
        own_score = self.state.player_record and int(self.state.match.score[STEERED_INDEX])
        return super().get_cache_key(), own_score

    def build_content(self, builder: WidgetBuilder) -> float:
        state, canvas = self.state, self.canvas
        rect = Rect(0, 0, builder.width, self.max_height)
        title = ". ".join(filter(None, (TITLE, SIMULATION_NOTICE, state.origin_mark)))
        builder.add_control(Control("title", title, rect, "HEADING"))
        builder.add_control(Control("clock", f"{formatting.format_remaining_time(state.match)} left", rect))
        builder.add_control(Control("status", formatting.format_status(state), rect, "STATUS"))

        title_color = self.theme.world.rooms["arcade"]
        right = PANEL_PADDING + canvas.add_text(
            TITLE, PANEL_PADDING, 17, title_color, self.font_sizes.rank, "bold"
        )
        notice_width = canvas.add_text(
            SIMULATION_NOTICE, PANEL_PADDING, 37, self.colors.simulated, self.font_sizes.caption
        )
        if state.origin_mark:
            right = builder.add_tag(state.origin_mark, right + _GROUP_SPACING, 17, self.colors.warning).right
        clock_x = max(rect.center_x, max(right, PANEL_PADDING + notice_width) + _CLOCK_HALF_WIDTH)
        self._draw_clock(clock_x)
        if state.bodies.leader_index is not None:
            self._draw_leader_cards(clock_x + _CLOCK_HALF_WIDTH, rect.right - _ITEM_SPACING, rect.center_y)
        return rect.height

    def _draw_clock(self, center_x: float) -> None:
        match, canvas = self.state.match, self.canvas
        remaining_seconds = max(0.0, match.seconds - match.time)
        color = self.theme.world.gold if remaining_seconds <= FINALE_SECONDS else self.colors.text
        text = formatting.format_remaining_time(match)
        canvas.add_text(text, center_x, 21, color, self.font_sizes.clock, "mono", align="center")
        track = Rect(center_x - _TIME_BAR_WIDTH / 2, 38, _TIME_BAR_WIDTH, 3)
        canvas.add_rect(track, self.colors.border, radius=2)
        canvas.add_rect(
            track._replace(width=track.width * remaining_seconds / match.seconds), color, radius=2
        )

    def _draw_leader_cards(self, left: float, right: float, center_y: float) -> None:
        """The steered player always has a card, in place of the last leader's if need be."""
        pitch = _LEADER_CARD_WIDTH + _ITEM_SPACING
        card_count = max(0, min(_MAX_LEADER_CARD_COUNT, int((right - left) // pitch)))
        standings = self.state.match.standings()
        body_indices = standings[:card_count]
        if self.state.player_record and body_indices and STEERED_INDEX not in body_indices:
            body_indices[-1] = STEERED_INDEX
        top = center_y - _LEADER_CARD_HEIGHT / 2
        row = HorizontalStack(
            right - card_count * pitch + _ITEM_SPACING, top, _LEADER_CARD_HEIGHT, spacing=_ITEM_SPACING
        )
        for body_index in body_indices:
            self._draw_leader_card(
                row.allocate_column(_LEADER_CARD_WIDTH), body_index, standings.index(body_index) + 1
            )

    def _draw_leader_card(self, card: Rect, body_index: int, rank: int) -> None:
        bodies, canvas, colors, sizes = self.state.bodies, self.canvas, self.colors, self.font_sizes
        is_steered = bool(self.state.player_record) and body_index == STEERED_INDEX
        rank_color = self.theme.world.gold if rank == 1 else colors.muted
        border_color = colors.text if is_steered else (*rank_color, 0.8) if rank == 1 else colors.border
        canvas.add_rect(card, colors.raised, radius=CONTROL_RADIUS, border=border_color)
        canvas.add_text(str(rank), card.x + 16, card.center_y, rank_color, sizes.rank, "bold", align="center")
        text_x = card.x + 31
        name = "You" if is_steered else bodies.names[body_index]
        name_color = bodies.get_text_color(body_index)
        max_width = card.right - text_x - 4
        canvas.add_text(
            name, text_x, card.center_y - 7, name_color, sizes.caption, "mono", max_width=max_width
        )
        score = str(bodies.match.score[body_index])
        canvas.add_text(score, text_x, card.center_y + 7, colors.text, sizes.label, "bold")


class _ButtonSpec(NamedTuple):
    action: str
    text: str
    is_toggled: bool | None = None


class FooterPanel(ArenaPanel):
    name = "Match controls"

    def build_content(self, builder: WidgetBuilder) -> float:
        height = self.max_height
        margin = (height - _BUTTON_HEIGHT) / 2
        buttons = self._list_buttons()
        texts = [f"{button.text}  ({get_key_label(button.action)})" for button in buttons]
        if self._measure_buttons(texts) > builder.width - 2 * margin:
            texts = [button.text for button in buttons]
        shrink_factor = min(1.0, (builder.width - 2 * margin) / self._measure_buttons(texts))
        row = HorizontalStack(margin, margin, _BUTTON_HEIGHT, spacing=_ITEM_SPACING * shrink_factor)
        for button, text in zip(buttons, texts, strict=True):
            rect = row.allocate_column((self._measure_buttons([text]) - _ITEM_SPACING) * shrink_factor)
            handler = self.state.action_handlers[button.action]
            color = self.theme.world.gold if button.action == "play_match" else None
            builder.add_button(button.action, text, rect, handler, is_toggled=button.is_toggled, color=color)
        event = formatting.format_top_event(self.state.bodies)
        right = builder.width - PANEL_PADDING
        if not self.state.match.over and fonts.measure_text(event, self.font_sizes.label) < right - row.x:
            self.canvas.add_text(
                event, right, height / 2, self.colors.muted, self.font_sizes.label, align="right"
            )
        return height

    def _list_buttons(self) -> list[_ButtonSpec]:
        state, record = self.state, self.state.player_record
        actions = ["leave_arena", "restart_match", "watch_match" if record else "play_match"]
        buttons = [_ButtonSpec(action, get_description(action)) for action in actions]
        if record:
            buttons += [
                _ButtonSpec(f"play_{name}", name.title(), name == record.difficulty) for name in DIFFICULTIES
            ]
        if not state.match.over:
            action = "toggle_play_pause" if record else "toggle_pause"
            buttons.append(_ButtonSpec(action, "Resume" if state.runner.is_paused else "Pause"))
        return buttons

    def _measure_buttons(self, texts: list[str]) -> float:
        """Return their width, with the spacing after each."""
        padding = 2 * _BUTTON_PADDING + _ITEM_SPACING
        return sum(fonts.measure_text(text, self.font_sizes.label) + padding for text in texts)
