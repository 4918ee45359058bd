"""The desktop companion in its real window, against a loopback server."""

from functools import partial

import numpy as np
import pytest

from synapse2d.app.cli import parse_options
from synapse2d.app.commands.companion import start_companion
from synapse2d.graphics.compat.native_window import list_monitors
from synapse2d.graphics.context import read_image
from tests.loopback import FastClock, Loopback, seat, snapshot, wait_until

SEATS = [1, 2, 3, 4, 5]


class CompanionDriver:
    def __init__(self, driver, *typed_ids):
        self.driver = driver
        self.mode = driver.application.companion
        start_companion(driver.application, parse_options("companion", typed_ids))
        self.window, self.screen = self.mode.window, self.mode.screen
        self.world = self.screen.session.world

    def advance_time(self, seconds):
        for _ in range(round(seconds * 10)):
            self.window.dispatch_events()
            self.window.on_update(0.1)

    def wait_until(self, condition):
        self.advance_time(0.5)
        wait_until(condition, on_poll=partial(self.advance_time, 0.5))

    def get_text(self):
        return " ".join(control.name for control in self.screen.get_accessible_controls())

    def run_xdotool(self, *arguments):
        self.driver.run_xdotool_on(self.window, *arguments)

    def click_agent(self, token_id, click_count=1):
        x, y, z = self.screen.session.get_position(token_id)
        x, y = self.screen.session.camera.world_to_screen(x, y, z + 0.9)
        move = "mousemove", "--window", self.window._window, round(x), round(y)
        self.run_xdotool(*move, "click", "--repeat", click_count, "--delay", 1, 1)


@pytest.fixture
def server(set_network_clock):
    set_network_clock(FastClock(30))
    with Loopback(snapshot()) as server:
        server.connected = list(SEATS)
        yield server


def test_companion_shows_work_a_failure_and_a_disconnection_and_switches_to_the_city(server, open_window):
    driver = open_window("--source", server.url)
    driver.wait_until(lambda: driver.session.feed.origin.kind == "live")
    driver.application.profile.pin_agents(driver.session.feed.origin, driver.session.roster, SEATS)
    companion = CompanionDriver(driver)
    world = companion.world
    assert sorted(world.roster.agents) == SEATS

    server.swarm["seats"]["3"] = seat(3, working=True)
    companion.wait_until(
        lambda: world.describe(3).startswith("Working") and "1 working" in companion.get_text()
    )
    assert world.state.characters[3].location.kind == "terminal"

    for _ in range(2):
        server.add_result(4, "failed", "runtime_error")
    companion.wait_until(lambda: "failing" in companion.get_text())
    server.connected.remove(5)
    companion.wait_until(lambda: "disconnected, and 1 more" in companion.get_text())

    companion.click_agent(3)
    companion.advance_time(1)
    assert 3 in world.gazes
    assert "working now" in companion.get_text()

    companion.click_agent(3, click_count=2)
    assert not companion.mode.is_open
    driver.advance_time(0.5)
    assert driver.session.selection.selected_token_id == 3
    assert driver.capture_frame().std() > 10

    driver.run_xdotool("windowfocus", "--sync", driver.window._window, "key", "k")
    assert companion.mode.is_open
    companion.advance_time(1)
    assert "disconnected" in companion.get_text()


def test_companion_with_no_pins_shows_workers_and_is_controlled_by_keyboard(open_window, home_directory):
    companion = CompanionDriver(open_window("--source", "demo:300"))
    window = companion.window
    companion.advance_time(1)
    assert any(agent.working_now for agent in companion.world.roster.agents.values())
    assert "Pin your agents" in companion.get_text()

    window.is_transparent = True
    companion.driver.window.switch_to()  # as pyglet does for a late resize event of the hidden city
    window.on_draw()
    assert window.context.core.current_context is window.context
    assert np.asarray(read_image(window.ctx.screen)).std() > 10
    assert window.ctx.screen.read(viewport=(window.width - 1, 0, 1, 1), components=4)[3] == 0
    top_row = window.ctx.screen.read(viewport=(0, window.height - 1, window.width, 1), components=4)
    assert max(top_row) < 8  # the window's edge cuts off no beam

    before = window.native.get_bounds()
    companion.run_xdotool("windowfocus", "--sync", window._window, "key", "Left", "Up")
    assert window.native.get_bounds()[:2] == (before.x - 16, before.y - 16)
    companion.run_xdotool("key", "m", "Down", "Return")
    assert window.native.get_bounds().width > before.width
    companion.advance_time(0.1)
    window.resize_by_steps(4)  # about its center, it would extend past the monitor's corner
    enlarged = window.native.get_bounds()
    assert enlarged.width > 1.5 * before.width
    assert enlarged.intersect(list_monitors()[0]) == enlarged

    companion.run_xdotool("key", "ctrl+q")
    window.dispatch_events()  # outside the event loop, pyglet queues the close event
    assert window.has_exit
    window.close()  # as the event loop would
    assert companion.driver.window.closed
    assert (home_directory / "cache" / "companion.json").exists()
