"""Against a model of the service: every result that is announced or summed happened, exactly once."""

import os
import random
from collections import Counter
from typing import NamedTuple

import pytest

from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.storage.profile import Profile
from synapse2d.storage.visit_recorder import VisitRecorder
from synapse2d.swarm import RESULTS
from synapse2d.swarm.text import DAY_MS, HOUR_MS, MINUTE_MS
from tests.loopback import AT, node, seat, snapshot
from tests.support.manual_feed import ManualService
from tests.support.responses import POLL_INTERVAL_MS

SEEDS = range(int(os.environ.get("SYNAPSE2D_MODEL_SEEDS", "8")))
TOKEN_IDS = range(6)
POLL_COUNT = 50
SETTLING_POLL_COUNT = 6  # at five times the interval, which outlasts every lag
INITIAL_COUNT = 100
FAULTS = ("null", "absent", "falling", "invalid", "no events", "partial", "repeated", "reordered", "future")


class Result(NamedTuple):
    token_id: int
    kind: str
    step: str
    timestamp_ms: int
    counted_ms: int  # when the counter includes it
    listed_ms: range  # when its event is listed; empty if a burst displaces it
    names_seat: bool


def get_outcome(kind):
    """An event reports a rejection as a failure."""
    return "accepted" if kind == "accepted" else "failed"


class ServiceModel:
    def __init__(self, rng, *, anonymous_fraction=0.0):
        self.now_ms = AT
        self.results = {}
        self._rng = rng
        self._anonymous_fraction = anonymous_fraction
        self._responses = []

    def add_results(self, count, duration_ms):
        """Advance the time by `duration_ms`, during which `count` steps end."""
        rng = self._rng
        for _ in range(count):
            timestamp_ms = self.now_ms + rng.randint(1, duration_ms)
            counter_lag_ms = rng.choice([0, 0, 150_000, rng.randint(0, 10 * MINUTE_MS)])
            first_listed_ms = timestamp_ms + rng.choice([0, 0, rng.randint(0, MINUTE_MS)])
            listed_ms = range(first_listed_ms, first_listed_ms + rng.choice([0, 60_000, 264_000, 900_000]))
            kind = rng.choices(RESULTS, (4, 1, 1))[0]
            step = f"step_{len(self.results)}"
            names_seat = rng.random() >= self._anonymous_fraction
            self.results[step] = Result(
                rng.choice(TOKEN_IDS),
                kind,
                step,
                timestamp_ms,
                timestamp_ms + counter_lag_ms,
                listed_ms,
                names_seat,
            )
        self.now_ms += duration_ms

    def count_outcomes(self):
        return Counter((result.token_id, get_outcome(result.kind)) for result in self.results.values())

    def build_response(self, fault=None):
        rng = self._rng
        if fault == "repeated":
            return self._responses[-1]
        if fault == "reordered":
            return rng.choice(self._responses[-8:])
        results = self.results.values()
        counts = Counter(
            (result.token_id, result.kind) for result in results if result.counted_ms <= self.now_ms
        )
        seats = [
            seat(token_id, **{kind: INITIAL_COUNT + counts[token_id, kind] for kind in RESULTS})
            for token_id in TOKEN_IDS
        ]
        events = [
            node(
                result.token_id if result.names_seat else None,
                get_outcome(result.kind),
                result.timestamp_ms,
                step=result.step,
            )
            for result in results
            if self.now_ms in result.listed_ms
        ]
        response = snapshot(seats, at=self.now_ms, events=events)
        for seat_json in rng.sample(seats, 3):
            kind = rng.choice(RESULTS)
            if fault == "absent":
                del seat_json[kind]
            elif fault in ("null", "falling", "invalid"):
                low_count = rng.choice([0, seat_json[kind] - 1])
                seat_json[kind] = {"null": None, "falling": low_count, "invalid": "many"}[fault]
        if fault == "no events":
            response["events"] = None
        elif fault == "partial":
            response["seats"] = dict(rng.sample(sorted(response["seats"].items()), 2))
        elif fault == "future":
            response["at"] += rng.randint(40, 40_000) * DAY_MS
        elif fault is None:
            self._responses.append(response)
        return response


