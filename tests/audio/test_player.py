import ctypes.util

import pytest

from tests.support.hud_queries import get_control_center, get_panel_text


@pytest.fixture
def wave_path(tmp_path):
    """The output file of OpenAL's "wave" driver, which substitutes for an audio device."""
    return tmp_path / "output.wav"


@pytest.fixture
def open_settings(open_window, monkeypatch, tmp_path, wave_path):
    def open_with_driver(openal_driver):
        (tmp_path / "openal.conf").write_text(f"[wave]\nfile = {wave_path}\n")
        monkeypatch.setenv("ALSOFT_CONF", str(tmp_path / "openal.conf"))
        monkeypatch.setenv("ALSOFT_DRIVERS", openal_driver)
        monkeypatch.setenv("PYGLET_AUDIO", "openal")
        driver = open_window("--source", "demo:50")
        driver.type_text(",")
        driver.advance_time(0.5)
        return driver

    return open_with_driver


def click_setting(driver, control_name):
    driver.click(*get_control_center(driver.hud, "Settings", control_name))


@pytest.mark.skipif(not ctypes.util.find_library("openal"), reason="libopenal1 is required")
def test_device_is_open_only_while_sound_is_on(open_settings, wave_path):
    driver = open_settings("wave")
    assert not wave_path.exists()
    click_setting(driver, "Sound: On")
    driver.wait_until(lambda: wave_path.exists() and len(set(wave_path.read_bytes()[-4000:])) > 200)
    click_setting(driver, "Sound: Off")
    size_bytes = wave_path.stat().st_size
    driver.press_keys("Escape", "Tab")
    assert wave_path.stat().st_size == size_bytes


def test_missing_device_shows_a_warning(open_settings):
    driver = open_settings("none")
    click_setting(driver, "Sound: On")
    driver.wait_until(lambda: "no audio device" in get_panel_text(driver.hud, "Messages"))
