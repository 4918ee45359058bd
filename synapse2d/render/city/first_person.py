"""The first-person view: the ground in perspective, with the city's sprites as billboards."""

import math

import numpy as np
lazy from arcade.gl import Context

from synapse2d.city.model import DIRECTION_COUNT, RADIANS_PER_DIRECTION, TOWARD_VIEWER
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.batch import FULL_VIEWPORT_QUAD, Batch, FloatRows
from synapse2d.graphics.tile_cache import TileCache
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.render.city import sprite_instances as sprites
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.render.city.sprite_atlas import WHOLE_BODY_MAX_SCALE, SpriteAtlas
from synapse2d.render.city.sprite_instances import FurnitureSprites
from synapse2d.rig.atlas_archive import STRIP_LAYOUT

_VIEW_DISTANCE_UNITS = 22.0
_FLOOR_PIXELS_PER_UNIT = 20.0
_MAX_REDRAWN_PIXELS_PER_FRAME = 3e4
_EYE_HEIGHT_UNITS = 1.45
_HORIZON_HEIGHT_FRACTION = 0.16  # above the center, relative to the viewport's height
_FOCAL_LENGTH_FRACTION = 0.62  # relative to the viewport's width
_TURN_RATE_PER_SECOND = 6.0
_SPRITE_VIEW_DIRECTION = 2  # the sprites are baked for a viewer who looks along +y
_SPRITE_SIZE_FACTOR = 1.08
_MIN_DEPTH_UNITS = 0.1
_NEAR_PLANE_UNITS = 0.55
_NEAR_FADE_UNITS, _FAR_FADE_UNITS = 0.25, 7
_SIDE_CULLING_MARGIN_UNITS = 2


