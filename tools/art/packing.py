"""Packs images into a texture page, and builds the tables of a `SpriteSheet`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from synapse2d.core.skyline_packer import SkylinePacker
from synapse2d.files import write_atomically
from synapse2d.rig.sprite_sheet import SpriteSheet, Strip
from tools.art.sprite_image import SpriteImage

PADDING_PIXELS = 4  # between regions, so that filtering does not mix them
EMPTY_REGION = 0
_SKYLINE_CELL_PIXELS = 2
_HEIGHT_ALIGNMENT_PIXELS = 32

type Piece = tuple[float, ...]  # a row of SpriteSheet.pieces
type Size = tuple[int, int]  # width and height in pixels


def make_piece(region: int, *, is_mirrored: bool = False) -> Piece:
    """Return a piece that draws `region` unrotated at the origin."""
    return (-1 if is_mirrored else 1, 0, 0, 1, 0, 0, region, 0)


def pack_rectangles(
    sizes: Sequence[Size], max_size: Size, padding_pixels: int = PADDING_PIXELS
) -> list[tuple[int, int]]:
    """Return the top left corner for each of `sizes`, by skyline packing in order of decreasing height."""
    max_width, max_height = max_size
    packer = SkylinePacker(max_width + padding_pixels, _SKYLINE_CELL_PIXELS)
    positions = [(0, 0)] * len(sizes)
    required_height = 0
    for index in sorted(range(len(sizes)), key=lambda index: sizes[index][::-1], reverse=True):
        width, height = sizes[index]
        if width:
            x, y = positions[index] = packer.find_position(width + padding_pixels)
            packer.add_rectangle(x, y, width + padding_pixels, height + padding_pixels)
            required_height = max(required_height, y + height)
    if required_height > max_height:
        raise ValueError(
            f"The images require a page height of {required_height} px; the limit is {max_height} px."
        )
    return positions


def pack_images(images: Sequence[SpriteImage], max_size: Size) -> tuple[Image.Image, NDArray[np.float32]]:
    """Return a page of minimal height, and a row of `SpriteSheet.regions` for each of `images`."""
    max_width, max_height = max_size
    distinct_images = list(dict.fromkeys(images))
    sizes = [image.size for image in distinct_images]
    positions = pack_rectangles(sizes, max_size)
    bottom = max(y + height for (_, y), (_, height) in zip(positions, sizes, strict=True))
    aligned_height = bottom + -bottom % _HEIGHT_ALIGNMENT_PIXELS
    page = np.zeros((min(aligned_height, max_height), max_width, 4), np.uint8)
    regions = {}
    for image, (x, y), (width, height) in zip(distinct_images, positions, sizes, strict=True):
        page[y : y + height, x : x + width] = image.to_uint8()
        origin_x, origin_y = image.origin
        quad = np.array([-origin_x, origin_y, width, 0, 0, -height]) / image.pixels_per_unit
        regions[image] = [x, y, width, height, *quad]
    return Image.fromarray(page), np.array([regions[image] for image in images], np.float32)


def save_image(image: Image.Image, path: Path, *, optimize: bool = False) -> None:
    with write_atomically(path) as temporary_path:
        image.save(temporary_path, optimize=optimize)


class SpriteSheetBuilder:
    """Collects images and strips, and writes them as a texture page with its tables."""

    def __init__(self) -> None:
        self._images = [SpriteImage.create_empty()]
        self._pieces: list[Piece] = []
        self._strips: dict[str, list[Strip]] = {}

    def add_image(self, image: SpriteImage) -> int:
        """Return the image's region. Regions are numbered consecutively from 1."""
        self._images.append(image.trim())
        return len(self._images) - 1

    def add_alias(self, region: int) -> int:
        """Return a new region that shares the pixels of `region`."""
        self._images.append(self._images[region])
        return len(self._images) - 1

    def add_strip(
        self, name: str, frames: Sequence[Sequence[Piece]], *, duration_seconds: float = 1.0
    ) -> None:
        """Add the next direction of `name`, from 0 to 7. Each frame lists its pieces back to front."""
        pieces_per_frame = max(1, *map(len, frames))
        strip = Strip(len(self._pieces), len(frames), pieces_per_frame, duration_seconds)
        self._strips.setdefault(name, []).append(strip)
        for frame in frames:
            self._pieces += frame
            self._pieces += [make_piece(EMPTY_REGION)] * (pieces_per_frame - len(frame))

    def save(self, page_path: Path, max_size: Size) -> None:
        page, regions = pack_images(self._images, max_size)
        save_image(page, page_path)
        SpriteSheet(page_path, regions, np.array(self._pieces, np.float32), self._strips).save()
