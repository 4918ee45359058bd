"""Draws the central tree, and builds the lights of its buds."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
lazy from arcade.gl import Context

from synapse2d.city.model import City
from synapse2d.core.color import Color
from synapse2d.core.easing import clamp
from synapse2d.graphics.batch import Batch, FloatRows
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.life.frame import Frame
from synapse2d.life.tree_buds import CLIMB_SECONDS
from synapse2d.render.city.atmosphere import NIGHT, Atmosphere
from synapse2d.render.city.crowd_render_data import WORKING_PRESENCE, CrowdRenderData
from synapse2d.render.city.detail_levels import OVERVIEW_MAX_SCALE
from synapse2d.render.city.light_instances import (
    NO_LIGHTS,
    TICK_ENDPOINTS_SECONDS,
    build_lights,
    interpolate_paths,
)
from synapse2d.render.city.tree_geometry import (
    CROWN_BOUNDS,
    TREE_ATTRIBUTES,
    TREE_BOUNDS,
    TreeGeometry,
    build_tree,
)

_GLASS_CIRCLE_COUNT = 8
_CHEST_HEIGHT_UNITS = 0.9
# The radius in units and the strength of the glass around an agent.
_ACTIVE_AGENT_GLASS, _MARKED_AGENT_GLASS = (6.0, 1.0), (3.4, 0.9)
_NO_GLASS = (0.0,) * 4 * _GLASS_CIRCLE_COUNT

_MIN_FOLIAGE_PIXELS_PER_UNIT = 13.5
_MAX_FOLIAGE_OCTAVE = 2
_FOLIAGE_FADE_SCALE, _FOLIAGE_MAX_SCALE = 18.0, 23.0  # must match tree_glass.glsl

_CROWN_CLIMB_PROGRESS = 0.65, 0.85  # between these, a climbing light enters the crown
_BUD_FADE_SECONDS = 2.0
_BUD_FLARE_SECONDS = 1.2
# The lights of one bud. Columns: the radius in units, the intensity, the minimum radius in pixels, and the
# delay in seconds, which forms a tail during the climb.
_BUD_LIGHTS = np.array(
    [(1.6, 0.9, 5, 0), (0.6, 1.2, 2, 0.14), (0.7, 1.6, 2.5, 0.07), (0.9, 3.0, 3.2, 0), (0.55, 2.6, 1.6, 0)]
)
# By row of _BUD_LIGHTS. A negative value saturates the halo, which would turn gray over blue leaves.
_BUD_WHITENESS = np.array([[-1.2], [0], [0], [0], [0.8]])


def is_tree_visible(city: City, bounds: ViewBounds) -> bool:
    return (
        bool(city.tree_roots)
        and abs(bounds.x - TREE_BOUNDS.x) < bounds.half_width + TREE_BOUNDS.half_width
        and abs(bounds.y - TREE_BOUNDS.y) < bounds.half_height + TREE_BOUNDS.half_height
    )


def build_bud_lights(city: City, frame: Frame, color: Color, logical_scale: float) -> FloatRows:
    """Return the lights that climb the tree, and those that have reached their buds.

    Lights in the crown fade with the foliage, so that none floats over a room in a close view.
    """
    buds = [bud for bud in frame.buds if bud.start <= frame.start]
    if not buds:
        return NO_LIGHTS
    indices, start_times, end_times = np.array(buds).repeat(len(_BUD_LIGHTS), 0).T
    radii, intensities, min_radii, delays = np.tile(_BUD_LIGHTS, (len(buds), 1)).T
    times = frame.start + TICK_ENDPOINTS_SECONDS
    ages = times - start_times - delays
    paths = build_tree(city.tree_roots).bud_paths
    starts, ends = interpolate_paths(paths, indices.astype(np.intp), ages / CLIMB_SECONDS)
    foliage_fade = clamp((logical_scale - _FOLIAGE_FADE_SCALE) / (_FOLIAGE_MAX_SCALE - _FOLIAGE_FADE_SCALE))
    crown_weights = np.interp(ages / CLIMB_SECONDS, _CROWN_CLIMB_PROGRESS, (0, 1))
    intensities = intensities * (1 - foliage_fade * crown_weights)
    start_intensity, end_intensity = intensities * np.clip((end_times - times) / _BUD_FADE_SECONDS, 0, 1)
    start_radii, end_radii = radii * (
        1 + np.sin(np.pi * np.clip((ages - CLIMB_SECONDS) / _BUD_FLARE_SECONDS, 0, 1))
    )
    rows = build_lights(
        starts,
        ends,
        np.outer(start_radii, (1, 0)),
        start_radii,
        np.tile(np.maximum(0, color + (1 - np.array(color)) * _BUD_WHITENESS), (len(buds), 1)),
        intensity=start_intensity,
        end_intensity=end_intensity,
        min_radius_pixels=min_radii,
        shadow_opacity=1,
        growth=end_radii / start_radii - 1,
    )
    return rows[start_intensity > 0]


class TreeLayer:
    """The foliage is a cached image, because thousands of quads are slow in software.

    Nothing is created until `preload`, or until the tree first comes into view.
    """

    def __init__(self, ctx: Context, crowd: CrowdRenderData) -> None:
        self._ctx = ctx
        self._crowd = crowd
        self._city = crowd.session.world.city
        self._is_visible = False
        self._atmosphere = NIGHT
        self._glass_values: list[float] = []
        self._uploaded_uniforms: tuple[object, ...] = ()
        self._foliage_cache_key: tuple[object, ...] = ()

    def rebuild(self, bounds: ViewBounds, atmosphere: Atmosphere, *, is_overview: bool) -> None:
        """In the overview the tree is part of the ground cache, so this layer draws nothing."""
        self._atmosphere = atmosphere
        self._is_visible = not is_overview and is_tree_visible(self._city, bounds)
        if self._is_visible:
            values = [value for circle in self._list_glass_circles() for value in circle]
            self._glass_values = [*values, *_NO_GLASS][: len(_NO_GLASS)]
            self._upload_uniforms(self._glass_values)

    def update_foliage(self, view: ViewUniform) -> None:
        """Redraw the foliage's image if it is visible and stale. This may change the bound framebuffer."""
        if not self._has_foliage(view):
            return
        # Mipmapped sampling is slow in software, so each octave of the zoom has its own image.
        octave = max(0, math.ceil(math.log2(view.scale / _MIN_FOLIAGE_PIXELS_PER_UNIT)))
        scale = _MIN_FOLIAGE_PIXELS_PER_UNIT * 2 ** min(octave, _MAX_FOLIAGE_OCTAVE)
        if self._foliage_cache_key == (self._atmosphere, scale):
            return
        self._foliage_cache_key = self._atmosphere, scale
        ctx = self._ctx
        x, y, half_width, half_height = CROWN_BOUNDS
        size = round(2 * half_width * scale), round(2 * half_height * scale)
        self._foliage_texture = ctx.texture(size)
        framebuffer = ctx.framebuffer(color_attachments=[self._foliage_texture])
        self._upload_uniforms(_NO_GLASS)
        with framebuffer.activate():
            framebuffer.clear()
            image_view = ViewUniform(x, y, scale, 0, *size, pixel_ratio=scale)
            self._batch.draw(image_view, start_row=self._geometry.first_foliage_row)
        self._upload_uniforms(self._glass_values)

    def preload(self) -> None:
        """Build the geometry and compile the shaders, by drawing a part of the tree into the bound target."""
        if self._city.tree_roots:
            view = ViewUniform(CROWN_BOUNDS.x, CROWN_BOUNDS.y, 1, 0, *self._ctx.active_framebuffer.size)
            self._batch.draw(view)
            self._foliage_batch.draw(view)

    def draw_below_sprites(self, view: ViewUniform) -> None:
        if self._is_visible:
            self._batch.draw(view, stop_row=self._geometry.behind_row_count)

    def draw_above_sprites(self, view: ViewUniform) -> None:
        if self._is_visible:
            self._batch.draw(view, self._geometry.behind_row_count, self._geometry.first_foliage_row)
        if self._has_foliage(view):
            self._foliage_texture.use(0)
            self._foliage_batch.draw(view)

    def draw_into_ground(self, view: ViewUniform) -> None:
        if view.logical_scale < OVERVIEW_MAX_SCALE and is_tree_visible(
            self._city, ViewBounds.from_view(view)
        ):
            self._upload_uniforms(_NO_GLASS)
            self._batch.draw(view)

    def _has_foliage(self, view: ViewUniform) -> bool:
        return self._is_visible and view.logical_scale < _FOLIAGE_MAX_SCALE

    @cached_property
    def _geometry(self) -> TreeGeometry:
        return build_tree(self._city.tree_roots)

    @cached_property
    def _batch(self) -> Batch:
        batch = Batch(self._ctx, "tree", TREE_ATTRIBUTES, GLASS_CIRCLE_COUNT=_GLASS_CIRCLE_COUNT)
        batch.write_rows(self._geometry.rows)
        return batch

    @cached_property
    def _foliage_batch(self) -> Batch:
        batch = Batch(self._ctx, "tree_foliage", ("in_corners",), GLASS_CIRCLE_COUNT=_GLASS_CIRCLE_COUNT)
        batch.program["image_bounds"] = CROWN_BOUNDS
        batch.write_rows(self._geometry.foliage_cells)
        return batch

    def _upload_uniforms(self, glass_values: Sequence[float]) -> None:
        if self._uploaded_uniforms == (glass_values, self._atmosphere):
            return
        self._uploaded_uniforms = glass_values, self._atmosphere
        program = self._batch.program
        program["glass_circles"] = self._foliage_batch.program["glass_circles"] = glass_values
        program["bark_color"] = self._atmosphere.bark
        program["inner_leaf_color"] = self._atmosphere.inner_leaf
        program["outer_leaf_color"] = self._atmosphere.outer_leaf

    def _list_glass_circles(self) -> list[tuple[float, ...]]:
        """Return a circle for each active agent, then for each pinned or working agent behind the crown."""
        crowd = self._crowd
        session = crowd.session
        hidden_rows = CROWN_BOUNDS.find_points_inside(crowd.end_positions, 0)
        is_marked = crowd.frame.presence[hidden_rows] == WORKING_PRESENCE
        is_marked |= np.isin(crowd.frame.token_ids[hidden_rows], list(session.pinned_token_ids))
        active_rows = {session.get_row(token_id) for token_id in crowd.active_token_ids}
        glass_by_row = [(row, _ACTIVE_AGENT_GLASS) for row in active_rows if row is not None]
        glass_by_row += [(row, _MARKED_AGENT_GLASS) for row in hidden_rows[is_marked].tolist()]
        return [
            (crowd.end_positions.item(row, 0), crowd.end_positions.item(row, 1) + _CHEST_HEIGHT_UNITS, *glass)
            for row, glass in glass_by_row
        ]
