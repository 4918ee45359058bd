"""Drives a Hud, and queries it by accessible names."""

_STEP_SECONDS = 0.25


def get_panel(hud, panel_name):
    return next(panel for panel in hud.panel_manager.panels if panel.name == panel_name)


def list_open_panels(hud):
    return [panel for panel in hud.panel_manager.panels if panel.is_open]


def get_panel_text(hud, panel_name):
    """Return the accessible names of the panel's controls, or "" if it is closed."""
    panel = get_panel(hud, panel_name)
    return " | ".join(control.name for control in panel.controls) if panel.is_open else ""


def get_control_center(hud, panel_name, text):
    """Return the center, in logical pixels, of the first interactive control whose name contains `text`."""
    panel = get_panel(hud, panel_name)
    assert panel.is_open, f"The panel {panel_name!r} is not open."
    interactive_controls = (control for control in panel.controls if control.action or control.on_drag)
    rect = panel.get_control_rect(next(control for control in interactive_controls if text in control.name))
    return rect.center_x * hud.state.scale, rect.center_y * hud.state.scale


def get_focused_name(hud):
    _, control = hud.panel_manager.find_control(hud.state.focus.focused_control)
    return control.name


def apply_layout(hud, dt=0):
    """Update the HUD and pass its layout to the session, as the city screen does."""
    hud.session.set_hud_layout(hud.update(dt))


def resize_hud(hud, width_pixels, height_pixels, pixel_ratio):
    width, height = width_pixels / pixel_ratio, height_pixels / pixel_ratio
    hud.session.camera.resize(width, height)
    hud.resize(width, height, pixel_ratio)
    apply_layout(hud)


def advance_time(hud, seconds):
    for _ in range(round(seconds / _STEP_SECONDS)):
        hud.session.advance(_STEP_SECONDS)
        apply_layout(hud, _STEP_SECONDS)
