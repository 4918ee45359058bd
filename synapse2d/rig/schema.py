"""The subset of Spine 4.2's skeleton JSON that cut-out characters use. Exports omit default values."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from synapse2d.errors import Synapse2dError

SPINE_VERSION = "4.2"
MAX_FILE_BYTES = 32_000_000

type Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
type Scale = Annotated[float, Meta(ge=-1000, le=1000)]
type Seconds = Annotated[float, Meta(ge=0, le=600)]
type HexColor = Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{6}([0-9a-fA-F]{2})?\Z")]


class RigError(Synapse2dError):
    """A Spine export is invalid, or uses an unsupported feature."""


class Header(Struct):
    spine: str = "unknown"


class VersionedDocument(Struct):
    """Decoded before Document, because other versions rename keys and would be misread without an error."""

    skeleton: Header


class Bone(Struct, rename="camel"):
    name: str
    parent: str | None = None
    x: Number = 0
    y: Number = 0
    rotation: Number = 0
    scale_x: Scale = 1
    scale_y: Scale = 1
    shear_x: Number = 0
    shear_y: Number = 0
    inherit: str = "normal"
    skin: bool = False


class Slot(Struct):
    name: str
    bone: str
    attachment: str | None = None
    color: HexColor = "ffffffff"
    dark: str | None = None
    blend: Literal["normal", "additive", "multiply", "screen"] = "normal"


class Attachment(Struct, rename="camel"):
    type: str = "region"
    name: str | None = None
    path: str | None = None
    x: Number = 0
    y: Number = 0
    rotation: Number = 0
    scale_x: Scale = 1
    scale_y: Scale = 1
    width: Number = 0
    height: Number = 0
    color: HexColor = "ffffffff"
    sequence: Any = None


class Skin(Struct):
    name: str
    attachments: dict[str, dict[str, Attachment]] = {}


class Document(Struct):
    bones: Annotated[list[Bone], Meta(min_length=1, max_length=500)]
    slots: Annotated[list[Slot], Meta(max_length=500)] = []
    skins: list[Skin] = []
    animations: dict[str, Raw] = {}  # decoded by Animation
    ik: list[Raw] = []
    transform: list[Raw] = []
    path: list[Raw] = []
    physics: list[Raw] = []


class Keyframe(Struct, forbid_unknown_fields=True):
    time: Seconds = 0
    value: Number | None = None
    x: Number | None = None
    y: Number | None = None
    name: str | None = None
    color: HexColor = "ffffffff"
    curve: Literal["linear", "stepped"] | list[Number] = "linear"


class SlotOffset(Struct):
    slot: str
    offset: int


class DrawOrderKeyframe(Struct):
    time: Seconds = 0
    offsets: list[SlotOffset] = []


class Event(Struct):
    name: str
    time: Seconds = 0


class Timelines(Struct, rename="camel"):
    bones: dict[str, dict[str, Raw]] = {}
    slots: dict[str, dict[str, Raw]] = {}
    draw_order: list[DrawOrderKeyframe] = []
    events: list[Event] = []
    attachments: dict[str, Raw] = {}


def decode_json[T](data: bytes | Raw, target_type: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=target_type)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        reason = " ".join(str(error).splitlines())  # msgspec does not escape an unknown field's name
        raise RigError(f"the data is not Spine {SPINE_VERSION} JSON ({reason})") from error


def read_export_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise RigError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise RigError(
            f"Cannot read {path}: the file exceeds the size limit of {MAX_FILE_BYTES // 1_000_000} MB."
        )
    return data


def parse_color(hex_color: str) -> list[float]:
    """Convert RRGGBB or RRGGBBAA to red, green, blue and alpha in 0..1."""
    return [byte / 255 for byte in bytes.fromhex(hex_color.ljust(8, "f"))]


def get_index(indices: dict[str, int], name: str, kind: str) -> int:
    if name not in indices:
        raise RigError(f"there is no {kind} {name!r}")
    return indices[name]
