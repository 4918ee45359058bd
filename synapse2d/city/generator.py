"""Builds a `City` from a seed."""

from collections import Counter
from random import Random

import numpy as np

from synapse2d.city.floor_plan import CIRCLE_RADIUS
from synapse2d.city.model import (
    DIRECTION_COUNT,
    RADIANS_PER_DIRECTION,
    ROADSIDE_SLOT,
    Axon,
    Circle,
    City,
    Gate,
    Prop,
    Slot,
)
from synapse2d.city.network_layout import LAYER_RADII, ROOM_SPECS, generate_network
from synapse2d.city.room_layouts import VARIANT_COUNT, build_floor_plan
from synapse2d.city.structures import place_structures

# Lengths are in world units.
ROADSIDE_SPACING = 1.4  # the distance between two agents in conversation
ROADSIDE_INSET = 0.25  # from the axon's edge
_ROADSIDE_ENTRY_OFFSET = 0.45  # from the axon's centerline
_MAP_MARGIN = 1

# The range of fractional centerline indices that has roadside slots, which keeps the doors clear.
_ROADSIDE_START_INDEX = 1.8
_ROADSIDE_END_MARGIN = 2.8


def build_city(seed: int = 0) -> City:
    """Return the map for `seed`. It does not depend on the roster."""
    rng = Random(seed)
    neurons, axons = generate_network(rng)
    props: list[Prop] = []
    circles: list[Circle] = []
    slots: list[Slot] = []
    variant_counters: Counter[str] = Counter({kind: rng.randrange(VARIANT_COUNT) for kind in ROOM_SPECS})
    for neuron_index, neuron in enumerate(neurons):
        variant_counters[neuron.kind] += 1
        plan = build_floor_plan(neuron.kind, variant_counters[neuron.kind] % VARIANT_COUNT)
        center = neuron.center
        group_offsets = {"circle": len(circles), "lookout": len(props)}
        for slot in plan.slots:
            slots.append(_translate_slot(slot, center, neuron_index, group_offsets.get(slot.kind, 0)))
        for prop in plan.props:
            position = center + prop.position
            props.append(Prop(prop.kind, position.real, position.imag, prop.direction, neuron_index))
        for circle_center in plan.circle_centers:
            position = center + circle_center
            circles.append(Circle(position.real, position.imag, CIRCLE_RADIUS, neuron_index))
    for axon_index, axon in enumerate(axons):
        slots += _build_roadside_slots(axon, ~axon_index)
    radius = LAYER_RADII[0] + max(spec.radius for spec in ROOM_SPECS.values()) + _MAP_MARGIN
    structures, tree_roots = place_structures(neurons, axons)
    return City(
        seed,
        radius,
        neurons,
        axons,
        tuple(props),
        tuple(circles),
        tuple(slots),
        LAYER_RADII,
        structures,
        tree_roots,
    )


def _translate_slot(slot: Slot, center: complex, zone: int, group_offset: int) -> Slot:
    """Convert a floor plan's slot to map coordinates and map indices."""
    gates = tuple([Gate(center + gate.position, gate.slack) for gate in slot.gates])
    group = slot.group + group_offset
    return Slot(slot.kind, center + slot.position, slot.direction, center + slot.entry, zone, group, gates)


def _build_roadside_slots(axon: Axon, zone: int) -> list[Slot]:
    """Return the slots along both edges of `axon`, facing its centerline."""
    centerline = axon.centerline
    index_step = ROADSIDE_SPACING / abs(centerline[1] - centerline[0])
    fractional_indices = np.arange(_ROADSIDE_START_INDEX, len(centerline) - _ROADSIDE_END_MARGIN, index_step)
    segment_indices = fractional_indices.astype(int)
    tangents = centerline[segment_indices + 1] - centerline[segment_indices]
    anchors = centerline[segment_indices] + tangents * (fractional_indices - segment_indices)
    left_normals = 1j * tangents / np.abs(tangents)

    normals = np.concatenate([left_normals, -left_normals])
    anchors = np.concatenate([anchors, anchors])
    positions = anchors + normals * (axon.half_width - ROADSIDE_INSET)
    directions = np.rint(np.angle(-normals) / RADIANS_PER_DIRECTION).astype(int) % DIRECTION_COUNT
    entries = anchors + normals * _ROADSIDE_ENTRY_OFFSET
    rows = zip(positions.tolist(), directions.tolist(), entries.tolist(), strict=True)
    return [Slot(ROADSIDE_SLOT, position, direction, entry, zone) for position, direction, entry in rows]
