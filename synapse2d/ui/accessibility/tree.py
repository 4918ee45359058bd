"""Publishes the UI as an AccessKit tree, and handles the action requests of screen readers."""

import itertools
import queue
import time
from typing import Any, NamedTuple, Protocol

import accesskit

from synapse2d.core.rect import Rect
from synapse2d.ui import actions
from synapse2d.ui.accessibility.platform_adapter import PlatformAdapter
from synapse2d.ui.focus import ControlId
from synapse2d.ui.panel_manager import PanelManager
from synapse2d.ui.state import RESULTS_DIALOG, SEARCH_FIELD, UiState
from synapse2d.ui.toolkit.control import Control

_WINDOW_NODE_ID, _CITY_NODE_ID, _LIVE_REGION_NODE_ID = range(3)
# The `ControlId.panel` of the nodes that belong to no panel.
_AGENT_NAMESPACE = "agent"
_OVERLAY_NAMESPACE = "overlay"
_OVERLAY_PUBLISH_INTERVAL_SECONDS = 0.5
_CITY_HELP = "Synapse City. Tab goes through the agents in view, slash searches, and F6 goes to the panels."


class AccessibleScreen(Protocol):
    """A screen that replaces the city. Its rectangles are in logical pixels from the window's top left."""

    @property
    def focused_control_key(self) -> str | None: ...

    @property
    def toast_area_size(self) -> tuple[float, float] | None:
        """The width and height of the area, at the window's top left, in which toasts may be placed."""

    def get_accessible_controls(self) -> list[Control]: ...


class _ActionRequest(NamedTuple):
    action: Any
    node_id: int
    data: Any


