"""`synapse-city`: the command line as a GUI program, for which Windows opens no console window."""

import ctypes
import io
import sys

from synapse2d.app import cli
from synapse2d.app.console import MESSAGE_PREFIX

_ERROR_ICON = 0x10
_MAX_MESSAGE_LENGTH = 1500


def main() -> int:
    """Without a console, there are no standard streams, so show an error in a message box."""
    if sys.stderr is not None:
        return cli.main()
    sys.stdout = sys.stderr = output = io.StringIO()
    try:
        exit_status = cli.main()
    except SystemExit as error:  # invalid arguments, or --help
        exit_status = int(error.code or 0)
    if exit_status:
        show_error_dialog(output.getvalue().rpartition(MESSAGE_PREFIX)[2][:_MAX_MESSAGE_LENGTH])
    return exit_status


def show_error_dialog(message: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Synapse City", _ERROR_ICON)
