"""Line icons, on a grid from -6 to 6."""

from itertools import batched, pairwise

from synapse2d.graphics.canvas import Canvas, CanvasColor
from synapse2d.graphics.health_icons import HEALTH_ICON_STROKES

_STROKE_THICKNESS = 1.4
_STAR = (0, -6.4, 1.9, -2.2, 6.3, -1.7, 3, 1.4, 3.9, 5.8, 0, 3.6, -3.9, 5.8, -3, 1.4, -6.3, -1.7, -1.9, -2.2)
# A stroke is a circle (x, y, radius), or the flattened points of a polyline.
_STROKES: frozendict[str, tuple[tuple[float, ...], ...]] = frozendict(
    {
        **HEALTH_ICON_STROKES,
        "list": tuple(stroke for y in (-4.5, 0, 4.5) for stroke in ((-5.4, y, 0.3), (-2, y, 6, y))),
        "search": ((-1, -1, 4.5), (2.5, 2.5, 6, 6)),
        "close": ((-4, -4, 4, 4), (-4, 4, 4, -4)),
        "plus": ((-5, 0, 5, 0), (0, -5, 0, 5)),
        "minus": ((-5, 0, 5, 0),),
        "target": ((0, 0, 4.5), (0, 0, 0.6), (0, -7, 0, -5), (0, 7, 0, 5), (-7, 0, -5, 0), (7, 0, 5, 0)),
        "bar_chart": ((-6, 6, -6, 0, -2, 0), (-2, 6, -2, -5, 2, -5, 2, 6), (2, -2, 6, -2, 6, 6, -6, 6)),
        "star": ((*_STAR, *_STAR[:2]),),
        "gear": (
            (0, 0, 4.6),
            (0, 0, 1.4),
            *((5 * x, 5 * y, 6.6 * x, 6.6 * y) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))),
            *((3.6 * x, 3.6 * y, 4.7 * x, 4.7 * y) for x in (-1, 1) for y in (-1, 1)),
        ),
        "book": (
            (0, -3.6, -2, -5, -6.4, -5, -6.4, 4, -2, 4, 0, 5.4),
            (0, 5.4, 2, 4, 6.4, 4, 6.4, -5, 2, -5, 0, -3.6, 0, 5.4),
        ),
        "help": ((-3, -3, -2.2, -4.8, 0, -5.6, 2.2, -4.8, 3, -3, 2.2, -1.2, 0, 0.4, 0, 2), (0, 5.4, 0.3)),
        "copy": ((-2, -2, 5, -2, 5, 5, -2, 5, -2, -2), (-5, 2, -5, -5, 2, -5)),
        "pencil": ((-5, 5, -4.4, 1.8, 2.6, -5.2, 5.2, -2.6, -1.8, 4.4, -5, 5),),
        "external_link": ((-4, 4, 4, -4), (-2, -4, 4, -4, 4, 2)),
        "bolt": ((1.5, -6, -4, 1, -0.5, 1, -1.5, 6, 4, -1, 0.5, -1, 1.5, -6),),
        "route": ((-4, 4, 1.8), (4, -4, 1.8), (-2, 4, 2, 4, 3, 2, 0, 0, -3, -2, -2, -4, 2, -4)),
        "card": (
            (-6, -4.5, 6, -4.5, 6, 4.5, -6, 4.5, -6, -4.5),
            (2.4, 0, 1.4),
            (-3.6, -1.4, -1.4, -1.4),
            (-3.6, 1.4, -1.4, 1.4),
        ),
        "pause": ((-3, -5, -3, 5), (3, -5, 3, 5)),
        "previous": ((-4, -5, -4, 5), (4, -5, -1, 0, 4, 5)),
        "next": ((4, -5, 4, 5), (-4, -5, 1, 0, -4, 5)),
        "play": ((-3, -5, 5, 0, -3, 5, -3, -5),),
    }
)


def draw_icon(canvas: Canvas, name: str, x: float, y: float, color: CanvasColor, scale: float = 1.0) -> None:
    """Draw the icon `name` centered on (`x`, `y`)."""
    for stroke in _STROKES[name]:
        match stroke:
            case (dx, dy, radius):
                canvas.add_arc(x + dx * scale, y + dy * scale, radius * scale, 0, 1, color, _STROKE_THICKNESS)
            case _:
                points = [(x + dx * scale, y + dy * scale) for dx, dy in batched(stroke, 2, strict=True)]
                for start, end in pairwise(points):
                    canvas.add_line(*start, *end, color, _STROKE_THICKNESS)
