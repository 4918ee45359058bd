"""Arrows at the window's edge that point to pinned agents outside the view."""

import cmath
import math
from functools import partial

from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import Canvas, CanvasColor
from synapse2d.swarm.report_model import Health
from synapse2d.theme import Theme
from synapse2d.ui.panels.agent_bounds import get_agent_rect
from synapse2d.ui.panels.health_widgets import draw_health_icon
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder
lazy from synapse2d.render.city.renderer import CityRenderer

MAX_INDICATOR_COUNT = 5
_DIRECTION_COUNT = 32
_HEIGHT = 26
_HORIZONTAL_PADDING = 40  # both sides, including the arrow
_ICON_WIDTH = 16
_MAX_NAME_WIDTH = 110
_ARROW_CENTER = complex(15, _HEIGHT / 2)
_ARROW_HALF_LENGTH = 6
_ARROW_STROKES = -12, -5 + 4j, -5 - 4j  # offsets from the tip of an arrow that points right
_OBSTACLE_GAP = 4
_MAX_DEVIATION_RADIANS = math.radians(55)
_OFFSCREEN_MARGIN = 6
_MIN_OFFSET = 1e-6  # prevents division by zero


class OffscreenIndicator(HudPanel):
    is_animated = True
    close_seconds = 0.0

    def __init__(self, state: UiState, renderer: CityRenderer, theme: Theme, index: int) -> None:
        super().__init__(state, renderer, theme)
        self.name = f"Arrow {index + 1}"
        self.token_id: int | None = None
        self._direction_index = 0

    @property
    def opacity(self) -> float:
        return self.transition_progress if self.is_interactive else 0.0

    @property
    def border_color(self) -> CanvasColor:
        return *self._color, 0.6

    @property
    def _problem(self) -> Health | None:
        return None if self.token_id is None else self.state.monitor.health.get_problems().get(self.token_id)

    @property
    def _color(self) -> Color:
        return self.colors.health[self._problem.state] if self._problem else self.colors.pinned

    def should_open(self) -> bool:
        return self.token_id is not None

    def get_cache_key(self) -> object:
        return self.token_id, self._direction_index, self.session.nicknames, self._problem

    def compute_rect(self, area: LayoutArea) -> Rect:
        """Compute only the size; `update_animation` sets the position."""
        assert self.token_id is not None
        name_width = fonts.measure_text(
            self.state.get_display_name(self.token_id), self.font_sizes.label, "bold"
        )
        width = (
            round(min(_MAX_NAME_WIDTH, name_width)) + _HORIZONTAL_PADDING + _ICON_WIDTH * bool(self._problem)
        )
        return Rect(self.rect.x, self.rect.y, width, self.refresh_content(width))

    def build_content(self, builder: WidgetBuilder) -> float:
        assert self.token_id is not None
        name = self.state.get_display_name(self.token_id)
        rect = Rect(0, 0, builder.width, _HEIGHT)
        builder.draw_background("go", rect.inflate(-2))
        self._draw_arrow(builder.canvas)
        builder.canvas.add_text(
            name,
            29,
            rect.center_y,
            self._color,
            self.font_sizes.label,
            "bold",
            max_width=_MAX_NAME_WIDTH + 1,
        )
        if problem := self._problem:
            draw_health_icon(builder.canvas, problem, rect.right - 14, rect.center_y, self.colors, radius=9)
            name += f", {problem.label.lower()}"
        follow_agent = partial(self.session.follow_agent, self.token_id)
        builder.add_control(Control("go", f"Go to {name}", rect, "BUTTON", follow_agent))
        return rect.height

    def update_animation(self, area: LayoutArea) -> None:
        """Move to where the ray from the area's center to the agent meets the edge, or along the edge."""
        if self.token_id is None or not (agent_rect := get_agent_rect(self.state, self.token_id)):
            return
        width, height = self.rect.width, self.rect.height
        centered = Rect((area.width - width) / 2, (area.height - height) / 2, width, height)
        dx = agent_rect.center_x - area.width / 2
        dy = agent_rect.center_y - area.height / 2
        self._direction_index = round(math.atan2(dy, dx) / math.tau * _DIRECTION_COUNT)
        dx, dy = dx or _MIN_OFFSET, dy or _MIN_OFFSET
        fraction = min((centered.x - area.margin) / abs(dx), (centered.y - area.margin) / abs(dy))
        rect = find_free_edge_rect(centered.translate(dx * fraction, dy * fraction), area)
        self.is_interactive = rect is not None
        if rect:
            self.rect = rect
            area.occupied_rects.append(rect)

    def _draw_arrow(self, canvas: Canvas) -> None:
        angle = self._direction_index * math.tau / _DIRECTION_COUNT
        direction = complex(math.cos(angle), math.sin(angle))
        tip = _ARROW_CENTER + _ARROW_HALF_LENGTH * direction
        for offset in _ARROW_STROKES:
            end = tip + offset * direction
            canvas.add_line(tip.real, tip.imag, end.real, end.imag, self._color, 1.6)


