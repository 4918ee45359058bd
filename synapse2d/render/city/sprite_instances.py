"""Instance rows for sprite.glsl, for agents and furniture."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from arcade.gl import Context

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import HALF_TURN, City
from synapse2d.core.color import Color
from synapse2d.core.periodic import quantize_rate_to_period
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.graphics.batch import Batch, FloatRows
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.life.gaze import Gaze
from synapse2d.render.city.crowd_render_data import MAX_GROUNDED_HEIGHT_UNITS, CrowdRenderData
from synapse2d.render.city.gaze_occlusion import AGENT_EXTENT_UNITS
from synapse2d.render.city.sprite_atlas import PIECE_TABLE_UNIT, REGION_TABLE_UNIT, UV_TABLE_UNIT, SpriteAtlas
from synapse2d.rig import shading
from synapse2d.rig.atlas_archive import (
    BASE_DETAIL,
    DETAIL_STEPS_PER_LEVEL,
    LEVEL_COUNT,
    STRIP_DURATION,
    STRIP_LAYOUT,
)
from synapse2d.rig.layers import VARIANT_FIELDS, Layer
from synapse2d.rig.sprite_sheet import PIECE_STEPS_PER_UNIT

_ATTRIBUTES = (
    "in_positions",
    "in_strip",
    "in_animation",
    "in_primary_color",
    "in_accent_color",
    "in_shell_color",
)
# The columns of an instance row, one line per attribute.
POSITIONS, START_POSITION, END_POSITION = slice(0, 4), slice(0, 2), slice(2, 4)
STRIP, FIRST_PIECE, PIECES_PER_FRAME, SIGNED_DETAIL = slice(4, 8), 4, 6, 7  # negative to mirror the strip
PHASE, RATE, OPACITY, SIZE = range(8, 12)
PRIMARY_COLOR, COLOR_MODE = slice(12, 15), 15
ACCENT_COLOR, OCCLUDER_FADE = slice(16, 19), 19
SHELL_COLOR, VARIANT_CODE = slice(20, 23), 23
COLUMN_COUNT = 24
# A skeletal row holds its piece directly, in place of the strip and the phase.
SKELETAL_MATRIX, SKELETAL_REGION, SKELETAL_LAYER = slice(4, 8), 8, 9
# The values of COLOR_MODE. Mode 0 uses the texture's own colors.
TINTED_MODE, SILHOUETTE_MODE = 1, 2

# Agents occupy these props, so their back layers sort behind the agent and their front layers in front.
_DEPTH_BIAS_UNITS = frozendict(armchair=0.3, stool=0.3, bench=0.6, pod=0.3, vr_pad=1.5)
_SEAT_DEPTH_MARGIN_UNITS = 0.01
_ELEVATED_DEPTH_BIAS_UNITS = 2.6  # sorts an agent on a lookout in front of it
_FURNITURE_CULLING_MARGIN_UNITS = 1.0  # beyond a prop's extents, for its shadow and its glow
_MIN_STRIP_DURATION_SECONDS = 0.1
_VARIANT_STRIDE = 7
_PHASE_STRIDE = 0.618  # the golden ratio's fractional part, which spreads phases evenly


class SpriteGroup(NamedTuple):
    rows: FloatRows
    depths: NDArray[np.float32]  # a greater depth is drawn earlier
    extents: NDArray[np.float32]  # (n, 2): half width and height on the view plane


def create_sprite_batch(ctx: Context, *, is_skeletal: bool = False) -> Batch:
    batch = Batch(
        ctx,
        "sprite",
        _ATTRIBUTES,
        SKELETAL=is_skeletal,
        PIECE_STEPS_PER_UNIT=PIECE_STEPS_PER_UNIT,
        LEVEL_COUNT=LEVEL_COUNT,
        DETAIL_STEPS_PER_LEVEL=DETAIL_STEPS_PER_LEVEL,
        FIRST_FEATURE_LAYER=Layer.EYES,
        VARIANT_SHIFTS=sum(field.shift << 4 * layer for layer, field in VARIANT_FIELDS.items()),
        VARIANT_WIDTHS=sum(field.width << 4 * layer for layer, field in VARIANT_FIELDS.items()),
    )
    batch.program["highlight_gain"] = shading.HIGHLIGHT_GAIN
    batch.program["highlight_threshold"] = shading.HIGHLIGHT_THRESHOLD
    batch.program["feature_shade_color"] = shading.FEATURE_SHADE_COLOR
    batch.program["region_table"] = REGION_TABLE_UNIT
    batch.program["uv_table"] = UV_TABLE_UNIT
    if not is_skeletal:
        batch.program["piece_table"] = PIECE_TABLE_UNIT
    return batch


def write_sprites(
    batch: Batch,
    atlas: SpriteAtlas,
    rows: FloatRows,
    pixels_per_unit: ArrayLike,
    max_texel_count: float = math.inf,
) -> None:
    """Fill `batch` with `rows`, which are modified, and load up to `max_texel_count` of their images."""
    details = atlas.compute_details(pixels_per_unit)
    rows[:, SIGNED_DETAIL] = np.copysign(details, rows[:, SIGNED_DETAIL])
    if max_texel_count and (details > BASE_DETAIL).any():
        columns = rows[:, FIRST_PIECE], rows[:, VARIANT_CODE], np.abs(rows[:, SIGNED_DETAIL])
        atlas.request_strips(batch, *columns, max_texel_count)
    else:
        atlas.cancel_request(batch)
    batch.write_rows(_expand_to_pieces(rows))


def _expand_to_pieces(rows: FloatRows) -> FloatRows:
    """Expand each sprite to one row per piece."""
    piece_counts = rows[:, PIECES_PER_FRAME].astype(np.intp)
    piece_rows = rows.repeat(piece_counts, 0)
    first_indices = piece_counts.cumsum() - piece_counts
    piece_rows[:, FIRST_PIECE] += np.arange(len(piece_rows)) - first_indices.repeat(piece_counts)
    return piece_rows


def build_silhouettes(rows: FloatRows, offsets: NDArray[np.float32], color: Color) -> FloatRows:
    """Return a solid copy of `rows` for each of `offsets`. Drawn behind `rows`, they form an outline."""
    copies = np.tile(rows, (len(offsets), 1))
    copies[:, POSITIONS] += np.tile(offsets, 2).repeat(len(rows), 0)
    copies[:, PRIMARY_COLOR] = color
    copies[:, COLOR_MODE] = SILHOUETTE_MODE
    return copies


def compute_agent_depths(positions: NDArray[np.float32]) -> NDArray[np.float32]:
    _, y, z = positions.T
    return np.asarray(y - _ELEVATED_DEPTH_BIAS_UNITS * (z > MAX_GROUNDED_HEIGHT_UNITS).astype(np.float32))


def compute_gazing_agent_depth(gaze: Gaze, position: NDArray[np.float32]) -> float:
    """Sort an agent that has left its seat behind all layers of that seat, or in front if it is sideways."""
    depth = compute_agent_depths(position[None]).item()
    if gaze.seat_exit is None:
        return depth
    seat, standing_position = gaze.seat_exit
    if math.dist(position, gaze.rest_position) < math.dist(position, standing_position):
        return depth
    margin = _DEPTH_BIAS_UNITS[seat.kind] + _SEAT_DEPTH_MARGIN_UNITS
    is_sideways = seat.direction % HALF_TURN == 0
    return seat.y - margin if is_sideways else max(depth, seat.y + margin)


def build_agent_sprites(
    strips: NDArray[np.float32], crowd: CrowdRenderData, crowd_rows: NDArray[np.intp], brightness: float = 1.0
) -> SpriteGroup:
    """`strips` is an atlas table by clip and direction. `brightness` multiplies the shell color."""
    frame = crowd.get_posed_frame()
    rows = np.zeros((len(crowd_rows), COLUMN_COUNT), np.float32)
    rows[:, START_POSITION], rows[:, END_POSITION] = crowd.get_tick_positions(crowd_rows)
    rows[:, STRIP] = strips[
        crowd.get_styled_clips(crowd_rows, frame), frame.direction[crowd_rows], STRIP_LAYOUT
    ]
    rows[:, PHASE] = frame.phase[crowd_rows]
    rows[:, RATE] = frame.rate[crowd_rows]
    rows[:, OPACITY] = crowd.opacities[crowd_rows]
    rows[:, SIZE] = crowd.height_scales[crowd_rows]
    rows[:, PRIMARY_COLOR] = crowd.get_presence_colors(crowd_rows)
    rows[:, COLOR_MODE] = TINTED_MODE
    rows[:, ACCENT_COLOR] = crowd.accent_colors.take(crowd_rows, 0)
    rows[:, SHELL_COLOR] = crowd.get_lit_shell_colors(crowd_rows) * (brightness * shading.SHELL_GAIN)
    rows[:, VARIANT_CODE] = crowd.variant_codes[crowd_rows]
    extents = np.full((len(crowd_rows), 2), AGENT_EXTENT_UNITS, np.float32)
    return SpriteGroup(rows, compute_agent_depths(frame.after.take(crowd_rows, 0)), extents)


class _PropLayer(NamedTuple):
    position: tuple[float, float]
    extent: tuple[float, float]
    depth_bias: float
    direction: int
    phase: float
    prop_index: int
    strips: NDArray[np.float32]
    unlit_strips: NDArray[np.float32] | None


def _list_prop_layers(atlas: SpriteAtlas, city: City) -> list[_PropLayer]:
    """Return each prop's main layer, followed by its front layer if it has one."""
    variants_by_kind = {
        kind: [name for name in atlas.prop_strips if name.split("~")[0] == kind] for kind in FURNITURE
    }
    layers = []
    for index, prop in enumerate((*city.props, *city.structures)):
        spec = FURNITURE[prop.kind]
        variants = variants_by_kind[prop.kind]
        variant = variants[(index * _VARIANT_STRIDE + prop.neuron_index) % len(variants)]
        layer = _PropLayer(
            position=(prop.x, prop.y),
            extent=(max(spec.length, spec.width) / 2, spec.height * HEIGHT_SCALE),
            depth_bias=_DEPTH_BIAS_UNITS.get(prop.kind, 0.0),
            direction=prop.direction,
            phase=index * _PHASE_STRIDE % 1,
            prop_index=index,
            strips=atlas.prop_strips[variant],
            unlit_strips=atlas.prop_strips.get(f"{prop.kind}.off"),
        )
        layers.append(layer)
        if (front_strips := atlas.prop_strips.get(f"{prop.kind}.front")) is not None:
            layers.append(layer._replace(depth_bias=-layer.depth_bias, strips=front_strips))
    return layers


