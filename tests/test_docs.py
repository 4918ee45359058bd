"""The manual's commands run, its Python runs, and the paths and pages that it names exist."""

import importlib
import re
import shlex
from dataclasses import replace
from pathlib import Path

import arcade
import pytest

from synapse2d.app import cli
from synapse2d.storage.settings import SETTING_SPECS
from tests.support.opengl import activate_offscreen_context

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def find_commands(page):
    lines = "".join(find_code_blocks(page, "sh")).replace("\\\n", " ").splitlines()
    words = (shlex.split(line, comments=True) for line in lines)
    return [line[1:] for line in words if line[:1] in (["synapse2d"], ["tools/play"])]


def draw_one_frame():
    window = arcade.get_window()
    window.on_update(0.1)
    window.on_draw()


def shorten_options(options):
    """Return the same options with a small size and a short duration."""
    if hasattr(options, "size"):
        options = replace(options, size=(160, 90))
    if hasattr(options, "duration_seconds"):
        options = replace(options, duration_seconds=min(options.duration_seconds, 5))
    if hasattr(options, "fps"):
        options = replace(options, fps=2)
    if hasattr(options, "duration_minutes"):
        options = replace(options, duration_minutes=1)
    return options


@pytest.mark.parametrize("page", [page for page in PAGES if find_commands(page)], ids=lambda page: page.name)
def test_documented_commands_run(page, ctx, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("synapse2d.graphics.compat.run_event_loop", draw_one_frame)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for arguments in find_commands(page):
        name, command_arguments = cli.split_command(arguments)
        options = shorten_options(cli.parse_options(name, command_arguments))
        activate_offscreen_context()
        assert not importlib.import_module(f"synapse2d.app.commands.{name}").run(options), arguments
        assert not hasattr(options, "output_path") or options.output_path.stat().st_size, arguments


@pytest.mark.parametrize(
    "page", [page for page in PAGES if find_code_blocks(page, "python")], ids=lambda page: page.name
)
def test_documented_python_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(find_code_blocks(page, "python")), {})
    assert capsys.readouterr().out


@each_page
def test_documented_paths_exist(page):
    paths = re.findall(
        r"(?<![\w/.])((?:synapse2d|tools|tests|docs|sprites|spine_exports)/[\w./*-]*[\w*])",
        page.read_text("utf-8"),
    )
    assert [path for path in paths if not any(ROOT.glob(path))] == []


@each_page
def test_link_targets_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text("utf-8") for page in PAGES[2:])


def test_manual_names_every_command_option_and_setting():
    manual = "".join(page.read_text("utf-8") for page in PAGES[2:])
    help_text = "".join(cli.build_parser(name).format_usage() for name in cli.COMMANDS)
    options = set(re.findall(r"--[a-z-]+", help_text))
    assert options - set(re.findall(r"--[a-z-]+", manual)) == set()
    assert [name for name in cli.COMMANDS if f"synapse2d {name}" not in manual] == []
    assert [name for name in SETTING_SPECS if f"| `{name}` |" not in manual] == []
