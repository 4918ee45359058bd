"""The description of a widget that pointer input, keyboard input and the screen reader share."""

from collections.abc import Callable
from dataclasses import dataclass

from synapse2d.core.rect import Rect
from synapse2d.ui.toolkit.text_field import TextField

type Action = Callable[[], object]


@dataclass(slots=True)
class Control:
    key: str  # unique within the panel
    name: str  # the accessible name
    rect: Rect  # relative to the panel's top left corner
    role: str = "LABEL"  # the name of an AccessKit role
    action: Action | None = None
    is_toggled: bool | None = None
    hint: str | None = None  # the tooltip text
    on_adjust: Callable[[int], object] | None = None  # receives -1 or 1 from the arrow keys
    on_drag: Callable[[float, float], object] | None = None  # receives the pointer position in the panel
    on_press: Callable[[float, float], object] | None = None  # replaces `on_drag` for the initial press
    text_field: TextField | None = None
    is_tab_stop: bool = True
    is_list_row: bool = False  # the arrow keys move between rows, and a list has one tab stop
    token_id: int | None = None  # the agent to which keys apply while this list row has the focus
    clip_rect: Rect | None = None
