"""What changes with the theme and with real work: the ground, the forges and the tree."""

import math
from datetime import datetime

import numpy as np
lazy from arcade.gl import Context

from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.render.city.ambient_lights import build_embers
from synapse2d.render.city.atmosphere import get_atmosphere
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.forge_activity import ForgeActivity
from synapse2d.render.city.ground_cache import GroundCache
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.render.city.light_instances import NO_LIGHTS
from synapse2d.render.city.sprite_instances import FurnitureSprites
from synapse2d.render.city.tick_prefetcher import TickPrefetcher
from synapse2d.render.city.tree_layer import TreeLayer, build_bud_lights, is_tree_visible

_CHIMNEY_CULLING_MARGIN_UNITS = 10
_FORGE_CHECK_INTERVAL_SECONDS = 0.35
_TERMINAL_MIN_SCALE = 4.0  # below this, a terminal's screen is too small to be worth a redraw


class Scenery:
    def __init__(
        self,
        ctx: Context,
        crowd: CrowdRenderData,
        ground_renderer: GroundRenderer,
        furniture: FurnitureSprites,
    ) -> None:
        self._crowd = crowd
        self._ground_renderer = ground_renderer
        self._furniture = furniture
        self._forge_activity = ForgeActivity(crowd.session.world.city)
        self._stale_bounds: set[ViewBounds] = set()
        self._ground_cache: GroundCache | None = None
        self._is_ground_cache_current = False
        self._forge_check_time = math.inf
        self._embers = TickPrefetcher(build_embers)
        self.tree_layer = TreeLayer(ctx, crowd)
        self.follows_local_time = False  # only in the window; elsewhere, the `auto` theme is night

    def rebuild(self, bounds: ViewBounds, logical_scale: float, *, is_overview: bool) -> FloatRows:
        """Apply the crowd's current frame, and return the lights to draw above the sprites."""
        session, frame, forges = self._crowd.session, self._crowd.frame, self._forge_activity
        options = session.display_options
        local_hour = None
        if self.follows_local_time:
            now = datetime.now()
            local_hour = now.hour + now.minute / 60
        atmosphere = self._ground_renderer.atmosphere = get_atmosphere(options.theme, local_hour)
        self._is_ground_cache_current = False
        # The ground cache holds the terminals only in the overview. A loop's last frame must match its first.
        is_loop = bool(session.world.period)
        if is_loop or not 0 < frame.start - self._forge_check_time < _FORGE_CHECK_INTERVAL_SECONDS:
            self._forge_check_time = frame.start
            self._update_forges(
                shows_terminals=is_overview and (logical_scale > _TERMINAL_MIN_SCALE or is_loop)
            )
        self.tree_layer.rebuild(bounds, atmosphere, is_overview=is_overview)

        lights = [NO_LIGHTS]
        if is_tree_visible(session.world.city, bounds):
            lights.append(build_bud_lights(session.world.city, frame, self._crowd.colors.gold, logical_scale))
        chimneys = forges.lit_chimney_positions
        chimneys = chimneys[bounds.find_points_inside(chimneys, _CHIMNEY_CULLING_MARGIN_UNITS)]
        if len(chimneys) and not is_overview and not options.reduced_motion:
            lights.append(self._embers.get_rows(frame.start, chimneys.tolist(), session.world.period))
        return np.concatenate(lights)

    def _update_forges(self, *, shows_terminals: bool) -> None:
        forges = self._forge_activity
        changed_bounds = forges.update(self._crowd.frame, includes_terminals=shows_terminals)
        if changed_bounds is not None:
            self._stale_bounds.update(changed_bounds)
            self._ground_renderer.set_idle_forges(forges.dark_neuron_indices)
            self._furniture.set_unlit_props(forges.is_prop_unlit)

    def update_ground_cache(self, ground_cache: GroundCache) -> None:
        """Pass on the weather and the stale areas, once after each rebuild."""
        if ground_cache is not self._ground_cache:
            self._ground_cache = ground_cache
            self._stale_bounds.clear()  # a new cache was drawn after these changes
        elif self._is_ground_cache_current:
            return
        self._is_ground_cache_current = True
        session = self._crowd.session
        time = 0 if session.display_options.reduced_motion else session.world.frame.start
        ground_cache.update_weather(time, session.world.period)
        while self._stale_bounds:
            ground_cache.invalidate(self._stale_bounds.pop())
