"""Writes a capture, a saved response and a player's database of a given size."""

import datetime
import io
import json
import random
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from synapse2d.play.daily_searches import DIFFICULTIES
from synapse2d.play.moment_watcher import PICTURE_SIZE
from synapse2d.play.moments import MOMENTS
from synapse2d.storage import history_repository
from synapse2d.storage.history_repository import Counters, SeatKey
from synapse2d.storage.profile import Profile
from synapse2d.storage.progress_repository import Meeting, Moment, Record, SolvedSearch, write_records
from synapse2d.swarm import RESULTS, iso_time, open_feed
from synapse2d.swarm.text import HOUR_MS
from tests import loopback

POLL_INTERVAL_SECONDS = 30
_STEPS_PER_POLL = 4  # 11,520 a day
_RESULT_WEIGHTS = 90, 5, 5  # in the order of RESULTS
_LISTED_EVENT_COUNT = 60

type Timings = Iterator[tuple[str, float]]  # a case, and its CPU milliseconds


class InputSize(NamedTuple):
    seat_count: int
    pin_count: int
    history_hours: int
    capture_hours: int
    meeting_count: int
    journal_days: int  # each has a picture, up to the number of moments, and solves its searches
    arena_player_count: int

    @property
    def poll_count(self) -> int:
        return self.capture_hours * 3600 // POLL_INTERVAL_SECONDS


SMALL = InputSize(200, 1, 24, 1, 1, 1, 8)
LARGE = InputSize(2_000, 200, 90 * 24, 7 * 24, 2_000, 365, 32)


class Inputs(NamedTuple):
    size: InputSize
    directory: Path  # a SYNAPSE2D_HOME
    response_path: Path  # the source of the pins and their history
    capture_path: Path
    pinned_token_ids: list[int]

    @property
    def demo_source(self) -> str:
        return f"demo:{self.size.seat_count}"


def write_inputs(directory: Path, size: InputSize) -> Inputs:
    rng = random.Random(size.seat_count)
    token_ids = rng.sample(range(size.seat_count), size.pin_count)
    inputs = Inputs(size, directory, directory / "swarm.json", directory / "capture.jsonl", token_ids)
    directory.mkdir()
    inputs.response_path.write_text(json.dumps(loopback.snapshot(size.seat_count)))
    with inputs.capture_path.open("w") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in _generate_capture(size, rng))
    profile = Profile(directory)
    for source in str(inputs.response_path), inputs.demo_source:
        feed = open_feed(source)
        profile.pin_agents(feed.origin, feed.roster, token_ids)
    profile.flush()
    history_repository.write_observations(profile.database_path, _generate_history(inputs))
    write_records(profile.database_path, list(_generate_journal(size)))
    return inputs


def _generate_capture(size: InputSize, rng: random.Random) -> Iterator[dict[str, Any]]:
    """In each poll the previous poll's steps end, and as many start on other seats."""
    response = loopback.snapshot(size.seat_count)
    seats, health = response["seats"], response["health"]
    yield {"format": "synapse2d-capture", "version": 1, "demo": False}
    yield {"at": loopback.AT, "health": health, "seats": seats, "connected": [*range(0, size.seat_count, 2)]}
    working_seats: list[dict[str, Any]] = []
    event_count = 0
    for poll_index in range(1, size.poll_count):
        timestamp_ms = loopback.AT + 1000 * POLL_INTERVAL_SECONDS * poll_index
        ended_seats = working_seats
        sampled_seats = [seats[str(index)] for index in rng.sample(range(len(seats)), _STEPS_PER_POLL)]
        working_seats = [seat for seat in sampled_seats if not seat["working"]]
        events = []
        for seat in *ended_seats, *working_seats:
            (result,) = rng.choices(RESULTS, _RESULT_WEIGHTS)
            seat[result if seat["working"] else "attempts"] += 1
            state, job_index = (result, poll_index - 1) if seat["working"] else ("working", poll_index)
            events.append(loopback.node(seat["tokenId"], state, timestamp_ms, jobId=f"job-{job_index}"))
            seat.update(working=not seat["working"], last=iso_time(timestamp_ms))
        events = [*events, *range(event_count)][:_LISTED_EVENT_COUNT]
        event_count = len(events)
        changed_seats = {seat["tokenId"]: seat for seat in (*ended_seats, *working_seats)}
        yield {"at": timestamp_ms, "health": health, "seats": changed_seats, "events": events}


def _generate_history(inputs: Inputs) -> Iterator[tuple[SeatKey, Counters, int]]:
    hour_count = inputs.size.history_hours
    for token_id, hour in product(inputs.pinned_token_ids, range(hour_count)):
        key = SeatKey(str(inputs.response_path), token_id, loopback.seat(token_id)["agentId"])
        timestamp_ms = loopback.AT - (hour_count - 1 - hour) * HOUR_MS
        yield key, Counters(timestamp_ms, 3 * hour, hour // 9, hour // 20), 1 + (token_id + hour) % 50


def _generate_journal(size: InputSize) -> Iterator[Record]:
    dates = [str(datetime.date(2026, 1, 1) + datetime.timedelta(day)) for day in range(size.journal_days)]
    for token_id in range(size.meeting_count):
        yield Meeting("real", token_id, f"seat:{token_id}", dates[0], dates[-1], len(dates))
    for name in islice(MOMENTS, len(dates)):
        picture = io.BytesIO()
        Image.effect_noise(PICTURE_SIZE, 30).convert("RGB").save(picture, "JPEG")
        yield Moment("real", name, dates[0], "Plaza P-01", picture.getvalue())
    for date, difficulty in product(dates, DIFFICULTIES):
        yield SolvedSearch("real", date, difficulty.name, "a mint agent with cat ears", 0, 2)
