from synapse2d.monitoring.event_log import EventLog, iter_snapshot_entries
from synapse2d.swarm import Agent, Change, Event, Roster, Update
from synapse2d.ui.formatting import format_result

AGENTS = {token_id: Agent(token_id, str(500 + token_id), "idle") for token_id in (3, 4)}
ROSTER = Roster(
    600_000, AGENTS, events=(Event("node", 0, 3, "job", "implement", "implement_site", "accepted"),)
)


def test_latest_result_is_read_from_roster_events():
    entry = EventLog().get_latest_result(ROSTER, 3)
    assert format_result(entry, ROSTER) == "Accepted: implement site · 10 min ago"


def test_latest_result_is_none_for_agent_without_results():
    assert EventLog().get_latest_result(ROSTER, 4) is None


def test_result_from_update_replaces_older_roster_event():
    event_log = EventLog()
    event_log.apply_update(Update(ROSTER, (Change("rejected", 3),)))
    assert format_result(event_log.get_latest_result(ROSTER, 3), ROSTER) == "Rejected · just now"


def test_review_in_progress_is_listed_as_reviewing():
    roster = Roster(0, AGENTS, events=(Event("node", 0, 3, "job", "review", "review_site", "working"),))
    assert [entry.change.kind for entry in iter_snapshot_entries(roster)] == ["reviewing"]
