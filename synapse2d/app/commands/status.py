"""`synapse2d status`: prints the state of the swarm or of one agent, as text or JSON."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import asdict, astuple

from synapse2d import swarm
from synapse2d.app.console import print_message
from synapse2d.app.options import SourceOptions
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Agent, Details, Feed, Roster
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.report_model import SeatReport, WorkRecord
from synapse2d.swarm.text import format_count

_DETAILS_TIMEOUT_SECONDS = 3.0
_DETAILS_POLL_INTERVAL_SECONDS = 0.02
_MAX_LISTED_AGENTS = 5
_MAX_LISTED_RESULTS = 5
_HEADING_COLUMN_WIDTH = 12

type Row = tuple[str, str | None]  # a heading and a value; a row with no value is omitted


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions):
    typed_id: str | None
    prints_json: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "typed_id", metavar="ID", nargs="?", help="one agent: 50953, #50953, seat:1 or a nickname"
    )
    parser.add_argument(
        "--json",
        dest="prints_json",
        action="store_true",
        help="print JSON, with every agent unless ID is given",
    )


def run(options: Options) -> None:
    with swarm.open_feed(options.source, seed=options.seed) as feed:
        agent = None
        if options.typed_id is not None:
            nicknames = Profile.load().get_nicknames(feed.origin)
            agent = swarm.find_agent(feed.roster, options.typed_id, nicknames)
        if feed.origin.notice and isinstance(feed, swarm.LiveFeed):
            print_message(feed.origin.notice)
        poll_count = feed.count_polls()
        if feed.loss_notice:
            print_message(feed.loss_notice)
        if options.prints_json:
            position = {"poll": 1, "pollCount": poll_count} if poll_count else {}
            print(json.dumps(_build_report(feed, agent) | position))
            return
        rows = _generate_agent_rows(feed, agent) if agent else _generate_swarm_rows(feed.roster)
        capture_row = "Capture", f"poll 1 of {poll_count:,}" if poll_count else None
        for heading, value in [*rows, capture_row, ("Source", _format_source(feed))]:
            if value:
                print(f"{heading:<{_HEADING_COLUMN_WIDTH}}{value}")


def _count_presences(roster: Roster) -> dict[str, int]:
    counts = Counter(agent.presence for agent in roster.agents.values())
    return {presence: counts[presence] for presence in swarm.PRESENCES}


def _build_report(feed: Feed, requested_agent: Agent | None) -> dict[str, object]:
    if requested_agent:
        report = feed.wait_for_report(requested_agent.token_id)
        work = map(_serialize_work, _list_recent_work(feed.roster, requested_agent, report))
        agents = [_serialize_agent(requested_agent, report) | {"recentWork": list(work)}]
    else:
        get_report = feed.reports.get_report
        agents = [
            _serialize_agent(agent, get_report(agent.token_id)) for agent in feed.roster.agents.values()
        ]
    return {
        "source": feed.origin.kind,
        "at": feed.roster.at,
        "counts": _count_presences(feed.roster),
        "agents": agents,
        "skipped": feed.roster.skipped,
    }


def _list_recent_work(roster: Roster, agent: Agent, report: SeatReport) -> Sequence[WorkRecord]:
    """Without the seat's record, as in a file, return the results among the roster's events."""
    if report.work is not None:
        return report.work
    return [
        WorkRecord(event.at, event.job_id, event.step, event.state, reason=describe_failure(event.reason))
        for event in roster.events
        if event.kind == "node" and event.token_id == agent.token_id and event.state in swarm.RESULTS
    ]


def _serialize_work(record: WorkRecord) -> dict[str, object]:
    identity = {"at": swarm.iso_time(record.timestamp_ms), "jobId": record.job_id, "step": record.step}
    return {**identity, "status": record.status, "reason": record.reason}


def _serialize_agent(agent: Agent, report: SeatReport) -> dict[str, object]:
    current_work = None
    if work := agent.current_work:
        current_work = {"role": work.role, "step": work.step, "state": work.state, "jobId": work.job_id}
    return {
        "tokenId": agent.token_id,
        "agentId": agent.agent_id,
        "presence": agent.presence,
        "workingNow": agent.working_now,
        "lastActive": None if agent.last_active is None else swarm.iso_time(agent.last_active),
        "acceptanceRate": agent.acceptance_rate,
        "judgedRate": agent.judged_rate,
        "health": report.health.state,
        "currentWork": current_work,
        "stats": asdict(agent.stats),
    }


def _format_counts(counts: Mapping[str, int | None]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count is not None)


def _format_agent_list(agents: Iterable[Agent]) -> str:
    labels = [agent.label for agent in agents]
    omitted_count = len(labels) - _MAX_LISTED_AGENTS
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(labels[:_MAX_LISTED_AGENTS]) + suffix


def _format_source(feed: Feed) -> str:
    if feed.origin.kind == "demo":
        return "DEMO: an invented swarm"
    return f"{feed.origin.kind}, {swarm.as_of(feed.roster.at)}"


def _generate_swarm_rows(roster: Roster) -> Iterator[Row]:
    vitals = roster.vitals
    reported_counts = {
        "online": vitals.online,
        "working": vitals.working_now,
        "enrolled": vitals.enrolled,
        "steps accepted in the last day": vitals.accepted_last_day,
    }
    top_agents = swarm.ranking(roster)[:_MAX_LISTED_AGENTS]
    yield "Agents", f"{len(roster.agents):,}: {_format_counts(_count_presences(roster))}"
    yield "Reported", _format_counts(reported_counts)
    yield "Working", _format_agent_list(agent for agent in roster.agents.values() if agent.working_now)
    yield "Top", ", ".join(f"{agent.label} ({format_count(agent.stats.accepted)})" for agent in top_agents)
    yield "Skipped", f"{roster.skipped:,} unreadable" if roster.skipped else None


def _format_judged_rate(agent: Agent) -> str:
    if agent.judged_rate is not None:
        return swarm.percent(agent.judged_rate)
    return "nothing judged yet" if agent.judged_count == 0 else "unknown"


def _wait_for_details(feed: Feed, token_id: int) -> Details:
    deadline = time.monotonic() + _DETAILS_TIMEOUT_SECONDS
    while (details := feed.details(token_id)).pending and not details.name and time.monotonic() < deadline:
        time.sleep(_DETAILS_POLL_INTERVAL_SECONDS)
    return details


def _format_work(record: WorkRecord, now_ms: int) -> str:
    summary = ", ".join(filter(None, (record.status, record.step, swarm.ago(record.timestamp_ms, now_ms))))
    return f"{summary}: {record.reason}" if record.reason else summary


def _generate_agent_rows(feed: Feed, agent: Agent) -> Iterator[Row]:
    roster = feed.roster
    token_id = agent.token_id
    details = _wait_for_details(feed, token_id)
    report = feed.wait_for_report(token_id)
    last_worked = "no work on record"
    if agent.last_active is not None:
        last_worked = f"last worked {swarm.ago(agent.last_active, roster.at)}"
    seat = f"seat {token_id}"
    yield "Agent", f"{agent.label}, {seat}" if agent.agent_id else f"{seat}, with no agentId"
    yield "Name", details.name
    yield "Presence", f"{agent.presence}, {last_worked}"
    yield "Health", "unknown" if report.health.state == "unknown" else report.health.sentence
    yield "Software", ", ".join(filter(None, astuple(report.software)))
    if work := agent.latest_work:
        step = ", ".join(filter(None, (work.role, work.step, work.state)))
        yield "Now" if agent.current_work else "Latest", step
        yield "Job", feed.job_url(work.job_id) or work.job_id
        yield "Objective", work.objective
        yield "With", _format_agent_list(swarm.co_workers(roster, token_id))
    yield "Record", _format_counts(asdict(agent.stats))
    rank = swarm.rank(roster, token_id)
    rank_suffix = f", rank {rank:,} of {len(roster.agents):,}" if rank else ""
    yield "Accepted", _format_judged_rate(agent) + rank_suffix
    for index, record in enumerate(_list_recent_work(roster, agent, report)[:_MAX_LISTED_RESULTS]):
        yield "" if index else "Recent", _format_work(record, roster.at)
    yield "Explorer", feed.agent_url(token_id)
