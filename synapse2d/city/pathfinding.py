"""Finds paths along the axons, around each room's promenade, and through a gate to a slot.

>>> from synapse2d.city import build_city
>>> city = build_city(0)
>>> path = Pathfinder(city).find_path(city.slots[0], city.slots[500])
>>> (path[0].position, path[-1].position) == (city.slots[0].entry, city.slots[500].entry)
True
"""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import (
    BODY_RADIUS,
    PROMENADE_INSET,
    PROMENADE_SLACK,
    ROADSIDE_SLOT,
    TEMPORARY_SLOT,
    TOWARD_VIEWER,
    City,
    Slot,
)

# Lengths are in world units.
_PROMENADE_VERTEX_COUNT = 24
_RADIANS_PER_VERTEX = math.tau / _PROMENADE_VERTEX_COUNT
_VERTEX_MARGIN = 0.4  # of the vertex spacing; a vertex nearer to either end of an arc is skipped
_LANE_POINT_STRIDE = 3  # centerline points per waypoint
_AXON_ENTRY_SLACK = frozendict({ROADSIDE_SLOT: 0.6, TEMPORARY_SLOT: 0.25})
_ROOM_CROSSING_COST = 1.2  # per unit of radius
_HIGHWAY_COST_FACTOR = 0.8
_SAME_AXON_MARGIN = 1  # a waypoint nearer to either end of a path is skipped
_LANE_MERGE_DISTANCE = 1.5  # from a slot's entry to the first waypoint of the lane
_MIN_DOOR_RADIUS = PROMENADE_INSET + 0.1  # always includes the axon's end point
_GATE_DESTINATION_WEIGHT = 1.5


class Waypoint(NamedTuple):
    """The corridor between two waypoints, with the smaller slack, is on the map and clear of furniture."""

    position: complex
    slack: float  # the maximum distance of a walker from the centerline
    zone: int


type Path = list[Waypoint]


def make_temporary_slot(position: complex, zone: int) -> Slot:
    """Return a path end point for any walkable position on an axon or a promenade."""
    return Slot(TEMPORARY_SLOT, position, TOWARD_VIEWER, position, zone)


