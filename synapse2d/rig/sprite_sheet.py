"""The baked sprite format: a texture page, and tables that position its regions in each frame.

Coordinates are on the view plane of `core.projection`: x to the right and y up from the sprite's ground
position, in world units.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.files import write_atomically

# Columns of SpriteSheet.regions.
REGION_BOUNDS, REGION_QUAD = slice(0, 4), slice(4, 10)
REGION_COLUMN_COUNT = 10

# Columns of SpriteSheet.pieces. Only pieces that are posed at run time have PIECE_ALPHA.
PIECE_MATRIX, PIECE_TRANSLATION, PIECE_TRANSFORM = slice(0, 4), slice(4, 6), slice(0, 6)
PIECE_REGION, PIECE_LAYER, PIECE_ALPHA = 6, 7, 8
PIECE_STEPS_PER_UNIT = 1024  # the precision of a transform on the GPU, where it is stored in 16 bits

DISTANT_STRIP_SUFFIX = "/distant"  # follows the clip's name in a strip without accessories


class Strip(NamedTuple):
    """One animation in one direction. Each frame is a run of pieces, back to front."""

    first_piece: int  # row of SpriteSheet.pieces
    frame_count: int
    pieces_per_frame: int
    duration_seconds: float


@dataclass(frozen=True)
class SpriteSheet:
    """The tables for one texture page, whose pixels are premultiplied RGBA.

    A row of `regions` is x, y, w, h (pixels, from the page's top left), then ox, oy, ux, uy, vx, vy: the
    rectangle's top left corner maps to o, its top right to o + u and its bottom left to o + v. Row 0 is
    empty, and pads a frame that has fewer pieces.

    A row of `pieces` is a, b, c, d, tx, ty, region, layer: a point (x, y) of that region is drawn at
    (a x + b y + tx, c x + d y + ty). The agent's variant index in that `Layer` is added to region.
    """

    page_path: Path
    regions: NDArray[np.float32]
    pieces: NDArray[np.float32]
    strips: dict[str, list[Strip]]  # by name, then by direction 0..7

    @classmethod
    def load(cls, page_path: Path) -> SpriteSheet:
        with np.load(page_path.with_suffix(".npz")) as tables:
            rows_by_name = json.loads(tables["strips"].tobytes())
            strips = {name: [Strip(*row) for row in rows] for name, rows in rows_by_name.items()}
            return cls(page_path, tables["regions"], tables["pieces"], strips)

    def save(self) -> None:
        """Write the tables to `page_path` with the suffix .npz."""
        strips = np.frombuffer(json.dumps(self.strips).encode(), np.uint8)
        with write_atomically(self.page_path.with_suffix(".npz")) as temporary_path:
            np.savez_compressed(temporary_path, regions=self.regions, pieces=self.pieces, strips=strips)
