"""`synapse2d desktop-entry`: adds the game to the application menu of a Linux desktop."""

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from synapse2d.app.options import SourceOptions
from synapse2d.errors import Synapse2dError
from synapse2d.files import SPRITES, write_file


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions):
    removes_entry: bool = False
    force: bool = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--remove", dest="removes_entry", action="store_true", help="remove the entry and its icon"
    )
    parser.add_argument("--force", action="store_true", help="replace an existing entry that differs")


def run(options: Options) -> None:
    if sys.platform != "linux":
        raise Synapse2dError(
            "Desktop entries exist only on Linux. On Windows, make a shortcut to synapse-city.exe."
        )
    data_directory = platformdirs.user_data_path()
    entry_path = data_directory / "applications" / "synapse2d.desktop"
    icon_path = data_directory / "icons" / "synapse2d.png"
    try:
        if options.removes_entry:
            had_entry = entry_path.exists()
            entry_path.unlink(missing_ok=True)
            icon_path.unlink(missing_ok=True)
            print(f"Removed {entry_path}" if had_entry else f"There is no {entry_path}")
            return
        entry = _build_entry(icon_path).encode(errors="surrogateescape")
        is_unchanged = entry_path.is_file() and entry_path.read_bytes() == entry
        write_file(entry_path, entry, force=options.force or is_unchanged)
        write_file(icon_path, (SPRITES / "icon.png").read_bytes(), force=True)
    except OSError as error:
        raise Synapse2dError(f"Cannot change {error.filename}: {error.strerror}.") from error
    print(f"Synapse City is in the application menu: {entry_path}")


def _escape_value(value: str) -> str:
    return value.replace("\\", "\\\\").replace("\n", "\\n")


def _build_entry(icon_path: Path) -> str:
    quoted_interpreter = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("%", "%%")
    return f"""\
[Desktop Entry]
Type=Application
Name=Synapse City
Comment=Watch the agents of the IMD swarm live in a city of neurons
Exec="{_escape_value(quoted_interpreter)}" -P -m synapse2d
Icon={_escape_value(str(icon_path))}
Terminal=false
Categories=Game;Simulation;
StartupWMClass=Synapse City
"""
