"""`synapse2d`: opens the game."""

import argparse

from synapse2d.app import arguments
from synapse2d.app.options import WindowOptions
lazy from synapse2d.app.application import run_application

Options = WindowOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_launch_arguments(parser)
    arguments.add_window_arguments(parser)
    parser.add_argument(
        "--ambient", dest="is_ambient", action="store_true", help="no interface, and an automatic camera"
    )
    arguments.add_captions_argument(parser, ", in ambient mode")
    arguments.add_poll_argument(parser)
    arguments.add_speed_argument(parser)


def run(options: Options) -> None:
    run_application(options)
