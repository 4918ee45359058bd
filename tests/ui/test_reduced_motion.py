import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="KDE and GNOME require Linux")


@pytest.fixture(params=["KDE", "GNOME"])
def desktop_without_animations(request, tmp_path, monkeypatch):
    if request.param == "KDE":
        kde_config = "[Colors:View][Inactive]\nA=1\n[KDE]\nAnimationDurationFactor=0\n"
        (tmp_path / "kdeglobals").write_text(kde_config)
    else:
        (tmp_path / "gsettings").write_text('#!/bin/sh\n[ "$3" = enable-animations ] && echo false\n')
        (tmp_path / "gsettings").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", request.param)


def test_system_preference_applies_until_setting_overrides_it(desktop_without_animations, open_window):
    driver = open_window("--source", "demo:20")
    driver.wait_until(lambda: driver.session.display_options.reduced_motion)
    driver.hud.state.profile.set_setting("reduced_motion", False)
    assert not driver.session.display_options.reduced_motion
