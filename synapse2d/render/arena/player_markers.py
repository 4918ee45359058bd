"""The marks that help a person steer: which body is theirs, its heading, and whom it can eat."""

import cmath

import numpy as np

from synapse2d.arena import STEERED_INDEX, PlayerInput
from synapse2d.arena.rules import CATCH_MASS_RATIO
from synapse2d.graphics.canvas import Canvas
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.render.arena.layout import ArenaLayout
from synapse2d.theme import Theme

# Lengths are in layout units.
_RING_GAP = 4
_SPIKE_COUNT = 8
_SPIKE_LENGTH = 5
_ARROW_GAP = 18
_ARROW_ARM = cmath.rect(8, 2.45)
_LOCATOR_SECONDS = 1.0  # after a spawn, a ring closes in on the steered body
_LOCATOR_START_RADIUS = 70


def draw_player_markers(
    canvas: Canvas,
    bodies: BodyRenderData,
    player_input: PlayerInput,
    layout: ArenaLayout,
    theme: Theme,
    *,
    reduced_motion: bool,
) -> None:
    """A threat's ring has spikes, so that it differs from the ring of prey by more than its color."""
    match = bodies.match
    if not match.is_alive[STEERED_INDEX]:
        return
    centers = layout.field_to_screen(bodies.position).tolist()
    radii = (match.radius * layout.scale + _RING_GAP).tolist()
    mass_ratios = match.mass / match.mass[STEERED_INDEX]
    for index in np.flatnonzero(match.is_vulnerable & (mass_ratios * CATCH_MASS_RATIO <= 1)).tolist():
        center = centers[index]
        canvas.add_circle(center.real, center.imag, radii[index], border=theme.ui.success, thickness=1.5)
    for index in np.flatnonzero(match.is_alive & (mass_ratios >= CATCH_MASS_RATIO)).tolist():
        _draw_threat_ring(canvas, centers[index], radii[index], theme)

    center, radius, white = centers[STEERED_INDEX], radii[STEERED_INDEX], theme.world.white
    canvas.add_circle(center.real, center.imag, radius + 2, border=white, thickness=2.5)
    remaining_fraction = 1 - (match.time - match.spawn_time[STEERED_INDEX]) / _LOCATOR_SECONDS
    if remaining_fraction > 0:
        locator_radius = radius + _LOCATOR_START_RADIUS * (0.5 if reduced_motion else remaining_fraction**2)
        canvas.add_circle(center.real, center.imag, locator_radius, border=(*white, 0.6), thickness=2)
    if player_input.heading:
        direction = player_input.heading / abs(player_input.heading)
        tip = center + direction * (radius + _ARROW_GAP)
        for arm in _ARROW_ARM, _ARROW_ARM.conjugate():
            end = tip + direction * arm
            canvas.add_line(tip.real, tip.imag, end.real, end.imag, white, 2.5)


def _draw_threat_ring(canvas: Canvas, center: complex, radius: float, theme: Theme) -> None:
    color = theme.world.red
    canvas.add_circle(center.real, center.imag, radius, border=color, thickness=2)
    for spike_index in range(_SPIKE_COUNT):
        direction = cmath.rect(1, cmath.tau * (spike_index + 0.5) / _SPIKE_COUNT)
        start, end = center + direction * radius, center + direction * (radius + _SPIKE_LENGTH)
        canvas.add_line(start.real, start.imag, end.real, end.imag, color, 2)
