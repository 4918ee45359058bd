"""ServiceDecider, against a server on loopback and a manually advanced clock."""

import logging
import threading
from itertools import pairwise
from typing import NamedTuple

import pytest

from synapse2d.arena import Match, Scene, Sighting, create_decider, service_client
from synapse2d.arena.policy import PlayerLife
from tests.loopback import wait_until
from tests.support.fake_decider_server import FakeDeciderServer, make_constant_responder, make_response_body

NEAR_SIGHTING = Sighting(150, 100, 0)
THREAT_SCENE = Scene(threat=NEAR_SIGHTING, is_boost_charged=True)
PREY_SCENE = Scene(prey=NEAR_SIGHTING)
FIRST_PLAYER = PlayerLife(0, 0)
SECOND_PLAYER = PlayerLife(1, 0)


class SentCall(NamedTuple):
    time: float
    question: str


class DeciderHarness:
    """Drives a decider at 10 Hz with two constant scenes. Each step waits for the calls that are not held."""

    def __init__(self, server, api_key=None):
        self.server = server
        self.api_key = api_key
        self.step_count = 0
        self.match_start_time = 0
        self.scenes = {FIRST_PLAYER: THREAT_SCENE, SECOND_PLAYER: PREY_SCENE}
        self.decisions = {}
        self.sent_calls = []
        self.reset_decider()

    def reset_decider(self):
        self.decider = create_decider(self.server.url, self.api_key, self.get_time)

    def get_time(self):
        return self.step_count / 10

    def run_until(self, end_time):
        while (now := self.get_time()) < end_time:
            self.decisions |= self.decider.decide(
                now - self.match_start_time, lambda: self.scenes, tick=self.step_count % 5 == 0
            )
            wait_until(lambda: self.decider.questions_in_flight <= self._get_held_questions())
            new_calls = self.server.calls[len(self.sent_calls) :]
            self.sent_calls += [SentCall(now, call.question) for call in new_calls]
            self.step_count += 1
        return self

    def _get_held_questions(self):
        return {call.question for call in self.server.calls if call.is_held}

    def release_call(self, question):
        self.server.held_questions.discard(question)
        self.server.get_calls(question)[-1].is_held = False

    def get_round_times(self):
        return sorted({call.time for call in self.sent_calls})

    def get_decision_sources(self):
        return {decision.source for decision in self.decisions.values()}


@pytest.fixture
def server():
    with FakeDeciderServer() as server:
        yield server


@pytest.fixture
def harness(server):
    harness = DeciderHarness(server, "sk-secret")
    yield harness
    harness.decider.close()
    wait_until(lambda: all(thread.name != "arena-decider" for thread in threading.enumerate()))


def test_call_is_one_batch_in_the_published_format(server, harness):
    harness.run_until(0.1)
    [call] = server.get_calls("run")
    assert call.path == "/v1/decision-machine-1/yes-no"
    assert call.headers["Authorization"] == "Bearer sk-secret"
    assert set(call.body) == {"texts", "statement", "when_true", "when_false"}
    assert call.texts == [THREAT_SCENE.text, PREY_SCENE.text]


def test_answers_apply_in_input_order_on_arrival(harness):
    assert harness.run_until(0.1).get_decision_sources() == {"code"}
    assert harness.run_until(0.2).get_decision_sources() == {"service"}
    assert [harness.decisions[life].action for life in (FIRST_PLAYER, SECOND_PLAYER)] == ["run", "chase"]
    assert harness.decisions[SECOND_PLAYER].probabilities == {"run": 0.2, "chase": 0.9}


def test_service_overrides_the_greedy_policy_but_not_the_gates(server, harness):
    server.responder = make_constant_responder(chase=1.0)
    harness.run_until(1)
    assert [harness.decisions[life].action for life in (FIRST_PLAYER, SECOND_PLAYER)] == ["eat", "chase"]


def test_rounds_alternate_chase_and_boost_at_two_calls_per_second(harness):
    harness.run_until(10)
    secondary_questions = [question for _, question in harness.sent_calls if question != "run"]
    assert [time for time, question in harness.sent_calls if question == "run"] == harness.get_round_times()
    assert secondary_questions == ["chase", "boost"] * 5
    assert all(
        third.time - first.time >= 1
        for first, third in zip(harness.sent_calls, harness.sent_calls[2:], strict=False)
    )


def test_boost_batch_contains_only_charged_players(server, harness):
    server.responder = make_constant_responder(boost=0.9)
    harness.run_until(2)
    assert server.get_calls("boost")[0].texts == [THREAT_SCENE.text]
    assert harness.decisions[FIRST_PLAYER].boost
    assert "boost" not in harness.decisions[SECOND_PLAYER].probabilities
    harness.scenes[FIRST_PLAYER] = THREAT_SCENE._replace(is_boost_charged=False)
    harness.run_until(8)
    assert len(server.get_calls("boost")) == 1
    assert not harness.decisions[FIRST_PLAYER].boost


