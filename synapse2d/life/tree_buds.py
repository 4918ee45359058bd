"""The buds of the central tree. Each accepted step lights one for a minute, so they show the rate of work."""

from collections import Counter
from collections.abc import Iterable

from synapse2d.city.model import City
from synapse2d.city.structures import BALCONY_RADIUS, BUDS_PER_ROOT
from synapse2d.life.frame import Bud, Pulse
from synapse2d.swarm.model import Roster
from synapse2d.swarm.roster_diff import step_change

CLIMB_SECONDS = 2.5
LIT_SECONDS = 60.0
# A step's bud lights about this long after it: a poll, the pulse and the climb. The first buds wait as long.
DISPLAY_LAG_SECONDS = 15.0
_INDEX_STRIDE = 27  # coprime with BUDS_PER_ROOT, so that consecutive buds are far apart
_REPLAYED_LIT_SECONDS = 2.0
_FOREVER_SECONDS = 1e9


class BudAllocator:
    """Selects the least recently lit bud of a root."""

    def __init__(self) -> None:
        self._counts_by_root: Counter[int] = Counter()

    def create_bud(self, root_index: int, start_time: float, lit_seconds: float = LIT_SECONDS) -> Bud:
        self._counts_by_root[root_index] += 1
        offset = self._counts_by_root[root_index] * _INDEX_STRIDE % BUDS_PER_ROOT
        return Bud(root_index * BUDS_PER_ROOT + offset, start_time, start_time + CLIMB_SECONDS + lit_seconds)

    def create_initial_buds(self, city: City, roster: Roster, time: float) -> list[Bud]:
        """Return a lit bud for each step that `roster` reports as accepted within LIT_SECONDS."""
        ages = [
            max(0.0, (roster.at - event.at) / 1000)
            for event in reversed(roster.events)
            if (change := step_change(event)) and change.kind == "accepted"
        ]
        lit_seconds = LIT_SECONDS + DISPLAY_LAG_SECONDS
        return [
            self.create_bud(index % len(city.tree_roots), time - CLIMB_SECONDS - age, lit_seconds)
            for index, age in enumerate(ages)
            if age < LIT_SECONDS
        ]


def freeze_buds(buds: Iterable[Bud]) -> tuple[Bud, ...]:
    """Return `buds` lit without end, for a loop, which shows one snapshot."""
    return tuple(Bud(bud.bud_index, -_FOREVER_SECONDS, _FOREVER_SECONDS) for bud in buds)


def create_replayed_buds(city: City, pulses: Iterable[Pulse]) -> list[Bud]:
    """Return a bud for each of `pulses` that ends at a root. It is brief, so it does not inflate the rate."""
    allocator = BudAllocator()
    return [
        allocator.create_bud(root_index, pulse.end, _REPLAYED_LIT_SECONDS)
        for pulse in pulses
        for root_index, root in enumerate(city.tree_roots)
        if abs(complex(*pulse.path[-1, :2]) - complex(root.x, root.y)) < BALCONY_RADIUS / 2
    ]
