"""The typed options that several commands share. `arguments.py` declares the matching arguments."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

type Size = tuple[int, int]  # width and height in pixels
type ViewName = Literal["street", "overview"]


@dataclass(frozen=True, kw_only=True)
class SourceOptions:
    source: str | None = None  # None selects the live API
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    output_path: Path
    force: bool = False


@dataclass(frozen=True, kw_only=True)
class LaunchOptions(SourceOptions):
    """The options of every command that draws the city. None defers to the settings or to the command."""

    size: Size | None = None
    view: ViewName | None = None
    room: str | None = None  # as typed: a kind, a name or "tree"; takes priority over `view`
    inspected_id: str | None = None  # as typed: an agent ID, seat:N or a nickname
    followed_id: str | None = None
    quality: str | None = None
    theme: str | None = None
    hides_hud: bool = False
    hides_labels: bool = False
    reduced_motion: bool = False
    speed: float = 1.0


@dataclass(frozen=True, kw_only=True)
class WindowOptions(LaunchOptions):
    is_fullscreen: bool = False
    is_borderless: bool = False
    fps: int | None = None
    is_ambient: bool = False
    shows_captions: bool = False  # in ambient mode
    starts_as_companion: bool = False
    poll_interval_seconds: float | None = None
