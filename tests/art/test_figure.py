import json
import shutil

import numpy as np
import pytest
from PIL import Image

from synapse2d.files import SPINE_EXPORTS, SPRITES
from synapse2d.life.animation_clips import CLIPS, STRIDE_LENGTH
from synapse2d.rig.atlas import read_atlas
from synapse2d.rig.character_rig import SPINE_UNITS_PER_WORLD_UNIT, VIEW_NAMES, CharacterRig
from synapse2d.rig.layers import VARIANT_NAMES, Layer, decode_variants, encode_variants, get_skin_name
from synapse2d.rig.schema import RigError
from synapse2d.rig.sprite_sheet import (
    DISTANT_STRIP_SUFFIX,
    PIECE_LAYER,
    PIECE_REGION,
    PIECE_STEPS_PER_UNIT,
    PIECE_TRANSFORM,
    REGION_BOUNDS,
    SpriteSheet,
)
from tools.art.figure import bake, clip_table, export, projection, views
from tools.art.figure.body_sheet import BODY_PIXELS_PER_UNIT
from tools.art.figure.compositor import Compositor

RIG = CharacterRig(lazy=True)


@pytest.fixture
def export_directory(tmp_path):
    return shutil.copytree(SPINE_EXPORTS, tmp_path / "exports")


def edit_json(path, mutate):
    document = json.loads(path.read_text())
    mutate(document)
    path.write_text(json.dumps(document))


@pytest.fixture(scope="module", params=["figure-sheet", "figure-parts"])
def sheet(request):
    return SpriteSheet.load(SPRITES / f"{request.param}.png")


def test_every_clip_has_eight_directions(sheet):
    assert [len(sheet.strips[clip.name]) for clip in CLIPS] == [8] * len(CLIPS)


def test_pieces_per_frame_is_within_limit(sheet):
    limit = {"figure-sheet": 7, "figure-parts": 26}[sheet.page_path.stem]
    assert max(strip.pieces_per_frame for strips in sheet.strips.values() for strip in strips) <= limit


def test_distant_agent_has_at_most_four_pieces():
    sheet = SpriteSheet.load(SPRITES / "figure-sheet.png")
    strips = [strip for clip in CLIPS for strip in sheet.strips[clip.name + DISTANT_STRIP_SUFFIX]]
    assert max(strip.pieces_per_frame for strip in strips) <= 4


def test_pieces_reference_existing_regions(sheet):
    variant_indices = decode_variants(encode_variants(range(2000))[:, None], list(Layer))
    max_offsets = variant_indices.max(0)[sheet.pieces[:, PIECE_LAYER].astype(int)]
    assert (sheet.pieces[:, PIECE_REGION] + max_offsets).max() < len(sheet.regions)


def test_piece_tables_fit_in_16_bits():
    sheets = [SpriteSheet.load(SPRITES / f"{name}.png") for name in ("figure-sheet", "figure-parts", "props")]
    assert sum(len(sheet.regions) for sheet in sheets) < 2**15
    for sheet in sheets:
        assert np.abs(sheet.pieces[:, PIECE_TRANSFORM]).max() * PIECE_STEPS_PER_UNIT < 2**15


def test_regions_are_within_page(sheet):
    x, y, width, height = sheet.regions[:, REGION_BOUNDS].T
    with Image.open(sheet.page_path) as page:
        assert (x + width).max() <= page.width
        assert (y + height).max() <= page.height


def test_standing_body_is_at_least_96_pixels_tall():
    sheet = SpriteSheet.load(SPRITES / "figure-sheet.png")
    with Image.open(sheet.page_path) as page:
        compositor = Compositor(page, sheet.regions, BODY_PIXELS_PER_UNIT)
    for strip in sheet.strips["stand" + DISTANT_STRIP_SUFFIX]:
        pieces = sheet.pieces[strip.first_piece : strip.first_piece + strip.pieces_per_frame]
        _, height = compositor.draw_pieces(np.pad(pieces, ((0, 0), (0, 1)), constant_values=1)).size
        assert height >= 96


