"""Display text and colors for events and agents."""

from collections.abc import Mapping

from synapse2d.core.color import Color
from synapse2d.monitoring.event_log import LogEntry
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import Agent, ChangeKind, Roster, ago
from synapse2d.theme import UiColors

EVENT_VERBS: Mapping[ChangeKind, str] = frozendict(
    {
        "joined": "joined the swarm",
        "left": "left the roster",
        "woke": "connected",
        "started": "started",
        "reviewing": "reviewing",
        "accepted": "accepted",
        "rejected": "rejected",
        "failed": "failed",
        "posted": "posted",
        "done": "ended",
        "blocked": "blocked",
        "cancelled": "cancelled",
    }
)


def get_event_color(kind: ChangeKind, colors: UiColors) -> Color:
    match kind:
        case "joined" | "woke":
            return colors.success
        case "started" | "reviewing" | "posted":
            return colors.real
        case "accepted":
            return colors.pinned
        case "rejected" | "failed" | "blocked":
            return colors.error
        case "left" | "done" | "cancelled":
            return colors.muted


def format_step_name(step: str | None) -> str:
    return (step or "").replace("_", " ")


def format_sentence(clause: str) -> str:
    """Capitalize the first letter of `clause`, and end it with a period."""
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."


def format_activity(agent: Agent, roster: Roster) -> str:
    if work := agent.current_work:
        return f"working: {format_step_name(work.step or work.role)}"
    return format_last_worked(agent, roster)


def format_result(entry: LogEntry, roster: Roster) -> str:
    """Return text such as "Accepted: build website · 10 min ago"."""
    change = entry.change
    step_suffix = f": {format_step_name(change.step)}" if change.step else ""
    return f"{change.kind.title()}{step_suffix} · {ago(entry.timestamp_ms, roster.at)}"


def format_last_worked(agent: Agent, roster: Roster) -> str:
    if agent.working_now:
        return "working now"
    if agent.last_active is None:
        return "no work on record"
    return f"last worked {ago(agent.last_active, roster.at)}"


def format_event_subject(session: GameSession, token_id: int | None, step: str | None) -> str:
    if token_id is None:
        return "A step" if step else "A job"
    return format_agent_name(session, token_id)


def format_agent_name(session: GameSession, token_id: int) -> str:
    """Return the agent's nickname, or else its label. `token_id` need not be in the roster."""
    agent = session.roster.agents.get(token_id)
    return session.nicknames.get(token_id) or (agent.label if agent else f"seat:{token_id}")
