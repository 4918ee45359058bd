"""The companion's session, which mirrors a few agents of the city's session on a map of one room."""

from collections.abc import Sequence
from dataclasses import replace

from synapse2d.city.lounge import build_lounge
from synapse2d.life.coarse_world import CoarseWorld
from synapse2d.session.game_session import GameSession
from synapse2d.session.resident_feed import ResidentFeed, choose_residents
from synapse2d.swarm.report_model import Health

_INITIAL_SIZE = 360, 300


class LoungeSession:
    """Whoever owns `city_session` advances it. Its pins are watched, unless `request_agents` names others."""

    def __init__(self, city_session: GameSession) -> None:
        self.city_session = city_session
        self.watched_token_ids: Sequence[int] = ()
        self.resident_token_ids: list[int] = []
        self.problems: dict[int, Health] = {}  # of the watched agents, worst first
        self._requested_token_ids: Sequence[int] = ()
        self._cache_key: object = None
        self._city_display_options: object = None
        self._refresh_residents()
        self._feed = ResidentFeed(city_session.feed, city_session.roster, self.resident_token_ids)
        self.session = GameSession(self._feed, CoarseWorld(build_lounge(), self._feed.roster), _INITIAL_SIZE)
        city_session.subscribe(self._feed.apply_update)

    def request_agents(self, token_ids: Sequence[int]) -> None:
        self._requested_token_ids = token_ids
        self._cache_key = None

    def advance(self, dt: float) -> None:
        city_session, session = self.city_session, self.session
        self._refresh_residents()
        self._feed.set_residents(self.resident_token_ids)
        session.set_pins(self.watched_token_ids, city_session.nicknames)
        session.hats = city_session.hats
        if city_session.display_options is not self._city_display_options:
            self._city_display_options = city_session.display_options
            session.set_display_options(replace(city_session.display_options, has_compact_labels=True))
        session.advance(dt)

    def close(self) -> None:
        self.city_session.unsubscribe(self._feed.apply_update)

    def _refresh_residents(self) -> None:
        city_session = self.city_session
        roster, reports = city_session.roster, city_session.feed.reports
        cache_key = id(roster), reports, reports.revision, city_session.pinned_token_ids
        if cache_key == self._cache_key:
            return
        self._cache_key = cache_key
        self.watched_token_ids = self._requested_token_ids or sorted(city_session.pinned_token_ids)
        items = reports.get_health_worst_first(self.watched_token_ids).items()
        self.problems = {token_id: health for token_id, health in items if health.is_problem}
        self.resident_token_ids = choose_residents(
            roster, self.watched_token_ids, self.problems, self.resident_token_ids
        )
