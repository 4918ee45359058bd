"""What an agent reports during its gaze: its seat's problem, its latest result, or its record."""

from typing import NamedTuple

from synapse2d.core.color import Color
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.session.game_session import GameSession
from synapse2d.swarm.text import format_count
from synapse2d.theme import UiColors
from synapse2d.ui.formatting import format_last_worked, format_result, get_event_color


class GazeReport(NamedTuple):
    caption: str
    text: str
    color: Color


def has_gaze_report(session: GameSession, token_id: int) -> bool:
    """Return whether the city shows a report during the agent's gaze."""
    return token_id in session.pinned_token_ids or token_id in session.problems.by_token_id


def build_gaze_report(
    session: GameSession, monitor: SwarmMonitor, token_id: int, colors: UiColors
) -> GazeReport:
    roster = session.roster
    source = "demo" if session.feed.origin.kind == "demo" else "real"
    if problem := session.problems.by_token_id.get(token_id):
        return GazeReport(f"What happened · {source} report", problem.sentence, colors.health[problem.state])
    if entry := monitor.event_log.get_latest_result(roster, token_id):
        color = get_event_color(entry.change.kind, colors)
        return GazeReport(f"Its latest {source} result", format_result(entry, roster), color)
    agent = roster.agents[token_id]
    text = f"{format_count(agent.stats.accepted)} accepted · {format_last_worked(agent, roster)}"
    return GazeReport(f"Its {source} record", text, colors.pinned)
