"""Colors, as red, green and blue in 0..1."""

type Color = tuple[float, float, float]


def unpack_rgb(code: int) -> Color:
    """Convert 0xRRGGBB to a color."""
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255


def mix_colors(start: Color, end: Color, fraction: float) -> Color:
    red, green, blue = (low + (high - low) * fraction for low, high in zip(start, end, strict=True))
    return red, green, blue


def to_bytes(color: tuple[float, ...]) -> tuple[int, ...]:
    """Convert RGB or RGBA in 0..1 to RGBA in 0..255, as Pillow takes it."""
    return tuple(round(255 * channel) for channel in (*color, 1.0)[:4])
