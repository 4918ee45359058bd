"""The clips for interactions between agents. Each function is named after its clip."""

from cmath import rect
from math import pi, radians, sin

from synapse2d.life.animation_clips import get_leap_height
from tools.art.figure.body import ANKLE_HEIGHT, HIP_HEIGHT, Angles, Foot, Hand, Posture, interpolate_fields
from tools.art.figure.stances import CROUCH, STAND, get_tiptoe_foot, get_waving_hand, walk
from tools.art.figure.timing import held, sample_blink, sample_keyframes, sample_pulse, sample_sine

HAND_BEHIND_BACK = Hand(-0.19, 0.13, 0.7)
HAND_ON_HIP = Hand(0.02, 0.25, 0.74, "fist")
_HALF_DIRECTION_DEGREES = 22.5
_VEER_DEGREES = 15.0


def _add_hop(posture: Posture, phase: float, height: float) -> Posture:
    """Crouch for the first third of the cycle, and jump to `height` in the rest."""
    crouch_weight = sin(pi * min(phase * 3, 1))
    height_fraction = sin(pi * max(phase * 1.5 - 0.5, 0))
    return posture.but(
        hips=(0, 0, HIP_HEIGHT - 0.1 * crouch_weight + height * height_fraction),
        feet=Foot(
            -0.05 * height_fraction,
            z=ANKLE_HEIGHT + 1.25 * height * height_fraction,
            pitch=25 * height_fraction,
        ),
    )


def talk(phase: float) -> Posture:
    """Sweep one arm out to head height, and then the other, so that the silhouette changes."""

    def get_hand(extension: float) -> Hand:
        return Hand(
            0.22 + 0.06 * extension,
            0.33 + 0.34 * extension,
            0.78 + 0.46 * extension,
            "spread" if extension > 0.4 else "loose",
        )

    right = held(phase, 0, 0.6, 0.22)
    left = held(phase, 0.4, 1, 0.22)
    return STAND.but(
        trunk=(7 * (left - right), 3, 0),
        head=(6 * (left - right), -5, 0),
        left=get_hand(left),
        right=get_hand(right),
        mouth="grin",
        mouth_scale=0.45 + 0.6 * sample_pulse(phase, 5),
    )


def laugh(phase: float) -> Posture:
    """Lean back, then double over, holding the belly."""
    lean = sample_sine(phase)
    shake = sample_pulse(phase, 3)
    return STAND.but(
        hips=(0.04 * lean, 0, HIP_HEIGHT - 0.02 - 0.04 * shake),
        trunk=(-5 * lean, 2 - 17 * lean, 0),
        head=(-9 * lean, -8 - 9 * lean, 0),
        left=Hand(0.24, 0.15, 0.78),
        right=Hand(0.2, 0.52, 0.95 + 0.24 * lean, "spread"),
        eyes="happy",
        mouth="grin",
        mouth_scale=1.35,
    )


def _rotate_posture(posture: Posture, yaw_degrees: float) -> Posture:
    """Rotate about the vertical axis, to the left. The head rotates twice as far, so that it leads."""
    rotation = rect(1, radians(yaw_degrees))

    def rotate_foot(foot: Foot, side_sign: int) -> Foot:
        position = complex(foot.x, side_sign * foot.y) * rotation
        return foot._replace(x=position.real, y=side_sign * position.imag)

    def add_yaw(angles: Angles) -> Angles:
        roll, pitch, yaw = angles
        return roll, pitch, yaw + yaw_degrees

    return posture.but(
        trunk=add_yaw(posture.trunk),
        head=add_yaw(posture.head),
        left_foot=rotate_foot(posture.left_foot, 1),
        right_foot=rotate_foot(posture.right_foot, -1),
        eye_offset=(yaw_degrees / _HALF_DIRECTION_DEGREES, 0),
    )


def turn(phase: float) -> Posture:
    """The in-betweens of a standing turn: from half a direction to the right to half one to the left."""
    offset = 2 * phase - 1
    stepping = STAND.but(
        left_foot=Foot(z=ANKLE_HEIGHT + 0.07 * max(offset, 0)),
        right_foot=Foot(z=ANKLE_HEIGHT + 0.07 * max(-offset, 0)),
    )
    return _rotate_posture(stepping, _HALF_DIRECTION_DEGREES * offset)


def walk_left(phase: float) -> Posture:
    """The in-between of a walking turn, a third of a direction to the left."""
    return _rotate_posture(walk(phase), _VEER_DEGREES)


def walk_right(phase: float) -> Posture:
    return _rotate_posture(walk(phase), -_VEER_DEGREES)


def listen(phase: float) -> Posture:
    nod = sample_pulse(phase, 4) * (phase < 0.5)
    return STAND.but(
        trunk=(0, 3 * nod, 0),
        head=(4, 15 * nod, 0),
        hands=HAND_BEHIND_BACK,
        lids=sample_blink(phase, 0.75, 2),
    )


