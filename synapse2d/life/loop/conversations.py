"""Derives conversations, lectures and greetings from a loop's finished schedule."""

import cmath
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from synapse2d.city.model import heading_to_direction
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.behavior.conversations import BUBBLE_GAP_SECONDS, TURN_RANGE_SECONDS
from synapse2d.life.behavior.reactions import GREETING_PROBABILITY
from synapse2d.life.behavior.routines import LECTURE_BUBBLE_SECONDS, LECTURE_INTERVAL_SECONDS
from synapse2d.life.dialogue import HELLO_LINES, LECTURE_LINES, TOPICS, Topic
from synapse2d.life.frame import Bubble
from synapse2d.life.loop.planner import LoopPlanner
from synapse2d.life.loop.round_trips import Stay
from synapse2d.life.loop.schedule import STEP_SECONDS, seconds_to_steps
from synapse2d.life.movement.neighbor_search import find_neighbor_pairs

_MIN_BUBBLE_STEPS = seconds_to_steps(1.2)
_REACTION_STEPS = _MIN_BUBBLE_STEPS
_MIN_DIALOGUE_STEPS = 4 * _MIN_BUBBLE_STEPS
_HELLO_PROBABILITY = 0.3
_GREETING_RADIUS = 3.0  # world units
_MIN_APPROACH_DISTANCE = 1  # world units, during one wave
_SAMPLED_GREETING_PROBABILITY = 2 * GREETING_PROBABILITY  # half of all encounters fall between two samples


def schedule_conversations(planner: LoopPlanner) -> list[Bubble]:
    """Write the gesture clips into the planner's schedule, and return the speech bubbles."""
    groups = planner.slot_table.groups
    stays_by_group: dict[int, list[Stay]] = defaultdict(list)
    for stay in planner.stays:
        if stay.slot_index in groups and stay.step_count:
            stays_by_group[groups[stay.slot_index]].append(stay)
    _schedule_passing_greetings(planner)
    bubbles: list[Bubble] = []
    for stays in stays_by_group.values():
        if len(stays) > 1:
            bubbles += _schedule_group(planner, stays)
    return [*bubbles, *_generate_lecture_bubbles(planner)]


def _schedule_group(planner: LoopPlanner, stays: list[Stay]) -> Iterator[Bubble]:
    """Schedule one conversation for each interval in which the same two or more `stays` overlap."""
    schedule, slot_table = planner.schedule, planner.slot_table
    is_present = np.zeros((len(stays), schedule.step_count), bool)
    for step_mask, stay in zip(is_present, stays, strict=True):
        step_mask[schedule.get_columns(stay.start_step, stay.step_count)] = True
    has_conversation = is_present.sum(0) > 1
    for step_mask, stay in zip(is_present & has_conversation, stays, strict=True):
        schedule.clip[stay.row, step_mask] = CLIP_INDEX["listen"]
        if stay.slot_index in slot_table.partners:
            partner_position = slot_table.positions[slot_table.partners[stay.slot_index]]
            heading = cmath.phase(partner_position - slot_table.positions[stay.slot_index])
            schedule.direction[stay.row, step_mask] = heading_to_direction(heading)

    start_steps = np.flatnonzero((is_present != np.roll(is_present, 1, axis=1)).any(0)).tolist()
    start_steps = start_steps or [planner.rng.randrange(schedule.step_count)]
    end_steps = [*start_steps[1:], start_steps[0] + schedule.step_count]
    for start_step, end_step in zip(start_steps, end_steps, strict=True):
        if not has_conversation[start_step]:
            continue
        rows = [stay.row for index, stay in enumerate(stays) if is_present[index, start_step]]
        if end_step - start_step < _MIN_DIALOGUE_STEPS:
            yield from _schedule_wave(planner, rows, start_step, end_step)
        else:
            yield from _schedule_dialogue(planner, rows, start_step, end_step)


def _schedule_wave(planner: LoopPlanner, rows: list[int], start_step: int, end_step: int) -> Iterator[Bubble]:
    schedule, rng = planner.schedule, planner.rng
    speaker_row, listener_row = rows[-1], rows[0]
    schedule.clip[speaker_row, schedule.get_columns(start_step, end_step - start_step)] = CLIP_INDEX["wave"]
    if end_step - start_step < _MIN_BUBBLE_STEPS:
        return
    hello = Topic("heart", rng.choice(HELLO_LINES), "")
    topic = hello if rng.random() < _HELLO_PROBABILITY else rng.choice(TOPICS)
    token_id = planner.world.frame.token_ids.item(speaker_row)
    text = _format_line(planner, topic.question, listener_row)
    yield Bubble(token_id, topic.glyph, text, start_step * STEP_SECONDS, end_step * STEP_SECONDS)


