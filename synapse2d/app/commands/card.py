"""`synapse2d card`: saves a share card of one agent or of a group. It needs no OpenGL."""

import argparse
from dataclasses import dataclass

from synapse2d import swarm
from synapse2d.app import arguments
from synapse2d.app.console import drain_warnings, print_message, show_progress
from synapse2d.app.options import OutputOptions, SourceOptions
from synapse2d.errors import Synapse2dError
from synapse2d.files import validate_output_path
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.recording.card.content import MAX_AGENT_COUNT, build_card_content, select_top_agents
from synapse2d.recording.formats import IMAGE_SUFFIXES, OUTPUT_FORMATS
from synapse2d.storage.profile import Profile
from synapse2d.swarm.queries import find_token_ids
from synapse2d.theme import DEFAULT_THEME
lazy from synapse2d.recording.card.export import save_card

_SUFFIXES = tuple(dict.fromkeys((*IMAGE_SUFFIXES, *OUTPUT_FORMATS)))


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions, OutputOptions):
    typed_ids: list[str]
    max_bytes: int | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_output_arguments(parser, f"OUT[{'|'.join(_SUFFIXES)}]")
    parser.add_argument(
        "typed_ids",
        metavar="ID",
        nargs="*",
        help=f"up to {MAX_AGENT_COUNT} of 50953, #50953, seat:1 or a nickname (default: your pins)",
    )
    arguments.add_max_size_argument(parser)


def run(options: Options) -> None:
    path = options.output_path
    if path.suffix.lower() not in _SUFFIXES:
        raise Synapse2dError(f"{path} must end in one of {', '.join(_SUFFIXES)}.")
    validate_output_path(path, force=options.force)
    profile = Profile.load()
    with swarm.open_feed(options.source, seed=options.seed) as feed:
        if feed.origin.notice:
            print_message(feed.origin.notice)
        token_ids = _select_token_ids(feed, profile, options.typed_ids)
        if len(token_ids) == 1:
            feed.wait_for_report(token_ids[0])
        content = build_card_content(feed, profile, SeatHistory(feed, profile), token_ids)
    drain_warnings(profile.warnings)
    save_card(
        path,
        content,
        DEFAULT_THEME,
        force=options.force,
        max_bytes=options.max_bytes,
        report_progress=show_progress,
    )
    print(f"Saved {path}: {', '.join(subject.name for subject in content.agents)}")


def _select_token_ids(feed: swarm.Feed, profile: Profile, typed_ids: list[str]) -> list[int]:
    if typed_ids:
        return find_token_ids(feed.roster, typed_ids, profile.get_nicknames(feed.origin))
    pins = profile.get_pins(feed.origin)
    token_ids = select_top_agents(feed.roster, pins)
    if not token_ids:
        raise Synapse2dError(
            "No agent is pinned. Name one (synapse2d card me.png 50953), or pin one in the game."
        )
    if len(token_ids) < len(pins):
        print_message(f"The card shows the {len(token_ids)} best ranked of your {len(pins):,} pins.")
    return token_ids
