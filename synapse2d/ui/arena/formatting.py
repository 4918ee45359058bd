"""The arena's display text and accessible names."""

import math

from synapse2d.arena import STEERED_INDEX, THRESHOLDS, Decision, Match
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.ui.arena.state import ArenaState, PlayerRecord

_EVENT_WINDOW_SECONDS = 4.0
_EVENT_INTERVAL_SECONDS = 2
_SENTENCE_INDEX_BY_ACTION = frozendict(run=0, chase=1, eat=2)


def format_remaining_time(match: Match) -> str:
    minutes, seconds = divmod(max(0, math.ceil(match.seconds - match.time)), 60)
    return f"{minutes}:{seconds:02}"


def format_top_event(bodies: BodyRenderData) -> str:
    """Describe the recent event with the most points that involves a player."""
    match, is_bot = bodies.match, bodies.is_bot
    start_time = _EVENT_INTERVAL_SECONDS * (match.time // _EVENT_INTERVAL_SECONDS) - _EVENT_WINDOW_SECONDS
    events = [
        event
        for event in match.get_events_since(start_time)
        if event.points and not (is_bot[event.body_index] and is_bot[event.victim_index])
    ]
    if not events:
        return "Eat what is smaller. Flee what is bigger."
    event = max(events, key=lambda event: event.points)
    name = bodies.names[event.body_index]
    subject = name.capitalize() if is_bot[event.body_index] else name
    if event.kind == "fire":
        return f"{subject} grew full and fired"
    return f"{subject} swallowed {bodies.names[event.victim_index]}"


def format_headline(state: ArenaState) -> str:
    match = state.match
    standings = match.standings()
    if state.player_record is None:
        return f"{state.bodies.names[standings[0]]} wins with {match.score[standings[0]]} points"
    rank = standings.index(STEERED_INDEX) + 1
    result = "You win" if rank == 1 else f"You finish {rank} of {match.player_count}"
    return f"{result} with {match.score[STEERED_INDEX]} points"


def format_record(record: PlayerRecord, score: int) -> str:
    if record.best_score is None:
        return f"Your first score on {record.difficulty}"
    if score > record.best_score:
        return f"A new best on {record.difficulty}, up from {record.best_score}"
    return f"Your best on {record.difficulty} is {record.best_score}"


def format_status(state: ArenaState) -> str:
    """Return the text that a screen reader announces whenever it changes."""
    match, runner = state.match, state.runner
    if match.over:
        return format_headline(state)
    if runner.is_paused:
        return "Paused"
    if runner.countdown_number:
        return f"Starting in {runner.countdown_number}"
    if state.player_record:
        return format_observation(match.decisions[STEERED_INDEX]).partition(". ")[0]
    return match.decider.notice or "Playing"


def format_observation(decision: Decision | None) -> str:
    """The sentence that explains the action comes first, since a row may truncate the rest."""
    if decision is None:
        return "Eaten, and out of play."
    sentences = list(decision.scene.sentences)
    first_sentence = sentences.pop(_SENTENCE_INDEX_BY_ACTION[decision.action])
    return " ".join([first_sentence, *sentences])


def format_player(bodies: BodyRenderData, body_index: int, rank: int) -> str:
    match = bodies.match
    decision = match.decisions[body_index]
    summary = f"{bodies.names[body_index]}, rank {rank}, {match.score[body_index]} points."
    if match.over:
        return f"{summary} Ate {match.catch_count[body_index]}, eaten {match.death_count[body_index]}."
    observation = format_observation(decision)
    if decision is None:
        return f"{summary} {observation}"
    probabilities = ", ".join(
        f"{question} {decision.probabilities[question]:.2f}"
        for question in THRESHOLDS
        if question in decision.probabilities
    )
    action = decision.action.title() + (" and boost" if decision.boost else "")
    return f"{summary} {action}, decided by {decision.source}: {probabilities}. {observation}"
