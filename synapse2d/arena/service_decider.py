"""The decider that queries a yes/no service. A player without a recent answer uses the greedy policy."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from synapse2d.arena.observation import Scene
from synapse2d.arena.player_selection import MAX_PLAYER_COUNT
from synapse2d.arena.policy import (
    DECISION_INTERVAL_SECONDS,
    CodeDecider,
    Decider,
    Decision,
    Observer,
    PlayerLife,
    Question,
    choose_action,
    decide_greedily,
)
from synapse2d.arena.rate_limiter import RateLimiter
from synapse2d.arena.service_client import Endpoint, ServiceCall, ServiceClient

_ANSWER_TIMEOUT_SECONDS = 4.0  # the maximum latency of an answer, and its lifetime after it arrives
_MAX_SERVICE_SECONDS = 60.0  # no call is made after this match time
_TEXTS_PER_PLAYER = 2  # in one round


class _PendingCall(NamedTuple):
    call: ServiceCall
    request_time: float
    scenes: Mapping[PlayerLife, Scene]


class _Answer(NamedTuple):
    probability: float
    scene: Scene
    request_time: float
    arrival_time: float


class ServiceDecider:
    """Serves one match. All its times are match times; only `rate_limiter` reads the real clock."""

    def __init__(self, endpoint: Endpoint, rate_limiter: RateLimiter) -> None:
        self._client = ServiceClient(endpoint, rate_limiter.clock)
        self._rate_limiter = rate_limiter
        self._pending_calls: dict[Question, _PendingCall] = {}
        self._answers: dict[PlayerLife, dict[Question, _Answer]] = {}
        self._request_times: dict[PlayerLife, float] = {}  # of each player's latest question
        self._secondary_question: Question = "chase"
        self._next_round_time = 0.0
        self._is_closed = False

    @property
    def notice(self) -> str | None:
        error_message = self._rate_limiter.notice
        return error_message and f"{error_message} Code steers any player left without an answer."

    @property
    def real_time(self) -> bool:
        return not self._is_closed

    @property
    def questions_in_flight(self) -> set[Question]:
        return {question for question, pending in self._pending_calls.items() if not pending.call.is_finished}

    def decide(self, time: float, observe: Observer, *, tick: bool) -> Mapping[PlayerLife, Decision]:
        answered_lives = self._collect_answers(time)
        if time >= _MAX_SERVICE_SECONDS or self._rate_limiter.is_key_rejected:
            self.close()
        is_round_due = self._is_round_due(time)
        if not (tick or answered_lives or is_round_due):
            return {}
        scenes = observe()
        self._answers = {life: self._answers.get(life, {}) for life in scenes}
        decisions = {
            life: self._decide_for_player(time, life, scene)
            for life, scene in scenes.items()
            if tick or life in answered_lives
        }
        if is_round_due:
            discharged_scenes = {
                life: scenes[life]._replace(is_boost_charged=False)
                for life, decision in decisions.items()
                if decision.boost
            }
            self._send_round(time, {**scenes, **discharged_scenes})
        return decisions

    def close(self) -> None:
        self._is_closed = True
        self._pending_calls.clear()
        self._client.close()

    def _is_round_due(self, time: float) -> bool:
        if self._is_closed or time < self._next_round_time:
            return False
        if self._rate_limiter.count_available_texts() < _TEXTS_PER_PLAYER:
            return False
        required_call_count = len({"run", self._secondary_question} - self._pending_calls.keys())
        return self._rate_limiter.count_available_calls() >= required_call_count

    def _send_round(self, time: float, scenes: Mapping[PlayerLife, Scene]) -> None:
        """Send "run", and "chase" or "boost" in turn. A question that is in flight is skipped, not queued."""
        scenes = self._select_players(scenes)
        self._request_times |= dict.fromkeys(scenes, time)
        charged_scenes = {life: scene for life, scene in scenes.items() if scene.is_boost_charged}
        secondary_question = self._secondary_question if charged_scenes else "chase"
        for question in ("run", secondary_question):
            batch = charged_scenes if question == "boost" else scenes
            if not batch or question in self._pending_calls:
                continue
            if self._rate_limiter.count_available_calls() > 0:
                call = ServiceCall(question, [scene.text for scene in batch.values()])
                self._pending_calls[question] = _PendingCall(call, time, batch)
                self._rate_limiter.record_call(call)
                self._client.send_call(call)
        self._secondary_question = "boost" if secondary_question == "chase" else "chase"
        self._next_round_time = time + DECISION_INTERVAL_SECONDS

    def _select_players(self, scenes: Mapping[PlayerLife, Scene]) -> dict[PlayerLife, Scene]:
        """Return the scenes that fit the budget: the nearest threats, then the least recently sent."""

        def get_priority(life: PlayerLife) -> tuple[float, float]:
            scene = scenes[life]
            threat_gap = scene.threat.gap if scene.threat and scene.can_run else math.inf
            return threat_gap, self._request_times.get(life, -math.inf)

        player_count = min(self._rate_limiter.count_available_texts() // _TEXTS_PER_PLAYER, MAX_PLAYER_COUNT)
        return {life: scenes[life] for life in sorted(scenes, key=get_priority)[:player_count]}

    def _collect_answers(self, time: float) -> set[PlayerLife]:
        """Store the answers of the finished calls, and return the players that received one."""
        answered_lives = set()
        for question, (call, request_time, scenes) in list(self._pending_calls.items()):
            if not call.is_finished:
                continue
            del self._pending_calls[question]
            self._rate_limiter.record_result(call)
            if call.probabilities is None or time - request_time > _ANSWER_TIMEOUT_SECONDS:
                continue
            for (life, scene), probability in zip(scenes.items(), call.probabilities, strict=True):
                answers = self._answers.get(life)
                if answers is None:
                    continue
                if all(request_time >= answer.request_time for answer in answers.values()):
                    answers[question] = _Answer(probability, scene, request_time, time)
                    answered_lives.add(life)
        return answered_lives

    def _decide_for_player(self, time: float, life: PlayerLife, scene: Scene) -> Decision:
        recent_answers = {
            question: answer
            for question, answer in self._answers[life].items()
            if time - answer.arrival_time < _ANSWER_TIMEOUT_SECONDS
        }
        if not recent_answers:
            return decide_greedily(scene)
        probabilities = {question: answer.probability for question, answer in recent_answers.items()}
        request_scenes = {question: answer.scene for question, answer in recent_answers.items()}
        return choose_action(scene, probabilities, "service", request_scenes)


@cache
def _get_rate_limiter(endpoint: Endpoint, clock: Callable[[], float]) -> RateLimiter:
    return RateLimiter(clock)


def create_decider(url: str | None, api_key: str | None, clock: Callable[[], float]) -> Decider:
    """Return a decider for one match: CodeDecider if `url` is None. Each service has one rate limiter."""
    if url is None:
        return CodeDecider()
    endpoint = Endpoint.parse(url, api_key)
    return ServiceDecider(endpoint, _get_rate_limiter(endpoint, clock))
