"""Invents the past of a demo seat, which ends at its counters in the roster."""

import random

from synapse2d.core.easing import clamp
from synapse2d.storage.history_repository import Counters, HourlySample
from synapse2d.swarm import RESULTS, Roster, rank
from synapse2d.swarm.demo import get_demo_fault
from synapse2d.swarm.text import HOUR_MS

_SEAT_AGE_HOURS = 35 * 24  # the counters are distributed over this period
_UNOBSERVED_AGES_HOURS = (range(9, 13), range(72, 96), range(12 * 24, 15 * 24))
_RANK_DRIFT_FRACTION = 0.01  # the standard deviation of the rank's change in one hour
_FAILING_HOUR_COUNT = 2  # with the rates, approximates the failures that the demo's reports list
_FAILING_RATES = (0.0, 0.7, 1.3)  # results per hour, in the order of RESULTS


def generate_demo_history(roster: Roster, token_id: int, hour_count: int) -> list[HourlySample]:
    """Return the samples of the last `hour_count` hours, in ascending order of time, with gaps."""
    rng = random.Random(token_id)
    agent = roster.agents[token_id]
    counts = [getattr(agent.stats, result) or 0 for result in RESULTS]
    usual_rates = [count / _SEAT_AGE_HOURS for count in counts]
    is_failing = get_demo_fault(token_id) in ("failing", "paused")
    seat_rank = float(rank(roster, token_id) or len(roster.agents))
    samples = []
    for age_hours in range(hour_count):
        hour_ms = (roster.at // HOUR_MS - age_hours) * HOUR_MS
        last = Counters(min(roster.at, hour_ms + HOUR_MS - 1), *counts)
        if agent.last_active is not None and hour_ms < min(agent.last_active, last.timestamp_ms):
            rates = _FAILING_RATES if is_failing and age_hours <= _FAILING_HOUR_COUNT else usual_rates
            gains = [int(rate * rng.uniform(0.2, 1.8) + rng.random()) for rate in rates]
            counts = [max(0, count - gain) for count, gain in zip(counts, gains, strict=True)]
        if not any(age_hours in ages for ages in _UNOBSERVED_AGES_HOURS):
            samples.append(HourlySample(hour_ms, Counters(hour_ms, *counts), last, round(seat_rank)))
        seat_rank = clamp(seat_rank * rng.gauss(1, _RANK_DRIFT_FRACTION), 1, len(roster.agents))
    return samples[::-1]
