"""Renders every part of the character, for the atlas."""

from dataclasses import replace
from functools import partial

import numpy as np

from tools.art.figure import accessories, decals, models
from tools.art.figure.body import CHEST_OFFSET, LIMB_LENGTHS
from tools.art.figure.heads import HEADS
from tools.art.figure.projection import FACE_CENTER, LIMB_TILTS_DEGREES
from tools.art.figure.skins import get_variant_image_name
from tools.art.figure.views import VIEWS, View
from tools.art.ray_marcher import Lighting, render_solid
from tools.art.solids import make_union
from tools.art.sprite_image import SpriteImage

_LIGHTING = Lighting(
    key_intensity=0.7,
    key_direction=(-0.2, 0.72, 0.66),
    ambient_intensity=0.27,
    rim_color=(0.42, 0.16, 0),
    specular_color=(0.7, 0.12, 0.1),
    occlusion_strength=0.6,
    glow_radius=0.02,
)
# Limbs rotate in the view plane, so their lighting is symmetric about the limb's axis.
_LIMB_LIGHTING = replace(
    _LIGHTING,
    key_direction=(-0.4, 0, 0.9),
    fill_direction=(0, 0, 1),
    key_intensity=0.58,
    fill_intensity=0.1,
    ambient_intensity=0.22,
)
_SHARED_PIXELS_PER_UNIT = 272  # for the parts that all views share
_FEATURE_PIXELS_PER_UNIT = 360
_PLANAR_PROP_PIXELS_PER_UNIT = 184.0
_FRINGE_THRESHOLD = 0.025
_SUPERSAMPLING = 3
_MIN_FOOT_ELEVATION_DEGREES = 14


def render_parts() -> dict[str, SpriteImage]:
    """Return the non-empty images by atlas region name."""
    render_shared = partial(
        render_solid,
        pixels_per_unit=_SHARED_PIXELS_PER_UNIT,
        direction=0,
        elevation=90,
        lighting=_LIMB_LIGHTING,
        supersampling=_SUPERSAMPLING,
    )
    images = {}
    for limb in LIMB_LENGTHS:
        for tilt in LIMB_TILTS_DEGREES:
            images[f"{limb}/{tilt}"] = render_shared(models.build_limb(limb).rotate(y=-tilt))
    for shape in models.HAND_SHAPES:
        images[f"hand/{shape}"] = render_shared(models.build_hand(shape))
    for name, build_model in models.HANDHELD_PROPS.items():
        images[name] = render_shared(build_model())
    for name, decal in decals.FACE_FEATURES.items():
        images[name] = decals.rasterize_decal(decal, _FEATURE_PIXELS_PER_UNIT)
    for name, decal in decals.PLANAR_PROPS.items():
        images[name] = decals.rasterize_decal(decal, _PLANAR_PROP_PIXELS_PER_UNIT)
    for view in VIEWS:
        images |= _render_view_parts(view)
    return {name: image.trim_fringe(_FRINGE_THRESHOLD) for name, image in images.items() if image.pixels.size}


def _render_view_parts(view: View) -> dict[str, SpriteImage]:
    render_part = partial(
        render_solid, pixels_per_unit=view.pixels_per_unit, lighting=_LIGHTING, supersampling=_SUPERSAMPLING
    )
    render_head_part = partial(render_part, direction=view.head_direction, elevation=view.head_elevation)
    render_torso_part = partial(render_part, direction=view.torso_direction, elevation=view.torso_elevation)
    head = models.SKULL
    torso = models.build_torso().translate(z=-CHEST_OFFSET)
    foot_elevation = max(view.elevation, _MIN_FOOT_ELEVATION_DEGREES)
    images = {
        "torso": render_torso_part(torso),
        "foot": render_part(models.build_foot(), direction=view.direction, elevation=foot_elevation),
    }
    if not view.is_from_behind:
        face = render_head_part(
            models.build_face(),
            mask=lambda points: (models.get_face_edge_distance(points) < 0).astype(np.float32),
        )
        center_x, center_y, _ = view.head_axes @ FACE_CENTER * view.pixels_per_unit
        origin_x, origin_y = face.origin
        images["face"] = replace(face, origin=(origin_x + center_x, origin_y - center_y))
    if not view.is_front:
        book = models.build_book().rotate(y=28)
        images["book"] = render_part(book, direction=view.head_direction, elevation=view.elevation)
        images["headset"] = render_head_part(models.build_headset(), holdout=head)

    images = {f"{view.name}/{name}": image for name, image in images.items()}

    for name, build_head in HEADS.items():
        images[get_variant_image_name(view, "head", name)] = render_head_part(build_head())
    # An accessory that is drawn over a part has that part as its holdout.
    for name, solid in accessories.build_headwear().items():
        images[get_variant_image_name(view, "headwear", name)] = render_head_part(solid, holdout=head)
    for name, (front, back) in accessories.build_bodywear().items():
        if view.is_from_behind:
            slot_solids = {"backpack": make_union(front, back) if back else front}
        else:
            slot_solids = {"bodywear": front} | ({"backpack": back} if back else {})
        for slot, solid in slot_solids.items():
            holdout = torso if view.is_from_behind or slot == "bodywear" else None
            images[get_variant_image_name(view, slot, name)] = render_torso_part(
                solid.translate(z=-CHEST_OFFSET), holdout=holdout
            )
    return images
