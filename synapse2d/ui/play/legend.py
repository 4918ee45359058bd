"""The legend of the map's colors and signs, which the help dialog shows."""

from synapse2d.city.places import ROOM_KINDS, TREE_KIND
from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.theme import Theme
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_ROW_HEIGHT = 20
_GROUP_SPACING = 6
_TITLE_X = 24
_DESCRIPTION_X = 128
_PRESENCE_DESCRIPTIONS = frozendict(
    working="Has a real task now; a beam marks it",
    online="Connected, or worked within the hour",
    idle="Worked within the last 7 days",
    dormant="No work for 7 days; asleep",
)


def add_legend(builder: WidgetBuilder, stack: VerticalStack, theme: Theme) -> None:
    world, ui = theme.world, theme.ui
    sections: dict[tuple[str, str], list[tuple[str, str, Color]]] = {
        ("Rooms", "disc"): [
            *((spec.title, spec.description, world.rooms[kind]) for kind, spec in ROOM_KINDS.items()),
            (TREE_KIND.title, TREE_KIND.description, world.white),
        ],
        ("Pulses: events of the swarm", "pulse"): [
            ("Cyan", "A job is posted, or a step starts", world.cyan),
            ("Violet", "A step goes to review", world.violet),
            ("Gold", "A step is accepted, or a job is done", world.gold),
            ("Red", "A step is rejected, or fails", world.red),
            ("Pale arc", "Two agents share a job", world.presence["working"]),
        ],
        ("States: an agent's eyes and seams", "dot"): [
            (presence.title(), description, world.presence[presence])
            for presence, description in _PRESENCE_DESCRIPTIONS.items()
        ],
        ("Marks", "dot"): [
            ("Gold ring", "One of your pinned agents", ui.pinned),
            ("Sign", "It has a problem; click to see why", ui.error),
            ("Lilac panel", "Simulated or play, never a real fact", ui.simulated),
        ],
    }
    for (heading, shape), rows in sections.items():
        heading_rect = stack.allocate_row(_ROW_HEIGHT)
        builder.add_caption(heading, heading_rect.x, heading_rect.center_y - 1, ui.real)
        for title, description, color in rows:
            rect = stack.allocate_row(_ROW_HEIGHT)
            _draw_swatch(builder, shape, rect, color)
            _add_row_text(builder, theme, rect, title, description)
        stack.add_space(_GROUP_SPACING)


def _draw_swatch(builder: WidgetBuilder, shape: str, row: Rect, color: Color) -> None:
    canvas, x, y = builder.canvas, row.x + 8, row.center_y
    if shape == "disc":
        canvas.add_rect(Rect(x - 8, y - 5, 16, 10), (*color, 0.35), radius=5, border=color)
    elif shape == "pulse":
        canvas.add_line(x - 7, y, x + 4, y, (*color, 0.5), 2)
        canvas.add_circle(x + 4, y, 2.5, color, glow=4)
    else:
        canvas.add_circle(x, y, 4, color)


def _add_row_text(builder: WidgetBuilder, theme: Theme, row: Rect, title: str, description: str) -> None:
    canvas, size = builder.canvas, theme.font_sizes.label
    canvas.add_text(title, row.x + _TITLE_X, row.center_y, theme.ui.text, size)
    max_width = row.width - _DESCRIPTION_X + 2
    canvas.add_text(
        description, row.x + _DESCRIPTION_X, row.center_y, theme.ui.muted, size, max_width=max_width
    )
    builder.add_accessible_name(f"{title}: {description}", row)