def tilt(phase: float) -> Posture:
    tilted = STAND.but(trunk=(4, 0, 0), head=(19, -3, 0), left=Hand(0.27, 0.12, 1.02, "point"), mouth="round")
    return interpolate_fields(STAND, tilted, held(phase, 0, 1, 0.25))


def bounce(phase: float) -> Posture:
    flap = sample_pulse(phase, 1, 0.15)
    return _add_hop(
        STAND.but(hands=Hand(0.03, 0.4 + 0.17 * flap, 0.63 + 0.17 * flap, "spread"), eyes="happy"),
        phase,
        0.16,
    )


def wait(phase: float) -> Posture:
    tap = sample_pulse(phase, 4)
    return STAND.but(
        hips=(0, 0.03, HIP_HEIGHT - 0.005),
        trunk=(3, -2, 0),
        head=(-8, -4, 0),
        hands=HAND_ON_HIP,
        right_foot=Foot(0.1, 0.2, ANKLE_HEIGHT + 0.035 * tap, -28 * tap),
        mouth="flat",
        lids=0.7,
        eye_offset=(0.7 - 1.4 * held(phase, 0.45, 1, 0.05), 0.5),
    )


def wave(phase: float) -> Posture:
    return STAND.but(
        trunk=(-4, 0, 0), head=(-6, -2, 0), right=get_waving_hand(phase, 2), eyes="happy", mouth="grin"
    )


def cheer(phase: float) -> Posture:
    arm_raise = sample_keyframes(phase, (0, 0.4), (0.16, 0.0), (0.45, 1.0), (0.82, 1.0), (1, 0.4))
    arms = Hand(
        0.14 - 0.1 * arm_raise,
        0.52 + 0.08 * arm_raise,
        1.02 + 0.36 * arm_raise,
        "spread" if arm_raise > 0.6 else "fist",
    )
    return _add_hop(
        STAND.but(hands=arms, head=(0, -9 * arm_raise, 0), eyes="happy", mouth="grin", mouth_scale=1.2),
        phase,
        0.24,
    )


def leap(phase: float) -> Posture:
    """Crouch, and jump into a star shape, to celebrate an accepted step."""
    rising = STAND.but(
        hands=Hand(0.06, 0.5, 1.42, "fist"), feet=Foot(-0.05, 0.11, 0.1, 35), mouth="grin", eyes="happy"
    )
    star = rising.but(
        head=(0, -12, 0), hands=Hand(0, 0.7, 1.36, "spread"), feet=Foot(0, 0.4, 0.24, 20), mouth_scale=1.3
    )
    landed = CROUCH.but(hands=Hand(0.2, 0.5, 0.86, "spread"), mouth="grin", eyes="happy")
    posture = sample_keyframes(
        phase,
        (0, STAND),
        (0.14, CROUCH),
        (0.28, rising),
        (0.5, star),
        (0.8, rising),
        (0.9, landed),
        (1, STAND),
    )
    height = get_leap_height(phase)
    x, y, z = posture.hips
    return posture.but(
        hips=(x, y, z + height), feet=posture.left_foot._replace(z=posture.left_foot.z + height)
    )


def clap(phase: float) -> Posture:
    separation = abs(sample_sine(phase, 0.5))
    hands = Hand(0.31, 0.07 + 0.24 * separation, 0.97, "loose", -30)
    return STAND.but(
        hips=(0, 0, HIP_HEIGHT - 0.02 * (1 - separation)), hands=hands, eyes="happy", mouth="grin"
    )


def watch(phase: float) -> Posture:
    tiptoe = held(phase, 0.1, 0.8, 0.2)
    return STAND.but(
        trunk=(0, -5, 0),
        head=(0, -13, 0),
        hands=Hand(0.27, 0.11, 0.96, "fist"),
        hips=(0, 0, HIP_HEIGHT + 0.05 * tiptoe),
        feet=get_tiptoe_foot(tiptoe),
        mouth="round",
        eye_offset=(0, 0.8),
    )


def ouch(phase: float) -> Posture:
    recoil = STAND.but(
        hips=(-0.08, 0, HIP_HEIGHT - 0.03),
        trunk=(0, -13, 0),
        head=(-8, -12, 0),
        hands=Hand(0.16, 0.58, 1.08, "spread"),
        left_foot=Foot(0.14, z=0.2, pitch=-25),
        eyes="hurt",
        mouth="round",
    )
    recovery = STAND.but(head=(11, 7, 0), right=Hand(0.16, 0.52, 1.3, "loose", 35), eyes="hurt", mouth="flat")
    return sample_keyframes(phase, (0, STAND), (0.2, recoil), (0.55, recovery), (0.7, recovery), (1, STAND))
