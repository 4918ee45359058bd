"""Fetches a seat's name and art on demand, at a lower priority than the polls."""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from synapse2d.swarm import wire_format
from synapse2d.swarm.client import ApiClient
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.feed import Details, SeatImage
from synapse2d.swarm.read_budget import Priority, ReadBudget
from synapse2d.swarm.text import plain_text
lazy from synapse2d.swarm.svg_rasterizer import rasterize_svg

logger = logging.getLogger(__name__)

_MAX_BODY_BYTES = 2**20
_TIMEOUT_SECONDS = 10.0
_RETRY_INTERVAL_SECONDS = 60.0
_DEBOUNCE_SECONDS = 0.15  # precedes each request, so that a dossier that is open briefly causes none
_MAX_CACHED_SEAT_COUNT = 100
_MAX_QUEUED_SEAT_COUNT = 3
_MAX_NAME_LENGTH = 80


class _Registration(Struct):
    name: str | int


def _parse_name(body: bytes) -> str | None:
    registration = wire_format.decode_body(body, _Registration)
    return plain_text(str(registration.name), _MAX_NAME_LENGTH) or None


def _parse_image(body: bytes) -> SeatImage:
    """Naming `rasterize_svg` in the route table instead would import Pillow at start-up."""
    return rasterize_svg(body)


class _Route(NamedTuple):
    path_template: str
    parse_body: Callable[[bytes], object]


_ROUTES_BY_FIELD = frozendict(
    name=_Route("/agents/by-token/{}.json", _parse_name),
    image=_Route("/agents/by-token/{}.svg", _parse_image),
)


class _CacheEntry(Struct):
    details: Details
    pending_fields: list[str]
    last_fetch_time: float = 0.0


class DetailFetcher:
    """An LRU cache of Details, filled by a worker thread that exits when nothing is pending."""

    def __init__(
        self, client: ApiClient, budget: ReadBudget, clock: Clock, stop_event: threading.Event
    ) -> None:
        self._client = client
        self._budget = budget
        self._clock = clock
        self._stop_event = stop_event
        self._lock = threading.Lock()
        self._entries: dict[int, _CacheEntry] = {}  # the most recently requested is last
        self._is_worker_running = False

    def request_details(self, token_id: int) -> Details:
        """Return the cached details of `token_id`, and schedule fetches for the missing fields."""
        with self._lock:
            entry = self._entries.pop(token_id, None)
            if entry is None:
                entry = _CacheEntry(Details(pending=True), list(_ROUTES_BY_FIELD))
            self._entries[token_id] = entry
            if len(self._entries) > _MAX_CACHED_SEAT_COUNT:
                del self._entries[next(iter(self._entries))]
            is_expired = self._clock.now() - entry.last_fetch_time > _RETRY_INTERVAL_SECONDS
            if is_expired and not entry.pending_fields:
                entry.pending_fields = [
                    field for field in _ROUTES_BY_FIELD if not getattr(entry.details, field)
                ]
            if entry.pending_fields and not self._is_worker_running and not self._stop_event.is_set():
                self._is_worker_running = True
                threading.Thread(target=self._run_worker, name="swarm-details", daemon=True).start()
            return entry.details

    def _run_worker(self) -> None:
        while not self._stop_event.wait(self._clock.real(_DEBOUNCE_SECONDS)):
            with self._lock:
                recent_items = list(self._entries.items())[-_MAX_QUEUED_SEAT_COUNT:]
                queue = [(token_id, entry) for token_id, entry in recent_items if entry.pending_fields]
                if not queue:
                    self._is_worker_running = False
                    return
            if self._budget.has_capacity(Priority.INTERACTIVE):
                self._fetch_next_field(*queue[-1])

    def _fetch_next_field(self, token_id: int, entry: _CacheEntry) -> None:
        field = entry.pending_fields[0]
        route = _ROUTES_BY_FIELD[field]
        path = route.path_template.format(token_id)
        try:
            value = route.parse_body(self._client.fetch_body(path, _MAX_BODY_BYTES, _TIMEOUT_SECONDS))
        except BadRead as error:
            logger.debug("Cannot fetch %s: %s", path, error)
            value = None
        with self._lock:
            entry.pending_fields.pop(0)
            is_pending = entry.details.pending and bool(entry.pending_fields)
            entry.details = replace(entry.details, **{field: value}, pending=is_pending)
            entry.last_fetch_time = self._clock.now()
