"""The walk styles and the idle fidgets. Each function is named after its clip.

A walk style keeps the foot timing of `walk`, and a fidget starts and ends in the posture of `stand`.
"""

from tools.art.figure.body import ANKLE_HEIGHT, HIP_HEIGHT, Foot, Hand, Posture, interpolate_fields
from tools.art.figure.stances import ARM_SWING_LAG, STAND, walk
from tools.art.figure.timing import held, sample_blink, sample_pulse, sample_sine


def _lift_swinging_feet(posture: Posture, phase: float, height: float) -> Posture:
    """Raise each foot by up to `height` during the half cycle in which it is off the ground."""
    swing = sample_sine(phase)
    left, right = posture.left_foot, posture.right_foot
    return posture.but(
        left_foot=left._replace(z=left.z + height * max(-swing, 0)),
        right_foot=right._replace(z=right.z + height * max(swing, 0)),
    )


def walk_bouncy(phase: float) -> Posture:
    """Spring on each step, with the arms out."""
    spring = sample_pulse(phase, 2, 0.04)
    left_lead = sample_sine(phase, 1, ARM_SWING_LAG)
    left, right = (
        Hand(0.04 + 0.12 * forward, 0.5 + 0.05 * spring, 0.7 + 0.1 * spring, "spread", 25)
        for forward in (-left_lead, left_lead)
    )
    return _lift_swinging_feet(walk(phase), phase, 0.07).but(
        hips=(0, 0, HIP_HEIGHT - 0.085 + 0.15 * spring),
        head=(-8 * sample_sine(phase, 1, 0.1), -5, 0),
        left=left,
        right=right,
    )


def walk_brisk(phase: float) -> Posture:
    """Lean forward, lift the knees and pump the fists."""
    left_lead = sample_sine(phase, 1, ARM_SWING_LAG)
    left, right = (
        Hand(0.1 + 0.25 * forward, 0.33, 0.82 + 0.11 * forward, "fist") for forward in (-left_lead, left_lead)
    )
    return _lift_swinging_feet(walk(phase), phase, 0.11).but(
        trunk=(0, 12, 12 * left_lead), head=(0, -9, -11 * left_lead), left=left, right=right
    )


def walk_amble(phase: float) -> Posture:
    """Lean back and roll from side to side, with the arms slack."""
    left_lead = sample_sine(phase, 1, ARM_SWING_LAG + 0.08)
    left, right = (Hand(-0.05 + 0.07 * forward, 0.36, 0.6) for forward in (-left_lead, left_lead))
    return walk(phase).but(
        trunk=(7 * sample_sine(phase), -5, 0),
        head=(3 * sample_sine(phase, 1, 0.15), 1, 0),
        left=left,
        right=right,
    )


def stand_rock(phase: float) -> Posture:
    """Rock onto the toes twice, swinging the arms."""
    weight = held(phase, 0.1, 0.85, 0.12)
    tiptoe = weight * sample_pulse(phase, 3)
    return STAND.but(
        hips=(0.03 * tiptoe, 0, HIP_HEIGHT + 0.06 * tiptoe),
        trunk=(0, -6 * tiptoe, 0),
        hands=Hand(0.03 + weight * (0.3 * tiptoe - 0.13), 0.36 + 0.06 * tiptoe, 0.6 + 0.1 * tiptoe),
        feet=Foot(0.03 * tiptoe, z=ANKLE_HEIGHT + 0.06 * tiptoe, pitch=28 * tiptoe),
        lids=sample_blink(phase, 0.9),
    )


def stand_scratch(phase: float) -> Posture:
    """Tilt the head and scratch it."""
    hand = Hand(0.08, 0.53, 1.24 + 0.03 * sample_sine(phase, 9), "loose", 35, 0.02)
    scratching = STAND.but(trunk=(3, 0, 0), head=(10, -4, 0), right=hand, eye_offset=(0, 0.7))
    return interpolate_fields(STAND, scratching, held(phase, 0.25, 0.8, 0.13)).but(
        lids=sample_blink(phase, 0.1)
    )


def stand_jog(phase: float) -> Posture:
    """Jog in place."""
    step = sample_sine(phase, 6)
    jogging = STAND.but(
        hips=(0, 0, HIP_HEIGHT - 0.03 + 0.04 * abs(step)),
        left=Hand(0.17 - 0.08 * step, 0.32, 0.82, "fist"),
        right=Hand(0.17 + 0.08 * step, 0.32, 0.82, "fist"),
        left_foot=Foot(z=ANKLE_HEIGHT + 0.13 * max(step, 0)),
        right_foot=Foot(z=ANKLE_HEIGHT + 0.13 * max(-step, 0)),
    )
    return interpolate_fields(STAND, jogging, held(phase, 0.25, 0.85, 0.08)).but(
        lids=sample_blink(phase, 0.1)
    )