class Game:
    """The feed, the monitor and the profile, subscribed as in the window. It adds up what they report."""

    def __init__(self, service, model):
        self.announced = Counter()
        self.summed = Counter()
        self._announced_steps = set()
        self._service = service
        self._model = model
        self._feed = service.open_feed(model.build_response())
        self._profile = Profile.load()
        self._profile.pin_agents(self._feed.origin, self._feed.roster, TOKEN_IDS)
        self._start_visit()

    def _start_visit(self):
        self._monitor = SwarmMonitor(self._feed, self._feed.roster, self._profile, lambda: 0.0)
        self._monitor.start_visit()
        self._recorder = VisitRecorder(self._profile, self._feed)

    def restart(self):
        self.close()
        self._feed = self._service.open_feed()
        self._profile = Profile.load()
        self._start_visit()

    def close(self):
        self.dismiss_summary()
        self._profile.flush()
        self._feed.close()
        assert self._profile.warnings == []

    def dismiss_summary(self):
        if summary := self._monitor.offline_summary:
            for gain in summary.gains:
                for kind, count in gain.counts.items():
                    self.summed[gain.token_id, get_outcome(kind)] += count
        self._monitor.dismiss_offline_summary()

    def poll_service(self, fault=None):
        service = self._service
        service.seconds += POLL_INTERVAL_MS / 1000
        service.system_ms = self._model.now_ms
        update = service.poll_feed(self._feed, self._model.build_response(fault))
        assert list(self._feed.roster.agents) == list(TOKEN_IDS)
        assert self._feed.roster.at <= self._model.now_ms
        if not update:
            return
        self._monitor.apply_update(update)
        self._recorder.apply_update(update)
        for change in update.changes:
            assert change.kind in RESULTS
            self.announced[change.token_id, get_outcome(change.kind)] += change.count
            if change.step:
                result = self._model.results[change.step]
                assert change.token_id in (result.token_id, None)
                assert get_outcome(change.kind) == get_outcome(result.kind)
                assert change.step not in self._announced_steps
                self._announced_steps.add(change.step)


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    return ManualService(monkeypatch)


def run_polls(game, model, rng, poll_count):
    for _ in range(poll_count):
        model.add_results(rng.choice([0, 1, 1, 3]), POLL_INTERVAL_MS)
        game.poll_service(rng.choice(FAULTS) if rng.random() < 0.3 else None)


def settle_lags(game, model):
    for _ in range(SETTLING_POLL_COUNT):
        model.add_results(0, 5 * POLL_INTERVAL_MS)
        game.poll_service()


@pytest.mark.parametrize("seed", SEEDS)
def test_each_result_is_announced_exactly_once(service, seed):
    rng = random.Random(seed)
    model = ServiceModel(rng)
    game = Game(service, model)
    for _ in range(POLL_COUNT):
        run_polls(game, model, rng, 1)
        assert game.announced <= model.count_outcomes()
    settle_lags(game, model)
    game.close()
    assert game.announced == model.count_outcomes()
    assert not game.summed


@pytest.mark.parametrize("seed", SEEDS)
def test_each_result_is_announced_or_summed_exactly_once_across_gaps_and_restarts(service, seed):
    rng = random.Random(seed)
    model = ServiceModel(rng)
    game = Game(service, model)
    for _ in range(3):
        run_polls(game, model, rng, POLL_COUNT // 5)
        settle_lags(game, model)
        game.dismiss_summary()
        model.add_results(40, rng.choice([HOUR_MS, 8 * HOUR_MS, 3 * DAY_MS]))
        if rng.random() < 0.5:
            game.restart()
        game.poll_service()
    settle_lags(game, model)
    game.close()
    assert game.summed
    assert game.announced + game.summed == model.count_outcomes()


@pytest.mark.parametrize("seed", SEEDS)
def test_interruption_during_a_lag_or_a_fault_repeats_no_result(service, seed):
    rng = random.Random(seed)
    model = ServiceModel(rng)
    game = Game(service, model)
    for _ in range(5):
        run_polls(game, model, rng, POLL_COUNT // 5)
        game.dismiss_summary()
        assert game.announced + game.summed <= model.count_outcomes()
        model.add_results(rng.choice([0, 10]), rng.choice([1000, 2 * MINUTE_MS, 8 * HOUR_MS]))
        if rng.random() < 0.7:
            game.restart()
    settle_lags(game, model)
    game.close()
    reported, expected = game.announced + game.summed, model.count_outcomes()
    assert reported <= expected
    assert reported.total() >= 0.7 * expected.total()  # an ambiguous result is omitted


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_event_without_a_seat_is_not_repeated_by_its_counter(service, seed):
    rng = random.Random(seed)
    model = ServiceModel(rng, anonymous_fraction=0.3)
    game = Game(service, model)
    run_polls(game, model, rng, POLL_COUNT)
    settle_lags(game, model)
    game.close()
    assert 0.8 * len(model.results) <= game.announced.total() <= len(model.results)
