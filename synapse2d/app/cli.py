"""The command line: parses the arguments, runs a command, and reports any error without a traceback."""

import argparse
import errno
import importlib
import io
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NoReturn

from synapse2d import __version__
from synapse2d.app.arguments import add_source_arguments
from synapse2d.app.console import MESSAGE_PREFIX, enable_verbose_logging, print_message
from synapse2d.errors import Synapse2dError
from synapse2d.files import get_cache_directory
lazy from synapse2d.swarm import plain_text
lazy from synapse2d.swarm.text import redact_wallet_addresses

COMMANDS = frozendict(
    play="open the game (the default)",
    shot="save one frame, with no window",
    record="render a video or a seamless loop, with no window",
    card="save a share card of one agent or of a group",
    capture="save the swarm's polls in a file that --source can replay",
    status="print the state of the swarm, or of one agent",
    watch="report changes in the health of your agents, with no window",
    trace="write every agent's position and activity to a NumPy file",
    arena="watch or play a match of the arcades' game",
    companion="open a small always-on-top window with your agents",
    doctor="check this computer and the source, and report any problem",
    **{"desktop-entry": "add the game to a Linux desktop's application menu"},
)
DEFAULT_COMMAND = "play"
_EXIT_FAILURE = 1
_EXIT_USAGE = 2
_EXIT_INTERRUPTED = 130
_DISK_FULL_ERRNOS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG

logger = logging.getLogger(__name__)


class CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = redact_wallet_addresses(message)
        self.exit(_EXIT_USAGE, f"{MESSAGE_PREFIX}{message}\nSee `{self.prog} --help`.\n")


def split_command(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """Return the command's name and its arguments. --source, --seed and --verbose may precede the name."""
    index = 0
    while index < len(arguments):
        argument = arguments[index]
        if argument in ("--source", "--seed"):
            index += 2
        elif argument == "--verbose" or argument.startswith(("--source=", "--seed=")):
            index += 1
        else:
            break
    if index >= len(arguments) or arguments[index].startswith("-"):
        return DEFAULT_COMMAND, list(arguments)
    name = arguments[index]
    if name not in COMMANDS:
        CommandParser(prog="synapse2d").error(f"no command {name!r}; there are {', '.join(COMMANDS)}")
    return name, [*arguments[:index], *arguments[index + 1 :]]


def build_parser(name: str) -> CommandParser:
    is_default = name == DEFAULT_COMMAND
    command_lines = [f"  {command:15}{description}" for command, description in COMMANDS.items()]
    parser = CommandParser(
        prog="synapse2d" if is_default else f"synapse2d {name}",
        description=COMMANDS[name],
        epilog="\n".join(["commands:", *command_lines]) if is_default else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"synapse2d {__version__}")
    parser.add_argument("--verbose", action="store_true", help="log diagnostics to standard error")
    add_source_arguments(parser)
    _import_command(name).add_arguments(parser)
    return parser


def parse_options(name: str, arguments: Sequence[str]) -> Any:
    """Return the `Options` of the command `name`, and enable logging if `arguments` has --verbose."""
    values = vars(build_parser(name).parse_args(arguments))
    if values.pop("verbose"):
        enable_verbose_logging()
    return _import_command(name).Options(**values)


def main(arguments: Sequence[str] | None = None) -> int:
    # The arrays are small, so more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal's encoding may not cover a name or a path
    name, command_arguments = split_command(sys.argv[1:] if arguments is None else arguments)
    try:
        options = parse_options(name, command_arguments)
        logger.info("Running the %s command of synapse2d %s", name, __version__)
        with _interrupt_on_termination():
            exit_status = _import_command(name).run(options) or 0
        sys.stdout.flush()
        return exit_status
    except Synapse2dError as error:
        print_message(error)
    except KeyboardInterrupt:
        print_message("stopped.")
        return _EXIT_INTERRUPTED
    except Exception as error:
        if _is_closed_pipe_error(error):
            _discard_standard_output()
        elif isinstance(error, OSError) and error.errno in _DISK_FULL_ERRNOS:
            print_message(f"Cannot write {error.filename or 'the output'}: {error.strerror}.")
            _discard_standard_output()
        else:
            print_message(f"unexpected {type(error).__name__}. {_write_crash_log()}")
    return _EXIT_FAILURE


@contextmanager
def _interrupt_on_termination() -> Iterator[None]:
    """Raise KeyboardInterrupt on SIGTERM, SIGHUP and Ctrl+Break, so that temporary files are deleted.

    A signal that is ignored, as under `nohup`, stays ignored.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    signal_numbers = [
        number
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
        and is_main_thread
        and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in signal_numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in signal_numbers:
            signal.signal(number, signal.SIG_DFL)


def _is_closed_pipe_error(error: Exception) -> bool:
    """Return whether the reader of standard output, such as `head`, has closed the pipe."""
    if isinstance(error, OSError) and error.errno == errno.EINVAL:
        # Windows reports a closed pipe with this general code, so a second write must confirm it.
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def _discard_standard_output() -> None:
    """Redirect standard output, so that the flush at exit succeeds."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _import_command(name: str) -> ModuleType:
    return importlib.import_module(f"synapse2d.app.commands.{name.replace('-', '_')}")


def _write_crash_log() -> str:
    """Write the current exception's traceback to a file, and return the message for the user."""
    report = "\n".join(plain_text(line) for line in traceback.format_exc().splitlines())
    header = f"synapse2d {__version__}, Python {sys.version}, {sys.platform}"
    log_path = get_cache_directory() / "crash.log"
    try:
        log_path.parent.mkdir(parents=True, exist_ok=True)
        log_path.write_text(f"{header}\n{report}\n", "utf-8")
    except OSError:
        return f"Cannot write {log_path}, so the traceback follows:\n{report}"
    return f"The details are in {log_path}"
