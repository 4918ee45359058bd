"""The battery state and the screen saver. Both can block, so both are accessed on threads."""

import logging
import threading

lazy import psutil
lazy from wakepy import keep

_BATTERY_POLL_INTERVAL_SECONDS = 20

logger = logging.getLogger(__name__)


class BatteryMonitor:
    """`is_on_battery` is False until the first reading, and wherever there is no battery."""

    def __init__(self, warnings: list[str]) -> None:
        self.is_on_battery = False
        self._warnings = warnings
        self._stop_event = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._poll_battery, name="battery", daemon=True).start()

    def close(self) -> None:
        self._stop_event.set()

    def _poll_battery(self) -> None:
        try:
            while True:
                battery = psutil.sensors_battery()
                self.is_on_battery = battery is not None and battery.power_plugged is False  # None is unknown
                if self._stop_event.wait(_BATTERY_POLL_INTERVAL_SECONDS):
                    return
        except ImportError:
            self._warnings.append("The frame rate cannot drop on battery: psutil cannot be loaded.")
        except (OSError, ValueError) as error:
            logger.info("Cannot read the battery state: %s", error)


class DisplayWakeLock:
    """Keeps the display on while it is enabled. A failure is appended to `warnings`."""

    def __init__(self, warnings: list[str]) -> None:
        self._warnings = warnings
        self._release_event: threading.Event | None = None

    def set_enabled(self, is_enabled: bool) -> None:
        if is_enabled and not self._release_event:
            self._release_event = threading.Event()
            threading.Thread(
                target=self._hold_lock, args=(self._release_event,), name="wake-lock", daemon=True
            ).start()
        elif not is_enabled and self._release_event:
            self._release_event.set()
            self._release_event = None

    def _hold_lock(self, release_event: threading.Event) -> None:
        try:
            with keep.presenting(on_fail="pass") as mode:
                if mode.active:
                    release_event.wait()
                    return
            reason = "this desktop has no service that keeps the display on"
        except ImportError:
            reason = "wakepy cannot be loaded"
        self._warnings.append(f"The screen saver may cover ambient mode: {reason}.")
