"""Runs the whole game for hours of game time at full speed, and prints its memory every half hour.

LP_NO_RAST=1 xvfb-run -a .venv/bin/python -m tools.bench.soak [--companion] [HOURS]
"""

import argparse
import os
import random
import tempfile
from pathlib import Path

from synapse2d.app.application import Application
from synapse2d.app.cli import parse_options
from synapse2d.app.commands.companion import start_companion
from tools.bench.measurement import print_result


def get_resident_memory_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def run_soak_test(hours: float) -> None:
    application = Application(parse_options("play", ["--source=demo:2000"]))
    window, session = application.window, application.session
    rng = random.Random(0)
    for second in range(round(hours * 3600) + 1):
        for _ in range(4):
            window.on_update(0.25)
        if second % 60 == 0:
            session.select_agent(rng.choice(list(session.roster.agents)))
        elif second % 60 == 10:
            session.deselect_agent()
            session.fly_to_position(rng.uniform(-100, 100), rng.uniform(-100, 100), rng.uniform(3, 90))
        if second % 3 == 0:
            window.on_draw()
            window.flip()
        if second % 1800 == 0:
            print_result("memory", hours=second / 3600, rss_mb=get_resident_memory_mb())
    window.close()


def run_companion_soak_test(hours: float) -> None:
    options = parse_options("companion", ["--source=demo", *(f"seat:{seat}" for seat in range(5))])
    application = Application(options)
    start_companion(application, options)
    window = application.companion.window
    assert window
    for second in range(round(hours * 3600) + 1):
        window.on_update(1.0)
        if second % 3 == 0:
            window.on_draw()
            window.flip()
        if second % 1800 == 0:
            print_result("companion memory", hours=second / 3600, rss_mb=get_resident_memory_mb())
    window.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hours", nargs="?", type=float, default=8)
    parser.add_argument("--companion", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["SYNAPSE2D_HOME"]:
        (run_companion_soak_test if arguments.companion else run_soak_test)(arguments.hours)
