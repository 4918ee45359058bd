"""The palette and the weather of each theme, and the blend that `auto` selects for a time of day.

Room colors and event colors are not part of an atmosphere, so they have the same meaning in every theme.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from synapse2d.core.color import Color, unpack_rgb

BACKGROUND_NAMES = ("night", "dawn", "aurora")
_BLEND_STEP_COUNT = 64  # per transition; each step redraws the ground cache
# The `auto` schedule: the local hour, and the theme that is complete at that hour.
_SCHEDULE = (
    (0.0, "night"),
    (4.5, "night"),
    (7.0, "dawn"),
    (16.5, "dawn"),
    (19.0, "aurora"),
    (21.5, "aurora"),
    (24.0, "night"),
)


class Atmosphere(NamedTuple):
    """Every field has three components, so that atmospheres can be interpolated as arrays."""

    background_weights: tuple[float, float, float]  # in the order of BACKGROUND_NAMES
    axon_edge: Color
    axon_surface: Color
    axon_core: Color
    skylight: Color  # reflected by floors and glass
    top_haze: Color  # added to the background at the top of the screen
    bottom_haze: Color
    drifting_light: Color
    horizon: Color  # of the first-person view
    zenith: Color
    bark: Color
    inner_leaf: Color
    outer_leaf: Color
    mote: Color
    mote_motion: tuple[float, float, float]  # x and y travel in 20 seconds, and sway, in units


ATMOSPHERES = frozendict(
    night=Atmosphere(
        background_weights=(1, 0, 0),
        axon_edge=unpack_rgb(0x3A9EFF),
        axon_surface=unpack_rgb(0x0D1D40),
        axon_core=unpack_rgb(0x36E2FF),
        skylight=unpack_rgb(0x0A1028),
        top_haze=unpack_rgb(0x040A1C),
        bottom_haze=unpack_rgb(0x060210),
        drifting_light=unpack_rgb(0x070A1A),
        horizon=unpack_rgb(0x14244C),
        zenith=unpack_rgb(0x060A18),
        bark=unpack_rgb(0xA8C8FF),
        inner_leaf=unpack_rgb(0x5238D0),
        outer_leaf=unpack_rgb(0x68BCFF),
        mote=unpack_rgb(0x6BB8FF),
        mote_motion=(0.0, 3.5, 0.7),
    ),
    dawn=Atmosphere(
        background_weights=(0, 1, 0),
        axon_edge=unpack_rgb(0xFFB08C),
        axon_surface=unpack_rgb(0x1E1A44),
        axon_core=unpack_rgb(0xE8A6D8),
        skylight=unpack_rgb(0x20121E),
        top_haze=unpack_rgb(0x421614),
        bottom_haze=unpack_rgb(0x000414),
        drifting_light=unpack_rgb(0x120906),
        horizon=unpack_rgb(0x8C5060),
        zenith=unpack_rgb(0x2A2450),
        bark=unpack_rgb(0xE6C4E8),
        inner_leaf=unpack_rgb(0xB03C8C),
        outer_leaf=unpack_rgb(0xFFB8D4),
        mote=unpack_rgb(0xFFB4C4),
        mote_motion=(7.0, -1.6, 0.7),
    ),
    aurora=Atmosphere(
        background_weights=(0, 0, 1),
        axon_edge=unpack_rgb(0x8CDCFF),
        axon_surface=unpack_rgb(0x122C40),
        axon_core=unpack_rgb(0x8CF0E0),
        skylight=unpack_rgb(0x061C20),
        top_haze=unpack_rgb(0x0A0620),
        bottom_haze=unpack_rgb(0x00080C),
        drifting_light=unpack_rgb(0x021A14),
        horizon=unpack_rgb(0x12483E),
        zenith=unpack_rgb(0x080E24),
        bark=unpack_rgb(0xC0E0F4),
        inner_leaf=unpack_rgb(0x2C6CA0),
        outer_leaf=unpack_rgb(0xA4FCF0),
        mote=unpack_rgb(0xDCF0FF),
        mote_motion=(-2.0, -6.0, 0.4),
    ),
)
NIGHT = ATMOSPHERES["night"]


def get_atmosphere(theme_name: str, local_hour: float | None = None) -> Atmosphere:
    """`local_hour` is in 0..24 and applies only to "auto", which is night without it."""
    if theme_name != "auto":
        return ATMOSPHERES[theme_name]
    if local_hour is None:
        return NIGHT
    position = np.interp(local_hour, [hour for hour, _ in _SCHEDULE], range(len(_SCHEDULE)))
    return _blend_schedule(round(float(position) * _BLEND_STEP_COUNT))


@lru_cache(1)
def _blend_schedule(step: int) -> Atmosphere:
    index, remainder = divmod(step, _BLEND_STEP_COUNT)
    start, end = (np.array(ATMOSPHERES[_SCHEDULE[entry % len(_SCHEDULE)][1]]) for entry in (index, index + 1))
    return Atmosphere(*map(tuple, (start + (end - start) * remainder / _BLEND_STEP_COUNT).tolist()))
