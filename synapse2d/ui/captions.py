"""Gives the session a caption for each event that the camera shows."""

from collections import deque

from synapse2d.session.display_options import Caption
from synapse2d.session.game_session import GameSession
from synapse2d.session.visible_events import VisibleEvents
from synapse2d.swarm import Change
from synapse2d.theme import UiColors
from synapse2d.ui.formatting import EVENT_VERBS, format_event_subject, format_step_name, get_event_color

_MAX_CAPTION_COUNT = 4
_DISPLAY_SECONDS = 4.5  # below the shortest loop, so that a replayed event does not overlap itself
_MIN_DISPLAY_SECONDS = 1.5  # a new event is dropped if it would replace a younger caption
_MAX_STEP_NAME_LENGTH = 40
_PASSIVE_KINDS = "accepted", "rejected", "posted", "blocked", "cancelled"
_STEP_TEMPLATES = frozendict(
    started="{name} started work",
    reviewing="{name} started a review",
    accepted="{name} had work accepted",
    rejected="{name} had work rejected",
    failed="{name} failed a step",
)


def format_caption(session: GameSession, change: Change) -> str:
    """Return text such as "#50953 had work accepted: build website"."""
    verb = EVENT_VERBS[change.kind]
    if change.token_id is None:
        subject = format_event_subject(session, None, change.step)
        text = f"{subject} was {verb}" if change.kind in _PASSIVE_KINDS else f"{subject} {verb}"
    else:
        name = _format_name(session, change.token_id)
        text = _STEP_TEMPLATES.get(change.kind, "{name} {verb}").format(name=name, verb=verb)
    if change.count > 1:
        text += f" ×{change.count}"
    step_name = format_step_name(change.step)[:_MAX_STEP_NAME_LENGTH]
    return f"{text}: {step_name}" if step_name else text


def _format_name(session: GameSession, token_id: int) -> str:
    agent = session.roster.agents.get(token_id)
    label = agent.label if agent and session.display_options.label_mode != "token" else f"seat:{token_id}"
    return f"{nickname} {label}" if (nickname := session.nicknames.get(token_id)) else label


class CaptionController:
    def __init__(self, session: GameSession, colors: UiColors) -> None:
        self._session = session
        self._colors = colors
        self._events = VisibleEvents(session)
        self._time = 0.0  # real seconds, so that a time-lapse's captions are readable
        self._captions: deque[tuple[float, Caption]] = deque(maxlen=_MAX_CAPTION_COUNT)  # with start times

    def update(self, dt: float) -> None:
        self._time += dt
        captions = self._captions
        while captions and not self._is_younger_than(_DISPLAY_SECONDS):
            captions.popleft()
        for change in self._events.collect_changes():
            if len(captions) < _MAX_CAPTION_COUNT or not self._is_younger_than(_MIN_DISPLAY_SECONDS):
                color = get_event_color(change.kind, self._colors)
                captions.append((self._time, Caption(format_caption(self._session, change), color)))
        self._session.set_captions(tuple(caption for _, caption in captions))

    def close(self) -> None:
        self._events.close()
        self._session.set_captions(())

    def _is_younger_than(self, seconds: float) -> bool:
        """Test the oldest caption's age, rounded so that each period of a loop gives the same result."""
        start_time, _ = self._captions[0]
        return round(self._time - start_time, 6) < seconds
