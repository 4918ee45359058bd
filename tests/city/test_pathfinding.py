import doctest
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from synapse2d.city import build_city, pathfinding
from tools.ground_raster import FLOOR, GroundRaster

CITY = build_city(3)
PATHFINDER = pathfinding.Pathfinder(CITY)
GROUND_RASTER = GroundRaster(CITY)
slots = st.sampled_from([slot for slot in CITY.slots if slot.zone >= 0]) | st.sampled_from(CITY.slots)


def test_docstring_example_passes():
    assert doctest.testmod(pathfinding) == (0, 4)


def test_neuron_graph_is_connected():
    assert np.max(PATHFINDER.distances) < 600


@settings(max_examples=150)
@given(slots, slots)
def test_path_connects_slot_entries(start, goal):
    path = PATHFINDER.find_path(start, goal)
    assert path[0].position == start.entry
    assert path[-1].position == goal.entry


@settings(max_examples=150)
@given(slots, slots)
def test_path_corridor_is_unobstructed(start, goal):
    for first, second in pairwise(PATHFINDER.find_path(start, goal)):
        normal = 1j * np.exp(1j * np.angle(second.position - first.position))
        offsets = normal * min(first.slack, second.slack) * np.array([-1, 0, 1])
        points = (np.linspace(first.position, second.position, 12)[:, None] + offsets).ravel()
        assert (GROUND_RASTER.get_surfaces(np.column_stack([points.real, points.imag])) == FLOOR).all()
