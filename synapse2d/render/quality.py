"""The rendering quality presets."""

import math
from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    max_ground_pixels: float  # the maximum resolution of the ground cache; a larger target upscales it
    max_repaint_pixels: float  # per frame; a low-resolution fallback shows until the cache is complete
    has_parallax: bool  # the background scrolls separately from the map, and the result is dithered
    mote_count: int  # on the whole map
    has_bloom: bool
    has_background: bool = True  # without one, the map is blended over the target
    beam_length_factor: float = 1.0
    has_ground_snapshot: bool = False  # requires a background, no repaint budget and no occluded area


LOW = Quality(
    name="low",
    max_ground_pixels=2.1e6,
    max_repaint_pixels=9e4,
    has_parallax=False,
    mote_count=1500,
    has_bloom=False,
)
MEDIUM = Quality(
    name="medium",
    max_ground_pixels=4e6,
    max_repaint_pixels=math.inf,
    has_parallax=True,
    mote_count=2500,
    has_bloom=False,
)
HIGH = MEDIUM._replace(name="high", max_ground_pixels=math.inf, mote_count=5000, has_bloom=True)
QUALITY_PRESETS = frozendict({quality.name: quality for quality in (LOW, MEDIUM, HIGH)})
