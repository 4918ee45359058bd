"""Fills and positions the companion's panels. Lengths are logical pixels, so text never shrinks."""

from collections.abc import Mapping

lazy from arcade.gl import Context

from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.session.hud_layout import HudLayout
from synapse2d.session.lounge_session import LoungeSession
from synapse2d.theme import Theme
from synapse2d.ui.companion.panels import MenuPanel, Speech, SpeechPanel, StatusPanel
from synapse2d.ui.companion.status_text import StatusLine, format_status
from synapse2d.ui.formatting import format_agent_name
from synapse2d.ui.gaze_report import build_gaze_report
from synapse2d.ui.toolkit.control import Action
from synapse2d.ui.toolkit.panel import Panel
from synapse2d.ui.toolkit.panel_group import PanelGroup

_MARGIN = 6
_MAX_SPEECH_WIDTH = 380
_STATUS_INTERVAL_SECONDS = 1.0


class CompanionHud:
    def __init__(
        self,
        ctx: Context,
        lounge: LoungeSession,
        monitor: SwarmMonitor,
        theme: Theme,
        handlers: Mapping[str, Action],
    ) -> None:
        self.panel_group = PanelGroup(ctx, theme)
        focus = self.panel_group.focus
        self.status = StatusPanel(ctx, focus, theme)
        self.speech = SpeechPanel(ctx, focus, theme)
        self.menu = MenuPanel(ctx, focus, theme, handlers)
        self._lounge = lounge
        self._monitor = monitor
        self._theme = theme
        self._menu_position: tuple[float, float] | None = None
        self._seconds_until_refresh = 0.0
        self._layout_key: object = None

    @property
    def is_menu_open(self) -> bool:
        return self._menu_position is not None

    def open_menu(self, position: tuple[float, float] | None) -> None:
        """With no `position`, the keyboard opened the menu, and its first item gets the focus."""
        self._menu_position = position or (_MARGIN, _MARGIN)
        if position is None:
            self.menu.move_focus(1)

    def close_menu(self) -> None:
        self._menu_position = None
        self.panel_group.focus.set_focused_control(None)

    def update(self, dt: float) -> None:
        self._seconds_until_refresh -= dt
        if self._seconds_until_refresh <= 0:
            self._seconds_until_refresh = _STATUS_INTERVAL_SECONDS
            self.status.set_line(self._build_status_line())
        self.speech.set_speech(self._build_speech())
        camera = self._lounge.session.camera
        layout_key = self.status.line, self.speech.speech, self._menu_position, camera.width, camera.height
        if layout_key == self._layout_key and not self.is_menu_open:  # the menu also shows the focus
            return
        self._layout_key = layout_key
        placements = self._list_placements()
        self.panel_group.show_panels(placements)
        self._lounge.session.set_hud_layout(
            HudLayout(occluded_rects=tuple(rect for _, rect in placements[:1]))
        )

    def _list_placements(self) -> list[tuple[Panel, Rect]]:
        camera = self._lounge.session.camera
        area = Rect(0, 0, camera.width, camera.height).inflate(-_MARGIN)
        panel = self.speech if self.speech.speech else self.status
        width = min(area.width, _MAX_SPEECH_WIDTH if self.speech.speech else self.status.measure_width())
        height = panel.refresh_content(width, area.height)
        placements: list[tuple[Panel, Rect]] = [
            (panel, Rect(round(area.center_x - width / 2), area.bottom - height, width, area.height))
        ]
        if self._menu_position:
            x, y = self._menu_position
            menu = self.menu
            x, y = clamp(x, area.x, area.right - menu.width), clamp(y, area.y, area.bottom - menu.height)
            placements.append((menu, Rect(x, y, menu.width, menu.height)))
        return placements

    def _get_name(self, token_id: int) -> str:
        return format_agent_name(self._lounge.city_session, token_id)

    def _build_status_line(self) -> StatusLine:
        lounge, history = self._lounge, self._monitor.history
        buckets = [
            bucket for token_id in lounge.watched_token_ids for bucket in history.get_buckets(token_id, "24h")
        ]
        return format_status(
            lounge.session.roster,
            lounge.session.feed.origin,
            lounge.problems,
            buckets if lounge.watched_token_ids else None,
            self._get_name,
            self._theme.ui,
        )

    def _build_speech(self) -> Speech | None:
        session = self._lounge.session
        token_id = session.selection.selected_token_id
        if token_id is None:
            return None
        report = build_gaze_report(session, self._monitor, token_id, self._theme.ui)
        caption = f"{self._get_name(token_id)} · {report.caption}"
        return Speech(token_id, session.hats.get(token_id), caption, report.text, report.color)
