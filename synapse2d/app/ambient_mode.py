"""Ambient mode: an automatic camera that runs until the next input."""

from synapse2d.app.options import WindowOptions
from synapse2d.session.game_session import GameSession
from synapse2d.theme import UiColors
lazy from synapse2d.session.cinematics.director import Director
lazy from synapse2d.ui.captions import CaptionController

_WAKE_DISTANCE_PIXELS = 24  # less pointer travel is treated as accidental
_MOTION_GRACE_SECONDS = 1.0  # motion is ignored at first, such as that of a window opening under the pointer


class AmbientMode:
    def __init__(self, session: GameSession, options: WindowOptions, colors: UiColors) -> None:
        self._session = session
        self._options = options
        self._colors = colors
        self._captions: CaptionController | None = None
        self._director: Director | None = None
        self._pointer_distance = 0.0

    @property
    def is_active(self) -> bool:
        return self._director is not None

    @property
    def has_pointer_moved(self) -> bool:
        return self._pointer_distance > _WAKE_DISTANCE_PIXELS

    def start(self) -> None:
        self.stop()
        self._session.selection.set_hovered(None)
        # The director yields to a followed agent, and without --follow the game starts by following a pin.
        if self._options.followed_id is None:
            self._session.follow_agent(None)
        self._director = Director(self._session, seed=self._options.seed)
        self._session.set_ambient(True)
        if self._options.shows_captions:
            self._captions = CaptionController(self._session, self._colors)

    def stop(self) -> None:
        if self._director:
            self._director.stop()
        if self._captions:
            self._captions.close()
        self._director = self._captions = None
        self._session.set_ambient(False)
        self._pointer_distance = 0.0

    def add_pointer_motion(self, distance: float) -> None:
        if self._director and self._director.time > _MOTION_GRACE_SECONDS:
            self._pointer_distance += distance

    def update(self, dt: float) -> None:
        if self._director:
            self._director.update(dt)
            self._session.set_ambient(True, self._director.shot.token_id)
        if self._captions:
            self._captions.update(dt)
