"""The Windows and macOS code paths, with a mock window and a mock AccessKit."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from synapse2d.ui.accessibility import platform_adapter


@pytest.fixture
def accesskit(monkeypatch):
    monkeypatch.setattr(platform_adapter, "accesskit", Mock())
    return platform_adapter.accesskit


def create_adapter(monkeypatch, platform, window):
    monkeypatch.setattr(platform_adapter, "sys", SimpleNamespace(platform=platform))
    return platform_adapter.PlatformAdapter(window, Mock(), Mock(), Mock())


@pytest.mark.parametrize(("platform", "module_name"), [("win32", "windows"), ("darwin", "macos")])
def test_update_raises_queued_events(monkeypatch, accesskit, platform, module_name):
    create_adapter(monkeypatch, platform, Mock()).update_tree(Mock())
    native_adapter = getattr(accesskit, module_name).SubclassingAdapter()
    native_adapter.update_if_active().raise_events.assert_called_once()


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_update_does_not_query_window_position(monkeypatch, accesskit, platform):
    window = Mock()
    create_adapter(monkeypatch, platform, window).update_tree(Mock())
    window.get_location.assert_not_called()  # on macOS, it raises while the window is on no screen


def test_each_macos_view_gets_one_adapter(monkeypatch, accesskit):
    window = Mock()
    adapter = create_adapter(monkeypatch, "darwin", window)
    first_view = window._nsview
    adapter.sync_native_view()
    window._nsview = Mock()
    adapter.sync_native_view()
    view_pointers = [call.args[0] for call in accesskit.macos.SubclassingAdapter.call_args_list]
    assert view_pointers == [first_view.ptr, window._nsview.ptr]
