"""The panel registry, and the visibility and placement of panels."""

from collections.abc import Iterable
from typing import NamedTuple

from synapse2d.core.rect import Rect
from synapse2d.session.hud_layout import HudLayout, Insets
from synapse2d.theme import Theme
from synapse2d.ui.focus import ControlId
from synapse2d.ui.panels.agent_bounds import compute_subject_rect
from synapse2d.ui.panels.agent_details import AgentDetailsPanel, compute_details_rect
from synapse2d.ui.panels.agent_lists import LeaderboardDialog, SearchResultsDialog
from synapse2d.ui.panels.dialog import Dialog
from synapse2d.ui.panels.event_log import EventLogDialog
from synapse2d.ui.panels.event_ticker import EventTickerPanel
from synapse2d.ui.panels.follow_target import FollowTargetPanel
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.panels.job_progress import JobProgressPanel
from synapse2d.ui.panels.key_help import KeyHelpDialog
from synapse2d.ui.panels.latest_result import LatestResultPanel
from synapse2d.ui.panels.minimap import MinimapPanel
from synapse2d.ui.panels.offline_summary import OfflineSummaryPanel
from synapse2d.ui.panels.offscreen_indicators import (
    MAX_INDICATOR_COUNT,
    OffscreenIndicator,
    find_offscreen_pins,
)
from synapse2d.ui.panels.pinned_agents import PinnedAgentsDialog
from synapse2d.ui.panels.replay_timeline import ReplayTimelinePanel
from synapse2d.ui.panels.settings import SettingsDialog
from synapse2d.ui.panels.splash import SplashPanel
from synapse2d.ui.panels.swarm_status import SwarmStatusPanel
from synapse2d.ui.panels.toasts import ToastPanel
from synapse2d.ui.panels.toolbar import DialogButton, Toolbar, ZoomToolbar
from synapse2d.ui.panels.tooltip import ControlHint, Tooltip
from synapse2d.ui.play.gaze_answers import GazeAnswersPanel, ReplyPanel
from synapse2d.ui.play.hint_card import ExampleMarker, HintCard
from synapse2d.ui.play.journal import JournalDialog
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.panel import Panel
lazy from synapse2d.render.city.renderer import CityRenderer

_SUBJECT_PRIORITY = 100  # the rank of the selected or followed agent, and of toasts, among the panels
_MIN_GAZE_WIDTH_RATIO = 2  # of the selected agent's width; a narrower area would reduce the gaze's scale
_MIN_CITY_WIDTH = 160  # beside a dialog, for a followed agent to stay visible


class PanelSpec(NamedTuple):
    panel_class: type[HudPanel]
    priority: int  # lower values are placed first
    icon: str | None = None  # gives a dialog a toolbar button; the buttons are in table order
    key_action: str | None = None  # the KEY_BINDINGS action that the button's hint shows


PANEL_SPECS = (
    PanelSpec(SwarmStatusPanel, 10),
    PanelSpec(Toolbar, 20),
    PanelSpec(SearchResultsDialog, 30),
    PanelSpec(PinnedAgentsDialog, 50, "star", "toggle_pinned_agents"),
    PanelSpec(LeaderboardDialog, 40, "bar_chart", "toggle_leaderboard"),
    PanelSpec(JournalDialog, 55, "book", "toggle_journal"),
    PanelSpec(SettingsDialog, 60, "gear", "toggle_settings"),
    PanelSpec(KeyHelpDialog, 70, "help", "toggle_key_help"),
    PanelSpec(EventLogDialog, 75),
    PanelSpec(ReplyPanel, 105),
    PanelSpec(LatestResultPanel, 110),
    PanelSpec(GazeAnswersPanel, 112),
    PanelSpec(ReplayTimelinePanel, 115),
    PanelSpec(JobProgressPanel, 120),
    PanelSpec(OfflineSummaryPanel, 130),
    PanelSpec(HintCard, 135),
    PanelSpec(ZoomToolbar, 140),
    PanelSpec(MinimapPanel, 150),
    PanelSpec(FollowTargetPanel, 160),
    PanelSpec(EventTickerPanel, 170),
    PanelSpec(SplashPanel, 180),
    PanelSpec(ExampleMarker, 190),
)


