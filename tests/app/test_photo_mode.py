"""Photo mode, F2 and F3 in the real window."""

import io
import json
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
from PIL import Image

from synapse2d.app.cli import main, parse_options
from synapse2d.app.photo.record_command import quote_command
from synapse2d.app.screens.photo import PhotoScreen
from synapse2d.life.loop.placements import find_room_indices
from synapse2d.recording.scene import create_scene_session, read_scene
from synapse2d.recording.timeline import RecordingOptions, Timeline
from synapse2d.storage.photo_choices import PhotoChoices, read_choices
from tests.loopback import WALLET

THUMBNAIL_SIZE = 80, 50


def open_city(open_window, *arguments):
    driver = open_window("--size", "480x300", "--quality", "low", "--source", "demo:200", *arguments)
    messages = []
    driver.application.exporter.show_message = messages.append
    return driver, messages


def click_control(driver, name):
    """Activate a control as a screen reader does."""
    next(control for control in driver.screens.top.get_accessible_controls() if control.name == name).action()
    driver.window.on_update(0)


def measure_difference(first, second):
    first, second = (
        np.asarray(image.resize(THUMBNAIL_SIZE, Image.Resampling.BOX), float) for image in (first, second)
    )
    return np.abs(first - second).mean()


def read_clipboard(driver, target):
    with ThreadPoolExecutor(1) as executor:
        command = ["xclip", "-selection", "clipboard", "-out", "-target", target]
        future = executor.submit(subprocess.run, command, capture_output=True, check=True, timeout=20)
        # Unlike the event loop's `select`, `dispatch_events` skips selection requests.
        driver.wait_until(lambda: driver.window.display.select() or future.done())
    return future.result().stdout


def test_first_frame_of_a_loop_shows_the_framed_view_and_agents(open_window, home_directory, tmp_path):
    snapshot_path = tmp_path / "swarm.jsonl"
    assert main(["capture", str(snapshot_path), "--source", "demo:200", "--minutes", "2"]) == 0
    driver, messages = open_city(open_window, "--source", snapshot_path, "--room", "plaza")
    initial_roster = driver.session.roster
    driver.advance_time(35, step_seconds=0.5)
    assert driver.session.roster.at > initial_roster.at
    driver.press_keys("F4")
    screen, pictures_directory = driver.screens.top, home_directory / "pictures"
    session = screen.framing.session
    initial_picture = screen.framing.render_picture()
    driver.drag((150, 80), (190, 100))
    for name in ("Theme: Dawn", "Length: 5 s", "Labels: Off"):
        click_control(driver, name)
    snapshot_path.unlink()  # the source is no longer available
    driver.press_keys("F2", "l", "F3")
    driver.wait_until(lambda: sum(message.startswith("Saved") for message in messages) == 2, 120)

    (picture_path,), (video_path,) = pictures_directory.glob("*.png"), pictures_directory.glob("*.mp4")
    with av.open(video_path) as container, Image.open(picture_path) as picture:
        first_frame = next(container.decode(video=0)).to_image()
        assert first_frame.size == picture.size == (480, 300)
        assert measure_difference(first_frame, picture) < measure_difference(initial_picture, picture) / 3

    # The copied command has the scene and the options of the subprocess.
    _, command_name, *arguments = shlex.split(driver.application.get_clipboard_text())
    options = parse_options(command_name, arguments)
    assert options.camera_pose == pytest.approx(session.camera.pose, abs=0.001)
    scene = read_scene(options.scene_path)
    assert scene.roster == driver.session.roster
    loop = Timeline(create_scene_session(scene, (480, 300)), RecordingOptions(150, is_loop=True, scene=scene))
    expected, actual = (view.get_positions()[:, :2] @ (1, 1j) for view in (session, loop.session))
    expected_rooms, actual_rooms = (
        find_room_indices(session.world.city, item) for item in (expected, actual)
    )
    assert np.mean(expected_rooms == actual_rooms) > 0.97  # an agent in a doorway may have crossed it
    distances = np.abs(expected - actual)
    is_fixed = [scene.placements[token_id].is_fixed for token_id in session.world.frame.token_ids.tolist()]
    assert distances[is_fixed].max() < 0.1
    assert np.percentile(distances, 95) < 4


