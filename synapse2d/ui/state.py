"""The state that the panels share. Other modules read its attributes and change them through methods."""

from collections.abc import Mapping

from synapse2d.core.rect import Rect
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.play.controller import PlayController
from synapse2d.session.game_session import GameSession
from synapse2d.storage.pin_repository import Pin
from synapse2d.storage.profile import MAX_NICKNAME_LENGTH, Profile
from synapse2d.swarm import Update
from synapse2d.swarm.text import find_wallet_address, format_quantity
from synapse2d.ui.away_card_state import AwayCardState
from synapse2d.ui.dossier_state import DossierState
from synapse2d.ui.focus import ControlId, FocusState
from synapse2d.ui.formatting import format_agent_name
from synapse2d.ui.image_cache import ImageCache
from synapse2d.ui.search_state import SearchState
from synapse2d.ui.ticker_state import TickerState
from synapse2d.ui.toast_queue import ToastQueue
from synapse2d.ui.toolkit.text_field import MASK_CHARACTER, TextField
from synapse2d.ui.window_services import WindowServices

RESULTS_DIALOG = "Results"
LEADERBOARD_DIALOG = "Leaderboard"
PINNED_AGENTS_DIALOG = "My agents"
SETTINGS_DIALOG = "Settings"
KEY_HELP_DIALOG = "Keys"
EVENT_LOG_DIALOG = "Event log"
JOURNAL_DIALOG = "Journal"
TICKER_PANEL = "Events"
AWAY_CARD_PANEL = "While you were away"

SEARCH_FIELD = ControlId("Toolbar", "search")
NICKNAME_FIELD = ControlId("Dossier", "nickname")
REPLAY_SLIDER = ControlId("Replay", "position")
RENAME_BUTTON = ControlId("Dossier", "rename")


