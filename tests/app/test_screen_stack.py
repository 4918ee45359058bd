"""The screen stack, with stub screens and in the real window."""

import pytest
from pyglet.window import key

from synapse2d.app.screens.screen import Screen
from synapse2d.app.screens.stack import ScreenStack
from synapse2d.app.screens.transition import FadeOverlay, TransitionScreen


class StubScreen(Screen):
    is_finished = False

    def __init__(self):
        self.calls = []

    def resize(self, width, height, pixel_ratio):
        self.size = width, height

    def update(self, dt):
        self.calls.append("update")

    def draw(self, target):
        self.calls.append("draw")

    def draw_overlay(self, target):
        self.calls.append("draw_overlay")

    def close(self):
        self.calls.append("close")

    def on_key_press(self, symbol, modifiers):
        self.calls.append(("press", symbol))

    def on_key_release(self, symbol):
        self.calls.append(("release", symbol))


@pytest.fixture
def root_screen():
    return StubScreen()


@pytest.fixture
def stack(root_screen):
    stack = ScreenStack(FadeOverlay((0, 0, 0)))
    stack.push(root_screen)
    return stack


def test_hidden_screen_is_updated_and_draws_only_its_overlay(stack, root_screen):
    stack.push(StubScreen())
    stack.update(0.1)
    stack.draw(None)
    assert root_screen.calls == ["update", "draw_overlay"]


def test_screen_below_a_transition_is_drawn(stack, root_screen):
    stack.push(TransitionScreen(stack.fade_overlay, 1))
    stack.draw(None)
    assert "draw" in root_screen.calls


def test_pushed_screen_receives_the_current_size(stack):
    stack.resize(800, 600, 1)
    stack.push(StubScreen())
    assert stack.top.size == (800, 600)


def test_finished_screen_is_closed_before_its_callback(stack, root_screen):
    screen = StubScreen()
    stack.push(screen, lambda: screen.calls.append("on_pop"))
    screen.is_finished = True
    stack.update(0)
    assert screen.calls == ["update", "close", "on_pop"]
    assert stack.top is root_screen


def test_escape_cancels_a_transition(stack, root_screen):
    stack.push(TransitionScreen(stack.fade_overlay, 1))
    stack.top.on_key_press(key.ESCAPE, 0)
    stack.update(0)
    assert stack.top is root_screen


def test_new_screen_receives_the_windows_keys_instead_of_the_city(open_window):
    driver = open_window("--source", "demo:20")
    screen = StubScreen()
    driver.screens.push(screen)
    driver.press_keys("m")
    driver.advance_time(0.1)
    assert ("press", key.M) in screen.calls
    assert ("release", key.M) in screen.calls
    assert not driver.city_screen.is_ambient
