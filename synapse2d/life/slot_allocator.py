"""Slot occupancy, venue bookings, and queries for vacant slots."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import City
from synapse2d.city.pathfinding import Pathfinder
from synapse2d.life.activities import ACTIVITIES, ActivitySpec

MAX_VENUE_DISTANCE = 100.0  # world units along the path; more distant venues are never selected
VACANT = -1
_NEARBY_VENUE_COUNT = 3
_TIE_BREAK_DISTANCE = 1e-8  # per slot index


@dataclass(eq=False)
class Venue:
    """The slots of one room that serve one activity."""

    neuron_index: int
    slot_indices: list[int] = field(default_factory=list)
    occupied_count: int = 0
    booked_count: int = 0  # characters traveling here, who reserve a slot on arrival
    capacity: float = 0  # the limit on `occupied_count + booked_count`


class SlotAllocator:
    def __init__(self, city: City, pathfinder: Pathfinder) -> None:
        self._city = city
        self._positions = np.array([slot.position for slot in city.slots])
        self._distance_order_cache: dict[tuple[str, int], NDArray[np.int64]] = {}
        self.occupant_rows = np.full(len(city.slots), VACANT)  # by slot index

        self.slots_by_zone: dict[int, list[int]] = defaultdict(list)
        slots_by_kind = defaultdict(list)
        for index, slot in enumerate(city.slots):
            slots_by_kind[slot.kind].append(index)
            self.slots_by_zone[slot.zone].append(index)
        self.slots_by_kind = {kind: np.array(indices) for kind, indices in slots_by_kind.items()}

        self._venues_by_slot: dict[int, list[Venue]] = {}
        # Both by activity name, then by neuron index.
        self.venues = {name: self._create_venues(spec) for name, spec in ACTIVITIES.items()}
        self.nearby_venues = {
            name: [_find_nearby_venues(venues, distances) for distances in pathfinder.distances]
            for name, venues in self.venues.items()
        }

    def reserve_slot(self, slot_index: int, row: int) -> None:
        self.occupant_rows[slot_index] = row
        for venue in self._venues_by_slot.get(slot_index, ()):
            venue.occupied_count += 1

    def release_slot(self, slot_index: int) -> None:
        self.occupant_rows[slot_index] = VACANT
        for venue in self._venues_by_slot.get(slot_index, ()):
            venue.occupied_count -= 1

    def release_all(self) -> None:
        self.occupant_rows[:] = VACANT
        for venues in self.venues.values():
            for venue in venues.values():
                venue.occupied_count = 0
                venue.booked_count = 0

    def filter_vacant(self, slot_indices: list[int]) -> list[int]:
        return [index for index in slot_indices if self.occupant_rows.item(index) == VACANT]

    def find_nearest_vacant_slot(self, slot_kind: str, neuron_index: int) -> int | None:
        if slot_kind not in self.slots_by_kind:
            return None
        indices = self._sort_by_distance(slot_kind, neuron_index)
        index = indices.item((self.occupant_rows[indices] == VACANT).argmax())
        return index if self.occupant_rows.item(index) == VACANT else None

    def find_nearest_room(self, slot_kind: str, neuron_index: int) -> int:
        """Return the neuron nearest to `neuron_index` that has slots of `slot_kind`."""
        return self._city.slots[self._sort_by_distance(slot_kind, neuron_index).item(0)].zone

    def _create_venues(self, spec: ActivitySpec) -> dict[int, Venue]:
        venues: dict[int, Venue] = {}
        for index in sorted(int(index) for kind in spec.poses for index in self.slots_by_kind.get(kind, ())):
            zone = self._city.slots[index].zone
            venue = venues.setdefault(zone, Venue(zone))
            venue.slot_indices.append(index)
            venue.capacity += spec.booking_ratio
            self._venues_by_slot.setdefault(index, []).append(venue)
        return venues

    def _sort_by_distance(self, slot_kind: str, neuron_index: int) -> NDArray[np.int64]:
        """Return the indices of all slots of `slot_kind`, nearest to the neuron first."""
        key = slot_kind, neuron_index
        if key not in self._distance_order_cache:
            indices = self.slots_by_kind[slot_kind]
            distances = np.abs(self._positions[indices] - self._city.neurons[neuron_index].center)
            self._distance_order_cache[key] = indices[np.argsort(distances + indices * _TIE_BREAK_DISTANCE)]
        return self._distance_order_cache[key]


def _find_nearby_venues(venues: dict[int, Venue], distances: list[float]) -> list[Venue]:
    in_range = [venue for venue in venues.values() if distances[venue.neuron_index] < MAX_VENUE_DISTANCE]
    return sorted(in_range, key=lambda venue: distances[venue.neuron_index])[:_NEARBY_VENUE_COUNT]
