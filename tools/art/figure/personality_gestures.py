"""The greetings, idle gestures and goodbyes that depend on personality, named after their clips."""

from tools.art.figure.body import Hand, Posture
from tools.art.figure.gestures import RELAXED, get_smiling_posture, raise_hand
from tools.art.figure.stances import get_waving_hand
from tools.art.figure.timing import held, sample_keyframes, sample_pulse, sample_sine

_SALUTING_HAND = Hand(0.2, 0.47, 1.42, "loose", 48, 0.06)
_HAND_ON_CHEST = Hand(0.27, 0.09, 0.9, "loose")
_GOODBYE_RAMP = 0.26  # of the phase; a goodbye lasts about a second


def bow(phase: float) -> Posture:
    """Bow with one hand on the chest and the other swept outward."""
    depth = held(phase, 0.16, 0.82, 0.24)
    return get_smiling_posture(phase, 0.28, 0.72).but(
        trunk=(0, 27 * depth, 0),
        head=(-4 * depth, 14 * depth, 0),
        shoulder_lift=-0.03 * depth,
        right=raise_hand(phase, 0, 0.96, _HAND_ON_CHEST),
        left=raise_hand(phase, 0.08, 0.92, Hand(-0.05, 0.62, 0.84, "spread", 25), 0.25),
    )


def salute(phase: float) -> Posture:
    """Straighten, salute, and flick the hand outward."""
    weight = held(phase, 0, 1, 0.16)
    flicked = Hand(0.12, 0.68, 1.32, "palm", -12, 0.05)
    hand = sample_keyframes(phase, (0.52, _SALUTING_HAND), (0.63, flicked))
    return get_smiling_posture(phase, 0.6, 0.86).but(
        trunk=(0, -5 * weight, 0),
        head=(4 * weight, -5 * weight, 0),
        shoulder_lift=0.025 * weight,
        right=raise_hand(phase, 0, 0.98, hand, 0.17),
        left=raise_hand(phase, 0, 1, Hand(0.06, 0.27, 0.74, "fist")),
        brow_lifts=(-0.6 * held(phase, 0, 0.6, 0.12),) * 2,
        mouth="grin" if 0.56 < phase < 0.9 else "smile",
    )


def peekaboo(phase: float) -> Posture:
    """Cover the eyes, then throw both hands open."""
    reveal = held(phase, 0.44, 0.98, 0.1)
    covering = Hand(0.42, 0.2, 1.27, "spread", 12, 0.05)
    hands = sample_keyframes(phase, (0.44, covering), (0.54, Hand(0.1, 0.66, 1.24, "palm", -14, 0.03)))
    return get_smiling_posture(phase, 0.7, 0.88).but(
        trunk=(3 * reveal * sample_sine(phase, 4), 0, 0),
        head=(8 * reveal, 8 * held(phase, 0.05, 0.52, 0.12) - 5 * reveal, 0),
        shoulder_lift=0.025 * held(phase, 0, 1, 0.2),
        hands=raise_hand(phase, 0, 1, hands),
        eye_scale=1 + 0.18 * held(phase, 0.46, 0.68, 0.06),
        brow_lifts=(reveal,) * 2,
        mouth="grin" if 0.47 < phase < 0.92 else "smile",
        mouth_scale=1 + 0.25 * reveal,
    )


def peer(phase: float) -> Posture:
    """Lean in to inspect the viewer from either side, then raise a finger in recognition."""
    lean = held(phase, 0, 0.66, 0.16)
    tilt = sample_keyframes(phase, (0, 0.0), (0.18, 1.0), (0.28, 1.0), (0.44, -1.0), (0.54, -1.0), (0.7, 0.0))
    recognition = held(phase, 0.58, 1, 0.12)
    chin = Hand(0.34, 0.13, 1.03, "fist")
    hand = sample_keyframes(phase, (0.56, chin), (0.68, Hand(0.12, 0.6, 1.24, "point", 8, 0.03)))
    return get_smiling_posture(phase, 0.76, 0.9).but(
        trunk=(5 * tilt, 10 * lean, 0),
        head=(12 * tilt, -9 * lean - 4 * recognition, 0),
        right=raise_hand(phase, 0, 1, hand, 0.15),
        eye_scale=1 + 0.12 * lean,
        brow_lifts=(max(tilt, recognition), max(-tilt, recognition)),
        mouth="round" if 0.1 < phase < 0.62 else "grin" if 0.62 <= phase < 0.92 else "smile",
    )


