from collections import Counter
from itertools import combinations, pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from synapse2d.life import World, dialogue, get_personality
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.behavior.activity_selection import sample_utility
from synapse2d.life.behavior.lookout import Ramp
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.life.initial_view import ViewExtents, find_best_view_center
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs
from synapse2d.life.movement.steering import STEP_TICKS
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import Agent, Stats, open_feed
from tools.validate_simulation import find_exceeded_limits, measure_run


@pytest.fixture(scope="module")
def all_frames(create_world):
    """The initial frame and the next 70 s of a world with 1,000 agents."""
    world = create_world(1000)
    return [world.frame, *world.run_for(70)]


@pytest.fixture
def initial_frame(all_frames):
    return all_frames[0]


@pytest.fixture
def frames(all_frames):
    return all_frames[1:]


def find_bubbles(frames, lines):
    """Return the bubbles whose text matches one of `lines` up to its first placeholder."""
    prefixes = tuple(line.partition("{")[0] for line in lines if not line.startswith("{"))
    bubbles = {bubble for frame in frames for bubble in frame.bubbles}
    return {bubble for bubble in bubbles if bubble.text and bubble.text.startswith(prefixes)}


def test_short_validation_run_exceeds_no_limit():
    assert find_exceeded_limits(measure_run(seed=7, minutes=0.7, agent_count=2000)) == []


def test_walkers_rarely_zigzag(frames):
    """A zigzag is three consecutive sharp turns that alternate between left and right."""
    positions = np.array([frame.after[:, 0] + 1j * frame.after[:, 1] for frame in frames])
    zigzag_count = 0
    for offset in range(STEP_TICKS):
        steps = np.diff(positions[offset::STEP_TICKS], axis=0)
        is_walking = np.abs(steps) > 0.08
        turns = np.angle(steps[1:] * steps[:-1].conj()) * (is_walking[1:] & is_walking[:-1])
        signs = np.sign(turns) * (np.abs(turns) > 0.25)
        reverses = signs[1:] * signs[:-1] < 0
        zigzag_count += (reverses[1:] & reverses[:-1]).sum()
    assert zigzag_count < 200  # about 550 without the smoothing of the avoidance bias


def test_simulation_is_independent_of_frame_rate(city):
    def run_session(fps):
        feed = open_feed("demo:150")
        session = GameSession(feed, World(city, feed.roster), (640, 480))
        for _ in range(12 * fps):
            session.advance(1 / fps)
        return session.world.frame

    slow_frame, fast_frame = run_session(7), run_session(144)
    assert np.array_equal(slow_frame.after, fast_frame.after)
    assert slow_frame.bubbles == fast_frame.bubbles


@pytest.mark.parametrize("clip", ["walk", "read", "play", "study", "sit"])
def test_initial_frame_has_activities_in_progress(initial_frame, clip):
    assert (initial_frame.clip == CLIP_INDEX[clip]).sum() > 10


def test_initial_clip_phases_are_distinct(initial_frame):
    assert len(np.unique(initial_frame.phase)) > 900


def test_initial_frame_is_opaque(initial_frame):
    assert (initial_frame.opacity == 1).all()


def test_initial_frame_has_conversations_in_progress(initial_frame):
    texts = {bubble.text for bubble in initial_frame.bubbles}
    assert texts & {topic.question for topic in dialogue.TOPICS}
    assert texts & {topic.reply for topic in dialogue.TOPICS}
    assert np.ptp([bubble.end for bubble in initial_frame.bubbles]) > 3


def test_greetings_do_not_dominate_the_first_four_seconds(frames):
    for frame in frames[: seconds_to_ticks(4)]:
        glyph_counts = Counter(bubble.glyph for bubble in frame.bubbles)
        assert len(glyph_counts) > 5
        assert glyph_counts["heart"] < 0.5 * glyph_counts.total()


@pytest.mark.parametrize("seed", range(4))
def test_initial_view_shows_only_occupied_rooms(create_world, seed):
    world = create_world(1000, seed=seed)  # no agent is working, so the forges are empty
    x, y = find_best_view_center(world.city, world.count_room_occupants(), ViewExtents(26.3, 29.5))
    characters = world.state.characters.values()
    occupant_counts = Counter(character.location.zone for character in characters if character.is_in_slot)
    visible_counts = [
        occupant_counts[index]
        for index, room in enumerate(world.city.neurons)
        if room.kind != "junction" and max(abs(room.x - x), abs(room.y - y)) < 26
    ]
    assert len(visible_counts) >= 2
    assert min(visible_counts) >= 3


def test_sitting_and_standing_always_play_the_transition_clip(frames):
    is_seated = np.array([clip.is_seated for clip in CLIPS])
    has_transition = [
        CLIP_INDEX["sit_down"] in (previous.clip[row], current.clip[row])
        for previous, current in pairwise(frames)
        for row in np.flatnonzero(is_seated[previous.clip] != is_seated[current.clip])
    ]
    assert len(has_transition) > 100
    assert all(has_transition)


