"""The settings, and reading and writing settings.toml.

Each field of `Settings` is the one declaration of a setting: it drives parsing, the file's template and the
settings dialog.
"""

import difflib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

lazy import tomlkit

from synapse2d.errors import Synapse2dError
from synapse2d.files import write_file
from synapse2d.swarm import plain_text
from synapse2d.theme import THEME_NAMES

FORMAT_VERSION = 1
_MAX_FILE_BYTES = 64_000
_MAX_QUOTED_LENGTH = 40  # of a key or value quoted in a warning
_BOOLEAN_SYNONYMS = frozendict({"yes": "true", "1": "true", "no": "false", "0": "false"})

type SettingValue = str | float | bool


class SettingsError(Synapse2dError):
    """settings.toml cannot be read, and therefore is not overwritten."""


class NumberRange(NamedTuple):
    minimum: float
    maximum: float
    is_integer: bool = False
    unit: str = ""

    def describe(self) -> str:
        kind = "whole number" if self.is_integer else "number"
        return f"a {kind} from {self.minimum:g} to {self.maximum:g} {self.unit}".rstrip()

    def parse_number(self, text: str) -> float | None:
        try:
            number = float(text)
        except ValueError:
            return None
        if not self.minimum <= number <= self.maximum:
            return None
        if self.is_integer:
            return int(number) if number.is_integer() else None
        return number


class SettingSpec(NamedTuple):
    default: SettingValue
    title: str
    choices: Mapping[Any, str]  # the values that the settings dialog offers, and their labels
    number_range: NumberRange | None  # if set, the file may hold any number in it

    def describe_valid_values(self) -> str:
        if self.number_range:
            keywords = [_format_toml_value(value) for value in self.choices if isinstance(value, str)]
            return " or ".join([*keywords, self.number_range.describe()])
        *leading, last = map(_format_toml_value, self.choices)
        return f"{', '.join(leading)} or {last}"

    def parse_value(self, raw_value: object) -> SettingValue | None:
        """Return None if `raw_value` is invalid. Case is ignored, and a quoted number or a label is valid."""
        text = str(raw_value).strip().casefold()
        if self.number_range and text not in self.choices:
            return self.number_range.parse_number(text)
        values_by_spelling = {
            spelling.casefold(): value
            for value, label in self.choices.items()
            for spelling in (str(value), label)
        }
        return values_by_spelling.get(text, values_by_spelling.get(_BOOLEAN_SYNONYMS.get(text, text)))


def _declare_setting[T: SettingValue](
    default: T, title: str, choices: Mapping[Any, str], number_range: NumberRange | None = None
) -> T:
    return field(default=default, metadata={"spec": SettingSpec(default, title, choices, number_range)})


def _label_choices(format_spec: str, *values: float) -> dict[Any, str]:
    return {value: format(value, format_spec) for value in values}


_OFF_ON = frozendict({False: "Off", True: "On"})


@dataclass(frozen=True)
class Settings:
    """The field names are the keys of settings.toml."""

    labels: str = _declare_setting(
        "agentId", "ID labels", {"agentId": "Agent", "tokenId": "Seat", "both": "Both"}
    )
    label_density: int = _declare_setting(
        150,
        "Label density",
        {0: "None"} | _label_choices("d", 40, 80, 150),
        NumberRange(0, 150, is_integer=True),
    )
    scale: float = _declare_setting(
        1.0, "Interface scale", _label_choices(".0%", 0.85, 1.0, 1.25, 1.5, 2.0), NumberRange(0.75, 2)
    )
    reduced_motion: bool | str = _declare_setting("system", "Reduced motion", {"system": "System", **_OFF_ON})
    gaze_zoom: bool = _declare_setting(True, "Zoom in on click", _OFF_ON)
    eyes: bool = _declare_setting(True, "First-person view", _OFF_ON)
    theme: str = _declare_setting("night", "Theme", {name: name.title() for name in THEME_NAMES})
    quality: str = _declare_setting(
        "auto", "Quality", {name: name.title() for name in ("auto", "low", "medium", "high")}
    )
    fps: int | str = _declare_setting(
        "auto",
        "Frame cap",
        {"auto": "Auto", **_label_choices("d", 15, 30, 60, 120, 144)},
        NumberRange(1, 240, is_integer=True),
    )
    poll: float = _declare_setting(
        30,
        "Poll interval",
        {10: "10 s", 30: "30 s", 60: "1 min", 300: "5 min"},
        NumberRange(10, 3600, unit="seconds"),
    )
    alerts: bool = _declare_setting(True, "Health alerts", _OFF_ON)
    sound: bool = _declare_setting(False, "Sound", _OFF_ON)
    volume: float = _declare_setting(
        0.5, "Volume", _label_choices(".0%", 0.25, 0.5, 0.75, 1.0), NumberRange(0, 1)
    )
    hints: bool = _declare_setting(True, "Hints", _OFF_ON)

    @property
    def label_mode(self) -> str:
        """`labels` as "agent", "token" or "both"."""
        return self.labels.removesuffix("Id")


