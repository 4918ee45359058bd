"""The regions of the arena screen. Lengths are in layout units of `zoom` logical pixels."""

from typing import NamedTuple

from synapse2d.arena.playfield import Playfield, Vectors
from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.theme import Theme

HEADER_HEIGHT = 66  # with its margins
FOOTER_HEIGHT = 58
_BAR_GAP = 4
_GLOW_MARGIN = 14  # around the playfield
# The zoom is 1 for windows between these sizes, given as (long side, short side) in logical pixels.
_MIN_UNZOOMED_SIZE = 800, 500
_MAX_UNZOOMED_SIZE = 1536, 864
_MIN_LANDSCAPE_ASPECT_RATIO = 1.1
_TABLE_WIDTH_FRACTION = 0.31
_MIN_TABLE_WIDTH = 344.0
_MAX_TABLE_WIDTH = 520.0
_MAX_MAIN_HEIGHT_FRACTION = 0.64


class ArenaLayout(NamedTuple):
    zoom: float
    width: float
    height: float
    table_rect: Rect | None  # None while a person plays
    header_rect: Rect
    footer_rect: Rect
    main_rect: Rect  # the header, the playfield and the footer
    center: complex  # of the playfield
    scale: float  # layout units per playfield pixel

    def field_to_screen[Position: (complex, Vectors)](self, position: Position) -> Position:
        return self.center + position * self.scale

    def screen_to_field(self, x: float, y: float) -> complex:
        return (complex(x, y) - self.center) / self.scale


def compute_arena_layout(
    width: float, height: float, playfield: Playfield, theme: Theme, *, shows_table: bool = True
) -> ArenaLayout:
    """`width` and `height` are the window's size in logical pixels."""
    width, height = max(1.0, width), max(1.0, height)
    zoom = max(
        min(1.0, _compute_fit_scale(width, height, _MIN_UNZOOMED_SIZE)),
        _compute_fit_scale(width, height, _MAX_UNZOOMED_SIZE),
    )
    width, height = width / zoom, height / zoom
    margin = theme.spacing.window_margin
    if not shows_table:
        main_rect = Rect(0.0, 0.0, width, height)
        table_rect = None
    elif width >= _MIN_LANDSCAPE_ASPECT_RATIO * height:
        table_width = clamp(_TABLE_WIDTH_FRACTION * width, _MIN_TABLE_WIDTH, _MAX_TABLE_WIDTH)
        main_rect = Rect(0.0, 0.0, width - table_width - margin, height)
        table_rect = Rect(main_rect.right, margin, table_width, height - 2 * margin)
    else:
        field_height = (width - 2 * _GLOW_MARGIN) * playfield.height / playfield.width
        main_height = min(
            _MAX_MAIN_HEIGHT_FRACTION * height, field_height + HEADER_HEIGHT + FOOTER_HEIGHT + _GLOW_MARGIN
        )
        main_rect = Rect(0.0, 0.0, width, main_height)
        table_rect = Rect(margin, main_height, width - 2 * margin, height - main_height - margin)
    available_height = main_rect.height - HEADER_HEIGHT - FOOTER_HEIGHT
    scale = min(
        (main_rect.width - 2 * _GLOW_MARGIN) / playfield.width,
        (available_height - _GLOW_MARGIN) / playfield.height,
    )
    center = complex(main_rect.center_x, HEADER_HEIGHT + available_height / 2)
    bar_width = main_rect.width - 2 * margin
    header_rect = Rect(margin, margin, bar_width, HEADER_HEIGHT - margin - _BAR_GAP)
    footer_top = main_rect.bottom - FOOTER_HEIGHT + _BAR_GAP
    footer_rect = Rect(margin, footer_top, bar_width, FOOTER_HEIGHT - margin - _BAR_GAP)
    return ArenaLayout(zoom, width, height, table_rect, header_rect, footer_rect, main_rect, center, scale)


def _compute_fit_scale(width: float, height: float, reference_size: tuple[int, int]) -> float:
    long_side, short_side = reference_size
    return min(max(width, height) / long_side, min(width, height) / short_side)
