"""Keeps the watched seats' reports current, and raises their alerts and notifications."""

from collections.abc import Callable, Sequence

from synapse2d.monitoring.alerts import (
    Alert,
    AlertBatch,
    AlertDetector,
    AlertGrouper,
    Notification,
    format_notification,
)
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Clock, Feed


class SeatWatcher:
    """Watches `token_ids`, or else the pins.

    `show_notification` receives every notification. `send_alerts` receives the source and the batch of each
    notification, but only for a live service.
    """

    _revision: int | None
    _watched_ids: tuple[int, ...]
    _detector: AlertDetector
    _grouper: AlertGrouper

    def __init__(
        self,
        feed: Feed,
        profile: Profile,
        send_alerts: Callable[[str, AlertBatch], None],
        *,
        show_notification: Callable[[Notification], None] | None = None,
        token_ids: Sequence[int] = (),
        reports_initial_problems: bool = False,
        clock: Clock | None = None,
    ) -> None:
        self._feed = feed
        self._profile = profile
        self._send_alerts = send_alerts
        self._show_notification = show_notification
        self._requested_ids = tuple(token_ids)
        self._additional_ids: tuple[int, ...] = ()
        self._reports_initial_problems = reports_initial_problems
        self._clock = clock or Clock()
        self._reset()
        profile.subscribe(self._invalidate_cache)

    def update(self) -> list[Alert]:
        """Return the new alerts. It never blocks, and does almost nothing unless a report has changed."""
        reports = self._feed.reports
        if reports is not self._reports:
            self._reset()
        if reports.revision == self._revision and not self._grouper.has_pending_alerts:
            return []
        names = self._get_watched_names()
        if tuple(names) != self._watched_ids:
            self._watched_ids = tuple(names)
            reports.watch_seats(self._watched_ids)
        self._revision = reports.revision
        seat_reports = {token_id: reports.get_report(token_id) for token_id in names}
        alerts = self._detector.detect_alerts(seat_reports, reports.is_service_down, self._feed.roster.at)
        unconfirmed_ids = {
            token_id
            for token_id, report in seat_reports.items()
            if report.health.state != "unknown" and not report.is_confirmed
        }
        for batch in self._grouper.group_alerts(alerts, unconfirmed_ids, names, self._clock.now()):
            if self._show_notification:
                self._show_notification(format_notification(batch))
            if reports.is_live:
                self._send_alerts(self._feed.origin.source, batch)
        return alerts

    def add_seats(self, token_ids: Sequence[int]) -> None:
        self._additional_ids += tuple(token_ids)
        self._invalidate_cache()

    def _reset(self) -> None:
        """Discard the state of the previous swarm, as when the real swarm replaces the demo."""
        self._reports = self._feed.reports
        self._revision = None
        self._watched_ids = ()
        self._detector = AlertDetector(reports_initial_problems=self._reports_initial_problems)
        self._grouper = AlertGrouper()

    def _invalidate_cache(self) -> None:
        self._revision = None

    def _get_watched_names(self) -> dict[int, str]:
        if not self._profile.settings.alerts:
            return {}
        origin, agents = self._feed.origin, self._feed.roster.agents
        nicknames = self._profile.get_nicknames(origin)
        return {
            token_id: nicknames.get(token_id) or agents[token_id].label
            for token_id in (*(self._requested_ids or self._profile.get_pins(origin)), *self._additional_ids)
            if token_id in agents
        }