class Pathfinder:
    def __init__(self, city: City) -> None:
        self.city = city
        self._centers = [neuron.center for neuron in city.neurons]
        self._promenades = [
            [
                self._make_promenade_waypoint(index, vertex * _RADIANS_PER_VERTEX)
                for vertex in range(_PROMENADE_VERTEX_COUNT)
            ]
            for index in range(len(city.neurons))
        ]
        self.lanes: dict[tuple[int, int], Path] = {}  # from promenade to promenade, by neuron indices
        self.neighbors: list[list[int]] = [[] for _ in city.neurons]
        costs = np.full((len(city.neurons), len(city.neurons)), np.inf)
        np.fill_diagonal(costs, 0)
        for axon_index, axon in enumerate(city.axons):
            source, target = axon.neuron_indices
            lane = self._build_lane(axon_index)
            self.lanes[source, target] = lane
            self.lanes[target, source] = lane[::-1]
            self.neighbors[source].append(target)
            self.neighbors[target].append(source)
            axon_cost = len(axon.points) * (_HIGHWAY_COST_FACTOR if axon.is_highway else 1)
            room_cost = _ROOM_CROSSING_COST * (city.neurons[source].radius + city.neurons[target].radius)
            costs[source, target] = costs[target, source] = axon_cost + room_cost
        # `distances` approximates the walking distance between two neurons.
        self.distances, self._next_hops = _solve_all_pairs_shortest_paths(costs)

    def find_nearest_neuron(self, position: complex, zone: int) -> int:
        """Return the index of the zone's neuron, or of the nearer neuron of the zone's axon."""
        if zone >= 0:
            return zone
        source, target = self.city.axons[~zone].neuron_indices
        is_source_nearer = abs(self._centers[source] - position) <= abs(self._centers[target] - position)
        return source if is_source_nearer else target

    def get_first_door(self, neuron_index: int) -> complex:
        """Return where a neuron's first axon meets its promenade; with no axon, any promenade point."""
        if neighbor_indices := self.neighbors[neuron_index]:
            return self.lanes[neuron_index, neighbor_indices[0]][0].position
        return self.get_promenade_position(neuron_index, 0)

    def get_promenade_position(self, neuron_index: int, angle: float) -> complex:
        return self._make_promenade_waypoint(neuron_index, angle).position

    def find_path_to_neuron(self, start: Slot, neuron_index: int) -> Path:
        """Return a path from the entry of `start` to the promenade of a neuron."""
        first_index = min(
            self._get_zone_neurons(start.zone),
            key=lambda index: abs(start.entry - self._centers[index]) + self.distances[index][neuron_index],
        )
        lanes = []
        current_index = first_index
        while current_index != neuron_index:
            next_index = self._next_hops[current_index][neuron_index]
            lanes.append(self.lanes[current_index, next_index])
            current_index = next_index
        path = self._find_exit_path(start, first_index, lanes[0][0].position if lanes else start.entry)
        for lane in lanes:
            path += self._find_room_crossing(path[-1], lane[0])
            path += lane
        return path

    def find_path(self, start: Slot, goal: Slot) -> Path:
        """Return a path from the entry of `start` to the entry of `goal`."""
        if start.zone == goal.zone < 0:
            return self._find_path_on_axon(start, goal)
        distances = self.distances[self.find_nearest_neuron(start.entry, start.zone)]
        last_index = min(
            self._get_zone_neurons(goal.zone),
            key=lambda index: abs(goal.entry - self._centers[index]) + distances[index],
        )
        path = self.find_path_to_neuron(start, last_index)
        approach = self._find_exit_path(goal, last_index, path[-1].position)[::-1]
        return path + self._find_room_crossing(path[-1], approach[0]) + approach

    def _get_zone_neurons(self, zone: int) -> tuple[int, ...]:
        return (zone,) if zone >= 0 else self.city.axons[~zone].neuron_indices

    def _make_promenade_waypoint(self, neuron_index: int, angle: float) -> Waypoint:
        radius = self.city.neurons[neuron_index].radius - PROMENADE_INSET
        return Waypoint(
            self._centers[neuron_index] + cmath.rect(radius, angle), PROMENADE_SLACK, neuron_index
        )

    def _build_lane(self, axon_index: int) -> Path:
        axon = self.city.axons[axon_index]
        source, target = axon.neuron_indices
        points = axon.centerline.tolist()
        slack = axon.half_width - BODY_RADIUS
        return [
            self._make_promenade_waypoint(source, cmath.phase(points[0] - self._centers[source])),
            *[Waypoint(point, slack, ~axon_index) for point in (*points[:-2:_LANE_POINT_STRIDE], points[-1])],
            self._make_promenade_waypoint(target, cmath.phase(points[-1] - self._centers[target])),
        ]

    def _find_path_on_axon(self, start: Slot, goal: Slot) -> Path:
        max_distance = abs(goal.entry - start.entry) - _SAME_AXON_MARGIN
        waypoints = [
            waypoint
            for waypoint in self.lanes[self.city.axons[~start.zone].neuron_indices]
            if abs(waypoint.position - start.entry) < max_distance
            and abs(waypoint.position - goal.entry) < max_distance
        ]
        waypoints.sort(key=lambda waypoint: abs(waypoint.position - start.entry))
        return [_make_axon_waypoint(start), *waypoints, _make_axon_waypoint(goal)]

    def _find_exit_path(self, slot: Slot, neuron_index: int, destination: complex) -> Path:
        """Return a path from `slot` to a promenade of its zone, by a gate that is near `destination`."""
        entry = slot.entry
        if slot.zone < 0:
            opposite_index = sum(self._get_zone_neurons(slot.zone)) - neuron_index
            lane = self.lanes[opposite_index, neuron_index]
            door = lane[-1].position
            max_distance = max(abs(entry - door) - _LANE_MERGE_DISTANCE, _MIN_DOOR_RADIUS)
            waypoints = [waypoint for waypoint in lane if abs(waypoint.position - door) < max_distance]
            return [_make_axon_waypoint(slot), *waypoints]
        if not slot.gates:
            return [Waypoint(entry, PROMENADE_SLACK, neuron_index)]
        gate = min(
            slot.gates,
            key=lambda gate: (
                abs(gate.position - entry) + _GATE_DESTINATION_WEIGHT * abs(gate.position - destination)
            ),
        )
        return [
            Waypoint(entry, gate.slack, neuron_index),
            Waypoint(gate.position, PROMENADE_SLACK, neuron_index),
        ]

    def _find_room_crossing(self, start: Waypoint, end: Waypoint) -> Path:
        """Return the waypoints between two on one promenade, along the shorter arc."""
        neuron_index = start.zone
        center = self._centers[neuron_index]
        start_offset = start.position - center
        start_vertex = cmath.phase(start_offset) / _RADIANS_PER_VERTEX
        end_vertex = (
            start_vertex
            + cmath.phase((end.position - center) * start_offset.conjugate()) / _RADIANS_PER_VERTEX
        )
        if end_vertex > start_vertex:
            vertices = range(
                math.ceil(start_vertex + _VERTEX_MARGIN), math.floor(end_vertex - _VERTEX_MARGIN) + 1
            )
        else:
            vertices = range(
                math.floor(start_vertex - _VERTEX_MARGIN), math.ceil(end_vertex + _VERTEX_MARGIN) - 1, -1
            )
        promenade = self._promenades[neuron_index]
        return [promenade[vertex % _PROMENADE_VERTEX_COUNT] for vertex in vertices]


def _make_axon_waypoint(slot: Slot) -> Waypoint:
    return Waypoint(slot.entry, _AXON_ENTRY_SLACK[slot.kind], slot.zone)


def _solve_all_pairs_shortest_paths(costs: NDArray[np.float64]) -> tuple[list[list[float]], list[list[int]]]:
    """Return the distance and the next hop for each pair of nodes (Floyd-Warshall)."""
    distances = costs.copy()
    node_count = len(costs)
    next_hops = np.tile(np.arange(node_count), (node_count, 1))
    for via in range(node_count):
        detours = distances[:, via, None] + distances[via]
        np.copyto(next_hops, next_hops[:, via, None], where=detours < distances)
        np.minimum(distances, detours, out=distances)
    return distances.tolist(), next_hops.tolist()
