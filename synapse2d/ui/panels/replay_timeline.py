"""The timeline of a capture: pause, seek, speed, and marks for the events of the pinned agents."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial

from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.swarm import ChangeKind
from synapse2d.swarm.capture_index import Mark
from synapse2d.swarm.replay import ReplayFeed
from synapse2d.swarm.text import format_quantity, format_utc_time
from synapse2d.ui.formatting import EVENT_VERBS, get_event_color
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.state import REPLAY_SLIDER
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import ALIGN_CENTER, ALIGN_LEFT, LayoutArea
from synapse2d.ui.toolkit.stack_layout import HorizontalStack, VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

SPEEDS = 0.5, 1, 2, 5, 15, 60, 240
_MAX_WIDTH = 520
_HEIGHT = 88
_PADDING = 8
_BUTTON_SIZE = 28
_SPEED_WIDTH = 44
_TRACK_INSET = 18
_TRACK_Y = 56
_MARK_PITCH = 3  # nearer marks are drawn as one
_KEY_STEP_COUNT = 100  # arrow key presses from the start to the end
_PROGRESS_STEP_POLL_COUNT = 100  # the scan repaints the panel at this interval


class ReplayTimelinePanel(HudPanel):
    """The track is linear in polls, so a gap takes no space on it."""

    name = REPLAY_SLIDER.panel
    alignments = ALIGN_CENTER, ALIGN_LEFT
    is_top_anchored = False

    _marks_key: object = None
    _marks: Sequence[Mark] = ()  # in the order of their polls
    _columns_key: object = None
    _kinds_by_column: Mapping[float, ChangeKind] = frozendict()

    @property
    def _feed(self) -> ReplayFeed:
        assert isinstance(self.session.feed, ReplayFeed)
        return self.session.feed

    @property
    def _last_index(self) -> int:
        return max(len(self._feed.index.timestamps_ms) - 1, self._feed.poll_index)

    def should_open(self) -> bool:
        return isinstance(self.session.feed, ReplayFeed)

    def get_cache_key(self) -> object:
        feed = self._feed
        return (
            self.state.revision,
            feed.displayed_poll_index,
            feed.is_paused,
            feed.speed,
            self._get_scan_key(),
        )

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        self._feed.load_index()
        self.width = min(_MAX_WIDTH, area.inner_width)
        return super().compute_rect(area)

    def build_content(self, builder: WidgetBuilder) -> float:
        feed, marks = self._feed, self._list_marks()
        timestamps_ms, poll_index = feed.index.timestamps_ms, feed.displayed_poll_index
        timestamp_ms = timestamps_ms[poll_index] if poll_index < len(timestamps_ms) else feed.roster.at
        time_text = format_utc_time(timestamp_ms, "%d %b %H:%M:%S UTC")
        status = self._describe_status(marks)

        row = HorizontalStack(_PADDING, _PADDING, _BUTTON_SIZE, spacing=2)
        is_stopped = feed.is_paused or feed.has_ended
        play_name = "Play again" if feed.has_ended else "Play" if is_stopped else "Pause"
        for key, name, action, icon in (
            ("pause", play_name, self._toggle_pause, "play" if is_stopped else "pause"),
            ("previous", "Previous event of my agents", partial(self._seek_mark, -1), "previous"),
            ("next", "Next event of my agents", partial(self._seek_mark, 1), "next"),
        ):
            builder.add_icon_button(key, name, row.allocate_column(_BUTTON_SIZE), action, icon).hint = name
        time_rect = row.allocate_column(builder.width - 2 * _PADDING - 5 * (_BUTTON_SIZE + 2) - _SPEED_WIDTH)
        builder.canvas.add_text(
            time_text, time_rect.center_x, time_rect.center_y, self.colors.text, 14, "mono", align="center"
        )
        self._add_speed_buttons(builder, time_rect.right)
        self._add_track(builder, marks, f"Timeline: {time_text}. {status}")
        builder.add_note(status, VerticalStack(_TRACK_INSET, _TRACK_Y + 11, builder.width - 2 * _TRACK_INSET))
        return _HEIGHT

    def _add_speed_buttons(self, builder: WidgetBuilder, x: float) -> None:
        row = HorizontalStack(x, _PADDING, _BUTTON_SIZE, spacing=1)
        slower_rect, rect, faster_rect = map(row.allocate_column, (_BUTTON_SIZE, _SPEED_WIDTH, _BUTTON_SIZE))
        text = f"{self._feed.speed:g}×"
        builder.canvas.add_text(
            text,
            rect.center_x,
            rect.center_y,
            self.colors.real,
            face="bold",
            align="center",
            max_width=rect.width,
        )
        for name, step, icon, button_rect in (
            ("Slower", -1, "minus", slower_rect),
            ("Faster", 1, "plus", faster_rect),
        ):
            action = partial(self._step_speed, step)
            builder.add_icon_button(icon, f"{name}, now {text}", button_rect, action, icon).hint = name

    def _add_track(self, builder: WidgetBuilder, marks: Sequence[Mark], name: str) -> None:
        canvas, colors, feed = builder.canvas, self.colors, self._feed
        track = Rect(_TRACK_INSET, _TRACK_Y - 2, builder.width - 2 * _TRACK_INSET, 4)
        last_index = max(1, self._last_index)

        def get_x(poll_index: float) -> float:
            return track.x + track.width * min(1, poll_index / last_index)

        def seek_to(x: float, _y: float) -> None:
            feed.seek_poll(round(clamp((x - track.x) / track.width) * last_index))
            self.state.invalidate()

        def step_position(step: int) -> None:
            feed.seek_poll(feed.displayed_poll_index + step * max(1, last_index // _KEY_STEP_COUNT))

        thumb_x = get_x(feed.displayed_poll_index)
        canvas.add_rect(track, colors.border, radius=2)
        canvas.add_rect(track._replace(width=thumb_x - track.x), colors.real, radius=2)
        for poll_index in feed.index.gap_indices:
            x = get_x(poll_index - 0.5)
            canvas.add_rect(Rect(x - 3, track.y - 1, 6, track.height + 2), colors.panel)
            for offset in -3, 3:
                canvas.add_line(x + offset - 2, _TRACK_Y + 5, x + offset + 2, _TRACK_Y - 5, colors.muted, 1.4)
        if self._columns_key != (key := (self._marks_key, track)):
            self._columns_key = key
            # Any other event hides an acceptance at the same position.
            ordered_marks = sorted(marks, key=lambda mark: mark.kind != "accepted")
            self._kinds_by_column = {
                get_x(mark.poll_index) // _MARK_PITCH: mark.kind for mark in ordered_marks
            }
        for column, kind in self._kinds_by_column.items():
            height = 6 if kind == "accepted" else 11  # so that color is not the only difference
            rect = Rect(column * _MARK_PITCH, track.y - 3 - height, 2, height)
            canvas.add_rect(rect, get_event_color(kind, colors))
        canvas.add_circle(thumb_x, _TRACK_Y, 7, colors.text, border=colors.panel, thickness=2)
        rect = Rect(track.x - 10, _TRACK_Y - 18, track.width + 20, 28)
        builder.add_control(
            Control(
                REPLAY_SLIDER.key,
                name,
                rect,
                "SLIDER",
                self._activate_slider,
                on_adjust=step_position,
                on_drag=seek_to,
            )
        )

    def _describe_status(self, marks: Sequence[Mark]) -> str:
        feed = self._feed
        if not feed.index.is_complete:
            return "Reading the capture…"
        state = "Ended" if feed.has_ended else "Paused" if feed.is_paused else "Replay"
        start, end = (bisect_left(marks, (feed.displayed_poll_index + offset,)) for offset in (0, 1))
        events = [
            f"{self.state.get_display_name(mark.token_id)} {EVENT_VERBS[mark.kind]}"
            for mark in marks[start:end]
        ]
        if events:
            return f"{state} · {', '.join(dict.fromkeys(events))}"
        summary = (
            f"{format_quantity(len(marks), 'event')} of my agents"
            if self.state.pins
            else "pin agents to mark their events"
        )
        return f"{state} · {summary} · {get_key_label('focus_replay')}, then ← → and Space"

    def _get_scan_key(self) -> tuple[bool, int]:
        index = self._feed.index
        return index.is_complete, len(index.timestamps_ms) // _PROGRESS_STEP_POLL_COUNT

    def _list_marks(self) -> Sequence[Mark]:
        token_ids = self.session.pinned_token_ids
        if self._marks_key != (key := (token_ids, self._get_scan_key())):
            self._marks_key = key
            marks_by_token_id = self._feed.index.marks_by_token_id
            self._marks = sorted(
                mark for token_id in token_ids for mark in marks_by_token_id.get(token_id, ())
            )
        return self._marks

    def _toggle_pause(self) -> None:
        feed = self._feed
        if feed.has_ended:
            feed.seek_poll(0)
            feed.set_paused(False)
        else:
            feed.set_paused(not feed.is_paused)

    def _activate_slider(self) -> None:
        if self.focus.is_focus_visible:  # a click only seeks
            self._toggle_pause()

    def _step_speed(self, step: int) -> None:
        feed = self._feed
        candidates = [speed for speed in SPEEDS[::step] if (speed - feed.speed) * step > 0]
        if candidates:
            feed.set_speed(candidates[0])

    def _seek_mark(self, step: int) -> None:
        feed = self._feed
        indices = (mark.poll_index for mark in self._list_marks()[::step])
        poll_index = next(
            (index for index in indices if (index - feed.displayed_poll_index) * step > 0), None
        )
        if poll_index is None:
            self.state.show_toast(
                f"Your agents have no {'later' if step > 0 else 'earlier'} event in this capture."
            )
        else:
            feed.seek_poll(poll_index)
