"""How a place appears in the search results and in a tooltip."""

from functools import partial

from synapse2d.city.places import Place
from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.theme import Theme
from synapse2d.ui.play.actions import go_to_place
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_TEXT_X = 52
_RIGHT_PADDING = 10


def get_place_color(place: Place, theme: Theme) -> Color:
    return theme.world.rooms.get(place.kind, theme.ui.simulated)


def add_place_row(
    builder: WidgetBuilder, state: UiState, theme: Theme, place: Place, row: Rect, *, is_highlighted: bool
) -> Control:
    canvas, colors, sizes = builder.canvas, theme.ui, theme.font_sizes
    builder.draw_background(place.name, row, is_toggled=is_highlighted)
    color = get_place_color(place, theme)
    canvas.add_rect(Rect(row.x + 12, row.center_y - 6, 24, 12), (*color, 0.35), radius=6, border=color)
    x, max_width = row.x + _TEXT_X, row.width - _TEXT_X - _RIGHT_PADDING
    canvas.add_text(place.name, x, row.y + 13, colors.text, sizes.body, "bold", max_width=max_width)
    canvas.add_text(place.description, x, row.y + 29, colors.muted, sizes.caption, max_width=max_width)
    name, action = f"{place.name}. {place.description}", partial(go_to_place, state, place)
    return builder.add_control(Control(place.name, name, row, "BUTTON", action, is_list_row=True))
