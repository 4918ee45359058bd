"""Bakes models and 2D images into strips.

A model is rendered once per view. Its animated surfaces are 2D images with a per-direction affine
transform, so that all eight directions share one set of frames.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from synapse2d.city.model import DIRECTION_COUNT, HALF_TURN, TOWARD_VIEWER
from tools.art.packing import EMPTY_REGION, Piece, SpriteSheetBuilder, make_piece
from tools.art.ray_marcher import Lighting, get_view_axes, render_solid
from tools.art.solids import Solid, build_rotation_matrix, make_union
from tools.art.sprite_image import SpriteImage

_LIGHTING = Lighting(
    key_intensity=0.8,
    key_direction=(-0.35, 0.8, 0.5),
    ambient_intensity=0.34,
    glow_strength=0.7,
    glow_radius=0.03,
)
_PIXELS_PER_UNIT = 128  # sufficient for a close-up beside a gazing agent
_SUPERSAMPLING = 3
MIRRORED_DIRECTIONS = (3, 4, 5)  # those that face left
_NEAR_DIRECTIONS = (5, 6, 7)
_ANGLED_SIDE_DIRECTIONS = frozendict({0: -0.4, 4: 4.4})  # rotated slightly toward the viewer
_PHASE_EPSILON = 1e-6

type Vector = Sequence[float]
type Layer = Callable[[float, float], Piece]  # takes the direction, and the phase in 0..1


@dataclass(frozen=True)
class Plane:
    """A plane on a model. By default it is vertical and faces forward."""

    center: Vector
    tilt_degrees: float = 0.0  # backward from vertical; 90 is horizontal

    def project_region(self, region: int, direction: float, *, spin_degrees: float = 0.0) -> Piece:
        axes = get_view_axes(direction)[:2]
        (a, b), (c, d) = axes @ build_rotation_matrix(x=spin_degrees, y=-self.tilt_degrees)[:, 1:]
        return (a, b, c, d, *axes @ np.array(self.center), region, 0)


class SpriteBaker:
    def __init__(self) -> None:
        self.builder = SpriteSheetBuilder()

    def add_directional_layer(
        self, model: Solid, *, pixels_per_unit: float = _PIXELS_PER_UNIT, holdout: Solid | None = None
    ) -> Layer:
        """Render five views, and mirror three. Lower layers show through where `holdout` is visible."""
        return _make_mirrored_layer(
            lambda direction: self._render_region(model, direction, pixels_per_unit, holdout)
        )

    def add_foreground_layer(self, sides: dict[int, Solid], base: Solid) -> Layer:
        """Render the `sides` of a seat, keyed by direction from its center, that occlude its occupant."""

        def render_near_sides(direction: float) -> int:
            near_sides: list[Solid] = []
            far_sides: list[Solid] = []
            for side_direction, side in sides.items():
                is_near = (side_direction + direction) % DIRECTION_COUNT in _NEAR_DIRECTIONS
                (near_sides if is_near else far_sides).append(side)
            if not near_sides:
                return EMPTY_REGION
            return self._render_region(
                make_union(*near_sides), direction, _PIXELS_PER_UNIT, make_union(base, *far_sides)
            )

        return _make_mirrored_layer(render_near_sides)

    def add_symmetric_layer(
        self,
        *models: Solid,
        pixels_per_unit: float = _PIXELS_PER_UNIT,
        holdout: Solid | None = None,
        cycle_count: int = 1,
    ) -> Layer:
        """Render one view for all directions. Multiple `models` are animation frames."""
        regions = [self._render_region(model, TOWARD_VIEWER, pixels_per_unit, holdout) for model in models]
        return lambda direction, phase: make_piece(_select_region(regions, phase * cycle_count % 1))

    def add_planar_layer(self, plane: Plane, *images: SpriteImage, revolutions: float = 0.0) -> Layer:
        """Play `images` on `plane`, rotating by `revolutions` per loop."""
        regions = [self.builder.add_image(image) for image in images]
        return lambda direction, phase: plane.project_region(
            _select_region(regions, phase), direction, spin_degrees=360 * revolutions * phase
        )

    def add_billboard_layer(self, *images: SpriteImage) -> Layer:
        """Play `images` facing the viewer."""
        regions = [self.builder.add_image(image) for image in images]
        return lambda direction, phase: make_piece(_select_region(regions, phase))

    def add_strips(
        self,
        name: str,
        *layers: Layer,
        frame_count: int = 1,
        duration_seconds: float = 1.0,
        avoid_edge_on: bool = False,
    ) -> None:
        """Add a strip for each direction. `layers` are ordered back to front."""
        for direction in range(DIRECTION_COUNT):
            view_direction = _ANGLED_SIDE_DIRECTIONS.get(direction, direction) if avoid_edge_on else direction
            frames = [
                [layer(view_direction, index / frame_count) for layer in layers]
                for index in range(frame_count)
            ]
            self.builder.add_strip(name, frames, duration_seconds=duration_seconds)

    def _render_region(
        self, model: Solid, direction: float, pixels_per_unit: float, holdout: Solid | None
    ) -> int:
        image = render_solid(
            model,
            pixels_per_unit=pixels_per_unit,
            direction=direction,
            lighting=_LIGHTING,
            supersampling=_SUPERSAMPLING,
            holdout=holdout,
        )
        return self.builder.add_image(image)


def translate_layer(layer: Layer, get_offset: Callable[[float], Vector]) -> Layer:
    """`get_offset` maps a phase to an offset in model space."""

    def get_piece(direction: float, phase: float) -> Piece:
        a, b, c, d, x, y, region, piece_layer = layer(direction, phase)
        dx, dy = get_view_axes(direction)[:2] @ np.array(get_offset(phase))
        return (a, b, c, d, x + dx, y + dy, region, piece_layer)

    return get_piece


def oscillate_layer(layer: Layer, height: float, amplitude: float) -> Layer:
    """Move `layer` vertically about `height`, once per loop."""
    return translate_layer(layer, lambda phase: (0, 0, height + amplitude * np.sin(2 * np.pi * phase)))


def make_two_sided(layer: Layer) -> Layer:
    """Use the front views of `layer` for its rear views too."""
    return lambda direction, phase: layer(
        direction + HALF_TURN if 0.5 < direction < 3.5 else direction, phase
    )


def get_variant_name(kind: str, index: int) -> str:
    return f"{kind}~{index}" if index else kind


def _select_region(regions: Sequence[int], phase: float) -> int:
    return regions[int(phase * len(regions) + _PHASE_EPSILON)]


def _make_mirrored_layer(render_region: Callable[[float], int]) -> Layer:
    get_region = cache(render_region)

    def get_piece(direction: float, phase: float) -> Piece:
        is_mirrored = round(direction) in MIRRORED_DIRECTIONS
        source_direction = HALF_TURN - direction if is_mirrored else direction
        return make_piece(get_region(round(source_direction % DIRECTION_COUNT, 3)), is_mirrored=is_mirrored)

    return get_piece
