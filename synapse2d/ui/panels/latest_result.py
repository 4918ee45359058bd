"""What an agent reports during its gaze: its seat's problem or, if it is pinned, its latest result."""

from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.ui.gaze_report import GazeReport, build_gaze_report, has_gaze_report
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.toolkit.layout import ALIGN_CENTER, LayoutArea
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_BASE_HEIGHT = 32
_LINE_HEIGHT = 18
_MAX_LINE_COUNT = 4
_MAX_WIDTH = 380
_MIN_WIDTH = 230
_HORIZONTAL_PADDING = 32  # both sides
_TOOLBAR_CLEARANCE = 96  # both sides
_SUBJECT_GAP = 22
_MIN_BOTTOM_MARGIN = 4


class LatestResultPanel(HudPanel):
    name = "Latest result"
    open_seconds = 0.3

    _border_rgb: Color = (0, 0, 0)

    @property
    def border_color(self) -> CanvasColor:
        return *self._border_rgb, 0.6

    def should_open(self) -> bool:
        session = self.session
        token_id = self.selection.selected_token_id
        if token_id is None or (gaze := session.selected_gaze) is None:
            return False
        if not has_gaze_report(session, token_id):
            return False
        gaze_state, _ = gaze.get_state(session.time)
        return gaze_state == "gazing" and not session.camera.has_user_moved

    def get_cache_key(self) -> object:
        return self._get_result()

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        subject = self.state.subject_rect
        assert subject
        content_width = (
            round(fonts.measure_text(self._get_result().text, self.font_sizes.body)) + _HORIZONTAL_PADDING
        )
        width = min(max(_MIN_WIDTH, content_width), _MAX_WIDTH, area.inner_width - _TOOLBAR_CLEARANCE)
        height = self.refresh_content(width)
        x = area.get_aligned_x(width, ALIGN_CENTER)
        min_y = max(
            subject.bottom, min(subject.bottom + _SUBJECT_GAP, area.height - height - _MIN_BOTTOM_MARGIN)
        )
        rect = Rect(x, area.find_y_from_top(x, width, height, min_y), width, height)
        return rect if rect.bottom <= area.height else None

    def build_content(self, builder: WidgetBuilder) -> float:
        canvas, sizes = builder.canvas, self.font_sizes
        caption, text, color = self._get_result()
        has_problem = self.selection.selected_token_id in self.session.problems.by_token_id
        self._border_rgb = color if has_problem else self.colors.pinned
        lines = fonts.wrap_text(text, builder.width - 20, sizes.body, max_lines=_MAX_LINE_COUNT)
        rect = Rect(0, 0, builder.width, _BASE_HEIGHT + _LINE_HEIGHT * len(lines))
        canvas.add_text(
            caption.upper() if has_problem else f"★ {caption.upper()}",
            rect.center_x,
            15,
            self.colors.muted,
            sizes.caption,
            "bold",
            align="center",
        )
        for index, line in enumerate(lines):
            canvas.add_text(line, rect.center_x, 34 + index * _LINE_HEIGHT, color, sizes.body, align="center")
        builder.add_accessible_name(f"{caption}. {text}", rect)
        return rect.height

    def _get_result(self) -> GazeReport:
        token_id = self.selection.selected_token_id
        assert token_id is not None
        return build_gaze_report(self.session, self.state.monitor, token_id, self.colors)
