import pytest

from synapse2d.monitoring.change_throttle import ChangeThrottle
from synapse2d.swarm import Change, Roster, Update

INTERVAL_SECONDS = 1.5
ROSTER = Roster(1, {})


@pytest.fixture
def released_token_ids():
    """The output for 40 changes that are due over 4 seconds, with token ID 7 pinned."""
    throttle = ChangeThrottle(INTERVAL_SECONDS)
    changes = tuple(Change("accepted", token_id, delay=token_id / 10) for token_id in range(40))
    throttle.enqueue_changes(Update(ROSTER, changes), 0)
    return [change.token_id for tick in range(100) for change in throttle.release_batch(tick / 10, {7})]


def test_burst_is_rate_limited(released_token_ids):
    assert len(released_token_ids) <= 2 + 4 / INTERVAL_SECONDS


def test_pinned_agent_has_priority(released_token_ids):
    assert 7 in released_token_ids


def test_unreleased_changes_expire():
    throttle = ChangeThrottle(INTERVAL_SECONDS)
    throttle.enqueue_changes(Update(ROSTER, (Change("accepted", 7),)), 0)
    throttle.enqueue_changes(Update(ROSTER, (Change("failed", 4),)), 3600)
    assert [change.token_id for change in throttle.release_batch(3600, {7})] == [4]
