"""Measure an Arcade program from outside, in its real window and event loop (Linux).

    xvfb-run -a -s "-screen 0 1920x1080x24" python process_metrics.py 10 synapse2d --source demo:2000
    xvfb-run -a -s "-screen 0 1920x1080x24" python process_metrics.py 10 plain_arcade.py

The first argument is the seconds to measure, after three of warm-up; the second is a module or a
script; the rest go to it. One JSON line comes out. `cpu_share` is the share of one core that the
program's own threads used: Mesa's software rasterizer and the buffer swap are left out, since a
GPU does that work. Set LP_NO_RAST=1 to make the rasterizer free, as a stand-in for a GPU.
"""

import importlib.abc
import importlib.util
import json
import os
import resource
import runpy
import sys
import time
from pathlib import Path

WARM_UP_SECONDS = 3.0
START_TIME = time.perf_counter()
MEASURED_SECONDS = float(sys.argv[1])


def get_own_cpu_seconds() -> float:
    rasterizer_ticks = 0
    for task in Path("/proc/self/task").iterdir():
        try:
            name, _, fields = (task / "stat").read_text().rpartition(")")
        except OSError:  # the thread ended
            continue
        if "llvmpipe" in name:
            rasterizer_ticks += sum(map(int, fields.split()[11:13]))
    return time.process_time() - rasterizer_ticks / os.sysconf("SC_CLK_TCK")


class Meter:
    def __init__(self) -> None:
        self.first_frame = 0.0
        self.frame_times: list[float] = []
        self.cpu_before = 0.0
        self.swap_cpu = 0.0

    def record_frame(self, swap_cpu: float) -> None:
        now = time.perf_counter()
        self.first_frame = self.first_frame or now
        if now - self.first_frame < WARM_UP_SECONDS:
            return
        if self.frame_times:
            self.swap_cpu += swap_cpu
        else:
            self.cpu_before = get_own_cpu_seconds()
        self.frame_times.append(now)
        if now - self.frame_times[0] >= MEASURED_SECONDS:
            print(json.dumps(self.build_report()), flush=True)
            os._exit(0)

    def build_report(self) -> dict[str, float]:
        cpu = get_own_cpu_seconds() - self.cpu_before - self.swap_cpu
        wall = self.frame_times[-1] - self.frame_times[0]
        intervals = sorted(b - a for a, b in zip(self.frame_times, self.frame_times[1:], strict=False))
        figures = {
            "fps": len(intervals) / wall,
            "cpu_ms_per_frame": 1000 * cpu / len(intervals),
            "cpu_share": cpu / wall,
            "p99_frame_ms": 1000 * intervals[int(0.99 * len(intervals))],
            "worst_frame_ms": 1000 * intervals[-1],
            "first_frame_s": self.first_frame - START_TIME,
            "peak_rss_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }
        return {name: round(value, 3) for name, value in figures.items()}


class PresentHookFinder(importlib.abc.MetaPathFinder):
    """Wraps the context's `present` when the program imports Arcade, so its pre-import options apply."""

    def find_spec(self, name, path, target=None):
        if name != "arcade.application":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        load = spec.loader.exec_module

        def load_and_wrap(module) -> None:
            load(module)
            meter, initialize_window = Meter(), module.Window.__init__

            def initialize_metered_window(window, *args, **kwargs) -> None:
                initialize_window(window, *args, **kwargs)
                present_frame = window.context.present

                def present_metered_frame() -> None:
                    before = time.thread_time()
                    present_frame()
                    meter.record_frame(time.thread_time() - before)

                window.context.present = present_metered_frame

            module.Window.__init__ = initialize_metered_window

        spec.loader.exec_module = load_and_wrap
        return spec


if __name__ == "__main__":
    sys.meta_path.insert(0, PresentHookFinder())
    sys.argv = sys.argv[2:]
    if sys.argv[0].endswith(".py"):
        runpy.run_path(sys.argv[0], run_name="__main__")
    else:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
