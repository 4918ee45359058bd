"""The dialogs that list agents: search results and the leaderboard."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from synapse2d.city.places import Place
from synapse2d.core.rect import Rect
from synapse2d.monitoring.agent_search import FILTERS, PINNED_FILTER
from synapse2d.swarm import Agent
from synapse2d.swarm.text import format_count
from synapse2d.ui import actions
from synapse2d.ui.formatting import format_activity
from synapse2d.ui.panels.agent_portrait import PORTRAIT_WIDTH, draw_agent_portrait
from synapse2d.ui.panels.dialog import BOTTOM_PADDING
from synapse2d.ui.panels.list_dialog import ListDialog
from synapse2d.ui.play.place_widgets import add_place_row
from synapse2d.ui.state import LEADERBOARD_DIALOG, RESULTS_DIALOG, SEARCH_FIELD
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import inset_rect
from synapse2d.ui.toolkit.text_field import MASK_CHARACTER
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_ROW_HEIGHT = 40
_ROW_PADDING = 10
_COUNT_WIDTH = 56
_RANK_WIDTH = 40
_HIGHLIGHTED_RANK_COUNT = 3
_RESULTS_PADDING = 16
_RESULTS_TOP = 32


class AgentListDialog(ListDialog):
    def add_rows(
        self,
        builder: WidgetBuilder,
        top: float,
        agents: Sequence[Agent],
        highlighted_index: int | None = None,
        places: Sequence[Place] = (),
    ) -> float:
        """List `agents`, then `places`, and return the dialog's height."""

        def add_row(index: int, row: Rect) -> list[Control]:
            if index >= len(agents):
                place = places[index - len(agents)]
                return [
                    add_place_row(
                        builder, self.state, self.theme, place, row, is_highlighted=index == highlighted_index
                    )
                ]
            agent = agents[index]
            token_id, key = agent.token_id, str(agent.token_id)
            is_highlighted = index == highlighted_index or token_id == self.selection.selected_token_id
            builder.draw_background(key, row, is_toggled=is_highlighted)
            name = self.draw_row(builder, agent, inset_rect(row, left=_ROW_PADDING, right=_ROW_PADDING))
            select_agent = partial(actions.select_agent, self.state, token_id)
            control = Control(key, name, row, "BUTTON", select_agent, is_list_row=True, token_id=token_id)
            return [builder.add_control(control)]

        row_count = len(agents) + len(places)
        return self.add_list(builder, top, range(0, row_count * _ROW_HEIGHT + 1, _ROW_HEIGHT), add_row)

    def draw_row(self, builder: WidgetBuilder, agent: Agent, rect: Rect) -> str:
        """Draw `agent` in `rect` and return the row's accessible name."""
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        token_id = agent.token_id
        nickname = self.session.nicknames.get(token_id)
        name = nickname or agent.label
        title = f"★ {name}" if token_id in self.state.pins else name
        problem = self.state.monitor.health.get_problems().get(token_id)
        status = problem.label.lower() if problem else agent.presence
        activity = status if problem else format_activity(agent, self.session.roster)
        detail = f"{agent.label if nickname else f'seat {token_id}'} · {activity}"
        accepted_count = format_count(agent.stats.accepted)
        text_rect = inset_rect(rect, left=PORTRAIT_WIDTH, right=_COUNT_WIDTH + 3)
        title_y, detail_y = rect.y + 13, rect.y + 29
        draw_agent_portrait(canvas, self.state, token_id, problem, rect.x, rect.center_y, colors)
        canvas.add_text(
            title,
            text_rect.x,
            title_y,
            self.get_name_color(token_id),
            sizes.body,
            "bold",
            max_width=text_rect.width,
        )
        canvas.add_text(detail, text_rect.x, detail_y, colors.muted, sizes.caption, max_width=text_rect.width)
        canvas.add_text(
            accepted_count,
            rect.right,
            title_y,
            colors.text,
            sizes.body,
            align="right",
            max_width=_COUNT_WIDTH,
        )
        canvas.add_text("accepted", rect.right, detail_y, colors.muted, sizes.caption, align="right")
        return f"{name}, {status}, {detail}, {accepted_count} accepted"


class SearchResultsDialog(AgentListDialog):
    name = RESULTS_DIALOG
    height_limit = 290

    _highlight_key: object = None

    def build_content(self, builder: WidgetBuilder) -> float:
        search = self.state.search
        query = search.query_field.text.strip()
        builder.add_note(self._format_heading(query), builder.create_stack(11, _RESULTS_PADDING))
        if not search.row_count:
            stack = builder.create_stack(_RESULTS_TOP, _RESULTS_PADDING)
            builder.add_label(self._format_empty_message(query), stack, max_lines=3)
            return stack.y + 12
        highlight_key = query, search.filter_name, search.highlighted_index
        if highlight_key != self._highlight_key:
            self._highlight_key = highlight_key
            self._scroll_to_row(search.highlighted_index)
        is_search_focused = self.focus.focused_control == SEARCH_FIELD
        highlighted_index = search.highlighted_index if is_search_focused else None
        return self.add_rows(builder, _RESULTS_TOP, search.results, highlighted_index, search.places)

    def _scroll_to_row(self, index: int) -> None:
        row_top = index * _ROW_HEIGHT
        visible_height = self.max_height - _RESULTS_TOP - BOTTOM_PADDING
        self.scroll_offset = max(min(self.scroll_offset, row_top), row_top + _ROW_HEIGHT - visible_height)

    def _format_heading(self, query: str) -> str:
        search = self.state.search
        count = search.row_count
        if query:
            return f"{count:,} found" if count else "No agent matches"
        if search.filter_name or count:
            return f"{FILTERS[search.filter_name or PINNED_FILTER].heading} · {count:,}"
        return "Find an agent"

    def _format_empty_message(self, query: str) -> str:
        search = self.state.search
        if search.filter_name and not query:
            return "Nobody, just now."
        if MASK_CHARACTER in query:
            return "No seat was pinned. Type or paste to search again."
        if MASK_CHARACTER in search.query_field.masked_text:
            return "A wallet address is 0x and 40 digits. Its seats are pinned as soon as it is whole."
        return (
            "Type 50953, #50953, seat:1, a nickname or a place (arcade, L-07, tree), "
            "or paste a wallet address to pin all its seats."
        )


class LeaderboardDialog(AgentListDialog):
    name = LEADERBOARD_DIALOG

    def build_content(self, builder: WidgetBuilder) -> float:
        title = "Leaderboard of the demo" if self.state.is_demo else "Leaderboard"
        stack = builder.add_title_bar(title, self.state.close_dialog)
        return self.add_rows(builder, stack.y, self.state.monitor.ranking)

    def draw_row(self, builder: WidgetBuilder, agent: Agent, rect: Rect) -> str:
        ranking = self.state.monitor.ranking
        accepted_count = agent.stats.accepted
        rank = 1 + bisect_left(
            ranking, -(accepted_count or 0), key=lambda other: -(other.stats.accepted or 0)
        )
        color = self.colors.pinned if rank <= _HIGHLIGHTED_RANK_COUNT else self.colors.muted
        rect = inset_rect(rect, left=_RANK_WIDTH)
        rank_text = "–" if accepted_count is None else str(rank)
        builder.canvas.add_text(
            rank_text,
            rect.x - _ROW_PADDING,
            rect.center_y,
            color,
            self.font_sizes.body,
            "bold",
            align="right",
        )
        return f"{rank_text}. {super().draw_row(builder, agent, rect)}"
