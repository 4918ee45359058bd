"""The static background: a distant network, and the playfield with its dendrites."""

from itertools import pairwise

import numpy as np
lazy from arcade.gl import Context, Framebuffer

from synapse2d.arena.playfield import Playfield, normalize_vectors
from synapse2d.core.color import mix_colors
from synapse2d.graphics.canvas import Canvas
from synapse2d.graphics.context import get_shared_program
from synapse2d.render.arena.layout import FOOTER_HEIGHT, HEADER_HEIGHT, ArenaLayout
from synapse2d.theme import Theme, WorldColors

_SEED = 6
_NODE_SPACING_X = 150
_NODE_SPACING_Y = 130
_NODE_JITTER_FRACTION = 0.33
_NODE_NEIGHBOR_COUNT = 3
_DENDRITE_PROBABILITY = 0.62
_BRANCH_PROBABILITY = 0.26
_BRANCH_ANGLE_RADIANS = 0.7
_BRANCH_THICKNESS_RATIO = 0.8
_SEGMENT_LENGTH = 7
_SEGMENT_THICKNESS_RATIO = 0.85
_HEADING_DEVIATION_RADIANS = 0.2
_MIN_DENDRITE_THICKNESS = 0.6
_FOOTER_OVERLAP = 6


def draw_background(
    ctx: Context,
    target: Framebuffer,
    layout: ArenaLayout,
    playfield: Playfield,
    pixel_ratio: float,
    theme: Theme,
) -> None:
    rng = np.random.default_rng(_SEED)
    canvas = Canvas(ctx)
    target.clear(color_normalized=(*theme.world.background, 1.0))
    _draw_network(canvas, layout, theme.world, rng)
    _draw_dendrites(canvas, layout, playfield, theme.world, rng)
    canvas.draw(target, pixel_ratio)

    program = get_shared_program(ctx, "arena_glass")
    program["center"] = layout.center.real * pixel_ratio, target.height - layout.center.imag * pixel_ratio
    program["field_scale"] = layout.scale * pixel_ratio
    program["pixel_ratio"] = pixel_ratio
    program["half_size"] = playfield.width / 2, playfield.height / 2
    program["corner_radius"] = playfield.corner_radius
    program["accent_color"] = theme.world.rooms["arcade"]
    ctx.geometry(mode=ctx.TRIANGLE_STRIP).render(program, vertices=4)


def _draw_network(canvas: Canvas, layout: ArenaLayout, colors: WorldColors, rng: np.random.Generator) -> None:
    columns, rows = np.meshgrid(
        np.arange(-1, layout.width / _NODE_SPACING_X + 1), np.arange(-1, layout.height / _NODE_SPACING_Y + 1)
    )
    jitter_x, jitter_y = rng.uniform(-_NODE_JITTER_FRACTION, _NODE_JITTER_FRACTION, (2, *rows.shape))
    nodes = (
        (columns + rows % 2 / 2 + jitter_x) * _NODE_SPACING_X + 1j * (rows + jitter_y) * _NODE_SPACING_Y
    ).ravel()
    # Lines use a mixed color instead of transparency, which would show where their segments overlap.
    edge_color = mix_colors(colors.background, colors.cyan, 0.07)
    for node in nodes:
        for neighbor in nodes[np.abs(nodes - node).argsort()[1 : 1 + _NODE_NEIGHBOR_COUNT]]:
            canvas.add_line(node.real, node.imag, neighbor.real, neighbor.imag, edge_color, 2)
    for node in nodes:
        color = (colors.cyan, colors.violet)[rng.integers(2)]
        canvas.add_circle(node.real, node.imag, rng.uniform(2, 7), (*color, 0.16), glow=26)


def _draw_dendrites(
    canvas: Canvas, layout: ArenaLayout, playfield: Playfield, colors: WorldColors, rng: np.random.Generator
) -> None:
    accent_color = colors.rooms["arcade"]
    max_y = layout.main_rect.height - FOOTER_HEIGHT + _FOOTER_OVERLAP

    def draw_branch(position: complex, heading: complex, thickness: float) -> None:
        while thickness > _MIN_DENDRITE_THICKNESS:
            heading *= np.exp(1j * rng.normal(0, _HEADING_DEVIATION_RADIANS))
            end = position + heading * _SEGMENT_LENGTH
            if not HEADER_HEIGHT < end.imag < max_y:  # keep the header and footer text legible
                break
            color = mix_colors(colors.background, accent_color, 0.1 + 0.1 * thickness)
            canvas.add_line(position.real, position.imag, end.real, end.imag, color, thickness)
            position = end
            thickness *= _SEGMENT_THICKNESS_RATIO
            if rng.random() < _BRANCH_PROBABILITY:
                rotation = np.exp(1j * _BRANCH_ANGLE_RADIANS * rng.choice((-1, 1)))
                draw_branch(position, heading * rotation, thickness * _BRANCH_THICKNESS_RATIO)
        canvas.add_circle(position.real, position.imag, 0.9, (*accent_color, 0.6), glow=3)

    outline = playfield.compute_outline()
    for start, end in pairwise([*outline, outline[0]]):
        is_corner_segment = abs(end - start) < playfield.corner_radius / 2
        if is_corner_segment and rng.random() < _DENDRITE_PROBABILITY:
            normal = complex(normalize_vectors((end - start) * -1j))
            diagonality = abs(2 * normal.real * normal.imag)
            draw_branch(layout.field_to_screen(complex(start)), normal, 1.2 + 3.6 * diagonality)
