import pytest

from synapse2d.swarm import Differ, iso_time
from tests.loopback import AT, JOB, node, seat, snapshot
from tests.support.responses import parse_response


def make_roster(*seats, events=(), at=AT):
    return parse_response(snapshot([seat(0), *seats], events=events, at=at))


def collect_changes(first, *later):
    differ = Differ(first)
    return [(change.kind, change.token_id) for roster in later for change in differ.changes(roster)]


def make_event(kind, **fields):
    return {"kind": kind, "at": iso_time(AT)} | fields


@pytest.mark.parametrize(
    ("seats", "events", "expected"),
    [
        ([seat(1)], [], []),
        ([seat(1), seat(2)], [make_event("agent", tokenId=2, state="joined")], [("joined", 2)]),
        ([seat(1)], [make_event("agent", tokenId=1, state="joined")], [("woke", 1)]),
        ([], [], [("left", 1)]),
        ([seat(1, working=True)], [], [("started", 1)]),
        ([seat(1, working=True)], [node(1, "working", role="review")], [("reviewing", 1)]),
        ([seat(1)], [node(1, "accepted")], [("accepted", 1)]),
        ([seat(1, accepted=14)], [], [("accepted", 1)]),
        ([seat(1, accepted=12)], [node(1, "accepted")], [("accepted", 1)]),
        ([seat(1, rejected=2)], [node(1, "failed")], [("rejected", 1)]),
        ([seat(1, failed=2)], [], [("failed", 1)]),
        ([seat(1, accepted=0, attempts=0)], [], []),
        ([seat(1)], [node(77, "accepted"), node(77, "working")], [("accepted", None)]),
        (
            [seat(1)],
            [make_event("done", jobId=JOB), make_event("job", jobId=JOB)],
            [("posted", None), ("done", None)],
        ),
        ([seat(1)], [make_event("review", jobId=JOB), make_event("comet"), node(1, "pondering")], []),
    ],
)
def test_differ_derives_changes_from_seats_and_events(seats, events, expected):
    assert collect_changes(make_roster(seat(1)), make_roster(*seats, events=events)) == expected


def test_event_is_reported_once_and_not_for_the_first_roster():
    first = make_roster(seat(1), events=[node(1, "accepted")])
    second = make_roster(seat(1), events=[node(1, "accepted", step="other"), node(1, "accepted")])
    assert collect_changes(first, first, second, second) == [("accepted", 1)]


def test_lagging_counter_does_not_duplicate_its_event():
    events = [node(1, "accepted")]
    polls = [
        make_roster(seat(1), events=events),
        *(make_roster(seat(1, accepted=count), events=events) for count in (12, 13)),
    ]
    assert collect_changes(make_roster(seat(1)), *polls[:2]) == [("accepted", 1)]
    assert collect_changes(make_roster(seat(1)), *polls) == [("accepted", 1)] * 2


def test_reappearing_old_event_is_ignored():
    recent_event = node(None, "waiting")
    assert (
        collect_changes(
            make_roster(events=[recent_event]),
            make_roster(events=[recent_event, node(0, "accepted", AT - 600_000)]),
        )
        == []
    )


def test_changes_are_spread_over_the_interval_in_order():
    later = make_roster(
        seat(1), seat(2), events=[node(token_id, "accepted", AT + token_id) for token_id in (2, 1, 0)]
    )
    changes = Differ(make_roster(seat(1), seat(2))).changes(later, spread_seconds=30)
    assert [(change.token_id, change.delay, change.job_id) for change in changes] == [
        (token_id, 10 * token_id, JOB) for token_id in range(3)
    ]
