import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import ROADSIDE_SLOT, direction_to_vector
from synapse2d.life.seat_exit import find_seat_exit
from tools.validate_simulation import check_gaze_restores_state


@pytest.fixture(scope="module")
def shared_world(create_world):
    return create_world(400)


@given(state_index=st.integers(0, 99), tick_count=st.integers(0, 12), worker_id=st.integers(0, 399))
def test_gaze_restores_every_character_state(shared_world, state_index, tick_count, worker_id):
    shared_world.start_work([worker_id], "review" if worker_id % 3 else "tests")
    shared_world.run_for(0.7)
    token_ids_by_state = {
        (character.activity, character.phase, shared_world.state.crowd.clip[character.row]): token_id
        for token_id, character in shared_world.state.characters.items()
    }
    token_ids = list(token_ids_by_state.values())
    assert check_gaze_restores_state(shared_world, token_ids[state_index % len(token_ids)], tick_count)


def test_gaze_states_follow_their_durations(create_world):
    world = create_world(1)
    gaze = world.start_gaze(0, 0.0)
    world.release_gazes(2.0)
    states = [gaze.get_state(time)[0] for time in (0.54, 0.56, 1.29, 1.31, 2.99, 3.01, 3.59, 3.61)]
    assert states == ["halting", "turning", "turning", "gazing", "gaze_break", "resuming", "resuming", "over"]


def test_walker_is_stationary_until_the_gaze_is_released(create_world):
    world = create_world(200)
    token_id = world.wait_for_character(lambda character: character.is_walking).agent.token_id
    gaze = world.start_gaze(token_id, world.frame.start + 0.03)
    for frame in (world.frame, *world.run_for(3)):
        assert tuple(frame.before[token_id]) == gaze.rest_position
        assert tuple(frame.after[token_id]) == gaze.rest_position
    world.release_gazes(world.frame.start)
    world.run_for(3.7)
    assert np.linalg.norm(world.frame.after[token_id] - gaze.rest_position) > 1


def test_new_gaze_releases_the_previous_gaze(create_world):
    world = create_world(5)
    world.start_gaze(0, 0.0)
    world.run_for(1)
    world.start_gaze(1, world.frame.start)
    assert set(world.gazes) == {0, 1}
    world.run_for(2.1)
    assert set(world.gazes) == {1}


def test_gaze_alone_is_not_pending_work(create_world):
    world = create_world(5)
    world.start_gaze(2, 0.0)
    assert not world.has_pending_work(2)


def test_work_is_deferred_until_the_gaze_ends(create_world):
    world = create_world(5)
    world.start_gaze(2, 0.0)
    world.start_work([2])
    world.run_for(20)
    assert world.has_pending_work(2)
    assert world.get_activity(2) != "work"
    world.release_gazes(world.frame.start)
    world.run_for(12)
    assert world.get_clip_name(2) == "type"
    assert not world.has_pending_work(2)


def is_in_roadside_pair(character):
    conversation = character.conversation
    return conversation and len(conversation.members) == 2 and character.location.kind == ROADSIDE_SLOT


def test_conversation_pauses_during_a_gaze_and_then_resumes(create_world):
    world = create_world(500)
    character = world.wait_for_character(is_in_roadside_pair)
    (partner,) = character.conversation.members.keys() - {character}
    partner_id = partner.agent.token_id
    world.start_gaze(character.agent.token_id, world.frame.start)
    world.run_for(25)
    assert world.get_clip_name(partner_id) == "wait"
    world.release_gazes(world.frame.start)
    world.run_for(2.7)
    assert world.get_clip_name(partner_id) in ("talk", "listen")
    assert world.describe(partner_id).startswith(f"Chatting with {character.agent.label}")


def test_gaze_during_a_jump_lands_the_character(create_world):
    world = create_world(1500)
    jumper = world.wait_for_character(lambda character: character.is_airborne)
    token_id, click_time = jumper.agent.token_id, world.frame.start
    gaze = world.start_gaze(token_id, click_time)
    assert gaze.get_position(click_time)[2] > 1
    assert gaze.get_position(click_time + 0.25)[2] == 0
    world.run_for(2)
    world.release_gazes(world.frame.start)
    frames = world.run_for(2.1)
    assert not world.gazes
    assert jumper.location.kind == "landing"
    assert all(frame.after[token_id] == pytest.approx(gaze.rest_position, abs=1e-4) for frame in frames)


def test_only_blocking_seats_have_an_exit_which_is_clear_of_them(city):
    for slot in city.slots:
        seat_exit = find_seat_exit(city, (slot.position.real, slot.position.imag, 0))
        assert (seat_exit is not None) == (slot.kind in ("chair", "bench") and slot.direction <= 4)
        if seat_exit:
            seat, (x, y, _) = seat_exit
            offset = complex(x - seat.x, y - seat.y) / direction_to_vector(seat.direction)
            assert offset.real > FURNITURE[seat.kind].length / 2 + 0.25


def test_character_leaves_a_blocking_seat_and_returns_to_it_exactly(create_world):
    world = create_world(400)
    frame = world.run_for(1)[-1]
    token_id = next(
        token_id
        for token_id in frame.token_ids.tolist()
        if world.get_clip_name(token_id) in ("sit", "read") and frame.direction[token_id] <= 4
    )
    seated_position = frame.after[token_id]
    gaze = world.start_gaze(token_id, frame.start)
    frames = world.run_for(2)
    assert frames[-1].after[token_id] == pytest.approx(gaze.seat_exit.standing_position)
    world.release_gazes(world.frame.start)
    frames += world.run_for(1.3)
    second_gaze = world.start_gaze(token_id, world.frame.start + 0.05)
    assert second_gaze.seat_exit == gaze.seat_exit
    world.release_gazes(world.frame.start + 0.06)
    frames += world.run_for(3.2)
    assert not world.gazes
    assert np.array_equal(frames[-1].after[token_id], seated_position)
    positions = np.array([frame.after[token_id] for frame in frames])
    assert np.linalg.norm(np.diff(positions, axis=0), axis=1).max() < 0.6
