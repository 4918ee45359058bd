"""Writes the character as Spine 4.2 skeletons, one per view, and the atlas that they share."""

import json
from pathlib import Path

from synapse2d.files import write_atomically
from synapse2d.rig.character_rig import SPINE_UNITS_PER_WORLD_UNIT
from synapse2d.rig.schema import RigError, read_export_file
from synapse2d.rig.sprite_sheet import REGION_BOUNDS
from tools.art.figure.clip_table import (
    CROWD_CLIPS,
    GESTURE_CLIPS,
    LEFT_HANDED_CLIPS,
    STANCE_CLIPS,
    ClipSource,
)
from tools.art.figure.projection import BONE_PARENTS, SLOT_BONES, project_posture
from tools.art.figure.skins import AttachmentSpec, build_skins
from tools.art.figure.stances import STAND
from tools.art.figure.timelines import SETUP_DRAW_ORDER, Json, build_animation, compute_local_transforms
from tools.art.figure.views import VIEWS, View
from tools.art.packing import pack_images, save_image
from tools.art.sprite_image import SpriteImage

_ATLAS_PAGE_SIZE = (2048, 2560)
_HEADER_BYTES = 1000
_BONE_DECIMALS = 3
_ATTACHMENT_DECIMALS = 4
_BONE_DEFAULTS = frozendict(x=0, y=0, rotation=0, scaleX=1, scaleY=1, shearX=0, shearY=0)  # in column order


def write_exports(directory: Path, images: dict[str, SpriteImage]) -> None:
    page, regions = pack_images(list(images.values()), _ATLAS_PAGE_SIZE)
    lines = ["figure.png", f"size: {page.width}, {page.height}", "filter: Linear, Linear", "pma: true"]
    for name, region in zip(images, regions, strict=True):
        lines += [name, "bounds: {:.0f}, {:.0f}, {:.0f}, {:.0f}".format(*region[REGION_BOUNDS])]
    texts = {"figure.atlas": "\n".join(lines)}
    for view in VIEWS:
        texts[f"figure-{view.name}.json"] = json.dumps(_build_skeleton(view, images), separators=(",", ":"))
    save_image(page, directory / "figure.png")
    for file_name, text in texts.items():
        with write_atomically(directory / file_name) as temporary_path:
            temporary_path.write_bytes(f"{text}\n".encode())


def reject_editor_exports(directory: Path) -> None:
    """Raise RigError if an export in `directory` has a hash, which only the Spine editor writes."""
    for path in sorted(directory.glob("figure-*.json")):
        if b'"hash"' in read_export_file(path)[:_HEADER_BYTES]:
            raise RigError(
                f"{path} comes from the Spine editor. Bake it with `bake`, or add --force to replace it."
            )


def _select_clips(view: View) -> dict[str, ClipSource]:
    if view.is_front:
        return {**STANCE_CLIPS, **GESTURE_CLIPS}
    clips = dict(CROWD_CLIPS)
    if view.is_left_handed:
        clips |= LEFT_HANDED_CLIPS
    # A gaze only passes through the isometric views, so they need one frame of each stance.
    return clips | {name: clip._replace(duration_seconds=0.0) for name, clip in STANCE_CLIPS.items()}


def _build_skeleton(view: View, images: dict[str, SpriteImage]) -> Json:
    setup_pose = project_posture(STAND, view)
    (setup_transforms,) = compute_local_transforms([setup_pose]).round(_BONE_DECIMALS)
    bones: list[Json] = [{"name": "root"}]
    for (name, parent), row in zip(BONE_PARENTS.items(), setup_transforms.tolist(), strict=True):
        fields = {
            key: value for key, value in zip(_BONE_DEFAULTS, row, strict=True) if value != _BONE_DEFAULTS[key]
        }
        bones.append({"name": name, "parent": parent} | fields)

    slots = []
    for name in SETUP_DRAW_ORDER:
        slot = {"name": name, "bone": SLOT_BONES[name]}
        if attachment := setup_pose.attachments[name]:
            slot["attachment"] = attachment
        slots.append(slot)

    skins = []
    for skin_name, specs_by_slot in build_skins(view, images).items():
        attachments = {
            slot_name: {
                name: _build_attachment(spec, images[spec.image_name]) for name, spec in specs.items()
            }
            for slot_name, specs in specs_by_slot.items()
            if specs
        }
        skins.append({"name": skin_name, "attachments": attachments})

    unit = SPINE_UNITS_PER_WORLD_UNIT
    return {
        "skeleton": {"spine": "4.2.00", "x": -unit, "y": 0, "width": 2 * unit, "height": 2 * unit},
        "bones": bones,
        "slots": slots,
        "skins": skins,
        "animations": {
            name: build_animation(clip, view, setup_pose, setup_transforms)
            for name, clip in _select_clips(view).items()
        },
    }


def _build_attachment(spec: AttachmentSpec, image: SpriteImage) -> Json:
    width, height = image.size
    origin_x, origin_y = image.origin
    pixel_size = SPINE_UNITS_PER_WORLD_UNIT / image.pixels_per_unit
    transform = {
        "x": (width / 2 - origin_x) * pixel_size * spec.scale_x,
        "y": (origin_y - height / 2) * pixel_size * spec.scale_y,
        "scaleX": pixel_size * spec.scale_x,
        "scaleY": pixel_size * spec.scale_y,
    }
    rounded_transform = {key: round(float(value), _ATTACHMENT_DECIMALS) for key, value in transform.items()}
    return {"path": spec.image_name, "width": width, "height": height} | rounded_transform
