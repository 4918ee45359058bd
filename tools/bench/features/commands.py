"""The commands, each as a subprocess, start-up included."""

import os
import subprocess
import sys

from synapse2d.theme import THEME_NAMES
from tools.bench.features.inputs import Inputs, Timings

_WATCH_PROBLEM_STATUS = 3


def measure_commands(inputs: Inputs) -> Timings:
    size, demo = inputs.size, f"--source={inputs.demo_source}"
    response, capture = f"--source={inputs.response_path}", f"--source={inputs.capture_path}"
    pinned_id = f"seat:{inputs.pinned_token_ids[0]}"
    arguments_by_case = {
        "status": ["status", response],
        "status --json": ["status", response, "--json"],
        "status ID": ["status", response, pinned_id],
        "status of a capture": ["status", capture],
        "watch --once": ["watch", demo, "--once"],
        "capture of 10 minutes": ["capture", demo, "output.jsonl"],
        "trace of 10 s": ["trace", demo, "output.npz", "--seconds=10"],
        "card of one agent": ["card", response, "one.png", pinned_id],
        "card of the pins": ["card", response, "pins.png"],
        "card of the pins as a loop": ["card", response, "pins.mp4"],
        "arena --json": ["arena", demo, "--json", f"--agents={size.arena_player_count}"],
        **{
            f"shot in the {name} theme": ["shot", response, f"{name}.png", f"--theme={name}", "--size=720p"]
            for name in THEME_NAMES
            if name != "auto"
        },
        "time-lapse of the whole capture in 7 s": [
            *("record", capture, "output.mp4", "--seconds=7", "--fps=5", "--size=640x360"),
            f"--speed={size.capture_hours * 3600 / 7}",
        ],
    }
    for case, arguments in arguments_by_case.items():
        command = [sys.executable, "-m", "synapse2d", *arguments]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=inputs.directory, text=True
        ) as child:
            assert child.stderr
            error_text = child.stderr.read()
            _, wait_status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(wait_status)
        if child.returncode not in (0, _WATCH_PROBLEM_STATUS):
            sys.exit(f"{' '.join(command)} failed: {error_text}")
        yield case, 1000 * (usage.ru_utime + usage.ru_stime)
