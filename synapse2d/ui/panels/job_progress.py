"""The step graph of the followed job."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import Canvas, CanvasColor
from synapse2d.monitoring.job_tracker import JobTracker
from synapse2d.ui import actions
from synapse2d.ui.formatting import format_sentence, format_step_name
from synapse2d.ui.panels.health_widgets import get_status_color
from synapse2d.ui.panels.scrolling_card import ScrollingCard
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.graph_layout import GraphRow, layout_graph
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_ROW_HEIGHT = 36
_REASON_LINE_HEIGHT = 15
_MAX_REASON_LINE_COUNT = 3
_MARKER_X, _MARKER_Y = 20, 18  # the y is relative to the row
_MARKER_RADIUS = 5
_MAX_LANE_PITCH = 14
_MAX_GRAPH_WIDTH = 56
_EDGE_BEND_HEIGHT = 14
_EDGE_THICKNESS = 1.6
_MAX_STATE_WIDTH = 90
_BOTTOM_PADDING = 6


class _Step(NamedTuple):
    title: str
    state: str = ""  # empty if the step has not started
    token_id: int | None = None
    reason: str | None = None


class JobProgressPanel(ScrollingCard):
    name = "Job"

    @property
    def border_color(self) -> CanvasColor:
        return *self.colors.real, 0.45

    def should_open(self) -> bool:
        return self.state.monitor.job is not None

    def build_content(self, builder: WidgetBuilder) -> float:
        job = self.state.monitor.job
        assert job
        header = builder.add_title_bar(
            f"Job {job.job_id[:8]}", partial(actions.stop_following_job, self.state)
        )
        header.add_space(-5)
        if job.objective:
            builder.add_note(job.objective, header, max_lines=2)
            header.add_space(4)
        steps, dependencies = _build_graph(job)
        graph_rows = layout_graph(dependencies)
        last_lane = max(row.lane for row in graph_rows)
        lane_pitch = min(_MAX_LANE_PITCH, _MAX_GRAPH_WIDTH / max(1, last_lane))
        text_x = _MARKER_X + round(last_lane * lane_pitch) + 15

        body = self.begin_scroll(builder, header.y, self.max_height - _BOTTOM_PADDING)
        stack = VerticalStack(6, body.y, builder.width - 16)
        marker_positions = []
        for graph_row in graph_rows:
            marker_positions.append((_MARKER_X + graph_row.lane * lane_pitch, stack.y + _MARKER_Y))
            parent_titles = [steps[graph_rows[row].node_index].title for row in graph_row.parent_rows]
            step_index = graph_row.node_index
            # Without the service's graph, the edges only show the order of discovery.
            prerequisites = parent_titles if job.graph and step_index < len(steps) - 1 else []
            self._add_step(builder, str(step_index), steps[step_index], prerequisites, stack, text_x)
        self._draw_graph(builder.canvas, steps, graph_rows, marker_positions)
        return self.end_scroll(builder, stack.y) + _BOTTOM_PADDING

    def _draw_graph(
        self,
        canvas: Canvas,
        steps: Sequence[_Step],
        graph_rows: Sequence[GraphRow],
        positions: Sequence[tuple[float, float]],
    ) -> None:
        colors = self.colors
        edge_color = tuple((a + b) / 2 for a, b in zip(colors.muted, colors.panel, strict=True))
        for graph_row, (x, y) in zip(graph_rows, positions, strict=True):
            for parent_row in graph_row.parent_rows:
                parent_x, parent_y = positions[parent_row]
                for start, end in pairwise(((parent_x, parent_y), (parent_x, y - _EDGE_BEND_HEIGHT), (x, y))):
                    canvas.add_line(*start, *end, edge_color, _EDGE_THICKNESS)
        for graph_row, position in zip(graph_rows, positions, strict=True):
            color = get_status_color(steps[graph_row.node_index].state, colors)
            fill = colors.panel if color == colors.muted else color
            canvas.add_circle(*position, _MARKER_RADIUS, fill, border=color)

    def _add_step(
        self,
        builder: WidgetBuilder,
        key: str,
        step: _Step,
        prerequisites: Sequence[str],
        stack: VerticalStack,
        text_x: float,
    ) -> None:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        state_text = step.state or "not yet"
        assignee = "" if step.token_id is None else self.state.get_display_name(step.token_id)
        reason = format_sentence(step.reason) if step.reason else ""
        text_width = stack.x + stack.width - 4 - text_x
        lines = (
            fonts.wrap_text(reason, text_width, sizes.caption, max_lines=_MAX_REASON_LINE_COUNT)
            if reason
            else ()
        )
        row = stack.allocate_row(_ROW_HEIGHT + _REASON_LINE_HEIGHT * len(lines))
        name = f"{step.title}: {state_text} {assignee}".strip()
        name += f", after {', '.join(prerequisites)}" if prerequisites else ""
        control = Control(key, f"{name}. {reason}" if reason else name, inset_rect(row, top=1, bottom=1))
        control.role = "BUTTON"
        if step.token_id is None:
            control.role, control.action = "LIST_ITEM", self.state.invalidate  # focusable, to scroll to it
        else:
            control.action = partial(actions.select_agent, self.state, step.token_id)
            builder.draw_background(key, control.rect)
        builder.add_control(control)
        if row.bottom < 0 or row.y > self.max_height:
            return
        title_y, detail_y = row.y + 11, row.y + 26
        title_color = colors.text if step.state else colors.muted
        canvas.add_text(step.title, text_x, title_y, title_color, sizes.label, max_width=text_width)
        color = get_status_color(step.state, colors)
        offset = 6 + canvas.add_text(
            state_text, text_x, detail_y, color, sizes.caption, max_width=_MAX_STATE_WIDTH
        )
        canvas.add_text(
            assignee, text_x + offset, detail_y, colors.muted, sizes.caption, max_width=text_width - offset
        )
        for number, line in enumerate(lines, 1):
            canvas.add_text(
                line, text_x, detail_y + number * _REASON_LINE_HEIGHT, colors.muted, sizes.caption
            )


def _build_graph(job: JobTracker) -> tuple[list[_Step], list[list[int]]]:
    """Return the steps and their dependencies. The last step is the outcome, after all the others."""
    steps = [
        _Step(format_step_name(step.name or step.role).capitalize(), step.state, step.token_id, step.reason)
        for step in job.steps
    ]
    if job.graph:
        dependencies = job.list_dependencies()
    else:
        dependencies = [[index - 1] if index else [] for index in range(len(steps))]
    needed_indices = {index for indices in dependencies for index in indices}
    dependencies.append([index for index in range(len(steps)) if index not in needed_indices])
    steps.append(_Step("Outcome", job.outcome or "", reason=job.outcome_reason))
    return steps, dependencies
