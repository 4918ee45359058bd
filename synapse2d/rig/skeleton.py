"""A Spine 4.2 skeleton: its bones, slots, skins and animations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from synapse2d.rig import schema
from synapse2d.rig.animation import Animation
from synapse2d.rig.atlas import Region
from synapse2d.rig.layers import RELEASED_SKIN_ALIASES
from synapse2d.rig.pose import COLOR_COLUMN_COUNT, HIDDEN, Floats, Pose, build_local_matrices
from synapse2d.rig.schema import SPINE_VERSION, RigError, decode_json, get_index, parse_color

DEFAULT_SKIN = "default"
_MAX_BONE_DEPTH = 24
_NO_PARENT = -1
_INVISIBLE_ATTACHMENT_TYPES = frozenset({"boundingbox", "point"})


class Attachment(NamedTuple):
    region: Region
    fields: schema.Attachment

    @property
    def corners(self) -> Floats:
        """The bottom left, top left, top right and bottom right of the trimmed image, in bone space."""
        fields = self.fields
        left, bottom, *original_size = self.region.offsets
        right = left + self.region.bounds.width
        top = bottom + self.region.bounds.height
        unit_corners = (
            np.array([(left, bottom), (left, top), (right, top), (right, bottom)]) / original_size - 0.5
        )
        transform = np.array([[fields.x, fields.y, fields.rotation, fields.scale_x, fields.scale_y, 0, 0]])
        (matrix,) = build_local_matrices(transform)
        return _transform_points(unit_corners * (fields.width, fields.height), matrix)


class Quad(NamedTuple):
    slot: str
    attachment: Attachment
    corners: Floats  # ordered as Attachment.corners, in skeleton space
    color: Floats


class Skeleton:
    """A parsed JSON export. If `lazy`, each animation is decoded and validated on first use."""

    def __init__(self, path: Path, atlas: dict[str, Region], *, lazy: bool = False) -> None:
        self.path = path
        data = schema.read_export_file(path)
        with self._add_error_context():
            document = _decode_document(data)
            self.bone_indices = _index_by_name(document.bones, "bone")
            self.slot_indices = _index_by_name(document.slots, "slot")
            self.blend_modes = [slot.blend for slot in document.slots]
            self.slot_bone_indices = np.array(
                [get_index(self.bone_indices, slot.bone, "bone") for slot in document.slots], np.intp
            )
            self._read_hierarchy(document.bones)
            self._read_skins(document.skins, atlas)
        self.setup_pose = self._build_setup_pose(document)
        self._animation_data = document.animations
        self._animations: dict[str, Animation] = {}
        self.animation_names = tuple(document.animations)
        if not lazy:
            for name in self.animation_names:
                self.animation(name)

    def animation(self, name: str) -> Animation:
        """Return the animation `name`, which is decoded once."""
        if name not in self._animations:
            if name not in self._animation_data:
                raise RigError(f"{self.path} has no animation {name!r}.")
            with self._add_error_context(f"in animation {name!r}, "):
                self._animations[name] = Animation(
                    self._animation_data[name],
                    self.setup_pose,
                    self.bone_indices,
                    self.slot_indices,
                    self._get_attachment_id,
                )
        return self._animations[name]

    def quads(self, pose: Pose, skin: str = DEFAULT_SKIN) -> list[Quad]:
        """Return the visible attachments, back to front."""
        matrices = self.compute_world_matrices(pose.bones)
        slot_names = list(self.slot_indices)
        quads = []
        for slot_index in pose.draw_order:
            if attachment := self.get_attachment(pose.attachment_ids[slot_index], skin):
                corners = _transform_points(attachment.corners, matrices[self.slot_bone_indices[slot_index]])
                color = pose.colors[slot_index].clip(0, 1) * parse_color(attachment.fields.color)
                quads.append(Quad(slot_names[slot_index], attachment, corners, color))
        return quads

    def compute_world_matrices(self, bones: Floats) -> Floats:
        """Return each bone's 3×3 matrix in skeleton space."""
        matrices = build_local_matrices(bones)
        for children, parents in self._levels:
            matrices[children] = matrices.take(parents, 0) @ matrices.take(children, 0)
        return matrices

    def get_attachment(self, attachment_id: int, skin: str = DEFAULT_SKIN) -> Attachment | None:
        """Look in `skin`, then in the default skin."""
        if skin not in self.skins:
            if RELEASED_SKIN_ALIASES.get(skin) not in self.skins:
                raise RigError(f"{self.path} has no skin {skin!r}.")
            skin = RELEASED_SKIN_ALIASES[skin]
        return self.skins[skin].get(attachment_id) or self.skins[DEFAULT_SKIN].get(attachment_id)

    @contextmanager
    def _add_error_context(self, location: str = "") -> Iterator[None]:
        try:
            yield
        except RigError as error:
            raise RigError(f"Cannot read {self.path}: {location}{error}.") from error

    def _read_hierarchy(self, bones: list[schema.Bone]) -> None:
        """Group the bones by depth, so that each level is transformed by one matrix product."""
        parents = [
            _NO_PARENT if bone.parent is None else get_index(self.bone_indices, bone.parent, "bone")
            for bone in bones
        ]
        depths: list[int] = []
        for index, parent in enumerate(parents):
            if parent >= index:
                raise RigError(f"bone {bones[index].name!r} must come after its parent")
            depths.append(0 if parent == _NO_PARENT else depths[parent] + 1)
        max_depth = max(depths)
        if max_depth > _MAX_BONE_DEPTH:
            raise RigError(f"the bone depth of {max_depth} exceeds the limit of {_MAX_BONE_DEPTH}")
        self.parent_indices = np.array(parents)
        levels = (np.flatnonzero(np.equal(depths, depth + 1)) for depth in range(max_depth))
        self._levels = [(children, self.parent_indices[children]) for children in levels]

    def _read_skins(self, skins: list[schema.Skin], atlas: dict[str, Region]) -> None:
        self.attachment_ids: dict[tuple[int, str], int] = {}  # by slot index and attachment name
        self.skins: dict[str, dict[int, Attachment]] = {DEFAULT_SKIN: {}}
        for skin in skins:
            attachments = self.skins.setdefault(skin.name, {})
            for slot_name, fields_by_name in skin.attachments.items():
                for name, fields in fields_by_name.items():
                    if fields.type in _INVISIBLE_ATTACHMENT_TYPES:
                        continue
                    region = _get_region(atlas, name, fields)
                    slot_index = get_index(self.slot_indices, slot_name, "slot")
                    attachment_id = self.attachment_ids.setdefault(
                        (slot_index, name), len(self.attachment_ids)
                    )
                    attachments[attachment_id] = Attachment(region, fields)

    def _build_setup_pose(self, document: schema.Document) -> Pose:
        bones = [
            (bone.x, bone.y, bone.rotation, bone.scale_x, bone.scale_y, bone.shear_x, bone.shear_y)
            for bone in document.bones
        ]
        slots = document.slots
        colors = np.array([parse_color(slot.color) for slot in slots]).reshape(-1, COLOR_COLUMN_COUNT)
        attachment_ids = [self._get_attachment_id(index, slot.attachment) for index, slot in enumerate(slots)]
        return Pose(np.array(bones, float), colors, np.array(attachment_ids, np.intp), np.arange(len(slots)))

    def _get_attachment_id(self, slot_index: int, name: str | None) -> int:
        return self.attachment_ids.get((slot_index, name or ""), HIDDEN)


