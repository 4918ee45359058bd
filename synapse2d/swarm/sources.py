"""Creates the feed for a `--source` value."""

import re
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from synapse2d.swarm import wire_format
from synapse2d.swarm.capture import parse_header
from synapse2d.swarm.capture_reader import CaptureReader
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.demo import DEFAULT_SEAT_COUNT, generate_demo_rosters
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.feed import DEFAULT_POLL_INTERVAL_SECONDS, Feed
from synapse2d.swarm.live import LiveFeed
from synapse2d.swarm.model import API_URL
from synapse2d.swarm.playback import DemoFeed
from synapse2d.swarm.replay import DemoReplayFeed, ReplayFeed
from synapse2d.swarm.roster_parser import RosterParser
from synapse2d.swarm.text import plain_text
from synapse2d.swarm.wire_format import MAX_BODY_BYTES, MAX_SEAT_COUNT, Snapshot

_MAX_DISPLAYED_SOURCE_LENGTH = 200


def open_feed(
    source: str | None,
    *,
    seed: int = 0,
    poll: float = DEFAULT_POLL_INTERVAL_SECONDS,
    speed: float = 1.0,
    wait: bool = True,
    clock: Clock | None = None,
) -> Feed:
    """Open `source`: an API URL, a saved response, a capture, `demo`, `demo:N`, or None for the live API.

    `poll` is the poll interval in seconds. `speed` is the playback rate of the demo or a capture.
    Raises BadRead if `source` fails, except that a URL falls back to its cached roster, or else to the
    demo, when `source` is None or `wait` is false.
    """
    if not speed > 0:
        raise ValueError(f"speed must be greater than zero, not {speed}")
    location = (source or "").strip() or API_URL
    try:
        if re.match(r"https?://", location, re.IGNORECASE):
            create_demo_feed = partial(
                _create_demo_feed, DEFAULT_SEAT_COUNT, seed, speed, is_real_time=not wait
            )
            return LiveFeed(
                _parse_base_url(location),
                None if source and wait else create_demo_feed,
                poll_interval_seconds=poll,
                wait=wait,
                clock=clock or Clock(),
            )
        if match := re.fullmatch(r"demo(?::(?P<seat_count>.*))?", location, re.IGNORECASE):
            return _create_demo_feed(
                _parse_seat_count(match["seat_count"]), seed, speed, is_real_time=not wait
            )
        return _open_file_feed(location, speed, is_real_time=not wait)
    except BadRead as error:
        redacted_location = re.sub(r"(?<=://)[^/]*@", "", location)  # removes the URL's credentials
        displayed_location = plain_text(redacted_location, _MAX_DISPLAYED_SOURCE_LENGTH)
        raise BadRead(f"Cannot use {displayed_location}. {error}") from error


def _parse_base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0 or not url.isprintable():
            raise ValueError(url)
    except ValueError as error:
        raise BadRead("The source is not a valid URL.") from error
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/swarm')}"


def _parse_seat_count(text: str | None) -> int:
    if text is None:
        return DEFAULT_SEAT_COUNT
    if not re.fullmatch(r"\d{1,9}", text) or not 1 <= int(text) <= MAX_SEAT_COUNT:
        raise BadRead(f"Write demo:N, with N from 1 to {MAX_SEAT_COUNT}.")
    return int(text)


def _create_demo_feed(seat_count: int, seed: int, speed: float, *, is_real_time: bool) -> Feed:
    return DemoFeed(
        generate_demo_rosters(seat_count, seed), speed, f"demo:{seat_count}:{seed}", is_real_time=is_real_time
    )


def _open_file_feed(location: str, speed: float, *, is_real_time: bool) -> Feed:
    try:
        path = Path(location).expanduser().absolute()
        with path.open("rb") as file:
            body = file.read(MAX_BODY_BYTES + 1)
    except FileNotFoundError as error:
        raise BadRead(
            "There is no such file. A source is an http(s):// URL, a file, demo or demo:N."
        ) from error
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "The source is not a valid path"
        raise BadRead(f"{reason}.") from error
    if header := parse_header(body):
        if not path.is_file():
            raise BadRead("A capture cannot be replayed from a pipe or a device; save it to a file first.")
        feed_class = DemoReplayFeed if header.demo else ReplayFeed
        return feed_class(CaptureReader(path), speed, str(path), is_real_time=is_real_time)
    snapshot = wire_format.decode_body(body, Snapshot)
    return Feed(RosterParser().parse(snapshot), wire_format.parse_owners(snapshot), source=str(path))
