"""`python -m synapse2d.app.child_process ARGUMENTS` runs a command until standard input is closed.

The system closes that pipe however the parent ends, so the command never outlives the parent. It stops as on
Ctrl-C, which deletes its temporary file.
"""

import _thread
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from synapse2d.app.cli import main

_POLL_INTERVAL_SECONDS = 0.2


def _interrupt_at_end_of_input() -> None:
    # On Windows, a blocking read of standard input would deadlock the loading of extension modules.
    os.set_blocking(sys.stdin.fileno(), False)
    while True:
        time.sleep(_POLL_INTERVAL_SECONDS)  # first, so that `main` has installed its handler
        with suppress(BlockingIOError):
            if not os.read(sys.stdin.fileno(), 1):
                break
    _thread.interrupt_main()


if __name__ == "__main__":
    # SIGINT is ignored in a program that a script started in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_interrupt_at_end_of_input, daemon=True).start()
    sys.exit(main())
