"""The queue of toasts: short messages that expire."""

from typing import Literal, NamedTuple

type ToastKind = Literal["info", "warning", "simulated"]

_MAX_TOAST_COUNT = 3
_WARNING_SECONDS = 12
_BASE_SECONDS = 2
_READING_CHARACTERS_PER_SECOND = 20


class Toast(NamedTuple):
    text: str
    expiry_time: float
    kind: ToastKind


class ToastQueue:
    def __init__(self) -> None:
        self.queued: tuple[Toast, ...] = ()  # oldest first
        self._visible_count = _MAX_TOAST_COUNT

    @property
    def visible(self) -> tuple[Toast, ...]:
        return self.queued[-self._visible_count :]

    def set_visible_count(self, count: int) -> None:
        """Show only the newest `count` toasts."""
        self._visible_count = count

    def add_toast(self, text: str, time: float, kind: ToastKind) -> None:
        """Append a toast, and remove any other with the same `text`."""
        reading_seconds = _BASE_SECONDS + len(text) / _READING_CHARACTERS_PER_SECOND
        expiry_time = time + (_WARNING_SECONDS if kind == "warning" else reading_seconds)
        others = (toast for toast in self.queued if toast.text != text)
        self.queued = (*others, Toast(text, expiry_time, kind))[-_MAX_TOAST_COUNT:]

    def remove_expired(self, time: float) -> None:
        """A hidden toast is dropped, unless it is a warning, whose duration starts when it is visible."""
        hidden = self.queued[: -self._visible_count]
        deferred = (
            toast._replace(expiry_time=time + _WARNING_SECONDS) for toast in hidden if toast.kind == "warning"
        )
        unexpired = (toast for toast in self.visible if toast.expiry_time > time)
        self.queued = *deferred, *unexpired

    def drain_warnings(self, warnings: list[str], time: float) -> None:
        """Move items from the front of `warnings` into the queue until it is full."""
        while warnings and len(self.queued) < _MAX_TOAST_COUNT:
            self.add_toast(warnings.pop(0), time, "warning")
