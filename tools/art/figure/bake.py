"""Bakes Spine exports, generated or edited, into the sprite sheets for characters."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from synapse2d.life.animation_clips import CLIPS, Clip
from synapse2d.rig.atlas import Region
from synapse2d.rig.character_rig import (
    DIRECTION_VIEWS,
    FRONT_VIEW,
    IMAGE_ALPHA,
    IMAGE_REGION,
    SPINE_UNITS_PER_WORLD_UNIT,
    CharacterRig,
    mirror_pieces,
)
from synapse2d.rig.gaze_animator import validate_gaze_rig
from synapse2d.rig.portrait import PORTRAIT_PIXELS_PER_UNIT
from synapse2d.rig.pose import ALPHA, Pose
from synapse2d.rig.schema import RigError
from synapse2d.rig.skeleton import Skeleton
from synapse2d.rig.sprite_sheet import (
    PIECE_ALPHA,
    PIECE_STEPS_PER_UNIT,
    PIECE_TRANSFORM,
    REGION_BOUNDS,
    REGION_COLUMN_COUNT,
    REGION_QUAD,
    SpriteSheet,
    Strip,
)
from tools.art.figure.body_sheet import (
    BODY_PAGE_SIZE,
    BODY_PIXELS_PER_UNIT,
    Frame,
    FrameTable,
    build_body_sheet,
)
from tools.art.figure.compositor import Compositor
from tools.art.figure.portrait_sheet import PORTRAIT_PAGE_SIZE, build_portrait_sheet
from tools.art.packing import pack_images, save_image
from tools.art.sprite_image import SpriteImage

_PARTS_PAGE_SIZE = (4096, 1088)
_MAX_PARTS_PER_FRAME = 26
_MAX_EXTENT_UNITS = 8
_MIN_VISIBLE_ALPHA = 0.5

_LONG_CLIP_SECONDS = 2
_SHORT_CLIP_FPS = 32
_LONG_CLIP_FPS = 20

_TINT_SAMPLE_INTERVALS = 8  # per animation
_MIN_UNTINTED_VALUE = 0.999


def bake_sheets(export_directory: Path, output_directory: Path) -> None:
    """Write figure-sheet, figure-portraits and figure-parts. Write nothing if the exports are invalid."""
    rig = CharacterRig(export_directory)
    validate_gaze_rig(rig)
    for view in rig.views:
        _reject_tints(view)
    page, regions = _pack_parts(rig)
    view_indices = sorted({view.view_index for view in DIRECTION_VIEWS})
    frames = {
        (clip, view_index): _sample_frames(rig, view_index, clip)
        for clip in CLIPS
        for view_index in view_indices
    }

    body_sheet = build_body_sheet(CLIPS, frames, Compositor(page, regions, BODY_PIXELS_PER_UNIT))
    portrait_frame = _build_frame(rig, FRONT_VIEW, rig.front.animation("attend_stand").pose(0))
    portrait_sheet = build_portrait_sheet(portrait_frame, Compositor(page, regions, PORTRAIT_PIXELS_PER_UNIT))
    try:
        body_sheet.save(output_directory / "figure-sheet.png", BODY_PAGE_SIZE)
        portrait_sheet.save(output_directory / "figure-portraits.png", PORTRAIT_PAGE_SIZE)
    except ValueError as error:
        raise RigError(f"The baked images do not fit in their page. {error}") from error

    page_path = output_directory / "figure-parts.png"
    save_image(page, page_path)
    SpriteSheet(page_path, regions, *_build_part_strips(frames)).save()


def _reject_tints(view: Skeleton) -> None:
    attachment_colors = {
        attachment.fields.color.lower() for skin in view.skins.values() for attachment in skin.values()
    }
    min_channel_value = min(
        animation.pose(animation.duration_seconds * index / _TINT_SAMPLE_INTERVALS).colors[:, :ALPHA].min()
        for animation in map(view.animation, view.animation_names)
        for index in range(_TINT_SAMPLE_INTERVALS + 1)
    )
    is_tinted = min_channel_value < _MIN_UNTINTED_VALUE or attachment_colors - {"ffffffff"}
    if is_tinted or set(view.blend_modes) != {"normal"}:
        raise RigError(f"{view.path} tints a slot or sets its blend mode; the game assigns all colors.")


def _load_page(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            return image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise RigError(f"Cannot read the atlas page {path}: {error}.") from error


def _crop_region(page: Image.Image, region: Region) -> SpriteImage:
    x, y, width, height = region.bounds
    if region.is_rotated:
        width, height = height, width
    if x + width > page.width or y + height > page.height:
        raise RigError(f"The atlas region at ({x}, {y}) extends beyond the edge of {region.page_path}.")
    pixels = np.asarray(page.crop((x, y, x + width, y + height)), np.float32) / 255
    if not region.is_premultiplied:
        pixels[..., :ALPHA] *= pixels[..., ALPHA:]
    return SpriteImage(np.rot90(pixels, -1) if region.is_rotated else pixels, (0, 0), 1)


def _pack_parts(rig: CharacterRig) -> tuple[Image.Image, np.ndarray]:
    """Return a page with the images, and a row of `SpriteSheet.regions` per attachment, in bone space."""
    get_page = cache(_load_page)
    atlas_regions = list(dict.fromkeys(attachment.region for attachment in rig.attachments if attachment))
    images = [_crop_region(get_page(region.page_path), region) for region in atlas_regions]
    try:
        page, packed_regions = pack_images(images, _PARTS_PAGE_SIZE)
    except ValueError as error:
        raise RigError(f"The parts do not fit; export the atlas at a smaller scale. {error}") from error
    regions = np.zeros((len(rig.attachments), REGION_COLUMN_COUNT), np.float32)
    for row, attachment in zip(regions, rig.attachments, strict=True):
        if attachment:
            bottom_left, top_left, top_right, _ = attachment.corners / SPINE_UNITS_PER_WORLD_UNIT
            row[REGION_BOUNDS] = packed_regions[atlas_regions.index(attachment.region), REGION_BOUNDS]
            row[REGION_QUAD] = *top_left, *(top_right - top_left), *(bottom_left - top_left)
    return page, regions


def _sample_frames(rig: CharacterRig, view_index: int, clip: Clip) -> list[Frame]:
    """Sample the animation of `clip`, time-scaled to the clip's duration."""
    skeleton = rig.views[view_index]
    animation = skeleton.animation(clip.name)
    fps = _SHORT_CLIP_FPS if clip.duration_seconds < _LONG_CLIP_SECONDS else _LONG_CLIP_FPS
    frame_count = round(clip.duration_seconds * fps) + (0 if clip.is_looping else 1)
    frames = []
    for phase in np.linspace(0, 1, frame_count, endpoint=not clip.is_looping):
        frame = _build_frame(rig, view_index, animation.pose(phase * animation.duration_seconds))
        _validate_frame(frame, skeleton, clip)
        frames.append(frame)
    return frames


