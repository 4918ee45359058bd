"""Brief interactions between characters: greetings, goodbyes, collisions and cheers."""

import numpy as np

from synapse2d.city.model import TOWARD_VIEWER_VECTOR
from synapse2d.life import dialogue
from synapse2d.life.animation_clips import get_clip_tempo
from synapse2d.life.behavior.conversations import choose_greeting
from synapse2d.life.behavior.slot_transitions import run_while_standing
from synapse2d.life.character import Character, Routine
from synapse2d.life.crowd_arrays import WALK
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.life.movement.neighbor_search import Rows
from synapse2d.life.state import SimulationState

# The difference between the two distances is hysteresis, which prevents repeated greetings.
MEETING_DISTANCE = 2.8
PARTING_DISTANCE = 3.7
GREETING_PROBABILITY = 0.15
_SPEECH_PROBABILITY_PER_SOCIABILITY = 0.5
_WAVE_SECONDS = 1.2
_GREETING_BUBBLE_SECONDS = 1.9
_OUCH_BUBBLE_SECONDS = 1.6
_MAX_GESTURE_DELAY_SECONDS = 0.4

CHEER_SECONDS = 2.0
ACCEPTED_BURST_SECONDS = 2.4
_ONLOOKER_RADIUS = 7.0
_MAX_APPLAUDING_COUNT = 6
_APPLAUSE_BUBBLE_DELAY_SECONDS = 0.6

_PAIR_COOLDOWN_SECONDS = 14.0
_SPEECH_COOLDOWN_SECONDS = 6.0
_COLLISION_COOLDOWN_SECONDS = 10.0
_ONLOOKER_COOLDOWN_SECONDS = 15.0
_COMPLAINT_COOLDOWN_RANGE_SECONDS = 18, 30

# A pair key packs two rows into one integer, with the lower row in the high bits.
_ROW_BITS = 20
_ROW_MASK = (1 << _ROW_BITS) - 1
_SENTINEL_KEY = -1


class GreetingTracker:
    """Makes some of the walkers that pass each other wave, greet and say goodbye."""

    def __init__(self, state: SimulationState[Character]) -> None:
        self._state = state
        self._close_pair_keys = np.array([_SENTINEL_KEY])  # sorted; pairs that have met and not yet parted
        self._cooldown_end_times: dict[tuple[Character, Character], float] = {}
        self._pending_goodbyes: list[tuple[Character, Character]] = []  # speaker and listener

    def process_neighbor_pairs(self, first_rows: Rows, second_rows: Rows) -> None:
        state, velocities = self._state, self._state.crowd.velocity
        keys = self._update_close_pairs(first_rows, second_rows)
        keys = keys[state.numpy_rng.random(len(keys)) < GREETING_PROBABILITY]
        first_rows, second_rows = keys >> _ROW_BITS, keys & _ROW_MASK
        is_head_on = (velocities[first_rows] * velocities[second_rows].conj()).real < 0
        self._cooldown_end_times = {
            pair: end_time for pair, end_time in self._cooldown_end_times.items() if end_time > state.time
        }
        for first, second in zip(
            first_rows[is_head_on].tolist(), second_rows[is_head_on].tolist(), strict=True
        ):
            self._start_greeting(state.characters_by_row[first], state.characters_by_row[second])
        self._show_goodbyes()

    def _update_close_pairs(self, first_rows: Rows, second_rows: Rows) -> Rows:
        """Return the keys of the pairs of walkers that have just come within MEETING_DISTANCE."""
        crowd, positions = self._state.crowd, self._state.crowd.position
        old_keys = self._close_pair_keys[1:]
        old_distances = np.abs(positions[old_keys >> _ROW_BITS] - positions[old_keys & _ROW_MASK])
        old_keys = np.concatenate([[_SENTINEL_KEY], old_keys[old_distances < PARTING_DISTANCE]])

        is_walking = (crowd.mode == WALK) & ~crowd.is_frozen
        is_close = np.abs(positions[first_rows] - positions[second_rows]) < MEETING_DISTANCE
        meetings = np.flatnonzero(is_walking[first_rows] & is_walking[second_rows] & is_close)
        first_rows, second_rows = first_rows[meetings], second_rows[meetings]
        keys = np.minimum(first_rows, second_rows) << _ROW_BITS | np.maximum(first_rows, second_rows)
        new_keys = keys[old_keys[np.searchsorted(old_keys, keys, "right") - 1] != keys]
        self._close_pair_keys = np.sort(np.concatenate([old_keys, new_keys]))
        return new_keys

    def _start_greeting(self, first: Character, second: Character) -> None:
        state, wave_end_ticks = self._state, self._state.crowd.wave_end_tick
        last_wave_tick = max(wave_end_ticks.item(first.row), wave_end_ticks.item(second.row))
        has_just_waved = last_wave_tick and state.tick - last_wave_tick < seconds_to_ticks(
            _SPEECH_COOLDOWN_SECONDS
        )
        if (
            first.assignment
            or second.assignment
            or has_just_waved
            or (first, second) in self._cooldown_end_times
        ):
            return
        self._cooldown_end_times[first, second] = state.time + _PAIR_COOLDOWN_SECONDS
        wave_end_ticks[first.row] = wave_end_ticks[second.row] = state.tick + seconds_to_ticks(_WAVE_SECONDS)
        speaker, listener = (second, first) if state.rng.random() < 0.5 else (first, second)
        probability = _SPEECH_PROBABILITY_PER_SOCIABILITY * speaker.traits.sociability
        if _can_speak(speaker) and (speaker.has_recently_met(listener) or state.rng.random() < probability):
            speaker.show_bubble("heart", choose_greeting(speaker, listener), _GREETING_BUBBLE_SECONDS)
            self._pending_goodbyes.append((listener, speaker))

    def _show_goodbyes(self) -> None:
        still_pending = []
        for speaker, listener in self._pending_goodbyes:
            if speaker.assignment or listener.assignment or not speaker.is_walking:
                continue
            if abs(speaker.position - listener.position) < PARTING_DISTANCE:
                still_pending.append((speaker, listener))
            elif _can_speak(speaker):
                text = self._state.rng.choice(dialogue.GOODBYE_LINES).format(you=listener.agent.label)
                speaker.show_bubble("note", text, _GREETING_BUBBLE_SECONDS)
        self._pending_goodbyes = still_pending


