"""Imports Arcade without the sound, controller, sprite and tile map modules, which the game does not use."""

import importlib.util
import pkgutil
import sys


def import_arcade_lazily() -> None:
    """Make each import in Arcade's `__init__` lazy. Its names still resolve on first use.

    An eager import starts an audio thread and, on Windows, a thread that polls for controllers.
    """
    if "arcade" in sys.modules:
        return
    spec = importlib.util.find_spec("arcade")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    submodules = pkgutil.iter_modules(spec.submodule_search_locations, "arcade.")
    vars(module)["__lazy_modules__"] = {"arcade", *(submodule.name for submodule in submodules)}
    sys.modules["arcade"] = module
    vars(sys)["is_pyglet_doc_run"] = True  # otherwise Arcade loads pyglet's controller modules
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules["arcade"]
        raise
    finally:
        del vars(sys)["is_pyglet_doc_run"]
