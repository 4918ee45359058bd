"""The name of the followed agent, and its first-person view."""

from functools import partial

lazy from arcade.gl import Framebuffer

from synapse2d.graphics.context import Viewport
from synapse2d.ui import actions
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.panels.minimap import MINIMAP_WIDTH
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import ALIGN_LEFT, ALIGN_RIGHT
from synapse2d.ui.toolkit.stack_layout import HorizontalStack, VerticalStack
from synapse2d.ui.toolkit.widget_builder import CLOSE_BUTTON_SIZE, WidgetBuilder

_PADDING = 4
_HEADER_HEIGHT = CLOSE_BUTTON_SIZE + 2 * _PADDING
_INSET_HEIGHT = 117


class FollowTargetPanel(HudPanel):
    name = "Following"
    width = MINIMAP_WIDTH
    alignments = ALIGN_RIGHT, ALIGN_LEFT
    is_top_anchored = False

    def should_open(self) -> bool:
        return self.selection.followed_token_id is not None and self.selection.selected_token_id is None

    def get_cache_key(self) -> object:
        return self.state.revision, self.selection.followed_token_id

    def build_content(self, builder: WidgetBuilder) -> float:
        self._add_header(builder)
        self.inset_rect = None
        if not self.state.profile.settings.eyes:
            return _HEADER_HEIGHT
        color = self.colors.simulated
        view_rect = builder.create_stack(_HEADER_HEIGHT, padding=6).allocate_row(_INSET_HEIGHT)
        self.set_inset(view_rect, (*color, 0.5))
        stack = VerticalStack(12, view_rect.bottom + 3, builder.width - 20)
        builder.add_label("Through its eyes · simulated", stack, color, self.font_sizes.caption)
        return stack.y + 6

    def draw_inset(self, target: Framebuffer, viewport: Viewport) -> None:
        if self.selection.followed_token_id is not None:
            self.renderer.draw_first_person(self.selection.followed_token_id, target, viewport)

    def _add_header(self, builder: WidgetBuilder) -> None:
        token_id = self.selection.followed_token_id
        assert token_id is not None
        name = self.state.get_display_name(token_id)
        row = HorizontalStack(_PADDING, _PADDING, CLOSE_BUTTON_SIZE, spacing=_PADDING)
        rect = row.allocate_column(builder.width - CLOSE_BUTTON_SIZE - 3 * _PADDING)
        font_size = self.font_sizes.label
        builder.draw_background("open", rect)
        prefix_x = rect.x + 8
        prefix_width = builder.canvas.add_text(
            "Following", prefix_x, rect.center_y, self.colors.muted, font_size
        )
        name_x = prefix_x + 5 + prefix_width
        color = self.get_name_color(token_id)
        builder.canvas.add_text(
            name, name_x, rect.center_y, color, font_size, "bold", max_width=rect.width - name_x
        )
        select_agent = partial(actions.select_agent, self.state, token_id)
        builder.add_control(Control("open", f"Open {name}", rect, "BUTTON", select_agent))
        builder.add_icon_button(
            "stop",
            "Stop following",
            row.allocate_column(CLOSE_BUTTON_SIZE),
            partial(self.session.follow_agent, None),
            "close",
            key_label=get_key_label("toggle_follow"),
        )