SETTING_SPECS: Mapping[str, SettingSpec] = frozendict(
    {setting.name: setting.metadata["spec"] for setting in fields(Settings)}
)


def read_settings(path: Path) -> tuple[dict[str, Any], list[str]]:
    """Return the file's valid values by name, and a warning for each other entry."""
    try:
        _, table = _load_file(path)
    except SettingsError as error:
        return {}, [str(error)]
    values: dict[str, SettingValue] = {}
    warnings = []
    for key, raw_value in table.items():
        name = _normalize_key(key)
        if name == "version":
            continue
        if name not in SETTING_SPECS:
            warnings.append(f"{path.name}: {_describe_unknown_key(key)}")
        elif (value := SETTING_SPECS[name].parse_value(raw_value)) is None:
            warnings.append(f"{path.name}: {_describe_invalid_value(name, raw_value)}")
        else:
            if values.get(name, value) != value:
                warnings.append(f"{path.name}: {name} is set twice. Using {_format_toml_value(value)}.")
            values[name] = value
    return values, warnings


def write_setting(path: Path, name: str, value: SettingValue) -> None:
    """Read the file again and change one key, which preserves comments and other programs' edits."""
    text, _ = _load_file(path)
    document = tomlkit.parse(text)
    for key in [key for key in document if _normalize_key(key) == name] or [name]:
        document[key] = value
    write_file(path, tomlkit.dumps(document).encode())


def _load_file(path: Path) -> tuple[str, dict[str, Any]]:
    """Return the file's text and its parsed table, or the template and {} if the file does not exist."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise ValueError(f"it exceeds the size limit of {_MAX_FILE_BYTES:,} bytes")
        text = data.decode(json.detect_encoding(data))  # Notepad writes a byte-order mark
        table = tomllib.loads(text)
        version = {_normalize_key(key): value for key, value in table.items()}.get("version", FORMAT_VERSION)
        if str(version) != str(FORMAT_VERSION):
            raise ValueError(f"version must be {FORMAT_VERSION}, not {version}")
    except FileNotFoundError, NotADirectoryError:
        return _build_template(), {}
    except (OSError, ValueError, RecursionError) as error:
        reason = "save it as UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        raise SettingsError(
            f"Cannot read {path}: {plain_text(str(reason))}. The file is unchanged."
        ) from error
    return text, table


def _normalize_key(key: str) -> str:
    """Ignore case, and read a hyphen or a space as an underscore."""
    return "_".join(key.casefold().replace("-", " ").split())


def _build_template() -> str:
    header = f"# Synapse City. A change takes effect when you save.\nversion = {FORMAT_VERSION}\n"
    entries = (
        f"\n# {spec.title}: {spec.describe_valid_values()}\n{name} = {_format_toml_value(spec.default)}\n"
        for name, spec in SETTING_SPECS.items()
    )
    return header + "".join(entries)


def _describe_unknown_key(name: str) -> str:
    matches = difflib.get_close_matches(name.lower(), SETTING_SPECS, 1)
    suggestion = f" Did you mean {matches[0]}?" if matches else ""
    return f"there is no setting {plain_text(name, limit=_MAX_QUOTED_LENGTH)}.{suggestion}"


def _describe_invalid_value(name: str, raw_value: object) -> str:
    spec = SETTING_SPECS[name]
    actual = plain_text(_format_toml_value(raw_value), limit=_MAX_QUOTED_LENGTH)
    default = _format_toml_value(spec.default)
    return f"{name} must be {spec.describe_valid_values()}, not {actual}. Using {default}."


def _format_toml_value(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