def dance(phase: float) -> Posture:
    """Sway, and pump the fists in turn."""
    weight = held(phase, 0, 1, 0.18)
    oscillation = sample_sine(phase, 3)
    return get_smiling_posture(phase, 0.2, 0.8).but(
        trunk=(7 * oscillation * weight, 0, 0),
        head=(7 * sample_sine(phase, 3, 0.12) * weight, 0, 0),
        shoulder_lift=0.025 * sample_pulse(phase, 6) * weight,
        left=raise_hand(phase, 0, 1, Hand(0.24, 0.42, 0.98 + 0.12 * oscillation, "fist")),
        right=raise_hand(phase, 0, 1, Hand(0.24, 0.42, 0.98 - 0.12 * oscillation, "fist")),
    )


def flex(phase: float) -> Posture:
    """Raise both fists and flex twice."""
    weight = held(phase, 0, 1, 0.22)
    effort = sample_pulse(phase, 4) * weight
    return RELAXED.but(
        head=(0, -5 * weight, 10 * weight * sample_sine(phase)),
        shoulder_lift=0.02 * effort,
        hands=raise_hand(phase, 0, 1, Hand(0.04, 0.6 - 0.06 * effort, 1.18, "fist", 30 * effort, 0.03)),
        brow_lifts=(-0.7 * weight,) * 2,
        mouth="grin" if 0.2 < phase < 0.8 else "smile",
    )


def glance(phase: float) -> Posture:
    """Look down and away with clasped hands, and look back."""
    weight = held(phase, 0.05, 0.8, 0.2)
    return RELAXED.but(
        trunk=(0, 0, 6 * weight * sample_sine(phase, 2)),
        head=(-7 * weight, 8 * weight, -12 * weight),
        hands=raise_hand(phase, 0, 1, Hand(0.22, 0.09, 0.72)),
        eye_offset=(-weight, -0.8 * weight),
        lids=1 - 0.25 * weight,
    )


def goodbye_wave(phase: float) -> Posture:
    weight = held(phase, 0, 1, _GOODBYE_RAMP)
    return get_smiling_posture(phase, 0.25, 0.75).but(
        trunk=(-3 * weight, 0, 0),
        head=(-7 * weight, 0, 0),
        right=raise_hand(phase, 0, 1, get_waving_hand(phase, 3), _GOODBYE_RAMP),
    )


def goodbye_double_wave(phase: float) -> Posture:
    weight = held(phase, 0, 1, _GOODBYE_RAMP)
    return get_smiling_posture(phase, 0.2, 0.8).but(
        trunk=(5 * weight * sample_sine(phase, 1.5), 0, 0),
        shoulder_lift=0.02 * weight,
        left=raise_hand(phase, 0, 1, get_waving_hand(phase + 1 / 6, 3), _GOODBYE_RAMP),
        right=raise_hand(phase, 0, 1, get_waving_hand(phase, 3), _GOODBYE_RAMP),
        mouth="grin" if 0.12 < phase < 0.88 else "smile",
    )


def goodbye_salute(phase: float) -> Posture:
    """Salute, and continue into a wave."""
    weight = held(phase, 0, 1, _GOODBYE_RAMP)
    hand = sample_keyframes(phase, (0.34, _SALUTING_HAND), (0.5, get_waving_hand(phase, 3)))
    return RELAXED.but(
        head=(5 * weight, -4 * weight, 0),
        right=raise_hand(phase, 0, 1, hand, _GOODBYE_RAMP),
        brow_lifts=(0.6 * weight,) * 2,
        mouth="grin" if 0.35 < phase < 0.85 else "smile",
    )


def goodbye_nod(phase: float) -> Posture:
    """Nod, with a small wave at shoulder height."""
    nod = held(phase, 0.15, 0.85, 0.3)
    hand = get_waving_hand(phase, 3)._replace(x=0.2, y=0.48, z=1.0, bone_extension=0)
    return get_smiling_posture(phase, 0.3, 0.7).but(
        trunk=(0, 9 * nod, 0),
        head=(4 * nod, 11 * nod, 0),
        left=raise_hand(phase, 0, 1, hand, _GOODBYE_RAMP),
    )
