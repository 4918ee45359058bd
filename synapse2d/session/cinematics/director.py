"""The automatic camera for ambient mode and for recordings that do not loop."""

import math
from typing import NamedTuple

from synapse2d.session.cinematics.shot_selection import ShotSelector
from synapse2d.session.cinematics.shots import (
    Shot,
    compute_transition_seconds,
    get_overview_pose,
    interpolate_shots,
    set_gazing_agent,
)
from synapse2d.session.game_session import GameSession
from synapse2d.swarm.model import PRESENCES, Update

MIN_HOLD_SECONDS = 7.0
MAX_HOLD_SECONDS = 12.0
GAZE_HOLD_SECONDS = 7.0
_INITIAL_HOLD_SECONDS = 3.0
_FIRST_GAZE_SECONDS = 3.0
_FIRST_TREE_SECONDS = 45.0
# The minimum interval between two shots of a kind. A room shot separates any two of these shots.
_COOLDOWN_SECONDS = frozendict(event=30.0, pinned=75.0, gaze=80.0, tree=200.0, overview=300.0)

_MAX_EVENT_WAIT_SECONDS = 20.0  # from the camera's arrival to the event
_POST_EVENT_HOLD_SECONDS = 5.0
_MAX_SCORED_EVENT_COUNT = 200
_MAX_ATTEMPTED_EVENT_COUNT = 24
_PINNED_PRIORITY_BONUS = 20
_EVENT_DISTANCE_OFFSET = 40  # world units; limits the advantage of a nearby event
_WORK_EVENT_KINDS = ("started", "reviewing")


class _EventSpec(NamedTuple):
    priority: float
    visible_seconds: float


_EVENT_SPECS = frozendict(
    accepted=_EventSpec(6, 0),
    joined=_EventSpec(4, 25),
    reviewing=_EventSpec(2, 45),
    started=_EventSpec(2, 45),
    rejected=_EventSpec(1, 0),
    woke=_EventSpec(1, 1),
)


class _PendingEvent(NamedTuple):
    token_id: int
    kind: str
    start_time: float  # in session time

    @property
    def expiry_time(self) -> float:
        return self.start_time + _EVENT_SPECS[self.kind].visible_seconds


