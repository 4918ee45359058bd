"""The sections of the agent details. Simulated content has its own background color."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.life import get_personality
from synapse2d.swarm import Agent, ago, co_workers, percent, rank
from synapse2d.swarm.text import format_count
from synapse2d.theme import Theme
from synapse2d.ui import actions
from synapse2d.ui.formatting import format_step_name
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.control import Action
from synapse2d.ui.toolkit.stack_layout import HorizontalStack, VerticalStack, inset_rect, split_columns
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder, get_line_height

_MAX_CO_WORKER_COUNT = 8
_ROW_TITLE_WIDTH = 84
_HEADING_HEIGHT = 30
_HEADING_RULE_GAP = 10
_GAUGE_SIZE = 84
_GAUGE_RADIUS = 37
_GAUGE_THICKNESS = 6
_RECORD_HEIGHT = 94
_COUNTER_COLUMN_COUNT = 3
_COUNTER_HEIGHT = 36
_CARD_PADDING = 12
_CARD_HEADER_HEIGHT = 32
_TRAIT_COLUMN_COUNT = 2
_TRAIT_COLUMN_SPACING = 14
_TRAIT_ROW_HEIGHT = 20
_TRAIT_NAME_WIDTH = 76
_TRAIT_BAR_HEIGHT = 4
_TRAIT_TITLES = frozendict(play="playfulness", space="aloofness")  # where the name alone is unclear
_ARENA_BUTTON_HEIGHT = 28
_LINK_HEIGHT = 26
_LINK_ROW_HEIGHT = 31
_LINK_SPACING = 6
_LINK_PADDING = 18
_ICON_LINK_PADDING = 40


class Link(NamedTuple):
    text: str
    icon: str | None
    action: Action


class AgentDetailSections:
    """Each `add_` method appends one section to a stack."""

    def __init__(
        self, builder: WidgetBuilder, state: UiState, theme: Theme, agent: Agent, *, extra_spacing: int
    ) -> None:
        self._builder = builder
        self._canvas = builder.canvas
        self._state = state
        self._colors = theme.ui
        self._font_sizes = theme.font_sizes
        self._agent = agent
        self._extra_spacing = extra_spacing
        self._roster = state.session.roster
        self._feed = state.session.feed

    def add_status(self, stack: VerticalStack) -> None:
        agent = self._agent
        work = agent.latest_work
        self._add_heading("Live status" if self._state.origin.mark is None else "Status", stack)
        if work:
            step = f"{work.state} · {format_step_name(work.step or work.role)}"
            self._add_row("Now" if agent.current_work else "Latest step", step, stack)
            self._add_row("Role", f"{work.role} · job {work.job_id[:8]}" if work.job_id else work.role, stack)
            if work.objective:
                self._add_row("Objective", work.objective, stack, max_lines=2)
        elif agent.working_now:
            self._add_row("Now", "working; the swarm names no step", stack)
        else:
            self._add_row("Now", "no task under way", stack)
        last_worked = (
            "no work on record" if agent.last_active is None else ago(agent.last_active, self._roster.at)
        )
        self._add_row("Last worked", last_worked, stack)
        self._add_co_workers(stack)
        if work and work.job_id:
            follow_job = partial(actions.follow_job, self._state, work.job_id, agent.token_id)
            explorer_links = self._create_url_links("Job on explorer", self._feed.job_url(work.job_id))
            stack.add_space(4)
            self._add_link_rows([Link("Follow this job", "route", follow_job), *explorer_links], stack)
        stack.add_space(6)

    def add_record(self, stack: VerticalStack) -> None:
        self._add_heading("Record", stack)
        rect = stack.allocate_row(_RECORD_HEIGHT)
        self._add_acceptance_gauge(Rect(rect.x, rect.y, _GAUGE_SIZE, _GAUGE_SIZE))
        self._add_counters(inset_rect(rect, left=_GAUGE_SIZE + 24, top=4))
        stack.add_space(self._extra_spacing // 2)
        agent_rank = rank(self._roster, self._agent.token_id)
        self._add_row(
            "Rank", f"{format_count(agent_rank)} of {len(self._roster.agents):,} by accepted steps", stack
        )
        stack.add_space(10)

    def add_simulation_card(self, stack: VerticalStack) -> None:
        builder, color = self._builder, self._colors.simulated
        world = self._state.session.world
        token_id = self._agent.token_id
        traits = get_personality(token_id)
        activity = world.describe(token_id)
        stack.add_space(self._extra_spacing)

        # The background is drawn first, so the content is measured before it is added.
        content = VerticalStack(stack.x + _CARD_PADDING, stack.y, stack.width - 2 * _CARD_PADDING)
        header_rect = content.allocate_row(_CARD_HEADER_HEIGHT)
        line_count = len(fonts.wrap_text(activity, content.width, self._font_sizes.body, max_lines=2))
        activity_rect = content.allocate_row(line_count * get_line_height(self._font_sizes.body))
        content.add_space(6)
        trait_cells = []
        for _ in range(math.ceil(len(traits) / _TRAIT_COLUMN_COUNT)):
            row = content.allocate_row(_TRAIT_ROW_HEIGHT)
            trait_cells += split_columns(row, _TRAIT_COLUMN_COUNT, spacing=_TRAIT_COLUMN_SPACING)
        button_rect = None
        if token_id in world.get_arcade_players():
            content.add_space(4)
            button_rect = content.allocate_row(_ARENA_BUTTON_HEIGHT)
            content.add_space(2)
        content.add_space(8)
        card = stack.allocate_row(content.y - stack.y)
        stack.add_space(12)

        self._canvas.add_rect(card, self._colors.simulated_background, radius=8, border=(*color, 0.35))
        caption_y = header_rect.y + 18
        builder.add_caption("In-world now", header_rect.x, caption_y, color)
        builder.add_tag("SIMULATED", card.right - 8, caption_y, color, is_right_aligned=True)
        builder.add_label(
            activity, VerticalStack(activity_rect.x, activity_rect.y, activity_rect.width), max_lines=2
        )
        for (name, fraction), cell in zip(traits.items(), trait_cells, strict=False):
            self._add_trait(_TRAIT_TITLES.get(name, name), fraction, cell)
        if button_rect:
            open_arena = partial(self._state.window_services.open_arena, token_id)
            builder.add_button("arena", "Watch its game", button_rect, open_arena, "play", color=color)

    def add_links(self, stack: VerticalStack) -> None:
        token_id = self._agent.token_id
        links = self._create_url_links("View on explorer", self._feed.agent_url(token_id))
        links += self._create_url_links("Registration file", self._feed.registration_url(token_id))
        if links:
            self._add_link_rows(links, stack)
            stack.add_space(6)

    def _add_co_workers(self, stack: VerticalStack) -> None:
        state = self._state
        links = [
            Link(
                state.get_display_name(agent.token_id),
                None,
                partial(actions.select_agent, state, agent.token_id),
            )
            for agent in co_workers(self._roster, self._agent.token_id)[:_MAX_CO_WORKER_COUNT]
        ]
        if not links:
            return
        title_stack = VerticalStack(stack.x, stack.y + 6, _ROW_TITLE_WIDTH)
        self._builder.add_label("Co-workers", title_stack, self._colors.muted, self._font_sizes.label)
        stack.add_space(2)
        with stack.indent(_ROW_TITLE_WIDTH):
            self._add_link_rows(links, stack)

    def _add_acceptance_gauge(self, rect: Rect) -> None:
        canvas, colors, sizes = self._canvas, self._colors, self._font_sizes
        rate = self._agent.judged_rate
        x, y = rect.center_x, rect.center_y
        canvas.add_arc(x, y, _GAUGE_RADIUS, 0, 1, colors.hovered, _GAUGE_THICKNESS)
        if rate:
            canvas.add_arc(x, y, _GAUGE_RADIUS, 0, rate, colors.pinned, _GAUGE_THICKNESS)
        if rate is not None:
            canvas.add_text(percent(rate), x, y - 5, colors.text, sizes.heading, "bold", align="center")
            canvas.add_text("accepted", x, y + 13, colors.muted, sizes.caption, align="center")
            self._builder.add_accessible_name(f"Acceptance rate {percent(rate)}", rect)
            return
        lines = ("nothing", "judged yet") if self._agent.judged_count == 0 else ("rate", "unknown")
        for line, line_y in zip(lines, (y - 8, y + 6), strict=True):
            canvas.add_text(line, x, line_y, colors.muted, sizes.caption, align="center")
        self._builder.add_accessible_name(" ".join(lines).capitalize(), rect)

    def _add_counters(self, rect: Rect) -> None:
        colors, sizes = self._colors, self._font_sizes
        stats = self._agent.stats
        nonzero_colors = {"accepted": colors.pinned, "rejected": colors.error, "failed": colors.error}
        rows = VerticalStack(rect.x, rect.y, rect.width, spacing=5)
        cells: list[Rect] = []
        for name in stats.__struct_fields__:
            cells = cells or split_columns(rows.allocate_row(_COUNTER_HEIGHT), _COUNTER_COLUMN_COUNT)
            cell = cells.pop(0)
            count = getattr(stats, name)
            color = nonzero_colors.get(name, colors.text) if count else colors.text
            self._canvas.add_text(
                format_count(count), cell.x, cell.y + 9, color, sizes.figure, "bold", max_width=cell.width - 4
            )
            self._canvas.add_text(name, cell.x, cell.y + 26, colors.muted, sizes.caption)
            self._builder.add_accessible_name(
                f"{name} unknown" if count is None else f"{count:,} {name}", cell
            )

    def _add_trait(self, name: str, fraction: float, cell: Rect) -> None:
        canvas, colors = self._canvas, self._colors
        canvas.add_text(
            name.capitalize(),
            cell.x,
            cell.center_y,
            colors.muted,
            self._font_sizes.caption,
            max_width=_TRAIT_NAME_WIDTH - 2,
        )
        padding = (cell.height - _TRAIT_BAR_HEIGHT) / 2
        track = inset_rect(cell, left=_TRAIT_NAME_WIDTH, top=padding, bottom=padding)
        canvas.add_rect(track, (*colors.simulated, 0.2), radius=2)
        canvas.add_rect(
            track._replace(width=max(_TRAIT_BAR_HEIGHT, track.width * fraction)), colors.simulated, radius=2
        )
        self._builder.add_accessible_name(
            f"Simulated {name} {fraction:.0%}", inset_rect(cell, top=1, bottom=1)
        )

    def _add_heading(self, text: str, stack: VerticalStack) -> None:
        colors = self._colors
        stack.add_space(self._extra_spacing)
        row = stack.allocate_row(_HEADING_HEIGHT + self._extra_spacing // 3)
        y = row.y + 14
        source, source_color = ("DEMO", colors.warning) if self._state.is_demo else ("REAL", colors.real)
        caption_width = self._builder.add_caption(text, row.x, y, colors.real)
        tag_rect = self._builder.add_tag(source, row.right, y, source_color, is_right_aligned=True)
        rule_x = row.x + caption_width + _HEADING_RULE_GAP
        self._canvas.add_rect(Rect(rule_x, y, tag_rect.x - _HEADING_RULE_GAP - rule_x, 1), colors.border)

    def _add_row(self, title: str, value: str, stack: VerticalStack, max_lines: int = 1) -> None:
        title_y = stack.y + get_line_height(self._font_sizes.body) / 2
        self._canvas.add_text(title, stack.x, title_y, self._colors.muted, self._font_sizes.label)
        with stack.indent(_ROW_TITLE_WIDTH):
            label = self._builder.add_label(value, stack, max_lines=max_lines)
        label.name = f"{title}: {value}"
        stack.add_space(3 + self._extra_spacing // 4)

    def _create_url_links(self, text: str, url: str | None) -> list[Link]:
        """Return one link, or none if `url` is None."""
        return (
            [Link(text, "external_link", partial(self._state.window_services.open_url, url))] if url else []
        )

    def _add_link_rows(self, links: Sequence[Link], stack: VerticalStack) -> None:
        """Add `links` from left to right, wrapping at the stack's width."""
        row = None
        for text, icon, action in links:
            padding = _ICON_LINK_PADDING if icon else _LINK_PADDING
            width = min(stack.width, round(fonts.measure_text(text, self._font_sizes.label)) + padding)
            if row is None or row.x + width > stack.x + stack.width:
                row = HorizontalStack(
                    stack.x, stack.allocate_row(_LINK_ROW_HEIGHT).y, _LINK_HEIGHT, spacing=_LINK_SPACING
                )
            self._builder.add_button(
                text, text, row.allocate_column(width), action, icon, color=self._colors.real, role="LINK"
            )
