"""Additive synthesis of the game's sounds. All are in D major, so any two are consonant."""

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE_HZ = 22050
_MAX_SAMPLE_VALUE = 32767
_REFERENCE_PITCH_HZ = 220  # A3; a note is a number of semitones above it

_AMBIENT_SECONDS = 24
_AMBIENT_NOTES = (-19, -12, -7, 0, 2, 9)
_AMBIENT_PEAK = 0.16
_TREMOLO_MEAN = 0.6
_TREMOLO_DEPTH = 0.4
_TREMOLO_RATE_COUNT = 3  # the voices have 1, 2 or 3 tremolo cycles per loop
_TREMOLO_PHASE_STEP_RADIANS = 2.4
_DETUNED_GAIN = 0.5
_DETUNE_CYCLES = 5  # per loop, for the first voice

CHIME_SECONDS = 2
_CHIME_PEAK = 0.25
_NOTE_INTERVAL_SECONDS = 0.09
_ATTACK_SECONDS = 0.008
_DECAY_PER_SECOND = 4
_OVERTONE_GAIN = 0.3
_OVERTONE_DECAY_PER_SECOND = 6
_FADE_OUT_PER_SECOND = 5
CHIME_NOTES = frozendict(
    posted=(12,),
    started=(5, 12),
    reviewing=(14, 9),
    accepted=(17, 21, 24, 29),
    rejected=(2, -3),
    failed=(-3, -10),
    done=(12, 17, 21),
    blocked=(5, 0, -7),
    cancelled=(5, 0),
    joined=(5, 9, 12, 17, 24),
    woke=(9, 12),
    left=(12, 5),
    gaze=(21, 26),
    fountain=(29, 24, 26, 21, 17),
    bell=(17, 17),
    core=(5, 17, 29),
    lantern=(26, 31),
    lamp=(26, 31),
    arena_countdown=(12,),
    arena_start=(24,),
    arena_food=(29,),
    arena_boost=(5, 17),
    arena_catch=(17, 24),
    arena_fire=(12, 17, 21, 24, 29),
    arena_eaten=(5, -3, -7),
    arena_win=(17, 21, 24, 29, 24, 29, 33),
    arena_end=(12, 9, 5),
)


def synthesize_ambient_loop() -> NDArray[np.int16]:
    """Return a chord with a slow tremolo. Each wave has a whole number of cycles, so the loop is seamless."""
    phase = np.linspace(0, 2 * np.pi, SAMPLE_RATE_HZ * _AMBIENT_SECONDS, endpoint=False)
    waveform = np.zeros_like(phase)
    for voice_index, note in enumerate(_AMBIENT_NOTES):
        cycle_count = round(_get_frequency_hz(note) * _AMBIENT_SECONDS)
        detuned_cycle_count = cycle_count + _DETUNE_CYCLES + voice_index
        tremolo_cycle_count = 1 + voice_index % _TREMOLO_RATE_COUNT
        tremolo_phase = phase * tremolo_cycle_count + _TREMOLO_PHASE_STEP_RADIANS * voice_index
        envelope = _TREMOLO_MEAN + _TREMOLO_DEPTH * np.sin(tremolo_phase)
        tone = np.sin(phase * cycle_count) + _DETUNED_GAIN * np.sin(phase * detuned_cycle_count)
        waveform += envelope * tone / (2 + voice_index)  # higher voices are quieter
    return _normalize_to_pcm(waveform, _AMBIENT_PEAK)


def synthesize_chime(kind: str) -> NDArray[np.int16]:
    time = np.arange(CHIME_SECONDS * SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ
    waveform = np.zeros_like(time)
    for note_index, note in enumerate(CHIME_NOTES[kind]):
        elapsed = np.maximum(0, time - _NOTE_INTERVAL_SECONDS * note_index)
        phase = 2 * np.pi * _get_frequency_hz(note) * elapsed
        overtone = _OVERTONE_GAIN * np.sin(2 * phase) * np.exp(-_OVERTONE_DECAY_PER_SECOND * elapsed)
        attack = np.minimum(1, elapsed / _ATTACK_SECONDS)
        waveform += (np.sin(phase) + overtone) * attack * np.exp(-_DECAY_PER_SECOND * elapsed)
    fade_out = np.minimum(1, (CHIME_SECONDS - time) * _FADE_OUT_PER_SECOND)
    return _normalize_to_pcm(waveform * fade_out, _CHIME_PEAK)


def _get_frequency_hz(note: int) -> float:
    return float(_REFERENCE_PITCH_HZ * 2 ** (note / 12))


def _normalize_to_pcm(waveform: NDArray[np.float64], peak: float) -> NDArray[np.int16]:
    """`peak` is a fraction of full scale."""
    return (waveform * (peak * _MAX_SAMPLE_VALUE / np.abs(waveform).max())).astype(np.int16)
