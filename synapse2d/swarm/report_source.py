"""The interface to the health and history routes. No method blocks."""

from collections.abc import Iterable, Sequence

from synapse2d.swarm.report_model import Health, HourlySteps, JobGraph, SeatReport

UNKNOWN_REPORT = SeatReport()


class ReportSource:
    """The source of a file or a capture, which holds no reports. The live feed and the demo subclass it."""

    revision = 0  # increases whenever a method's result may have changed
    is_live = False
    is_service_down = False  # several polls in a row have failed

    def watch_seats(self, token_ids: Sequence[int]) -> None:
        """Keep the reports of exactly `token_ids` current, without calls to `request_report`."""

    def get_report(self, token_id: int) -> SeatReport:
        """Return what is known of `token_id`, and cause no request."""
        return UNKNOWN_REPORT

    def get_health_worst_first(self, token_ids: Iterable[int]) -> dict[int, Health]:
        """Return the known health by token ID, worst first, then in the order of `token_ids`."""
        items = ((token_id, self.get_report(token_id).health) for token_id in token_ids)
        return dict(sorted(items, key=lambda item: item[1].sort_key))

    def request_report(self, token_id: int) -> SeatReport:
        """Return what is known of `token_id`, and fetch all of its report. Call it while it is displayed."""
        return self.get_report(token_id)

    def request_job(self, job_id: str) -> JobGraph | None:
        """Return the last graph of `job_id`, and keep it current. Call it while it is displayed."""
        return None

    def request_hourly_steps(self) -> HourlySteps | None:
        """Return the swarm's accepted steps in the last 24 hours. Call it while they are displayed."""
        return None
