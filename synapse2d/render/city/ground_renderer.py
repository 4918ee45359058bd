"""Draws the static map. A pixel depends only on its position and the scale, so tiles are seamless."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
lazy from arcade.gl import Context

from synapse2d.city.model import City
from synapse2d.core.color import Color
from synapse2d.graphics.batch import FULL_VIEWPORT_QUAD, Batch
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city import ground_geometry as geometry
from synapse2d.render.city.atmosphere import BACKGROUND_NAMES, NIGHT, Atmosphere
from synapse2d.render.city.ground_procedural import (
    build_dendrite_quads,
    build_hanging_root_quads,
    generate_background_image,
)
from synapse2d.theme import WorldColors

_FIELD_TEXTURE_SIZE_PIXELS = 512
_CULLING_MARGIN_PIXELS = 2  # a shape with a minimum width in pixels may exceed its bounds by this much


def _upload_palette(batch: Batch, atmosphere: Atmosphere) -> None:
    """Set the `palette` uniform of ground_common.glsl, if the shader of `batch` uses it."""
    colors = atmosphere.axon_edge, atmosphere.axon_surface, atmosphere.axon_core, atmosphere.skylight
    batch.program.set_uniform_safe("palette", [value for color in colors for value in (*color, 0)])


@lru_cache(maxsize=2)
def _compute_culling_limits(view: ViewUniform) -> NDArray[np.float32]:
    """Return the view's right, negated left, top and negated bottom edges, and its scale, as a column."""
    half_width = (view.width / 2 + _CULLING_MARGIN_PIXELS) / view.scale
    half_height = (view.height / 2 + _CULLING_MARGIN_PIXELS) / view.scale
    limits = view.x + half_width, half_width - view.x, view.y + half_height, half_height - view.y, view.scale
    return np.array(limits, np.float32)[:, None]


class _QuadLayer:
    """The quads of one shader, which is compiled when the first of them becomes visible."""

    def __init__(
        self, ctx: Context, shader_name: str, quads: geometry.QuadSet, defines: dict[str, int]
    ) -> None:
        self._ctx = ctx
        self._shader_name = shader_name
        self.quads = quads
        self._defines = defines
        # A quad is visible if each of these is below the corresponding limit of the view.
        self._lower_bounds = np.array(
            (
                quads.x - quads.half_width,
                -quads.x - quads.half_width,
                quads.y - quads.half_height,
                -quads.y - quads.half_height,
                quads.min_scale,
            ),
            np.float32,
        )
        self._uploaded_atmosphere: Atmosphere | None = None

    @cached_property
    def _batch(self) -> Batch:
        attribute_names = self.quads.attribute_names
        return Batch(self._ctx, self._shader_name, attribute_names, draws_points=False, **self._defines)

    def draw(self, view: ViewUniform, atmosphere: Atmosphere) -> None:
        rows = self.quads.rows.compress((self._lower_bounds < _compute_culling_limits(view)).all(0), 0)
        if len(rows):
            if atmosphere is not self._uploaded_atmosphere:
                self._uploaded_atmosphere = atmosphere
                _upload_palette(self._batch, atmosphere)
            self._batch.write_rows(rows)
            self._batch.draw(view)


