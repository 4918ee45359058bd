"""Builds the small sheet from which `synapse2d.rig.portrait` composes portraits without a GPU."""

from functools import cache
from itertools import groupby

import numpy as np

from synapse2d.rig.layers import VARIANT_NAMES, Layer
from synapse2d.rig.sprite_sheet import PIECE_LAYER, PIECE_REGION, PIECE_TRANSFORM, PIECE_TRANSLATION
from tools.art.figure.body_sheet import Frame
from tools.art.figure.compositor import Compositor
from tools.art.packing import Piece, SpriteSheetBuilder, make_piece

PORTRAIT_PAGE_SIZE = (1024, 1024)
_NECK_HEIGHT_UNITS = 1.06
_SMALL_BODY_SCALE = 0.68  # under a full-size head, for the arena
_LEG_SLOT_PREFIXES = ("thigh", "shin", "foot")


def build_portrait_sheet(frame: Frame, compositor: Compositor) -> SpriteSheetBuilder:
    """Each piece is untransformed, and its images are aligned to the pixel grid."""
    builder = SpriteSheetBuilder()

    @cache
    def add_images(layer: Layer, piece_indices: tuple[int, ...], body_scale: float) -> Piece:
        regions = []
        for variant_index in range(len(VARIANT_NAMES[layer]) if layer else 1):
            pieces = frame.pieces[list(piece_indices)]
            pieces[:, PIECE_REGION] += variant_index
            pieces[:, PIECE_TRANSFORM] *= body_scale
            pieces[:, PIECE_TRANSLATION] += neck_position * (1 - body_scale)
            regions.append(builder.add_image(compositor.draw_pieces(pieces)))
        return *make_piece(regions[0])[:PIECE_LAYER], layer

    names = np.array(frame.slot_names)
    neck_position = np.array((0, _NECK_HEIGHT_UNITS))
    is_bust = ~np.strings.startswith(names[:, None], _LEG_SLOT_PREFIXES).any(1)
    strip_specs = {
        "bust": (is_bust, 1),
        "head": (is_bust & ~frame.is_face, _SMALL_BODY_SCALE),
        "face": (frame.is_face & (names != "face"), 1),
    }
    for name, (mask, body_scale) in strip_specs.items():
        runs = groupby(
            np.flatnonzero(mask).tolist(), lambda index: Layer(int(frame.pieces[index, PIECE_LAYER]))
        )
        pieces = [
            add_images(layer, tuple(indices), 1 if layer in (Layer.HEAD, Layer.HEADWEAR) else body_scale)
            for layer, indices in runs
        ]
        builder.add_strip(name, [pieces])
    return builder
