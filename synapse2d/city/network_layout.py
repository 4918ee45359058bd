"""Generates the network: seven rings of neurons, their axons, and five highways that spiral inward."""

import cmath
import math
from collections import Counter
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from synapse2d.city.model import Axon, Neuron
from synapse2d.core.polyline import Polyline, measure_cumulative_lengths

# Lengths are in world units.
LAYER_RADII = (167.0, 142.0, 117.5, 93.5, 69.5, 45.5, 21.0)
SECTOR_COUNT = 5  # a sector is the area between two highways
NEURONS_PER_SECTOR = (7, 6, 5, 3, 3, 2, 0)  # by layer, excluding highway stops
HIGHWAY_STOP_LAYERS = (0, 3, 6)  # in the other layers a highway passes between two neurons
HIGHWAY_STOP_KINDS = frozendict({3: "plaza", 6: "review"})  # by layer
HIGHWAY_CLEARANCE = 14.5  # from a highway to a neuron's center, along the ring
MIN_NEURON_SPACING = 23.0
AXON_HALF_WIDTH = 1.35
HIGHWAY_HALF_WIDTH = 1.8
MIN_DOOR_SPACING = 3.3  # along a neuron's rim
MIN_AXONS_PER_NEURON = 3
MAX_AXONS_PER_NEURON = 6

_TWIST_RANGE_RADIANS = (0.55, 0.7)  # the rotation of a highway from the center to the outer ring
_HIGHWAY_JITTER_SECTORS = 0.015
_RADIAL_JITTER = 0.7
_TANGENTIAL_JITTER = 2
_PLACEMENT_ATTEMPT_COUNT = 8
_SPACING_CHECK_SITE_COUNT = 70  # the most recent sites; earlier ones are too far away to conflict

_CENTER_WEIGHT = 1.25
_EDGE_WEIGHT_PENALTY = 0.4  # without it, the farthest site would always be on the outer ring
_DENSE_LAYER = 5  # its neurons need more doors than fit on a junction
_DENSE_LAYER_WEIGHT = 2
_MAX_SCORED_DISTANCE = 150.0
_SCORE_NOISE_RANGE = (0.85, 1.15)

_CURVE_PROGRESS = np.linspace(0, 1, 33)
_CHORD_MIDDLE_PROGRESS = _CURVE_PROGRESS[8:-8:4]
_MAX_LINK_LENGTH = 52
_MAX_OPTIONAL_LINK_LENGTH = 33  # a longer link is added only to reach MIN_AXONS_PER_NEURON
_CROSSING_CHECK_RADIUS = 60
_MIN_LINK_TO_HIGHWAY_DISTANCE = 5
_MAX_ARC_AMPLITUDE = 0.04  # as a fraction of the link's length
_WAVE_AMPLITUDE_RANGE = (0.015, 0.03)  # as a fraction of the link's length


class RoomSpec(NamedTuple):
    title: str
    letter: str
    room_count: int
    radius: float
    layers: range


ROOM_SPECS = frozendict(
    plaza=RoomSpec("Plaza", "P", 20, 9.0, range(1, 7)),
    review=RoomSpec("Review chamber", "V", 8, 6.5, range(2, 7)),
    forge=RoomSpec("Forge", "F", 16, 8.0, range(1, 7)),
    rest=RoomSpec("Rest pods", "R", 12, 8.2, range(1)),
    classroom=RoomSpec("Classroom", "C", 12, 8.6, range(1, 6)),
    library=RoomSpec("Library", "L", 14, 8.4, range(1, 6)),
    arcade=RoomSpec("Arcade", "A", 14, 8.4, range(1, 6)),
    junction=RoomSpec("Junction", "J", 49, 4.8, range(7)),
)


class _Site(NamedTuple):
    """The location of a neuron whose kind is not yet assigned."""

    position: complex
    layer: int
    sector: int
    is_highway_stop: bool