class AccessibilityTree:
    """AccessKit calls back on its own thread, so requests are queued for `process_requests`."""

    def __init__(self, state: UiState, panel_manager: PanelManager, window: Any) -> None:
        self._state = state
        self._panel_manager = panel_manager
        self._window = window
        self._requests: queue.SimpleQueue[_ActionRequest] = queue.SimpleQueue()
        self._node_ids: dict[ControlId, int] = {}
        self._previous_node_ids: dict[ControlId, int] = {}
        self._unused_node_ids = itertools.count(_LIVE_REGION_NODE_ID + 1)
        self._is_active = False
        self._overlay: AccessibleScreen | None = None
        self._published_key: object = None
        self._adapter = PlatformAdapter(window, self._on_activate, self._on_request, self._on_deactivate)

    def process_requests(self, overlay: AccessibleScreen | None) -> None:
        self._overlay = overlay
        self._adapter.sync_native_view()
        while not self._requests.empty():
            self._handle_request(self._requests.get())
            self._state.invalidate()
        if overlay:
            self.publish_if_changed()

    def publish_if_changed(self) -> None:
        if not self._is_active:
            return
        cache_key = self._get_content_key(), self._adapter.get_window_position()
        if cache_key != self._published_key:
            self._published_key = cache_key
            self._adapter.update_tree(self._build_tree_update)

    def _on_activate(self) -> None:
        self._published_key = None  # the main thread publishes the tree on its next layout
        self._is_active = True

    def _on_deactivate(self) -> None:
        self._is_active = False

    def _on_request(self, request: Any) -> None:
        self._requests.put(_ActionRequest(request.action, request.target, request.data))

    def _handle_request(self, request: _ActionRequest) -> None:
        control_id = next(
            (key for key, node_id in self._node_ids.items() if node_id == request.node_id), None
        )
        is_click = request.action == accesskit.Action.CLICK
        if control_id and control_id.panel == _AGENT_NAMESPACE:
            if is_click:
                actions.select_agent(self._state, int(control_id.key))
        elif self._overlay:
            for control in self._overlay.get_accessible_controls():
                if is_click and control_id == (_OVERLAY_NAMESPACE, control.key) and control.action:
                    control.action()
        elif control_id and control_id.panel == _OVERLAY_NAMESPACE:
            return  # the overlay has closed since the request
        elif found := self._panel_manager.find_control(control_id):
            panel, control = found
            self._state.focus.set_focused_control(control_id, is_visible=True)
            panel.scroll_into_view(control)
            if is_click and control.action and not control.text_field:
                control.action()
            elif request.action == accesskit.Action.INCREMENT and control.on_adjust:
                control.on_adjust(1)
            elif request.action == accesskit.Action.DECREMENT and control.on_adjust:
                control.on_adjust(-1)
            elif request.action == accesskit.Action.SET_VALUE and control.text_field:
                _, text = request.data
                control.text_field.set_text()
                control.text_field.insert_text(text)

    def _get_content_key(self) -> object:
        if self._overlay:
            return self._overlay.focused_control_key, time.monotonic() // _OVERLAY_PUBLISH_INTERVAL_SECONDS
        state = self._state
        panels = [(panel, panel.rect, panel.controls) for panel in self._panel_manager.get_open_panels()]
        return state.revision, state.focus.focused_control, state.focus.focused_token_id, state.size, panels

    def _assign_node_id(self, control_id: ControlId) -> int:
        """A control keeps its node ID for as long as it is in consecutive trees."""
        if control_id not in self._node_ids:
            self._node_ids[control_id] = self._previous_node_ids.get(control_id) or next(
                self._unused_node_ids
            )
        return self._node_ids[control_id]

    def _build_tree_update(self) -> Any:
        self._previous_node_ids = self._node_ids
        self._node_ids = {}
        return self._build_overlay_tree(self._overlay) if self._overlay else self._build_city_tree()

    def _build_overlay_tree(self, overlay: AccessibleScreen) -> Any:
        nodes = {}
        for control in overlay.get_accessible_controls():
            node_id = self._assign_node_id(ControlId(_OVERLAY_NAMESPACE, control.key))
            nodes[node_id] = self._create_control_node(control, control.rect.scale(1 / self._state.scale))
        nodes[_LIVE_REGION_NODE_ID] = self._create_live_region_node()
        focused_control = ControlId(_OVERLAY_NAMESPACE, overlay.focused_control_key or "")
        return self._create_update(nodes, list(nodes), self._node_ids.get(focused_control, _WINDOW_NODE_ID))

    def _build_city_tree(self) -> Any:
        focus, tooltip = self._state.focus, self._panel_manager.tooltip
        city_node = self._create_node("CANVAS", _CITY_HELP, Rect(0, 0, *self._state.size))
        city_node.add_action(accesskit.Action.FOCUS)
        nodes = {_CITY_NODE_ID: city_node, _LIVE_REGION_NODE_ID: self._create_live_region_node()}
        top_level_ids = list(nodes)
        for panel in self._panel_manager.get_open_panels():
            children = {}
            for control in panel.controls:
                node_id = self._assign_node_id(ControlId(panel.name, control.key))
                children[node_id] = self._create_control_node(control, panel.get_control_rect(control))
            panel_node_id = self._assign_node_id(ControlId(panel.name, ""))
            nodes[panel_node_id] = self._create_node(panel.role, panel.name, panel.rect)
            nodes[panel_node_id].set_children(list(children))
            nodes |= children
            top_level_ids.append(panel_node_id)
        focused_node_id = _CITY_NODE_ID
        if focus.focused_token_id is not None and tooltip.is_open and tooltip.controls:
            agent_node = self._create_node("BUTTON", tooltip.controls[0].name, tooltip.rect)
            agent_node.add_action(accesskit.Action.FOCUS)
            agent_node.add_action(accesskit.Action.CLICK)
            focused_node_id = self._assign_node_id(ControlId(_AGENT_NAMESPACE, str(focus.focused_token_id)))
            nodes[focused_node_id] = agent_node
            city_node.set_children([focused_node_id])
        if focus.focused_control:
            focused_node_id = self._node_ids.get(focus.focused_control, focused_node_id)
        return self._create_update(nodes, top_level_ids, focused_node_id)

    def _create_update(self, nodes: dict[int, Any], top_level_ids: list[int], focused_node_id: int) -> Any:
        window_node = self._create_node("WINDOW", "Synapse City", Rect(0, 0, *self._state.size))
        window_node.set_children(top_level_ids)
        update = accesskit.TreeUpdate(focused_node_id)
        update.tree = accesskit.Tree(_WINDOW_NODE_ID)
        update.nodes.extend([*nodes.items(), (_WINDOW_NODE_ID, window_node)])
        return update

    def _create_live_region_node(self) -> Any:
        """Announce the newest toast, and the highlighted search result or the open details panel."""
        state, details = self._state, self._panel_manager.agent_details
        sentences = [toast.text for toast in state.toasts.visible[-1:]]
        if (
            state.focus.focused_control == SEARCH_FIELD
            and state.dialog == RESULTS_DIALOG
            and not self._overlay
        ):
            sentences.append(self._describe_highlighted_result())
        elif details.is_open and details.token_id is not None:
            health = state.session.feed.reports.get_report(details.token_id).health
            problem = f" {health.label}." if health.is_problem else ""
            sentences.append(
                f"Dossier of {state.get_display_name(details.token_id)}.{problem} Tab goes into it."
            )
        node = self._create_node("LABEL", " ".join(sentences), Rect(0, 0, 1, 1))
        node.set_live(accesskit.Live.POLITE)
        return node

    def _describe_highlighted_result(self) -> str:
        search = self._state.search
        if agent := search.highlighted_result:
            name = self._state.get_display_name(agent.token_id)
        elif place := search.highlighted_place:
            name = place.name
        else:
            return "No results"
        return f"{name}, {search.highlighted_index + 1} of {search.row_count:,}"

    def _create_node(self, role: str, name: str, rect: Rect) -> Any:
        """`rect` is in UI units."""
        node = accesskit.Node(getattr(accesskit.Role, role))
        if role == "LABEL":
            node.set_value(name)
        else:
            node.set_label(name)
        width_pixels, _ = self._window.get_framebuffer_size()
        width_units, _ = self._state.size
        bounds = rect.scale(width_pixels / width_units)
        node.set_bounds(accesskit.Rect(bounds.x, bounds.y, bounds.right, bounds.bottom))
        return node

    def _create_control_node(self, control: Control, rect: Rect) -> Any:
        node = self._create_node(control.role, control.name, rect)
        if control.action:
            node.add_action(accesskit.Action.FOCUS)
            node.add_action(accesskit.Action.CLICK)
        if control.role == "SLIDER":
            node.add_action(accesskit.Action.INCREMENT)
            node.add_action(accesskit.Action.DECREMENT)
        if control.role == "STATUS":
            node.set_live(accesskit.Live.POLITE)
        if control.is_toggled is not None:
            node.set_toggled(accesskit.Toggled.TRUE if control.is_toggled else accesskit.Toggled.FALSE)
        if control.text_field:
            node.set_value(control.text_field.masked_text)
            node.add_action(accesskit.Action.SET_VALUE)
        return node