def _can_speak(character: Character) -> bool:
    return character.state.time - character.last_speech_time > _SPEECH_COOLDOWN_SECONDS


def react_to_collision(character: Character) -> None:
    state = character.state
    has_cooled_down = state.time - character.last_interruption_time > _COLLISION_COOLDOWN_SECONDS
    if has_cooled_down and character.is_interruptible and not character.assignment:
        if _can_speak(character):
            character.show_bubble("bang", state.rng.choice(dialogue.OUCH_LINES), _OUCH_BUBBLE_SECONDS)
        character.interrupt_routine(play_gesture(character, "ouch"))


def react_to_blocked_path(character: Character) -> None:
    state = character.state
    if state.time > character.next_complaint_time and _can_speak(character) and not character.assignment:
        character.next_complaint_time = state.time + state.rng.uniform(*_COMPLAINT_COOLDOWN_RANGE_SECONDS)
        character.show_bubble("question", state.rng.choice(dialogue.BLOCKED_LINES))


def play_gesture(
    character: Character, clip: str, min_seconds: float = 0.0, target: complex | None = None
) -> Routine:
    """Turn toward `target`, if given, then play `clip` once or for `min_seconds`, whichever is longer."""
    if target is not None:
        character.play_clip("stand")
        yield character.turn_toward(target) + character.state.rng.uniform(0, _MAX_GESTURE_DELAY_SECONDS)
    yield max(min_seconds, character.play_clip(clip))


def find_onlookers(character: Character, max_count: int) -> list[Character]:
    """Return up to `max_count` standing, unassigned and interruptible characters, nearest first."""
    state, position = character.state, character.position
    onlookers = [
        other
        for other in state.find_characters_in_radius(position, _ONLOOKER_RADIUS)
        if other is not character and other.is_interruptible
        if state.time - other.last_interruption_time > _ONLOOKER_COOLDOWN_SECONDS
        if not (other.transition_clip or other.assignment or other.activity == "climb")
    ]
    return sorted(onlookers, key=lambda other: abs(other.position - position))[:max_count]


def start_cheer(character: Character) -> None:
    """Interrupt `character` to leap and cheer toward the viewer, and its onlookers to applaud."""
    character.last_cheer_time = character.state.time
    character.interrupt_routine(run_while_standing(character, _play_cheer(character)))


def _play_cheer(character: Character) -> Routine:
    onlookers = find_onlookers(character, _MAX_APPLAUDING_COUNT)
    for onlooker in onlookers:
        onlooker.interrupt_routine(play_gesture(onlooker, "clap", CHEER_SECONDS, character.position))
    if onlookers:
        text = character.state.rng.choice(dialogue.APPLAUSE_LINES).format(you=character.agent.label)
        onlookers[0].show_bubble("star", text, delay_seconds=_APPLAUSE_BUBBLE_DELAY_SECONDS)
    character.play_clip("stand")
    yield character.turn_toward(character.position + TOWARD_VIEWER_VECTOR)
    character.emit_burst("accepted", ACCEPTED_BURST_SECONDS)
    for clip in ("leap", "cheer"):
        yield character.play_clip(clip) / get_clip_tempo(character.traits.energy)
