"""Measures the real window against the plain-Arcade baseline and an empty window, in one run (Linux).

    xvfb-run -a -s "-screen 0 1920x1080x24" .venv/bin/python -m tools.bench.window [SUITE ...]

The suites are cpu, scaling, software, stress, hidden and commands. All run by default, and print JSON lines.
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from tools.bench.measurement import print_result

BENCH_DIRECTORY = Path(__file__).parent
BASELINE = str(BENCH_DIRECTORY / "plain_arcade.py")
VIEW_ARGUMENTS = frozendict(
    street=[], overview=["--view=overview"], gaze=["--inspect=seat:7"], ambient=["--ambient"]
)
STRESS_SECONDS = 35

type Figures = dict[str, float]


@dataclass(frozen=True)
class BenchmarkOptions:
    seconds: float
    round_count: int
    seed: int
    roster_path: str

    def get_game_command(self, *arguments: str, agent_count: int = 2000) -> list[str]:
        return ["synapse2d", f"--source=demo:{agent_count}", f"--seed={self.seed}", *arguments]


def measure_program(program: list[str], seconds: float, *, rasterizes: bool) -> Figures:
    """Without rasterization, the CPU time is that of a computer with a GPU."""
    command = [sys.executable, "-m", "tools.bench.process_metrics", str(seconds), *program]
    environment = os.environ | ({} if rasterizes else {"LP_NO_RAST": "1"})
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(result.stdout.splitlines()[-1])


def measure_interleaved(
    options: BenchmarkOptions, programs: dict[str, list[str]], *, rasterizes: bool = False
) -> dict[str, Figures]:
    """Return each figure's median over rounds that run every program, since a computer's speed drifts."""
    rounds = [
        {
            name: measure_program(each, options.seconds, rasterizes=rasterizes)
            for name, each in programs.items()
        }
        for _ in range(options.round_count)
    ]
    return {
        name: {key: statistics.median(results[name][key] for results in rounds) for key in figures}
        for name, figures in rounds[0].items()
    }


def run_cpu_suite(options: BenchmarkOptions) -> None:
    programs = {"baseline": [BASELINE]}
    programs |= {name: options.get_game_command(*view) for name, view in VIEW_ARGUMENTS.items()}
    results = measure_interleaved(options, programs)
    baseline_ms = results["baseline"]["cpu_ms_per_frame"]
    for name, figures in results.items():
        print_result(name, **figures, of_baseline=figures["cpu_ms_per_frame"] / baseline_ms)


def run_scaling_suite(options: BenchmarkOptions) -> None:
    programs = {
        "street": options.get_game_command(),
        "street, high": options.get_game_command("--quality=high"),
        "street, 15 fps": options.get_game_command("--fps=15"),
        "street, 10,000 agents": options.get_game_command(agent_count=10_000),
        "ambient, 1080p, 30 fps": options.get_game_command("--ambient", "--size=1920x1080", "--fps=30"),
        "companion": options.get_game_command(
            "companion", *(f"seat:{seat}" for seat in range(5)), agent_count=1100
        ),
    }
    results = measure_interleaved(options, programs)
    for name, figures in results.items():
        print_result(name, **figures, of_street=figures["cpu_share"] / results["street"]["cpu_share"])


def run_software_suite(options: BenchmarkOptions) -> None:
    programs = {"empty window": [BASELINE, "--empty"]} | {
        f"{name}, no GPU, {size}": options.get_game_command("--quality=low", f"--size={size}", *view)
        for size in ("1366x768", "1920x1080")
        for name, view in VIEW_ARGUMENTS.items()
    }
    results = measure_interleaved(options, programs, rasterizes=True)
    empty = results["empty window"]
    for name, figures in results.items():
        print_result(
            name,
            **figures,
            of_empty_fps=figures["fps"] / empty["fps"],
            of_empty_start=figures["first_frame_s"] / empty["first_frame_s"],
            mb_over_empty=figures["peak_rss_mb"] - empty["peak_rss_mb"],
        )


def run_stress_suite(options: BenchmarkOptions) -> None:
    server_command = [sys.executable, "-m", "tools.bench.stress", "serve"]
    with subprocess.Popen(server_command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        url = server.stdout.readline().strip()
        programs = {"stress": ["tools.bench.stress", f"--source={url}", f"--seed={options.seed}"]}
        results = measure_interleaved(replace(options, seconds=STRESS_SECONDS), programs)
    print_result("stress", **results["stress"])


def get_cpu_seconds(process_id: int) -> float:
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = map(int, fields[11:13])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")


def run_hidden_suite(options: BenchmarkOptions) -> None:
    seconds = 3 * options.seconds
    with subprocess.Popen([sys.executable, "-m", *options.get_game_command()]) as game:
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Synapse City"]
        subprocess.run([*search, "sleep", "3", "windowunmap", "sleep", "2"], check=True)
        start_cpu_seconds = get_cpu_seconds(game.pid)
        time.sleep(seconds)
        print_result("hidden", cpu_share=(get_cpu_seconds(game.pid) - start_cpu_seconds) / seconds)
        game.terminate()


def measure_wall_seconds(options: BenchmarkOptions, *python_arguments: str) -> float:
    durations = []
    for _ in range(options.round_count):
        start = time.perf_counter()
        subprocess.run([sys.executable, *python_arguments], stdout=subprocess.DEVNULL, check=True)
        durations.append(time.perf_counter() - start)
    return statistics.median(durations)


def run_commands_suite(options: BenchmarkOptions) -> None:
    import_seconds = measure_wall_seconds(options, "-c", "import arcade")
    directory = os.environ["SYNAPSE2D_HOME"]
    for name, command in {
        "status": ["status", "--json", f"--source={options.roster_path}"],
        "shot": ["shot", f"{directory}/shot.png", "--force", "--source=demo:2000"],
        "shot 4K": ["shot", f"{directory}/shot.png", "--force", "--source=demo:2000", "--size=3840x2160"],
        "trace 60 s": ["trace", f"{directory}/trace.npz", "--force", "--seconds=60", "--source=demo:2000"],
    }.items():
        seconds = measure_wall_seconds(options, "-m", "synapse2d", *command, f"--seed={options.seed}")
        print_result(name, seconds=seconds, of_importing_arcade=seconds / import_seconds)


SUITES = frozendict(
    cpu=run_cpu_suite,
    scaling=run_scaling_suite,
    software=run_software_suite,
    stress=run_stress_suite,
    hidden=run_hidden_suite,
    commands=run_commands_suite,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--roster", default="demo", help="a saved response for `status`")
    arguments = parser.parse_args()
    options = BenchmarkOptions(arguments.seconds, arguments.rounds, arguments.seed, arguments.roster)
    compileall.compile_dir(BENCH_DIRECTORY.parents[1] / "synapse2d", quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as home_directory:
        os.environ |= {"SYNAPSE2D_HOME": home_directory, "SYNAPSE2D_SOURCE": "demo"}
        for suite in arguments.suites:
            SUITES[suite](options)


if __name__ == "__main__":
    main()
