from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synapse2d.city import BODY_RADIUS, build_city
from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import DIRECTION_COUNT, HALF_TURN, direction_to_vector
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs

ROOM_COUNTS = frozendict(
    library=14, arcade=14, classroom=12, plaza=20, forge=16, review=8, rest=12, junction=49
)
MIN_SLOT_COUNTS = frozendict(
    library=Counter(chair=8, shelf=2),
    arcade=Counter(cabinet=6, vr_pad=4),
    classroom=Counter(lectern=1, desk=12),
    plaza=Counter(circle=36),
    forge=Counter(terminal=8),
    review=Counter(table=6),
    rest=Counter(pod=10),
)
seeds = st.integers(0, 2**64 - 1)
get_cached_city = cache(build_city)


def list_tall_props(city):
    return [prop for prop in city.props if prop.kind in ("shelf", "cabinet", "board", "core")]


def test_same_seed_gives_same_city(city):
    assert build_city(0).slots == city.slots


def test_different_seed_gives_different_city(city):
    assert get_cached_city(1).neurons != city.neurons


@settings(max_examples=12)
@given(seeds)
def test_neurons_match_specification(seed):
    city = get_cached_city(seed)
    assert Counter(neuron.kind for neuron in city.neurons) == Counter(ROOM_COUNTS)
    assert len({neuron.name for neuron in city.neurons}) == 145
    assert len(city.layer_radii) == 7
    assert all(abs(abs(neuron.center) - city.layer_radii[neuron.layer]) < 1 for neuron in city.neurons)


@settings(max_examples=12)
@given(seeds)
def test_axons_match_specification_and_do_not_intersect(seed):
    city = get_cached_city(seed)
    axon_counts = Counter(index for axon in city.axons for index in axon.neuron_indices)
    assert set(axon_counts.values()) <= {3, 4, 5, 6}
    assert sum(axon.is_highway for axon in city.axons) == 10
    points = np.concatenate([axon.centerline for axon in city.axons])
    axon_indices = np.repeat(np.arange(len(city.axons)), [len(axon.centerline) for axon in city.axons])
    first, second = find_neighbor_pairs(points, 2.0)
    assert (axon_indices[first] == axon_indices[second]).all()
    for neuron_index, neuron in enumerate(city.neurons):
        touching_indices = set(axon_indices[np.abs(points - neuron.center) < neuron.radius + 1].tolist())
        assert all(neuron_index in city.axons[index].neuron_indices for index in touching_indices)


@pytest.mark.parametrize("room_kind", MIN_SLOT_COUNTS)
def test_room_has_required_slots(city, room_kind):
    for index, neuron in enumerate(city.neurons):
        if neuron.kind == room_kind:
            assert (
                Counter(slot.kind for slot in city.slots if slot.zone == index) >= MIN_SLOT_COUNTS[room_kind]
            )


@pytest.mark.parametrize("room_kind", MIN_SLOT_COUNTS)
def test_room_kind_has_three_layouts(city, room_kind):
    layouts = {
        tuple((prop.kind, round(prop.x - neuron.x, 2)) for prop in city.props if prop.neuron_index == index)
        for index, neuron in enumerate(city.neurons)
        if neuron.kind == room_kind
    }
    assert len(layouts) == 3


def test_every_room_slot_has_gate(city):
    assert all(slot.gates for slot in city.slots if slot.zone >= 0)


def test_slots_do_not_overlap(city):
    overlapping_indices, _ = find_neighbor_pairs(
        np.array([slot.position for slot in city.slots]), 2 * BODY_RADIUS
    )
    assert not len(overlapping_indices)


def test_furniture_faces_its_slot(city):
    for slot in city.slots:
        if slot.kind in ("cabinet", "terminal", "shelf", "lectern", "desk"):
            position = slot.position + FURNITURE[slot.kind].user_distance * direction_to_vector(
                slot.direction
            )
            room_props = [prop for prop in city.props if prop.neuron_index == slot.zone]
            (prop,) = (prop for prop in room_props if abs(complex(prop.x, prop.y) - position) < 0.01)
            assert prop.kind == slot.kind
            assert prop.direction == (slot.direction + HALF_TURN) % DIRECTION_COUNT


def test_tall_props_are_in_back_half_of_room(city):
    assert all(prop.y > city.neurons[prop.neuron_index].y for prop in list_tall_props(city))


def test_tall_props_do_not_overlap(city):
    positions = [complex(prop.x, prop.y) for prop in list_tall_props(city)]
    assert all(abs(first - second) > 1.1 for first, second in combinations(positions, 2))


def test_no_bench_is_viewed_end_on(city):
    assert {prop.direction for prop in city.props if prop.kind == "bench"} == {1, 3, 5, 6, 7}


@settings(max_examples=6)
@given(seeds)
def test_every_room_has_a_building_or_a_root_clear_of_axons_and_rooms(seed):
    city = get_cached_city(seed)
    props = *city.structures, *city.tree_roots
    room_indices = [index for index, neuron in enumerate(city.neurons) if neuron.kind != "junction"]
    assert sorted(prop.neuron_index for prop in props) == room_indices
    assert len(city.tree_roots) == 5
    assert all(prop.y > city.neurons[prop.neuron_index].y for prop in city.structures)
    assert all(5 <= FURNITURE[prop.kind].height <= 7 for prop in city.structures)
    positions = np.array([complex(prop.x, prop.y) for prop in props])[:, None]
    axon_points = np.concatenate([axon.centerline for axon in city.axons])
    assert np.abs(positions - axon_points).min() > 3
    assert min(np.abs(positions - neuron.center).min() - neuron.radius for neuron in city.neurons) > 2


def test_every_junction_has_a_lantern_or_a_planter(city):
    furnished_indices = {prop.neuron_index for prop in city.props if prop.kind in ("lantern", "planter")}
    assert {
        index for index, neuron in enumerate(city.neurons) if neuron.kind == "junction"
    } <= furnished_indices