class GroundRenderer:
    """Both draw methods fill the bound viewport.

    The map's glow depends on the view's logical scale, so it is equally bright at any resolution.
    """

    def __init__(self, ctx: Context, city: City, colors: WorldColors) -> None:
        self.ctx = ctx
        self.atmosphere = NIGHT
        self.idle_forge_indices: Collection[int] = ()
        common_defines = self._common_defines = {
            "MAP_RADIUS": round(city.radius),
            "AXON_FIELD_RADIUS": geometry.AXON_FIELD_RADIUS_UNITS,
            "SOMA_FIELD_RADIUS": geometry.SOMA_FIELD_RADIUS_UNITS,
        }

        def create_layer(shader_name: str, quads: geometry.QuadSet, **defines: int) -> _QuadLayer:
            return _QuadLayer(ctx, shader_name, quads, common_defines | defines)

        axons = geometry.build_axon_quads(city, colors)
        discs = geometry.build_disc_quads(city, colors)
        balconies = geometry.build_balcony_quads(city, discs)
        all_discs = geometry.concatenate_quad_sets(balconies, discs)
        bowls = geometry.build_bowl_quads(all_discs)
        halos = geometry.concatenate_quad_sets(bowls, geometry.build_tree_glow_quads(city, colors))
        self._forge_indices = [index for index, neuron in enumerate(city.neurons) if neuron.kind == "forge"]
        floors = {kind: geometry.build_floor_quads(city, discs, kind) for kind in colors.rooms}
        self._dimmable_quad_sets = all_discs, bowls, halos, floors["forge"]
        self._lower_layers = (
            create_layer("ground_bowl", halos, HALO=1),
            create_layer("ground_root", build_hanging_root_quads(city, colors)),
            *([create_layer("ground_dendrite", build_dendrite_quads(city, colors))] if city.axons else []),
            create_layer("ground_bowl", bowls, HALO=0),
        )
        self._field_layers = (
            create_layer("ground_field", axons.inflate_bounds(geometry.AXON_FIELD_RADIUS_UNITS), AXON=1),
            create_layer("ground_field", discs.inflate_bounds(geometry.SOMA_FIELD_RADIUS_UNITS), AXON=0),
        )
        self._upper_layers = (
            create_layer("ground_axon", axons),
            create_layer("ground_disc", all_discs),
            *(create_layer("ground_floor", quads, **{kind.upper(): 1}) for kind, quads in floors.items()),
            create_layer("ground_decal", geometry.build_decal_quads(city, colors)),
        )
        self._membrane_batch = Batch(
            ctx, "ground_membrane", ("in_rect",), draws_points=False, **common_defines
        )
        *_, second_radius, innermost_radius = city.radius, *city.layer_radii
        band_count = len(city.layer_radii) if city.axons else 0  # a map of one room shows no layers
        self._membrane_batch.program["innermost_layer_radius"] = innermost_radius
        self._membrane_batch.program["layer_spacing"] = second_radius - innermost_radius
        self._membrane_batch.program["layer_count"] = band_count
        self._membrane_atmosphere: Atmosphere | None = None  # whose palette is uploaded
        self._background_batches: dict[str, Batch] = {}
        field_size = _FIELD_TEXTURE_SIZE_PIXELS, _FIELD_TEXTURE_SIZE_PIXELS
        self._field_texture = ctx.texture(field_size, dtype="f2", filter=(ctx.NEAREST, ctx.NEAREST))
        self._field_framebuffer = ctx.framebuffer(color_attachments=[self._field_texture])
        image = generate_background_image(city.seed)
        self._background_texture = ctx.texture(image.size, components=3, data=image.tobytes())

    def set_idle_forges(self, neuron_indices: Collection[int]) -> None:
        """Dim the forges in `neuron_indices`, and light the other forges."""
        self.idle_forge_indices = neuron_indices
        for quads in self._dimmable_quad_sets:
            indices = quads.rows[:, geometry.DISC_NEURON_INDEX]
            brightness = quads.rows[:, geometry.DISC_BRIGHTNESS]
            brightness[np.isin(indices, self._forge_indices)] = geometry.LIT_FORGE_BRIGHTNESS
            brightness[np.isin(indices, list(neuron_indices))] = geometry.IDLE_FORGE_BRIGHTNESS

    def draw_background(self, view: ViewUniform, haze: Color = (0, 0, 0)) -> None:
        """Add the atmosphere's backgrounds and a uniform `haze` to a cleared target."""
        self._background_texture.use(0)
        previous_blend_func, self.ctx.blend_func = self.ctx.blend_func, (self.ctx.ONE, self.ctx.ONE)
        with self.ctx.enabled_only(self.ctx.BLEND):
            for name, weight in zip(BACKGROUND_NAMES, self.atmosphere.background_weights, strict=True):
                if weight:
                    batch = self._get_background_batch(name)
                    batch.program["weight"] = weight
                    batch.program["haze"] = haze
                    batch.draw(view)
        self.ctx.blend_func = previous_blend_func

    def _get_background_batch(self, name: str) -> Batch:
        if name not in self._background_batches:
            defines = self._common_defines | {name.upper(): 1}
            batch = Batch(self.ctx, "ground_background", ("in_corners",), draws_points=False, **defines)
            batch.write_rows(FULL_VIEWPORT_QUAD)
            self._background_batches[name] = batch
        return self._background_batches[name]

    def draw_map(self, view: ViewUniform) -> None:
        """Blend bowls, dendrites, axons, discs and floor decals over the target, with premultiplied alpha."""
        ctx = self.ctx
        previous_blend_func = ctx.blend_func
        cell_lefts = range(0, int(view.width), _FIELD_TEXTURE_SIZE_PIXELS)
        cell_bottoms = range(0, int(view.height), _FIELD_TEXTURE_SIZE_PIXELS)
        with ctx.enabled_only(ctx.BLEND):
            ctx.blend_func = ctx.ONE, ctx.ONE_MINUS_SRC_ALPHA
            for layer in self._lower_layers:
                layer.draw(view, self.atmosphere)
            for left, bottom in product(cell_lefts, cell_bottoms):
                self._draw_membrane_cell(view, left, bottom)
            for layer in self._upper_layers:
                layer.draw(view, self.atmosphere)
        ctx.blend_func = previous_blend_func

    def _draw_membrane_cell(self, view: ViewUniform, left: int, bottom: int) -> None:
        """Sum the metaball fields of the axons and neurons in one cell, and draw their contour."""
        ctx, framebuffer = self.ctx, self._field_framebuffer
        width = int(min(_FIELD_TEXTURE_SIZE_PIXELS, view.width - left))
        height = int(min(_FIELD_TEXTURE_SIZE_PIXELS, view.height - bottom))
        cell_view = view._replace(
            x=view.x + (left + (width - view.width) / 2) / view.scale,
            y=view.y + (bottom + (height - view.height) / 2) / view.scale,
            width=width,
            height=height,
        )
        with framebuffer.activate():
            framebuffer.viewport = 0, 0, width, height
            framebuffer.clear(viewport=framebuffer.viewport)
            ctx.blend_func = ctx.ONE, ctx.ONE
            for layer in self._field_layers:
                layer.draw(cell_view, self.atmosphere)
        ctx.blend_func = ctx.ONE, ctx.ONE_MINUS_SRC_ALPHA
        self._field_texture.use(0)
        self._membrane_batch.write_rows(np.array([(left, bottom, width, height)], np.float32))
        if self.atmosphere is not self._membrane_atmosphere:
            self._membrane_atmosphere = self.atmosphere
            _upload_palette(self._membrane_batch, self.atmosphere)
        self._membrane_batch.draw(view)
