"""The choices of photo mode, which persist between runs. `CHOICE_SPECS` drives validation and the panel."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from synapse2d.core.rect import EDGES, Edge
from synapse2d.files import write_file
from synapse2d.theme import THEME_NAMES


@dataclass(frozen=True)
class PhotoChoices:
    guide: str = "window"  # or the name of a --size preset
    theme: str | None = None  # None is the window's
    has_labels: bool | None = None  # None is the window's
    reserved_edge: Edge | None = None
    camera_mode: str = "still"
    duration_seconds: int = 20
    suffix: str = ".mp4"


class ChoiceSpec(NamedTuple):
    title: str
    labels: Mapping[Any, str]  # by value


def _label_names(*names: str) -> dict[Any, str]:
    return {name: name.title() for name in names}


CHOICE_SPECS = frozendict(
    guide=ChoiceSpec("Frame", _label_names("window", "desktop", "ultrawide", "phone", "square")),
    theme=ChoiceSpec("Theme", _label_names(*(name for name in THEME_NAMES if name != "auto"))),
    has_labels=ChoiceSpec("Labels", {False: "Off", True: "On"}),
    reserved_edge=ChoiceSpec("Dim one side, for icons", {None: "None"} | _label_names(*EDGES)),
    camera_mode=ChoiceSpec("Camera move", _label_names("still", "drift", "director")),
    duration_seconds=ChoiceSpec("Length", {5: "5 s", 10: "10 s", 20: "20 s", 60: "1 min"}),
    suffix=ChoiceSpec("Format", {".mp4": "MP4", ".webm": "WebM", ".gif": "GIF", ".webp": "WebP"}),
)


def read_choices(path: Path) -> PhotoChoices:
    """A missing, unreadable or invalid value is replaced by its default."""
    stored: object = None
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(path.read_bytes())
    if not isinstance(stored, dict):
        return PhotoChoices()
    return PhotoChoices(
        **{
            name: value
            for name, spec in CHOICE_SPECS.items()
            for value in spec.labels
            if stored.get(name) == value
        }
    )


def write_choices(path: Path, choices: PhotoChoices) -> None:
    write_file(path, json.dumps(asdict(choices)).encode())
