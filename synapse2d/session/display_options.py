"""The options that control how the city is displayed."""

from dataclasses import dataclass
from typing import NamedTuple

from synapse2d.core.color import Color
from synapse2d.core.rect import Edge
lazy from synapse2d.storage.settings import Settings

# The unit vector from the center of the screen toward each edge, with y up.
EDGE_DIRECTIONS: frozendict[Edge | None, tuple[int, int]] = frozendict(
    {None: (0, 0), "left": (-1, 0), "right": (1, 0), "top": (0, 1), "bottom": (0, -1)}
)


class Caption(NamedTuple):
    """One line about a real event."""

    text: str
    color: Color


@dataclass(frozen=True)
class DisplayOptions:
    label_mode: str = "agent"  # or "token", or "both"
    max_label_count: int = 150  # the nearest agents are labeled first; 0 hides every label
    reduced_motion: bool = False
    gaze_zoom: bool = True
    theme: str = "night"  # one of THEME_NAMES
    has_compact_labels: bool = False  # a pin has a plain ID, and a health sign is its icon
    reserved_edge: Edge | None = None  # dimmed and kept free of labels, for desktop icons or a webcam


def build_display_options(
    settings: Settings, *, system_reduced_motion: bool = False, reserved_edge: Edge | None = None
) -> DisplayOptions:
    """`system_reduced_motion` applies only if `settings.reduced_motion` is "system"."""
    uses_system_preference = settings.reduced_motion == "system"
    return DisplayOptions(
        label_mode=settings.label_mode,
        max_label_count=settings.label_density,
        reduced_motion=system_reduced_motion if uses_system_preference else bool(settings.reduced_motion),
        gaze_zoom=settings.gaze_zoom,
        theme=settings.theme,
        reserved_edge=reserved_edge,
    )
