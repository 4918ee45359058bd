"""The splash panel, shown over the running city at startup. It consumes no input."""

from itertools import pairwise, product

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import Canvas, CanvasColor
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.toolkit.layout import ALIGN_CENTER, LayoutArea
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_DURATION_SECONDS = 2.4
_BOTTOM_FRACTION = 0.3  # of the area's height
_NETWORK_HEIGHT = 84
_LAYER_NODE_COUNTS = 1, 2, 3, 2, 3, 2, 1
_LAYER_SPACING = 42
_NODE_SPACING = 20
_ANIMATION_FPS = 30
_PULSE_FREQUENCY_HZ = 1.5
_PULSE_PHASE_STEP = 0.37
_REDUCED_MOTION_PHASE = 0.5


class SplashPanel(HudPanel):
    name = "Synapse City"
    width = 340
    is_interactive = False
    is_animated = True
    open_seconds = 0.0
    close_seconds = 0.4

    _end_time = 0.0

    @property
    def border_color(self) -> CanvasColor:
        return *self.colors.real, 0.5

    def start_timer(self) -> None:
        self._end_time = self.state.time + _DURATION_SECONDS

    def cancel_timer(self) -> None:
        self._end_time = 0.0

    def should_open(self) -> bool:
        return self.state.time < self._end_time

    def get_cache_key(self) -> object:
        return self.state.revision, self._get_pulse_phase()

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        x = area.get_aligned_x(self.width, ALIGN_CENTER)
        height = self.refresh_content(self.width)
        min_y = max(area.margin, round(_BOTTOM_FRACTION * area.height - height))
        rect = Rect(x, area.find_y_from_top(x, self.width, height, min_y), self.width, height)
        return rect if area.contains_rect(rect) else None

    def update_animation(self, area: LayoutArea) -> None:
        self.refresh_content(self.width)

    def build_content(self, builder: WidgetBuilder) -> float:
        stack = builder.create_stack(0, padding=0)
        self._draw_network(builder.canvas, stack.allocate_row(_NETWORK_HEIGHT))
        self._draw_logo(builder.canvas, stack.allocate_row(22))
        stack.add_space(8)
        rect = stack.allocate_row(20)
        status = self._format_status()
        builder.canvas.add_text(
            status,
            rect.center_x,
            rect.center_y,
            self.colors.muted,
            self.font_sizes.body,
            align="center",
            max_width=rect.width - 20,
        )
        builder.add_accessible_name(status, rect)
        return stack.y + 12

    def _get_pulse_phase(self) -> float:
        if self.session.display_options.reduced_motion:
            return _REDUCED_MOTION_PHASE
        return int(self.state.time * _ANIMATION_FPS) / _ANIMATION_FPS * _PULSE_FREQUENCY_HZ % 1

    def _draw_network(self, canvas: Canvas, rect: Rect) -> None:
        layers = []
        for layer_index, node_count in enumerate(_LAYER_NODE_COUNTS):
            x = rect.center_x + _LAYER_SPACING * (layer_index - len(_LAYER_NODE_COUNTS) // 2)
            top = rect.center_y - _NODE_SPACING * (node_count - 1) / 2
            layers.append([complex(x, top + _NODE_SPACING * index) for index in range(node_count)])
        edges = [edge for left, right in pairwise(layers) for edge in product(left, right)]
        for start, end in edges:
            canvas.add_line(start.real, start.imag, end.real, end.imag, (*self.colors.real, 0.28))
        phase = self._get_pulse_phase()
        pulse_colors = self.colors.real, self.theme.world.gold, self.theme.world.violet
        for index, (start, end) in enumerate(edges[::2]):
            position = start + (end - start) * ((phase + _PULSE_PHASE_STEP * index) % 1)
            canvas.add_circle(
                position.real, position.imag, 1, pulse_colors[index % len(pulse_colors)], glow=7
            )
        for layer in layers:
            for node in layer:
                canvas.add_circle(
                    node.real, node.imag, 4.5, self.colors.panel, border=self.colors.real, thickness=1.5
                )

    def _draw_logo(self, canvas: Canvas, rect: Rect) -> None:
        font_size = self.font_sizes.logo
        x = rect.center_x - fonts.measure_text("SYNAPSE CITY", font_size, "bold") / 2
        x += canvas.add_text("SYNAPSE ", x, rect.center_y, self.colors.text, font_size, "bold")
        canvas.add_text("CITY", x, rect.center_y, self.colors.real, font_size, "bold")

    def _format_status(self) -> str:
        roster = self.session.roster
        online_count = roster.vitals.online
        population = f"{online_count:,} agents online" if online_count else f"{len(roster.agents):,} agents"
        if self.state.origin.mark:
            return f"{'Demo swarm' if self.state.is_demo else 'Saved snapshot'} · {population}"
        return f"Syncing swarm… {population}"
