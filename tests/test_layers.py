"""The dependency order of the packages, as docs/architecture.md gives it."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE_DIRECTORY = Path(__file__).parents[1] / "synapse2d"
MODEL_PACKAGES = ["core", "swarm", "city", "storage", "monitoring", "life", "arena", "rig", "session", "play"]
PACKAGE_ORDER = [*MODEL_PACKAGES, "graphics", "render", "audio", "ui", "recording", "app"]


def get_module_name(path):
    return ".".join(path.relative_to(SOURCE_DIRECTORY.parent).with_suffix("").parts)


def list_imported_names(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def list_package_imports(package):
    return {name for path in (SOURCE_DIRECTORY / package).rglob("*.py") for name in list_imported_names(path)}


def test_every_package_is_in_the_order():
    assert {path.parent.name for path in SOURCE_DIRECTORY.glob("*/__init__.py")} == set(PACKAGE_ORDER)


@pytest.mark.parametrize("package", PACKAGE_ORDER)
def test_package_imports_no_later_package(package):
    imported = {name.split(".")[1] for name in list_package_imports(package) if name.startswith("synapse2d.")}
    assert not imported & set(PACKAGE_ORDER[PACKAGE_ORDER.index(package) + 1 :])


@pytest.mark.parametrize("package", MODEL_PACKAGES)
def test_model_package_imports_no_graphics_library(package):
    assert not {name.split(".")[0] for name in list_package_imports(package)} & {"arcade", "pyglet"}


def test_modules_have_no_import_cycle():
    paths = {get_module_name(path): path for path in SOURCE_DIRECTORY.rglob("*.py")}
    dependencies = {
        module: {
            candidate
            for name in list_imported_names(path)
            for candidate in (name, name.rpartition(".")[0])
            if candidate in paths
        }
        for module, path in paths.items()
    }
    assert set(graphlib.TopologicalSorter(dependencies).static_order()) == set(paths)


def test_swarm_package_loads_no_graphics_or_physics_library():
    script = "import sys, synapse2d.swarm; print(sorted({'arcade', 'pyglet', 'pymunk'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
