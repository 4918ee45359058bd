"""The gaze stances and gestures, named after their clips.

The game adds the difference between a gesture and its last frame to a stance.
"""

from tools.art.figure.body import HIP_HEIGHT, Foot, Hand, Posture
from tools.art.figure.stances import FLOOR, SIT, STAND, add_breathing, get_waving_hand
from tools.art.figure.timing import held, sample_keyframes, sample_pulse, sample_sine

# All stances share one arm pose, so that each gesture can be added to any of them.
RELAXED = STAND.but(hands=Hand(0.04, 0.385, 0.615), is_gazing=True)
STANCES = frozendict(
    {
        name: stance.but(hands=RELAXED.left, is_gazing=True)
        for name, stance in {
            "stand": STAND,
            "sit": SIT,
            "floor": FLOOR,
            "sleep": SIT.but(eyes="shut", mouth="round", mouth_scale=0.7),
            "doze": FLOOR.but(eyes="shut", mouth="round", mouth_scale=0.7),
        }.items()
    }
)
_RAISE_CONTROL_POINT = Hand(0.24, 0.54, 0.88, "spread")


def attend(stance: Posture, phase: float) -> Posture:
    """One breath, in which the head and the hands lag the chest."""
    delayed_breath = sample_pulse(phase, 1, 0.1) - sample_pulse(0, 1, 0.1)
    hands = RELAXED.left._replace(y=RELAXED.left.y + 0.012 * delayed_breath, wrist_angle=5 * delayed_breath)
    if stance is STANCES["sit"]:  # the feet swing above the floor
        left, right = (
            Foot(0.41 + 0.028 * extension, 0.2, 0.245 + 0.028 * extension, -20)
            for extension in (sample_sine(phase, 2), -sample_sine(phase, 2))
        )
        stance = stance.but(left_foot=left, right_foot=right)
    return add_breathing(stance, phase, 0.02).but(
        hands=hands, head=(0.9 * sample_sine(phase), -1.8 * delayed_breath, 0)
    )


def raise_hand(phase: float, start: float, end: float, target: Hand, ramp: float = 0.2) -> Hand:
    """Move the hand to `target` and back along a quadratic Bézier curve."""
    progress = held(phase, start, end, ramp)
    start_weight, control_weight, end_weight = (1 - progress) ** 2, 2 * progress * (1 - progress), progress**2
    x, y, z = (
        sum((start_weight * first, control_weight * control, end_weight * last))
        for first, control, last in zip(RELAXED.left[:3], _RAISE_CONTROL_POINT[:3], target[:3], strict=True)
    )
    return Hand(
        x,
        y,
        z,
        target.shape if progress > 0.55 else "spread" if progress > 0.15 else "loose",
        target.wrist_angle * progress,
        target.bone_extension * progress,
    )


def get_smiling_posture(phase: float, start: float, end: float) -> Posture:
    """The eyes change to "happy" at `start`, and back to "open" at `end`."""
    return RELAXED.but(
        eyes="happy" if start < phase < end else "open",
        lids=1 - 0.75 * held(phase, start - 0.055, end + 0.055, 0.045),
    )


def acknowledge(phase: float) -> Posture:
    """Widen the eyes, nod, wave one hand and smile."""
    startle_weight = held(phase, 0, 0.2, 0.06)
    nod = held(phase, 0.1, 0.36, 0.13)
    smile_weight = held(phase, 0.26, 0.95, 0.18)
    return get_smiling_posture(phase, 0.77, 0.92).but(
        trunk=(-3 * smile_weight, 3 * nod, 0),
        head=(
            -6 * smile_weight + 0.8 * smile_weight * sample_sine(phase, 4.5),
            13 * nod - 3 * startle_weight,
            0,
        ),
        shoulder_lift=0.012 * startle_weight,
        right=raise_hand(phase, 0.08, 0.98, get_waving_hand(phase - 0.03, 4.5)),
        eye_scale=1 + 0.13 * startle_weight,
        eye_offset=(0, 0.45 * nod),
        brow_lifts=(max(startle_weight, 0.6 * smile_weight),) * 2,
        mouth="grin" if 0.3 < phase < 0.86 else "smile",
        mouth_scale=1 - 0.5 * (held(phase, 0.28, 0.36, 0.04) + held(phase, 0.8, 0.88, 0.04)),
    )