def _schedule_dialogue(
    planner: LoopPlanner, rows: list[int], start_step: int, end_step: int
) -> Iterator[Bubble]:
    """Divide the interval into exchanges of one question and one reply."""
    schedule, rng = planner.schedule, planner.rng
    exchange_steps = seconds_to_steps(2 * rng.uniform(*TURN_RANGE_SECONDS))
    exchange_count = max(1, round((end_step - start_step) / exchange_steps))
    boundaries = np.linspace(start_step, end_step, 2 * exchange_count + 1).astype(int).tolist()
    responder_row = -1
    for index in range(exchange_count):
        question_step, reply_step, exchange_end_step = boundaries[2 * index : 2 * index + 3]
        asker_row = rng.choice([row for row in rows if row != responder_row])
        responder_row = rng.choice([row for row in rows if row != asker_row])
        topic = rng.choice(TOPICS)
        for speaker_row, listener_row, line, turn_start, turn_end in (
            (asker_row, responder_row, topic.question, question_step, reply_step),
            (responder_row, asker_row, topic.reply, reply_step, exchange_end_step),
        ):
            schedule.clip[speaker_row, schedule.get_columns(turn_start, turn_end - turn_start)] = CLIP_INDEX[
                "talk"
            ]
            token_id = planner.world.frame.token_ids.item(speaker_row)
            text = _format_line(planner, line, listener_row)
            end_time = turn_end * STEP_SECONDS - BUBBLE_GAP_SECONDS
            yield Bubble(token_id, topic.glyph, text, turn_start * STEP_SECONDS, end_time)
        reaction_columns = schedule.get_columns(exchange_end_step - _REACTION_STEPS, _REACTION_STEPS)
        reacting_rows = rows if topic.reaction_clip == "laugh" else [asker_row]
        schedule.clip[np.ix_(reacting_rows, reaction_columns)] = CLIP_INDEX[topic.reaction_clip]


def _format_line(planner: LoopPlanner, line: str, listener_row: int) -> str:
    world = planner.world
    return line.format(you=world.roster.agents[world.frame.token_ids.item(listener_row)].label)


def _generate_lecture_bubbles(planner: LoopPlanner) -> Iterator[Bubble]:
    schedule, rng = planner.schedule, planner.rng
    bubble_count = max(1, round(schedule.period_seconds / LECTURE_INTERVAL_SECONDS))
    is_teaching = schedule.clip[:, 0] == CLIP_INDEX["teach"]
    for token_id in planner.world.frame.token_ids[is_teaching].tolist():
        first_time = rng.randrange(schedule.step_count) * STEP_SECONDS
        for index in range(bubble_count):
            start_time = first_time + schedule.period_seconds * index / bubble_count
            yield Bubble(
                token_id, "book", rng.choice(LECTURE_LINES), start_time, start_time + LECTURE_BUBBLE_SECONDS
            )


def _schedule_passing_greetings(planner: LoopPlanner) -> None:
    """Give the walk_wave clip to some pairs of walkers that are approaching each other."""
    schedule = planner.schedule
    wave_steps = seconds_to_steps(CLIPS[CLIP_INDEX["wave"]].duration_seconds)
    for step in range(0, schedule.step_count, wave_steps):
        columns = schedule.get_columns(step, wave_steps)
        rows = np.flatnonzero((schedule.clip[:, columns] == CLIP_INDEX["walk"]).all(1))
        start_positions = schedule.position[rows, step].astype(complex)
        end_positions = schedule.position[rows, columns[-1]]
        first, second = find_neighbor_pairs(start_positions, _GREETING_RADIUS)
        start_distances = np.abs(start_positions[first] - start_positions[second])
        end_distances = np.abs(end_positions[first] - end_positions[second])
        is_approaching = end_distances < start_distances - _MIN_APPROACH_DISTANCE
        for pair in zip(
            rows[first[is_approaching]].tolist(), rows[second[is_approaching]].tolist(), strict=True
        ):
            if planner.rng.random() < _SAMPLED_GREETING_PROBABILITY:
                schedule.clip[np.ix_(pair, columns)] = CLIP_INDEX["walk_wave"]
