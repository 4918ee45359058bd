"""`synapse2d watch`: prints the health alerts of some agents and notifies the desktop, with no window."""

import argparse
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from synapse2d import swarm
from synapse2d.app.console import drain_warnings, print_message
from synapse2d.app.desktop_notifications import NotificationSender
from synapse2d.app.options import SourceOptions
from synapse2d.errors import Synapse2dError
from synapse2d.monitoring.alerts import Alert
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.monitoring.seat_watcher import SeatWatcher
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Clock, Feed, LiveFeed
from synapse2d.swarm.queries import find_token_ids
from synapse2d.swarm.text import format_quantity

_EXIT_PROBLEM = 3
_TICK_SECONDS = 0.5
_ONCE_TICK_SECONDS = 0.05
_ONCE_STALL_TIMEOUT_SECONDS = 75.0  # longer than the read budget's window


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions):
    typed_ids: list[str]
    prints_json: bool
    reads_once: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "typed_ids", metavar="ID", nargs="*", help="50953, #50953, seat:1 or a nickname (default: your pins)"
    )
    parser.add_argument("--json", dest="prints_json", action="store_true", help="print JSON Lines")
    parser.add_argument(
        "--once",
        dest="reads_once",
        action="store_true",
        help=f"print each agent's health, and exit with status {_EXIT_PROBLEM} if one has a problem",
    )


def run(options: Options, clock: Clock | None = None) -> int:
    clock = clock or Clock()
    profile = Profile.load()
    profile.override_settings(alerts=True)  # the setting governs the window
    with swarm.open_feed(options.source, seed=options.seed, poll=profile.settings.poll, clock=clock) as feed:
        drain_warnings(profile.warnings)
        if isinstance(feed, LiveFeed) and feed.origin.kind != "live":
            if options.reads_once:
                raise Synapse2dError(feed.origin.notice or "The swarm's service did not answer.")
            _wait_for_service(feed, clock)
        if feed.origin.kind == "file":
            raise Synapse2dError("A file holds no seat health. Watch the live API, a URL or the demo.")
        requested_ids = find_token_ids(feed.roster, options.typed_ids, profile.get_nicknames(feed.origin))
        token_ids = requested_ids or list(profile.get_pins(feed.origin))
        if not token_ids:
            raise Synapse2dError(
                "No agent is pinned. Name one (synapse2d watch 50953), or pin one in the game."
            )
        if feed.origin.kind == "demo":
            print_message("DEMO: an invented swarm, which sends no notifications.")
        if options.reads_once:
            return _print_health(feed, profile, token_ids, options.prints_json, clock)
        print_message(f"Watching {format_quantity(len(token_ids), 'agent')}. Ctrl-C stops it.")
        with suppress(KeyboardInterrupt):
            _watch_agents(feed, profile, requested_ids, options.prints_json, clock)
        profile.flush()
    return 0


def _wait_for_service(feed: Feed, clock: Clock) -> None:
    print_message(f"{feed.origin.notice} Waiting for the service.")
    while feed.origin.kind != "live":
        time.sleep(clock.real(_TICK_SECONDS))
        feed.advance(0)


def _print_health(
    feed: Feed, profile: Profile, token_ids: Sequence[int], prints_json: bool, clock: Clock
) -> int:
    reports = feed.reports
    reports.watch_seats([token_id for token_id in token_ids if token_id in feed.roster.agents])
    pending_count, deadline = None, 0.0
    while count := sum(reports.get_report(token_id).is_pending for token_id in token_ids):
        if count != pending_count:
            pending_count, deadline = count, clock.now() + _ONCE_STALL_TIMEOUT_SECONDS
        if clock.now() > deadline:
            break
        time.sleep(clock.real(_ONCE_TICK_SECONDS))
    alerts = [Alert(feed.roster.at, token_id, reports.get_report(token_id).health) for token_id in token_ids]
    for alert in sorted(alerts, key=lambda alert: alert.health.sort_key):
        _print_alert(feed, profile, alert, prints_json)
    if any(alert.health.is_problem for alert in alerts):
        return _EXIT_PROBLEM
    if unknown_count := sum(alert.health.state == "unknown" for alert in alerts):
        raise Synapse2dError(f"The service reported no health for {unknown_count} of {len(alerts)} agents.")
    return 0


def _watch_agents(
    feed: Feed, profile: Profile, token_ids: Sequence[int], prints_json: bool, clock: Clock
) -> None:
    """Run until KeyboardInterrupt. If `token_ids` is empty, follow the pins as they change."""
    sender = NotificationSender(print_message)
    watcher = SeatWatcher(
        feed,
        profile,
        sender.send_alerts,
        token_ids=token_ids,
        reports_initial_problems=True,
        clock=clock,
    )
    history = SeatHistory(feed, profile)
    history.record_roster(feed.roster)
    start_time = clock.now()
    while True:
        if update := feed.advance(clock.now() - start_time):
            profile.reload()
            feed.set_poll_interval(profile.settings.poll)
            history.record_roster(update.roster)
        for alert in watcher.update():
            _print_alert(feed, profile, alert, prints_json)
        drain_warnings(profile.warnings)
        time.sleep(clock.real(_TICK_SECONDS))


def _print_alert(feed: Feed, profile: Profile, alert: Alert, prints_json: bool) -> None:
    token_id, health = alert.token_id, alert.health
    agent = None if token_id is None else feed.roster.agents.get(token_id)
    timestamp = swarm.iso_time(alert.timestamp_ms)
    if prints_json:
        identity = {"at": timestamp, "tokenId": token_id, "agentId": agent.agent_id if agent else None}
        print(json.dumps(identity | {"health": health.state, "detail": health.sentence}), flush=True)
        return
    name = "service" if token_id is None else agent.label if agent else f"seat:{token_id}"
    if token_id is not None and (nickname := profile.get_nicknames(feed.origin).get(token_id)):
        name += f" ({nickname})"
    print(f"{timestamp[:19]}Z  {name}  {health.state}  {health.sentence}", flush=True)
