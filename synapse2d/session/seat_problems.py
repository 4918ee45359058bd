"""The health problems that the city shows: those of the pinned, the selected and the followed agents."""

from synapse2d.session.selection import Selection
from synapse2d.swarm.report_model import Health
from synapse2d.swarm.report_source import ReportSource


class SeatProblems:
    def __init__(self) -> None:
        self.by_token_id: dict[int, Health] = {}
        self._cache_key: object = None

    def refresh(self, reports: ReportSource, pinned_token_ids: frozenset[int], selection: Selection) -> bool:
        """Return whether `by_token_id` was rebuilt. This causes no request."""
        opened_token_ids = selection.selected_token_id, selection.followed_token_id
        cache_key = reports, reports.revision, pinned_token_ids, opened_token_ids
        if cache_key == self._cache_key:
            return False
        self._cache_key = cache_key
        self.by_token_id = {
            token_id: health
            for token_id in (*sorted(pinned_token_ids), *opened_token_ids)
            if token_id is not None and (health := reports.get_report(token_id).health).is_problem
        }
        return True
