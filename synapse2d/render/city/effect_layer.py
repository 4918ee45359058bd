"""Lights and shadows below and above the sprites, and the point markers of the overview."""

import numpy as np
from numpy.typing import NDArray
lazy from arcade.gl import Context

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.batch import Batch, FloatRows
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.render.city.ambient_lights import AmbientLights
from synapse2d.render.city.atmosphere import Atmosphere
from synapse2d.render.city.confetti_layer import ConfettiLayer
from synapse2d.render.city.crowd_render_data import (
    MAX_GROUNDED_HEIGHT_UNITS,
    WORKING_PRESENCE,
    CrowdRenderData,
)
from synapse2d.render.city.detail_levels import (
    MOTE_MIN_SCALE,
    OVERVIEW_MAX_SCALE,
    SHADOW_MIN_SCALE,
)
from synapse2d.render.city.event_lights import EventLights
from synapse2d.render.city.light_instances import (
    BEAM,
    LIGHT_ATTRIBUTES,
    NO_LIGHTS,
    build_lights,
    compute_motion_axes,
    find_visible_lights,
)
from synapse2d.render.city.tick_prefetcher import TickPrefetcher
from synapse2d.render.quality import Quality
lazy from synapse2d.render.city.prop_lights import build_prop_lights

_CULLING_MARGIN_UNITS = 3
_REDUCED_MOTION_SPEED_FACTOR = 0.25
_CHEST_OFFSET_UNITS = np.array((0, 0.8), np.float32)
_SHADOW_RADII_UNITS = 0.62, 0.28  # the falloff leaves a visible ellipse of about 0.9 × 0.4
_SHADOW_OPACITY = 0.95
_FULL_INTENSITY_AURA_COUNT = 60  # with more auras in view, each is dimmer
_FULL_INTENSITY_BEAM_COUNT = 80
_BEAM_BASE_OFFSET_UNITS = np.array((0, 2.15), np.float32)  # above the head
# The halo and the core of a beam: the length and the radius in units, the minimum radius in pixels, and the
# intensity.
_BEAM_PARTS = (7.0, 0.55, 5.5, 0.5), (9.0, 0.11, 1.8, 1.0)
_STAR_RADIUS_UNITS = 1.3
_RING_RADIUS_UNITS = 0.78
_RING_INTENSITY = 0.8
_MARKER_COLOR_GAIN, _MARKER_COLOR_OFFSET = 0.75, 0.3


