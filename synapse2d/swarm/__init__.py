"""Typed access to the IMD swarm's data, with no graphics dependency. The entry point is `open_feed`."""

from synapse2d.swarm.capture import Recorder
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.errors import BadRead, UnknownAgent
from synapse2d.swarm.feed import DEFAULT_POLL_INTERVAL_SECONDS, MIN_POLL_INTERVAL_SECONDS, Details, Feed
from synapse2d.swarm.live import LiveFeed
from synapse2d.swarm.model import (
    PRESENCES,
    RESULTS,
    Agent,
    Change,
    ChangeKind,
    Event,
    Origin,
    Presence,
    Roster,
    Stats,
    Update,
    Vitals,
    Work,
)
from synapse2d.swarm.queries import co_workers, find_agent, folded, rank, ranking, read_id
from synapse2d.swarm.roster_diff import Differ, step_change
from synapse2d.swarm.roster_parser import parse_roster
from synapse2d.swarm.sources import open_feed
from synapse2d.swarm.text import ago, as_of, iso_time, percent, plain_text

__all__ = [
    "DEFAULT_POLL_INTERVAL_SECONDS",
    "MIN_POLL_INTERVAL_SECONDS",
    "PRESENCES",
    "RESULTS",
    "Agent",
    "BadRead",
    "Change",
    "ChangeKind",
    "Clock",
    "Details",
    "Differ",
    "Event",
    "Feed",
    "LiveFeed",
    "Origin",
    "Presence",
    "Recorder",
    "Roster",
    "Stats",
    "UnknownAgent",
    "Update",
    "Vitals",
    "Work",
    "ago",
    "as_of",
    "co_workers",
    "find_agent",
    "folded",
    "iso_time",
    "open_feed",
    "parse_roster",
    "percent",
    "plain_text",
    "rank",
    "ranking",
    "read_id",
    "step_change",
]
