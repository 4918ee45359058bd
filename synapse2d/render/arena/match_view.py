"""Draws one match: its bodies, lights, labels and markers, or its winner on the podium."""

lazy from arcade.gl import Framebuffer

from synapse2d.arena import MatchRunner
from synapse2d.arena.match_runner import MAX_FRAME_SECONDS
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.render.arena.label_layer import ArenaLabelLayer
from synapse2d.render.arena.layout import ArenaLayout
from synapse2d.render.arena.player_markers import draw_player_markers
from synapse2d.render.arena.renderer import ArenaRenderer, build_match_layers, build_podium_layers
from synapse2d.session.display_options import DisplayOptions
from synapse2d.theme import Theme


class MatchView:
    def __init__(
        self, renderer: ArenaRenderer, runner: MatchRunner, bodies: BodyRenderData, theme: Theme
    ) -> None:
        self._renderer = renderer
        self._runner = runner
        self._bodies = bodies
        self._theme = theme
        self._labels = ArenaLabelLayer(bodies, theme)

    def update(
        self, dt: float, layout: ArenaLayout, selected_index: int | None, options: DisplayOptions
    ) -> None:
        # Interpolation lags by one step, so a played match is extrapolated: input shows on the next frame.
        lead_steps = 1 if self._runner.match.player_input else 0
        self._bodies.interpolate_positions(self._runner.step_progress + lead_steps)
        is_enabled = options.max_label_count > 0
        self._labels.update(min(dt, MAX_FRAME_SECONDS), layout, selected_index, is_enabled=is_enabled)

    def draw_match(
        self, target: Framebuffer, layout: ArenaLayout, selected_index: int | None, *, reduced_motion: bool
    ) -> None:
        bodies, theme, canvas = self._bodies, self._theme, self._renderer.canvas
        time = self._runner.render_time
        canvas.clear()
        if player_input := bodies.match.player_input:
            draw_player_markers(canvas, bodies, player_input, layout, theme, reduced_motion=reduced_motion)
        elif selected_index is not None:
            self._labels.draw_ranges(canvas, layout, selected_index)
        self._labels.draw(canvas, layout, time, selected_index, reduced_motion=reduced_motion)
        layers = build_match_layers(bodies, time, theme, reduced_motion=reduced_motion)
        self._renderer.draw_layers(target, layout, layers, bodies.looks)

    def draw_podium(
        self,
        target: Framebuffer,
        layout: ArenaLayout,
        position: complex,
        radius: float,
        *,
        reduced_motion: bool,
    ) -> None:
        """`position` and `radius` are in layout units."""
        self._renderer.canvas.clear()
        winner_index = self._runner.match.standings()[0]
        time = self._runner.seconds_since_end
        layers = build_podium_layers(
            self._bodies,
            layout,
            winner_index,
            position,
            radius,
            time,
            self._theme,
            reduced_motion=reduced_motion,
        )
        self._renderer.draw_layers(target, layout, layers, self._bodies.looks)
