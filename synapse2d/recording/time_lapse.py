"""The clock and the running totals that a time-lapse shows over its frames."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.recording.card.painter import Painter
from synapse2d.recording.formats import Pixels
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import ChangeKind, Update
from synapse2d.swarm.replay import ReplayFeed
from synapse2d.swarm.text import format_duration, format_utc_time
from synapse2d.theme import UiColors

_WIDTH, _HEIGHT = 420, 152  # at a scale of 1
_MARGIN_PIXELS = 14  # logical
_TOP_PIXELS = 44  # logical; below the mark of the data's origin
_PADDING = 20
_COLUMN_WIDTH = 132
_REFERENCE_SIDE_PIXELS = 800  # the frame's shorter side at a scale of 1


def fit_replay_speed(feed: ReplayFeed, game_seconds: float) -> bool:
    """Skip the gaps, and slow `feed` if it would then end before `game_seconds`. Return whether it slowed."""
    poll_times = feed.read_poll_times()
    max_speed = poll_times.covered_ms / 1000 / game_seconds
    is_slowed = bool(poll_times.gap_indices) and 0 < max_speed < feed.speed
    if is_slowed:
        feed.set_speed(max_speed)
    feed.skips_gaps = True
    return is_slowed


class TimeLapseOverlay:
    """The totals count the reported changes since the first frame, and so omit those within a gap."""

    def __init__(self, session: GameSession, colors: UiColors) -> None:
        self.counts = Counter[ChangeKind]()
        self.skipped_ms = 0
        self._session = session
        self._colors = colors
        self._timestamp_ms = session.roster.at
        self._image: Image.Image | None = None
        session.subscribe(self._apply_update)

    def draw_over(self, frames: Iterable[Pixels]) -> Iterator[Pixels]:
        """Yield a copy of each frame with the overlay at its top left, or right if the left is reserved."""
        for frame in frames:
            scale = min(frame.shape[:2]) / _REFERENCE_SIDE_PIXELS
            image = self._image = self._image or self._render_image(scale)
            height, width, _ = frame.shape
            pixel_ratio = width / self._session.camera.width
            left = min(round(_MARGIN_PIXELS * pixel_ratio), width - image.width)
            if self._session.display_options.reserved_edge == "left":
                left = width - image.width - left
            top = min(round(_TOP_PIXELS * pixel_ratio), height - image.height)
            pixels = frame.copy()
            region = pixels[top : top + image.height, left : left + image.width, :3]
            background = Image.fromarray(region)
            background.paste(image, mask=image)
            region[:] = np.asarray(background)
            yield pixels

    def _apply_update(self, update: Update) -> None:
        if update.catch_up:
            self.skipped_ms += max(0, update.roster.at - self._timestamp_ms)
        for change in update.changes:
            self.counts[change.kind] += change.count
        self._timestamp_ms = update.roster.at
        self._image = None

    def _render_image(self, scale: float) -> Image.Image:
        colors, counts = self._colors, self.counts
        painter = Painter((_WIDTH, _HEIGHT), scale)
        painter.draw_rect(Rect(0, 0, _WIDTH - 1, _HEIGHT - 1), (*colors.panel, 0.9), 14, colors.border)
        clock = format_utc_time(self._timestamp_ms, "%H:%M")
        painter.draw_text(clock, (_PADDING, 58), colors.text, 48, "mono")
        x = _PADDING + fonts.measure_text(clock, 48, "mono") + 16
        painter.draw_text(format_utc_time(self._timestamp_ms, "%d %b %Y, UTC"), (x, 36), colors.text, 18)
        note = (
            f"{format_duration(self.skipped_ms)} of gaps not counted"
            if self.skipped_ms
            else "totals since the start"
        )
        painter.draw_text(note, (x, 58), colors.muted, 16, max_width=_WIDTH - _PADDING - x, min_size=12)
        totals = (
            (counts["accepted"], "accepted", colors.pinned),
            (counts["rejected"] + counts["failed"], "not accepted", colors.error),
            (counts["joined"], "seats joined", colors.success),
        )
        for index, (count, label, color) in enumerate(totals):
            x = _PADDING + index * _COLUMN_WIDTH
            painter.draw_text(
                f"{count:,}", (x, 110), color, 32, "bold", max_width=_COLUMN_WIDTH - 12, min_size=12
            )
            painter.draw_text(label, (x, 133), colors.muted, 16)
        return painter.build_image()