def test_waves_respect_the_cooldown(frames):
    is_waving = np.array([frame.clip == CLIP_INDEX["walk_wave"] for frame in frames]).T
    wave_ticks = [np.flatnonzero(row) for row in is_waving if row.any()]
    gap_ticks = np.concatenate([np.diff(ticks) for ticks in wave_ticks])
    assert len(wave_ticks) > 100
    assert ((gap_ticks < 12) | (gap_ticks > 60)).all()


@pytest.mark.parametrize(
    "table_name",
    ["HELLO_LINES", "GOODBYE_LINES", "OUCH_LINES", "ASCENT_LINES", "LANDING_LINES", "SPECTATOR_LINES"],
)
def test_dialogue_table_is_used(frames, table_name):
    assert find_bubbles(frames, getattr(dialogue, table_name))


def test_question_is_followed_by_its_reply_from_another_agent(frames):
    topics = dialogue.TOPICS[1:4]
    bubbles = find_bubbles(frames, [topic.question for topic in topics])
    questions = [bubble for bubble in bubbles if bubble.end < 60]
    replies = find_bubbles(frames, [topic.reply for topic in topics])
    assert questions
    for question in questions:
        delays = [reply.start - question.end for reply in replies if reply.token_id != question.token_id]
        assert any(0 < delay < 1 for delay in delays)


def test_ouch_bubble_requires_an_adjacent_character(frames):
    for bubble in find_bubbles(frames, dialogue.OUCH_LINES):
        positions = frames[seconds_to_ticks(bubble.start) - 1].before
        distances = np.linalg.norm(positions - positions[bubble.token_id], axis=1)
        assert np.sort(distances)[1] < 1


def test_only_the_top_decile_teaches(frames):
    teacher_ids = np.concatenate([frame.token_ids[frame.clip == CLIP_INDEX["teach"]] for frame in frames])
    assert len(teacher_ids) > 0
    assert teacher_ids.min() >= 900


def test_lookout_holds_one_character_at_a_time(frames):
    for frame in frames:
        elevated_positions = frame.after[frame.after[:, 2] > 0]
        assert all(
            np.linalg.norm(first - second) > 10 for first, second in combinations(elevated_positions, 2)
        )


def test_jump_never_goes_below_the_ground(frames):
    assert min(frame.after[:, 2].min() for frame in frames) > -1e-6


def test_heads_of_walkers_rarely_overlap(frames):
    overlap_count = walker_count = 0
    for frame in frames[::5]:
        is_walking = frame.clip == CLIP_INDEX["walk"]
        pairs = find_neighbor_pairs(frame.after[:, 0] + 1j * frame.after[:, 1].astype(float), 0.85)
        overlap_count += is_walking[np.union1d(*pairs)].sum()
        walker_count += is_walking.sum()
    assert overlap_count / walker_count < 0.012


@pytest.mark.parametrize(
    ("ramp", "expected"),
    [
        pytest.param(Ramp(0, 3, 0, 1.4, 1.3), True, id="standard"),
        pytest.param(Ramp(1j, 2 + 3j, 0, 1.4, 0.81), True, id="diagonal"),
        pytest.param(Ramp(0, 3, 0, 0, 1.3), False, id="flat"),
        pytest.param(Ramp(0, 0, 0, 1.4, 1.3), False, id="vertical"),
        pytest.param(Ramp(0, 1.9, 0, 1.4, 1.3), False, id="36 degrees"),
        pytest.param(Ramp(0, 3, 0, 1.4, 0.79), False, id="narrow"),
        pytest.param(Ramp(0, 3, 0.5, 1.4, 1.3), False, id="above the ground"),
    ],
)
def test_ramp_walkability_depends_on_geometry(ramp, expected):
    assert ramp.is_walkable == expected


@pytest.fixture(scope="module")
def idle_character(create_world):
    return create_world(1, "idle").state.characters[0]


def test_low_judged_rate_raises_the_utility_of_learning():
    character = SimpleNamespace(agent=Agent(0, None, "idle", stats=Stats(accepted=1, rejected=1, failed=0)))
    assert ACTIVITIES["learn"].adjust_utility(0.7, character) == pytest.approx(1.2)


@pytest.mark.parametrize(
    ("activity", "recent_activities", "expected"),
    [
        ("play", (), 0.8 * get_personality(0)["play"] + 0.6),
        ("read", (), 0.8 * get_personality(0)["curiosity"]),
        ("learn", (), 0.7),  # nothing is judged, so there is no rate to improve
        ("learn", ("learn", "roam"), 0.35),
        ("roam", ("read",), 1.5),
        ("teach", (), 0),
    ],
)
def test_utility_has_adjustment_noise_and_repeat_penalty(
    idle_character, activity, recent_activities, expected
):
    idle_character.recent_activities = recent_activities
    samples = [sample_utility(idle_character, activity) for _ in range(300)]
    assert min(samples) == pytest.approx(0.8 * expected, rel=0.03)
    assert max(samples) == pytest.approx(1.2 * expected, rel=0.03)
