"""Drives the real window with X events from xdotool, on a clock that the test advances."""

import subprocess

import numpy as np

from synapse2d.app.application import Application
from synapse2d.app.cli import parse_options
from synapse2d.graphics.context import read_image
from synapse2d.session.picking import list_visible_agents, pick_agent
from synapse2d.session.place_picking import PlacePicker
from tests.loopback import wait_until
from tests.support.hud_queries import get_control_center, get_panel_text

XDOTOOL_TIMEOUT_SECONDS = 20
WHEEL_UP_BUTTON, WHEEL_DOWN_BUTTON = 4, 5
CHEST_HEIGHT = 0.9
CLEARANCE_PIXELS = 15


class WindowDriver:
    """Positions are logical pixels from the window's top left, as the camera and the HUD report them."""

    def __init__(self, *arguments):
        self.application = Application(parse_options("play", list(map(str, arguments))))
        self.window = self.application.window
        self.screens = self.application.screens
        self.session = self.application.session
        self.city_screen = self.application.city_screen
        self.hud = self.city_screen.hud
        self.camera = self.session.camera
        self.window_id = self.window._window
        self.run_xdotool("windowmove", self.window_id, 0, 0, "windowfocus", "--sync", self.window_id)

    def run_xdotool(self, *arguments):
        self.run_xdotool_on(self.window, *arguments)

    def run_xdotool_on(self, window, *arguments):
        """Run xdotool, and dispatch the events that it caused."""
        subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=XDOTOOL_TIMEOUT_SECONDS)
        # A round trip to the X server guarantees that it has sent every event.
        subprocess.run(
            ["xdotool", "getmouselocation"], check=True, capture_output=True, timeout=XDOTOOL_TIMEOUT_SECONDS
        )
        window.switch_to()
        window.dispatch_events()
        if not window.closed:
            window.on_update(0)

    def _build_move_command(self, x, y):
        pixel_ratio = self.window.get_pixel_ratio()
        return "mousemove", "--window", self.window_id, round(x * pixel_ratio), round(y * pixel_ratio)

    def move_pointer(self, x, y):
        self.run_xdotool(*self._build_move_command(x, y))

    def click(self, x, y, button=1):
        self.run_xdotool(*self._build_move_command(x, y), "click", "--delay", 0, button)

    def drag(self, start, end):
        midpoint = np.add(start, end) / 2
        self.run_xdotool(
            *self._build_move_command(*start),
            *("mousedown", 1),
            *self._build_move_command(*midpoint),
            *self._build_move_command(*end),
            *("mouseup", 1),
        )

    def press_keys(self, *names):
        self.run_xdotool("key", "--delay", 1, *names)

    def type_text(self, text):
        self.run_xdotool("type", "--delay", 1, text)

    def resize_window(self, width, height):
        self.run_xdotool("windowsize", "--sync", self.window_id, width, height)

    def advance_time(self, seconds, step_seconds=0.05):
        """Advance the game time, and draw only the last frame."""
        for _ in range(round(seconds / step_seconds)):
            self.window.dispatch_events()
            self.window.on_update(step_seconds)
        self.window.on_draw()

    def wait_until(self, condition, timeout_seconds=30):
        """Update the game at roughly real time until `condition()` is true, and return its value."""
        return wait_until(condition, timeout_seconds, 0.01, on_poll=lambda: self.window.on_update(0.02))

    def wait_for_text(self, panel_name, text):
        self.wait_until(lambda: text in get_panel_text(self.hud, panel_name))

    def click_control(self, panel_name, text):
        self.click(*get_control_center(self.hud, panel_name, text))

    def capture_frame(self):
        self.window.on_draw()
        return np.asarray(read_image(self.window.ctx.screen))

    def get_agent_screen_position(self, token_id):
        x, y, z = self.session.get_position(token_id)
        return self.camera.world_to_screen(x, y, z + CHEST_HEIGHT)

    def find_clickable_agent(self, *excluded_token_ids):
        """Return the unoccluded agent nearest to the center of the area that the HUD leaves free."""
        center = np.subtract((self.camera.width, self.camera.height), self.session.hud_layout.insets) / 2
        token_ids = sorted(
            list_visible_agents(self.session),
            key=lambda token_id: np.hypot(*(center - self.get_agent_screen_position(token_id))),
        )
        return next(
            token_id
            for token_id in token_ids
            if token_id not in excluded_token_ids
            and pick_agent(self.session, *self.get_agent_screen_position(token_id)) == token_id
            and not any(
                rect.contains_point(*self.get_agent_screen_position(token_id))
                for rect in self.session.hud_layout.occluded_rects
            )
        )

    def find_empty_position(self):
        """Return a position that is outside the HUD, with no agent or prop within CLEARANCE_PIXELS."""
        layout = self.session.hud_layout
        place_picker = PlacePicker(self.session.world.city)
        offsets = -CLEARANCE_PIXELS, 0, CLEARANCE_PIXELS

        def is_clickable(x, y):
            is_agent = pick_agent(self.session, x, y) is not None
            return is_agent or place_picker.pick_prop(self.camera, x, y) is not None

        for y in range(int(self.camera.height / 2), 80, -30):
            for x in range(200, int(self.camera.width - layout.insets.right) - 20, 30):
                if any(rect.inflate(1).contains_point(x, y) for rect in layout.occluded_rects):
                    continue
                if not any(is_clickable(x + dx, y + dy) for dx in offsets for dy in offsets):
                    return x, y
        raise AssertionError("The window has no empty position.")
