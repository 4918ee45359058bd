"""The compiled atlas, and the cache of its sharper levels."""

import numpy as np
import pytest

from synapse2d.files import SPRITES
from synapse2d.render.city.sprite_texture import BLOCK_HEIGHT_TEXELS, BLOCK_WIDTH_TEXELS, SpriteTexture
from synapse2d.rig.atlas_archive import (
    BASE_DETAIL,
    BORDER_TEXELS,
    LEVEL_COUNT,
    REGION_DETAIL,
    REGION_IMAGE,
    AtlasArchive,
    compute_chunk_sizes,
    select_levels,
)
from tools.art.atlas_compiler import compute_source_checksum

ARCHIVE = AtlasArchive.load(SPRITES)
CHUNK_SIZES = compute_chunk_sizes(ARCHIVE.image_sizes)
CACHED_ENTRIES = np.flatnonzero(ARCHIVE.base_positions[:, 0] < 0)


class Owner:
    pass


def read_uv_rows(texture):
    return np.frombuffer(texture.uv_table.read(), np.float32).reshape(-1, 4)


def assert_entries_are_loaded(texture, entries):
    width, height = texture.texture.size
    texels = np.frombuffer(texture.texture.read(), np.uint8).reshape(height, width, 4)
    corners = np.rint(read_uv_rows(texture)[entries, :2] * (width, height)).astype(int) - BORDER_TEXELS
    for (x, y), (chunk_width, chunk_height), expected in zip(
        corners, CHUNK_SIZES[entries], ARCHIVE.read_chunks(entries), strict=True
    ):
        assert texels[y : y + chunk_height, x : x + chunk_width].tobytes() == expected


@pytest.fixture
def texture(ctx):
    texture = SpriteTexture(ctx, ARCHIVE, cache_row_count=1)
    yield texture
    texture.texture.delete()


def test_archive_is_compiled_from_the_committed_sheets():
    assert ARCHIVE.contents.source_checksum == compute_source_checksum(SPRITES), "python -m tools.art atlas"


def test_base_page_covers_the_base_detail_and_a_block_fits_any_image():
    levels = select_levels(ARCHIVE.regions[:, REGION_DETAIL], BASE_DETAIL)
    entries = ARCHIVE.regions[:, REGION_IMAGE].astype(int) * LEVEL_COUNT + levels
    assert not np.isin(entries, CACHED_ENTRIES).any()
    assert (CHUNK_SIZES.max(0) <= (BLOCK_WIDTH_TEXELS, BLOCK_HEIGHT_TEXELS)).all()


def test_eviction_keeps_the_requested_entries_and_the_texture_size(texture):
    rng = np.random.default_rng(0)
    initial_size = texture.texture.size
    constant_owner, changing_owner = Owner(), Owner()
    constant_entries, *requests = np.array_split(rng.permutation(CACHED_ENTRIES), 60)
    texture.request_entries(constant_owner, constant_entries)
    for entries in requests[:30]:
        texture.request_entries(changing_owner, entries)
    assert texture.texture.size == initial_size
    assert_entries_are_loaded(texture, np.concatenate((constant_entries, entries)))


def test_cache_grows_when_the_requests_exceed_it(texture):
    _, initial_height = texture.texture.size
    owners = Owner(), Owner()
    requests = CACHED_ENTRIES[::9], CACHED_ENTRIES[1::9]
    for owner, entries in zip(owners, requests, strict=True):
        texture.request_entries(owner, entries)
    assert texture.texture.height > initial_height
    assert_entries_are_loaded(texture, np.concatenate(requests))


def test_entry_beyond_the_budget_uses_a_lower_resolution_until_a_later_request(texture):
    owner, entries = Owner(), CACHED_ENTRIES[100:103]
    texture.request_entries(owner, entries, max_texel_count=1)
    uv_rows = read_uv_rows(texture)
    assert [np.array_equal(uv_rows[entry], uv_rows[entry + 1]) for entry in entries] == [False, True, True]
    for _ in range(2):
        texture.request_entries(owner, entries, max_texel_count=1)
    assert_entries_are_loaded(texture, entries)
