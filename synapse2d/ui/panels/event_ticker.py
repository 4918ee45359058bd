"""The most recent swarm events. Clicking one goes to its agent or job."""

from functools import partial

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.core.rect import Rect
from synapse2d.swarm import Change, ago
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.ui import actions
from synapse2d.ui.formatting import EVENT_VERBS, format_event_subject, format_step_name, get_event_color
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.panels.minimap import MINIMAP_WIDTH
from synapse2d.ui.state import EVENT_LOG_DIALOG, TICKER_PANEL
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import ALIGN_CENTER, LayoutArea
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_DEFAULT_WIDTH = 340
_ROW_HEIGHT = 22
_VERTICAL_PADDING = 5
_LOG_BUTTON_WIDTH = 26
_MAX_NAME_WIDTH = 130
_ZOOM_TOOLBAR_CLEARANCE = 60
# In this range of widths the ticker narrows, to fit above the minimap and beside the follow panel.
_NARROW_AREA_MIN_WIDTH = 520
_NARROW_AREA_MAX_WIDTH = 640
_MAX_OVERVIEW_SCALE_RATIO = 1.2
_MIN_DISPLAYED_AGE_MS = 120_000


class EventTickerPanel(HudPanel):
    name = TICKER_PANEL
    is_top_anchored = False

    _max_row_count: int | None = None

    def should_open(self) -> bool:
        return bool(self.state.ticker.entries)

    def get_cache_key(self) -> object:
        session = self.session
        entries = tuple(self.state.ticker.entries)
        return entries, session.roster.at, session.pinned_token_ids, session.nicknames, self._max_row_count

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        self.width = _DEFAULT_WIDTH
        if _NARROW_AREA_MIN_WIDTH <= area.width < _NARROW_AREA_MAX_WIDTH:
            self.width = min(_DEFAULT_WIDTH, area.inner_width - MINIMAP_WIDTH - area.gap)
        self._max_row_count = 1 if self._would_cover_overview(area) else None
        return super().compute_rect(area)

    def get_candidate_x_positions(self, area: LayoutArea) -> list[float]:
        x = max(area.margin + MINIMAP_WIDTH + area.gap, area.get_aligned_x(self.width, ALIGN_CENTER))
        return [x if x + self.width + _ZOOM_TOOLBAR_CLEARANCE <= area.width else area.margin]

    def build_content(self, builder: WidgetBuilder) -> float:
        stack = builder.create_stack(_VERTICAL_PADDING, padding=4)
        stack.width -= _LOG_BUTTON_WIDTH
        entries = list(self.state.ticker.entries)[: self._max_row_count]
        for index, (timestamp_ms, change) in enumerate(entries):
            self._add_row(builder, str(index), stack.allocate_row(_ROW_HEIGHT), timestamp_ms, change)
        rect = Rect(stack.x + stack.width, _VERTICAL_PADDING, _LOG_BUTTON_WIDTH, stack.y - _VERTICAL_PADDING)
        toggle_log = partial(self.state.toggle_dialog, EVENT_LOG_DIALOG)
        key_label = get_key_label("toggle_event_log")
        builder.add_icon_button("log", EVENT_LOG_DIALOG, rect, toggle_log, "list", key_label=key_label)
        return stack.y + _VERTICAL_PADDING

    def _add_row(
        self, builder: WidgetBuilder, key: str, row: Rect, timestamp_ms: int, change: Change
    ) -> None:
        canvas, font_size = builder.canvas, self.font_sizes.label
        name = format_event_subject(self.session, change.token_id, change.step)
        step = format_step_name(change.step or describe_failure(change.reason))
        verb = EVENT_VERBS[change.kind]
        now_ms = self.session.roster.at
        if now_ms - timestamp_ms >= _MIN_DISPLAYED_AGE_MS:
            verb += f" {ago(timestamp_ms, now_ms)}"
        color = get_event_color(change.kind, self.colors)
        y = row.center_y
        name_x, verb_right = row.x + 23, row.right - 8
        builder.draw_background(key, row)
        canvas.add_circle(row.x + 12, y, 3, color)
        name_color = self.get_name_color(change.token_id)
        name_width = canvas.add_text(
            name, name_x, y, name_color, font_size, "bold", max_width=_MAX_NAME_WIDTH
        )
        verb_width = canvas.add_text(verb, verb_right, y, color, font_size, align="right")
        step_x = name_x + 5 + name_width
        step_right = verb_right - (8 + verb_width)
        canvas.add_text(step, step_x, y, self.colors.muted, font_size, max_width=step_right - step_x)
        builder.add_control(
            Control(
                key,
                f"{name} {step}: {verb}",
                row,
                "BUTTON",
                partial(actions.open_event, self.state, change.token_id, change.job_id),
            )
        )

    def _would_cover_overview(self, area: LayoutArea) -> bool:
        camera = self.session.camera
        scale = camera.target_pose.scale
        map_bottom = (camera.height / 2 + camera.map_radius * GROUND_SCALE * scale) / self.state.scale
        height = 2 * _VERTICAL_PADDING + _ROW_HEIGHT * len(self.state.ticker.entries)
        is_overview = scale < _MAX_OVERVIEW_SCALE_RATIO * camera.overview_scale
        return is_overview and map_bottom > area.height - area.margin - height
