"""A room's props, slots and gates, in coordinates relative to the room's center."""

import math
from typing import NamedTuple

import numpy as np

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import (
    BODY_RADIUS,
    DIRECTION_COUNT,
    HALF_TURN,
    PROMENADE_INSET,
    PROMENADE_SLACK,
    TOWARD_VIEWER,
    Gate,
    Slot,
    direction_to_vector,
)

# Lengths are in world units.
CIRCLE_RADIUS = 1.5
CIRCLE_SLOT_COUNT = 6
_CIRCLE_SLOT_PHASE = 0.25  # of the slot spacing, so that no agent is directly behind another
_CIRCLE_ENTRY_DISTANCE = 0.2
_SEAT_ENTRY_CLEARANCE = 0.55
_STATION_ENTRY_OFFSET = -0.6
_BENCH_ENTRY_OFFSET = 0.9
_BENCH_SLOT_OFFSETS = (-0.5j, 0.5j)

_RAY_COUNT = 32
_RAY_VECTORS = np.exp(1j * np.arange(_RAY_COUNT) * math.tau / _RAY_COUNT)
_GATE_SECTOR_RADIANS = math.tau / 6  # a slot has at most one gate in each sector of the room
_MAX_SCORED_CLEARANCE = 0.35
_RAY_LENGTH_PENALTY = 0.02  # score per unit
_GATE_SCORE_TOLERANCE = 0.22  # below the score of the slot's best ray

_OBSTACLE_RADIUS_RATIO = 0.58  # of a footprint's short side
_MAX_SIDE_WITHOUT_CORNERS = 1.5  # circles leave too much of a larger footprint's corners uncovered


class PlannedProp(NamedTuple):
    kind: str
    position: complex
    direction: int


class _Obstacle(NamedTuple):
    center: complex
    radius: float


