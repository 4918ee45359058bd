"""Times `synapse2d record --loop` as a subprocess, start-up included, for each format and size (POSIX).

    python -m tools.bench.recording
    python -m tools.bench.recording --formats mp4 --sizes 720p --seconds 20 120 --camera drift

It prints one JSON line for each video. `times_real_time` is the video's duration over the wall time.
Give two durations to check that `peak_rss_mb` does not grow. Other options are passed to `record`.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.bench.measurement import print_result

SIZES = frozendict({"360p": "640x360", "720p": "1280x720", "1080p": "1920x1080", "4K": "3840x2160"})
FORMATS = "mp4", "webm", "gif", "webp"


def measure_recording(extension: str, size: str, seconds: float, record_arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as directory:
        video_path = Path(directory, f"video.{extension}")
        command = [sys.executable, "-m", "synapse2d", "record", str(video_path), "--loop", *record_arguments]
        command += [f"--size={SIZES[size]}", f"--seconds={seconds}"]
        start = time.perf_counter()
        environment = os.environ | {"SYNAPSE2D_HOME": directory}
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        if child.returncode:
            sys.exit(f"{' '.join(command)} failed.")
        print_result(
            f"{extension}, {size}, {seconds:g} s",
            wall_s=wall_seconds,
            times_real_time=seconds / wall_seconds,
            cpu_s=usage.ru_utime + usage.ru_stime,
            peak_rss_mb=usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
            file_mb=video_path.stat().st_size / 1e6,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["720p", "1080p", "4K"])
    parser.add_argument("--seconds", nargs="+", type=float, default=[20.0])
    parser.add_argument("--source", default="demo")
    options, record_arguments = parser.parse_known_args()
    for size, extension, seconds in itertools.product(options.sizes, options.formats, options.seconds):
        measure_recording(extension, size, seconds, [f"--source={options.source}", *record_arguments])


if __name__ == "__main__":
    main()
