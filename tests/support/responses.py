"""Converts /swarm responses to rosters and to capture files."""

import json

from synapse2d.swarm import Recorder, parse_roster
from synapse2d.swarm.text import HOUR_MS
from tests.loopback import AT, seat, snapshot

POLL_INTERVAL_MS = 30_000
# The timestamps of a day's capture, which has a gap of 20 hours before the poll GAP_INDEX.
DAY_POLL_COUNT = 40
GAP_INDEX = 25
DAY_TIMESTAMPS_MS = [
    AT + index * POLL_INTERVAL_MS + (index >= GAP_INDEX) * 20 * HOUR_MS for index in range(DAY_POLL_COUNT)
]


def parse_response(response, connected=frozenset()):
    return parse_roster(json.dumps(response).encode(), connected)


def write_capture(path, timestamps_ms):
    """Return `path` as a source. Seat 1 has `index` accepted steps in the poll `index`."""
    recorder = Recorder()
    responses = (
        snapshot([seat(1, accepted=index)], at=timestamp_ms)
        for index, timestamp_ms in enumerate(timestamps_ms)
    )
    path.write_bytes(b"".join(recorder.encode(parse_response(response)) for response in responses))
    return str(path)
