"""A waving agent, posed from the rig and composited from `figure-parts`."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from synapse2d.core.color import Color, to_bytes
from synapse2d.files import SPRITES
from synapse2d.life.appearance import get_height_scales
from synapse2d.recording.card.content import CardAgent
from synapse2d.recording.card.painter import SUPERSAMPLING
from synapse2d.rig import sprite_sheet
from synapse2d.rig.atlas_archive import REGION_IMAGE, REGION_QUAD, AtlasArchive
from synapse2d.rig.character_rig import mirror_pieces
from synapse2d.rig.gaze_animator import GazeAnimator
from synapse2d.rig.gaze_gestures import GestureLayer
from synapse2d.rig.layers import decode_variants, encode_variants
from synapse2d.rig.portrait import TexelShader

LOOP_SECONDS = 3.2
_GESTURE_SPEED = 0.8
_RIM_LIGHT_COLOR = (0.62, 0.9, 1.0)
_RIM_LIGHT_WIDTH_UNITS = 0.007
_PADDING_SAMPLES = 8
_MIN_QUAD_AREA_SAMPLES = 1.0


class Wave(NamedTuple):
    gesture: str
    still_seconds: float  # the gesture's time in a still, and in a loop's first frame


WAVES = Wave("acknowledge", 0.92), Wave("wave_back", 0.8), Wave("greet_friend", 0.45)


class Placement(NamedTuple):
    x: float  # of the feet, in card pixels
    y: float
    pixels_per_unit: float
    wave: Wave = WAVES[0]
    is_mirrored: bool = False


class Figure:
    def __init__(
        self, subject: CardAgent, placement: Placement, presence_color: Color, animator: GazeAnimator
    ) -> None:
        self._token_id = token_id = subject.agent.token_id
        self._placement = placement
        self._animator = animator
        self._shader = TexelShader(token_id, presence_color)
        self._variant_code = encode_variants(token_id, {token_id: subject.hat} if subject.hat else {})
        self._samples_per_unit = (
            SUPERSAMPLING * placement.pixels_per_unit * get_height_scales(token_id).item()
        )
        self._get_part_image = cache(self._shade_part)

    def draw(self, target: Image.Image, time: float) -> None:
        """Composite the pose at `time`, which repeats every LOOP_SECONDS, over `target`."""
        pieces = self._build_pieces(time)
        layers = pieces[:, sprite_sheet.PIECE_LAYER].astype(int)
        regions = pieces[:, sprite_sheet.PIECE_REGION].astype(int)
        regions += decode_variants(self._variant_code, layers)
        quads = self._compute_quads(pieces, regions)
        top_left = (quads.min((0, 1)) - _PADDING_SAMPLES) // SUPERSAMPLING * SUPERSAMPLING
        quads -= top_left
        width, height = (quads.max((0, 1)) + _PADDING_SAMPLES).astype(int).tolist()
        image = Image.new("RGBA", (width, height))
        opacities = pieces[:, sprite_sheet.PIECE_ALPHA].tolist()
        for quad, region, layer, opacity in zip(quads, regions, layers, opacities, strict=True):
            if abs(np.linalg.det(quad[1:3] - quad[0])) >= _MIN_QUAD_AREA_SAMPLES:
                _draw_quad(image, self._get_part_image(region, layer), quad, opacity)
        left, top = (top_left // SUPERSAMPLING + (self._placement.x, self._placement.y)).astype(int).tolist()
        target.alpha_composite(self._add_rim_light(image.reduce(SUPERSAMPLING)), (left, top))

    def _build_pieces(self, time: float) -> NDArray[np.float32]:
        wave = self._placement.wave
        gesture_seconds = (time * _GESTURE_SPEED + wave.still_seconds) % (LOOP_SECONDS * _GESTURE_SPEED)
        layer = GestureLayer(wave.gesture, gesture_seconds)
        pieces = self._animator.get_gesture_pieces(self._token_id, time, layer)
        return mirror_pieces(pieces) if self._placement.is_mirrored else pieces

    def _compute_quads(self, pieces: NDArray[np.float32], regions: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return each piece's top left, top right, bottom left and bottom right, in samples from the feet."""
        _, part_regions = _load_parts()
        origin, u, v = part_regions[regions, REGION_QUAD].reshape(-1, 3, 2).swapaxes(0, 1)
        corners = np.stack([origin, origin + u, origin + v, origin + u + v], 1)
        matrices = pieces[:, sprite_sheet.PIECE_MATRIX].reshape(-1, 2, 2)
        corners = corners @ matrices.swapaxes(1, 2) + pieces[:, None, sprite_sheet.PIECE_TRANSLATION]
        return corners * np.array([self._samples_per_unit, -self._samples_per_unit])

    def _shade_part(self, region: int, layer: int) -> Image.Image:
        """Return the colored part at its drawn size, because Pillow's affine transform does not antialias."""
        archive, part_regions = _load_parts()
        image_texels = archive.read_image(int(part_regions[region, REGION_IMAGE]))
        texels = np.ascontiguousarray(image_texels.transpose(2, 0, 1), np.float32)
        planes = self._shader.shade_texels(texels, layer).clip(0, 255).astype(np.uint8)
        planes[3] = planes.max(0)  # straight alpha cannot represent additive glow
        _, _, ux, uy, vx, vy = part_regions[region, REGION_QUAD]
        size = np.ceil(np.hypot((ux, vx), (uy, vy)) * self._samples_per_unit).astype(int).tolist()
        image = Image.merge("RGBa", [Image.fromarray(plane) for plane in planes])
        return image.resize(size, Image.Resampling.BICUBIC)

    def _add_rim_light(self, image: Image.Image) -> Image.Image:
        offset = max(1, round(_RIM_LIGHT_WIDTH_UNITS * self._placement.pixels_per_unit))
        alpha = image.getchannel("A").point(lambda value: value**3 // 255**2)  # excludes the glow
        rim = Image.new("RGBA", image.size, to_bytes(_RIM_LIGHT_COLOR))
        shifted = (ImageChops.offset(alpha, x, -offset) for x in (-offset, offset))
        rim.putalpha(ImageChops.lighter(*shifted).point(lambda value: value * 2 // 3))
        return Image.alpha_composite(rim, image)


@cache
def _load_parts() -> tuple[AtlasArchive, NDArray[np.float32]]:
    """Return the archive, and its regions from the first one of `figure-parts`."""
    archive = AtlasArchive.load(SPRITES)
    return archive, archive.regions[archive.contents.first_regions["figure-parts"] :]


def _draw_quad(target: Image.Image, source: Image.Image, quad: NDArray[np.float64], opacity: float) -> None:
    left, top = quad.min(0).astype(int).tolist()
    right, bottom = (quad.max(0).astype(int) + 1).tolist()
    inverse = np.linalg.inv((quad[1:3] - quad[0]).T / source.size)
    coefficients = np.column_stack([inverse, inverse @ ((left, top) - quad[0])]).ravel().tolist()
    size = right - left, bottom - top
    part = source.transform(size, Image.Transform.AFFINE, coefficients, Image.Resampling.BILINEAR)
    part = part.convert("RGBA")
    if opacity < 1:
        part.putalpha(part.getchannel("A").point(lambda value: round(value * opacity)))
    target.alpha_composite(part, (left, top))
