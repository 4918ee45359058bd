"""Prints each feature's CPU time on a small and a large input, and their ratio (POSIX).

    LP_NO_RAST=1 python -m tools.bench.features [commands] [panels] [library]

The inputs are described in inputs.py, and are built in a temporary directory.
"""

import argparse
import os
import tempfile
from pathlib import Path

from tools.bench.features import commands, library, panels
from tools.bench.features.inputs import LARGE, SMALL, write_inputs
from tools.bench.measurement import print_result

GROUPS = frozendict(
    commands=commands.measure_commands, panels=panels.measure_panels, library=library.measure_library
)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("group_names", metavar="GROUP", nargs="*", choices=GROUPS, help="(default: all)")
    group_names = parser.parse_args().group_names or GROUPS
    with tempfile.TemporaryDirectory() as directory:
        small = write_inputs(Path(directory, "small"), SMALL)
        large = write_inputs(Path(directory, "large"), LARGE)
        for name in group_names:
            results = []
            for inputs in small, large:
                os.environ["SYNAPSE2D_HOME"] = str(inputs.directory)
                results.append(dict(GROUPS[name](inputs)))
            small_results, large_results = results
            for case, small_ms in small_results.items():
                large_ms = large_results[case]
                print_result(case, small_ms=small_ms, large_ms=large_ms, ratio=large_ms / small_ms)


main()
