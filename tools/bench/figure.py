"""CPU time of posing the gazing agent: python -m tools.bench.figure"""

from collections.abc import Callable
from functools import partial

import numpy as np

from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.gaze import Gaze
from synapse2d.rig.gaze_animator import GazeAnimator
from tools.bench.measurement import measure_cpu_ms, print_result

SAMPLE_COUNT = 500
PHASE_SECONDS = frozendict(turn=(0, 0.7), wave=(0.7, 2.6), hold=(2.6, 60), release=(60, 60.95))


def measure_phase(name: str, get_pieces: Callable[[float], object], start: float, end: float) -> None:
    times = np.linspace(start, end, SAMPLE_COUNT).tolist()
    durations_ms = [measure_cpu_ms(partial(get_pieces, time)) for time in times]
    print_result(name, median_ms=float(np.median(durations_ms)), worst_ms=max(durations_ms))


def main() -> None:
    print_result("load", cpu_ms=measure_cpu_ms(GazeAnimator))
    animator = GazeAnimator()
    gaze = Gaze(1, 0.0, (0, 0, 0), (0, 0, 0), 2, CLIP_INDEX["walk"], 0.3, release_time=60.0)
    for name, span in PHASE_SECONDS.items():
        measure_phase(name, partial(animator.get_pieces, gaze), *span)
    measure_phase("portrait", partial(animator.get_portrait_pieces, 1), *PHASE_SECONDS["hold"])


if __name__ == "__main__":
    main()