class UiState:
    def __init__(
        self, session: GameSession, profile: Profile, monitor: SwarmMonitor, window_services: WindowServices
    ) -> None:
        self.session = session
        self.profile = profile
        self.monitor = monitor
        self.window_services = window_services

        self.focus = FocusState()
        self.search = SearchState(self._on_query_edit)
        self.ticker = TickerState(session.roster)
        self.toasts = ToastQueue()
        self.images = ImageCache()
        self.play = PlayController(session, profile, self.show_simulated_toast)
        self.dossier = DossierState()
        self.away_card = AwayCardState(monitor)
        self.nickname_field = TextField(max_length=MAX_NICKNAME_LENGTH)

        self.origin = session.feed.origin
        self.revision = 0  # incremented whenever a panel may need repainting
        self.time = 0.0  # seconds since the UI was created
        self.scale = 1.0  # logical pixels per UI unit
        self.size = 1.0, 1.0  # of the window, in UI units
        self.subject_rect: Rect | None = None  # reserved for the selected or followed agent
        self.dialog: str | None = None  # at most one dialog is open
        self.is_log_filtered = False  # the event log lists only the pinned agents
        self.renaming_token_id: int | None = None
        self.job_followed_token_id: int | None = None  # the tracked job's assignee at the last check
        self._reports_key: object = None
        self._play_revision = 0

        profile.subscribe(self._apply_filter)
        self._apply_filter()

    @property
    def is_demo(self) -> bool:
        return self.origin.kind == "demo"

    @property
    def pins(self) -> Mapping[int, Pin]:
        return self.profile.get_pins(self.origin)

    @property
    def target_token_id(self) -> int | None:
        """The agent to which a key's action applies."""
        selection = self.session.selection
        candidates = (
            selection.selected_token_id,
            self.focus.focused_token_id,
            selection.followed_token_id,
            selection.hovered_token_id,
        )
        return next((token_id for token_id in candidates if token_id in self.session.roster.agents), None)

    def get_display_name(self, token_id: int) -> str:
        return format_agent_name(self.session, token_id)

    def invalidate(self) -> None:
        self.revision += 1

    def advance_time(self, dt: float) -> None:
        self.time += dt
        if self.images.start_frame():
            self.invalidate()

    def update_play(self) -> None:
        self.play.update()
        if self.play.revision != self._play_revision:
            self._play_revision = self.play.revision
            self.invalidate()

    def refresh_origin(self) -> None:
        """The feed's origin can change without an update, as when a poll fails."""
        if (origin := self.session.feed.origin) != self.origin:
            self.origin = origin
            self.invalidate()

    def refresh_reports(self) -> None:
        """Health, job graphs and history also change without an update."""
        reports = self.session.feed.reports
        key = reports, reports.revision, self.monitor.history.revision
        self.monitor.apply_reports()
        if key != self._reports_key:
            self._reports_key = key
            self.away_card.apply_health(self.monitor.health.get_all())
            self.invalidate()

    def set_log_filter(self, is_filtered: bool) -> None:
        self.is_log_filtered = is_filtered

    def apply_update(self, update: Update) -> None:
        if update.fresh_start:
            self.away_card.reset()
        self.refresh_origin()
        self.play.apply_update(update)
        self.ticker.apply_update(update, self.session.time)
        self._apply_filter()

    def set_viewport(self, width_pixels: float, height_pixels: float, scale: float) -> None:
        self.scale = scale
        self.size = width_pixels / scale, height_pixels / scale

    def set_subject_rect(self, rect: Rect | None) -> None:
        self.subject_rect = rect

    def set_job_followed_agent(self, token_id: int | None) -> None:
        self.job_followed_token_id = token_id

    def focus_agent(self, token_id: int | None) -> None:
        """Give an agent the keyboard focus, which also hovers it."""
        self.focus.set_focused_agent(token_id)
        self.session.selection.set_hovered(token_id)

    def show_toast(self, text: str) -> None:
        self.toasts.add_toast(text, self.time, "info")
        self.invalidate()

    def show_simulated_toast(self, text: str) -> None:
        """Show a toast about play, in the color of simulated content."""
        self.toasts.add_toast(text, self.time, "simulated")
        self.invalidate()

    def show_warning(self, text: str) -> None:
        self.toasts.add_toast(text, self.time, "warning")
        self.invalidate()

    def open_dialog(self, name: str) -> None:
        if name == RESULTS_DIALOG:
            self.focus.set_focused_control(SEARCH_FIELD)
        else:
            self.search.query_field.set_text()
            self.focus.set_focused_control(ControlId(name, ""))  # the next layout resolves it to a control
        self.dialog = name
        self._update_results()

    def close_dialog(self) -> None:
        self.search.query_field.set_text()
        self.focus.set_focused_control(None)
        self.dialog = None
        self._update_results()

    def toggle_dialog(self, name: str) -> None:
        if self.dialog == name:
            self.close_dialog()
        else:
            self.open_dialog(name)

    def toggle_filter(self, filter_name: str) -> None:
        self.search.toggle_filter(filter_name)
        self.dialog = RESULTS_DIALOG if self.search.filter_name else None
        self._apply_filter()

    def move_highlight(self, step: int) -> None:
        self.dialog = RESULTS_DIALOG
        self.search.move_highlight(step)

    def open_nickname_editor(self, token_id: int) -> None:
        self.renaming_token_id = token_id
        self.nickname_field.set_text(self.session.nicknames.get(token_id, ""))
        self.focus.set_focused_control(NICKNAME_FIELD)

    def close_nickname_editor(self) -> None:
        self.nickname_field.set_text()
        self.focus.set_focused_control(RENAME_BUTTON)
        self.invalidate()

    def _apply_filter(self) -> None:
        self.search.update_filter_matches(self.session.roster, self.pins)
        self.session.selection.set_highlighted(self.search.filtered_token_ids)
        self._update_results()

    def _update_results(self) -> None:
        camera = self.session.camera
        self.search.update_places(self.session.world.city, (camera.x, camera.y))
        self.search.update_results(self.session.roster, self.pins, self.profile.get_nicknames(self.origin))
        self.invalidate()

    def _on_query_edit(self) -> None:
        self.dialog = RESULTS_DIALOG
        self.search.reset_highlight()
        if address := find_wallet_address(self.search.query_field.text):
            # The mask matches no agent; with an empty query, Enter would select an unrelated pinned agent.
            self.search.query_field.set_text(MASK_CHARACTER * len(address))
            self._pin_wallet_seats(address)
        self._update_results()

    def _pin_wallet_seats(self, address: str) -> None:
        feed = self.session.feed
        is_fallback_data = self.origin.kind == "cached" or (self.is_demo and self.origin.notice)
        if token_ids := feed.seats_of(address):
            self.profile.pin_agents(self.origin, self.session.roster, token_ids)
            self.open_dialog(PINNED_AGENTS_DIALOG)
            self.focus.set_focused_control(
                ControlId(PINNED_AGENTS_DIALOG, str(token_ids[0])), is_visible=True
            )
            self.show_toast(f"Pinned {format_quantity(len(token_ids), 'seat')}. The address is not kept.")
        elif feed.lists_owners:
            self.show_warning("The swarm lists no seat for that wallet.")
        elif is_fallback_data:
            self.show_warning("No owners are known yet. Paste the wallet again when the swarm is live.")
        else:
            self.show_warning("This source lists no owners, so it cannot find a wallet's seats.")
