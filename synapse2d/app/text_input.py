"""Enables the system's input method only while a text field has the focus, so shortcuts keep their keys."""

from synapse2d.app.screens.city import CityScreen
lazy from synapse2d.app.window import Window


class InputMethodController:
    def __init__(self, window: Window, city_screen: CityScreen) -> None:
        self._window = window
        self._city_screen = city_screen
        self._position: tuple[int, int] | None = None

    def update(self, _dt: float) -> None:
        position = self._get_field_position()
        if position != self._position:
            self._position = position
            self._window.native.set_text_input_position(position)

    def _get_field_position(self) -> tuple[int, int] | None:
        """Return the bottom left corner of the focused text field in physical pixels, if there is one."""
        hud = self._city_screen.hud
        found = hud.panel_manager.find_control(hud.state.focus.focused_control)
        if found is None or self._window.screens.top is not self._city_screen:
            return None
        panel, control = found
        if control.text_field is None:
            return None
        rect = panel.get_control_rect(control).scale(hud.state.scale * self._window.get_pixel_ratio())
        return round(rect.x), round(rect.bottom)
