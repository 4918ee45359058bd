"""Connects a window to the health alerts and the history of the pinned seats."""

from collections.abc import Callable, Sequence

from synapse2d.app.desktop_notifications import NotificationSender
from synapse2d.monitoring.alerts import Notification
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.monitoring.seat_watcher import SeatWatcher
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile


class SeatAlerts:
    def __init__(
        self, session: GameSession, profile: Profile, history: SeatHistory, show_toast: Callable[[str], None]
    ) -> None:
        self._show_toast = show_toast
        sender = NotificationSender(lambda message: profile.warnings.append(message))
        self._watcher = SeatWatcher(
            session.feed, profile, sender.send_alerts, show_notification=self._show_notification
        )
        history.record_roster(session.roster)
        session.subscribe(history.apply_update)

    def update(self, _dt: float) -> None:
        """Call it in every frame of every screen, also while the window is hidden."""
        self._watcher.update()

    def add_seats(self, token_ids: Sequence[int]) -> None:
        """Watch these seats as well as the pins."""
        self._watcher.add_seats(token_ids)

    def _show_notification(self, notification: Notification) -> None:
        self._show_toast(f"{notification.title}.")
