"""The game as a separate process under Openbox, with real key, clipboard and window events."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.desktop import (
    REQUIRED_PROGRAMS,
    SCREEN_SIZE,
    TIMEOUT_SECONDS,
    Desktop,
    RemoteGame,
    wait_until,
)

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, REQUIRED_PROGRAMS)), reason=f"requires {REQUIRED_PROGRAMS}"
)

# X key codes, named by their label on a US keyboard.
KEY_0, KEY_6, KEY_EQUAL, KEY_Q, KEY_W, KEY_A, KEY_D, KEY_H, KEY_L = 19, 15, 21, 24, 25, 38, 40, 43, 46
KEY_SEMICOLON, KEY_V, KEY_M, KEY_PAD_4, KEY_SHIFT, KEY_CTRL = 47, 55, 58, 83, 50, 37
HELD_ACTIONS = "list(held_actions.values())"
IS_INPUT_METHOD_CONNECTED = "window.native._input_method.is_connected"
BOUNDS = "window.native.get_bounds()"
SELECT_PINYIN_SCRIPT = "ibus engine libpinyin; ibus engine"  # the exit status of the first is unreliable
# Owns org.freedesktop.ScreenSaver, and prints the name of each method that is called.
SCREEN_SAVER_SERVICE = """
from jeepney import HeaderFields, MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
bus = open_dbus_connection()
bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
print("ready", flush=True)
while True:
    call = bus.receive()
    if call.header.message_type == MessageType.method_call:
        name = call.header.fields[HeaderFields.member]
        bus.send(new_method_return(call, "u", (1,)) if name == "Inhibit" else new_method_return(call))
        print(name, flush=True)
