import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.gaze import Gaze
from synapse2d.rig.gaze_gestures import GESTURES, STYLES_BY_TRAIT, GestureScheduler, get_gesture_style
from tools.art.figure.clip_table import GESTURE_CLIPS

SCHEDULER = GestureScheduler(lambda name: GESTURE_CLIPS[name].duration_seconds)


def make_gaze(token_id=7, clip="walk", **options):
    return Gaze(token_id, 0.0, (0, 0, 0), (0, 0, 0), 2, CLIP_INDEX[clip], 0.0, **options)


def list_played_names(gaze, end_time):
    layers = (
        layer for time in np.arange(0, end_time, 0.1) for layer in SCHEDULER.list_layers(gaze, time, None)
    )
    return list(dict.fromkeys(layer.name for layer in layers))


def test_every_style_occurs_among_100_agents():
    assert {get_gesture_style(token_id) for token_id in range(100)} == set(STYLES_BY_TRAIT.values())
    assert len({style.greeting for style in STYLES_BY_TRAIT.values()}) >= 4


@pytest.mark.parametrize("token_id", range(6))
def test_agent_greets_idles_and_says_goodbye_in_its_style(token_id):
    style = get_gesture_style(token_id)
    names = list_played_names(make_gaze(token_id, release_time=18.0), 20)
    assert names == [style.greeting, *style.idle_gestures, style.goodbye]


def test_worried_agent_neither_greets_nor_waves():
    gaze = make_gaze(is_pinned=True, worried_since=0.0, release_time=18.0)
    assert list_played_names(gaze, 20) == ["fret", "shrug"]


def test_request_during_the_turn_replaces_the_greeting():
    gaze = make_gaze()
    gaze.request_gesture("high_five", 0.2)
    assert SCHEDULER.list_layers(gaze, gaze.turn_end_time - 0.01, None) == []
    assert [layer.name for layer in SCHEDULER.list_layers(gaze, gaze.turn_end_time + 0.5, None)] == [
        "high_five"
    ]


@given(
    st.lists(st.tuples(st.floats(0, 9), st.sampled_from(GESTURES)), max_size=4),
    st.floats(0, 9),
    st.floats(0, 9),
)
def test_no_gesture_appears_or_vanishes_halfway(requests, worried_since, release_time):
    gaze = make_gaze(worried_since=worried_since, release_time=release_time)
    for time, name in sorted(requests):
        gaze.request_gesture(name, time)
    dt = 0.02
    totals = []
    for time in np.arange(0, 11, dt):
        layers = SCHEDULER.list_layers(gaze, time, None)
        # Each gesture has no effect at its start and its end.
        totals.append(
            sum(
                layer.weight
                * np.sin(np.pi * layer.elapsed_seconds / GESTURE_CLIPS[layer.name].duration_seconds)
                for layer in layers
            )
        )
    assert np.abs(np.diff(totals)).max() < 0.5
    assert totals[-1] == 0
