"""The last valid roster of each API URL, stored as a one-poll capture. Cache errors are never fatal."""

import hashlib
import logging
from pathlib import Path

from msgspec.structs import replace

from synapse2d.errors import Synapse2dError
from synapse2d.files import get_cache_directory, write_file
from synapse2d.swarm.capture import Recorder
from synapse2d.swarm.capture_reader import CaptureReader
from synapse2d.swarm.counter_tracker import CounterTracker
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.high_water_mark import MAX_RECORD_LAG_MS
from synapse2d.swarm.model import RESULTS, Roster
from synapse2d.swarm.throttle import Throttle

logger = logging.getLogger(__name__)

_URL_DIGEST_LENGTH = 16


class RosterCache:
    """The next run starts from the cache, so it keeps what a snapshot can briefly omit.

    That is each counter's highest value, and the result events whose counters may still lag.
    """

    def __init__(self, api_url: str) -> None:
        self._path = get_cache_path(api_url)
        self.initial_roster = load_roster(self._path)
        self._events = self.initial_roster.events if self.initial_roster else ()
        self._counters = CounterTracker(self.initial_roster or Roster(0, {}))

    def save_roster(self, roster: Roster, throttle: Throttle) -> None:
        recent_results = (
            event
            for event in self._events
            if event.state in RESULTS and abs(roster.at - event.at) <= MAX_RECORD_LAG_MS
        )
        events = dict.fromkeys((*roster.events, *recent_results))
        self._events = tuple(sorted(events, key=lambda event: -event.at))
        self._counters.apply_roster(roster, self._counters.list_changed_seats(roster), is_after_gap=False)
        save_roster(self._path, replace(self._counters.restore_low_counters(), events=self._events), throttle)


def get_cache_path(api_url: str) -> Path:
    digest = hashlib.sha256(api_url.encode()).hexdigest()[:_URL_DIGEST_LENGTH]
    return get_cache_directory() / f"swarm-{digest}.jsonl"


def load_roster(path: Path) -> Roster | None:
    """Return the roster cached at `path`, or None if the file is missing or corrupt."""
    try:
        return next(iter(CaptureReader(path)))
    except BadRead as error:
        logger.debug("No cached roster at %s: %s", path, error)
        return None


def save_roster(path: Path, roster: Roster, throttle: Throttle = iter) -> None:
    body = Recorder(throttle=throttle).encode(roster)
    try:
        write_file(path, body)
    except (OSError, Synapse2dError) as error:
        logger.info("Cannot cache the roster: %s", error)
