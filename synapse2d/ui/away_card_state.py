"""Decides when the away card is open, and which summary it shows."""

from collections.abc import Mapping

from synapse2d.monitoring.offline_summary import OfflineSummary
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.swarm.report_model import Health, HealthState


class AwayCardState:
    """The card opens for a new summary, for a problem that it has not shown, and on request."""

    def __init__(self, monitor: SwarmMonitor) -> None:
        self._monitor = monitor
        self.reset()

    def reset(self) -> None:
        """Forget the previous swarm."""
        self.is_reopened = False
        self._dismissed_summary: OfflineSummary | None = None
        self._dismissed_states: dict[int, HealthState] = {}

    @property
    def summary(self) -> OfflineSummary | None:
        return self._monitor.offline_summary or (self._dismissed_summary if self.is_reopened else None)

    @property
    def is_open(self) -> bool:
        problems = self._monitor.health.get_problems()
        has_new_problem = any(self._dismissed_states.get(key) != item.state for key, item in problems.items())
        return self.is_reopened or self.summary is not None or has_new_problem

    def apply_health(self, health_by_token_id: Mapping[int, Health]) -> None:
        """Forget the dismissal of a seat that has recovered, so that a relapse opens the card."""
        for token_id, health in health_by_token_id.items():
            if health.state == "ok":
                self._dismissed_states.pop(token_id, None)

    def reopen(self) -> None:
        self.is_reopened = True

    def dismiss(self) -> None:
        monitor = self._monitor
        self.is_reopened = False
        self._dismissed_states |= {key: item.state for key, item in monitor.health.get_problems().items()}
        if monitor.offline_summary:
            self._dismissed_summary = monitor.offline_summary
            monitor.dismiss_offline_summary()
