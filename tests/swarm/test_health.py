"""The parsers of the health routes, the health states and the demo's reports."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.swarm import BadRead, open_feed, report_parser
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.health import evaluate_health
from synapse2d.swarm.report_model import Software, Standing, WorkerStatus, WorkRecord
from synapse2d.swarm.text import MINUTE_MS
from tests.loopback import AT


def encode_json(value):
    return json.dumps(value).encode()


def create_work(*statuses):
    return [
        WorkRecord(AT - (index + 1) * MINUTE_MS, "job", "step", status, reason="it ran out of time")
        for index, status in enumerate(statuses)
    ]


def test_first_applicable_state_is_chosen():
    conditions = {
        "disconnected": {"is_stale": True},
        "paused": {"paused_until_ms": AT + 1},
        "not_accepting": {"is_accepting_work": False},
        "probation": {"probation_until_ms": AT + 1},
        "failing": {"consecutive_failure_count": 2},
        "ok": {},
    }
    fields = {}
    for expected_state, condition in reversed(conditions.items()):
        fields |= condition
        assert evaluate_health(Standing(**fields), None, (), AT).state == expected_state


@pytest.mark.parametrize(
    ("statuses", "expected_state"),
    [
        (["rejected", "accepted", "failed", "accepted", "rejected"], "failing"),
        (["rejected", "pending", "pending", "pending", "failed", "rejected"], "failing"),
        (["rejected", "accepted", "failed", "accepted", "accepted", "rejected"], "ok"),
        ([], "ok"),
    ],
)
def test_three_of_five_judged_results_are_failing(statuses, expected_state):
    assert evaluate_health(Standing(), None, create_work(*statuses), AT).state == expected_state


def test_failing_sentence_counts_whole_streak_of_unaccepted_results():
    work = create_work("failed", "failed", "rejected", "rejected", "accepted")
    health = evaluate_health(Standing(consecutive_failure_count=2), None, work, AT)
    assert "with its last 4 results not accepted" in health.sentence
    assert health.since_ms == work[3].timestamp_ms


def test_workers_row_proves_only_an_unexpired_pause():
    assert evaluate_health(None, WorkerStatus(), (), AT).state == "unknown"
    assert evaluate_health(None, WorkerStatus(AT, 3), (), AT).state == "unknown"
    health = evaluate_health(None, WorkerStatus(AT + 9 * MINUTE_MS, 3), create_work("failed"), AT)
    assert (
        health.sentence
        == "Paused until 08:09 UTC (9 min left) after 3 failures in a row: it ran out of time."
    )


@pytest.mark.parametrize(
    ("reason", "expected_description"),
    [
        ("tests_failed", "the tests failed"),
        ("timeout: 20 min", "it ran out of time (20 min)"),
        ("node build_site: build_failed", "the project did not build in build site"),
        ("new_code", "new_code"),
        (None, None),
    ],
)
def test_failure_codes_are_described(reason, expected_description):
    assert describe_failure(reason) == expected_description


def test_null_presence_is_a_disconnection_and_an_incomplete_body_is_invalid():
    assert not report_parser.parse_standing(b'{"presence": null}').is_connected
    for body in ({}, {"presence": {}}, {"presence": {"connected": True}}):
        with pytest.raises(BadRead):
            report_parser.parse_standing(encode_json(body))


def test_standing_has_the_owners_pause_and_the_probation():
    blocks = {"standing": {"pausedByOwnerAt": AT}, "contract": {"probationUntil": "2027-01-15 08:00:00+00"}}
    standing = report_parser.parse_standing(encode_json({"presence": {"connected": True}} | blocks))
    assert standing.probation_until_ms == AT
    assert evaluate_health(standing, None, (), AT).sentence.startswith("Paused by its owner since 08:00 UTC")


@pytest.mark.parametrize("step", [1, -1])
def test_seat_with_one_unpaused_worker_is_not_paused(step):
    rows = [{"seat": {"tokenId": "4"}, "paused": pause} for pause in (None, {"until": AT})][::step]
    assert report_parser.parse_workers(encode_json({"workers": rows})) == {4: WorkerStatus()}


def test_job_nodes_are_sorted_by_depth_and_a_cycle_is_invalid():
    dependencies = {"c": ["a", "b", "absent"], "b": ["a"], "a": []}
    nodes = [{"key": key, "state": "waiting", "dependsOn": keys} for key, keys in dependencies.items()]
    job = report_parser.parse_job("job", encode_json({"nodes": [*nodes, 7]}))
    assert [(node.key, node.depth) for node in job.nodes] == [("a", 0), ("b", 1), ("c", 2)]
    assert job.nodes[2].depends_on == ("a", "b")
    nodes[2]["dependsOn"] = ["c"]
    with pytest.raises(BadRead, match="circular"):
        report_parser.parse_job("job", encode_json({"nodes": nodes}))


def test_invalid_hourly_count_is_unknown():
    steps = report_parser.parse_hourly_steps(encode_json({"until": AT, "accepted": [5, None, -1]}))
    assert steps.accepted_counts == (5, None, None)


_json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.text(max_size=3), values, max_size=2),
    max_leaves=3,
)


@given(first=_json_values, second=_json_values)
def test_arbitrary_values_give_a_printable_sentence_or_a_bad_read(first, second):
    failures = [{"at": AT, "reason": first}, second]
    breaker = {
        "pausedUntil": first,
        "lastFailedAt": second,
        "consecutiveFailures": 2,
        "recentFailures": failures,
    }
    presence = {"connected": True, "lastHeartbeatAt": first, "runtimes": second}
    row = {"status": "failed", "submittedAt": first, "jobId": second}
    with suppress(BadRead):
        standing = report_parser.parse_standing(
            encode_json({"presence": presence, "standing": breaker, "at": second})
        )
        work = report_parser.parse_work(encode_json({"work": [row, first]}))
        health = evaluate_health(standing, None, work, AT)
        assert health.is_problem
        assert health.sentence.replace("\u200c", "").replace("\u200d", "").splitlines() == [health.sentence]


def test_sample_responses_are_parsed(samples_directory):
    def read_sample(name):
        return (samples_directory / f"swarm/{name}.json").read_bytes()

    standing = report_parser.parse_standing(read_sample("standing"))
    assert evaluate_health(standing, None, (), standing.timestamp_ms).state == "ok"
    assert standing.software == Software("codex-cli 0.157.1", "gpt-6-astra", "0.1.0+2a548252")
    assert report_parser.parse_standing(read_sample("routes/worker-standing-no-queue")).is_connected
    assert report_parser.parse_workers(read_sample("routes/workers"))[990].consecutive_failure_count == 3
    work = report_parser.parse_work(read_sample("routes/seat-work"))
    assert [record.status for record in work] == ["pending", "failed", "accepted", "rejected"]
    assert report_parser.parse_collaborators(read_sample("routes/seat-collaborators"))[0].token_id == 1943
    reasons = report_parser.parse_submission_reasons(read_sample("routes/job-submissions"))
    assert list(reasons.values()) == ["path_violation"]
    job = report_parser.parse_job("job", read_sample("routes/job"))
    assert [(node.token_id, node.depth) for node in job.nodes] == [(721, 0), (1345, 1)]
    assert max(report_parser.parse_hourly_steps(read_sample("routes/steps-hourly")).accepted_counts) == 24_969


def test_demo_keeps_one_seat_in_each_state_and_gives_them_no_work():
    feed = open_feed("demo:40")
    for seconds in range(0, 2000, 50):
        feed.advance(seconds)
        states = [feed.reports.get_report(token_id).health.state for token_id in range(20, 25)]
        assert states == ["disconnected", "paused", "failing", "not_accepting", "probation"]
        assert not any(feed.roster.agents[token_id].working_now for token_id in range(20, 25))
    record = feed.reports.get_report(22).work[0]
    assert feed.reports.request_job(record.job_id).nodes[0].reason == record.reason
