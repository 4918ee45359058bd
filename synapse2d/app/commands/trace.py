"""`synapse2d trace`: writes every agent's position and activity at each tick, as NumPy arrays."""

import argparse
from dataclasses import dataclass

lazy import numpy as np
lazy from tqdm import tqdm

from synapse2d.app.arguments import add_output_arguments, make_range_parser
from synapse2d.app.console import print_message
from synapse2d.app.options import OutputOptions, SourceOptions
from synapse2d.errors import Synapse2dError
from synapse2d.files import validate_output_path, write_atomically
lazy from synapse2d.city import build_city
lazy from synapse2d.life import World
lazy from synapse2d.life.frame import TICK_SECONDS
lazy from synapse2d.life.trace import build_trace, generate_frames
lazy from synapse2d.swarm import open_feed

MAX_SAMPLE_COUNT = 100_000_000  # ten bytes each, held in memory
_DURATION_RANGE_SECONDS = 0.1, 86_400


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions, OutputOptions):
    duration_seconds: float


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser, "OUT.npz")
    parser.add_argument(
        "--seconds",
        dest="duration_seconds",
        metavar="S",
        type=make_range_parser(float, *_DURATION_RANGE_SECONDS),
        default=60.0,
        help="of game time (default: 60)",
    )


def run(options: Options) -> None:
    path = options.output_path
    validate_output_path(path, force=options.force)
    frame_count = round(options.duration_seconds / TICK_SECONDS)
    with open_feed(options.source, seed=options.seed) as feed:
        agent_count = len(feed.roster.agents)
        if frame_count * agent_count > MAX_SAMPLE_COUNT:
            max_seconds = int(MAX_SAMPLE_COUNT / agent_count * TICK_SECONDS)
            raise Synapse2dError(
                f"A trace of {agent_count:,} agents can last at most {max_seconds:,} seconds."
            )
        world = World(build_city(options.seed), feed.roster, seed=options.seed)
        frames = generate_frames(world, feed, frame_count)
        progress_bar = tqdm(frames, total=frame_count, unit="tick", leave=False, disable=None, delay=1)
        arrays = build_trace(world, progress_bar, frame_count)
        if feed.loss_notice:
            print_message(feed.loss_notice)
        origin_suffix = f" ({feed.origin.mark})" if feed.origin.mark else ""
    with write_atomically(path, force=options.force) as temporary_path, temporary_path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    print(f"Saved {frame_count * TICK_SECONDS:g} s of {agent_count:,} agents to {path}{origin_suffix}")
