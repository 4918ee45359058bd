"""The subscriber to session updates that owns the event log, the tracked job and the offline summary."""

from collections.abc import Callable

from synapse2d.monitoring.event_history import EventHistory
from synapse2d.monitoring.event_log import EventLog
from synapse2d.monitoring.job_tracker import JobTracker
from synapse2d.monitoring.offline_summary import OfflineSummary, OfflineTally
from synapse2d.monitoring.pinned_health import PinnedHealth
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Agent, Feed, Roster, Update, ranking


class SwarmMonitor:
    """`get_time` returns the game time in seconds."""

    event_log: EventLog
    event_history: EventHistory
    job: JobTracker | None
    offline_summary: OfflineSummary | None
    _offline_tally: OfflineTally | None

    def __init__(self, feed: Feed, roster: Roster, profile: Profile, get_time: Callable[[], float]) -> None:
        self.last_update_time = get_time()
        self.health = PinnedHealth(feed, profile)
        self.history = SeatHistory(feed, profile)
        self._feed = feed
        self._roster = roster
        self._profile = profile
        self._get_time = get_time
        self._ranking: list[Agent] | None = None
        self._listeners: list[Callable[[Update], None]] = []
        self._is_visit = False
        self._reset()

    @property
    def ranking(self) -> list[Agent]:
        if self._ranking is None:
            self._ranking = ranking(self._roster)
        return self._ranking

    def subscribe(self, listener: Callable[[Update], None]) -> None:
        """Call `listener` with each update, after the monitor has applied it."""
        self._listeners.append(listener)

    def start_visit(self) -> None:
        """Enable the offline summary. Offscreen rendering is not a visit, and does not call this."""
        self._is_visit = True
        self._update_offline_summary()

    def apply_update(self, update: Update) -> None:
        self.last_update_time = self._get_time()
        self._roster = update.roster
        self._ranking = None
        if update.fresh_start:
            self._reset()
        elif update.is_seek or update.is_repeated:
            self._apply_replay_jump(update)
        else:
            self.event_log.apply_update(update)
            self.event_history.apply_update(update, self._profile.get_pins(self._feed.origin))
            if self._offline_tally:
                self._offline_tally.exclude_changes(update.changes)
            if update.catch_up and self._offline_tally and self.offline_summary:
                self._offline_tally.extend_period()
            elif update.catch_up:
                self._start_offline_tally()
        self._update_offline_summary()
        if self.job:
            self.job.apply_roster(update.roster)
        for listener in self._listeners:
            listener(update)

    def apply_reports(self) -> None:
        """Log the changes of health, and keep the tracked job's graph current."""
        self.event_history.apply_health(self.health.get_all())
        if self.job and (graph := self._feed.reports.request_job(self.job.job_id)):
            self.job.apply_graph(graph)

    def track_job(self, job_id: str, preferred_token_id: int | None = None) -> None:
        self.job = JobTracker(job_id, self._roster, preferred_token_id)

    def untrack_job(self) -> None:
        self.job = None

    def dismiss_offline_summary(self) -> None:
        self.offline_summary = None
        self._offline_tally = None

    def _reset(self) -> None:
        """Discard the state of the previous swarm, as when the real swarm replaces the demo."""
        self.event_log = EventLog()
        self.event_history = EventHistory(self._roster, self._profile.get_pins(self._feed.origin))
        self.job = None
        self.offline_summary = None
        self._start_offline_tally()

    def _apply_replay_jump(self, update: Update) -> None:
        """A seek is not an absence, so it starts no offline summary. Repeated polls are logged already."""
        if update.is_seek:
            self.event_log = EventLog()  # its results may be later than the roster
            self._offline_tally = None
        if not update.is_repeated:
            self.event_history.apply_update(update, self._profile.get_pins(self._feed.origin))

    def _start_offline_tally(self) -> None:
        origin = self._feed.origin
        self._offline_tally = OfflineTally(self._profile.get_pins(origin), origin.source)

    def _update_offline_summary(self) -> None:
        if self._is_visit and self._offline_tally and self._feed.origin.kind != "cached":
            self._offline_tally.apply_roster(self._roster)
            self.offline_summary = self._offline_tally.build_summary()