def _transform_points(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def validate_version(path: Path) -> None:
    """Raise RigError if the skeleton at `path` is from another version, whose atlas format also differs."""
    data = schema.read_export_file(path)
    try:
        _validate_document_version(data)
    except RigError as error:
        raise RigError(f"Cannot read {path}: {error}.") from error


def _validate_document_version(data: bytes) -> None:
    version = decode_json(data, schema.VersionedDocument).skeleton.spine
    if version.split(".")[:2] != SPINE_VERSION.split("."):
        raise RigError(f"the Spine version is {version!r}; export it as {SPINE_VERSION}")


def _decode_document(data: bytes) -> schema.Document:
    _validate_document_version(data)
    document = decode_json(data, schema.Document)
    _reject_unsupported_features(document)
    return document


def _get_region(atlas: dict[str, Region], attachment_name: str, fields: schema.Attachment) -> Region:
    if fields.type != "region" or fields.sequence is not None:
        kind = "sequence" if fields.type == "region" else fields.type
        raise RigError(f"{attachment_name!r} is a {kind!r} attachment; only regions are supported")
    region_name = fields.path or fields.name or attachment_name
    if region_name not in atlas:
        raise RigError(f"the atlas has no region {region_name!r}")
    return atlas[region_name]


def _index_by_name(items: Sequence[schema.Bone | schema.Slot], kind: str) -> dict[str, int]:
    indices = {item.name: index for index, item in enumerate(items)}
    for index, item in enumerate(items):
        if indices[item.name] != index:
            raise RigError(f"two {kind}s are named {item.name!r}")
    return indices


def _reject_unsupported_features(document: schema.Document) -> None:
    features = {
        "IK constraints": document.ik,
        "transform constraints": document.transform,
        "path constraints": document.path,
        "physics constraints": document.physics,
        "inherit modes other than 'normal'": any(bone.inherit != "normal" for bone in document.bones),
        "skin bones": any(bone.skin for bone in document.bones),
        "two-color tints": any(slot.dark for slot in document.slots),
    }
    for feature, is_used in features.items():
        if is_used:
            raise RigError(f"{feature} are not supported")