class Director:
    """Call `update` once per frame, after `GameSession.advance`. It is idle while an agent is followed."""

    shot: Shot
    _previous_shot: Shot

    def __init__(self, session: GameSession, *, seed: int = 0, zoom: float = 1.0) -> None:
        self.session = session
        self.time = 0.0
        self._selector = ShotSelector(session, seed, zoom)
        self._events: list[_PendingEvent] = []
        self._due_times = {
            "event": 0.0,
            "pinned": 0.0,
            "gaze": _FIRST_GAZE_SECONDS,
            "tree": _FIRST_TREE_SECONDS,
            "overview": _COOLDOWN_SECONDS["overview"],
        }
        self._pinned_shot_count = 0
        self._is_room_shot = True
        self._is_stopped = False
        self._hold_current_pose()
        session.subscribe(self._queue_events)

    def stop(self) -> None:
        """Unsubscribe and end any gaze, without moving the camera. A second call has no effect."""
        if self._is_stopped:
            return
        self._is_stopped = True
        self.session.unsubscribe(self._queue_events)
        set_gazing_agent(self.session, None)

    def update(self, dt: float) -> None:
        session = self.session
        self.time += dt
        if session.selection.followed_token_id is not None:
            self._hold_current_pose()
            return
        if self.time >= self.shot.end_time:
            self._start_next_shot()
        if not session.display_options.reduced_motion:
            self._previous_shot.track_subject(session, dt)
            self.shot.track_subject(session, dt)
        set_gazing_agent(session, self.shot.get_gazing_token_id(self.time))
        session.camera.jump_to(*interpolate_shots(session, self._previous_shot, self.shot, self.time))

    def _hold_current_pose(self) -> None:
        token_id = self.session.selection.selected_token_id
        has_gaze = token_id is not None
        end_time = self.time + (GAZE_HOLD_SECONDS if has_gaze else _INITIAL_HOLD_SECONDS)
        self.shot = Shot(
            self.session.camera.pose, token_id, has_gaze, start_time=self.time, end_time=end_time
        )
        self._previous_shot = self.shot

    def _queue_events(self, update: Update) -> None:
        now = self.session.time
        self._events = (
            [] if update.fresh_start else [event for event in self._events if event.expiry_time > now]
        )
        for change in update.changes:
            if change.kind in _EVENT_SPECS and change.token_id is not None:
                self._events.append(_PendingEvent(change.token_id, change.kind, now + change.delay))

    def _start_next_shot(self) -> None:
        shot = self._select_shot()
        shot.start_time = self.time + compute_transition_seconds(
            self.session, self.session.camera.pose, shot.pose
        )
        if shot.has_gaze:
            hold_seconds = GAZE_HOLD_SECONDS
        else:
            hold_seconds = self._selector.numpy_rng.uniform(MIN_HOLD_SECONDS, MAX_HOLD_SECONDS)
        shot.end_time = max(shot.end_time, shot.start_time + hold_seconds)
        self._previous_shot = self.shot
        self._previous_shot.token_id = None
        self.shot = shot

    def _select_shot(self) -> Shot:
        shot = self._select_due_shot() if self._is_room_shot else None
        self._is_room_shot = shot is None
        return shot or self._selector.select_room_shot(self.session.camera.pose)

    def _select_due_shot(self) -> Shot | None:
        """Return a shot of the most overdue kind that has a subject, and start that kind's cooldown."""
        factories = {
            "pinned": self._select_pinned_shot,
            "gaze": lambda: self._selector.select_gaze_shot(self.session.camera.pose),
            "event": self._select_event_shot,
            "tree": self._selector.make_tree_shot,
            "overview": lambda: Shot(get_overview_pose(self.session)),
        }
        for kind in sorted(factories, key=self._due_times.__getitem__):
            if self._due_times[kind] <= self.time and (shot := factories[kind]()):
                self._due_times[kind] = self.time + _COOLDOWN_SECONDS[kind]
                if shot.has_gaze:
                    self._due_times["gaze"] = self.time + _COOLDOWN_SECONDS["gaze"]
                return shot
        return None

    def _select_pinned_shot(self) -> Shot | None:
        """Cycle through the pinned agents. Each alternates between a plain shot and a gaze shot."""
        session = self.session
        token_ids = sorted(
            token_id for token_id in session.pinned_token_ids if token_id in session.roster.agents
        )
        if not token_ids:
            return None
        cycle_count, index = divmod(self._pinned_shot_count, len(token_ids))
        self._pinned_shot_count += 1
        if (cycle_count + index) % 2:
            return self._selector.select_gaze_shot(session.camera.pose, [token_ids[index]])
        return self._selector.make_agent_shot(token_ids[index])

    def _select_event_shot(self) -> Shot | None:
        """Select the best event that the camera can reach in time. Events are queued before they play."""
        session = self.session
        for event in self._rank_events()[:_MAX_ATTEMPTED_EVENT_COUNT]:
            shot = self._selector.make_agent_shot(event.token_id)
            if shot is None:
                continue
            arrival_time = session.time + compute_transition_seconds(session, session.camera.pose, shot.pose)
            if event.start_time - _MAX_EVENT_WAIT_SECONDS < arrival_time < event.expiry_time:
                self._events.remove(event)
                shot.end_time = self.time + event.start_time - session.time + _POST_EVENT_HOLD_SECONDS
                return shot
        return None

    def _rank_events(self) -> list[_PendingEvent]:
        """Return the events that are still visible, by descending ratio of priority to distance."""
        session = self.session
        frame, camera = session.world.frame, session.camera
        scored_events = []
        for event in self._events[-_MAX_SCORED_EVENT_COUNT:]:
            row = session.get_row(event.token_id)
            if row is None or not frame.opacity[row] or event.expiry_time <= session.time:
                continue
            if event.kind in _WORK_EVENT_KINDS and frame.presence[row] != PRESENCES.index("working"):
                continue
            is_pinned = event.token_id in session.pinned_token_ids
            priority = _EVENT_SPECS[event.kind].priority + _PINNED_PRIORITY_BONUS * is_pinned
            distance = math.dist(frame.before[row, :2].tolist(), (camera.x, camera.y))
            scored_events.append((-priority / (distance + _EVENT_DISTANCE_OFFSET), event))
        return [event for _, event in sorted(scored_events)]