class _Segment(NamedTuple):
    start: complex
    end: complex


def generate_network(rng: Random) -> tuple[tuple[Neuron, ...], tuple[Axon, ...]]:
    """Generate layouts until every neuron has MIN_AXONS_PER_NEURON axons. A retry is rare."""
    while True:
        twist_radians = rng.choice((-1, 1)) * rng.uniform(*_TWIST_RANGE_RADIANS)
        sites = _place_sites(rng, _sample_sector_boundaries(rng), twist_radians)
        neurons = _build_neurons(sites, _assign_room_kinds(rng, sites))
        axons = _AxonBuilder(sites, neurons).build_axons(rng, twist_radians)
        axon_counts = Counter(index for axon in axons for index in axon.neuron_indices)
        if min(axon_counts.values()) >= MIN_AXONS_PER_NEURON:
            return neurons, axons


def _sample_sector_boundaries(rng: Random) -> list[float]:
    """Return the angle of each highway at the map's center, then the first one again plus a full turn."""
    rotation = rng.uniform(0, math.tau)
    jitter = _HIGHWAY_JITTER_SECTORS
    angles = [
        rotation + (sector + rng.uniform(-jitter, jitter)) * math.tau / SECTOR_COUNT
        for sector in range(SECTOR_COUNT)
    ]
    return [*angles, angles[0] + math.tau]


def _place_sites(rng: Random, sector_boundaries: list[float], twist_radians: float) -> list[_Site]:
    sites: list[_Site] = []
    for layer, (radius, site_count) in enumerate(zip(LAYER_RADII, NEURONS_PER_SECTOR, strict=True)):
        rotation = twist_radians * radius / LAYER_RADII[0]
        for sector in range(SECTOR_COUNT):
            start_angle = sector_boundaries[sector] + rotation
            end_angle = sector_boundaries[sector + 1] + rotation
            margin = HIGHWAY_CLEARANCE / radius
            if layer in HIGHWAY_STOP_LAYERS:
                sites.append(_Site(cmath.rect(radius, start_angle), layer, sector, is_highway_stop=True))
                margin = (end_angle - start_angle) / (site_count + 1)
            for angle in np.linspace(start_angle + margin, end_angle - margin, site_count).tolist():
                position = _sample_position(rng, radius, angle, sites[-_SPACING_CHECK_SITE_COUNT:])
                sites.append(_Site(position, layer, sector, is_highway_stop=False))
    return sites


def _sample_position(rng: Random, radius: float, angle: float, sites: list[_Site]) -> complex:
    """Jitter a polar position by rejection sampling, keeping MIN_NEURON_SPACING from `sites`."""
    for _ in range(_PLACEMENT_ATTEMPT_COUNT):
        position = cmath.rect(
            radius + rng.uniform(-_RADIAL_JITTER, _RADIAL_JITTER),
            angle + rng.uniform(-_TANGENTIAL_JITTER, _TANGENTIAL_JITTER) / radius,
        )
        if all(abs(position - site.position) > MIN_NEURON_SPACING for site in sites):
            return position
    return cmath.rect(radius, angle)


def _assign_room_kinds(rng: Random, sites: list[_Site]) -> list[str]:
    """Assign kinds round-robin, each to the free site farthest from the other rooms of that kind."""
    positions = np.array([site.position for site in sites])
    layers = np.array([site.layer for site in sites])
    kinds = [
        HIGHWAY_STOP_KINDS.get(site.layer, "junction") if site.is_highway_stop else "junction"
        for site in sites
    ]
    is_free = np.array([kind == "junction" for kind in kinds])
    weights = _CENTER_WEIGHT - _EDGE_WEIGHT_PENALTY * np.abs(positions) / LAYER_RADII[0]
    weights[layers == _DENSE_LAYER] *= _DENSE_LAYER_WEIGHT
    numpy_rng = np.random.default_rng(rng.getrandbits(32))
    for round_index in range(max(spec.room_count for spec in ROOM_SPECS.values())):
        for kind, spec in ROOM_SPECS.items():
            assigned_positions = positions[[index for index, other in enumerate(kinds) if other == kind]]
            if kind == "junction" or len(assigned_positions) > round_index or round_index >= spec.room_count:
                continue
            distances = np.abs(positions[:, None] - assigned_positions).min(1, initial=_MAX_SCORED_DISTANCE)
            is_allowed = is_free & (layers >= spec.layers.start) & (layers < spec.layers.stop)
            noise = numpy_rng.uniform(*_SCORE_NOISE_RANGE, len(positions))
            best_index = int(np.argmax(distances * weights * noise * is_allowed))
            kinds[best_index] = kind
            is_free[best_index] = False
    return kinds