def _build_frame(rig: CharacterRig, view_index: int, pose: Pose) -> Frame:
    images = rig.get_slot_images(view_index, pose)[pose.draw_order]
    images[:, IMAGE_ALPHA] = images[:, IMAGE_ALPHA] >= _MIN_VISIBLE_ALPHA  # baked pieces have no alpha
    slot_names = list(rig.front.slot_indices)
    visible_slots = pose.draw_order[images[:, IMAGE_REGION] * images[:, IMAGE_ALPHA] > 0]
    pieces = rig.build_pieces(pose.bones, pose.draw_order, images)
    return Frame(pieces, tuple(slot_names[index] for index in visible_slots))


def _validate_frame(frame: Frame, skeleton: Skeleton, clip: Clip) -> None:
    if frame.is_face.any() and frame.slot_names[frame.is_face.argmax()] != "face":
        raise RigError(
            f"In {skeleton.path}, {clip.name!r} must show the slot 'face' behind the eyes and mouth."
        )
    if (
        not {"torso", "head"} <= set(frame.slot_names)
        or len(frame.pieces) > _MAX_PARTS_PER_FRAME
        or np.abs(frame.pieces[:, PIECE_TRANSFORM]).max() > _MAX_EXTENT_UNITS
    ):
        raise RigError(
            f"In {skeleton.path}, {clip.name!r} must show the torso, the head and at most "
            f"{_MAX_PARTS_PER_FRAME} parts in total, "
            f"all within {_MAX_EXTENT_UNITS * SPINE_UNITS_PER_WORLD_UNIT} units of the origin."
        )


def _build_part_strips(frames: FrameTable) -> tuple[np.ndarray, dict[str, list[Strip]]]:
    tables = []
    strips: dict[str, list[Strip]] = {}
    first_piece = 0
    for clip in CLIPS:
        for view_index, is_mirrored in DIRECTION_VIEWS:
            frame_pieces = [frame.pieces[:, :PIECE_ALPHA] for frame in frames[clip, view_index]]
            pieces_per_frame = max(map(len, frame_pieces))
            table = np.concatenate(
                [np.pad(pieces, ((0, pieces_per_frame - len(pieces)), (0, 0))) for pieces in frame_pieces]
            )
            tables.append(mirror_pieces(table) if is_mirrored else table)
            strip = Strip(first_piece, len(frame_pieces), pieces_per_frame, clip.duration_seconds)
            strips.setdefault(clip.name, []).append(strip)
            first_piece += len(table)
    # Quantized values compress better.
    quantized = (np.concatenate(tables) * PIECE_STEPS_PER_UNIT).round() / PIECE_STEPS_PER_UNIT
    return quantized + 0.0, strips  # adding 0.0 converts -0.0 to 0.0
