"""The companion's one line of status."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from synapse2d.core.color import Color
from synapse2d.monitoring.history_series import HistoryBucket
from synapse2d.swarm import Origin, Roster
from synapse2d.swarm.report_model import Health
from synapse2d.theme import UiColors


class StatusLine(NamedTuple):
    text: str
    color: Color


def format_status(
    residents: Roster,
    origin: Origin,
    problems: Mapping[int, Health],
    buckets: Sequence[HistoryBucket] | None,
    get_name: Callable[[int], str],
    colors: UiColors,
) -> StatusLine:
    """`problems` is ordered worst first. `buckets` are the watched agents' hours; None if there are none."""
    if origin.notice:
        return StatusLine(origin.notice, colors.warning)
    if problems:
        token_id, health = next(iter(problems.items()))
        others = f", and {len(problems) - 1} more" if len(problems) > 1 else ""
        return StatusLine(
            f"{get_name(token_id)}: {health.label.lower()}{others}", colors.health[health.state]
        )
    if buckets is None:
        return StatusLine("Pin your agents with P in the city to see them here.", colors.muted)
    working_count = sum(agent.working_now for agent in residents.agents.values())
    parts = [*_format_results_of_day(buckets, residents.at), f"{working_count} working"]
    return StatusLine(" · ".join(parts), colors.text)


def _format_results_of_day(buckets: Sequence[HistoryBucket], now_ms: int) -> list[str]:
    """Return nothing if no hour of the local day was observed, and lower bounds if any was missed."""
    midnight = datetime.fromtimestamp(now_ms / 1000).replace(hour=0, minute=0, second=0, microsecond=0)
    hours = [bucket for bucket in buckets if bucket.start_ms >= 1000 * midnight.timestamp()]
    observed = [bucket for bucket in hours if bucket.accepted is not None]
    if not observed:
        return []
    accepted_count = sum(bucket.accepted or 0 for bucket in observed)
    unsuccessful_count = sum((bucket.failed or 0) + (bucket.rejected or 0) for bucket in observed)
    is_complete = len(observed) == len(hours) and not any(bucket.is_partial for bucket in observed)
    parts = [f"{'Today' if is_complete else 'Seen today'}: {accepted_count:,} accepted"]
    return [*parts, f"{unsuccessful_count:,} not"] if unsuccessful_count else parts
