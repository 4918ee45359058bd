"""The clips for work and leisure activities. Each function is named after its clip."""

from tools.art.figure.body import HIP_HEIGHT, Foot, Hand, Posture, Prop
from tools.art.figure.stances import SIT, STAND, get_tiptoe_foot
from tools.art.figure.timing import held, sample_blink, sample_keyframes, sample_pulse, sample_sine

RIGHT_HAND = (0, -1, 0)  # as the position of a one-handed Prop


def read(phase: float) -> Posture:
    book = Prop("book", (0.44, 0, 0.93), (0, 28, 0))
    holding_hand = Hand(0.28, 0.35, 0.82, "fist")
    pinching_hand = Hand(0.3, 0.2, 0.95, "point")
    turning_hand = Hand(0.27, 0.0, 0.98, "point")
    page = Prop("leaf", (0.41, 0, 0.94), (0, 28, sample_keyframes(phase, (0.76, -25.0), (0.9, -155.0))))
    line_progress = phase * 4 % 1
    return SIT.but(
        trunk=(0, -3, 0),
        head=(0, 10, 0),
        left=holding_hand,
        right=sample_keyframes(
            phase, (0.68, holding_hand), (0.76, pinching_hand), (0.88, turning_hand), (0.98, holding_hand)
        ),
        feet=Foot(0.36, 0.11, 0.2, -8),
        eye_offset=(sample_keyframes(line_progress, (0, 0.6), (0.85, -0.6), (1, 0.6)), -0.6),
        lids=0.72,
        prop=book,
        secondary_prop=page if 0.76 < phase < 0.9 else Prop(),
    )


def browse(phase: float) -> Posture:
    scan_progress = sample_keyframes(phase, (0.05, 0.0), (0.45, 1.0), (0.7, 1.0), (0.95, 0.0))
    tiptoe = held(phase, 0.45, 0.75, 0.1)
    return STAND.but(
        hips=(0.03, 0, HIP_HEIGHT + 0.05 * tiptoe),
        trunk=(0, 3, 0),
        head=(-7 * scan_progress, -10, -8 * scan_progress),
        left=Hand(-0.16, 0.14, 0.7),
        right=Hand(0.3, 0.3 + 0.12 * scan_progress, 1.02 + 0.12 * tiptoe, "point"),
        feet=get_tiptoe_foot(tiptoe),
        eye_offset=(-0.7 * scan_progress, 0.6),
    )


def play(phase: float) -> Posture:
    lean = sample_sine(phase)
    return STAND.but(
        hips=(0.02, -0.035 * lean, HIP_HEIGHT - 0.03),
        trunk=(8 * lean, 9, 0),
        head=(5 * lean, -9, 0),
        left=Hand(0.36, 0.25 + 0.05 * lean, 1.0, "fist"),
        right=Hand(0.35, 0.27, 1.0 + 0.09 * sample_pulse(phase, 3), "point"),
        feet=Foot(y=0.2),
        mouth="grin",
        eye_offset=(-0.6 * lean, 0),
    )


def vr(phase: float) -> Posture:
    def get_hand(extension: float) -> Hand:
        return Hand(0.3 + 0.1 * extension, 0.45 - 0.04 * extension, 1.02 + 0.2 * extension, "spread")

    lean = sample_sine(phase)
    return STAND.but(
        hips=(0, -0.07 * lean, HIP_HEIGHT - 0.1 + 0.06 * sample_pulse(phase, 2)),
        trunk=(9 * lean, 4, 0),
        head=(6 * lean, -4, 0),
        left=get_hand(lean),
        right=get_hand(-lean),
        feet=Foot(y=0.24),
        mouth="round",
        eyes="",
        prop=Prop("headset"),
    )


def study(phase: float) -> Posture:
    head_raise = held(phase, 0.62, 1, 0.1)
    scribble = sample_sine(phase, 6) * (1 - head_raise)
    return SIT.but(
        trunk=(0, 5, 0),
        head=(6 * (1 - head_raise), 3 - 17 * head_raise, 0),
        left=Hand(0.33, 0.24, 0.95),
        right=Hand(0.35, 0.3 + 0.04 * scribble, 0.96, "fist"),
        eye_offset=(0, -0.7 + head_raise),
        prop=Prop("pen", RIGHT_HAND, (0, 115 + 10 * scribble, -60)),
    )


def teach(phase: float) -> Posture:
    pointing_weight = held(phase, 0.05, 0.6, 0.14)
    tap = sample_pulse(phase, 6) * held(phase, 0.17, 0.5, 0.02)
    return STAND.but(
        trunk=(-4 * pointing_weight, 0, 0),
        head=(-4 * pointing_weight, -2, -10 * pointing_weight),
        left=sample_keyframes(
            held(phase, 0.58, 1, 0.14), (0, Hand(0.06, 0.3, 0.7, "fist")), (1, Hand(0.22, 0.52, 0.98, "palm"))
        ),
        right=Hand(0.12, 0.48 + 0.08 * pointing_weight, 0.88 + 0.24 * pointing_weight, "fist"),
        mouth="grin",
        mouth_scale=0.6 + 0.4 * (phase * 12 % 2 < 1),
        eye_offset=(-0.8 * pointing_weight, 0.4 * pointing_weight),
        prop=Prop("pointer", RIGHT_HAND, (0, -70 + 18 * pointing_weight + 12 * tap, -50)),
    )


def type_(phase: float) -> Posture:
    def get_hand(lag: float) -> Hand:
        return Hand(0.36, 0.25 + 0.03 * sample_sine(phase, 1, lag), 0.96 + 0.1 * sample_pulse(phase, 3, lag))

    return STAND.but(
        hips=(0.02, 0, HIP_HEIGHT - 0.01),
        trunk=(0, 8, 0),
        head=(0, -3 + 2 * sample_pulse(phase), 0),
        left=get_hand(0),
        right=get_hand(0.5),
        feet=Foot(y=0.16),
        mouth="flat",
        lids=0.8,
    )


def conjure(phase: float) -> Posture:
    def get_hand(lag: float) -> Hand:
        return Hand(
            0.3 + 0.06 * sample_pulse(phase, 2, lag), 0.42, 0.86 + 0.16 * sample_pulse(phase, 2, lag), "point"
        )

    return STAND.but(
        head=(0, 5, 0),
        left=get_hand(0),
        right=get_hand(0.5),
        feet=Foot(y=0.16),
        mouth="flat",
        eye_offset=(0, -0.5),
        prop=Prop(f"panel{int(phase * 4) % 4}", (0.62, 0, 1.06), (0, 6, 0)),
    )


def review(phase: float) -> Posture:
    inspection_weight = held(phase, 0.05, 0.68, 0.14)
    scan = sample_sine(phase, 2) * inspection_weight
    return SIT.but(
        trunk=(0, 2 + 8 * inspection_weight, 0),
        head=(-7 + 12 * inspection_weight, -3 + 6 * inspection_weight, 0),
        left=Hand(0.27, 0.1, 1.04, "fist"),
        right=Hand(
            0.34 + 0.04 * inspection_weight,
            0.42 - 0.08 * inspection_weight + 0.04 * scan,
            1.0 + 0.05 * inspection_weight,
            "fist",
        ),
        mouth="flat",
        eye_offset=(-0.5 * inspection_weight, 0.4 - 0.8 * inspection_weight),
        lids=0.85 * sample_blink(phase, 0.82),
        prop=Prop("lens", RIGHT_HAND, (0, -80 + 12 * inspection_weight, -60 + 110 * inspection_weight)),
    )
