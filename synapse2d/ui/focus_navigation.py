"""Moves the keyboard focus among controls, and among the agents in view."""

from synapse2d.play.viewport import CHEST_HEIGHT, find_unoccluded_rows
from synapse2d.session.picking import list_visible_agents
from synapse2d.ui.focus import ControlId
from synapse2d.ui.panel_manager import PanelManager
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.panel import Panel

_SCROLL_UNITS_PER_STEP = 60


class FocusNavigator:
    """Each `step` is 1 for forward or -1 for backward."""

    def __init__(self, state: UiState, panel_manager: PanelManager) -> None:
        self._state = state
        self._panel_manager = panel_manager
        self._agent_order: list[int] = []

    def cycle_focus(self, step: int) -> None:
        """Focus the next tab stop, or the next agent if no control, dialog or details panel is active."""
        focused_control = self._state.focus.focused_control
        tab_stops = self._panel_manager.get_tab_stops()
        details = self._panel_manager.agent_details
        panel_name = self._state.dialog or (details.name if details.is_open else None)
        if focused_control in tab_stops:
            self._focus_control(tab_stops[(tab_stops.index(focused_control) + step) % len(tab_stops)])
        elif panel_name or focused_control:
            candidates = [stop for stop in tab_stops if stop.panel == panel_name] or tab_stops
            self._focus_control(next(iter(candidates), None))
        else:
            self._cycle_agents(step)

    def toggle_panel_focus(self) -> None:
        """Move the focus from the panels to the city, or from the city to the first tab stop."""
        self._panel_manager.set_visible(True)
        self._state.focus_agent(None)
        first_stop = next(iter(self._panel_manager.get_tab_stops()), None)
        self._focus_control(None if self._state.focus.focused_control else first_stop)

    def move_within_panel(self, panel: Panel, control: Control, step: int) -> None:
        """Focus the neighbor of `control`, without wrapping. If `panel` has only one stop, scroll it."""
        if control.is_list_row:
            stops = [ControlId(panel.name, row.key) for row in panel.controls if row.is_list_row]
        else:
            stops = self._panel_manager.get_tab_stops(panel.name)
        control_id = ControlId(panel.name, control.key)
        if len(stops) == 1:
            panel.scroll_by(_SCROLL_UNITS_PER_STEP * step)
        elif control_id in stops:
            index = min(len(stops) - 1, max(0, stops.index(control_id) + step))
            self._focus_control(stops[index])

    def _focus_control(self, control_id: ControlId | None) -> None:
        self._state.focus.set_focused_control(control_id, is_visible=True)
        if found := self._panel_manager.find_control(control_id):
            panel, control = found
            panel.scroll_into_view(control)

    def _cycle_agents(self, step: int) -> None:
        """The order is fixed when a cycle starts; otherwise moving agents would be repeated or skipped."""
        current_token_id = self._state.focus.focused_token_id
        visible_token_ids = list_visible_agents(self._state.session)
        if current_token_id in self._agent_order:
            start_index = self._agent_order.index(current_token_id)
        else:
            self._agent_order = []
            start_index = self._find_first_index(visible_token_ids) - step
        order = self._agent_order = list(dict.fromkeys(self._agent_order + visible_token_ids))
        candidates = (
            order[(start_index + step * offset) % len(order)] for offset in range(1, len(order) + 1)
        )
        visible = set(visible_token_ids)
        reachable = (
            token_id for token_id in candidates if token_id in visible and self._is_uncovered(token_id)
        )
        self._state.focus_agent(next(reachable, None))

    def _find_first_index(self, token_ids: list[int]) -> int:
        """A cycle starts at the agent that the first hint marks, or else at the most central one."""
        session = self._state.session
        central_token_ids = session.world.frame.token_ids[find_unoccluded_rows(session, 1)].tolist()
        preferred_token_ids = self._state.play.tutorial.example_token_id, *central_token_ids
        return next(
            (token_ids.index(token_id) for token_id in preferred_token_ids if token_id in token_ids), 0
        )

    def _is_uncovered(self, token_id: int) -> bool:
        session, scale = self._state.session, self._state.scale
        position = session.get_position(token_id)
        if position is None:
            return False
        x, y, z = position
        screen_x, screen_y = session.camera.world_to_screen(x, y, z + CHEST_HEIGHT)
        return self._panel_manager.find_panel_at(screen_x / scale, screen_y / scale) is None
