"""Each NotificationLog stands for one running process."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from synapse2d.monitoring.alerts import Alert
from synapse2d.monitoring.notification_log import NotificationLog
from synapse2d.swarm.report_model import Health
from tests.support.watch_simulation import ManualClock

SOURCE = "http://127.0.0.1"


def claim_alert(log, state, token_id=1, source=SOURCE):
    return bool(log.claim_alerts(source, [Alert(0, token_id, Health(state, ""))]))


@pytest.mark.parametrize("token_id", [1, None])
def test_each_change_is_claimed_by_the_first_process(token_id):
    first, second = NotificationLog(), NotificationLog()
    for state, logs in ("paused", (first, second)), ("ok", (second, first)), ("paused", (second, first)):
        assert [claim_alert(log, state, token_id) for log in logs] == [True, False]


def test_simultaneous_claims_have_one_winner():
    logs = [NotificationLog() for _ in range(4)]
    with ThreadPoolExecutor(len(logs)) as executor:
        assert sum(executor.map(lambda log: claim_alert(log, "paused"), logs)) == 1


def test_other_seats_and_sources_are_independent():
    first, second = NotificationLog(), NotificationLog()
    assert claim_alert(first, "paused")
    assert claim_alert(second, "paused", token_id=2)
    assert claim_alert(second, "paused", source="http://localhost")


def test_only_a_recent_notification_of_a_concurrent_process_suppresses_an_alert():
    clock = ManualClock()
    first, second = NotificationLog(clock.now), NotificationLog(clock.now)
    assert claim_alert(first, "paused")
    assert claim_alert(first, "paused")
    clock.time += 1
    assert claim_alert(NotificationLog(clock.now), "paused")
    clock.time += 3600
    assert claim_alert(second, "paused")


def test_damaged_file_suppresses_nothing(home_directory):
    (home_directory / "cache").mkdir(parents=True)
    (home_directory / "cache" / "notifications.sqlite").write_text("not a database" * 100)
    assert all(claim_alert(log, "paused") for log in [NotificationLog(), NotificationLog()])
