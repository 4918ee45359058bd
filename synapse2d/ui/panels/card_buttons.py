"""The pair of buttons that save a share card."""

from collections.abc import Collection
from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.stack_layout import inset_rect
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_GAP = 2


def add_card_buttons(
    builder: WidgetBuilder, state: UiState, token_ids: Collection[int], text: str, rect: Rect
) -> None:
    """Fill `rect` with a button named `text` for a still, and a square one for a loop."""
    export_card = partial(state.window_services.export_card, token_ids)
    still_rect = inset_rect(rect, right=rect.height + _GAP)
    still_button = builder.add_button("card", text, still_rect, partial(export_card, is_loop=False), "card")
    still_button.hint = "Save a share card"
    loop_rect = inset_rect(rect, left=rect.width - rect.height)
    loop_button = builder.add_icon_button(
        "card loop", "Save a waving card", loop_rect, partial(export_card, is_loop=True), "play"
    )
    loop_button.hint = "Save the card as a waving loop"