def find_free_edge_rect(rect: Rect, area: LayoutArea) -> Rect | None:
    """Return the unobstructed position at the edge of `area` that is nearest to `rect`, if any.

    Only positions in about the same direction from the center qualify, so that an arrow never points inward.
    Where panels fill that part of the edge, their inner sides serve as the edge.
    """
    if not area.is_occupied(rect.inflate(_OBSTACLE_GAP - 1)):
        return rect
    left, right = area.margin, area.width - area.margin - rect.width
    top, bottom = area.margin, area.height - area.margin - rect.height
    edge_positions: list[tuple[float, float]] = []
    inner_positions: list[tuple[float, float]] = []
    for other in area.occupied_rects:
        for x in (other.x - rect.width - _OBSTACLE_GAP, other.right + _OBSTACLE_GAP):
            edge_positions += (x, top), (x, bottom)
            inner_positions.append((x, rect.y))
        for y in (other.y - rect.height - _OBSTACLE_GAP, other.bottom + _OBSTACLE_GAP):
            edge_positions += (left, y), (right, y)
            inner_positions.append((rect.x, y))

    def get_direction(x: float, y: float) -> complex:
        """Each axis is -1 or 1 at its margins."""
        return complex(2 * (x - left) / max(1, right - left) - 1, 2 * (y - top) / max(1, bottom - top) - 1)

    direction = get_direction(rect.x, rect.y)
    for positions in edge_positions, inner_positions:
        for x, y in sorted(positions, key=partial(math.dist, (rect.x, rect.y))):
            candidate = Rect(x, y, rect.width, rect.height)
            deviation = abs(cmath.phase(get_direction(x, y) * direction.conjugate()))
            is_valid = left <= x <= right and top <= y <= bottom and deviation < _MAX_DEVIATION_RADIANS
            if is_valid and not area.is_occupied(candidate.inflate(_OBSTACLE_GAP - 1)):
                return candidate
    return None


def find_offscreen_pins(state: UiState, area: LayoutArea) -> list[int]:
    """Return the pinned agents outside `area` that have a problem or are nearest; none during a gaze."""
    session = state.session
    rows = {token_id: row for token_id in state.pins if (row := session.get_row(token_id)) is not None}
    if not rows or session.selection.selected_token_id is not None:
        return []
    points = session.camera.project_points(session.world.frame.after[list(rows.values())]) / state.scale
    view = Rect(0, 0, area.width, area.height).inflate(_OFFSCREEN_MARGIN)
    problems = state.monitor.health.get_problems()
    candidates = sorted(
        (token_id not in problems, math.hypot(x - area.width / 2, y - area.height / 2), token_id)
        for token_id, (x, y) in zip(rows, points.tolist(), strict=True)
        if not view.contains_point(x, y) and token_id != session.selection.followed_token_id
    )
    token_ids = (token_id for *_, token_id in candidates[:MAX_INDICATOR_COUNT])
    # Earlier arrows get the better positions. The order must not depend on distance, which keeps changing.
    return sorted(token_ids, key=lambda token_id: (token_id not in problems, token_id))
