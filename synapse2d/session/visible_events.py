"""Finds the swarm's events that occur in the camera's view."""

from synapse2d.life.loop import LoopWorld
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import Change, Update

_GRACE_SECONDS = 1.5  # an event also counts if its agent enters the view within this time
_MAX_PENDING_SECONDS = 10.0  # bounds the queue while nothing collects the events


class VisibleEvents:
    """An event that names no agent is visible if an agent of its job is."""

    def __init__(self, session: GameSession) -> None:
        self._session = session
        self._pending: list[tuple[float, Change]] = []  # with the game time at which each is due
        self._previous_time = session.time
        session.subscribe(self._enqueue_changes)

    def close(self) -> None:
        self._session.unsubscribe(self._enqueue_changes)

    def collect_changes(self) -> list[Change]:
        """Return the events that have become visible since the previous call, oldest first."""
        session, time = self._session, self._session.time
        if isinstance(session.world, LoopWorld):
            self._pending += session.world.list_events(self._previous_time, time)
        min_due_time = min(self._previous_time, time - _GRACE_SECONDS)
        self._previous_time = time
        visible_changes, pending = [], []
        for due_time, change in self._pending:
            if due_time > time or not self._is_change_visible(change):
                if due_time > min_due_time:
                    pending.append((due_time, change))
            elif due_time > min_due_time:
                visible_changes.append(change)
        self._pending = pending
        return visible_changes

    def _enqueue_changes(self, update: Update) -> None:
        time = self._session.time
        if update.fresh_start or update.catch_up:
            self._pending = []
        if not update.fresh_start:
            self._pending = [item for item in self._pending if item[0] > time - _MAX_PENDING_SECONDS]
            self._pending += [(time + change.delay, change) for change in update.changes]
            self._pending.sort(key=lambda item: item[0])

    def _is_change_visible(self, change: Change) -> bool:
        if change.token_id is not None or change.job_id is None:
            return self._is_agent_visible(change.token_id)
        job_events = (event for event in self._session.roster.events if event.job_id == change.job_id)
        return any(self._is_agent_visible(event.token_id) for event in job_events)

    def _is_agent_visible(self, token_id: int | None) -> bool:
        center = None if token_id is None else self._session.get_agent_center(token_id)
        if center is None:
            return False
        camera = self._session.camera
        x, y = camera.world_to_screen(*center)
        return 0 <= x <= camera.width and 0 <= y <= camera.height
