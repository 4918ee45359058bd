"""The base class of every roster source."""

import re
from collections.abc import Mapping
from time import monotonic, sleep
from typing import Self

from msgspec import Struct
lazy from PIL.Image import Image

from synapse2d.swarm.model import API_URL, Origin, Roster, Update
from synapse2d.swarm.report_model import SeatReport
from synapse2d.swarm.report_source import ReportSource
from synapse2d.swarm.text import as_of

EXPLORER_URL = "https://explorer.imd.fun"
DEFAULT_POLL_INTERVAL_SECONDS = 30.0
MIN_POLL_INTERVAL_SECONDS = 10.0  # the service caches /swarm for this long

_REPORT_TIMEOUT_SECONDS = 10.0
_REPORT_POLL_INTERVAL_SECONDS = 0.02
_JOB_ID_PATTERN = re.compile(r"[0-9A-Za-z][0-9A-Za-z_-]{0,63}")

# A Struct evaluates its annotations; the alias defers the import of Pillow.
type SeatImage = Image


def is_valid_job_id(job_id: str | None) -> bool:
    """Return whether `job_id` is safe as a segment of a URL's path."""
    return job_id is not None and _JOB_ID_PATTERN.fullmatch(job_id) is not None


class Details(Struct, frozen=True):
    """The data of a seat that is fetched only for its dossier. None means unknown."""

    name: str | None = None
    image: SeatImage | None = None
    connected: bool | None = None
    pending: bool = False


class Feed:
    """A feed of one static snapshot. Subclasses override `advance` to produce updates."""

    def __init__(
        self, roster: Roster, owners: Mapping[int, str] | None = None, *, source: str = API_URL
    ) -> None:
        self._source = source
        self.roster = roster
        self.reports = ReportSource()  # replaced when the live feed replaces the demo
        self.poll_interval_seconds = DEFAULT_POLL_INTERVAL_SECONDS
        self._owners = owners or {}  # lowercase wallet addresses, by token ID
        self._api_url = API_URL

    @property
    def origin(self) -> Origin:
        return Origin("file", as_of(self.roster.at), None, self._source, self.roster.agents)

    @property
    def loss_notice(self) -> str | None:
        """A description of the source's data that has been skipped so far, or None."""
        return None

    def count_polls(self) -> int | None:
        """Read a capture to its end and return the number of its valid polls. None for any other source."""
        return None

    def advance(self, time: float) -> Update | None:
        """Return the update due at `time`, in game seconds since the feed opened. Never blocks."""
        return None

    def set_poll_interval(self, seconds: float) -> None:
        """A live feed applies `seconds` to the current wait too. Other feeds do not poll."""
        self.poll_interval_seconds = seconds

    def details(self, token: int) -> Details:
        """Return the details for the token ID `token` without blocking. Call again while `pending`."""
        return Details()

    def wait_for_report(self, token_id: int) -> SeatReport:
        """Request the report of `token_id`, and block until it is complete or the timeout expires."""
        deadline = monotonic() + _REPORT_TIMEOUT_SECONDS
        while (report := self.reports.request_report(token_id)).is_pending:
            if self.origin.kind != "live" or monotonic() > deadline:
                break
            sleep(_REPORT_POLL_INTERVAL_SECONDS)
        return report

    @property
    def lists_owners(self) -> bool:
        return bool(self._owners)

    def seats_of(self, wallet: str) -> tuple[int, ...]:
        """Return the token IDs that the address `wallet` owns, ignoring its case."""
        address = wallet.strip().lower()
        if not address:
            return ()
        return tuple(token_id for token_id in self.roster.agents if self._owners.get(token_id) == address)

    def agent_url(self, token_id: int) -> str | None:
        return f"{EXPLORER_URL}/agents/{token_id:d}" if self._is_real_seat(token_id) else None

    def registration_url(self, token_id: int) -> str | None:
        return f"{self._api_url}/agents/by-token/{token_id:d}.json" if self._is_real_seat(token_id) else None

    def job_url(self, job_id: str | None) -> str | None:
        is_valid = is_valid_job_id(job_id)
        return f"{EXPLORER_URL}/jobs/{job_id}" if is_valid and self.origin.kind != "demo" else None

    def _is_real_seat(self, token_id: int) -> bool:
        return token_id in self.roster.agents and self.origin.kind != "demo"

    def close(self) -> None:
        """Stop the background threads, without waiting for requests in flight."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()
