"""The clips of an agent whose seat has a health problem."""

from tools.art.figure.body import ANKLE_HEIGHT, HIP_HEIGHT, Foot, Hand, Posture
from tools.art.figure.stances import FLOOR, SQUAT, STAND, add_breathing
from tools.art.figure.timing import held, sample_keyframes, sample_pulse, sample_sine

_SITTING_OUT = FLOOR.but(
    trunk=(0, 12, 0),
    head=(7, 6, 0),
    left=Hand(0.34, 0.17, 0.84),
    right=Hand(0.27, 0.25, 1.1, "fist"),
    feet=Foot(0.27, 0.16),
    eyes="sad",
    mouth="flat",
)


def sit_out(phase: float) -> Posture:
    """Sit on the ground with the chin on one fist, and sigh."""
    return add_breathing(_SITTING_OUT, phase, 0.035).but(head=(7, 6 - 5 * sample_pulse(phase), 0))


def sit_out_down(phase: float) -> Posture:
    return sample_keyframes(phase, (0, STAND), (0.45, SQUAT.but(mouth="flat")), (1, _SITTING_OUT))


def unplugged(phase: float) -> Posture:
    """Hang forward from the hips without breathing, with the arms dangling."""
    sway = sample_sine(phase)
    return STAND.but(
        hips=(-0.08, 0, HIP_HEIGHT - 0.08),
        trunk=(5, 27, 0),
        head=(17, 10, 0),
        shoulder_lift=-0.03,
        hands=Hand(0.21 + 0.015 * sway, 0.29, 0.63),
        feet=Foot(0, 0.17),
        eyes="off",
        mouth="flat",
    )


def downcast(phase: float) -> Posture:
    """Hang the head, and scuff the ground with one foot."""
    scuff = held(phase, 0.35, 0.85, 0.25)
    return add_breathing(STAND.but(shoulder_lift=-0.035), phase, 0.025).but(
        trunk=(0, 10, 0),
        head=(-6, 17, 0),
        hands=Hand(0.14, 0.24, 0.62),
        right_foot=Foot(0.13 * scuff, z=ANKLE_HEIGHT + 0.03 * scuff, pitch=15 * scuff),
        eyes="sad",
        mouth="frown",
    )
