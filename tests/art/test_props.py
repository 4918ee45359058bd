from typing import get_args

import numpy as np
import pytest
from PIL import Image

from synapse2d.city.furniture import FURNITURE, PLATFORM_HEIGHT, PLATFORM_SIDE, RAMP_LENGTH, SEAT_HEIGHT
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.files import SPRITES
from synapse2d.life.frame import Glyph
from synapse2d.rig.sprite_sheet import PIECE_REGION, REGION_BOUNDS, SpriteSheet
from tools.art.packing import pack_rectangles
from tools.art.props import PROPS_PAGE_SIZE, classroom, library, plaza, rest
from tools.art.props.icon import draw_icon
from tools.art.props.sprite_baker import Plane
from tools.art.ray_marcher import Lighting, render_solid
from tools.art.solids import make_box, to_columns

SHEET = SpriteSheet.load(SPRITES / "props.png")


def get_frames(strip):
    return SHEET.pieces[strip.first_piece :][: strip.frame_count * strip.pieces_per_frame].reshape(
        strip.frame_count, strip.pieces_per_frame, -1
    )


def get_surface_height(model, x, y=0.0):
    """Return the height of the upper surface of `model` at (`x`, `y`)."""
    heights = np.arange(0, 3, 0.005)
    return heights[model.distance(to_columns([heights * 0 + x, heights * 0 + y, heights])) < 0].max()


@pytest.mark.parametrize("kind", FURNITURE)
def test_furniture_is_visible_in_every_frame_and_direction(kind):
    assert len(SHEET.strips[kind]) == 8
    assert all(get_frames(strip)[..., PIECE_REGION].any(axis=1).all() for strip in SHEET.strips[kind])


def test_every_glyph_has_a_strip():
    assert {f"glyph.{name}" for name in get_args(Glyph.__value__)} <= SHEET.strips.keys()


@pytest.mark.parametrize("kind", ["cabinet", "terminal", "fountain", "core", "board", "table"])
def test_animated_props_change_on_every_frame(kind):
    frames = get_frames(SHEET.strips[kind][6])
    assert (frames != np.roll(frames, 1, axis=0)).any(axis=(1, 2)).all()


def test_brightness_varies_by_at_most_ten_percent_between_frames():
    with Image.open(SHEET.page_path) as image:
        page = np.asarray(image)[..., :3]
    region_brightness = np.array(
        [page[y : y + h, x : x + w].sum() for x, y, w, h in SHEET.regions[:, REGION_BOUNDS].astype(int)]
    )
    for name, strips in SHEET.strips.items():
        frame_brightness = region_brightness[get_frames(strips[0])[..., PIECE_REGION].astype(int)].sum(axis=1)
        assert np.ptp(frame_brightness) <= 0.1 * frame_brightness.max(), name


@pytest.mark.parametrize("kind", ["armchair", "bench"])
def test_backrest_occludes_occupant_only_in_rear_view(kind):
    assert get_frames(SHEET.strips[f"{kind}.front"][2])[..., PIECE_REGION].all()
    assert not get_frames(SHEET.strips[f"{kind}.front"][6])[..., PIECE_REGION].any()


def test_lookout_surface_matches_walking_height():
    model = plaza.build_lookout()
    ramp_start_x = -(RAMP_LENGTH + PLATFORM_SIDE) / 2
    for distance in (0.3, 1.5, 2.9, 3.2, 4.9):
        assert get_surface_height(model, ramp_start_x + distance) == pytest.approx(
            PLATFORM_HEIGHT * min(1, distance / RAMP_LENGTH), abs=0.02
        )


def test_seat_surfaces_are_just_below_seat_height():
    for seat in (
        library.build_armchair()[1],
        plaza.build_bench()[1],
        classroom.build_stool(),
        rest.build_pod_base(),
    ):
        assert SEAT_HEIGHT - 0.07 < get_surface_height(seat, 0) <= SEAT_HEIGHT


def test_plane_projects_region_isometrically():
    assert Plane((1, 0, 2)).project_region(5, 6) == pytest.approx(
        (1, 0, 0, HEIGHT_SCALE, 0, 2 * HEIGHT_SCALE - GROUND_SCALE, 5, 0), abs=1e-6
    )


def test_ray_marcher_uses_game_projection():
    model = make_box((0, 0, 1), (1, 3, 2))
    alpha = render_solid(model, pixels_per_unit=40, lighting=Lighting(glow_strength=0)).pixels[..., 3]
    assert alpha.sum() / 40**2 == pytest.approx(3 * (GROUND_SCALE + 2 * HEIGHT_SCALE), rel=0.02)


def test_packed_rectangles_do_not_overlap():
    sizes = np.random.default_rng(1).integers(1, 60, (200, 2)).tolist()
    page = np.zeros((1024, 512), int)
    for (x, y), (width, height) in zip(pack_rectangles(sizes, (512, 1024)), sizes, strict=True):
        page[y : y + height, x : x + width] += 1
    assert page.max() == 1
    assert page.sum() == sum(width * height for width, height in sizes)


def test_page_is_within_size_limit():
    max_width, max_height = PROPS_PAGE_SIZE
    with Image.open(SHEET.page_path) as page:
        assert page.width <= max_width
        assert page.height <= max_height


def test_committed_icon_matches_generated_icon():
    with Image.open(SPRITES / "icon.png") as icon:
        assert icon.size == (256, 256)
        assert np.abs(np.asarray(icon, int) - np.asarray(draw_icon(), int)).mean() < 1
