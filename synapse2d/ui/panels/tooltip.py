"""The tooltip of a control, an agent or a place, and the focus ring of an agent."""

from collections.abc import Iterator
from typing import NamedTuple

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.play.clues import describe_agent
from synapse2d.session.selection import HoveredPlace
from synapse2d.ui.formatting import format_last_worked
from synapse2d.ui.panels.agent_bounds import get_agent_rect
from synapse2d.ui.panels.health_widgets import draw_health_icon
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.play.actions import describe_place
from synapse2d.ui.play.place_widgets import get_place_color
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.panel import Overlay
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_HINT_HEIGHT = 28
_HINT_PADDING = 11
_AGENT_TOOLTIP_HEIGHT = 45
_AGENT_TEXT_X = 26
_AGENT_RIGHT_PADDING = 12
_POINTER_SIZE = 10
_WINDOW_MARGIN = 4
_BOTTOM_PANEL_CLEARANCE = 150
_FOCUS_RING_MARGIN = 3
_FOCUS_RING_THICKNESS = 2


class ControlHint(NamedTuple):
    text: str
    control_rect: Rect
    excluded_rect: Rect  # the tooltip is placed outside it


class Tooltip(HudPanel):
    name = "Tooltip"
    role = "TOOLTIP"
    is_interactive = False
    is_animated = True
    open_seconds = 0.08
    close_seconds = 0.0

    control_hint: ControlHint | None = None  # takes precedence over `token_id`
    _agent_rect: Rect | None = None

    @property
    def token_id(self) -> int | None:
        token_id = self.focus.focused_token_id
        if token_id is None:
            token_id = self.selection.hovered_token_id
        is_selected = token_id == self.selection.selected_token_id
        return token_id if token_id in self.session.roster.agents and not is_selected else None

    @property
    def _hovered_place(self) -> HoveredPlace | None:
        return self.selection.hovered_place if self.token_id is None else None

    def should_open(self) -> bool:
        return self.control_hint is not None or self.token_id is not None or self._hovered_place is not None

    def get_cache_key(self) -> object:
        return self.state.revision, self.control_hint, self.token_id, self._hovered_place

    def compute_rect(self, area: LayoutArea) -> Rect:
        """Compute only the size; `update_animation` sets the position."""
        sizes = self.font_sizes
        if self.control_hint:
            width = round(fonts.measure_text(self.control_hint.text, sizes.label)) + 2 * _HINT_PADDING
        else:
            title, detail = self._format_lines()
            text_width = max(
                fonts.measure_text(title, sizes.body, "bold"), fonts.measure_text(detail, sizes.caption)
            )
            width = _AGENT_TEXT_X + round(text_width) + _AGENT_RIGHT_PADDING
        return Rect(self.rect.x, self.rect.y, width, self.refresh_content(width))

    def build_content(self, builder: WidgetBuilder) -> float:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        if self.control_hint:
            canvas.add_text(self.control_hint.text, _HINT_PADDING, _HINT_HEIGHT / 2, colors.text, sizes.label)
            return _HINT_HEIGHT
        token_id = self.token_id
        title, detail = self._format_lines()
        title_y, detail_y = 15, 32
        if token_id is None:
            assert self._hovered_place
            canvas.add_circle(14, title_y, 4, get_place_color(self._hovered_place.place, self.theme))
        elif problem := self.session.problems.by_token_id.get(token_id):
            draw_health_icon(canvas, problem, 14, title_y, colors, radius=8)
        else:
            canvas.add_circle(14, title_y, 4, colors.presence[self.session.roster.agents[token_id].presence])
        canvas.add_text(title, _AGENT_TEXT_X, title_y, self.get_name_color(token_id), sizes.body, "bold")
        canvas.add_text(detail, _AGENT_TEXT_X, detail_y, colors.muted, sizes.caption)
        appearance = "" if token_id is None else f", {describe_agent(token_id)}"
        builder.add_accessible_name(
            f"{title}, {detail}{appearance}", Rect(0, 0, builder.width, _AGENT_TOOLTIP_HEIGHT)
        )
        return _AGENT_TOOLTIP_HEIGHT

    def update_animation(self, area: LayoutArea) -> None:
        self._agent_rect = None
        if self.control_hint:
            self._move_next_to_control(self.control_hint, area)
        elif (token_id := self.token_id) is not None:
            self._agent_rect = get_agent_rect(self.state, token_id)
            if self._agent_rect:
                self._move_next_to_agent(self._agent_rect, area)
        elif hovered := self._hovered_place:
            x, y = (coordinate / self.state.scale for coordinate in hovered.pointer_position)
            self._move_next_to_agent(Rect(x, y, _POINTER_SIZE, _POINTER_SIZE), area)

    def get_overlays(self) -> Iterator[Overlay]:
        if self._agent_rect and self.focus.focused_token_id is not None:
            focus_ring = self._agent_rect.inflate(_FOCUS_RING_MARGIN).translate(-self.rect.x, -self.rect.y)
            for rect in focus_ring.get_outline(_FOCUS_RING_THICKNESS):
                yield Overlay(rect, self.colors.text, 1.0)

    def _format_lines(self) -> tuple[str, str]:
        if hovered := self._hovered_place:
            return hovered.place.name, describe_place(hovered.place)
        token_id = self.token_id
        assert token_id is not None
        agent = self.session.roster.agents[token_id]
        nickname = self.session.nicknames.get(token_id)
        title = f"{nickname} · {agent.label}" if nickname else f"{agent.label} · seat {token_id}"
        detail = format_last_worked(agent, self.session.roster)
        problem = self.session.problems.by_token_id.get(token_id)
        return title, f"{problem.label} · {detail}" if problem else detail

    def _move_next_to_control(self, hint: ControlHint, area: LayoutArea) -> None:
        """Move below the excluded rectangle or, if that position is obstructed, to its left."""
        width, height = self.rect.width, self.rect.height
        control, excluded = hint.control_rect, hint.excluded_rect
        window_width, window_height = self.state.size
        x = min(control.x + (control.width - width) / 2, window_width - width - _WINDOW_MARGIN)
        y = excluded.bottom + area.gap
        is_in_toolbar = excluded != control
        is_obstructed = is_in_toolbar and (
            excluded.height > excluded.width or area.is_occupied(Rect(x, y, width, height))
        )
        if is_obstructed or y + height > window_height - _BOTTOM_PANEL_CLEARANCE:
            x = excluded.x - area.gap - width
            y = control.y + (control.height - height) / 2
        self._move_within_bounds(x, y, window_width, window_height)

    def _move_next_to_agent(self, agent_rect: Rect, area: LayoutArea) -> None:
        width, height = self.rect.width, self.rect.height
        # Stay below the ID label, which is wider than a small agent.
        y = agent_rect.y + max(area.gap, (agent_rect.height - height) / 2)
        x = agent_rect.right + area.gap
        if x + width > area.width or area.is_occupied(Rect(x, y, width, height)):
            x = agent_rect.x - area.gap - width
        self._move_within_bounds(x, y, area.width, area.height)

    def _move_within_bounds(self, x: float, y: float, right: float, bottom: float) -> None:
        width, height = self.rect.width, self.rect.height
        x = max(_WINDOW_MARGIN, min(x, right - width - _WINDOW_MARGIN))
        y = max(_WINDOW_MARGIN, min(y, bottom - height - _WINDOW_MARGIN))
        self.rect = Rect(x, y, width, height)
