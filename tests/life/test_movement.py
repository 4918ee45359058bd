from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.life.movement.collision import CollisionSolver
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs
from synapse2d.life.movement.visit_history import VisitHistory


@pytest.mark.parametrize(("age_seconds", "expected"), [(0, 1), (45, pytest.approx(1 / np.e)), (199, 0)])
def test_visit_decays_with_a_45_second_time_constant_and_expires(age_seconds, expected):
    history = VisitHistory()
    history.reset_rows(np.array([0]))
    history.record_positions(np.array([0j]))
    for _ in range(age_seconds):
        history.record_positions(np.array([99j]))
    assert history.get_visit_seconds(0, [1j, 30j]) == [expected, 0]


@given(st.lists(st.complex_numbers(max_magnitude=6), max_size=40))
def test_neighbor_search_matches_brute_force(positions):
    radius = 2.345
    pairs = zip(*find_neighbor_pairs(np.array(positions, complex), radius), strict=True)
    expected = [
        (first, second)
        for first, second in combinations(range(len(positions)), 2)
        if abs(positions[first] - positions[second]) < radius
    ]
    assert sorted(tuple(sorted(pair)) for pair in pairs) == expected


def test_collision_removes_normal_velocity_and_keeps_tangential_velocity():
    positions, velocities = np.array([0, 0.65 + 0.05j]), np.array([1 + 0.5j, 0])
    (velocity,) = CollisionSolver(0.1).resolve_velocities(positions, velocities, dynamic_count=1)
    assert velocity == pytest.approx(0.5j, abs=1e-3)
