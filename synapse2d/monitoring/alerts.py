"""Turns confirmed changes of health into alerts, and groups simultaneous alerts into one notification."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from synapse2d.swarm.report_model import Health, HealthState, SeatReport

_MAX_GROUPING_SECONDS = 15.0  # the maximum wait for the confirmation of other seats
_MIN_BURST_ALERT_COUNT = 3
_MAX_LISTED_SEAT_COUNT = 5
_OUTAGE_HEALTH = Health(
    "unknown", "The swarm's service cannot be reached. This says nothing about your seats."
)
_RESTORED_HEALTH = Health("ok", "The swarm's service answers again, and your seats are being checked.")


class Alert(NamedTuple):
    timestamp_ms: int
    token_id: int | None  # None for the service itself, whose state is "unknown" while it is down
    health: Health


class Notification(NamedTuple):
    title: str
    message: str


class AlertBatch(NamedTuple):
    """The alerts of one notification: either one about the service, or one for each of some seats."""

    alerts: list[Alert]
    names: Mapping[int, str]  # by token ID
    unconfirmed_count: int = 0  # the number of other seats that are still being checked


@dataclass
class _SeatAlertState:
    is_baseline_pending: bool  # the next confirmed state is not a change, and raises no alert
    has_work: bool = False
    reported_states: set[HealthState] = field(default_factory=set)  # the problems since it was last healthy


class AlertDetector:
    """If `reports_initial_problems` is false, the state in which a seat is first found raises no alert."""

    def __init__(self, *, reports_initial_problems: bool) -> None:
        self._reports_initial_problems = reports_initial_problems
        self._seats: dict[int, _SeatAlertState] = {}
        self._is_service_down = False

    def detect_alerts(
        self, reports: Mapping[int, SeatReport], is_service_down: bool, now_ms: int
    ) -> list[Alert]:
        """Return the alerts since the previous call. `reports` holds every watched seat."""
        alerts = []
        if is_service_down != self._is_service_down and reports:
            self._is_service_down = is_service_down
            alerts.append(Alert(now_ms, None, _OUTAGE_HEALTH if is_service_down else _RESTORED_HEALTH))
        self._seats = {
            token_id: self._seats.get(token_id) or _SeatAlertState(not self._reports_initial_problems)
            for token_id in reports
        }
        if not is_service_down:
            for token_id, report in reports.items():
                if self._apply_report(self._seats[token_id], report):
                    alerts.append(Alert(now_ms, token_id, report.health))
        return alerts

    def _apply_report(self, seat: _SeatAlertState, report: SeatReport) -> bool:
        """Return whether `report` raises an alert. Each problem raises one until the seat recovers."""
        state = report.health.state
        if report.work is not None and not seat.has_work:
            seat.has_work = True
            # The work is read after the standing, and may reveal failures from before the first read.
            seat.is_baseline_pending |= state == "failing" and not self._reports_initial_problems
        if state == "ok" and not seat.reported_states:
            seat.is_baseline_pending = False
        if not report.is_confirmed:
            return False
        if state == "ok":
            is_change = bool(seat.reported_states)
            seat.reported_states.clear()
        else:
            is_change = state not in seat.reported_states
            seat.reported_states.add(state)
            if state == "paused":  # the failures that caused a pause remain when it ends
                seat.reported_states.add("failing")
        is_baseline, seat.is_baseline_pending = seat.is_baseline_pending, False
        return is_change and not is_baseline


class AlertGrouper:
    def __init__(self) -> None:
        self._pending_alerts: list[Alert] = []
        self._first_alert_time = 0.0
        self._burst_states: set[HealthState] = set()
        self._burst_token_ids: set[int] = set()  # the last notification counted them as being checked

    @property
    def has_pending_alerts(self) -> bool:
        return bool(self._pending_alerts)

    def group_alerts(
        self, alerts: Sequence[Alert], unconfirmed_ids: set[int], names: Mapping[int, str], now: float
    ) -> list[AlertBatch]:
        """Queue `alerts`, and return the batches that are due at `now`, in seconds.

        The queue waits for the seats in `unconfirmed_ids`, whose health may be changing too.
        """
        if not self._pending_alerts:
            self._first_alert_time = now
        batches = []
        for alert in alerts:
            if alert.token_id is None:
                batches.append(AlertBatch([alert], names))
            elif not (alert.token_id in self._burst_token_ids and alert.health.state in self._burst_states):
                self._pending_alerts.append(alert)
        self._burst_token_ids &= unconfirmed_ids
        self._pending_alerts = [alert for alert in self._pending_alerts if alert.token_id in names]
        is_due = not unconfirmed_ids or now - self._first_alert_time >= _MAX_GROUPING_SECONDS
        if self._pending_alerts and is_due:
            batch = list({alert.token_id: alert for alert in self._pending_alerts}.values())
            self._pending_alerts = []
            is_burst = len(batch) >= _MIN_BURST_ALERT_COUNT
            if is_burst:
                self._burst_states = {alert.health.state for alert in batch}
                self._burst_token_ids = set(unconfirmed_ids)
            batches.append(AlertBatch(batch, names, len(unconfirmed_ids) if is_burst else 0))
        return batches


def format_notification(batch: AlertBatch) -> Notification:
    alerts, names, unconfirmed_count = batch
    alerts = sorted(alerts, key=lambda alert: alert.health.sort_key)
    seat_names = [names[alert.token_id] for alert in alerts if alert.token_id is not None]
    if len(alerts) == 1:
        health = alerts[0].health
        if not seat_names:
            title = "Swarm service is back" if health.state == "ok" else "Swarm service unreachable"
            return Notification(title, health.sentence)
        summary = health.label.lower() if health.is_problem else "healthy again"
        return Notification(f"{seat_names[0]} is {summary}", health.sentence)
    problem_count = sum(alert.health.is_problem for alert in alerts)
    recovered_count = len(alerts) - problem_count
    if not problem_count:
        title = f"{recovered_count} seats are healthy again"
    else:
        title = "1 seat needs attention" if problem_count == 1 else f"{problem_count} seats need attention"
        title += f", {recovered_count} recovered" if recovered_count else ""
    lines = [f"{name}: {alert.health.sentence}" for name, alert in zip(seat_names, alerts, strict=True)]
    if len(lines) > _MAX_LISTED_SEAT_COUNT:
        lines[_MAX_LISTED_SEAT_COUNT:] = [f"And {len(lines) - _MAX_LISTED_SEAT_COUNT} more."]
    if unconfirmed_count:
        lines.append(f"Still checking {unconfirmed_count} more.")
    return Notification(title, "\n".join(lines))
