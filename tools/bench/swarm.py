"""CPU time of reading the swarm, against json.loads of the same body: python -m tools.bench.swarm"""

import itertools
import json
import tempfile
import time
from functools import partial
from pathlib import Path

from synapse2d.swarm import open_feed, parse_roster, wire_format
from synapse2d.swarm.capture import Recorder
from tools.bench.measurement import measure_cpu_ms, print_result

DAY_SECONDS = 86_400
POLL_INTERVAL_SECONDS = 30
REPEAT_COUNT = 15


def measure_parsing(seat_count: int) -> None:
    feed = open_feed(f"demo:{seat_count}")
    poll_times = itertools.count(5, 5)
    seats = {token_id: wire_format.encode_seat(agent) for token_id, agent in feed.roster.agents.items()}
    body = bytes(wire_format.encode_json({"at": feed.roster.at, "seats": seats}))
    json_ms = measure_cpu_ms(partial(json.loads, body), REPEAT_COUNT)
    for name, action in (
        ("parse_roster", partial(parse_roster, body)),
        ("demo poll", lambda: feed.advance(next(poll_times))),
    ):
        cpu_ms = measure_cpu_ms(action, REPEAT_COUNT)
        print_result(name, seats=seat_count, cpu_ms=cpu_ms, times_json_loads=cpu_ms / json_ms)


def measure_replay(seat_count: int, replay_seconds: int) -> None:
    """Capture a day of the demo, and replay it in `replay_seconds`."""
    demo = open_feed(f"demo:{seat_count}")
    recorder = Recorder(demo=True)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "day.jsonl")
        with path.open("wb") as file:
            for poll_time in range(0, DAY_SECONDS, POLL_INTERVAL_SECONDS):
                demo.advance(poll_time)
                file.write(recorder.encode(demo.roster))
        start = time.process_time()
        feed = open_feed(str(path), speed=DAY_SECONDS / replay_seconds)
        open_end = time.process_time()
        for tick in range(10 * replay_seconds):
            feed.advance(tick / 10)
        print_result(
            "replay of a day",
            seats=seat_count,
            file_mb=path.stat().st_size / 1e6,
            open_ms=1000 * (open_end - start),
            core_fraction=(time.process_time() - open_end) / replay_seconds,
        )


if __name__ == "__main__":
    for size in 200, 2_000, 20_000:
        measure_parsing(size)
    measure_replay(1_100, 120)
