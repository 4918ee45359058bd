"""The command-line arguments that several commands share, and their value parsers."""

import argparse
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from synapse2d.app.options import Size, ViewName
from synapse2d.theme import THEME_NAMES

SIZE_PRESETS = frozendict(
    {
        "desktop": (1920, 1080),
        "ultrawide": (3440, 1440),
        "phone": (1080, 1920),
        "square": (1080, 1080),
        "720p": (1280, 720),
        "1080p": (1920, 1080),
        "1440p": (2560, 1440),
        "2160p": (3840, 2160),
        "4k": (3840, 2160),
    }
)
MIN_SIDE_PIXELS = 64
MAX_SIDE_PIXELS = 4096
_BYTES_PER_UNIT = frozendict(k=10**3, m=10**6, g=10**9, ki=2**10, mi=2**20, gi=2**30)
_MIN_BYTE_COUNT = 1000
_MAX_SEED = 2**64 - 1
_MAX_FPS = 240
_MAX_CAMERA_COORDINATE = 400
_CAMERA_SCALE_RANGE = 0.1, 1500  # a gaze in an 8K window is below the maximum
_SPEED_RANGE = 0.01, 100_000


def make_range_parser[Number: (int, float)](
    number_type: type[Number], minimum: float, maximum: float
) -> Callable[[str], Number]:
    """Return an argparse type that accepts a number from `minimum` to `maximum`, inclusive."""

    def parse_number(text: str) -> Number:
        try:
            value: float = number_type(text)
        except ValueError:
            value = math.nan
        if not minimum <= value <= maximum:
            expected = "a whole number" if number_type is int else "a number"
            raise argparse.ArgumentTypeError(f"{text!r} is not {expected} from {minimum:,} to {maximum:,}")
        return number_type(value)

    return parse_number


parse_fps = make_range_parser(int, 1, _MAX_FPS)


def parse_size(text: str) -> Size:
    if preset := SIZE_PRESETS.get(text.strip().lower()):
        return preset
    match = re.fullmatch(r"\s*(?P<width>\d{1,9})\s*[xX×]\s*(?P<height>\d{1,9})\s*", text)
    if not match:
        presets = ", ".join(SIZE_PRESETS)
        raise argparse.ArgumentTypeError(f"{text!r} is not WxH (such as 1920x1080) or {presets}")
    parse_side = make_range_parser(int, MIN_SIDE_PIXELS, MAX_SIDE_PIXELS)
    return parse_side(match["width"]), parse_side(match["height"])


def parse_byte_count(text: str) -> int:
    match = re.fullmatch(r"\s*(?P<number>\d{0,9}\.?\d{1,9})\s*(?P<unit>[kmg]i?)b?\s*", text.lower())
    byte_count = round(float(match["number"]) * _BYTES_PER_UNIT[match["unit"]]) if match else 0
    if byte_count < _MIN_BYTE_COUNT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a file size of 1kB or more (such as 8MB or 500kB)")
    return byte_count


def parse_camera_pose(text: str) -> tuple[float, float, float]:
    if text.count(",") != 2:
        raise argparse.ArgumentTypeError(f"{text!r} is not X,Y,SCALE (such as 0,-40,29)")
    x, y, scale = text.split(",")
    parse_coordinate = make_range_parser(float, -_MAX_CAMERA_COORDINATE, _MAX_CAMERA_COORDINATE)
    parse_scale = make_range_parser(float, *_CAMERA_SCALE_RANGE)
    return parse_coordinate(x), parse_coordinate(y), parse_scale(scale)


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        metavar="S",
        default=os.environ.get("SYNAPSE2D_SOURCE") or None,
        help="an API URL, a saved /swarm response, a .jsonl capture, demo or demo:N (default: the live API)",
    )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=make_range_parser(int, 0, _MAX_SEED),
        default=0,
        help="the random seed of the map and the simulation",
    )


def add_output_arguments(parser: argparse.ArgumentParser, metavar: str) -> None:
    parser.add_argument("output_path", metavar=metavar, type=Path, help="the file to write")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def add_max_size_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--max-size",
        dest="max_bytes",
        metavar="SIZE",
        type=parse_byte_count,
        help="lower the quality until the file is at most this large, such as 8MB",
    )


def add_captions_argument(parser: argparse.ArgumentParser, help_suffix: str = "") -> None:
    parser.add_argument(
        "--captions",
        dest="shows_captions",
        action="store_true",
        help=f"a line of text for each real event that the camera shows{help_suffix}",
    )


def add_launch_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--size", metavar="WxH", type=parse_size, help=f"in pixels, or {', '.join(SIZE_PRESETS)}"
    )
    parser.add_argument(
        "--view", choices=get_args(ViewName.__value__), help="where the camera starts (default: street)"
    )
    parser.add_argument(
        "--room", metavar="NAME", help="start at a room: a kind (library), a name (L-07) or tree"
    )
    parser.add_argument(
        "--inspect",
        dest="inspected_id",
        metavar="ID",
        help="start with this agent selected: 50953, #50953, seat:1 or a nickname",
    )
    parser.add_argument("--follow", dest="followed_id", metavar="ID", help="start by following this agent")
    parser.add_argument("--theme", choices=THEME_NAMES, help="the lighting; auto follows the local time")
    parser.add_argument("--quality", choices=("auto", "low", "medium", "high"))
    parser.add_argument("--no-hud", dest="hides_hud", action="store_true", help="hide the interface")
    parser.add_argument("--no-labels", dest="hides_labels", action="store_true", help="hide the ID labels")
    parser.add_argument(
        "--reduced-motion", action="store_true", help="no camera or panel animation, and steadier lights"
    )


def add_camera_pose_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--at",
        dest="camera_pose",
        metavar="X,Y,SCALE",
        type=parse_camera_pose,
        help="the ground point to look at, and the pixels per unit; write --at=-20,5,29 for a negative X",
    )


def add_window_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fullscreen", dest="is_fullscreen", action="store_true")
    parser.add_argument(
        "--borderless", dest="is_borderless", action="store_true", help="a window with no frame"
    )
    parser.add_argument("--fps", metavar="N", type=parse_fps, help="the frame cap (default: the fps setting)")


def add_poll_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--poll",
        dest="poll_interval_seconds",
        metavar="SECONDS",
        type=make_range_parser(float, 10, 3600),
        help="the interval between polls (default: 30)",
    )


def add_speed_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--speed",
        metavar="X",
        type=make_range_parser(float, *_SPEED_RANGE),
        default=1.0,
        help="replay a capture or the demo this many times as fast",
    )
