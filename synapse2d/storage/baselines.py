"""What the player has seen of a pinned agent on one source. The offline summary starts from it."""

from collections.abc import Iterable, Mapping

from synapse2d.swarm import RESULTS, Agent, Change, ChangeKind
from synapse2d.swarm.high_water_mark import MAX_RECORD_LAG_MS, HighWaterMark, advance_mark

# The keys are those of RESULTS and of UNCOUNTED_GROUPS.
type Baseline = Mapping[str, HighWaterMark]

# The results that were announced before their counters rose. An event reports a rejection as a failure.
UNCOUNTED_GROUPS: frozendict[str, tuple[ChangeKind, ...]] = frozendict(
    uncounted_accepted=("accepted",), uncounted_failures=("failed", "rejected")
)


def advance_baseline(
    baseline: Baseline, agent: Agent, timestamp_ms: int, changes: Iterable[Change]
) -> Baseline:
    """Apply the counters of `agent`, and those of the announced `changes` that are its results."""
    updated = dict(baseline)
    increases = {}
    for result in RESULTS:
        if (count := agent.get_reported_count(result)) is not None:
            updated[result] = advance_mark(baseline.get(result), count, timestamp_ms)
            if count >= updated[result].value:
                increases[result] = max(0, count - baseline.get(result, updated[result]).value)
    own_changes = [change for change in changes if change.token_id == agent.token_id]
    for name, results in UNCOUNTED_GROUPS.items():
        announced_count = sum(change.count for change in own_changes if change.kind in results)
        previous = baseline.get(name)
        if previous is None and not announced_count:
            continue
        announced_at_ms = previous.seen_at_ms if previous and not announced_count else timestamp_ms
        count = (previous.value if previous else 0) + announced_count
        count -= sum(increases.get(result, 0) for result in results)
        if timestamp_ms - announced_at_ms > MAX_RECORD_LAG_MS and increases.keys() >= set(results):
            count = 0
        updated[name] = HighWaterMark(max(0, count), announced_at_ms, timestamp_ms)
    return updated
