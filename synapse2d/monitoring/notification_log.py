"""The last notified state of each seat, shared by all running processes, so that an alert is sent once."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from synapse2d.files import get_cache_directory
from synapse2d.monitoring.alerts import Alert

# Two processes confirm one change at most one round of reads apart, which is 15 minutes for 200 pins.
_MAX_CONFIRMATION_LAG_SECONDS = 20 * 60
_SERVICE_SEAT = -1  # the key of the alerts whose token ID is None

_CREATE_TABLE = """CREATE TABLE IF NOT EXISTS notifications (
    source TEXT, seat INTEGER, state TEXT, sender TEXT, sent_at REAL, PRIMARY KEY (source, seat))"""
_CLAIM = """INSERT INTO notifications VALUES (:source, :seat, :state, :sender, :now)
    ON CONFLICT DO UPDATE SET state = :state, sender = :sender, sent_at = :now
    WHERE state != :state OR sender = :sender OR sent_at NOT BETWEEN :since AND :now"""
_RELEASE = "DELETE FROM notifications WHERE source = :source AND seat = :seat AND sender = :sender"

logger = logging.getLogger(__name__)


class NotificationLog:
    """Its methods may block on another process. If the file is unusable, every alert can be claimed."""

    def __init__(self, get_time: Callable[[], float] = time.time) -> None:
        self._path = get_cache_directory() / "notifications.sqlite"
        self._sender_id = os.urandom(8).hex()
        self._get_time = get_time
        self._start_time = get_time()

    def claim_alerts(self, source: str, alerts: Sequence[Alert]) -> list[Alert]:
        """Record `alerts` as sent, and return those that the caller must send.

        An alert is omitted if the last notification for its seat had the same state, and another process
        sent it recently, and after this log was created.
        """
        return self._execute_statement(_CLAIM, source, alerts)

    def release_alerts(self, source: str, alerts: Sequence[Alert]) -> None:
        """Undo `claim_alerts` for `alerts`, which could not be sent."""
        self._execute_statement(_RELEASE, source, alerts)

    def _execute_statement(self, statement: str, source: str, alerts: Sequence[Alert]) -> list[Alert]:
        """Return the alerts for which `statement` changed a row, or all of them after an error."""
        changed_alerts = []
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as connection, connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute(_CREATE_TABLE)
                now = self._get_time()  # under the lock, so that no row is newer
                since = max(self._start_time, now - _MAX_CONFIRMATION_LAG_SECONDS)
                parameters = {"source": source, "sender": self._sender_id, "now": now, "since": since}
                for alert in alerts:
                    seat = _SERVICE_SEAT if alert.token_id is None else alert.token_id
                    row = parameters | {"seat": seat, "state": alert.health.state}
                    if connection.execute(statement, row).rowcount:
                        changed_alerts.append(alert)
        except (OSError, OverflowError, sqlite3.Error) as error:
            logger.info("Cannot update %s: %s", self._path, error)
            return list(alerts)
        return changed_alerts
