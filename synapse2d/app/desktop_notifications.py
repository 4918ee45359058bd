"""Sends desktop notifications on a thread, so that a slow notification daemon never delays a frame."""

import logging
import queue
import threading
from collections.abc import Callable
lazy import asyncio

lazy from desktop_notifier import DesktopNotifier, Icon

from synapse2d.files import SPRITES
from synapse2d.monitoring.alerts import AlertBatch, Notification, format_notification
from synapse2d.monitoring.notification_log import NotificationLog

_APPLICATION_NAME = "Synapse City"
_SEND_TIMEOUT_SECONDS = 10.0
# Some daemons parse a notification as markup and others do not, so no escape sequence is text on all of
# them. These substitutes have no meaning in markup, nor in the format strings of dunst.
_MARKUP_SUBSTITUTES = str.maketrans({"<": "‹", ">": "›", "&": "＆", "\\": "＼"})


class NotificationSender:
    """`report_failure` is called on the sender's thread, for the first notification that fails."""

    def __init__(self, report_failure: Callable[[str], None]) -> None:
        self._report_failure = report_failure
        self._queue: queue.SimpleQueue[tuple[str, AlertBatch]] = queue.SimpleQueue()
        self._log = NotificationLog()
        self._notifier: DesktopNotifier | None = None
        self._thread: threading.Thread | None = None
        self._has_failed = False

    def send_alerts(self, source: str, batch: AlertBatch) -> None:
        """Send one notification of the alerts in `batch` that no other process has sent for `source`."""
        self._queue.put((source, batch))
        if self._thread is None:
            self._thread = threading.Thread(target=self._run_sender, name="notifications", daemon=True)
            self._thread.start()

    def _run_sender(self) -> None:
        # Without a handler, the library's failures would print a traceback.
        logging.getLogger("desktop_notifier").addHandler(logging.NullHandler())
        with asyncio.Runner() as runner:
            while True:
                source, batch = self._queue.get()
                alerts = self._log.claim_alerts(source, batch.alerts)
                if not alerts or self._dispatch_notification(
                    runner, format_notification(batch._replace(alerts=alerts))
                ):
                    continue
                self._log.release_alerts(source, alerts)  # another process may have a notification service
                if not self._has_failed:
                    self._has_failed = True
                    self._report_failure(
                        "Cannot show desktop notifications: no notification service answered."
                    )

    def _dispatch_notification(self, runner: asyncio.Runner, notification: Notification) -> bool:
        """Return whether the notification service accepted `notification`."""
        title, message = (text.translate(_MARKUP_SUBSTITUTES) for text in notification)
        is_dispatched = threading.Event()
        try:
            self._notifier = self._notifier or DesktopNotifier(
                _APPLICATION_NAME, Icon(path=SPRITES / "icon.png")
            )
            request = self._notifier.send(title, message, on_dispatched=is_dispatched.set)
            runner.run(asyncio.wait_for(request, _SEND_TIMEOUT_SECONDS))
        except (ImportError, OSError, RuntimeError) as error:  # the Windows backend raises RuntimeError
            logging.getLogger(__name__).info("Cannot send a notification: %r", error)
        if not is_dispatched.is_set():
            self._notifier = None  # the next notification reconnects
        return is_dispatched.is_set()
