"""The window's panels. Unless a case says otherwise, its figure is the HUD's slowest frame."""

import gc
import statistics
import time
from functools import partial

from synapse2d.storage.profile import Profile
from synapse2d.swarm import Feed, open_feed
from synapse2d.swarm.replay import ReplayFeed
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui import actions
from synapse2d.ui.focus import ControlId
from synapse2d.ui.state import (
    EVENT_LOG_DIALOG,
    JOURNAL_DIALOG,
    NICKNAME_FIELD,
    PINNED_AGENTS_DIALOG,
    REPLAY_SLIDER,
)
from tools.bench.features.inputs import Inputs, Timings
from tools.bench.hud_harness import FRAME_SECONDS, FrameAction, HudHarness, run_once
from tools.bench.measurement import measure_cpu_ms
lazy from synapse2d.app.screens.arena import ArenaScreen, MatchOptions

_FRAME_COUNT = 30
_WARM_UP_FRAME_COUNT = 150  # the HUD preloads its glyphs meanwhile
_DIALOG_POSITION = 1200, 300
_SEEK_FRACTIONS = 0.93, 0.11, 0.57, 0.35, 0.79
_ARENA_FRAME_COUNT = 600


class _Window(HudHarness):
    def __init__(self, feed: Feed) -> None:
        super().__init__(feed, Profile.load())
        self.state = self.hud.state
        self.renderer.preload()
        self.measure_frames(_WARM_UP_FRAME_COUNT, lambda _: None)
        gc.freeze()  # as the game does

    def measure_worst_ms(self, action: FrameAction) -> float:
        _, hud_ms = self.measure_frames(_FRAME_COUNT, action)
        return max(hud_ms)

    def measure_opening(self, dialog_name: str) -> float:
        return self.measure_worst_ms(run_once(self.state.open_dialog, dialog_name))

    def measure_scrolling(self) -> float:
        return self.measure_worst_ms(lambda _: self.hud.on_mouse_scroll(*_DIALOG_POSITION, -1))

    def measure_click(self, panel_name: str, key: str) -> float:
        found = self.hud.panel_manager.find_control(ControlId(panel_name, key))
        assert found, f"The panel {panel_name} has no control {key}."
        _, control = found
        return self.measure_worst_ms(run_once(lambda: (control.action(), self.state.invalidate())))


def measure_panels(inputs: Inputs) -> Timings:
    yield from _measure_lists(_Window(open_feed(inputs.demo_source)))
    window = _Window(open_feed(str(inputs.response_path)))
    yield from _measure_history(window, inputs.pinned_token_ids[0])
    yield from _measure_journal(window)
    yield "played arena: mean frame", _measure_played_arena(window, inputs.size.arena_player_count)
    yield from _measure_replay(str(inputs.capture_path))


def _measure_lists(window: _Window) -> Timings:
    _, hud_ms = window.measure_frames(10 * _FRAME_COUNT, lambda _: None)
    yield "pins with no dialog: mean frame", statistics.mean(hud_ms)
    yield "My agents: opening", window.measure_opening(PINNED_AGENTS_DIALOG)
    yield "My agents: scrolling", window.measure_scrolling()
    yield "event log: opening", window.measure_opening(EVENT_LOG_DIALOG)
    yield "event log: scrolling", window.measure_scrolling()
    yield "away card: opening", window.measure_worst_ms(run_once(actions.open_away_card, window.state))


def _measure_history(window: _Window, token_id: int) -> Timings:
    yield "dossier: opening", window.measure_worst_ms(run_once(window.session.select_agent, token_id))
    yield "history: 24 hours", window.measure_click(NICKNAME_FIELD.panel, "tab History")
    yield "history: 30 days", window.measure_click(NICKNAME_FIELD.panel, "30d")
    window.session.deselect_agent()


def _measure_journal(window: _Window) -> Timings:
    yield "journal: opening", window.measure_opening(JOURNAL_DIALOG)
    for tab_name in "Moments", "Agents", "Looks", "Hats":
        yield f"journal: {tab_name}", window.measure_click(JOURNAL_DIALOG, f"tab {tab_name}")
        yield f"journal: scrolling {tab_name}", window.measure_scrolling()


def _measure_played_arena(window: _Window, player_count: int) -> float:
    options = MatchOptions(is_played=True, player_count=player_count)
    screen = ArenaScreen(
        window.ctx, window.session, DEFAULT_THEME, options, window.state.profile, lambda _kind: None
    )

    def play_frames() -> None:
        for _ in range(_ARENA_FRAME_COUNT):
            screen.update(FRAME_SECONDS)
            screen.draw(window.target)
            window.ctx.finish()

    cpu_ms = measure_cpu_ms(play_frames)
    screen.close()
    return cpu_ms / _ARENA_FRAME_COUNT


def _measure_replay(source: str) -> Timings:
    feed = open_feed(source, wait=False)
    assert isinstance(feed, ReplayFeed)

    def load_index() -> None:
        feed.load_index()
        while not feed.index.is_complete:
            time.sleep(0.1)

    def seek_poll(poll_index: int) -> None:
        feed.seek_poll(poll_index)
        while feed.poll_index != poll_index:
            window.measure_frames(1, lambda _: None)

    yield "timeline: reading the capture, on a thread", measure_cpu_ms(load_index)
    window = _Window(feed)
    yield "timeline: repainting", window.measure_worst_ms(lambda _: window.state.invalidate())
    last_index = len(feed.index.timestamps_ms) - 1
    seeks = (partial(seek_poll, round(fraction * last_index)) for fraction in _SEEK_FRACTIONS)
    yield "timeline: a whole seek", statistics.mean(map(measure_cpu_ms, seeks))
    yield "timeline: next event", window.measure_click(REPLAY_SLIDER.panel, "next")
    feed.close()