class FirstPersonView:
    def __init__(
        self,
        ctx: Context,
        atlas: SpriteAtlas,
        crowd: CrowdRenderData,
        furniture: FurnitureSprites,
        ground_renderer: GroundRenderer,
    ) -> None:
        self._atlas = atlas
        self._crowd = crowd
        self._furniture = furniture
        self._ground_renderer = ground_renderer
        floor_width = 2 * _VIEW_DISTANCE_UNITS * _FLOOR_PIXELS_PER_UNIT
        self._floor_tiles = TileCache(ctx, (floor_width, floor_width * GROUND_SCALE), self._draw_floor_tile)
        self._floor_tiles.reset(_FLOOR_PIXELS_PER_UNIT)
        self._floor_cache_key: tuple[object, ...] = ()
        self._floor_batch = Batch(ctx, "first_person", ("in_corners",))
        self._floor_batch.write_rows(FULL_VIEWPORT_QUAD)
        self._sprite_batch = sprites.create_sprite_batch(ctx)
        self._eye_position = 0.0, 0.0, _EYE_HEIGHT_UNITS
        self._heading_radians = 0.0
        self._last_update_time = -math.inf

    def update_camera(self, token_id: int, row: int) -> None:
        """Ease the heading toward the agent's direction, and cache the floor around it."""
        session = self._crowd.session
        x, y, z = session.get_position(token_id) or (0, 0, 0)
        is_selected = token_id == session.selection.selected_token_id
        direction = TOWARD_VIEWER if is_selected else int(self._crowd.frame.direction[row])
        decay = math.exp(-_TURN_RATE_PER_SECOND * abs(session.time - self._last_update_time))
        turn_fraction = 1 if session.display_options.reduced_motion else 1 - decay
        heading_error = math.remainder(direction * RADIANS_PER_DIRECTION - self._heading_radians, math.tau)
        self._heading_radians += heading_error * turn_fraction
        self._last_update_time = session.time
        self._eye_position = x, y, z + _EYE_HEIGHT_UNITS
        cache_key = self._ground_renderer.atmosphere, self._ground_renderer.idle_forge_indices
        if cache_key != self._floor_cache_key:
            self._floor_cache_key = cache_key
            self._floor_tiles.invalidate()
        self._floor_tiles.redraw_stale_tiles(_MAX_REDRAWN_PIXELS_PER_FRAME)
        self._floor_tiles.fill_bounds(
            ViewBounds(x, y * GROUND_SCALE, _VIEW_DISTANCE_UNITS, _VIEW_DISTANCE_UNITS * GROUND_SCALE)
        )

    def draw(self, row: int, width: int, height: int) -> None:
        crowd = self._crowd
        x, y, z = self._eye_position
        focal_length = _FOCAL_LENGTH_FRACTION * width
        horizon_y = _HORIZON_HEIGHT_FRACTION * height
        view = ViewUniform(0, 0, 1, crowd.session.time - crowd.frame.start, width, height)
        program = self._floor_batch.program
        program["forward"] = math.cos(self._heading_radians), math.sin(self._heading_radians)
        program["focal_length"] = focal_length
        program["horizon_y"] = horizon_y
        program["horizon_color"] = self._ground_renderer.atmosphere.horizon
        program["zenith_color"] = self._ground_renderer.atmosphere.zenith
        program["eye_height"] = z
        program["view_distance"] = _VIEW_DISTANCE_UNITS
        program["uv_transform"] = self._floor_tiles.get_uv_transform(x, y * GROUND_SCALE, 1)
        self._floor_tiles.texture.use(0)
        self._floor_batch.draw(view)
        rows = self._build_billboards(row, focal_length, horizon_y)
        sprites.write_sprites(self._sprite_batch, self._atlas, rows, rows[:, sprites.SIZE])
        self._atlas.bind_textures()
        self._sprite_batch.draw(view)

    def _draw_floor_tile(self, view: ViewUniform) -> None:
        self._ground_renderer.draw_background(view)
        self._ground_renderer.draw_map(view)

    def _build_billboards(self, viewer_row: int, focal_length: float, horizon_y: float) -> FloatRows:
        """Return the visible agents and props in pixel coordinates, sorted from back to front."""
        atlas, crowd, furniture = self._atlas, self._crowd, self._furniture
        session, frame = crowd.session, crowd.frame
        eye_x, eye_y, _ = self._eye_position
        bounds = ViewBounds(eye_x, eye_y, _VIEW_DISTANCE_UNITS, _VIEW_DISTANCE_UNITS)
        crowd_rows = bounds.find_points_inside(frame.after, 0)
        crowd_rows = crowd_rows[crowd_rows != viewer_row]
        agent_count = len(crowd_rows)
        prop_indices = bounds.find_points_inside(furniture.ground_positions, 0)
        prop_positions = np.pad(furniture.ground_positions[prop_indices], ((0, 0), (0, 1)))
        dx, dy, dz = (np.vstack((session.get_positions()[crowd_rows], prop_positions)) - self._eye_position).T
        cos, sin = math.cos(self._heading_radians), math.sin(self._heading_radians)
        depths = dx * cos + dy * sin
        lateral_offsets = dx * sin - dy * cos

        # Rotate each sprite by the bearing from which the agent sees it.
        bearings = np.arctan2(dy, dx) / RADIANS_PER_DIRECTION
        rotations = np.round(_SPRITE_VIEW_DIRECTION - bearings).astype(np.intp)
        agent_rows = sprites.build_agent_sprites(atlas.whole_body_strips, crowd, crowd_rows).rows
        directions = (frame.direction[crowd_rows] + rotations[:agent_count]) % DIRECTION_COUNT
        strip_indices = crowd.get_styled_clips(crowd_rows), directions, STRIP_LAYOUT
        is_near = depths[:agent_count, None] * WHOLE_BODY_MAX_SCALE < focal_length
        agent_rows[:, sprites.STRIP] = np.where(
            is_near, atlas.part_strips[strip_indices], atlas.whole_body_strips[strip_indices]
        )
        prop_rows = furniture.build_sprites(prop_indices, frame.start, session.world.period).rows
        directions = (furniture.directions[prop_indices] + rotations[agent_count:]) % DIRECTION_COUNT
        prop_rows[:, sprites.STRIP] = furniture.strips[prop_indices, directions, STRIP_LAYOUT]

        rows = np.vstack((agent_rows, prop_rows))
        scales = focal_length / np.maximum(depths, _MIN_DEPTH_UNITS)
        positions = np.stack((lateral_offsets * scales, horizon_y + dz * scales), 1)
        rows[:, sprites.START_POSITION] = rows[:, sprites.END_POSITION] = positions
        rows[:, sprites.SIZE] *= scales * _SPRITE_SIZE_FACTOR
        near_opacities = (depths - _NEAR_PLANE_UNITS) / _NEAR_FADE_UNITS
        far_opacities = (_VIEW_DISTANCE_UNITS - np.hypot(depths, lateral_offsets)) / _FAR_FADE_UNITS
        rows[:, sprites.OPACITY] *= np.clip(np.minimum(near_opacities, far_opacities), 0, 1)
        is_in_frustum = np.abs(lateral_offsets) < depths + _SIDE_CULLING_MARGIN_UNITS
        is_visible = (rows[:, sprites.OPACITY] > 0) & is_in_frustum
        order = np.argsort(-depths - np.pad(furniture.depth_biases[prop_indices], (agent_count, 0)))
        return rows[order[is_visible[order]]]
