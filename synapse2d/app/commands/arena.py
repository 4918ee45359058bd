"""`synapse2d arena`: shows a match or lets the user play one, or with --json prints only its scores."""

import argparse
import json
import os
import time
from contextlib import closing
from dataclasses import dataclass

from synapse2d.app import arguments
from synapse2d.app.console import print_message
from synapse2d.app.options import WindowOptions
from synapse2d.arena import (
    API_KEY_VARIABLE,
    DEFAULT_MATCH_SECONDS,
    DEFAULT_PLAYER_COUNT,
    DIFFICULTIES,
    MAX_PLAYER_COUNT,
    MIN_PLAYER_COUNT,
    STEP_SECONDS,
    Decider,
    DifficultyName,
    Match,
    create_decider,
    select_players,
)
from synapse2d.city import build_city
from synapse2d.life import World
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Origin, Roster, find_agent, open_feed
lazy from synapse2d.app.application import Application, run_application
lazy from synapse2d.app.screens.arena import MatchOptions

_MATCH_RANGE_SECONDS = 0.1, 600


@dataclass(frozen=True, kw_only=True)
class Options(WindowOptions):
    player_count: int
    decider_url: str | None
    duration_seconds: float
    prints_json: bool
    played_id: str | None  # "" plays the default agent
    difficulty: DifficultyName | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_launch_arguments(parser)
    arguments.add_window_arguments(parser)
    parser.add_argument(
        "--agents",
        dest="player_count",
        metavar="N",
        type=arguments.make_range_parser(int, MIN_PLAYER_COUNT, MAX_PLAYER_COUNT),
        default=DEFAULT_PLAYER_COUNT,
        help=f"{MIN_PLAYER_COUNT} to {MAX_PLAYER_COUNT} (default: {DEFAULT_PLAYER_COUNT})",
    )
    parser.add_argument(
        "--decider",
        dest="decider_url",
        metavar="URL",
        help=f"query this yes/no service, with the key in {API_KEY_VARIABLE} (default: code decides)",
    )
    parser.add_argument(
        "--seconds",
        dest="duration_seconds",
        metavar="S",
        type=arguments.make_range_parser(float, *_MATCH_RANGE_SECONDS),
        default=DEFAULT_MATCH_SECONDS,
        help=f"the duration of a match (default: {DEFAULT_MATCH_SECONDS})",
    )
    parser.add_argument(
        "--difficulty", choices=DIFFICULTIES, help="for --play (default: the last one played, or easy)"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--play",
        dest="played_id",
        metavar="ID",
        nargs="?",
        const="",
        help="steer this agent (default: your first pin)",
    )
    mode.add_argument(
        "--json", dest="prints_json", action="store_true", help="play with no window and print the result"
    )


def run(options: Options) -> None:
    # Created first, so that an invalid URL or API key is rejected before any other work.
    decider = create_decider(options.decider_url, os.environ.get(API_KEY_VARIABLE), time.monotonic)
    with closing(decider):
        if options.prints_json:
            print(json.dumps(_run_headless_match(options, decider)))
        else:
            run_application(options, on_start=lambda application: _schedule_arena(application, options))


def _schedule_arena(application: Application, options: Options) -> None:
    if options.played_id:
        application.call_with_real_roster(lambda: _open_arena(application, options))
    else:
        _open_arena(application, options)


def _open_arena(application: Application, options: Options) -> None:
    session = application.session
    steered_token_id = None
    if options.played_id:
        steered_token_id = find_agent(session.roster, options.played_id, session.nicknames).token_id
    # The city screen has already resolved --inspect and --follow, including nicknames.
    focus_token_id = next(iter(session.world.gazes), session.selection.followed_token_id)
    match_options = MatchOptions(
        focus_token_id=focus_token_id,
        is_played=options.played_id is not None,
        steered_token_id=steered_token_id,
        difficulty=options.difficulty,
        player_count=options.player_count,
        decider_url=options.decider_url,
        duration_seconds=options.duration_seconds,
        seed=options.seed,
    )
    application.arena_launcher.open_match(match_options)


def _run_headless_match(options: Options, decider: Decider) -> dict[str, object]:
    with open_feed(options.source, seed=options.seed) as feed:
        roster, origin = feed.roster, feed.origin
    if origin.notice:
        print_message(origin.notice)
    token_ids = _select_token_ids(options, roster, origin)
    seconds = options.duration_seconds
    match = Match(token_ids, seed=options.seed, seconds=seconds, decider=decider)
    _run_to_end(match)
    players = [
        {
            "tokenId": token_ids[body_index],
            "agentId": roster.agents[token_ids[body_index]].agent_id,
            "score": int(match.score[body_index]),
            "catches": int(match.catch_count[body_index]),
            "eaten": int(match.death_count[body_index]),
        }
        for body_index in match.standings()
    ]
    return {
        "source": origin.kind,
        "seconds": int(seconds) if seconds.is_integer() else seconds,
        "decisions": match.decision_counts,
        "players": players,
    }


def _select_token_ids(options: Options, roster: Roster, origin: Origin) -> list[int]:
    world = World(build_city(options.seed), roster, seed=options.seed)
    focus_token_id = None
    if typed_id := options.inspected_id or options.followed_id:
        focus_token_id = find_agent(roster, typed_id, Profile.load().get_nicknames(origin)).token_id
    token_ids = select_players(
        roster,
        world.get_arcade_players(),
        player_count=options.player_count,
        focus_token_id=focus_token_id,
        seed=options.seed,
    )
    return list(token_ids)


def _run_to_end(match: Match) -> None:
    """Step `match` until it is over, printing each distinct notice of its decider once."""
    decider = match.decider
    printed_notices: set[str] = set()
    deadline = time.monotonic()
    while not match.over:
        match.step()
        if decider.notice is not None and decider.notice not in printed_notices:
            printed_notices.add(decider.notice)
            print_message(decider.notice)
        if decider.real_time:
            deadline += STEP_SECONDS
            time.sleep(max(0.0, deadline - time.monotonic()))