"""


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    desktop = Desktop(tmp_path_factory.mktemp("desktop"))
    yield desktop
    desktop.close()


@pytest.fixture(scope="module")
def shared_game(desktop, tmp_path_factory):
    """It runs under LC_ALL=C with a fractional Xft.dpi and a stopped IBus, and accesskit fails to load."""
    directory = tmp_path_factory.mktemp("broken")
    (directory / "accesskit.py").write_text("raise ImportError('DLL load failed')")
    desktop.run("xrdb", "-nocpp", input_text="Xft.dpi: 115.2\n")
    import_path = f"{directory}:{desktop.environment['PYTHONPATH']}"
    game = RemoteGame(desktop, "--size=640x400", LC_ALL="C", XMODIFIERS="@im=ibus", PYTHONPATH=import_path)
    game.startup_toasts = wait_until(
        lambda: game.evaluate("[toast.text for toast in hud.state.toasts.visible]")
    )
    return game


@pytest.fixture
def game(shared_game, desktop):
    shared_game.activate()
    yield shared_game
    desktop.run("setxkbmap", "us")
    shared_game.evaluate("hud.state.close_dialog()")


def set_layout(game, *layout):
    game.press_keys("shift")  # the X server resets the layout of the XTEST keyboard on its first event
    game.desktop.run("setxkbmap", *layout)
    game.evaluate("None")


def get_held_actions(game, key_code):
    game.send_input(f"keydown {key_code}")
    actions = game.evaluate(HELD_ACTIONS)
    game.send_input(f"keyup {key_code}")
    assert game.evaluate(HELD_ACTIONS) == []
    return actions


def set_clipboard(game, content):
    owner = game.desktop.start("xclip", "-quiet", "-selection", "clipboard", stderr=subprocess.PIPE)
    owner.stdin.write(content)
    owner.stdin.close()
    wait_until(lambda: b"Waiting for selection" in owner.stderr.readline())
    game.wait_for("window._clipboard_str", None)
    wait_until(
        lambda: (
            b"UTF8"
            in game.desktop.start("xclip", "-o", "-selection", "clipboard", "-t", "TARGETS").stdout.read()
        )
    )
    return owner


def read_clipboard(game):
    return game.desktop.run("xclip", "-o", "-selection", "clipboard")


def test_fractional_dpi_scales_the_window(game):
    assert game.evaluate("window.get_pixel_ratio()") == pytest.approx(1.2)


def test_missing_accesskit_is_reported(shared_game):
    assert any("Screen readers are unavailable" in text for text in shared_game.startup_toasts)


def test_key_is_released_after_its_modifier(game):
    game.send_input(f"keydown {KEY_SHIFT} keydown {KEY_EQUAL} keyup {KEY_SHIFT}")
    assert game.evaluate(HELD_ACTIONS) == ["zoom_in"]
    game.send_input(f"keyup {KEY_EQUAL}")
    assert game.evaluate(HELD_ACTIONS) == []


def test_no_key_state_survives_a_loss_of_focus(game):
    other_window = game.desktop.start("xev")
    game.wait_for("window.is_focused", False)
    game.activate()
    game.send_input(f"keydown {KEY_D}")
    try:
        assert game.evaluate(HELD_ACTIONS) == ["pan_right"]
        game.press_keys("alt+Tab")
        game.wait_for(f"[window.is_focused, {HELD_ACTIONS}]", [False, []])
    finally:
        game.send_input(f"keyup {KEY_D}")
        other_window.terminate()
    game.activate()
    assert get_held_actions(game, KEY_D) == ["pan_right"]


def test_shortcuts_work_on_the_russian_layout(game):
    set_layout(game, "ru")
    assert get_held_actions(game, KEY_W) == ["pan_up"]
    for key_code, expression in (
        (KEY_L, "hud.state.dialog is None"),
        (KEY_H, "hud.is_visible"),
        (KEY_M, "not city.is_ambient"),
    ):
        for expected in (False, True):
            game.press_keys(key_code)
            assert game.evaluate(expression) is expected
    set_clipboard(game, "кот".encode())
    game.press_keys(f"{KEY_CTRL}+{KEY_V} {KEY_A}")
    assert game.evaluate("field.text") == "котф"


def test_pan_keys_go_by_position_on_the_french_layout(game):
    set_layout(game, "fr")
    actions = [get_held_actions(game, key_code) for key_code in (KEY_W, KEY_A, KEY_Q, KEY_6, KEY_PAD_4)]
    assert actions == [["pan_up"], ["pan_left"], [], ["zoom_out"], ["pan_left"]]
    game.press_keys(KEY_0)
    game.wait_for("abs(camera.scale - camera.overview_scale) < 0.01")


def test_non_ascii_text_is_typed_in_the_c_locale(game):
    game.press_keys("slash")
    set_layout(game, "de")
    game.press_keys(f"{KEY_SEMICOLON} {KEY_EQUAL} {KEY_A}")  # ö, then a dead acute accent and A
    assert game.evaluate("field.text") == "öá"


@pytest.mark.skipif(not Path("/usr/share/ibus/component/libpinyin.xml").exists(), reason="requires IBus")
def test_input_method_is_active_only_in_a_text_field(game, desktop):
    daemon = desktop.start("ibus-daemon", "--xim", "--panel=disable", "--emoji-extension=disable")
    try:
        wait_until(lambda: "ibus" in desktop.run("xprop", "-root", "XIM_SERVERS"))
        wait_until(lambda: b"libpinyin" in desktop.start("sh", "-c", SELECT_PINYIN_SCRIPT).stdout.read())
        for _ in range(2):
            game.press_keys("slash")
            game.wait_for(IS_INPUT_METHOD_CONNECTED)
            game.press_keys("n i h a o space")
            game.wait_for("field.text", "你好")
            game.press_keys("Escape")
            game.wait_for(IS_INPUT_METHOD_CONNECTED, False)
            assert get_held_actions(game, KEY_D) == ["pan_right"]
        game.press_keys("slash")
        game.wait_for(IS_INPUT_METHOD_CONNECTED)
    finally:
        daemon.terminate()
    game.wait_for(IS_INPUT_METHOD_CONNECTED, False)
    game.press_keys("a")
    assert game.evaluate("field.text") == "a"


def test_text_field_has_standard_editing(game):
    game.press_keys("slash a b space c d space e f ctrl+BackSpace")
    assert game.evaluate("field.text") == "ab cd "
    game.press_keys("ctrl+Left shift+Left shift+Left ctrl+x")
    assert (game.evaluate("field.text"), read_clipboard(game)) == ("acd ", "b ")
    game.press_keys("End ctrl+v Home ctrl+shift+Right x")
    assert game.evaluate("field.text") == "x b "
    game.press_keys("ctrl+z")
    assert game.evaluate("field.selected_text") == "acd"


def test_invalid_utf8_pastes_nothing(game):
    set_clipboard(game, b"caf\xe9 \xff")
    game.press_keys("ctrl+v")
    assert game.evaluate("[hud.is_typing, field.text]") == [True, ""]


def test_suspended_clipboard_owner_pastes_nothing(game):
    owner = set_clipboard(game, b"late")
    owner.send_signal(signal.SIGSTOP)
    try:
        game.press_keys("ctrl+v")
        assert game.evaluate("field.text") == ""
    finally:
        owner.send_signal(signal.SIGCONT)
    set_clipboard(game, b"next")
    game.press_keys("ctrl+v")
    assert game.evaluate("field.text") == "next"


def toggle_fullscreen(game, expected_bounds):
    game.press_keys("F11")
    game.wait_for(BOUNDS, expected_bounds)


def test_fullscreen_round_trip_changes_nothing_else(game):
    game.desktop.run("wmctrl", "-ir", game.window_id, "-e", "0,90,70,700,450")
    game.wait_for(f"{BOUNDS}[2:]", [700, 450])
    bounds = game.evaluate(BOUNDS)
    game.evaluate("application.set_clipboard_text('é日本')")
    toggle_fullscreen(game, [0, 0, *SCREEN_SIZE])
    toggle_fullscreen(game, bounds)
    assert "Icon" in game.desktop.run("xprop", "-id", game.window_id, "_NET_WM_ICON")
    assert read_clipboard(game) == "é日本"
    game.press_keys("slash")
    set_layout(game, "de")
    game.press_keys(f"{KEY_EQUAL} {KEY_A}")
    assert game.evaluate("field.text") == "á"


def test_no_key_state_survives_hiding(game):
    game.send_input(f"keydown {KEY_D}")
    game.evaluate("window.hide()")
    game.send_input(f"keyup {KEY_D}")
    held_actions = game.evaluate(HELD_ACTIONS)
    game.evaluate("window.show()")
    game.activate()
    assert held_actions == []
    assert get_held_actions(game, KEY_D) == ["pan_right"]


def test_hidden_window_returns_with_its_position_and_its_fullscreen_state(game):
    def hide_and_show(expected_bounds):
        game.evaluate("window.hide()")
        wait_until(lambda: f"{game.window_id:08x}" not in game.desktop.run("wmctrl", "-l"))
        game.evaluate("window.show()")
        game.activate()
        game.wait_for(BOUNDS, expected_bounds)

    bounds, fullscreen_bounds = [30, 60, 700, 450], [0, 0, *SCREEN_SIZE]
    game.desktop.run("wmctrl", "-ir", game.window_id, "-e", "10,30,60,700,450")
    game.wait_for(BOUNDS, bounds)
    hide_and_show(bounds)
    toggle_fullscreen(game, fullscreen_bounds)
    hide_and_show(fullscreen_bounds)
    toggle_fullscreen(game, bounds)


@pytest.mark.skipif(not shutil.which("dbus-daemon"), reason="requires dbus-daemon")
def test_screen_saver_is_inhibited_only_in_ambient_fullscreen(game, desktop):
    address = desktop.environment["DBUS_SESSION_BUS_ADDRESS"]
    desktop.start("dbus-daemon", "--session", f"--address={address}", "--print-address").stdout.readline()
    service = desktop.start(sys.executable, "-c", SCREEN_SAVER_SERVICE)
    assert service.stdout.readline() == b"ready\n"
    is_locked = "application._wake_lock._release_event is not None"
    bounds = game.evaluate(BOUNDS)
    toggle_fullscreen(game, [0, 0, *SCREEN_SIZE])
    assert not game.evaluate(f"[window.on_update(0.5), {is_locked}][1]")
    game.press_keys("m")
    assert service.stdout.readline() == b"Inhibit\n"
    toggle_fullscreen(game, bounds)
    assert service.stdout.readline() == b"UnInhibit\n"
    game.press_keys("Escape")


def start_in_locale(desktop, directory, locale_name):
    """Start the game in a UTF-8 locale whose name has no encoding, as en_IN and en_NG are installed."""
    shutil.copytree("/usr/lib/locale/C.utf8", directory / locale_name)
    return RemoteGame(desktop, LANG=locale_name, LOCPATH=str(directory), SYNAPSE2D_HOME=str(directory))


def test_geometry_is_restored_and_sigterm_stops_the_loop(desktop, tmp_path):
    desktop.run("xrdb", "-nocpp", input_text="Xft.dpi: 144.0\n")
    game = start_in_locale(desktop, tmp_path, "en_NG")
    desktop.run("wmctrl", "-ir", game.window_id, "-e", "10,120,80,701,451")
    game.wait_for(BOUNDS, [120, 80, 701, 451])
    set_layout(game, "ru")
    desktop.run("xdotool", "key", f"{KEY_CTRL}+{KEY_Q}")
    assert game.process.wait(TIMEOUT_SECONDS) == 0
    assert json.loads((tmp_path / "cache" / "window.json").read_text())["bounds"] == [120, 80, 701, 451]

    game = start_in_locale(desktop, tmp_path, "en_IN")
    assert game.evaluate(BOUNDS) == [120, 80, 701, 451]
    set_layout(game, "us")
    game.press_keys("slash")
    set_layout(game, "de")
    game.press_keys(KEY_SEMICOLON)
    assert game.evaluate("field.text") == "ö"
    game.press_keys("F3")
    children = wait_until(
        lambda: [
            child for child in psutil.Process(game.process.pid).children() if "record" in child.cmdline()
        ]
    )
    game.process.terminate()
    game.process.wait(TIMEOUT_SECONDS)
    desktop.run("setxkbmap", "us")
    assert not any(child.is_running() for child in children)
    assert b"The loop was stopped" in game.process.stderr.read()
    assert list(Path(tmp_path, "pictures").iterdir()) == []
