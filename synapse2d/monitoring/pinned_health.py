"""The health of the pinned seats."""

from synapse2d.storage.profile import Profile
from synapse2d.swarm import Feed
from synapse2d.swarm.report_model import Health


class PinnedHealth:
    """A read-only view. Its methods cause no request, and are cheap enough to call in every frame."""

    def __init__(self, feed: Feed, profile: Profile) -> None:
        self._feed = feed
        self._profile = profile
        self._cache_key: object = None
        self._health_by_token_id: dict[int, Health] = {}
        self._problems: dict[int, Health] = {}
        profile.subscribe(self._invalidate_cache)

    def get_all(self) -> dict[int, Health]:
        """Return the health of each pinned seat by token ID, worst first, then in the order of pinning."""
        self._refresh_cache()
        return self._health_by_token_id

    def get_problems(self) -> dict[int, Health]:
        """Return the part of `get_all` that needs attention."""
        self._refresh_cache()
        return self._problems

    def _invalidate_cache(self) -> None:
        self._cache_key = None

    def _refresh_cache(self) -> None:
        reports = self._feed.reports
        if self._cache_key == (cache_key := (reports, reports.revision)):
            return
        self._cache_key = cache_key
        token_ids = self._profile.get_pins(self._feed.origin)
        self._health_by_token_id = reports.get_health_worst_first(token_ids)
        items = self._health_by_token_id.items()
        self._problems = {token_id: health for token_id, health in items if health.is_problem}
