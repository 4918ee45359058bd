"""The `record` arguments that reproduce a framed view, and their quoting for a shell."""

import os
import re
import shlex
from collections.abc import Sequence

from synapse2d.app.arguments import SIZE_PRESETS
from synapse2d.app.photo.framing import Framing

_PLAIN_WINDOWS_ARGUMENT_PATTERN = re.compile(r"[\w=:\\/-]+", re.ASCII)
_POWERSHELL_QUOTE_PATTERN = re.compile("['\u2018-\u201b]")


def build_record_options(framing: Framing) -> list[str]:
    """Return every option except the output path and --scene."""
    session, choices = framing.session, framing.choices
    camera, selection = session.camera, session.selection
    size = width, height = framing.loop_size
    size_name = choices.guide if SIZE_PRESETS.get(choices.guide) == size else f"{width}x{height}"
    options = [
        "--loop",
        f"--seconds={choices.duration_seconds}",
        f"--size={size_name}",
        f"--pixel-ratio={width / camera.width:.5f}",
        f"--at={camera.x:.3f},{camera.y:.3f},{camera.scale:.4f}",
        f"--camera={choices.camera_mode}",
        f"--theme={choices.theme}",
        f"--quality={framing.quality_name}",
    ]
    if selection.selected_token_id is not None:
        options.append(f"--inspect=seat:{selection.selected_token_id}")
    elif selection.followed_token_id is not None:
        options.append(f"--follow=seat:{selection.followed_token_id}")
    if choices.reserved_edge:
        options.append(f"--calm={choices.reserved_edge}")
    if not choices.has_labels:
        options.append("--no-labels")
    if session.display_options.reduced_motion:
        options.append("--reduced-motion")
    return options


def quote_command(arguments: Sequence[str], *, is_powershell: bool = os.name == "nt") -> str:
    """Return one line for a POSIX shell or for PowerShell, in which no argument is expanded."""
    return " ".join(map(_quote_for_powershell, arguments)) if is_powershell else shlex.join(arguments)


def _quote_for_powershell(argument: str) -> str:
    if _PLAIN_WINDOWS_ARGUMENT_PATTERN.fullmatch(argument):
        return argument
    return "'" + _POWERSHELL_QUOTE_PATTERN.sub(r"\g<0>\g<0>", argument) + "'"