def greet_friend(phase: float) -> Posture:
    """Wave both hands and sway."""
    startle_weight = held(phase, 0, 0.18, 0.06)
    smile_weight = held(phase, 0.1, 0.95, 0.16)
    sway = sample_sine(phase, 2.25) * smile_weight
    return get_smiling_posture(phase, 0.3, 0.72).but(
        trunk=(4 * sway, 0, 0),
        head=(5 * sample_sine(phase, 2.25, 0.1) * smile_weight, -4 * smile_weight, 0),
        shoulder_lift=0.015 * startle_weight + 0.022 * sample_pulse(phase, 4.5) * smile_weight,
        left=raise_hand(phase, 0.06, 0.98, get_waving_hand(phase + 1 / 9, 4.5)),
        right=raise_hand(phase, 0.03, 0.95, get_waving_hand(phase, 4.5)),
        eye_scale=1 + 0.16 * startle_weight,
        brow_lifts=(max(startle_weight, smile_weight),) * 2,
        mouth="grin" if 0.08 < phase < 0.9 else "smile",
        mouth_scale=1 + 0.2 * smile_weight,
    )


def wake(phase: float) -> Posture:
    """Start with shut eyes. Yawn, stretch, open the eyes and blink."""
    stretch = held(phase, 0.02, 0.68, 0.26)
    arms = raise_hand(phase, 0.02, 0.74, Hand(0.02, 0.6, 1.27 + 0.05 * stretch, "fist"))
    lids = sample_keyframes(phase, (0.55, 0.15), (0.74, 0.8), (0.8, 0.8), (0.85, 0.15), (0.93, 1.0))
    return RELAXED.but(
        head=(7 * stretch, -11 * stretch, 0),
        shoulder_lift=0.035 * stretch,
        hands=arms,
        eyes="shut" if phase < 0.56 else "open",
        lids=lids,
        mouth="round" if phase < 0.62 else "smile",
        mouth_scale=sample_keyframes(phase, (0, 0.7), (0.28, 1.7), (0.42, 1.7), (0.66, 1.0)),
        brow_lifts=(0.7 * stretch,) * 2,
    )


def wonder(phase: float) -> Posture:
    """Tilt the head and raise one brow."""
    tilt_weight = held(phase, 0, 1, 0.22)
    return RELAXED.but(
        trunk=(1.5 * tilt_weight, 2 * tilt_weight, 0),
        head=(11 * tilt_weight, 2 * tilt_weight, 5 * tilt_weight),
        eye_offset=(-0.2 * tilt_weight, 0.15 * tilt_weight),
        brow_lifts=(tilt_weight, -0.35 * tilt_weight),
    )


def beam(phase: float) -> Posture:
    smile_weight = held(phase, 0, 1, 0.3)
    return get_smiling_posture(phase, 0.25, 0.7).but(
        head=(-6 * smile_weight, -3 * smile_weight, 0),
        shoulder_lift=0.014 * smile_weight,
        hands=RELAXED.left._replace(
            y=RELAXED.left.y + 0.04 * smile_weight,
            z=RELAXED.left.z + 0.02 * smile_weight,
            wrist_angle=22 * smile_weight,
        ),
        brow_lifts=(0.5 * smile_weight,) * 2,
    )


def shrug(phase: float) -> Posture:
    shrugged = RELAXED.but(
        shoulder_lift=0.04, head=(6, 3, 0), hands=Hand(0.18, 0.5, 0.86, "spread", 45), brow_lifts=(0.7, 0.7)
    )
    return sample_keyframes(phase, (0, RELAXED), (0.42, shrugged), (0.55, shrugged), (1, RELAXED))


