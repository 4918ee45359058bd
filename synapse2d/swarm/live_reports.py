"""Fetches the health and history routes on threads, in order of priority and within the read budget."""

import logging
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from synapse2d.swarm import report_parser
from synapse2d.swarm.client import ApiClient
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.feed import DEFAULT_POLL_INTERVAL_SECONDS, is_valid_job_id
from synapse2d.swarm.health import evaluate_health
from synapse2d.swarm.poller import PollResult
from synapse2d.swarm.read_budget import Priority, ReadBudget
from synapse2d.swarm.report_model import Health, HourlySteps, JobGraph, SeatReport
from synapse2d.swarm.report_source import UNKNOWN_REPORT, ReportSource
from synapse2d.swarm.resource import Read, Resource
from synapse2d.swarm.seat_tracker import SeatTracker

logger = logging.getLogger(__name__)

_BUSY_TICK_SECONDS = 0.1  # one request starts in each tick
_IDLE_TICK_SECONDS = 0.5
_TIMEOUT_SECONDS = 10.0
_MAX_BODY_BYTES = 4 * 2**20
_MAX_CONCURRENT_COUNT = 3  # of standings, and of other reads, so that a route that hangs cannot block health
_OUTAGE_FAILURE_COUNT = 3  # consecutive failed polls, which span 30 s
_DEBOUNCE_SECONDS = 0.3  # a seat that is displayed for a shorter time causes no request
_DISPLAY_TIMEOUT_SECONDS = 10.0  # data is kept current this long after a panel last requested it
_MAX_OPEN_SEAT_COUNT = 2
_MAX_CACHED_SEAT_COUNT = 100  # excluding the watched seats
_MAX_CACHED_JOB_COUNT = 20
_JOB_INTERVAL_SECONDS = 15.0
_ENDED_JOB_STATES = ("completed", "cancelled")
_SLOW_INTERVAL_SECONDS = 600.0  # for the hourly steps, and for a job that has ended
# With many watched seats a cycle is longer, so these two durations grow with their number.
_WORK_INTERVAL_SECONDS_PER_SEAT = 6.0
_STANDING_LIFETIME_SECONDS_PER_SEAT = 6.0
_MIN_STANDING_LIFETIME_SECONDS = 300.0
_OUTAGE_HEALTH = Health(sentence="The swarm's service is not answering, so this seat cannot be checked.")