class EffectLayer:
    def __init__(self, ctx: Context, crowd: CrowdRenderData) -> None:
        self._crowd = crowd
        ambient_lights = AmbientLights(crowd.session.world.city)
        self._signals = TickPrefetcher(ambient_lights.build_signals)
        self._motes = TickPrefetcher(ambient_lights.build_motes)
        self._event_lights = EventLights(crowd.colors)
        self._confetti = ConfettiLayer(ctx, crowd)
        self._light_batch = Batch(ctx, "light", LIGHT_ATTRIBUTES)
        self._marker_batch = Batch(ctx, "agent_marker", ("in_positions", "in_color"), draws_points=True)
        self._below_row_count = 0

    def rebuild(
        self,
        view: ViewUniform,
        bounds: ViewBounds,
        quality: Quality,
        atmosphere: Atmosphere,
        scenery_lights: FloatRows,
    ) -> None:
        crowd = self._crowd
        frame = crowd.frame
        scale = view.logical_scale
        period_seconds = crowd.session.world.period
        reduced_motion = crowd.session.display_options.reduced_motion
        speed_factor = _REDUCED_MOTION_SPEED_FACTOR if reduced_motion else 1.0
        visible_rows = bounds.find_points_inside(crowd.end_positions, _CULLING_MARGIN_UNITS)
        burst_rings, burst_sparks = self._event_lights.build_bursts(frame, bounds)
        below = [
            self._signals.get_rows(frame.start, bounds, period_seconds, speed_factor),
            self._event_lights.build_pulses(frame, bounds, speed_factor),
            burst_rings,
        ]
        above = [scenery_lights, burst_sparks]
        if frame.prop_effects:
            above.append(build_prop_lights(frame, reduced_motion=reduced_motion))
        if scale > SHADOW_MIN_SCALE:
            is_grounded = frame.after[visible_rows, 2] < MAX_GROUNDED_HEIGHT_UNITS
            below.append(self._build_shadows(visible_rows[is_grounded]))
        if quality.mote_count and scale > MOTE_MIN_SCALE and not reduced_motion:
            intensity = min(1, scale / MOTE_MIN_SCALE - 1)
            above.append(
                self._motes.get_rows(
                    frame.start, bounds, period_seconds, quality.mote_count, intensity, atmosphere
                )
            )
        working_rows = visible_rows[frame.presence[visible_rows] == WORKING_PRESENCE]
        if len(working_rows):
            below.append(self._build_auras(working_rows, scale))
            beam_rows = working_rows[~frame.is_streak[working_rows]]
            halos, *cores = self._build_beams(beam_rows, scale, quality.beam_length_factor)
            below.append(halos)  # above the sprites, they would hide the faces of the workers behind
            above += cores
        streak_rows = visible_rows[frame.is_streak[visible_rows]]
        if len(streak_rows):
            above.append(self._build_streaks(streak_rows))
        below.append(self._build_selection_rings())
        self._confetti.rebuild(view, bounds)
        lights = np.concatenate(below + above)
        visible_indices = find_visible_lights(lights, bounds, scale)
        self._below_row_count = int(visible_indices.searchsorted(sum(map(len, below))))
        self._light_batch.write_rows(lights.take(visible_indices, 0))
        if scale < OVERVIEW_MAX_SCALE:
            self._marker_batch.write_rows(self._build_markers(visible_rows))
        else:
            self._marker_batch.clear()

    def draw_below_sprites(self, view: ViewUniform) -> None:
        self._light_batch.draw(view, stop_row=self._below_row_count)
        self._marker_batch.draw(view)

    def draw_above_sprites(self, view: ViewUniform) -> None:
        self._light_batch.draw(view, start_row=self._below_row_count)
        self._confetti.draw(view)

    def _build_shadows(self, rows: NDArray[np.intp]) -> FloatRows:
        crowd = self._crowd
        major_radius, minor_radius = _SHADOW_RADII_UNITS
        return build_lights(
            *crowd.get_tick_positions(rows),
            major_axis=(major_radius, 0),
            minor_radius=minor_radius,
            color=0,
            intensity=crowd.opacities[rows] * (1 - crowd.occluder_fades[rows]),
            shadow_opacity=_SHADOW_OPACITY,
        )

    def _build_auras(self, rows: NDArray[np.intp], scale: float) -> FloatRows:
        """Return a glow under each working agent, which is brighter and rounder in the overview."""
        crowd = self._crowd
        overview_weight = min(1.0, OVERVIEW_MAX_SCALE / scale)
        crowding_factor = min(1.0, (_FULL_INTENSITY_AURA_COUNT / len(rows)) ** 0.5)
        return build_lights(
            *crowd.get_tick_positions(rows),
            major_axis=(1.5 - 0.6 * overview_weight, 0),
            minor_radius=0.75,
            color=crowd.colors.gold,
            intensity=crowd.opacities[rows]
            * (1 - crowd.occluder_fades[rows])
            * (0.5 + 0.4 * overview_weight)
            * crowding_factor,
            min_radius_pixels=8,
        )

    def _build_beams(self, rows: NDArray[np.intp], scale: float, length_factor: float) -> list[FloatRows]:
        """Return the halos and the cores of the working agents' beams and, in the overview, their stars."""
        crowd = self._crowd
        starts, ends = crowd.get_tick_positions(rows)
        crowding_factor = min(1.0, (_FULL_INTENSITY_BEAM_COUNT / max(1, len(rows))) ** 0.5)
        intensities = crowd.opacities[rows] * crowding_factor
        lights = [
            build_lights(
                starts + _BEAM_BASE_OFFSET_UNITS,
                ends + _BEAM_BASE_OFFSET_UNITS,
                major_axis=(0, length * length_factor),
                minor_radius=radius,
                color=crowd.colors.gold,
                intensity=intensities * intensity,
                min_radius_pixels=min_radius_pixels,
                ring_radius=BEAM,
            )
            for length, radius, min_radius_pixels, intensity in _BEAM_PARTS
        ]
        if scale < OVERVIEW_MAX_SCALE:
            stars = build_lights(
                starts + _CHEST_OFFSET_UNITS,
                ends + _CHEST_OFFSET_UNITS,
                major_axis=(_STAR_RADIUS_UNITS, 0),
                minor_radius=_STAR_RADIUS_UNITS,
                color=crowd.colors.presence["working"],
                intensity=intensities,
                min_radius_pixels=4.5,
            )
            lights.append(stars)
        return lights

    def _build_streaks(self, rows: NDArray[np.intp]) -> FloatRows:
        """Return a head and a tail for each agent that travels as a light."""
        crowd = self._crowd
        starts = crowd.start_positions[rows] + _CHEST_OFFSET_UNITS
        ends = crowd.end_positions[rows] + _CHEST_OFFSET_UNITS
        tick_distances = np.hypot(*(ends - starts).T)
        tail_axes = compute_motion_axes(starts, ends, length=0.7 + 0.6 * tick_distances)
        tails = build_lights(
            starts - tail_axes / 2,
            ends - tail_axes / 2,
            major_axis=tail_axes,
            minor_radius=0.25,
            color=crowd.colors.gold,
            min_radius_pixels=2,
        )
        heads = build_lights(
            starts,
            ends,
            major_axis=compute_motion_axes(starts, ends, length=0.8),
            minor_radius=0.55,
            color=crowd.colors.presence["working"],
            intensity=2,
            min_radius_pixels=4,
        )
        return np.concatenate((tails, heads))

    def _build_selection_rings(self) -> FloatRows:
        """Return a ring on the floor around each pinned, hovered, followed or selected agent."""
        crowd = self._crowd
        session = crowd.session
        colors_by_token_id = dict.fromkeys(session.pinned_token_ids, crowd.colors.gold) | dict.fromkeys(
            crowd.active_token_ids, crowd.colors.cyan
        )
        colors_by_row = {
            row: color
            for token_id, color in colors_by_token_id.items()
            if (row := session.get_row(token_id)) is not None
        }
        if not colors_by_row:
            return NO_LIGHTS
        rows = list(colors_by_row)
        return build_lights(
            crowd.start_positions[rows],
            crowd.end_positions[rows],
            major_axis=(_RING_RADIUS_UNITS, 0),
            minor_radius=_RING_RADIUS_UNITS * GROUND_SCALE,
            color=list(colors_by_row.values()),
            intensity=_RING_INTENSITY * crowd.frame.opacity[rows],
            min_radius_pixels=4.5,
            ring_radius=0.88,
        )

    def _build_markers(self, rows: NDArray[np.intp]) -> FloatRows:
        crowd = self._crowd
        colors = _MARKER_COLOR_GAIN * crowd.get_presence_colors(rows) + _MARKER_COLOR_OFFSET
        return np.concatenate((*crowd.get_tick_positions(rows), colors, crowd.opacities[rows][:, None]), 1)
