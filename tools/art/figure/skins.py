"""Assigns the rendered parts to the skins and slots of a view."""

from collections.abc import Container
from math import cos, radians
from typing import NamedTuple

from synapse2d.rig.layers import SLOT_LAYERS, VARIANT_NAMES, get_skin_name
from synapse2d.rig.skeleton import DEFAULT_SKIN
from tools.art.figure.body import LIMB_LENGTHS, SIDE_SIGNS
from tools.art.figure.decals import FACE_FEATURES, PLANAR_PROPS
from tools.art.figure.models import HAND_SHAPES, HANDHELD_PROPS
from tools.art.figure.projection import LIMB_TILTS_DEGREES
from tools.art.figure.views import View


class AttachmentSpec(NamedTuple):
    image_name: str
    scale_x: float = 1
    scale_y: float = 1


type Attachments = dict[str, AttachmentSpec]  # by attachment name


def build_skins(view: View, image_names: Container[str]) -> dict[str, dict[str, Attachments]]:
    """Return the attachments by skin name, then by slot name."""

    def get_view_attachments(*names: str) -> Attachments:
        return {
            name: AttachmentSpec(f"{view.name}/{name}")
            for name in names
            if f"{view.name}/{name}" in image_names
        }

    slots = {name: get_view_attachments(name) for name in ("face", "torso")}
    if not view.is_front:
        shared_props = {name: AttachmentSpec(name) for name in (*HANDHELD_PROPS, *PLANAR_PROPS)}
        slots["prop"] = get_view_attachments("book", "headset") | shared_props
        slots["extra"] = {"leaf": slots["prop"].pop("leaf")}
    for side, sign in SIDE_SIGNS.items():
        thumb_sign = sign if view.is_from_behind else -sign
        slots[f"hand.{side}"] = {
            shape: AttachmentSpec(f"hand/{shape}", scale_y=thumb_sign) for shape in HAND_SHAPES
        }
        slots[f"foot.{side}"] = get_view_attachments("foot")
        for limb in LIMB_LENGTHS:
            # scale_x cancels each image's foreshortening, so that the bone's scale is continuous.
            slots[f"{limb}.{side}"] = {
                str(tilt): AttachmentSpec(f"{limb}/{tilt}", scale_x=1 / cos(radians(tilt)))
                for tilt in LIMB_TILTS_DEGREES
            }

    skins = {DEFAULT_SKIN: slots}
    for slot, layer in SLOT_LAYERS.items():
        kind, _, side = slot.partition(".")
        scale_x = SIDE_SIGNS[side] if kind == "eye" else 1
        slots[slot] = _get_feature_attachments(kind, None, scale_x)
        for variant in VARIANT_NAMES[layer]:
            attachments = _get_feature_attachments(kind, variant, scale_x)
            if (image_name := get_variant_image_name(view, slot, variant)) in image_names:
                attachments[slot] = AttachmentSpec(image_name)
            skins.setdefault(get_skin_name(layer, variant), {})[slot] = attachments
    return skins


def get_variant_image_name(view: View, slot: str, variant: str) -> str:
    return f"{view.name}/{slot}/{variant.replace(' ', '-')}"


def _get_feature_attachments(kind: str, variant: str | None, scale_x: int) -> Attachments:
    """Return the facial features of `kind` for `variant`, or those that all agents share if it is None."""
    attachments = {}
    for image_name in FACE_FEATURES:
        image_kind, attachment, *image_variant = image_name.split("/")
        if image_kind == kind and image_variant == ([variant] if variant else []):
            attachments[attachment] = AttachmentSpec(image_name, scale_x)
    return attachments
