"""Agents and furniture, sorted by depth into one batch."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from arcade.gl import Context

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.life.gaze import Gaze
from synapse2d.render.city import sprite_instances as sprites
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.detail_levels import ACCESSORY_MIN_SCALE
from synapse2d.render.city.gaze_occlusion import compute_occluder_fades
from synapse2d.render.city.sprite_atlas import WHOLE_BODY_MAX_SCALE, SpriteAtlas
from synapse2d.render.city.sprite_instances import FurnitureSprites, SpriteGroup

_MIN_VISIBLE_OPACITY = 0.01
_AGENT_CENTER_HEIGHT_UNITS = 1.1
_AGENT_CULLING_MARGIN_UNITS = 1.7  # from that center; includes a hat and one tick of motion
_DISTANT_BRIGHTNESS_PER_SCALE = 0.07  # offsets the dark joints and outline that minification mixes in
_LOADED_TEXELS_PER_REPAINT_PIXEL = 6  # loading a texel is cheaper than painting a pixel of the ground
_FAST_ZOOM_LOG_CHANGE = 0.04  # between rebuilds
_OUTLINE_WIDTH_PIXELS = 1.6
_OUTLINE_DIRECTIONS = np.array(
    [(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4], np.float32
)


class RigInsertion(NamedTuple):
    """The gazing agent in `crowd_row` is drawn before `batch_row` of the sprite batch."""

    batch_row: int
    crowd_row: int


class SpriteLayer:
    def __init__(
        self, ctx: Context, atlas: SpriteAtlas, crowd: CrowdRenderData, furniture: FurnitureSprites
    ) -> None:
        self._atlas = atlas
        self._crowd = crowd
        self._furniture = furniture
        self.batch = sprites.create_sprite_batch(ctx)
        self.rig_insertions: list[RigInsertion] = []
        self._previous_scale = 1.0

    def clear(self) -> None:
        """Remove every sprite. Gazing agents are still drawn."""
        self.batch.clear()
        self.rig_insertions = [RigInsertion(0, row) for row in self._crowd.gazes_by_row]

    def rebuild(self, view: ViewUniform, bounds: ViewBounds, max_repaint_pixels: float = math.inf) -> None:
        """Images beyond the budget that `max_repaint_pixels` implies stay blurry until a later rebuild."""
        crowd = self._crowd
        world_positions = crowd.frame.after
        groups = self._build_groups(view, bounds)
        rows, depths, extents = (np.concatenate(arrays) for arrays in zip(*groups, strict=True))
        order = np.argsort(-depths, kind="stable")
        rows, depths, extents = rows[order], depths[order], extents[order]
        self.rig_insertions = []
        for crowd_row in sorted(crowd.gazes_by_row, key=lambda row: -world_positions[row, 1]):
            gaze = crowd.gazes_by_row[crowd_row]
            agent_depth = sprites.compute_gazing_agent_depth(gaze, world_positions[crowd_row])
            behind_count = int(np.searchsorted(-depths, -agent_depth))
            _mark_occluders(rows[behind_count:], extents[behind_count:], crowd.end_positions[crowd_row], gaze)
            batch_row = int(rows[:behind_count, sprites.PIECES_PER_FRAME].sum())
            self.rig_insertions.append(RigInsertion(batch_row, crowd_row))
        self.rig_insertions.sort(key=lambda insertion: insertion.batch_row)
        max_texel_count = self._compute_texel_budget(view.scale, max_repaint_pixels)
        sprites.write_sprites(self.batch, self._atlas, rows, view.scale, max_texel_count)
        self._previous_scale = view.scale

    def _compute_texel_budget(self, scale: float, max_repaint_pixels: float) -> float:
        if max_repaint_pixels == math.inf or not self.batch.row_count:
            return math.inf
        # The middle distance shows the most images, and a fast zoom passes it within a few frames.
        is_fast_zoom = abs(math.log(scale / self._previous_scale)) > _FAST_ZOOM_LOG_CHANGE
        if is_fast_zoom and scale <= WHOLE_BODY_MAX_SCALE:
            return 0
        return _LOADED_TEXELS_PER_REPAINT_PIXEL * max_repaint_pixels

    def _build_groups(self, view: ViewUniform, bounds: ViewBounds) -> list[SpriteGroup]:
        atlas, crowd, furniture = self._atlas, self._crowd, self._furniture
        session = crowd.session
        strips, brightness = atlas.whole_body_strips, 1.0
        if view.logical_scale < ACCESSORY_MIN_SCALE:
            strips = atlas.distant_strips
            brightness += _DISTANT_BRIGHTNESS_PER_SCALE * (ACCESSORY_MIN_SCALE - view.logical_scale)
        elif view.scale > WHOLE_BODY_MAX_SCALE:
            strips = atlas.part_strips
        has_sprite = crowd.opacities > _MIN_VISIBLE_OPACITY
        has_sprite[list(crowd.gazes_by_row)] = False
        foot_bounds = bounds._replace(y=bounds.y - _AGENT_CENTER_HEIGHT_UNITS)
        visible_rows = foot_bounds.find_points_inside(crowd.end_positions, _AGENT_CULLING_MARGIN_UNITS)
        groups = [
            sprites.build_agent_sprites(strips, crowd, visible_rows[has_sprite[visible_rows]], brightness),
            furniture.build_sprites(furniture.find_visible(bounds), crowd.frame.start, session.world.period),
        ]
        hovered_row = session.get_row(session.selection.hovered_token_id)
        if hovered_row is not None and has_sprite[hovered_row]:
            agent = sprites.build_agent_sprites(strips, crowd, np.array([hovered_row]))
            offsets = _OUTLINE_DIRECTIONS * (_OUTLINE_WIDTH_PIXELS * view.pixel_ratio / view.scale)
            outline = SpriteGroup(
                rows=sprites.build_silhouettes(agent.rows, offsets, crowd.colors.white),
                depths=agent.depths.repeat(len(offsets)),
                extents=agent.extents.repeat(len(offsets), 0),
            )
            groups.insert(0, outline)
        return groups


def _mark_occluders(
    rows: FloatRows, extents: NDArray[np.float32], agent_position: NDArray[np.float32], gaze: Gaze
) -> None:
    """Set OCCLUDER_FADE in the `rows` that cover the agent, so that they turn transparent during its gaze."""
    fade = compute_occluder_fades(
        rows[:, sprites.START_POSITION], rows[:, sprites.END_POSITION], extents, agent_position
    )
    if gaze.seat_exit:  # the agent's own seat stays, since it hides only the legs and may hold another agent
        seat = gaze.seat_exit.seat
        seat_position = np.array((seat.x, seat.y * GROUND_SCALE), np.float32)
        fade[(rows[:, sprites.START_POSITION] == seat_position).all(1)] = 0
    rows[:, sprites.OCCLUDER_FADE] = np.maximum(rows[:, sprites.OCCLUDER_FADE], fade)