class TextLimitResponder:
    """Answers 429 to a batch that would exceed `limit` texts in 60 s."""

    def __init__(self, limit, get_time):
        self.limit = limit
        self.get_time = get_time
        self.answered = []  # the time of each answered text
        self.rejection_count = 0
        self._lock = threading.Lock()

    def __call__(self, call):
        with self._lock:
            now = self.get_time()
            if sum(time > now - 60 for time in self.answered) + len(call.texts) > self.limit:
                self.rejection_count += 1
                return 429, {}
            self.answered += [now] * len(call.texts)
        return make_response_body([0.9] * len(call.texts))


def make_crowd_scenes(endangered_index):
    return {
        PlayerLife(index, 0): THREAT_SCENE if index == endangered_index else PREY_SCENE for index in range(32)
    }


def test_production_limit_is_used_but_not_exceeded(server, harness):
    responder = server.responder = TextLimitResponder(1000, harness.get_time)
    harness.scenes = make_crowd_scenes(31)
    harness.run_until(60)
    assert responder.rejection_count == 0
    assert len(responder.answered) > 600
    assert harness.get_decision_sources() == {"service"}


def test_test_key_limit_is_learned_and_spent_on_the_player_in_danger(server, harness):
    responder = server.responder = TextLimitResponder(30, harness.get_time)
    harness.scenes = make_crowd_scenes(31)
    harness.run_until(60)
    assert 24 <= len(responder.answered) <= 30
    assert responder.rejection_count <= 4
    first_match_counts = len(responder.answered), responder.rejection_count
    harness.decider.close()
    harness.reset_decider()
    harness.match_start_time = 60
    harness.run_until(120)
    assert len(responder.answered) >= first_match_counts[0] + 20
    assert responder.rejection_count == first_match_counts[1]
    assert all(call.texts[0] == THREAT_SCENE.text for call in server.calls)


def test_exhausted_quota_is_reported_and_not_retried(server, harness):
    server.responder = lambda call: (429, {}, {"error": {"code": "insufficient_quota"}})
    assert harness.run_until(20).get_decision_sources() == {"code"}
    assert "quota" in harness.decider.notice
    harness.reset_decider()
    assert len(harness.run_until(25).sent_calls) == 2


def test_question_in_flight_is_skipped_not_queued(server, harness):
    server.held_questions.add("run")
    harness.run_until(5)
    assert len(server.get_calls("run")) == 1
    assert len(server.calls) > 6
    assert min(after - before for before, after in pairwise(harness.get_round_times())) == pytest.approx(0.5)
    harness.release_call("run")
    harness.run_until(6.5)
    assert len(server.get_calls("run")) == 2


def test_answer_within_the_timeout_is_applied(server, harness):
    server.held_questions = {"run", "chase", "boost"}
    harness.run_until(3).release_call("run")
    assert harness.run_until(3.3).get_decision_sources() == {"service"}


def test_answer_older_than_the_newest_answer_is_dropped(server, harness):
    server.held_questions.add("chase")
    harness.run_until(1.5).release_call("chase")
    harness.run_until(2.1)
    assert harness.decisions[SECOND_PLAYER].probabilities == {"run": 0.2}
    assert harness.decisions[SECOND_PLAYER].action == "eat"


def test_answer_after_the_timeout_is_dropped(server, harness):
    server.held_questions = {"run", "chase", "boost"}
    harness.run_until(4.5).release_call("run")
    server.held_questions.add("run")
    assert harness.run_until(5.5).get_decision_sources() == {"code"}


def test_answer_from_before_a_respawn_is_dropped(harness):
    harness.run_until(0.1)
    harness.scenes = {PlayerLife(0, 0.1): THREAT_SCENE, SECOND_PLAYER: PREY_SCENE}
    harness.run_until(0.6)
    assert [harness.decisions[life].source for life in harness.scenes] == ["code", "service"]


def test_greedy_policy_applies_from_answer_timeout_until_recovery(server, harness):
    harness.run_until(0.5)
    server.responder = lambda call: b""
    assert harness.run_until(4.1).get_decision_sources() == {"service"}
    assert harness.run_until(4.6).get_decision_sources() == {"code"}
    server.responder = make_constant_responder()
    assert harness.run_until(6).get_decision_sources() == {"service"}
    assert harness.decider.notice is None


