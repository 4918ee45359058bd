import math
from unittest.mock import Mock

from hypothesis import given
from hypothesis import strategies as st

from synapse2d.core.rect import Rect
from synapse2d.ui.toolkit.chart import draw_bar_chart, draw_line_chart, get_bucket_rect

RECT = Rect(10, 20, 240, 60)
SERIES_COLOR, AXIS_COLOR = (1, 0, 0), (0, 0, 1)
VALUES = st.lists(st.none() | st.integers(0, 30_000), min_size=1, max_size=30)


def list_bars(values, scale=float):
    canvas = Mock()
    buckets = [None if value is None else (value,) for value in values]
    draw_bar_chart(canvas, RECT, buckets, [SERIES_COLOR], AXIS_COLOR, scale)
    return [call.args[0] for call in canvas.add_rect.call_args_list if call.args[1] == SERIES_COLOR], canvas


@given(VALUES)
def test_each_positive_count_has_one_visible_bar_inside_the_chart(values):
    bars, _ = list_bars(values)
    assert len(bars) == sum(map(bool, values))
    assert all(bar.height >= 2 and bar.y >= RECT.y - 1e-6 for bar in bars)


def test_gap_is_hatched_and_zero_is_not():
    _, zero_canvas = list_bars([0, 0])
    _, gap_canvas = list_bars([0, None])
    assert not zero_canvas.add_line.called
    assert min(call.args[0] for call in gap_canvas.add_line.call_args_list) == RECT.center_x


def test_square_root_scale_keeps_small_counts_readable():
    (small, large), _ = list_bars([1000, 25_000], math.sqrt)
    assert math.isclose(small.height / large.height, 0.2)


@given(VALUES)
def test_no_line_crosses_a_gap(values):
    canvas = Mock()
    draw_line_chart(canvas, RECT, values, SERIES_COLOR, AXIS_COLOR)
    segments = [call.args for call in canvas.add_line.call_args_list if call.args[4] == SERIES_COLOR]
    gap_xs = [
        get_bucket_rect(RECT, len(values), i).center_x for i, value in enumerate(values) if value is None
    ]
    assert not any(start_x <= x <= end_x for start_x, _, end_x, *_ in segments for x in gap_xs)
    assert len(segments) + canvas.add_circle.call_count == len(values) - len(gap_xs)
