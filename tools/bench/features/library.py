"""The documented Python API, and the work that the window and `watch` do for each poll."""

import json
import time
from functools import partial

from synapse2d import swarm
from synapse2d.city import build_city
from synapse2d.life import World
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.monitoring.seat_watcher import SeatWatcher
from synapse2d.rig.portrait import render_portrait
from synapse2d.storage.profile import Profile
from tests import loopback
from tools.bench.features.inputs import POLL_INTERVAL_SECONDS, Inputs, Timings
from tools.bench.measurement import measure_cpu_ms

_REPEAT_COUNT = 9
_REPLAYED_POLL_COUNT = 100
_WATCHED_MINUTES = 2
_WATCH_TICK_SECONDS = 0.5
_WATCH_CLOCK_RATE = 20


def measure_library(inputs: Inputs) -> Timings:
    body = inputs.response_path.read_bytes()
    roster = swarm.parse_roster(body)
    last_agent = roster.agents[inputs.size.seat_count - 1]
    city = build_city(0)
    world = World(city, roster)
    actions = {
        "parse_roster": partial(swarm.parse_roster, body),
        "open_feed of the demo": partial(swarm.open_feed, inputs.demo_source),
        "open_feed of a capture": partial(swarm.open_feed, str(inputs.capture_path)),
        "find_agent": partial(swarm.find_agent, roster, last_agent.label),
        "rank and ranking": lambda: (swarm.rank(roster, 0), swarm.ranking(roster)),
        "Differ.changes": lambda: swarm.Differ(roster).changes(roster),
        "Recorder.encode": lambda: swarm.Recorder().encode(roster),
        "World": partial(World, city, roster),
        "World.step": world.step,
        "render_portrait": partial(render_portrait.__wrapped__, last_agent.token_id, 128),
        "loading the pins and the journal": lambda: Profile.load().progress,
    }
    for case, action in actions.items():
        yield case, measure_cpu_ms(action, _REPEAT_COUNT)
    yield "today's results of the pins, for the companion", measure_cpu_ms(partial(_load_history, inputs))
    feed = swarm.open_feed(str(inputs.capture_path))
    times = iter(range(POLL_INTERVAL_SECONDS, 2**31, POLL_INTERVAL_SECONDS))
    yield "Feed.advance by a poll", measure_cpu_ms(lambda: feed.advance(next(times)), _REPLAYED_POLL_COUNT)
    yield "a minute of watching the pins, with the server", _measure_watching(inputs) / _WATCHED_MINUTES


def _load_history(inputs: Inputs) -> None:
    history = SeatHistory(swarm.open_feed(str(inputs.response_path)), Profile(inputs.directory))
    for _ in "request", "read":
        for token_id in inputs.pinned_token_ids:
            history.get_buckets(token_id, "24h")
        history.flush()


def _measure_watching(inputs: Inputs) -> float:
    profile, clock = Profile.load(), loopback.FastClock(_WATCH_CLOCK_RATE)
    with loopback.Loopback(json.loads(inputs.response_path.read_bytes())) as service:
        service.connected = inputs.pinned_token_ids
        with swarm.open_feed(service.url, clock=clock) as feed:
            watcher = SeatWatcher(feed, profile, lambda _: None, clock=clock)
            history = SeatHistory(feed, profile)

            def watch_seats() -> None:
                end_time = clock.now() + 60 * _WATCHED_MINUTES
                while clock.now() < end_time:
                    if update := feed.advance(0):
                        profile.reload()
                        profile.record_snapshot(feed.origin, update.roster, update.changes)
                        history.record_roster(update.roster)
                    watcher.update()
                    time.sleep(clock.real(_WATCH_TICK_SECONDS))
                history.flush()
                profile.flush()

            return measure_cpu_ms(watch_seats)