def test_keyboard_changes_the_choices_that_f2_reuses(open_window, home_directory):
    driver, messages = open_city(open_window)
    driver.press_keys("F4")
    screen, paused_time = driver.screens.top, driver.session.time
    assert isinstance(screen, PhotoScreen)
    driver.press_keys("Tab", "Tab", "Right", "Right", "Right", "Right")
    assert screen.focused_control_key == "guide Square"
    driver.advance_time(0.5)
    assert driver.session.time == paused_time
    assert screen.guide_rect.width == pytest.approx(screen.guide_rect.height)
    assert not screen.guide_rect.overlaps(screen.panel.rect.scale(300 / 480))

    driver.press_keys("Escape")
    driver.advance_time(0.2)
    assert driver.screens.top is driver.city_screen
    assert driver.session.time > paused_time
    assert read_choices(home_directory / "cache" / "photo.json") == PhotoChoices(guide="square")
    driver.press_keys("F2")
    driver.wait_until(lambda: messages)
    (path,) = (home_directory / "pictures").iterdir()
    with Image.open(path) as image:
        assert image.size == (1080, 1080)


def test_copy_picture_and_cancel_loop(open_window, home_directory):
    driver, messages = open_city(open_window)
    driver.press_keys("F4", "c")
    assert b"image/png" in read_clipboard(driver, "TARGETS")
    image = Image.open(io.BytesIO(read_clipboard(driver, "image/png")))
    assert np.array_equal(image, driver.screens.top.framing.render_picture())

    click_control(driver, "Render loop")
    assert any(control.role == "STATUS" for control in driver.screens.top.get_accessible_controls())
    click_control(driver, "Cancel loop")
    driver.wait_until(lambda: "The loop was stopped, and not saved." in messages)
    assert list((home_directory / "pictures").iterdir()) == []


def test_scene_holds_no_wallet_address(open_window, tmp_path, home_directory):
    path = tmp_path / f"{WALLET}.json"
    seats = {"1": {"agentId": "7"}}
    path.write_text(json.dumps({"at": 1_780_000_000_000, "seats": seats, "owners": [None, WALLET]}))
    driver, _ = open_city(open_window, "--source", path)
    driver.press_keys("F4", "l")
    (scene_path,) = (home_directory / "pictures").iterdir()
    assert WALLET[2:] not in scene_path.read_text() + driver.application.get_clipboard_text()


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"format": "synapse2d-scene", "release": "0"}'])
def test_invalid_scene_is_reported(tmp_path, capsys, content):
    scene_path = tmp_path / "scene.json"
    scene_path.write_bytes(content)
    assert main(["record", str(tmp_path / "loop.mp4"), "--loop", "--scene", str(scene_path)]) == 1
    assert str(scene_path) in capsys.readouterr().err


def test_command_is_quoted_for_each_shell():
    arguments = ["synapse2d", "--scene=/it's $(here)/a b.json", "--at=-1,2,3"]
    assert shlex.split(quote_command(arguments, is_powershell=False)) == arguments
    assert quote_command(arguments, is_powershell=True) == (
        "synapse2d '--scene=/it''s $(here)/a b.json' '--at=-1,2,3'"
    )


def test_room_selects_the_view(open_window, tmp_path, capsys):
    driver, _ = open_city(open_window, "--room", "L-02")
    room = next(room for room in driver.session.world.city.neurons if room.name == "Library L-02")
    assert abs(complex(driver.camera.x, driver.camera.y) - room.center) < room.radius
    assert main(["shot", str(tmp_path / "shot.png"), "--source", "demo:20", "--room", "attic"]) == 1
    assert "There is no room 'attic'" in capsys.readouterr().err