def _build_neurons(sites: list[_Site], kinds: list[str]) -> tuple[Neuron, ...]:
    room_counts: Counter[str] = Counter()
    neurons = []
    for site, kind in zip(sites, kinds, strict=True):
        spec = ROOM_SPECS[kind]
        room_counts[kind] += 1
        name = f"{spec.title} {spec.letter}-{room_counts[kind]:02}"
        neurons.append(Neuron(site.position.real, site.position.imag, spec.radius, site.layer, kind, name))
    return tuple(neurons)


class _AxonBuilder:
    """Connects neurons. A link is an axon between adjacent layers; `source` and `target` index neurons."""

    def __init__(self, sites: list[_Site], neurons: tuple[Neuron, ...]) -> None:
        self._sites = sites
        self._neurons = neurons
        self._positions = np.array([site.position for site in sites])
        self._axons: list[Axon] = []
        self._door_offsets: list[list[complex]] = [[] for _ in sites]  # from each neuron's center
        self._link_chords: list[_Segment] = []

    def build_axons(self, rng: Random, twist_radians: float) -> tuple[Axon, ...]:
        self._add_highways(twist_radians)
        highway_points = np.concatenate([axon.centerline[::2] for axon in self._axons])
        self._add_rings()
        self._add_links(rng, highway_points)
        return tuple(self._axons)

    def _add_highways(self, twist_radians: float) -> None:
        for sector in range(SECTOR_COUNT):
            stop_indices = [
                index
                for index, site in enumerate(self._sites)
                if site.is_highway_stop and site.sector == sector
            ]
            for source, target in pairwise(stop_indices):
                start, end = self._positions[source], self._positions[target]
                radii = abs(start) + (abs(end) - abs(start)) * _CURVE_PROGRESS
                angles = cmath.phase(start) + twist_radians * (radii - abs(start)) / LAYER_RADII[0]
                self._add_axon(source, target, radii * np.exp(1j * angles), is_highway=True)

    def _add_rings(self) -> None:
        sites = self._sites
        for layer in range(len(LAYER_RADII)):
            ring_indices = [index for index, site in enumerate(sites) if site.layer == layer]
            for source, target in pairwise([*ring_indices, ring_indices[0]]):
                if layer in HIGHWAY_STOP_LAYERS or sites[source].sector == sites[target].sector:
                    start, end = self._positions[source], self._positions[target]
                    self._add_axon(source, target, start * (end / start) ** _CURVE_PROGRESS)

    def _add_links(self, rng: Random, highway_points: Polyline) -> None:
        """Add the links that cross nothing, shortest first."""
        sites, positions = self._sites, self._positions
        distances = np.abs(positions[:, None] - positions)
        candidates = [
            (distances[source, target], source, target)
            for source, target in np.argwhere(distances < _MAX_LINK_LENGTH).tolist()
            if sites[target].layer == sites[source].layer + 1 and _share_sector(sites[source], sites[target])
        ]
        for length, source, target in sorted(candidates):
            min_door_count = min(len(self._door_offsets[source]), len(self._door_offsets[target]))
            is_needed = length < _MAX_OPTIONAL_LINK_LENGTH or min_door_count < MIN_AXONS_PER_NEURON
            if is_needed and self._can_link(source, target, highway_points):
                self._add_axon(source, target, _sample_link_curve(rng, positions[source], positions[target]))
                self._link_chords.append(_Segment(sites[source].position, sites[target].position))

    def _can_link(self, source: int, target: int, highway_points: Polyline) -> bool:
        chord = _Segment(self._sites[source].position, self._sites[target].position)
        if not self._can_add_door(source, chord.end - chord.start):
            return False
        if not self._can_add_door(target, chord.start - chord.end):
            return False
        for other in self._link_chords:
            if abs(other.start - chord.start) < _CROSSING_CHECK_RADIUS and _segments_intersect(chord, other):
                return False
        middle_points = chord.start + (chord.end - chord.start) * _CHORD_MIDDLE_PROGRESS
        return bool(np.abs(highway_points[:, None] - middle_points).min() > _MIN_LINK_TO_HIGHWAY_DISTANCE)

    def _can_add_door(self, neuron_index: int, outward: complex) -> bool:
        offsets = self._door_offsets[neuron_index]
        return len(offsets) < MAX_AXONS_PER_NEURON and all(
            abs(cmath.phase(outward / offset)) * abs(offset) > MIN_DOOR_SPACING for offset in offsets
        )

    def _add_axon(self, source: int, target: int, curve: Polyline, *, is_highway: bool = False) -> None:
        centerline = _clip_to_rims(curve, self._neurons[source], self._neurons[target])
        points = np.column_stack([centerline.real, centerline.imag])
        half_width = HIGHWAY_HALF_WIDTH if is_highway else AXON_HALF_WIDTH
        self._axons.append(Axon((source, target), points, half_width, is_highway))
        self._door_offsets[source].append(complex(centerline[0] - self._positions[source]))
        self._door_offsets[target].append(complex(centerline[-1] - self._positions[target]))


