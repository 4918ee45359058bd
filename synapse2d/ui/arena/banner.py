"""The message over the playfield: the countdown, the pause, the end of the match, or the decider's notice."""

from typing import NamedTuple

from synapse2d.arena import STEERED_INDEX
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.render.arena.layout import ArenaLayout
from synapse2d.ui.arena.state import ArenaPanel
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.toolkit.widget_builder import PANEL_PADDING, WidgetBuilder, get_line_height

_WIDTH = 420
_VERTICAL_PADDING = 10
_EDGE_MARGIN = 28  # from the header or the footer


class _Message(NamedTuple):
    headline: str
    detail: str = ""


class BannerPanel(ArenaPanel):
    name = "Banner"
    is_interactive = False

    @property
    def border_color(self) -> CanvasColor:
        message = self._get_message()
        return self.theme.world.gold if message and message.headline else self.colors.warning

    def should_open(self) -> bool:
        return self._get_message() is not None

    def get_cache_key(self) -> object:
        return self._get_message()

    def compute_placement(self, layout: ArenaLayout) -> Rect:
        """The banner is in the half of the playfield that the steered body is not in."""
        message, match = self._get_message(), self.state.match
        width = min(_WIDTH if message and message.detail else _WIDTH / 2, layout.footer_rect.width)
        height = self.refresh_content(width)
        y = layout.center.imag - height / 2
        if self.state.player_record and not match.over and match.position[STEERED_INDEX].imag > 0:
            y = layout.header_rect.bottom + _EDGE_MARGIN
        elif not match.over:
            y = layout.footer_rect.y - _EDGE_MARGIN - height
        return Rect(round(layout.center.real - width / 2), round(y), width, self.max_height)

    def build_content(self, builder: WidgetBuilder) -> float:
        headline, detail = self._get_message() or _Message("")
        sizes = self.font_sizes
        stack = builder.create_stack(_VERTICAL_PADDING)
        if headline:
            row = stack.allocate_row(sizes.banner + _VERTICAL_PADDING)
            gold = self.theme.world.gold
            self.canvas.add_text(
                headline, row.center_x, row.center_y, gold, sizes.banner, "bold", align="center"
            )
        color = self.colors.text if headline else self.colors.warning
        top = stack.y
        for paragraph in detail.splitlines():
            for line in fonts.wrap_text(paragraph, builder.width - 2 * PANEL_PADDING, sizes.body):
                row = stack.allocate_row(get_line_height(sizes.body))
                self.canvas.add_text(line, row.center_x, row.center_y, color, sizes.body, align="center")
        if detail:
            builder.add_accessible_name(detail, Rect(stack.x, top, stack.width, stack.y - top))
        return stack.y + _VERTICAL_PADDING

    def _get_message(self) -> _Message | None:
        state, runner = self.state, self.state.runner
        if state.match.over:
            return _Message("Time!")
        if runner.is_paused:
            return _Message("Paused")
        if runner.countdown_number and state.player_record:
            best_score = state.player_record.best_score
            lines = [
                f"Steer with the pointer or the arrow keys. Click or {get_key_label('boost')} boosts.",
                "Eat the green rings, and keep away from the red ones.",
                *([f"Your best is {best_score}."] if best_score else []),
            ]
            return _Message(str(runner.countdown_number), "\n".join(lines))
        notice = state.match.decider.notice
        return _Message("", notice) if notice else None
