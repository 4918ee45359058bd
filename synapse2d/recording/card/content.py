"""The facts on a card, copied from one snapshot."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from synapse2d.errors import Synapse2dError
from synapse2d.monitoring.history_series import HistoryBucket, HistoryPeriod
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.storage.profile import Profile
from synapse2d.swarm import RESULTS, Agent, Feed, Origin, Roster, rank, ranking
from synapse2d.swarm.model import API_URL
from synapse2d.swarm.text import as_of

MAX_AGENT_COUNT = 12
_TREND_PERIODS: tuple[HistoryPeriod, ...] = ("7d", "24h")  # in order of preference
_MIN_RECORDED_BUCKET_COUNT = 6


class CardAgent(NamedTuple):
    agent: Agent
    rank: int | None
    nickname: str | None = None
    hat: str | None = None

    @property
    def name(self) -> str:
        return self.nickname or self.agent.label


class Trend(NamedTuple):
    """Recorded history if there is enough of it, and otherwise the results that the service lists."""

    period: HistoryPeriod = "7d"
    buckets: tuple[HistoryBucket, ...] = ()
    results: tuple[str, ...] = ()  # each is one of RESULTS; oldest first


class CardContent(NamedTuple):
    agents: tuple[CardAgent, ...]
    roster: Roster
    origin: Origin
    trend: Trend = Trend()  # only on the card of one agent

    @property
    def provenance(self) -> str:
        """The data's origin and time. It contains no path or URL, because a card is published."""
        service = "the IMD swarm" if self.origin.source == API_URL else "a custom server"
        descriptions = {
            "demo": "Demo data from an invented swarm",
            "file": "Data from a saved file",
            "cached": f"Cached data from {service}",
            "live": f"Data from {service}",
        }
        return f"{descriptions[self.origin.kind]}, {as_of(self.roster.at)}"


def select_top_agents(roster: Roster, token_ids: Iterable[int]) -> list[int]:
    """Return at most MAX_AGENT_COUNT of `token_ids` that are in `roster`, best rank first."""
    candidates = set(token_ids)
    return [agent.token_id for agent in ranking(roster) if agent.token_id in candidates][:MAX_AGENT_COUNT]


def build_card_content(
    feed: Feed, profile: Profile, history: SeatHistory, token_ids: Sequence[int]
) -> CardContent:
    """Raise Synapse2dError unless `token_ids` has from 1 to MAX_AGENT_COUNT items."""
    if not 1 <= len(token_ids) <= MAX_AGENT_COUNT:
        raise Synapse2dError(f"A card shows from 1 to {MAX_AGENT_COUNT} agents, not {len(token_ids):,}.")
    roster, origin = feed.roster, feed.origin
    nicknames, hats = profile.get_nicknames(origin), profile.get_hats(origin)
    agents = tuple(
        _build_card_agent(roster, token_id, nicknames.get(token_id), hats.get(token_id))
        for token_id in token_ids
    )
    trend = _load_trend(feed, history, token_ids[0]) if len(agents) == 1 else Trend()
    return CardContent(agents, roster, origin, trend)


def _build_card_agent(roster: Roster, token_id: int, nickname: str | None, hat: str | None) -> CardAgent:
    """A counter that `roster` did not report is unknown, since its value predates the card's time."""
    agent = roster.agents[token_id]
    agent = replace(agent, stats=replace(agent.stats, **dict.fromkeys(agent.stale_counters)))
    return CardAgent(agent, None if agent.stats.accepted is None else rank(roster, token_id), nickname, hat)


def _load_trend(feed: Feed, history: SeatHistory, token_id: int) -> Trend:
    history.get_buckets(token_id, _TREND_PERIODS[0])  # starts the database read
    history.flush()
    for period in _TREND_PERIODS:
        buckets = history.get_buckets(token_id, period)
        recorded_count = sum(bucket.accepted is not None for bucket in buckets)
        if recorded_count >= _MIN_RECORDED_BUCKET_COUNT and any(bucket.accepted for bucket in buckets):
            return Trend(period, buckets)
    work = feed.reports.get_report(token_id).work or ()
    results = [record.status for record in work if record.status in RESULTS]
    return Trend(results=tuple(reversed(results)))
