"""`synapse2d companion`: opens the small always-on-top window."""

import argparse
from dataclasses import dataclass

from synapse2d.app import arguments
from synapse2d.app.options import WindowOptions
from synapse2d.swarm.queries import find_token_ids
lazy from synapse2d.app.application import Application, run_application


@dataclass(frozen=True, kw_only=True)
class Options(WindowOptions):
    typed_ids: list[str]
    starts_as_companion: bool = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("typed_ids", metavar="ID", nargs="*", help="the agents to show (default: your pins)")
    arguments.add_launch_arguments(parser)
    arguments.add_window_arguments(parser)
    arguments.add_poll_argument(parser)
    arguments.add_speed_argument(parser)


def run(options: Options) -> None:
    run_application(options, on_start=lambda application: start_companion(application, options))


def start_companion(application: Application, options: Options) -> None:
    session, companion = application.session, application.companion
    companion.open(takes_focus=False)

    def watch_named_agents() -> None:
        token_ids = find_token_ids(session.roster, options.typed_ids, session.nicknames)
        companion.watch_agents(token_ids)
        application.seat_alerts.add_seats(token_ids)

    application.call_with_real_roster(watch_named_agents)