class FloorPlan:
    def __init__(self) -> None:
        self.props: list[PlannedProp] = []
        self.slots: list[Slot] = []
        self.circle_centers: list[complex] = []

    def add_prop(self, kind: str, position: complex, direction: int = TOWARD_VIEWER) -> None:
        self.props.append(PlannedProp(kind, position, direction % DIRECTION_COUNT))

    def add_slot(
        self, kind: str, position: complex, direction: int, entry_offset: complex = 0, group: int = -1
    ) -> None:
        """`entry_offset` is relative to `direction`: 1 is forward and 1j is left."""
        entry = position + entry_offset * direction_to_vector(direction)
        self.slots.append(Slot(kind, position, direction % DIRECTION_COUNT, entry, 0, group))

    def add_seat(self, prop_kind: str, slot_kind: str, position: complex, direction: int) -> None:
        """Add a prop with a slot on top of it, entered from the front."""
        self.add_prop(prop_kind, position, direction)
        self.add_slot(slot_kind, position, direction, FURNITURE[prop_kind].length / 2 + _SEAT_ENTRY_CLEARANCE)

    def add_station(self, kind: str, position: complex, direction: int) -> None:
        """Add a prop with a slot in front of it that faces it."""
        self.add_prop(kind, position, direction)
        slot_position = position + FURNITURE[kind].user_distance * direction_to_vector(direction)
        self.add_slot(kind, slot_position, direction + HALF_TURN, _STATION_ENTRY_OFFSET)

    def add_bench(self, position: complex, direction: int) -> None:
        self.add_prop("bench", position, direction)
        for offset in _BENCH_SLOT_OFFSETS:
            slot_position = position + offset * direction_to_vector(direction)
            self.add_slot("bench", slot_position, direction, _BENCH_ENTRY_OFFSET)

    def add_circle(self, center: complex) -> None:
        for index in range(CIRCLE_SLOT_COUNT):
            bearing = (index + _CIRCLE_SLOT_PHASE) * DIRECTION_COUNT / CIRCLE_SLOT_COUNT
            outward = direction_to_vector(bearing)
            position = center + CIRCLE_RADIUS * outward
            entry = position + _CIRCLE_ENTRY_DISTANCE * outward
            direction = round(bearing + HALF_TURN) % DIRECTION_COUNT
            self.slots.append(Slot("circle", position, direction, entry, 0, len(self.circle_centers)))
        self.circle_centers.append(center)

    def compute_gates(self, room_radius: float) -> None:
        """Cast rays from each slot's entry to the promenade, and store the best of each sector as a gate."""
        if not self.slots:
            return
        prop_obstacles = [obstacle for prop in self.props for obstacle in _approximate_footprint(prop)]
        obstacles = prop_obstacles + [_Obstacle(slot.position, BODY_RADIUS) for slot in self.slots]
        centers = np.array([obstacle.center for obstacle in obstacles])
        radii = np.array([obstacle.radius for obstacle in obstacles])

        # The axes are (slot, ray, obstacle). "Local" values are rotated so that the ray points along +x.
        entries = np.array([slot.entry for slot in self.slots])[:, None]
        local_entries = entries / _RAY_VECTORS
        ray_lengths = (
            np.sqrt((room_radius - PROMENADE_INSET) ** 2 - local_entries.imag**2) - local_entries.real
        )
        offsets = (centers - entries).astype(np.complex64)
        local_centers = offsets[:, None, :] * _RAY_VECTORS.conj().astype(np.complex64)[:, None]
        local_centers.real -= local_centers.real.clip(0, ray_lengths.astype(np.float32)[..., None])
        clearances = np.abs(local_centers) - (radii + BODY_RADIUS).astype(np.float32)
        slot_indices = np.arange(len(self.slots))
        clearances[slot_indices, :, len(prop_obstacles) + slot_indices] = np.inf  # ignore the ray's own slot

        # A prop blocks a ray; another slot only lowers its score.
        slacks = np.minimum(clearances[..., : len(prop_obstacles)].min(axis=2), PROMENADE_SLACK)
        scores = np.minimum(clearances.min(axis=2), _MAX_SCORED_CLEARANCE) - _RAY_LENGTH_PENALTY * ray_lengths
        scores = np.where(slacks > 0, scores, -np.inf)
        ray_ends = entries + ray_lengths * _RAY_VECTORS
        sectors = (np.angle(ray_ends) // _GATE_SECTOR_RADIANS).astype(int)
        for index, slot in enumerate(self.slots):
            gates_by_sector: dict[int, Gate] = {}
            ranked_rays = np.argsort(-scores[index], kind="stable")
            min_score = scores[index].max() - _GATE_SCORE_TOLERANCE
            for ray in ranked_rays[scores[index, ranked_rays] > min_score].tolist():
                gate = Gate(complex(ray_ends[index, ray]), float(slacks[index, ray]))
                gates_by_sector.setdefault(sectors[index, ray], gate)
            self.slots[index] = slot._replace(gates=tuple(gates_by_sector.values()))


def _approximate_footprint(prop: PlannedProp) -> list[_Obstacle]:
    spec = FURNITURE[prop.kind]
    if spec.is_round:
        return [_Obstacle(prop.position, spec.width / 2)]
    short_side, long_side = sorted((spec.length, spec.width))
    long_axis = direction_to_vector(prop.direction) * (1 if spec.length > spec.width else 1j)
    offsets = np.linspace(-1, 1, math.ceil(long_side / short_side) + 1) * (long_side - short_side) / 2
    radius = short_side * _OBSTACLE_RADIUS_RATIO
    obstacles = [_Obstacle(prop.position + offset * long_axis, radius) for offset in offsets.tolist()]
    if short_side > _MAX_SIDE_WITHOUT_CORNERS:
        corners = [complex(x * long_side, y * short_side) / 2 for x in (-1, 1) for y in (-1, 1)]
        obstacles += [_Obstacle(prop.position + corner * long_axis, 0.0) for corner in corners]
    return obstacles
