"""Saves the pinned agents' counters on each update, as the baseline of the next run's offline summary."""

from synapse2d.storage.profile import Profile
from synapse2d.swarm import Feed, Roster, Update


class VisitRecorder:
    """Subscribe it after any listener that reads the previous visit's counters, which it overwrites."""

    def __init__(self, profile: Profile, feed: Feed) -> None:
        self._profile = profile
        self._feed = feed

    def apply_update(self, update: Update) -> None:
        self._profile.record_snapshot(self._feed.origin, update.roster, update.changes)

    def record_roster(self, roster: Roster) -> None:
        self._profile.record_snapshot(self._feed.origin, roster)