class LiveReports(ReportSource):
    """The scheduler thread starts at the first request, and does not depend on frames."""

    is_live = True

    def __init__(
        self, client: ApiClient, budget: ReadBudget, clock: Clock, stop_event: threading.Event
    ) -> None:
        self._client = client
        self._budget = budget
        self._clock = clock
        self._stop_event = stop_event
        self._lock = threading.Lock()  # never held during a request
        self._is_started = False
        self._poll_result: PollResult | None = None
        self._poll_interval_seconds = DEFAULT_POLL_INTERVAL_SECONDS
        self._has_poll_failed = False
        self._change_time = -math.inf  # when the health of a watched seat last changed
        self._seats: dict[int, SeatTracker] = {}
        self._open_seats: list[SeatTracker] = []  # the most recently opened is first
        self._jobs: dict[str, Resource[JobGraph]] = {}
        self._hourly_steps = Resource("/steps/hourly", report_parser.parse_hourly_steps)
        # The displayed job and the hourly steps, each with the time of its last request.
        self._displayed: dict[str, tuple[Resource[Any], float]] = {}
        self._in_flight_counts = {True: 0, False: 0}  # by whether the read is of a standing

    def apply_poll(self, result: PollResult | None, failure_count: int, poll_interval_seconds: float) -> None:
        """Call it after each poll, with the last valid `result` and the number of polls that failed since."""
        with self._lock:
            now = self._clock.now()
            self._poll_result = result
            self._poll_interval_seconds = poll_interval_seconds
            self._has_poll_failed = failure_count > 0
            is_service_down = failure_count >= _OUTAGE_FAILURE_COUNT
            for seat in self._seats.values():
                if failure_count:
                    seat.restart_confirmation(now)
                elif result:
                    seat.apply_poll(result, now)
                if is_service_down:
                    seat.discard_standing()
                self._update_report(seat)
            self.is_service_down = is_service_down
            self.revision += 1

    def watch_seats(self, token_ids: Sequence[int]) -> None:
        watched_ids = set(token_ids)
        with self._lock:
            for token_id in token_ids:
                self._get_or_add_seat(token_id)
            for token_id, seat in self._seats.items():
                seat.is_watched = token_id in watched_ids
            self._budget.watched_seat_count = len(watched_ids)
            self.revision += 1

    def get_report(self, token_id: int) -> SeatReport:
        seat = self._seats.get(token_id)
        if self.is_service_down:
            report = seat.report if seat else UNKNOWN_REPORT
            return SeatReport(_OUTAGE_HEALTH, report.work, report.software, report.collaborators)
        if seat:
            return seat.report
        result = self._poll_result
        if result and (worker := result.workers.get(token_id)) and worker.paused_until_ms:
            return SeatReport(evaluate_health(None, worker, (), result.roster.at))
        return UNKNOWN_REPORT

    def request_report(self, token_id: int) -> SeatReport:
        seat = self._seats.get(token_id)
        if seat is None or seat not in self._open_seats:
            with self._lock:
                seat = self._get_or_add_seat(token_id)
                self._open_seats = [seat, *self._open_seats][:_MAX_OPEN_SEAT_COUNT]
                seat.open_time = self._clock.now()
                self._evict_seats()
        seat.request_time = self._clock.now()
        return self.get_report(token_id)

    def request_job(self, job_id: str) -> JobGraph | None:
        if not is_valid_job_id(job_id):
            return None
        if job_id not in self._jobs:
            if len(self._jobs) >= _MAX_CACHED_JOB_COUNT:
                del self._jobs[next(iter(self._jobs))]
            self._jobs[job_id] = Resource(f"/jobs/{job_id}", partial(report_parser.parse_job, job_id))
        return self._request_resource("job", self._jobs[job_id])

    def request_hourly_steps(self) -> HourlySteps | None:
        return self._request_resource("hourly_steps", self._hourly_steps)

    def _request_resource[T](self, kind: str, resource: Resource[T]) -> T | None:
        self._displayed[kind] = resource, self._clock.now()
        self._start_scheduler()
        return resource.value

    def _get_or_add_seat(self, token_id: int) -> SeatTracker:
        if token_id not in self._seats:
            self._seats[token_id] = SeatTracker(token_id)
            if self._poll_result:
                self._seats[token_id].apply_poll(self._poll_result, self._clock.now())
            self._start_scheduler()
        return self._seats[token_id]

    def _evict_seats(self) -> None:
        seats = [
            seat for seat in self._seats.values() if not seat.is_watched and seat not in self._open_seats
        ]
        for seat in sorted(seats, key=lambda seat: seat.request_time)[:-_MAX_CACHED_SEAT_COUNT]:
            del self._seats[seat.token_id]

    def _start_scheduler(self) -> None:
        if not self._is_started:
            self._is_started = True
            threading.Thread(target=self._run_scheduler, name="swarm-reports", daemon=True).start()

    def _run_scheduler(self) -> None:
        delay_seconds = _BUSY_TICK_SECONDS
        while not self._stop_event.wait(self._clock.real(delay_seconds)):
            with self._lock:
                fetch_resource = self._claim_next_read()
            if fetch_resource:
                threading.Thread(target=fetch_resource, name="swarm-read", daemon=True).start()
            delay_seconds = _BUSY_TICK_SECONDS if fetch_resource else _IDLE_TICK_SECONDS

    def _is_open(self, seat: SeatTracker) -> bool:
        is_displayed = self._clock.now() - seat.request_time < _DISPLAY_TIMEOUT_SECONDS
        has_settled = seat.request_time - seat.open_time >= _DEBOUNCE_SECONDS
        return seat in self._open_seats and is_displayed and has_settled

    def _update_report(self, seat: SeatTracker) -> None:
        if self._poll_result is None:
            return
        lifetime_seconds = _MIN_STANDING_LIFETIME_SECONDS + self._poll_interval_seconds
        if seat.is_watched:
            lifetime_seconds += _STANDING_LIFETIME_SECONDS_PER_SEAT * self._budget.watched_seat_count
        previous_state = seat.report.health.state
        seat.update_report(self._poll_result, self._clock.now(), self._is_open(seat), lifetime_seconds * 1000)
        if seat.is_watched and previous_state not in ("unknown", seat.report.health.state):
            self._change_time = self._clock.now()
        self.revision += 1

    def _list_reads(self, now: float) -> Iterator[tuple[Read, SeatTracker | None]]:
        interval = max(DEFAULT_POLL_INTERVAL_SECONDS, self._poll_interval_seconds)
        work_interval = max(interval, _WORK_INTERVAL_SECONDS_PER_SEAT * self._budget.watched_seat_count)
        for seat in dict.fromkeys([*self._open_seats, *self._seats.values()]):
            is_open = self._is_open(seat)
            if is_open or seat.is_watched:
                yield from ((read, seat) for read in seat.list_reads(is_open, interval, work_interval))
            # Seats often fail together, and must be read together to share one notification.
            if seat.is_watched and seat.standing.read_time < self._change_time:
                yield seat.standing.create_read(Priority.ROUTINE, self._change_time), seat
        for resource, request_time in list(self._displayed.values()):
            if now - request_time < _DISPLAY_TIMEOUT_SECONDS:
                is_running = (
                    isinstance(resource.value, JobGraph) and resource.value.state not in _ENDED_JOB_STATES
                )
                due_time = resource.read_time + (
                    _JOB_INTERVAL_SECONDS if is_running else _SLOW_INTERVAL_SECONDS
                )
                yield resource.create_read(Priority.INTERACTIVE, due_time), None

    def _claim_next_read(self) -> Callable[[], None] | None:
        """Charge the most urgent due read to the budget, and return the function that performs it."""
        priorities = set(filter(self._budget.has_capacity, Priority))
        if self._poll_result is None or self._has_poll_failed or not priorities:
            return None
        now = self._clock.now()
        candidates = [
            (read, seat)
            for read, seat in self._list_reads(now)
            if read.due_time <= now
            and read.priority in priorities
            and not read.resource.is_in_flight
            and self._in_flight_counts[_is_standing(read.resource, seat)] < _MAX_CONCURRENT_COUNT
        ]
        if not candidates:
            return None
        read, seat = min(candidates, key=lambda item: (item[0].priority, item[0].due_time))
        read.resource.is_in_flight = True
        self._in_flight_counts[_is_standing(read.resource, seat)] += 1
        self._budget.record_request(read.priority)
        return partial(self._fetch_resource, read.resource, seat, now)

    def _fetch_resource(self, resource: Resource[Any], seat: SeatTracker | None, start_time: float) -> None:
        value = None
        try:
            value = resource.parse_body(
                self._client.fetch_body(resource.path, _MAX_BODY_BYTES, _TIMEOUT_SECONDS)
            )
        except BadRead as error:
            logger.debug("Cannot fetch %s: %s", resource.path, error)
        finally:
            with self._lock:
                if value is None:
                    resource.record_failure(self._clock.now())
                else:
                    resource.store_value(value, start_time)
                resource.is_in_flight = False
                self._in_flight_counts[_is_standing(resource, seat)] -= 1
                if seat:
                    self._update_report(seat)
                self.revision += 1


def _is_standing(resource: Resource[Any], seat: SeatTracker | None) -> bool:
    return seat is not None and resource is seat.standing
