"""Bar and line charts over equal time buckets. A bucket without data is None, and is drawn as a gap."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas, CanvasColor

_MIN_BAR_HEIGHT = 2  # keeps a small count visible beside a large one
_BAR_WIDTH_FRACTION = 0.74  # of the bucket
_HATCH_SPACING = 6
_HATCH_OPACITY = 0.3
_BASELINE_OPACITY = 0.55
_LINE_THICKNESS = 1.6
_POINT_RADIUS = 1.8


def get_bucket_rect(rect: Rect, bucket_count: int, index: int, length: int = 1) -> Rect:
    """Return the area of `length` buckets, starting at `index`."""
    pitch = rect.width / bucket_count
    return Rect(rect.x + index * pitch, rect.y, length * pitch, rect.height)


def iter_runs(buckets: Sequence[object]) -> Iterator[tuple[int, int, bool]]:
    """Yield the start index, the length and `is_gap` of each run of buckets with or without data."""
    start_index = 0
    for is_gap, run in groupby(buckets, lambda bucket: bucket is None):
        length = len(list(run))
        yield start_index, length, is_gap
        start_index += length


def draw_bar_chart(
    canvas: Canvas,
    rect: Rect,
    buckets: Sequence[Sequence[int] | None],
    series_colors: Sequence[CanvasColor],
    axis_color: CanvasColor,
    scale: Callable[[float], float] = float,
) -> None:
    """Stack each bucket's counts from the bottom. A bar's height is proportional to `scale(total)`.

    The baseline is drawn only under buckets with data, so that zero differs from a gap.
    """
    for start_index, length, is_gap in iter_runs(buckets):
        run_rect = get_bucket_rect(rect, len(buckets), start_index, length)
        if is_gap:
            draw_hatching(canvas, run_rect, axis_color)
        else:
            baseline = Rect(run_rect.x, rect.bottom, run_rect.width, 1)
            canvas.add_rect(baseline, (*axis_color, _BASELINE_OPACITY))
    max_value = max((scale(sum(counts)) for counts in buckets if counts), default=0)
    max_height = rect.height - _MIN_BAR_HEIGHT * (len(series_colors) - 1)
    for index, counts in enumerate(buckets):
        if not counts or not (total := sum(counts)):
            continue
        cell = get_bucket_rect(rect, len(buckets), index)
        width = max(1, round(cell.width * _BAR_WIDTH_FRACTION))
        x, bottom = round(cell.center_x - width / 2), rect.bottom
        for count, color in zip(counts, series_colors, strict=True):
            if count:
                height = max(_MIN_BAR_HEIGHT, max_height * scale(total) / max_value * count / total)
                bottom -= height
                canvas.add_rect(Rect(x, bottom, width, height), color)


def draw_line_chart(
    canvas: Canvas, rect: Rect, values: Sequence[float | None], color: CanvasColor, axis_color: CanvasColor
) -> None:
    """Plot `values` with the largest at the top. No line crosses a gap."""
    known_values = [value for value in values if value is not None]
    min_value, max_value = min(known_values, default=0), max(known_values, default=0)
    amplitude = rect.height - 4 * _POINT_RADIUS
    for start_index, length, is_gap in iter_runs(values):
        if is_gap:
            draw_hatching(canvas, get_bucket_rect(rect, len(values), start_index, length), axis_color)
    previous_point = None
    for index, value in enumerate(values):
        point = None
        if value is not None:
            offset = (value - (min_value + max_value) / 2) / ((max_value - min_value) or 1)
            point = get_bucket_rect(rect, len(values), index).center_x, rect.center_y - offset * amplitude
            if previous_point:
                canvas.add_line(*previous_point, *point, color, _LINE_THICKNESS)
            else:
                canvas.add_circle(*point, _POINT_RADIUS, color)
        previous_point = point


def draw_hatching(canvas: Canvas, rect: Rect, color: CanvasColor) -> None:
    """Fill `rect` with diagonal lines, the mark of missing data."""
    for offset in range(_HATCH_SPACING // 2, int(rect.width + rect.height), _HATCH_SPACING):
        left, right = max(0, offset - rect.height), min(offset, rect.width)
        start, end = (rect.x + left, rect.y + offset - left), (rect.x + right, rect.y + offset - right)
        canvas.add_line(*start, *end, (*color, _HATCH_OPACITY))
