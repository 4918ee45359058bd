"""Moves the city's camera in response to drags, the wheel and held keys."""

import math
from collections import deque
from collections.abc import Collection
from typing import NamedTuple

from synapse2d.core.easing import clamp
from synapse2d.session.game_session import GameSession

_DRAG_THRESHOLD_PIXELS = 6  # a press that moves farther is a pan, not a click
_MAX_DRAG_SAMPLES = 32
_GLIDE_WINDOW_SECONDS = 0.08  # the final part of a drag, from which the glide velocity is measured
_MIN_GLIDE_WINDOW_SECONDS = 0.02
_MIN_GLIDE_SAMPLES = 3
# A trackpad sends fractions of a notch.
_ZOOM_FACTOR_PER_NOTCH = 1.22
_PAN_PIXELS_PER_NOTCH = 40
_MAX_NOTCHES_PER_EVENT = 4
_KEY_PAN_PIXELS_PER_SECOND = 750
_KEY_ZOOM_FACTOR_PER_SECOND = 4.0
_KEY_TAP_SECONDS = 0.05  # applied on each press, so that a tap between two frames has an effect

# The direction in which the map moves on screen, which is opposite to the camera's.
_PAN_DIRECTIONS = frozendict(pan_left=(1, 0), pan_right=(-1, 0), pan_up=(0, 1), pan_down=(0, -1))
_ZOOM_DIRECTIONS = frozendict(zoom_in=1, zoom_out=-1)
CAMERA_ACTIONS = frozenset(_PAN_DIRECTIONS) | frozenset(_ZOOM_DIRECTIONS)


class _DragSample(NamedTuple):
    time: float
    x: float
    y: float


class CameraController:
    """Positions are logical pixels from the top left."""

    def __init__(self, session: GameSession) -> None:
        self.is_panning = False
        self._session = session
        self._camera = session.camera
        self._press_position: tuple[float, float] | None = None
        self._drag_samples: deque[_DragSample] = deque(maxlen=_MAX_DRAG_SAMPLES)
        self._held_actions: dict[int, str] = {}  # by key symbol

    @property
    def is_pressed(self) -> bool:
        return self._press_position is not None

    @property
    def has_held_keys(self) -> bool:
        return bool(self._held_actions)

    def begin_drag(self, x: float, y: float) -> None:
        self._press_position = x, y
        self._drag_samples.clear()
        self._drag_samples.append(_DragSample(self._session.time, x, y))

    def continue_drag(self, x: float, y: float) -> None:
        if self._press_position is None:
            return
        if self.is_panning or math.dist(self._press_position, (x, y)) > _DRAG_THRESHOLD_PIXELS:
            self.is_panning = True
            previous = self._drag_samples[-1]
            self._pan_by(x - previous.x, y - previous.y)
            self._drag_samples.append(_DragSample(self._session.time, x, y))

    def end_drag(self, x: float, y: float) -> None:
        """End the drag at (x, y), and glide on if the pointer was still moving."""
        self.cancel_drag()
        now = self._session.time
        samples = [sample for sample in self._drag_samples if sample.time > now - _GLIDE_WINDOW_SECONDS]
        if len(samples) < _MIN_GLIDE_SAMPLES:
            return
        first = samples[0]
        elapsed = now - first.time
        if elapsed > _MIN_GLIDE_WINDOW_SECONDS:
            self._camera.start_glide((x - first.x) / elapsed, (y - first.y) / elapsed)

    def cancel_drag(self) -> None:
        self._press_position = None
        self.is_panning = False

    def apply_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        if abs(scroll_x) > abs(scroll_y):
            self._pan_by(-scroll_x * _PAN_PIXELS_PER_NOTCH, 0)
        elif scroll_y:
            pivot = (x, y) if self._session.selection.followed_token_id is None else None
            notches = clamp(scroll_y, -_MAX_NOTCHES_PER_EVENT, _MAX_NOTCHES_PER_EVENT)
            self._camera.zoom_by(_ZOOM_FACTOR_PER_NOTCH**notches, pivot)

    def hold_key(self, symbol: int, action: str) -> None:
        """Apply `action`, one of CAMERA_ACTIONS, until the key `symbol` is released."""
        self._held_actions[symbol] = action
        self._apply_actions([action], _KEY_TAP_SECONDS)

    def release_key(self, symbol: int) -> None:
        self._held_actions.pop(symbol, None)

    def release_all_keys(self) -> None:
        self._held_actions.clear()

    def apply_held_keys(self, dt: float) -> None:
        if self._held_actions:
            self._apply_actions(self._held_actions.values(), dt)

    def _apply_actions(self, actions: Collection[str], dt: float) -> None:
        if directions := [_PAN_DIRECTIONS[action] for action in actions if action in _PAN_DIRECTIONS]:
            velocity_x, velocity_y = (
                _KEY_PAN_PIXELS_PER_SECOND * clamp(sum(components), -1, 1)
                for components in zip(*directions, strict=True)
            )
            # Half of the motion is a glide, which smooths the stop.
            self._pan_by(velocity_x * dt / 2, velocity_y * dt / 2)
            self._camera.start_glide(velocity_x / 2, velocity_y / 2)
        if zoom_direction := sum(_ZOOM_DIRECTIONS.get(action, 0) for action in actions):
            self._camera.zoom_by(_KEY_ZOOM_FACTOR_PER_SECOND ** (zoom_direction * dt))

    def _pan_by(self, dx: float, dy: float) -> None:
        self._session.follow_agent(None)
        self._camera.pan_by(dx, dy)
