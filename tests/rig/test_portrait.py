from itertools import combinations

import numpy as np
import pytest

from synapse2d.life import appearance, get_appearance
from synapse2d.rig.layers import VARIANT_FIELDS, VARIANT_NAMES, Layer, decode_variants, encode_variants
from synapse2d.rig.portrait import render_portrait


def render_pixels(token_id, hat=None):
    return np.asarray(render_portrait(token_id, 36, hat).convert("RGBa")).astype(int)


def test_variant_code_decodes_to_the_appearance():
    layers = Layer.HEAD, Layer.EYES, Layer.MOUTH, Layer.HEADWEAR, Layer.BODYWEAR
    for token_id in (0, 768, 1225, 1999, 2**40):
        traits = get_appearance(token_id)
        indices = decode_variants(encode_variants(token_id), layers)
        names = [VARIANT_NAMES[layer][index] for layer, index in zip(layers, indices, strict=True)]
        assert names == [
            traits.head_shape,
            traits.eyes,
            traits.mouth,
            traits.head_accessory,
            traits.body_accessory,
        ]


def test_every_variant_fits_in_its_bit_field():
    assert all(len(names) <= 2 ** VARIANT_FIELDS[layer].width for layer, names in VARIANT_NAMES.items())
    assert max(field.shift + field.width for field in VARIANT_FIELDS.values()) <= 24


def test_100_consecutive_seats_have_distinct_portraits_at_list_size():
    portraits = np.array([render_pixels(token_id) for token_id in range(100)])
    for index in range(1, len(portraits)):
        is_different = np.abs(portraits[:index] - portraits[index]).max(3) > 48
        assert is_different.sum((1, 2)).min() > 60, index


def test_each_hat_changes_only_the_top_of_the_portrait():
    portraits = [render_pixels(5, hat) for hat in (None, *appearance.HATS)]
    for first, second in combinations(portraits, 2):
        assert np.abs(first - second)[:16].max() > 100
        assert np.array_equal(first[24:], second[24:])


def test_unknown_hat_is_rejected():
    with pytest.raises(ValueError, match="not 'fez'"):
        render_portrait(5, 36, "fez")


def test_portrait_is_cached():
    assert render_portrait(5, 36) is render_portrait(5, 36)