def _sample_link_curve(rng: Random, start: complex, end: complex) -> Polyline:
    arc_amplitude = rng.uniform(-_MAX_ARC_AMPLITUDE, _MAX_ARC_AMPLITUDE)
    wave_amplitude = rng.choice((-1, 1)) * rng.uniform(*_WAVE_AMPLITUDE_RANGE)
    envelope = np.sin(np.pi * _CURVE_PROGRESS)
    offsets = arc_amplitude * envelope + wave_amplitude * np.sin(math.tau * _CURVE_PROGRESS) * envelope
    return start + (end - start) * (_CURVE_PROGRESS + 1j * offsets)


def _share_sector(first: _Site, second: _Site) -> bool:
    """Return whether no highway separates two sites. A highway stop belongs to both adjacent sectors."""
    return first.sector == second.sector or any(
        site.is_highway_stop and (site.sector - other.sector) % SECTOR_COUNT == 1
        for site, other in ((first, second), (second, first))
    )


def _segments_intersect(first: _Segment, second: _Segment) -> bool:
    """Segments that only share an end point do not intersect."""
    return _straddles_line(second, first) and _straddles_line(first, second)


def _straddles_line(segment: _Segment, line: _Segment) -> bool:
    start_side = ((segment.start - line.start) / (line.end - line.start)).imag
    end_side = ((segment.end - line.start) / (line.end - line.start)).imag
    return start_side * end_side < -1e-9


def _clip_to_rims(curve: Polyline, source: Neuron, target: Neuron) -> Polyline:
    """Clip a center-to-center curve at both rims, and resample it to points about one unit apart."""
    arc_lengths = measure_cumulative_lengths(curve)
    start = np.interp(source.radius, np.abs(curve - source.center), arc_lengths)
    end = np.interp(target.radius, np.abs(curve - target.center)[::-1], arc_lengths[::-1])
    segment_count = round(end - start)
    return np.interp(start + (end - start) / segment_count * np.arange(segment_count + 1), arc_lengths, curve)
