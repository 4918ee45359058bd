"""The arena screen: runs watched and played matches, draws them, and routes input."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

lazy from arcade.gl import Context, Framebuffer
lazy from pyglet.window import mouse

from synapse2d.app.arena_steering import ArenaSteering
from synapse2d.app.screens.screen import MIN_DRAWABLE_SIDE_PIXELS, Cursor, Screen
from synapse2d.arena import (
    API_KEY_VARIABLE,
    DEFAULT_MATCH_SECONDS,
    DEFAULT_PLAYER_COUNT,
    DIFFICULTIES,
    STEERED_INDEX,
    DifficultyName,
    Match,
    MatchRunner,
    PlayerInput,
    create_decider,
    select_players,
)
from synapse2d.audio.arena_sounds import ArenaSounds
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.render.arena.layout import compute_arena_layout
from synapse2d.render.arena.match_view import MatchView
from synapse2d.render.arena.renderer import ArenaRenderer
from synapse2d.session.game_session import GameSession
from synapse2d.storage.arena_scores import ArenaScores, ScoreCategory
from synapse2d.storage.pin_matching import get_swarm_name
from synapse2d.storage.profile import Profile
from synapse2d.theme import Theme
from synapse2d.ui.arena.decision_table import get_row_key
from synapse2d.ui.arena.panels import ArenaPanels
from synapse2d.ui.arena.state import ArenaState, PlayerRecord
from synapse2d.ui.key_bindings import find_action
from synapse2d.ui.toolkit.control import Action, Control
from synapse2d.ui.toolkit.panel_group import PanelGroup

_ROW_OFFSETS = frozendict(
    select_previous_row=-1,
    select_next_row=1,
    select_previous_page=-8,
    select_next_page=8,
    select_first_row=-99,
    select_last_row=99,
)


@dataclass(frozen=True, kw_only=True)
class MatchOptions:
    focus_token_id: int | None = None  # this agent takes part, and its row starts selected
    is_played: bool = False
    steered_token_id: int | None = None  # by default the first pin, or else the focused agent
    difficulty: DifficultyName | None = None  # by default the last one played
    player_count: int = DEFAULT_PLAYER_COUNT
    decider_url: str | None = None
    duration_seconds: float = DEFAULT_MATCH_SECONDS
    seed: int = 0


class ArenaScreen(Screen):
    def __init__(
        self,
        ctx: Context,
        session: GameSession,
        theme: Theme,
        options: MatchOptions,
        profile: Profile,
        play_chime: Callable[[str], None],
    ) -> None:
        self.winner_token_id: int | None = None  # of the last match that ran to its end
        self._ctx = ctx
        self._session = session
        self._theme = theme
        self._options = options
        self._profile = profile
        self._scores = ArenaScores(profile)
        self._play_chime = play_chime
        self._size = session.camera.width, session.camera.height
        self._has_left = False
        self._steering = ArenaSteering()
        self._renderer = ArenaRenderer(ctx, theme)
        self._panel_group = PanelGroup(ctx, theme)
        self._action_handlers: dict[str, Action] = {
            "leave_arena": self.leave_arena,
            "confirm_result": self._confirm_result,
            "restart_match": self.restart_match,
            "toggle_pause": self.toggle_pause,
            "toggle_play_pause": self.toggle_pause,
            "boost": self._request_boost,
            "play_match": partial(self.restart_match, is_played=True),
            "watch_match": partial(self.restart_match, is_played=False),
            **{f"play_{name}": partial(self.restart_match, difficulty=name) for name in DIFFICULTIES},
            **{action: partial(self._move_selection, offset) for action, offset in _ROW_OFFSETS.items()},
        }
        self._start_match()

    @property
    def match(self) -> Match:
        return self.state.match

    @property
    def is_paused(self) -> bool:
        return self.state.runner.is_paused

    @property
    def is_finished(self) -> bool:
        return self._has_left

    @property
    def selected_token_id(self) -> int | None:
        index = self.state.selected_index
        return None if index is None else self.match.token_ids[index]

    @property
    def origin_mark(self) -> str | None:
        """A match of demo agents keeps the demo's mark, even if the live feed arrives during it."""
        origin = self._match_origin if self._match_origin.kind == "demo" else self._session.feed.origin
        return origin.mark

    @property
    def cursor(self) -> Cursor:
        return "hand" if self._panel_group.focus.hovered_control else "default"

    @property
    def focused_control_key(self) -> str:
        index = self.state.selected_index
        return "Match:title" if index is None or self.match.player_input else get_row_key(index)

    @property
    def toast_area_size(self) -> tuple[float, float]:
        layout = self.layout
        return layout.main_rect.width * layout.zoom, layout.footer_rect.y * layout.zoom

    def get_accessible_controls(self) -> list[Control]:
        self._update_panels()
        return self._panel_group.get_accessible_controls(self.layout.zoom)

    def toggle_pause(self) -> None:
        self.state.runner.toggle_pause()

    def restart_match(
        self, *, is_played: bool | None = None, difficulty: DifficultyName | None = None
    ) -> None:
        """Start a match with the next seed. An argument of None keeps the current value."""
        options = self._options
        self.state.runner.close()
        self._options = replace(
            options,
            seed=options.seed + 1,
            is_played=options.is_played if is_played is None else is_played,
            difficulty=difficulty or options.difficulty,
        )
        self._start_match()

    def leave_arena(self) -> None:
        self.state.runner.close()
        self._has_left = True

    def close(self) -> None:
        self.leave_arena()
        self._renderer.release()

    def resize(self, width: float, height: float, pixel_ratio: float = 1.0) -> None:
        """`pixel_ratio` is unused, since the renderer derives it from its target."""
        self._size = width, height
        shows_table = self.match.player_input is None
        self.layout = compute_arena_layout(
            *self._size, self.match.playfield, self._theme, shows_table=shows_table
        )
        self._update_panels()

    def update(self, dt: float) -> None:
        if self._has_left:
            return
        match, state = self.match, self.state
        was_over = match.over
        if match.player_input:
            match.player_input.set_heading(
                self._steering.compute_heading(complex(match.position[STEERED_INDEX]))
            )
        state.runner.advance(dt, state.bodies.record_step)
        if not was_over:
            self._view.update(dt, self.layout, state.selected_index, self._session.display_options)
            if match.player_input:
                self._sounds.update()
            if match.over:
                self._record_result()
        self._update_panels()

    def draw(self, target: Framebuffer) -> None:
        if min(*target.size, *self._size) < MIN_DRAWABLE_SIDE_PIXELS:
            target.clear(color_normalized=(*self._theme.world.background, 1.0))
            return
        layout, panels = self.layout, self._panels
        reduced_motion = self._session.display_options.reduced_motion
        self._update_panels()
        self._renderer.draw_background(target, layout, self.match.playfield)
        if not panels.shows_scoreboard:
            self._view.draw_match(target, layout, self.state.selected_index, reduced_motion=reduced_motion)
        self._panel_group.draw(target, target.width / layout.width)
        if panels.shows_scoreboard:
            self._view.draw_podium(
                target, layout, *panels.scoreboard.get_podium(), reduced_motion=reduced_motion
            )

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        action = find_action(symbol, modifiers, "played_arena" if self.match.player_input else "arena")
        self._steering.press_key(symbol, action)
        if action is not None and action in self._action_handlers:
            self._action_handlers[action]()

    def on_key_release(self, symbol: int) -> None:
        self._steering.release_key(symbol)

    def on_focus_lost(self) -> None:
        self._steering.release_all()
        if self.match.player_input and not self.is_paused:
            self.toggle_pause()

    def on_mouse_motion(self, x: float, y: float, distance: float) -> None:
        x, y = self._convert_to_layout_units(x, y)
        self._panel_group.pointer.update_hover(x, y)
        self._steering.move_pointer(self.layout.screen_to_field(x, y))

    def on_mouse_leave(self) -> None:
        self._panel_group.focus.set_hovered_control(None)

    def on_mouse_press(self, x: float, y: float, button: int) -> None:
        x, y = self._convert_to_layout_units(x, y)
        pointer = self._panel_group.pointer
        hit = pointer.update_hover(x, y)
        pointer.start_press(hit, x, y, is_primary=button == mouse.LEFT)
        if hit:
            return
        if not self.match.player_input:
            self._panels.table.toggle_row(self.state.bodies.pick_player(self.layout, x, y))
        elif self.is_paused:
            self.toggle_pause()
        else:
            self._request_boost()

    def on_mouse_drag(self, x: float, y: float) -> None:
        if not self._panel_group.pointer.handle_drag(*self._convert_to_layout_units(x, y)):
            self.on_mouse_motion(x, y, 0)

    def on_mouse_release(self, x: float, y: float, button: int) -> None:
        self._panel_group.pointer.handle_release(*self._convert_to_layout_units(x, y))

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._panel_group.pointer.handle_scroll(*self._convert_to_layout_units(x, y), scroll_y)

    def _convert_to_layout_units(self, x: float, y: float) -> tuple[float, float]:
        return x / self.layout.zoom, y / self.layout.zoom

    def _start_match(self) -> None:
        session, options = self._session, self._options
        self._match_origin = session.feed.origin
        focus_token_id = self._choose_steered_agent() if options.is_played else options.focus_token_id
        token_ids = select_players(
            session.roster,
            session.world.get_arcade_players(),
            player_count=options.player_count,
            focus_token_id=focus_token_id,
            pinned_token_ids=session.pinned_token_ids,
            seed=options.seed,
        )
        record = None
        if options.is_played:
            difficulty = self._choose_difficulty()
            record = PlayerRecord(
                difficulty, self._scores.get_best_score(self._get_score_category(difficulty))
            )
        match = Match(
            token_ids,
            seed=options.seed,
            seconds=options.duration_seconds,
            decider=create_decider(options.decider_url, os.environ.get(API_KEY_VARIABLE), time.monotonic),
            player_input=PlayerInput(record.difficulty) if record else None,
        )
        runner = MatchRunner(match)
        names = [self._get_player_name(token_id) for token_id in token_ids]
        bodies = BodyRenderData(match, names, self._session.hats)
        self.state = ArenaState(runner, bodies, self._action_handlers, record)
        if record or token_ids[0] == focus_token_id:
            self.state.select_player(0)
        self._view = MatchView(self._renderer, runner, bodies, self._theme)
        self._sounds = ArenaSounds(runner, self._play_chime)
        self._panels = ArenaPanels(self._ctx, self._panel_group.focus, self._theme, self.state)
        self.resize(*self._size)

    def _choose_steered_agent(self) -> int | None:
        options = self._options
        candidates = (
            options.steered_token_id,
            *self._profile.get_pins(self._match_origin),
            options.focus_token_id,
        )
        return next((token_id for token_id in candidates if token_id in self._session.roster.agents), None)

    def _choose_difficulty(self) -> DifficultyName:
        name = self._options.difficulty or self._scores.last_difficulty
        return cast(DifficultyName, name) if name in DIFFICULTIES else "easy"

    def _get_score_category(self, difficulty: DifficultyName) -> ScoreCategory:
        swarm = get_swarm_name(self._match_origin)
        return ScoreCategory(swarm, difficulty, self._options.player_count, self._options.duration_seconds)

    def _get_player_name(self, token_id: int) -> str:
        session = self._session
        if nickname := session.nicknames.get(token_id):
            return nickname
        if session.display_options.label_mode == "token":
            return f"seat:{token_id}"
        return session.roster.agents[token_id].label

    def _record_result(self) -> None:
        session, winner = self._session, self.match.winner
        is_same_swarm = (self._match_origin.kind == "demo") == (session.feed.origin.kind == "demo")
        self.winner_token_id = winner if is_same_swarm and winner in session.roster.agents else None
        if record := self.state.player_record:
            score = int(self.match.score[STEERED_INDEX])
            self._scores.record_score(self._get_score_category(record.difficulty), score)

    def _confirm_result(self) -> None:
        """After a played match, play again. After a watched one, return to the city."""
        if self.match.over and self.match.player_input:
            self.restart_match()
        elif self.match.over:
            self.leave_arena()

    def _request_boost(self) -> None:
        if self.match.player_input and not (self.is_paused or self.state.runner.countdown_number):
            self.match.player_input.request_boost(self.match.time)

    def _move_selection(self, offset: int) -> None:
        self._panels.table.move_selection(offset)

    def _update_panels(self) -> None:
        if min(self._size) >= MIN_DRAWABLE_SIDE_PIXELS:
            self.state.set_origin_mark(self.origin_mark)
            self._panel_group.show_panels(self._panels.list_placements(self.layout))
