import colorsys
import dataclasses
from collections import Counter

import numpy as np
import pytest

from synapse2d.life import appearance, get_appearance

TOKEN_IDS = range(2000)


@pytest.fixture(scope="module")
def appearances():
    return [get_appearance(token_id) for token_id in TOKEN_IDS]


def test_no_two_agents_have_the_same_appearance(appearances):
    assert len(set(appearances)) == len(TOKEN_IDS)


def test_appearance_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        get_appearance(0).eyes = "round"


@pytest.mark.parametrize("token_id", [-1, 2**63])
def test_out_of_range_token_id_is_rejected(token_id):
    with pytest.raises(ValueError, match="token_id"):
        get_appearance(token_id)


def test_agents_keep_their_released_accessory(appearances):
    indices = appearance.get_primary_accessory_indices(TOKEN_IDS).tolist()
    assert indices[:12] == [10, 6, 21, 18, 3, 6, 4, 13, 4, 9, 10, 21]
    released_names = appearance.HEAD_ACCESSORIES[:12] + appearance.BODY_ACCESSORIES[:12]
    for index, traits in zip(indices, appearances, strict=True):
        assert released_names[index] in (traits.head_accessory, traits.body_accessory)


def test_appending_variants_changes_no_agent(monkeypatch, appearances):
    for table in ("HEAD_SHAPES", "EYE_SHAPES", "MOUTHS", "HEAD_ACCESSORIES", "BODY_ACCESSORIES"):
        monkeypatch.setattr(appearance, table, (*getattr(appearance, table), "new"))
    assert [get_appearance.__wrapped__(token_id) for token_id in range(300)] == appearances[:300]


def test_agents_with_the_same_shell_differ_in_traits_that_are_visible_from_the_street():
    indices = appearance.get_appearance_indices(TOKEN_IDS)
    first, second = np.nonzero(np.triu(indices.shell_color[:, None] == indices.shell_color, 1))
    hues = np.array([colorsys.rgb_to_hsv(*color)[0] for color in appearance.get_accent_colors(TOKEN_IDS)])
    hue_degrees = 360 * np.abs((hues[first] - hues[second] + 0.5) % 1 - 0.5)
    silhouettes = np.array([0, 0, 0, 0, 0, 0, 1, 1, 2, 1, 1, 1, 3, 4])[indices.head_accessory]
    has_same_head, has_same_accessory, has_same_silhouette = (
        values[first] == values[second]
        for values in (indices.head_shape, indices.head_accessory, silhouettes)
    )
    assert not (has_same_head & has_same_accessory & (hue_degrees < 20)).any()
    is_similar = has_same_accessory & (has_same_head | (hue_degrees < 60))
    is_similar |= has_same_head & has_same_silhouette & (hue_degrees < 45)
    assert not is_similar[second - first < 100].any()


def test_agents_beyond_the_assigned_shells_repeat_no_assigned_appearance():
    traits = list(map(tuple, np.stack(appearance.get_appearance_indices(range(10_000)), 1).tolist()))
    assert set(traits[: len(TOKEN_IDS)]).isdisjoint(traits[len(TOKEN_IDS) :])


def test_every_variant_is_assigned_and_rare_traits_are_under_one_percent(appearances):
    variant_counts = [len(set(values)) for values in zip(*map(dataclasses.astuple, appearances), strict=True)]
    assert variant_counts == [14, 4, 6, 4, 14, 12]
    assert 5 <= sum(traits.is_rare for traits in appearances) < len(appearances) / 100


def test_common_shells_are_bright_and_evenly_assigned(appearances):
    counts = Counter(traits.shell_color for traits in appearances if not traits.is_rare)
    assert max(counts.values()) < 1.3 * min(counts.values())
    for name in counts:
        _, _, value = colorsys.rgb_to_hsv(*appearance.SHELL_COLORS[name])
        assert 0.65 <= round(value, 2) <= 0.85


def test_heights_span_eight_percent_either_way():
    scales = appearance.get_height_scales(TOKEN_IDS)
    assert (scales.min(), scales.max()) == pytest.approx((0.92, 1.08), abs=0.002)


def test_traits_are_described_as_noun_phrases():
    traits = appearance.Appearance("orange", "wide", "drowsy", "cat", "goggles", "bow tie")
    expected = ["an orange shell", "a wide head", "drowsy eyes", "a cat smile", "goggles", "a bow tie"]
    assert list(traits.describe_traits().values()) == expected