class FurnitureSprites:
    """The sprite data of all furniture and buildings in the city, with one row per prop layer."""

    def __init__(self, atlas: SpriteAtlas, city: City) -> None:
        layers = _list_prop_layers(atlas, city)
        self.strips = np.array([layer.strips for layer in layers])  # indexed by layer, then direction
        self.ground_positions = np.array([layer.position for layer in layers], np.float32)
        self.depth_biases = np.array([layer.depth_bias for layer in layers], np.float32)
        self.directions = np.array([layer.direction for layer in layers], np.intp)
        self._extents = np.array([layer.extent for layer in layers], np.float32)
        strips = self.strips[np.arange(len(layers)), self.directions]
        rows = np.zeros((len(layers), COLUMN_COUNT), np.float32)
        rows[:, START_POSITION] = rows[:, END_POSITION] = self.ground_positions * (1, GROUND_SCALE)
        rows[:, STRIP] = strips[:, STRIP_LAYOUT]
        rows[:, PHASE] = [layer.phase for layer in layers]
        rows[:, RATE] = 1 / np.maximum(strips[:, STRIP_DURATION], _MIN_STRIP_DURATION_SECONDS)
        rows[:, OPACITY] = rows[:, SIZE] = 1
        self._rows = rows
        self._prop_indices = np.array([layer.prop_index for layer in layers])
        self._lit_strips = self.strips
        self._unlit_strips = np.array(
            [layer.strips if layer.unlit_strips is None else layer.unlit_strips for layer in layers]
        )
        self._centers = rows[:, START_POSITION] + self._extents * np.array((0, 0.5), np.float32)
        self._culling_margins = np.hypot(*(self._extents * (1.5, 0.5)).T).astype(np.float32)
        self._culling_margins += _FURNITURE_CULLING_MARGIN_UNITS

    def set_unlit_props(self, is_unlit: NDArray[np.bool_]) -> None:
        """Select the switched-off sprites. `is_unlit` covers `city.props`, then `city.structures`."""
        self.strips = np.where(is_unlit[self._prop_indices, None, None], self._unlit_strips, self._lit_strips)
        self._rows[:, STRIP] = self.strips[np.arange(len(self.strips)), self.directions, STRIP_LAYOUT]

    def find_visible(self, bounds: ViewBounds) -> NDArray[np.intp]:
        return bounds.find_points_inside(self._centers, self._culling_margins)

    def build_sprites(
        self, indices: NDArray[np.intp], time: float, period_seconds: float | None
    ) -> SpriteGroup:
        rows = self._rows.take(indices, 0)
        rates_hz = quantize_rate_to_period(rows[:, RATE], period_seconds)
        rows[:, PHASE] = (rows[:, PHASE] + rates_hz * time) % 1
        rows[:, RATE] = rates_hz
        depths = self.ground_positions[indices, 1] + self.depth_biases[indices]
        return SpriteGroup(rows, depths, self._extents.take(indices, 0))