class PanelManager:
    """Owns the panels of PANEL_SPECS, and the four kinds that have their own placement rules.

    Those are the agent details, the toasts, the tooltip and the off-screen indicators.
    """

    def __init__(self, state: UiState, renderer: CityRenderer, theme: Theme) -> None:
        self.state = state
        self.is_visible = True
        self.toast_area_size: tuple[float, float] | None = None  # set while another screen covers the city
        self.hud_layout = HudLayout()
        self.agent_details = AgentDetailsPanel(state, renderer, theme)
        self.tooltip = Tooltip(state, renderer, theme)
        self.toasts = ToastPanel(state, renderer, theme)
        self._indicators = [
            OffscreenIndicator(state, renderer, theme, index) for index in range(MAX_INDICATOR_COUNT)
        ]
        self._primary_panels: list[Panel] = []
        self._secondary_panels: list[Panel] = []
        for spec in sorted(PANEL_SPECS, key=lambda spec: spec.priority):
            group = self._primary_panels if spec.priority < _SUBJECT_PRIORITY else self._secondary_panels
            group.append(spec.panel_class(state, renderer, theme))
        self.panels: list[Panel] = [  # back to front
            *self._indicators,
            *self._secondary_panels,
            *self._primary_panels,
            self.agent_details,
            self.toasts,
            self.tooltip,
        ]
        self._panels_by_name = {panel.name: panel for panel in self.panels}
        self._splash = self._get_panel(SplashPanel)
        self._get_panel(Toolbar).dialog_buttons = [
            DialogButton(spec.panel_class.name, spec.icon, spec.key_action)
            for spec in PANEL_SPECS
            if spec.icon
        ]
        self._spacing = theme.spacing
        self._dialog_column_width = Dialog.width + theme.spacing.window_margin
        self._area = LayoutArea(1, 1, theme.spacing)
        self._static_rects: list[Rect] = []
        self._previous_selection: tuple[int | None, int | None] = None, None

    def set_visible(self, is_visible: bool) -> None:
        self.is_visible = is_visible

    def set_toast_area_size(self, size: tuple[float, float] | None) -> None:
        self.toast_area_size = size

    def show_splash(self) -> None:
        self._splash.start_timer()

    def dismiss_splash(self) -> None:
        self._splash.cancel_timer()

    def update_layout(self) -> HudLayout:
        """Place the panels. The result is the same object as long as its value is unchanged."""
        if self.toast_area_size:
            self._place_toasts_only(*self.toast_area_size)
        elif (layout := self._place_city_panels()) != self.hud_layout:
            self.hud_layout = layout
        return self.hud_layout

    def update_animated_panels(self, panels: Iterable[Panel]) -> None:
        self._area.occupied_rects = list(self._static_rects)
        for panel in panels:
            if panel.is_animated and panel.is_open:
                panel.update_animation(self._area)

    def resolve_dialog_overlap(self) -> None:
        """If the dialog would cover the selected or followed agent, keep whichever was requested last."""
        session = self.state.session
        selection = session.selection
        current_selection = selection.selected_token_id, selection.followed_token_id
        has_selection_changed = current_selection != self._previous_selection
        self._previous_selection = current_selection
        if not self.state.dialog:
            return
        area = self._create_city_area()
        if not self._dialog_overlaps_subject(area) or self._can_offset_camera(area):
            return
        if has_selection_changed:
            self.state.close_dialog()
        elif selection.selected_token_id is None:
            session.follow_agent(None)
        else:
            session.deselect_agent()
            self._previous_selection = selection.selected_token_id, selection.followed_token_id
            self.resolve_dialog_overlap()

    def find_control(self, control_id: ControlId | None) -> tuple[Panel, Control] | None:
        """Return None unless the control exists and its panel is open."""
        if control_id is None:
            return None
        panel_name, key = control_id
        panel = self._panels_by_name[panel_name]
        control = panel.find_control(key) if panel.is_open else None
        return (panel, control) if control else None

    def find_panel_at(self, x: float, y: float) -> Panel | None:
        candidates = (panel for panel in reversed(self.panels) if panel.is_open and panel.is_interactive)
        return next((panel for panel in candidates if panel.rect.contains_point(x, y)), None)

    def get_open_panels(self) -> list[Panel]:
        """Return the open panels in reading order, without the toasts and the tooltip."""
        panels = *self._primary_panels, self.agent_details, *self._secondary_panels, *self._indicators
        return [panel for panel in panels if panel.is_open]

    def get_tab_stops(self, panel_name: str | None = None) -> list[ControlId]:
        """Return the tab stops of the panel `panel_name`, or of all panels."""
        return [
            ControlId(panel.name, control.key)
            for panel in self.get_open_panels()
            if panel.is_interactive and panel_name in (None, panel.name)
            for control in panel.controls
            if control.action and control.is_tab_stop
        ]

    def _get_panel[T: Panel](self, panel_class: type[T]) -> T:
        return next(panel for panel in self.panels if isinstance(panel, panel_class))

    def _place_toasts_only(self, width: float, height: float) -> None:
        for panel in self.panels:
            if panel is not self.toasts:
                panel.is_open = False
                panel.finish_transition()
        self.state.focus.set_hovered_control(None)
        self.toasts.protected_rects = ()
        self._area = LayoutArea(width / self.state.scale, height / self.state.scale, self._spacing)
        self._place_panel(self.toasts)

    def _place_city_panels(self) -> HudLayout:
        state = self.state
        area = self._area = self._create_city_area()
        camera_width = area.width
        if self._dialog_overlaps_subject(area) and self._can_offset_camera(area):
            camera_width -= self._dialog_column_width
        state.set_subject_rect(compute_subject_rect(state, camera_width, area.height))
        self._place_static_panels()
        self._place_indicators()
        self._repair_focus()
        self.tooltip.control_hint = self._find_control_hint()
        self._place_panel(self.tooltip)
        self.update_animated_panels(self.panels)

        width, height = state.size
        insets = Insets((width - camera_width) * state.scale, (height - area.height) * state.scale)
        occluding_panels = (panel for panel in self.panels if panel.is_open and panel is not self.tooltip)
        return HudLayout(
            insets, tuple(panel.rect.scale(state.scale) for panel in occluding_panels), self.is_visible
        )

    def _place_static_panels(self) -> None:
        area = self._area
        self._place_panel(self.agent_details)
        for panel in self._primary_panels:
            self._place_panel(panel, occupies_area=True)
        if self.state.subject_rect:
            area.occupied_rects.append(self.state.subject_rect)
        protected_rects = list(area.occupied_rects)
        for panel in self._secondary_panels:
            self._place_panel(panel, occupies_area=True)
            if panel.is_open and isinstance(panel, GazeAnswersPanel | ReplyPanel):
                protected_rects.append(panel.rect)
        self.toasts.protected_rects = protected_rects
        self._place_panel(self.toasts, occupies_area=True)
        for panel in self._secondary_panels:
            if self.toasts.is_open and panel.rect.overlaps(self.toasts.rect):
                panel.is_open = False
        self._static_rects = list(area.occupied_rects)

    def _place_indicators(self) -> None:
        token_ids = iter(find_offscreen_pins(self.state, self._area) if self.is_visible else ())
        for indicator in self._indicators:
            indicator.token_id = next(token_ids, None)
            self._place_panel(indicator)

    def _place_panel(self, panel: Panel, *, occupies_area: bool = False) -> None:
        is_enabled = self.is_visible or panel is self.toasts
        rect = panel.compute_rect(self._area) if is_enabled and panel.should_open() else None
        panel.is_open = rect is not None
        if rect:
            panel.rect = rect
            if occupies_area:
                self._area.add_panel(panel.name, rect)

    def _create_city_area(self) -> LayoutArea:
        """Return the part of the window that the agent details do not cover."""
        width, height = self.state.size
        if self.is_visible and self.agent_details.should_open():
            details_rect = compute_details_rect(width, height)
            return LayoutArea(details_rect.x or width, details_rect.y or height, self._spacing)
        return LayoutArea(width, height, self._spacing)

    def _dialog_overlaps_subject(self, area: LayoutArea) -> bool:
        if not (self.state.dialog and self.is_visible):
            return False
        subject_rect = compute_subject_rect(self.state, area.width, area.height)
        dialog_column = Rect(
            area.width - self._dialog_column_width, 0, self._dialog_column_width, area.height
        )
        return subject_rect is not None and subject_rect.overlaps(dialog_column)

    def _can_offset_camera(self, area: LayoutArea) -> bool:
        """Return whether the camera can center the subject to the left of the dialog."""
        min_width: float = _MIN_CITY_WIDTH
        subject_rect = compute_subject_rect(self.state, area.width, area.height)
        if subject_rect and self.state.session.selection.selected_token_id is not None:
            min_width = max(min_width, _MIN_GAZE_WIDTH_RATIO * subject_rect.width)
        return area.width >= self._dialog_column_width + min_width

    def _repair_focus(self) -> None:
        """Move the hover and the focus off controls that no longer exist."""
        focus = self.state.focus
        if not self.find_control(focus.hovered_control):
            focus.set_hovered_control(None)
        if not focus.focused_control or self.find_control(focus.focused_control):
            return
        panel_name, _ = focus.focused_control
        panel = self._panels_by_name[panel_name]
        tab_stops = self.get_tab_stops(panel_name)
        if isinstance(panel, Dialog | OfflineSummaryPanel) and len(tab_stops) > 1:
            del tab_stops[0]  # the close button
        focus.set_focused_control(tab_stops[0] if tab_stops else None)
        if panel.is_open:
            panel.refresh_content(panel.rect.width, panel.max_height)

    def _find_control_hint(self) -> ControlHint | None:
        focus = self.state.focus
        found = self.find_control(focus.focused_control if focus.is_focus_visible else focus.hovered_control)
        if not found:
            return None
        panel, control = found
        has_visible_label = control.rect.width > control.rect.height
        is_toolbar = panel.role == "TOOLBAR"
        if (
            not control.hint
            or (focus.is_focus_visible and has_visible_label)
            or (is_toolbar and control.is_toggled)
        ):
            return None
        control_rect = panel.get_control_rect(control)
        return ControlHint(control.hint, control_rect, panel.rect if is_toolbar else control_rect)
