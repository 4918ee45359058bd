import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.arena import Scene, Sighting, choose_action, decide_greedily


def make_sighting(distance, bearing=0.0):
    return Sighting(distance, distance - 50, bearing)


ALL_GATES_OPEN = Scene(make_sighting(100), make_sighting(100), make_sighting(100), is_boost_charged=True)
SIGHTINGS = st.none() | st.builds(make_sighting, st.floats(0, 400), st.floats(-math.pi, math.pi))
SCENES = st.builds(Scene, SIGHTINGS, SIGHTINGS, SIGHTINGS, st.booleans())


@pytest.mark.parametrize(
    ("probabilities", "expected_action", "expected_boost"),
    [
        ({"run": 0.7, "chase": 0.6, "boost": 0.7}, "eat", False),
        ({"run": 0.701, "chase": 1.0}, "run", False),
        ({"run": 0.7, "chase": 0.601}, "chase", False),
        ({"boost": 0.701}, "eat", True),
        ({}, "eat", False),
    ],
)
def test_probability_must_exceed_its_threshold(probabilities, expected_action, expected_boost):
    decision = choose_action(ALL_GATES_OPEN, probabilities, "service")
    assert decision.action == expected_action
    assert decision.boost == expected_boost


@pytest.mark.parametrize(
    ("threat_distance", "prey_distance", "expected_action"),
    [(200, 100, "run"), (201, 100, "chase"), (201, 400, "chase"), (201, 401, "eat")],
)
def test_distance_gates_override_probabilities(threat_distance, prey_distance, expected_action):
    scene = Scene(make_sighting(threat_distance), make_sighting(prey_distance))
    assert choose_action(scene, {"run": 1, "chase": 1}, "service").action == expected_action


def test_gates_apply_to_the_request_scene_too():
    probabilities = {"run": 1, "chase": 1}
    request_scenes = dict.fromkeys(probabilities, Scene())
    assert choose_action(ALL_GATES_OPEN, probabilities, "service", request_scenes).action == "eat"


def test_scene_text_describes_threat_prey_food_and_boost():
    scene = Scene(
        threat=make_sighting(150),
        prey=make_sighting(120, -math.pi / 2),
        food=make_sighting(60, 0.75 * math.pi),
        is_boost_charged=True,
    )
    assert scene.text == (
        "A bigger agent is closing in, from the east. A smaller agent is one dash to the north. "
        "Food is one bite to the south-west. Boost is ready."
    )


@given(SCENES)
def test_scene_text_contains_no_digits(scene):
    assert not any(character.isdigit() for character in scene.text)


@given(SCENES)
def test_scene_text_agrees_with_the_gates(scene):
    assert ("closing in" in scene.text or "about to catch" in scene.text) == scene.can_run
    assert ("A smaller agent" in scene.text) == scene.can_chase


@given(SCENES)
def test_greedy_policy_respects_the_gates(scene):
    decision = decide_greedily(scene)
    assert all(0 <= probability <= 1 for probability in decision.probabilities.values())
    assert {"run": scene.can_run, "chase": scene.can_chase, "eat": True}[decision.action]
    assert scene.is_boost_charged or not decision.boost


def test_greedy_policy_runs_from_a_near_threat():
    assert decide_greedily(Scene(threat=make_sighting(180))).action == "run"


def test_greedy_policy_chases_near_prey():
    assert decide_greedily(Scene(threat=make_sighting(300), prey=make_sighting(180))).action == "chase"


def test_greedy_policy_boosts_only_at_short_range():
    assert decide_greedily(Scene(prey=make_sighting(100), is_boost_charged=True)).boost
    assert not decide_greedily(Scene(make_sighting(350), make_sighting(350), is_boost_charged=True)).boost