@pytest.mark.parametrize("layer", VARIANT_NAMES, ids=lambda layer: layer.name)
def test_every_variant_has_distinct_regions_in_every_view(layer):
    skin_names = [get_skin_name(layer, name) for name in VARIANT_NAMES[layer]]
    for view in RIG.views:
        regions = {frozenset(item.region for item in view.skins[name].values()) for name in skin_names}
        assert len(regions - {frozenset()}) == len(skin_names)


def test_planted_foot_does_not_slide():
    side = RIG.views[VIEW_NAMES.index("e")]
    walk = side.animation("walk")
    foot = side.bone_indices["foot.l"]
    positions = [
        side.compute_world_matrices(walk.pose(phase).bones)[foot, :2, 2] / SPINE_UNITS_PER_WORLD_UNIT
        + np.array([STRIDE_LENGTH * phase, 0])
        for phase in np.linspace(0.11, 0.28)
    ]
    assert np.ptp(positions, axis=0).max() < 0.01


@pytest.mark.parametrize("name", clip_table.CROWD_CLIPS)
def test_exports_match_clip_definitions(name):
    get_posture, seconds = clip_table.CROWD_CLIPS[name]
    south = RIG.views[1]
    matrices = south.compute_world_matrices(south.animation(name).pose(seconds / 2).bones)
    for bone, matrix in projection.project_posture(get_posture(0.5), views.VIEWS[1]).bones.items():
        assert matrices[south.bone_indices[bone], :2, 2] / SPINE_UNITS_PER_WORLD_UNIT == pytest.approx(
            matrix[:2, 2], abs=0.02
        )


def test_bake_applies_edits_to_exports(export_directory, tmp_path, monkeypatch):
    monkeypatch.setattr(bake, "CLIPS", CLIPS[:1])
    edit_json(
        export_directory / "figure-s.json",
        lambda document: document["bones"][0].update(y=SPINE_UNITS_PER_WORLD_UNIT),
    )
    bake.bake_sheets(export_directory, tmp_path)
    committed, baked = (SpriteSheet.load(directory / "figure-parts.png") for directory in (SPRITES, tmp_path))
    first_piece = committed.strips["stand"][6].first_piece
    assert baked.regions == pytest.approx(committed.regions, abs=1e-5)
    assert baked.pieces[first_piece] - committed.pieces[first_piece] == pytest.approx(
        [0, 0, 0, 0, 0, 1, 0, 0], abs=0.002
    )


@pytest.mark.parametrize(
    ("mutate", "expected_message"),
    [
        (lambda document: document["animations"].pop("attend_sit"), "no animation 'attend_sit'"),
        (lambda document: document["skins"].pop(), "no skin 'eyes/diamond'"),
        (lambda document: document["bones"].append({"name": "tail"}), "same bones"),
        (lambda document: document["slots"][0].update(color="ff0000ff"), "tints"),
    ],
)
def test_invalid_exports_are_rejected_without_writing_output(
    export_directory, tmp_path, mutate, expected_message
):
    edit_json(export_directory / "figure-s.json", mutate)
    with pytest.raises(RigError, match=expected_message):
        bake.bake_sheets(export_directory, tmp_path)
    assert not list(tmp_path.glob("figure-*"))


def test_editor_exports_require_force(export_directory):
    edit_json(export_directory / "figure-n.json", lambda document: document["skeleton"].update(hash="abc"))
    with pytest.raises(RigError, match="--force"):
        export.reject_editor_exports(export_directory)


def test_rotated_regions_are_unrotated_when_baked(export_directory, tmp_path, monkeypatch):
    monkeypatch.setattr(bake, "CLIPS", CLIPS[:1])
    lines = ["rotated.png", "pma: true"]
    with Image.open(export_directory / "figure.png") as page:
        page.transpose(Image.Transpose.ROTATE_90).save(export_directory / "rotated.png", compress_level=1)
        for name, region in read_atlas(export_directory / "figure.atlas").items():
            x, y, width, height = region.bounds
            lines += [name, f"bounds: {y}, {page.width - x - width}, {width}, {height}", "rotate: 90"]
    (export_directory / "figure.atlas").write_text("\n".join(lines))
    bake.bake_sheets(export_directory, tmp_path)
    with (
        Image.open(tmp_path / "figure-parts.png") as baked,
        Image.open(SPRITES / "figure-parts.png") as committed,
    ):
        assert np.array_equal(baked, committed)
