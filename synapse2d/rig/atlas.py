"""A parser for Spine's atlas format: a text file that names rectangular regions of texture pages."""

from pathlib import Path
from typing import NamedTuple

from synapse2d.rig.schema import RigError, read_export_file

_MAX_DIGIT_COUNT = 5
_IS_ROTATED_BY_VALUE = frozendict({"0": False, "false": False, "90": True, "true": True})


class Bounds(NamedTuple):
    """Pixels from the page's top left. The size is that of the unrotated image."""

    x: int
    y: int
    width: int
    height: int


class Offsets(NamedTuple):
    """The margins that were trimmed from the image, and its size before trimming, in pixels."""

    left: int
    bottom: int
    original_width: int
    original_height: int


class Region(NamedTuple):
    page_path: Path
    is_premultiplied: bool
    bounds: Bounds
    offsets: Offsets
    is_rotated: bool  # stored 90° counterclockwise


class _Entry(NamedTuple):
    """A page or a region, with the `key: value` lines that follow its name."""

    name: str
    fields: dict[str, str]


def read_atlas(path: Path) -> dict[str, Region]:
    """Return the regions by name."""
    data = read_export_file(path)
    try:
        return _parse_regions(path.parent, data.decode("utf-8-sig"))
    except (RigError, UnicodeDecodeError) as error:
        raise RigError(f"Cannot read {path}: {error}.") from error


def _split_sections(text: str) -> list[list[_Entry]]:
    """Split at blank lines. Each section is a page followed by its regions."""
    sections: list[list[_Entry]] = [[]]
    for line in map(str.strip, text.splitlines()):
        key, colon, value = line.partition(":")
        section = sections[-1]
        if not line:
            sections.append([])
        elif not colon:
            section.append(_Entry(line, {}))
        elif section:
            section[-1].fields[key.strip()] = value.strip()
    return [section for section in sections if section]


def _parse_regions(directory: Path, text: str) -> dict[str, Region]:
    regions = {
        entry.name: _parse_region(directory, page, entry)
        for page, *entries in _split_sections(text)
        for entry in entries
    }
    if not regions:
        raise RigError("the atlas has no regions")
    return regions


def _parse_region(directory: Path, page: _Entry, entry: _Entry) -> Region:
    bounds = Bounds(*_parse_integers(entry, "bounds"))
    if "offsets" in entry.fields:
        offsets = Offsets(*_parse_integers(entry, "offsets"))
    else:
        offsets = Offsets(0, 0, bounds.width, bounds.height)
    rotation = entry.fields.get("rotate", "0")
    if rotation not in _IS_ROTATED_BY_VALUE:
        raise RigError(f"region {entry.name!r} is rotated by {rotation!r}; only 90 is supported")
    is_premultiplied = page.fields.get("pma") == "true"
    return Region(directory / page.name, is_premultiplied, bounds, offsets, _IS_ROTATED_BY_VALUE[rotation])


def _parse_integers(entry: _Entry, key: str) -> tuple[int, int, int, int]:
    values = [value.strip() for value in entry.fields.get(key, "").split(",")]
    if len(values) == 4 and all(value.isdecimal() and len(value) <= _MAX_DIGIT_COUNT for value in values):
        x, y, width, height = map(int, values)
        if width > 0 and height > 0:
            return x, y, width, height
    raise RigError(f"region {entry.name!r} requires '{key}:' with four integers, the last two positive")
