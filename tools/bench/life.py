"""CPU time of the simulation: start-up, the tick at several sizes, and the worst tick of a mass change.

python -m tools.bench.life [--hours H]    # with --hours, reports memory over a long run instead
"""

import argparse
import gc
import statistics
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
lazy import resource  # not on Windows

from msgspec.structs import replace

from synapse2d.city import City, build_city
from synapse2d.life import World
from synapse2d.life.frame import TICK_SECONDS, seconds_to_ticks
from synapse2d.life.trace import generate_frames
from synapse2d.swarm import Differ, Presence, Roster, Update, open_feed
from tools.bench.measurement import measure_cpu_ms, print_result

CHANGE_TIME_SECONDS = 20 * TICK_SECONDS + TICK_SECONDS
MEMORY_INTERVAL_TICKS = 18_000


def measure_ticks(
    name: str, world: World, get_update: Callable[[float], Update | None], seconds: float
) -> None:
    """A tick's time includes applying its update, but not generating it."""
    gc.collect()
    gc.freeze()  # as the window does
    durations_ms = []
    for _ in range(seconds_to_ticks(seconds)):
        update = get_update(world.frame.start + TICK_SECONDS)
        update_ms = measure_cpu_ms(partial(world.apply, update)) if update else 0
        durations_ms.append(update_ms + measure_cpu_ms(world.step))
    gc.unfreeze()
    agent_count = len(world.roster.agents)
    print_result(name, agents=agent_count, tick_ms=statistics.mean(durations_ms), worst_ms=max(durations_ms))


def make_presence_update(roster: Roster, presence: Presence, agent_count: int) -> Update:
    agents = dict(roster.agents)
    for token_id, agent in islice(roster.agents.items(), agent_count):
        agents[token_id] = replace(agent, presence=presence)
    new_roster = replace(roster, agents=agents)
    return Update(new_roster, Differ(roster).changes(new_roster))


def measure_speed(city: City) -> None:
    for agent_count in 100, 1100, 2000, 5000, 10_000, 20_000:
        feed = open_feed(f"demo:{agent_count}")
        print_result("open", agents=agent_count, cpu_ms=measure_cpu_ms(partial(World, city, feed.roster)))
        measure_ticks("demo", World(city, feed.roster), feed.advance, 120 if agent_count <= 2000 else 20)
    small, full = open_feed("demo:1100").roster, open_feed("demo:2000").roster
    for name, initial_roster, update in (
        ("500 start work", full, make_presence_update(full, "working", 500)),
        ("2,000 become dormant", full, make_presence_update(full, "dormant", 2000)),
        ("900 join", small, Update(full, Differ(small).changes(full))),
        ("900 leave", full, Update(small, Differ(full).changes(small))),
        ("another swarm", small, Update(full, fresh_start=True)),
    ):
        measure_ticks(name, World(city, initial_roster), {CHANGE_TIME_SECONDS: update}.get, 30)


def get_peak_memory_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure_memory(city: City, hours: float) -> None:
    feed = open_feed("demo:2000")
    frames = generate_frames(World(city, feed.roster), feed, seconds_to_ticks(hours * 3600) + 1)
    for frame in islice(frames, 0, None, MEMORY_INTERVAL_TICKS):
        block_count = sys.getallocatedblocks()
        print_result(
            "memory", hours=frame.start / 3600, python_blocks=block_count, peak_mb=get_peak_memory_mb()
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hours", type=float)
    duration_hours = parser.parse_args().hours
    print_result("build_city", cpu_ms=measure_cpu_ms(build_city))
    if duration_hours:
        measure_memory(build_city(), duration_hours)
    else:
        measure_speed(build_city())
