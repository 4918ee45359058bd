"""The monotonic clock for network timing, on which a wrong system date has no effect."""

import time


class Clock:
    """Tests subclass this to control the rate of time."""

    def now(self) -> float:
        """Return the monotonic time in seconds."""
        return time.monotonic()

    def real(self, seconds: float) -> float:
        """Convert a duration of `seconds` on this clock to real seconds."""
        return seconds
