"""A view of another feed that holds only the companion's agents."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from synapse2d.swarm import Change, Feed, Origin, Roster, Update, ranking

MAX_RESIDENT_COUNT = 12
_GUEST_COUNT = 4


def choose_residents(
    roster: Roster,
    watched_token_ids: Sequence[int],
    problem_token_ids: Collection[int],
    current: Collection[int],
) -> list[int]:
    """Return watched agents, those with a problem first; or, if there is none, a few working agents.

    A working guest in `current` stays, and one that has stopped is replaced only by one that works.
    """
    if watched := [token_id for token_id in watched_token_ids if token_id in roster.agents]:
        problem_ids = [token_id for token_id in problem_token_ids if token_id in watched]
        return list(dict.fromkeys([*problem_ids, *watched]))[:MAX_RESIDENT_COUNT]
    agents = sorted(ranking(roster), key=lambda agent: (not agent.working_now, agent.token_id not in current))
    return [agent.token_id for agent in agents[:_GUEST_COUNT]]


class ResidentFeed(Feed):
    """It never advances `source`. Whoever does passes each update to `apply_update`."""

    def __init__(self, source: Feed, roster: Roster, token_ids: Collection[int]) -> None:
        self._source_feed = source
        self._source_roster = roster
        self._token_ids = frozenset(token_ids)
        self._pending_changes: list[Change] = []
        self._is_stale = False
        self._is_fresh_start = False
        super().__init__(self._filter_roster())
        self.reports = source.reports

    @property
    def origin(self) -> Origin:
        return self._source_feed.origin

    def apply_update(self, update: Update) -> None:
        self._source_roster = update.roster
        self.reports = self._source_feed.reports
        self._pending_changes += [change for change in update.changes if change.token_id in self._token_ids]
        self._is_fresh_start |= update.fresh_start
        self._is_stale = True

    def set_residents(self, token_ids: Collection[int]) -> None:
        self._is_stale |= frozenset(token_ids) != self._token_ids
        self._token_ids = frozenset(token_ids)

    def advance(self, time: float) -> Update | None:
        if not self._is_stale:
            return None
        self.roster = self._filter_roster()
        # The city spreads a poll's changes over its interval. A few agents need no spreading.
        changes = tuple(replace(change, delay=0.0) for change in self._pending_changes)
        update = Update(self.roster, changes, fresh_start=self._is_fresh_start)
        self._pending_changes = []
        self._is_stale = self._is_fresh_start = False
        return update

    def _filter_roster(self) -> Roster:
        agents = self._source_roster.agents
        residents = {token_id: agents[token_id] for token_id in sorted(self._token_ids) if token_id in agents}
        return replace(self._source_roster, agents=residents)
