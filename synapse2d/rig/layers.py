"""The layers in which agents differ. A piece of a layer has consecutive regions, one per variant."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.life import appearance


class Layer(IntEnum):
    NONE = 0
    HEAD = 1
    HEADWEAR = 2
    BODYWEAR = 3
    EYES = 4
    MOUTH = 5
    FACE = 6  # the eyes and the mouth, precomposited


class BitField(NamedTuple):
    shift: int
    width: int


# The position of each layer's variant index in a variant code, which is exact in a float32.
VARIANT_FIELDS = frozendict(
    {
        Layer.NONE: BitField(0, 0),
        Layer.HEAD: BitField(6, 3),
        Layer.HEADWEAR: BitField(9, 6),
        Layer.BODYWEAR: BitField(15, 6),
        Layer.EYES: BitField(0, 3),
        Layer.MOUTH: BitField(3, 3),
        Layer.FACE: BitField(0, 6),
    }
)
VARIANT_NAMES = frozendict(
    {
        Layer.HEAD: appearance.HEAD_SHAPES,
        Layer.HEADWEAR: appearance.HEADWEAR,
        Layer.BODYWEAR: appearance.BODY_ACCESSORIES,
        Layer.EYES: appearance.EYE_SHAPES,
        Layer.MOUTH: appearance.MOUTHS,
    }
)
SLOT_LAYERS = frozendict(
    head=Layer.HEAD,
    headwear=Layer.HEADWEAR,
    bodywear=Layer.BODYWEAR,
    backpack=Layer.BODYWEAR,
    mouth=Layer.MOUTH,
) | {f"{feature}.{side}": Layer.EYES for feature in ("eye", "pupil", "brow") for side in "lr"}

_FIELD_SHIFTS, _FIELD_WIDTHS = np.array([VARIANT_FIELDS[layer] for layer in Layer]).T


def get_skin_name(layer: Layer, variant_name: str) -> str:
    """Return the name of the Spine skin that holds the variant, such as "headwear/cat-ears"."""
    return f"{layer.name.lower()}/{variant_name.replace(' ', '-')}"


# The current name of each accessory skin of version 0.1.0, such as "scarf0".
RELEASED_SKIN_ALIASES = frozendict(
    {
        f"{kind}{index}": get_skin_name(layer, names[first_index + index])
        for kind, layer, names, first_index in (
            ("visor", Layer.HEADWEAR, appearance.HEAD_ACCESSORIES, 0),
            ("antenna", Layer.HEADWEAR, appearance.HEAD_ACCESSORIES, 6),
            ("scarf", Layer.BODYWEAR, appearance.BODY_ACCESSORIES, 0),
            ("backpack", Layer.BODYWEAR, appearance.BODY_ACCESSORIES, 6),
        )
        for index in range(6)
    }
)


def encode_variants(token_ids: ArrayLike, hats: Mapping[int, str] = frozendict()) -> NDArray[np.int64]:
    """Return one variant code per token ID. A hat in `hats`, by token ID, replaces the head accessory."""
    token_ids = np.array(token_ids, np.int64, ndmin=1)
    indices = appearance.get_appearance_indices(token_ids)
    headwear = indices.head_accessory + len(appearance.HATS)
    for token_id, hat in hats.items():
        if hat not in appearance.HATS:
            raise ValueError(f"hat must be one of {', '.join(appearance.HATS)}, not {hat!r}.")
        headwear[token_ids == token_id] = appearance.HATS.index(hat)
    return (
        indices.head_shape << VARIANT_FIELDS[Layer.HEAD].shift
        | headwear << VARIANT_FIELDS[Layer.HEADWEAR].shift
        | indices.body_accessory << VARIANT_FIELDS[Layer.BODYWEAR].shift
        | indices.eyes << VARIANT_FIELDS[Layer.EYES].shift
        | indices.mouth << VARIANT_FIELDS[Layer.MOUTH].shift
    )


def decode_variants(codes: ArrayLike, layers: ArrayLike) -> NDArray[np.int64]:
    """Return the variant index of `layers` in `codes`, which broadcast against each other."""
    layers = np.asarray(layers).astype(np.intp)
    return np.asarray(codes, np.int64) >> _FIELD_SHIFTS[layers] & (1 << _FIELD_WIDTHS[layers]) - 1
