"""The base postures, and the clips for standing, sitting, walking, sleeping and jumping."""

from math import cos, pi, radians, sin

from synapse2d.city.furniture import SEAT_HEIGHT
from synapse2d.core.easing import smoothstep
from synapse2d.life.animation_clips import STRIDE_LENGTH
from tools.art.figure.body import ANKLE_HEIGHT, HIP_HEIGHT, Foot, Hand, Posture, interpolate_fields
from tools.art.figure.timing import held, sample_blink, sample_keyframes, sample_pulse, sample_sine

STAND = Posture()
SEATED_HIP_HEIGHT = SEAT_HEIGHT + 0.07
SIT = STAND.but(hips=(0, 0, SEATED_HIP_HEIGHT), hands=Hand(0.17, 0.25, 0.72), feet=Foot(0.29, 0.14, 0.16, 6))
FLOOR = STAND.but(hips=(-0.1, 0, 0.12), hands=Hand(0.05, 0.38, 0.66), feet=Foot(0.33, 0.27, pitch=-20))
CURLED = FLOOR.but(
    trunk=(6, 16, 0),
    head=(17, 14, 0),
    hands=Hand(0.36, 0.13, 0.88),
    feet=Foot(0.24, 0.13),
    eyes="shut",
    mouth="round",
    mouth_scale=0.7,
)
CROUCH = STAND.but(hips=(-0.08, 0, 0.47), trunk=(0, 20, 0), head=(0, -10, 0), hands=Hand(-0.14, 0.38, 0.68))
SQUAT = CROUCH.but(hips=(-0.12, 0, 0.36), hands=Hand(0.25, 0.33, 0.7), feet=Foot(0.06))  # midway to FLOOR
ARM_SWING_LAG = -0.23  # in cycles of the walk


def get_tiptoe_foot(weight: float) -> Foot:
    return Foot(0.03 * weight, z=ANKLE_HEIGHT + 0.05 * weight, pitch=26 * weight)


def add_breathing(posture: Posture, phase: float, amplitude: float = 0.016) -> Posture:
    return posture._replace(shoulder_lift=posture.shoulder_lift + amplitude * sample_pulse(phase))


def get_waving_hand(phase: float, cycle_count: float) -> Hand:
    extension = sample_sine(phase, cycle_count)
    return Hand(
        0.04,
        0.585 + 0.055 * extension,
        1.225 - 0.025 * extension,
        "palm",
        6 - 17 * sample_sine(phase, cycle_count, 0.1),
        0.026,
    )


def stand(phase: float) -> Posture:
    head_turn = held(phase, 0.3, 0.62)
    return add_breathing(STAND, phase).but(
        head=(-4 * head_turn, 0, 9 * head_turn),
        eye_offset=(0.8 * head_turn, 0),
        lids=sample_blink(phase, 0.8),
    )


def _get_walking_foot(phase: float) -> Foot:
    """The foot lands on its heel, stays planted for half the cycle, and lifts off from its toe."""
    if phase > 0.5:
        progress = (phase - 0.5) * 2
        foot = interpolate_fields(_get_walking_foot(0.5), _get_walking_foot(0), smoothstep(progress))
        return foot._replace(z=foot.z + 0.07 * sin(pi * progress**0.8))
    pitch = sample_keyframes(phase, (0, -20.0), (0.11, 0.0), (0.28, 0.0), (0.54, 36.0))
    pivot = 0.13 if pitch > 0 else -0.05
    angle = radians(pitch)
    x = STRIDE_LENGTH * (0.25 - phase) - 0.04 + pivot * (1 - cos(angle)) + ANKLE_HEIGHT * sin(angle)
    return Foot(x, 0.12, pivot * sin(angle) + ANKLE_HEIGHT * cos(angle), pitch)


def walk(phase: float) -> Posture:
    def get_hand(forward: float) -> Hand:
        return Hand(0.04 + 0.22 * forward, 0.35, 0.62 + 0.07 * forward**2 + 0.04 * forward)

    left_lead = sample_sine(phase, 1, ARM_SWING_LAG)
    return STAND.but(
        hips=(
            0,
            -0.014 * sample_sine(phase, 1, 0.5),
            HIP_HEIGHT - 0.052 + 0.052 * sample_pulse(phase, 2, 0.04),
        ),
        trunk=(2 * sample_sine(phase), 5, 7 * left_lead),
        head=(-3.5 * sample_sine(phase, 1, 0.1), -4 + 1.5 * sample_sine(phase, 2), -6 * left_lead),
        left=get_hand(-left_lead),
        right=get_hand(left_lead),
        left_foot=_get_walking_foot(phase % 1),
        right_foot=_get_walking_foot((phase + 0.5) % 1),
    )


def walk_wave(phase: float) -> Posture:
    return walk(phase).but(right=get_waving_hand(phase, 2), eyes="happy", mouth="grin")


def sit_down(phase: float) -> Posture:
    midway = interpolate_fields(STAND, SIT, 0.55).but(
        trunk=(0, 17, 0), hands=Hand(0.16, 0.36, 0.68), feet=Foot(0.17, 0.14, 0.13)
    )
    return sample_keyframes(phase, (0, STAND), (0.5, midway), (1, SIT))


def sit(phase: float) -> Posture:
    def get_foot(extension: float) -> Foot:
        return Foot(
            0.29 + 0.09 * extension, 0.14, 0.16 + 0.035 * extension * (extension + 0.6), 6 - 16 * extension
        )

    kick = sample_sine(phase, 2)
    return SIT.but(left_foot=get_foot(kick), right_foot=get_foot(-kick), lids=sample_blink(phase, 0.6))


def sleep(phase: float) -> Posture:
    slumped = SIT.but(
        eyes="shut", mouth="round", hands=Hand(0.2, 0.12, 0.73), feet=Foot(0.33, 0.16, 0.16, 14)
    )
    breath = sample_pulse(phase)
    return add_breathing(slumped, phase, 0.03).but(
        trunk=(3, -4, 0), head=(15, 15 - 6 * breath, 0), mouth_scale=0.6 + 0.5 * breath
    )


def lie_down(phase: float) -> Posture:
    return sample_keyframes(phase, (0, STAND), (0.45, SQUAT.but(lids=0.4)), (1, CURLED))


def doze(phase: float) -> Posture:
    return add_breathing(CURLED, phase, 0.035).but(mouth_scale=0.7 + 0.4 * sample_pulse(phase))


def jump(phase: float) -> Posture:
    rising = STAND.but(hands=Hand(0.05, 0.58, 1.34, "spread"), feet=Foot(-0.06, 0.12, 0.1, 35), mouth="grin")
    tucked = rising.but(hands=Hand(0, 0.66, 1.16, "spread"), feet=Foot(0.08, 0.19, 0.33, 10), eyes="happy")
    falling = rising.but(feet=Foot(0.04, 0.15), mouth="round")
    landed = CROUCH.but(hands=Hand(0.2, 0.5, 0.8, "spread"))
    keyframes = (
        (0, STAND),
        (0.17, CROUCH),
        (0.3, rising),
        (0.52, tucked),
        (0.76, falling),
        (0.86, landed),
        (1, STAND),
    )
    return sample_keyframes(phase, *keyframes)
