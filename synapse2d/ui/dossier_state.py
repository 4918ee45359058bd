"""What the agent details show: the tab, and the period and the cursor of the history charts."""

from typing import Literal

from synapse2d.monitoring.history_series import HistoryPeriod

type DossierTab = Literal["Overview", "Results", "History", "Worker"]
DOSSIER_TABS: tuple[DossierTab, ...] = ("Overview", "Results", "History", "Worker")


class DossierState:
    """The tab and the period persist from one agent to the next, so that agents can be compared."""

    def __init__(self) -> None:
        self.tab: DossierTab = "Overview"
        self.period: HistoryPeriod = "24h"
        self.bucket_index: int | None = None  # the cursor; None selects the whole period

    def select_tab(self, tab: DossierTab) -> None:
        self.tab = tab

    def select_period(self, period: HistoryPeriod) -> None:
        self.period = period
        self.bucket_index = None

    def select_bucket(self, index: int, bucket_count: int) -> None:
        self.bucket_index = min(bucket_count - 1, max(0, index))

    def move_cursor(self, bucket_count: int, step: int) -> None:
        """The position after the newest bucket selects the whole period."""
        index = (bucket_count if self.bucket_index is None else self.bucket_index) + step
        self.bucket_index = max(0, index) if index < bucket_count else None
