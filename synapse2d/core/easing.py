"""Easing curves. Each maps a progress of 0..1 to 0..1, and clamps a progress outside that range."""


def clamp(value: float, minimum: float = 0.0, maximum: float = 1.0) -> float:
    return min(maximum, max(minimum, value))


def smoothstep(progress: float) -> float:
    """Ease with zero velocity at both ends."""
    progress = clamp(progress)
    return progress * progress * (3 - 2 * progress)


def smootherstep(progress: float) -> float:
    """Ease with zero velocity and zero acceleration at both ends."""
    progress = clamp(progress)
    return progress**3 * (progress * (6 * progress - 15) + 10)
