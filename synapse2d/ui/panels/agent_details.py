"""The panel with the selected agent's details: its header, buttons, footer and transitions."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

lazy from arcade.gl import Framebuffer

from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.graphics.context import Viewport
from synapse2d.life.appearance import get_accent_colors
from synapse2d.swarm import Agent, Details
from synapse2d.swarm.text import format_utc_time
from synapse2d.ui import actions
from synapse2d.ui.dossier_state import DOSSIER_TABS
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.agent_detail_sections import AgentDetailSections
from synapse2d.ui.panels.agent_history_section import AgentHistorySection
from synapse2d.ui.panels.agent_report_sections import AgentReportSections
from synapse2d.ui.panels.card_buttons import add_card_buttons
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.state import NICKNAME_FIELD, RENAME_BUTTON, UiState
from synapse2d.ui.toolkit.icons import draw_icon
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.panel import INSET_RADIUS, Overlay
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect, split_columns
from synapse2d.ui.toolkit.widget_builder import CONTROL_RADIUS, WidgetBuilder

_WIDE_WINDOW_MIN_WIDTH = 1000
_WIDE_DRAWER_WIDTH = 400
_NARROW_DRAWER_WIDTH = 360
_MAX_BOTTOM_HEIGHT_FRACTION = 0.6
_TWO_COLUMN_MIN_WIDTH = 720
_TWO_COLUMN_MAX_HEIGHT = 500
_ONE_COLUMN_MAX_HEIGHT = 760
_MAX_COLUMN_WIDTH = 460
_TALL_MIN_HEIGHT = 740
_EXTRA_TALL_MIN_HEIGHT = 900

_PADDING = 20
_PORTRAIT_TOP = 18
_SMALL_PORTRAIT_SIZE = 92
_LARGE_PORTRAIT_SIZE = 124
_CLOSE_BUTTON_CLEARANCE = 24
_MIN_HEADER_HEIGHT = 122
_BUTTON_HEIGHT = 32
_BANNER_HEIGHT = 28
_TAB_HEIGHT = 28
_FOOTER_HEIGHT = 30
_CARD_BUTTONS_WIDTH = 96

_OPEN_FADE_SECONDS = 0.12
_OPEN_STAGGER_SECONDS = 0.04
_SWITCH_FADE_SECONDS = 0.15
_MAX_FADE_SECONDS = 0.6


class _AgentButton(NamedTuple):
    key: str
    text: str
    icon: str
    handler: Callable[[UiState, int], None]
    key_action: str
    hint: str
    is_toggled: bool | None = None


def compute_details_rect(window_width: float, window_height: float) -> Rect:
    """Dock at the right or at the bottom, whichever leaves the larger square for the agent."""
    width = _WIDE_DRAWER_WIDTH if window_width >= _WIDE_WINDOW_MIN_WIDTH else _NARROW_DRAWER_WIDTH
    max_height = _TWO_COLUMN_MAX_HEIGHT if window_width >= _TWO_COLUMN_MIN_WIDTH else _ONE_COLUMN_MAX_HEIGHT
    height = min(round(_MAX_BOTTOM_HEIGHT_FRACTION * window_height), max_height)
    if min(window_width - width, window_height) >= min(window_width, window_height - height):
        return Rect(window_width - width, 0, width, window_height)
    return Rect(0, window_height - height, window_width, height)


class AgentDetailsPanel(HudPanel):
    name = NICKNAME_FIELD.panel
    role = "DIALOG"
    is_rounded = False
    is_animated = True
    open_seconds = 0.22
    close_seconds = 0.18

    token_id: int | None = None
    _fade_start_time = 0.0
    _stagger_seconds = _OPEN_STAGGER_SECONDS
    _section_rects: tuple[Rect, ...] = ()

    @property
    def opacity(self) -> float:
        return self.transition_progress if self.session.display_options.reduced_motion else 1.0

    def should_open(self) -> bool:
        return self.selection.selected_token_id in self.session.roster.agents

    def get_cache_key(self) -> object:
        token_id = self.token_id
        assert token_id is not None
        world = self.session.world
        details = self.session.feed.details(token_id)
        details_key = details.name, id(details.image), self.session.feed.reports.request_report(token_id)
        world_key = (
            world.describe(token_id),
            world.has_pending_work(token_id),
            token_id in world.get_arcade_players(),
        )
        return self.state.revision, token_id, self.selection.followed_token_id, details_key, world_key

    def compute_rect(self, area: LayoutArea) -> Rect:
        if self.token_id != self.selection.selected_token_id or not self.is_open:
            self._fade_start_time = self.state.time
            self._stagger_seconds = 0.0 if self.is_open else _OPEN_STAGGER_SECONDS
            self.token_id = self.selection.selected_token_id
            self.scroll_offset = 0
            if self.focus.focused_control == NICKNAME_FIELD and self.state.renaming_token_id != self.token_id:
                self.focus.set_focused_control(None)
        rect = compute_details_rect(*self.state.size)
        self.refresh_content(rect.width, rect.height)
        return rect

    def get_draw_position(self) -> tuple[float, float]:
        """Slide in with a cubic ease-out, and out with a quadratic ease-in."""
        x, y, width, height = self.rect
        remaining = 0.0 if self.session.display_options.reduced_motion else 1 - self.transition_progress
        hidden_fraction = remaining**3 if self.is_open else remaining**2
        return (x + width * hidden_fraction, y) if x else (x, y + height * hidden_fraction)

    def finish_transition(self) -> None:
        super().finish_transition()
        self._fade_start_time = self.state.time - 2 * _MAX_FADE_SECONDS

    def get_overlays(self) -> Iterator[Overlay]:
        """Fade the sections in one after another, by fading out overlays in the panel's color."""
        elapsed_seconds = self.state.time - self._fade_start_time
        fade_seconds = _OPEN_FADE_SECONDS if self._stagger_seconds else _SWITCH_FADE_SECONDS
        if elapsed_seconds < _MAX_FADE_SECONDS:
            for number, rect in enumerate(self._section_rects, 1):
                progress = (elapsed_seconds - self._stagger_seconds * number) / fade_seconds
                yield Overlay(rect, self.colors.panel, clamp(1 - progress))

    def draw_inset(self, target: Framebuffer, viewport: Viewport) -> None:
        if self.token_id is not None:
            self.renderer.draw_portrait(self.token_id, target, viewport)

    def build_content(self, builder: WidgetBuilder) -> float:
        assert self.token_id is not None
        agent = self.session.roster.agents[self.token_id]
        width, height = builder.width, self.max_height
        if width >= _TWO_COLUMN_MIN_WIDTH:
            column_width = min(_MAX_COLUMN_WIDTH, (width - 3 * _PADDING) / 2)
            left = VerticalStack((width - 2 * column_width - _PADDING) / 2, 0, column_width)
            right = VerticalStack(left.x + column_width + _PADDING, 0, column_width)
        else:
            left = right = builder.create_stack(0, _PADDING)

        is_docked_right = width < self.state.size[0]
        border_rect = Rect(0, 0, 1, height) if is_docked_right else Rect(0, 0, width, 1)
        builder.canvas.add_rect(border_rect, (*self.colors.real, 0.45))
        close_rect = Rect(width - 40, 10, 30, 30)
        builder.add_icon_button(
            "close",
            "Close the dossier",
            close_rect,
            self.session.deselect_agent,
            "close",
            key_label=get_key_label("go_back"),
        )
        header_height = self._add_header(builder, agent, left, right)
        self._add_sections(builder, agent, left, right, header_height)
        self._add_footer(builder, left, agent.token_id)
        return height

    def _add_header(
        self, builder: WidgetBuilder, agent: Agent, left: VerticalStack, right: VerticalStack
    ) -> float:
        """Add everything above the scrollable sections, and return its height."""
        is_single_column = left is right
        details = self.session.feed.details(agent.token_id)
        size = _LARGE_PORTRAIT_SIZE if self.max_height >= _TALL_MIN_HEIGHT else _SMALL_PORTRAIT_SIZE
        portrait_rect = Rect(left.x, _PORTRAIT_TOP, size, size)
        self._add_portrait(builder, agent, details, portrait_rect)
        identity = VerticalStack(portrait_rect.right + 16, _PORTRAIT_TOP, left.width - size - 16)
        if is_single_column:
            identity.width -= _CLOSE_BUTTON_CLEARANCE
        self._add_identity(
            builder, agent, details, identity, max_lines=2 if size == _LARGE_PORTRAIT_SIZE else 1
        )
        self._add_state_tag(builder, agent, identity.x, portrait_rect.bottom - 11)

        right.add_space(portrait_rect.bottom + 14 if is_single_column else 78)
        self._add_buttons(builder, agent.token_id, right.allocate_row(_BUTTON_HEIGHT))
        right.add_space(8)
        if self.session.world.has_pending_work(agent.token_id):
            banner_stack = right if is_single_column else VerticalStack(right.x, 44, right.width)
            self._add_pending_work_banner(builder, banner_stack.allocate_row(_BANNER_HEIGHT))
            banner_stack.add_space(6)
        return max(right.y, _MIN_HEADER_HEIGHT)

    def _add_portrait(self, builder: WidgetBuilder, agent: Agent, details: Details, rect: Rect) -> None:
        border_color = *get_accent_colors(agent.token_id)[0].tolist(), 0.8
        self.inset_rect = None
        if details.image:
            builder.canvas.add_image(details.image, rect, radius=INSET_RADIUS)
            builder.canvas.add_rect(rect, radius=INSET_RADIUS, border=border_color)
        else:
            self.set_inset(rect, border_color)
        builder.add_accessible_name("The seat's art" if details.image else "Live portrait", rect, "IMAGE")

    def _add_identity(
        self, builder: WidgetBuilder, agent: Agent, details: Details, stack: VerticalStack, max_lines: int
    ) -> None:
        token_id = agent.token_id
        id_text = f"Agent {agent.label}" if agent.agent_id else f"Seat {token_id}"
        nickname = self.session.nicknames.get(token_id)
        rect = stack.allocate_row(26)
        if builder.focused_key == NICKNAME_FIELD.key:
            commit_rename = partial(actions.commit_rename, self.state, token_id)
            field_rect = inset_rect(rect, top=-2, bottom=-2)
            builder.add_text_field(
                NICKNAME_FIELD.key, "Nickname", self.state.nickname_field, field_rect, commit_rename
            )
            subtitle = "Enter keeps it, Esc cancels"
        else:
            title = nickname or id_text
            color = self.get_name_color(token_id)
            builder.canvas.add_text(
                title, rect.x, rect.center_y, color, self.font_sizes.heading, "bold", max_width=rect.width
            )
            builder.add_accessible_name(title, rect, "HEADING")
            seat_text = f"Seat/NFT #{token_id}" if agent.agent_id else "No agent ID yet"
            subtitle = f"{id_text} · {seat_text}" if nickname else seat_text
        stack.add_space(5)
        stack.width += _CLOSE_BUTTON_CLEARANCE  # the remaining rows are below the close button
        builder.add_label(subtitle, stack, self.colors.muted, self.font_sizes.label, max_lines=max_lines)
        if details.name:
            stack.add_space(1)
            builder.add_label(
                details.name, stack, self.colors.text, self.font_sizes.label, max_lines=max_lines
            )

    def _add_state_tag(self, builder: WidgetBuilder, agent: Agent, x: float, center_y: float) -> None:
        """Show the health state, or else the presence. Both together could contradict each other."""
        health = self.session.feed.reports.get_report(agent.token_id).health
        if health.state == "unknown":
            builder.add_tag(agent.presence.title(), x, center_y, self.colors.presence[agent.presence])
        else:
            builder.add_tag(health.label, x, center_y, self.colors.health[health.state])

    def _add_buttons(self, builder: WidgetBuilder, token_id: int, row: Rect) -> None:
        is_followed = self.selection.followed_token_id == token_id
        is_pinned = token_id in self.state.pins
        pin_text = "Pinned" if is_pinned else "Pin"
        buttons = (
            _AgentButton(
                "follow",
                "Follow",
                "target",
                actions.toggle_follow,
                "toggle_follow",
                "Follow camera",
                is_followed,
            ),
            _AgentButton(
                "pin", pin_text, "star", actions.toggle_pin, "toggle_pin", "Keep among my agents", is_pinned
            ),
            _AgentButton(
                RENAME_BUTTON.key,
                "Name",
                "pencil",
                actions.begin_rename,
                "begin_rename",
                "Give it a nickname",
            ),
            _AgentButton("copy", "Copy ID", "copy", actions.copy_agent_id, "copy_agent_id", "Copy its ID"),
        )
        for button, rect in zip(buttons, split_columns(row, len(buttons), spacing=6), strict=True):
            action = partial(button.handler, self.state, token_id)
            control = builder.add_button(
                button.key, button.text, rect, action, button.icon, is_toggled=button.is_toggled
            )
            control.hint = f"{button.hint} ({get_key_label(button.key_action)})"

    def _add_pending_work_banner(self, builder: WidgetBuilder, rect: Rect) -> None:
        color = self.colors.pinned
        builder.canvas.add_rect(rect, (*color, 0.12), radius=CONTROL_RADIUS, border=(*color, 0.6))
        draw_icon(builder.canvas, "bolt", rect.x + 17, rect.center_y, color)
        builder.add_label(
            "Just picked up a task", VerticalStack(rect.x + 32, rect.y + 5, rect.width - 40), color
        )

    def _add_sections(
        self, builder: WidgetBuilder, agent: Agent, left: VerticalStack, right: VerticalStack, top: float
    ) -> None:
        height = self.max_height
        bottom = height - _FOOTER_HEIGHT
        extra_spacing = 16 if height >= _EXTRA_TALL_MIN_HEIGHT else 8 if height >= _TALL_MIN_HEIGHT else 2
        arguments = builder, self.state, self.theme, agent
        sections = AgentDetailSections(*arguments, extra_spacing=extra_spacing)
        report = AgentReportSections(*arguments, extra_spacing=extra_spacing)
        history = AgentHistorySection(*arguments, extra_spacing=extra_spacing)
        sections_by_tab = {
            "Overview": (
                (sections.add_status, left),
                (sections.add_record, right),
                (sections.add_simulation_card, right),
                (sections.add_links, left),
            ),
            "Results": ((report.add_recent_work, right),),
            "History": ((history.add_history, right),),
            "Worker": ((report.add_worker, right), (report.add_collaborators, right)),
        }
        left.y = right.y = self.begin_scroll(builder, top, bottom).y
        report.add_health(left)
        self._add_tabs(builder, right.allocate_row(_TAB_HEIGHT))
        right.add_space(4)
        if left is not right and self.state.dossier.tab != "Overview":
            sections.add_status(left)
        section_bottoms = [left.y]
        for add_section, stack in sections_by_tab[self.state.dossier.tab]:
            add_section(stack)
            section_bottoms.append(stack.y)
        self.end_scroll(builder, max(section_bottoms))

        border = 2  # the overlays leave the panel's border visible
        boundaries = [border, top, *(clamp(y, top, bottom) for y in sorted(section_bottoms)), height]
        self._section_rects = tuple(
            Rect(border, start, builder.width - border, end - start)
            for start, end in pairwise(boundaries)
            if end > start
        )

    def _add_tabs(self, builder: WidgetBuilder, row: Rect) -> None:
        view = self.state.dossier
        builder.canvas.add_rect(Rect(row.x, row.bottom - 1, row.width, 1), self.colors.border)
        for tab, rect in zip(DOSSIER_TABS, split_columns(row, len(DOSSIER_TABS)), strict=True):
            builder.add_tab(tab, rect, partial(view.select_tab, tab), is_selected=tab == view.tab)

    def _add_footer(self, builder: WidgetBuilder, column: VerticalStack, token_id: int) -> None:
        top = self.max_height - _FOOTER_HEIGHT
        builder.canvas.add_rect(Rect(1, top, builder.width, 1), self.colors.border)
        pattern = (
            "Demo data as of %H:%M:%S UTC" if self.state.is_demo else "Data as of %H:%M:%S UTC, %Y-%m-%d"
        )
        text = format_utc_time(self.session.roster.at, pattern)
        builder.add_note(text, VerticalStack(column.x, top + 7, column.width - _CARD_BUTTONS_WIDTH))
        rect = Rect(
            column.x + column.width - _CARD_BUTTONS_WIDTH, top + 4, _CARD_BUTTONS_WIDTH, _FOOTER_HEIGHT - 7
        )
        add_card_buttons(builder, self.state, [token_id], "Card", rect)