INVALID_RESPONSES = {
    "short": make_response_body([0.9]),
    "long": make_response_body([0.9] * 3),
    "out of range": make_response_body([0.9, 1.5]),
    "not a number": make_response_body([0.9, "0.9"]),
    "a boolean": make_response_body([True, True]),
    "null": make_response_body([0.9, None]),
    "NaN": make_response_body([0.9, float("nan")]),
    "wrong schema": [0.9, 0.9],
    "a web page": b"<html>\xff",
    "too deep": b'{"x":' + b"[" * 1_000_000,
    "too large": make_response_body([0.9, 0.9]) | {"padding": "x" * 1_000_000},
    "truncated": (200, {"Content-Length": 500}),
    "connection closed": None,
    "a redirect": (307, {"Location": "/elsewhere"}),
    "not found": (404, {}),
}


@pytest.mark.parametrize("name", INVALID_RESPONSES)
def test_invalid_response_is_dropped_and_reported(server, harness, name):
    server.responder = lambda call: INVALID_RESPONSES[name]
    assert harness.run_until(1).get_decision_sources() == {"code"}
    assert harness.decider.notice
    assert len(server.calls) == 2


def test_retry_after_persists_across_matches(server, harness):
    server.responder = lambda call: (429, {"Retry-After": 7})
    harness.run_until(3)
    assert harness.get_decision_sources() == {"code"}
    assert "throttling" in harness.decider.notice
    harness.decider.close()
    harness.reset_decider()
    server.responder = make_constant_responder()
    assert harness.run_until(8).get_round_times() == pytest.approx([0, 7.1], abs=0.11)
    assert harness.get_decision_sources() == {"service"}


@pytest.mark.parametrize("status", [429, 502, 529])
def test_backoff_doubles_and_resets_after_success(server, harness, status):
    server.responder = lambda call: (status, {})
    intervals = [after - before for before, after in pairwise(harness.run_until(17).get_round_times())]
    assert intervals == pytest.approx([1.1, 2.1, 4.1, 8.1], abs=0.11)
    server.responder = make_constant_responder()
    harness.run_until(33)
    server.responder = lambda call: (status, {})
    before, after = [time for time in harness.run_until(36).get_round_times() if time >= 33][:2]
    assert after - before < 1.5


def test_rejected_api_key_stops_calls_and_is_not_logged(server, harness, caplog):
    caplog.set_level(logging.DEBUG)
    server.responder = lambda call: (401, {})
    assert harness.run_until(10).get_decision_sources() == {"code"}
    assert len(server.calls) == 2
    assert "401" in harness.decider.notice
    assert "MS_API_KEY" in harness.decider.notice
    assert "sk-secret" not in caplog.text
    assert "sk-secret" not in harness.decider.notice


def test_endpoint_repr_omits_the_api_key(server):
    assert "sk-secret" not in repr(service_client.Endpoint.parse(server.url, "sk-secret"))


def test_unanswered_call_times_out(server, harness, monkeypatch):
    monkeypatch.setattr(service_client, "TIMEOUT_SECONDS", 0.3)
    server.held_questions = {"run", "chase"}
    harness.decider.decide(0, lambda: harness.scenes, tick=True)
    wait_until(lambda: not harness.decider.questions_in_flight)
    assert "takes too long" in harness.run_until(0.1).decider.notice


def test_close_aborts_every_call(server, harness):
    server.held_questions = {"run", "chase", "boost"}
    harness.run_until(2).decider.close()
    wait_until(lambda: all(call.is_aborted for call in server.calls))
    assert len(harness.run_until(5).sent_calls) == 3


def test_no_call_is_made_after_sixty_seconds(server, harness):
    harness.step_count = 580
    harness.run_until(66)
    assert harness.get_round_times()
    assert max(harness.get_round_times()) < 60
    assert harness.get_decision_sources() == {"code"}


def test_match_does_not_block_on_calls_and_aborts_them_at_its_end(server, harness):
    server.held_questions = {"run", "chase"}
    match = Match(range(32), seconds=3, decider=harness.decider)
    match.step()
    wait_until(lambda: len(server.calls) == 2)
    for _ in range(170):
        match.step()
    assert not any(call.is_aborted for call in server.calls)
    assert match.decision_counts["service"] == 0
    for _ in range(10):
        match.step()
    wait_until(lambda: all(call.is_aborted for call in server.calls))


def test_loopback_call_bypasses_the_proxy_and_needs_no_key(server, harness, monkeypatch):
    with FakeDeciderServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        harness.api_key = None
        harness.reset_decider()
        assert harness.run_until(1).get_decision_sources() == {"service"}
    assert not proxy.calls
    assert "Authorization" not in server.calls[0].headers


def test_calls_aborted_before_sending_do_not_block_the_next_match(harness):
    harness.decider.decide(0, lambda: harness.scenes, tick=True)
    harness.decider.close()
    wait_until(lambda: all(thread.name != "arena-decider" for thread in threading.enumerate()))
    harness.reset_decider()
    assert harness.run_until(2).get_decision_sources() == {"service"}
