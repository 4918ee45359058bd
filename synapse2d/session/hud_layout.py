"""The screen area that the HUD occupies, in logical pixels."""

from typing import NamedTuple

from synapse2d.core.rect import Rect


class Insets(NamedTuple):
    right: float = 0.0
    bottom: float = 0.0


class HudLayout(NamedTuple):
    insets: Insets = Insets()  # covered by the agent details panel when it is fully open
    occluded_rects: tuple[Rect, ...] = ()  # labels and speech bubbles avoid these
    shows_origin: bool = False  # the HUD shows the data source, so the renderer omits its own mark