def wave_back(phase: float) -> Posture:
    """Wave broadly with the left hand, leaning away from it."""
    weight = held(phase, 0, 1, 0.2)
    return get_smiling_posture(phase, 0.2, 0.78).but(
        trunk=((6 + 2 * sample_sine(phase, 4)) * weight, 0, 0),
        head=(7 * weight, -3 * weight, 0),
        left=raise_hand(phase, 0, 1, get_waving_hand(phase, 4)._replace(z=1.3, bone_extension=0.05)),
        brow_lifts=(weight,) * 2,
        mouth="grin" if 0.1 < phase < 0.9 else "smile",
    )


def high_five(phase: float) -> Posture:
    """Wind up, slap toward the viewer at a phase of 0.45, and recoil."""
    extension = sample_keyframes(phase, (0.1, 0.0), (0.34, -1.0), (0.45, 1.0), (0.56, 0.8), (0.85, 0.0))
    palm = Hand(
        0.14 + 0.22 * extension, 0.5 - 0.14 * extension, 1.3 - 0.04 * extension, "palm", 14 * extension, 0.04
    )
    return get_smiling_posture(phase, 0.45, 0.84).but(
        trunk=(4 * extension, 8 * extension, 8 * extension),
        head=(-7 * held(phase, 0, 1, 0.25), -5 * extension, -6 * extension),
        right=raise_hand(phase, 0, 0.98, palm),
        brow_lifts=(held(phase, 0, 1, 0.2),) * 2,
        mouth="grin" if 0.12 < phase < 0.9 else "smile",
        mouth_scale=1 + 0.3 * max(extension, 0),
    )


def speak(phase: float) -> Posture:
    """Talk, with one open hand and then the other."""
    weight = held(phase, 0, 1, 0.1)
    oscillation = 0.03 * sample_sine(phase, 5)
    open_hand = Hand(0.22, 0.52, 0.9 + oscillation, "spread", 38)
    return RELAXED.but(
        trunk=(2.5 * sample_sine(phase) * weight, 0, 0),
        head=(-6 * sample_sine(phase) * weight, 3 * sample_sine(phase, 5) * weight, 0),
        right=raise_hand(phase, 0, 0.58, open_hand, 0.16),
        left=raise_hand(phase, 0.42, 1, open_hand, 0.16),
        brow_lifts=(0.7 * sample_pulse(phase, 2),) * 2,
        mouth="grin" if 0.04 < phase < 0.94 else "smile",
        mouth_scale=1 - weight * (0.45 * sample_pulse(phase, 11) + 0.2 * sample_pulse(phase, 4)),
    )


def frown(phase: float) -> Posture:
    """The worried mood. The game holds the middle frame under any other gesture."""
    weight = held(phase, 0, 1, 0.4)
    return RELAXED.but(
        head=(3 * weight, 4 * weight, 0),
        shoulder_lift=-0.012 * weight,
        lids=1 - 0.12 * weight,
        brow_lifts=(0.4 * weight,) * 2,
        brow_tilt=weight,
        mouth="frown" if weight > 0.5 else "smile",
    )


def fret(phase: float) -> Posture:
    """Wring the hands and glance to either side."""
    weight = held(phase, 0, 1, 0.2)
    rub = 0.025 * sample_sine(phase, 4)
    return RELAXED.but(
        head=(0, 3 * weight, 9 * weight * sample_sine(phase)),
        shoulder_lift=0.025 * weight,
        left=raise_hand(phase, 0, 1, Hand(0.27, 0.1, 0.88 + rub, "fist")),
        right=raise_hand(phase, 0, 1, Hand(0.27, 0.1, 0.88 - rub, "fist")),
        eye_offset=(weight * sample_sine(phase), 0),
    )


def shift_weight(phase: float) -> Posture:
    """Move the hips over the left foot, then over the right. Only for the standing stance."""
    sway = held(phase, 0, 0.5, 0.16) - held(phase, 0.5, 1, 0.16)
    return RELAXED.but(
        hips=(0, 0.05 * sway, HIP_HEIGHT - 0.014 * abs(sway)),
        trunk=(4 * sway, 0, 0),
        head=(-5 * sway, 0, 0),
    )
