"""Draws a game session's city, layer by layer. The window, `shot` and `record` all use this renderer."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

lazy from arcade.gl import Context, Framebuffer

from synapse2d.core.easing import smoothstep
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.graphics import compat
from synapse2d.graphics.batch import Batch
from synapse2d.graphics.bloom import Bloom
from synapse2d.graphics.context import Viewport, enable_premultiplied_blending
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.detail_levels import OVERVIEW_MAX_SCALE
from synapse2d.render.city.effect_layer import EffectLayer
from synapse2d.render.city.first_person import FirstPersonView
from synapse2d.render.city.ground_cache import GroundCache
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.render.city.label_layer import LabelLayer
from synapse2d.render.city.scenery import Scenery
from synapse2d.render.city.skeletal_layer import SkeletalLayer
from synapse2d.render.city.sprite_atlas import get_sprite_atlas
from synapse2d.render.city.sprite_instances import FurnitureSprites, create_sprite_batch, write_sprites
from synapse2d.render.city.sprite_layer import SpriteLayer
from synapse2d.render.label_placement import LabelPlacer
from synapse2d.render.quality import LOW, QUALITY_PRESETS, Quality
from synapse2d.session.camera import CameraPose
from synapse2d.session.display_options import EDGE_DIRECTIONS
from synapse2d.session.game_session import GameSession
from synapse2d.theme import Theme

_CULLING_BOUNDS_FACTOR = 1.15  # batches cover more than the screen, so that a pan rarely rebuilds them
_MAX_LOG_ZOOM_CHANGE = 0.12  # a larger zoom rebuilds the batches before the tick ends
_PIXEL_SNAP_RATE_PER_SECOND = 4
_FOCUS_HEIGHT_UNITS = 0.9  # of the gaze vignette's center, above the feet
_VIGNETTE_STRENGTH = 0.45
_REDUCED_MOTION_GLOW_INTENSITY = 0.7
_PRELOAD_TARGET_SIZE = 8, 8
# A software renderer takes a slower path for all the quads near one that the viewport clips.
_GUARD_BAND_PIXELS = 256


class CityRenderer:
    """Rebuilds its batches once per tick; other frames only set the view uniform. Only reads `session`."""

    def __init__(self, ctx: Context, session: GameSession, theme: Theme, quality: str = "medium") -> None:
        self.ctx = ctx
        self.session = session
        self.theme = theme
        self.quality = QUALITY_PRESETS[quality]
        self.crowd = CrowdRenderData(session, theme.world)
        self._ground_renderer = GroundRenderer(ctx, session.world.city, theme.world)
        self._effect_layer = EffectLayer(ctx, self.crowd)
        self.atlas = get_sprite_atlas(ctx, self.quality is LOW)
        self._furniture = FurnitureSprites(self.atlas, session.world.city)
        self.scenery = Scenery(ctx, self.crowd, self._ground_renderer, self._furniture)
        self._sprite_layer = SpriteLayer(ctx, self.atlas, self.crowd, self._furniture)
        self._skeletal_layer = SkeletalLayer(ctx, self.atlas, self.crowd)
        self.label_layer = LabelLayer(ctx, self.atlas, self.crowd)
        self._pixel_ratio = 1.0
        self._pixel_snap = 1.0
        self._focus_position = 0.0, 0.0
        self._previous_pose_and_time: tuple[CameraPose, float] | None = None
        self._batch_cache_key: tuple[object, ...] = ()
        self._batch_bounds = ViewBounds(0, 0, 0, 0)
        self._batch_scale = 1.0
        self._target_cache_key: tuple[object, ...] = ()

    @property
    def label_placer(self) -> LabelPlacer:
        """The state that a frame inherits from earlier frames. A loop recording saves and restores it."""
        return self.label_layer.placer

    @label_placer.setter
    def label_placer(self, placer: LabelPlacer) -> None:
        self.label_layer.placer = placer

    def set_quality(self, quality: Quality) -> None:
        self.quality = quality

    def update_batches(self, target_size: tuple[int, int] | None = None) -> ViewUniform:
        """Rebuild any stale batches without drawing. By default, the previous pixel ratio is used."""
        session = self.session
        camera, selection, frame = session.camera, session.selection, session.world.frame
        if target_size is None:
            target_size = round(camera.width * self._pixel_ratio), round(camera.height * self._pixel_ratio)
        view = self._update_view(target_size)
        is_overview = camera.scale < OVERVIEW_MAX_SCALE
        cache_key = (
            id(frame),
            frame.start,
            selection.hovered_token_id,
            selection.selected_token_id,
            selection.followed_token_id,
            id(selection.highlighted_token_ids),
            len(session.world.gazes),
            target_size,
            view.pixel_ratio,
            is_overview,
            session.display_options.theme,
            session.hud_layout.shows_origin,
        )
        bounds = ViewBounds.from_view(view)
        has_zoomed = abs(math.log(view.scale / self._batch_scale)) > _MAX_LOG_ZOOM_CHANGE
        if cache_key != self._batch_cache_key or has_zoomed or not self._batch_bounds.contains_bounds(bounds):
            self._batch_cache_key = cache_key
            is_camera_still = view.pixel_snap == 1
            self._batch_bounds = bounds if is_camera_still else bounds.scale_extents(_CULLING_BOUNDS_FACTOR)
            self._batch_scale = view.scale
            self.crowd.refresh()
            scenery_lights = self.scenery.rebuild(
                self._batch_bounds, view.logical_scale, is_overview=is_overview
            )
            self._effect_layer.rebuild(
                view, self._batch_bounds, self.quality, self._ground_renderer.atmosphere, scenery_lights
            )
            if is_overview:
                self._sprite_layer.clear()
            else:
                self._sprite_layer.rebuild(view, self._batch_bounds, self.quality.max_repaint_pixels)
            self.label_layer.rebuild(view)
        return view

    def draw(self, target: Framebuffer, occluded_size: tuple[float, float] = (0, 0)) -> None:
        """Skip `occluded_size` logical pixels at the right and the bottom, which an opaque panel covers."""
        ctx = self.ctx
        view = self.update_batches(target.size)
        enable_premultiplied_blending(ctx)
        self._update_target_resources(view, target.size)
        self.scenery.update_ground_cache(self.ground_cache)
        self.ground_cache.update_tiles(view)
        self.scenery.tree_layer.update_foliage(view)
        (self._bloom.input_framebuffer if self._bloom else target).use()
        is_occluded = occluded_size != (0, 0)
        if is_occluded:
            width, height = target.size
            right, bottom = (max(0, int(length * view.pixel_ratio) - 1) for length in occluded_size)
            compat.set_scissor(0, bottom, max(0, width - right), height)
        if self.quality.has_background:
            ctx.disable(ctx.BLEND)
        self.ground_cache.draw(view)
        enable_premultiplied_blending(self.ctx)
        self._draw_moving_layers(view._replace(guard_band=_GUARD_BAND_PIXELS))
        if self._bloom:
            self._bloom.draw(target, view)
        self.label_layer.draw(view)
        if is_occluded:
            target.use(force=True)

    def draw_portrait(self, token_id: int, target: Framebuffer, viewport: Viewport) -> None:
        """Blend the agent's animated head and shoulders over `viewport`."""
        if (row := self._get_crowd_row(token_id)) is not None:
            _, _, width, height = viewport
            with self._bind_viewport(target, viewport):
                self.atlas.bind_textures()
                self._skeletal_layer.draw_portrait(row, width, height)

    def draw_first_person(self, token_id: int, target: Framebuffer, viewport: Viewport) -> None:
        """Fill `viewport` with the view from the agent's eyes."""
        if (row := self._get_crowd_row(token_id)) is not None:
            _, _, width, height = viewport
            self._first_person_view.update_camera(token_id, row)
            with self._bind_viewport(target, viewport):
                self._first_person_view.draw(row, width, height)

    def preload(self) -> None:
        """Load the rig, the first-person view and the tree in advance, so that no later frame stalls."""
        token_ids = self.session.world.frame.token_ids
        if len(token_ids):
            target = self.ctx.framebuffer(color_attachments=[self.ctx.texture(_PRELOAD_TARGET_SIZE)])
            with target.activate():
                self.scenery.tree_layer.preload()
                for draw_inset in (self.draw_portrait, self.draw_first_person):
                    draw_inset(token_ids.item(0), target, (0, 0, *_PRELOAD_TARGET_SIZE))

    def _update_view(self, target_size: tuple[int, int]) -> ViewUniform:
        session = self.session
        camera, options = session.camera, session.display_options
        width, height = target_size
        self._pixel_ratio = width / camera.width
        self._update_pixel_snap()
        selected_token_id = session.selection.selected_token_id
        if selected_token_id is not None and (position := session.get_position(selected_token_id)):
            x, y, z = position
            self._focus_position = x, y * GROUND_SCALE + z * HEIGHT_SCALE + _FOCUS_HEIGHT_UNITS
        focus_x, focus_y = self._focus_position
        reserved_edge_x, reserved_edge_y = EDGE_DIRECTIONS[options.reserved_edge]
        return ViewUniform(
            x=camera.x,
            y=camera.y * GROUND_SCALE,
            scale=camera.scale * self._pixel_ratio,
            tick_elapsed_seconds=session.time - session.world.frame.start,
            width=width,
            height=height,
            pixel_ratio=self._pixel_ratio,
            pixel_snap=self._pixel_snap,
            focus_x=focus_x,
            focus_y=focus_y,
            focus_strength=smoothstep(session.gaze_progress),
            vignette_strength=_VIGNETTE_STRENGTH,
            reserved_edge_x=reserved_edge_x,
            reserved_edge_y=reserved_edge_y,
            glow_intensity=_REDUCED_MOTION_GLOW_INTENSITY if options.reduced_motion else 1.0,
        )

    def _update_pixel_snap(self) -> None:
        """Move the pixel snap toward 1 while the camera is still, and toward 0 while it moves."""
        pose, time = self.session.camera.pose, self.session.time
        previous_pose, previous_time = self._previous_pose_and_time or (pose, time)
        self._previous_pose_and_time = pose, time
        change = abs(time - previous_time) * _PIXEL_SNAP_RATE_PER_SECOND
        if pose == previous_pose:
            self._pixel_snap = min(1.0, self._pixel_snap + change)
        else:
            self._pixel_snap = max(0.0, self._pixel_snap - change)

    def _update_target_resources(self, view: ViewUniform, target_size: tuple[int, int]) -> None:
        """Recreate the resources that depend on the quality or the target's size, if either has changed."""
        ctx, quality = self.ctx, self.quality
        cache_key = quality, target_size, view.pixel_ratio
        if cache_key == self._target_cache_key:
            return
        self._target_cache_key = cache_key
        self.ground_cache = GroundCache(
            ctx, self._ground_renderer, self._draw_static_furniture, quality, view
        )
        self._bloom = Bloom(ctx, target_size) if quality.has_bloom else None

    def _draw_moving_layers(self, view: ViewUniform) -> None:
        width, height, margin = int(view.width), int(view.height), int(view.guard_band)
        compat.set_viewport(-margin, -margin, width + 2 * margin, height + 2 * margin)
        self._effect_layer.draw_below_sprites(view)
        self.scenery.tree_layer.draw_below_sprites(view)
        self._draw_sprites(view)
        self.scenery.tree_layer.draw_above_sprites(view)
        self._effect_layer.draw_above_sprites(view)
        compat.set_viewport(0, 0, width, height)

    def _draw_sprites(self, view: ViewUniform) -> None:
        """Draw the sprite batch, with each gazing agent's rig inserted at its depth."""
        self.atlas.bind_textures()
        batch = self._sprite_layer.batch
        start_row = 0
        for batch_row, crowd_row in self._sprite_layer.rig_insertions:
            batch.draw(view, start_row, batch_row)
            self._skeletal_layer.draw_gazing_agent(crowd_row, view)
            start_row = batch_row
        batch.draw(view, start_row)

    @cached_property
    def _static_furniture_batch(self) -> Batch:
        return create_sprite_batch(self.ctx)

    def _draw_static_furniture(self, view: ViewUniform) -> None:
        """Draw the furniture and the tree into the ground cache, at overview scales."""
        indices = self._furniture.find_visible(ViewBounds.from_view(view))
        rows, depths, _ = self._furniture.build_sprites(indices, time=0, period_seconds=None)
        rows = rows[(-depths).argsort(kind="stable")]
        write_sprites(self._static_furniture_batch, self.atlas, rows, view.scale)
        enable_premultiplied_blending(self.ctx)
        self.atlas.bind_textures()
        self._static_furniture_batch.draw(view)
        self.scenery.tree_layer.draw_into_ground(view)

    @cached_property
    def _first_person_view(self) -> FirstPersonView:
        return FirstPersonView(self.ctx, self.atlas, self.crowd, self._furniture, self._ground_renderer)

    @contextmanager
    def _bind_viewport(self, target: Framebuffer, viewport: Viewport) -> Iterator[None]:
        target.use()
        enable_premultiplied_blending(self.ctx)
        compat.set_viewport(*viewport)
        yield
        target.use(force=True)

    def _get_crowd_row(self, token_id: int) -> int | None:
        if not self.crowd.is_current:
            self.update_batches()
        return self.session.get_row(token_id)
