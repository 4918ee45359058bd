"""Draws the arena's layers in order. The background is cached, because software shading is slow."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

lazy from arcade.gl import Context, Framebuffer

from synapse2d.arena.playfield import Playfield
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.canvas import Canvas
from synapse2d.graphics.compat.framebuffer_blit import blit_framebuffer
from synapse2d.graphics.context import enable_premultiplied_blending, get_shared_program
from synapse2d.graphics.instanced_batch import InstancedBatch
from synapse2d.render.arena.background import draw_background
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.render.arena.head_textures import FACE_UNIT, HEAD_UNIT, HeadTextures, PlayerLook
from synapse2d.render.arena.layout import ArenaLayout
from synapse2d.render.arena.light_instances import build_fountain_lights, build_match_lights
from synapse2d.theme import Theme

_PODIUM_HEAD_RATIO, _PODIUM_LIFT_RATIO = 0.8, 0.28  # of the podium's radius, to leave space for the body
_HOP_HEIGHT_RATIO = 0.16
_HOP_RADIANS_PER_SECOND = 3.4


class RenderLayer(NamedTuple):
    batch_name: Literal["tails", "lights", "bodies"]
    rows: FloatRows


def build_match_layers(
    bodies: BodyRenderData, time: float, theme: Theme, *, reduced_motion: bool
) -> list[RenderLayer]:
    """The bodies are drawn last, so that no light covers a face."""
    layers = [] if reduced_motion else [RenderLayer("tails", bodies.build_tail_vertices())]
    layers.append(
        RenderLayer("lights", build_match_lights(bodies, time, theme.world, reduced_motion=reduced_motion))
    )
    layers.append(RenderLayer("bodies", bodies.build_body_instances(time, reduced_motion=reduced_motion)))
    return layers


def build_podium_layers(
    bodies: BodyRenderData,
    layout: ArenaLayout,
    winner_index: int,
    podium_position: complex,
    podium_radius: float,
    time: float,
    theme: Theme,
    *,
    reduced_motion: bool,
) -> list[RenderLayer]:
    """`podium_position` and `podium_radius` are in layout units."""
    position = layout.screen_to_field(
        podium_position.real, podium_position.imag - _PODIUM_LIFT_RATIO * podium_radius
    )
    radius = _PODIUM_HEAD_RATIO * podium_radius / layout.scale
    if reduced_motion:
        return [RenderLayer("bodies", bodies.build_winner_instance(winner_index, position, radius, 0))]
    hop_offset = -1j * _HOP_HEIGHT_RATIO * radius * abs(math.sin(_HOP_RADIANS_PER_SECOND * time))
    return [
        RenderLayer("lights", build_fountain_lights(position, radius, time, theme.world)),
        RenderLayer(
            "bodies", bodies.build_winner_instance(winner_index, position + hop_offset, radius, time)
        ),
    ]


class ArenaRenderer:
    def __init__(self, ctx: Context, theme: Theme) -> None:
        self._ctx = ctx
        self._theme = theme
        self.canvas = Canvas(ctx)  # drawn over the layers
        self._batches = {
            "lights": InstancedBatch(ctx, "arena_light", in_shape=4, in_material=4),
            "tails": InstancedBatch(ctx, "arena_tail", is_strip=True, in_position=3, in_color=3),
            "bodies": InstancedBatch(
                ctx, "arena_body", in_shape=4, in_motion=4, in_material=4, in_expression=4, in_indicators=3
            ),
        }
        body_program = get_shared_program(ctx, "arena_body")
        body_program["heads"], body_program["faces"] = HEAD_UNIT, FACE_UNIT
        self._head_textures: HeadTextures | None = None
        self._background_cache: Framebuffer | None = None
        self._cache_key: object = None

    def draw_background(self, target: Framebuffer, layout: ArenaLayout, playfield: Playfield) -> None:
        ctx = self._ctx
        cache_key = target.size, layout, playfield
        if self._background_cache is None or cache_key != self._cache_key:
            self._release_background()
            self._background_cache = ctx.framebuffer(color_attachments=[ctx.texture(target.size)])
            draw_background(
                ctx, self._background_cache, layout, playfield, target.width / layout.width, self._theme
            )
            self._cache_key = cache_key
        blit_framebuffer(self._background_cache, target, 0, 0)

    def draw_layers(
        self,
        target: Framebuffer,
        layout: ArenaLayout,
        layers: Sequence[RenderLayer],
        looks: Sequence[PlayerLook],
    ) -> None:
        """`looks` are those of the players, by body index."""
        ctx = self._ctx
        if self._head_textures is None or self._head_textures.looks != looks:
            self._release_head_textures()
            self._head_textures = HeadTextures(ctx, looks)
        self._head_textures.bind()
        pixel_ratio = target.width / layout.width
        enable_premultiplied_blending(ctx)
        scale_x, scale_y = 2 * pixel_ratio / target.width, -2 * pixel_ratio / target.height
        center, scale = layout.center, layout.scale
        clip_transform = (
            scale * scale_x,
            scale * scale_y,
            center.real * scale_x - 1,
            center.imag * scale_y + 1,
        )
        for batch_name, rows in layers:
            self._batches[batch_name].draw(rows, clip_transform, 1 / (scale * pixel_ratio))
        self.canvas.draw(target, pixel_ratio)

    def release(self) -> None:
        """Delete the window-sized cache and the players' textures."""
        self._release_head_textures()
        self._release_background()

    def _release_background(self) -> None:
        if self._background_cache is not None:
            self._background_cache.color_attachments[0].delete()
            self._background_cache.delete()
        self._background_cache = None

    def _release_head_textures(self) -> None:
        if self._head_textures is not None:
            self._head_textures.release()
        self._head_textures = None
