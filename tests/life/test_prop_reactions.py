import cmath

import numpy as np
import pytest

from synapse2d.city.furniture import FURNITURE
from synapse2d.life.behavior.prop_reactions import EFFECT_SECONDS, PROP_REACTIONS, react_to_prop
from synapse2d.render.city.prop_lights import build_prop_lights
from tests.support.demo_session import create_demo_session

TIMEOUT_SECONDS = 60  # of game time


@pytest.fixture
def session(city):
    return create_demo_session(city, 600)


def advance_until_walker_is_near(session, kind):
    """Return a prop of `kind` that has an unassigned walker within 7 units."""
    state = session.world.state
    props = [prop for prop in state.city.props if prop.kind == kind]
    for _ in range(TIMEOUT_SECONDS):
        for prop in props:
            nearby = state.find_characters_in_radius(complex(prop.x, prop.y), 7)
            if any(other.is_walking and other.is_interruptible and not other.assignment for other in nearby):
                return prop
        session.advance(1)
    raise AssertionError(f"No walker came near a {kind} within {TIMEOUT_SECONDS} s.")


@pytest.mark.parametrize("kind", [kind for kind in PROP_REACTIONS if kind in FURNITURE])
def test_prop_lights_up_and_nearby_agents_turn_to_it(session, kind):
    state = session.world.state
    prop = advance_until_walker_is_near(session, kind)
    position = complex(prop.x, prop.y)
    nearby = state.find_characters_in_radius(position, 9)
    uninterrupted = [character for character in nearby if character.suspended_seconds is None]
    assert react_to_prop(state, prop)
    assert not react_to_prop(state, prop), "A double click must start one effect."
    onlookers = [character for character in uninterrupted if character.suspended_seconds is not None]
    session.advance(1.2)
    assert onlookers
    for character in onlookers:
        heading = cmath.rect(1, state.crowd.heading[character.row])
        assert abs(cmath.phase((position - character.position) / heading)) < 0.5
    lights = build_prop_lights(session.world.frame, reduced_motion=False)
    assert np.isfinite(lights).all()
    assert len(lights) > len(build_prop_lights(session.world.frame, reduced_motion=True)) == 1
    session.advance(EFFECT_SECONDS)
    assert not session.world.frame.prop_effects
