"""The `Theme` value that panels and renderers receive: colors, font sizes and spacing."""

from collections.abc import Mapping
from dataclasses import dataclass

from synapse2d.core.color import Color, unpack_rgb

THEME_NAMES = ("night", "dawn", "aurora", "auto")  # each selects an atmosphere, and changes no color below

_CYAN = unpack_rgb(0x36E2FF)
_VIOLET = unpack_rgb(0x9B6BFF)
_GOLD = unpack_rgb(0xFFC857)
_GREEN = unpack_rgb(0x6BF0A0)
_WHITE = unpack_rgb(0xF2F8FF)
_PRESENCE_COLORS = frozendict(
    working=unpack_rgb(0xFFE9A8), online=_CYAN, idle=unpack_rgb(0x2FC4B2), dormant=unpack_rgb(0x8791A6)
)
_HEALTH_COLORS = frozendict(
    {"ok": _GREEN, "unknown": unpack_rgb(0x9DB0CC)}
    | dict.fromkeys(("disconnected", "failing"), unpack_rgb(0xFF8399))
    | dict.fromkeys(("paused", "not_accepting", "probation"), unpack_rgb(0xFFB066))
)


@dataclass(frozen=True)
class WorldColors:
    """The colors of the city and the arena."""

    background: Color = unpack_rgb(0x05070D)
    cyan: Color = _CYAN
    violet: Color = _VIOLET
    gold: Color = _GOLD
    red: Color = unpack_rgb(0xFF4D6D)
    white: Color = _WHITE
    presence: Mapping[str, Color] = _PRESENCE_COLORS
    health: Mapping[str, Color] = _HEALTH_COLORS
    rooms: Mapping[str, Color] = frozendict(
        library=unpack_rgb(0xFF9F5A),
        arcade=unpack_rgb(0xFF5FC8),
        classroom=_GREEN,
        plaza=_CYAN,
        forge=_GOLD,
        review=_VIOLET,
        rest=unpack_rgb(0x7F96E8),
        junction=unpack_rgb(0x2F9BD6),
    )


@dataclass(frozen=True)
class UiColors:
    """The colors of the interface. Each text color has a contrast of 4.5:1 or more on each surface."""

    panel: Color = unpack_rgb(0x0A101D)
    raised: Color = unpack_rgb(0x131D31)  # a control, or a card on a panel
    hovered: Color = unpack_rgb(0x1C2C48)
    selected: Color = unpack_rgb(0x0F3445)
    simulated_background: Color = unpack_rgb(0x181430)  # used only behind simulated content
    border: Color = unpack_rgb(0x1D3A52)

    text: Color = _WHITE
    muted: Color = unpack_rgb(0x9DB0CC)
    real: Color = _CYAN
    simulated: Color = unpack_rgb(0xC3A9FF)
    pinned: Color = _GOLD
    success: Color = _GREEN
    error: Color = unpack_rgb(0xFF8399)
    warning: Color = unpack_rgb(0xFFB066)
    presence: Mapping[str, Color] = frozendict(_PRESENCE_COLORS, dormant=unpack_rgb(0xA3ADC2))
    health: Mapping[str, Color] = _HEALTH_COLORS


@dataclass(frozen=True)
class FontSizes:
    """Font sizes in UI units."""

    caption: int = 11
    label: int = 12
    body: int = 13
    figure: int = 15
    rank: int = 17
    heading: int = 20
    headline: int = 22
    clock: int = 24
    logo: int = 28
    banner: int = 48


@dataclass(frozen=True)
class Spacing:
    """Lengths in UI units."""

    corner_radius: int = 10
    window_margin: int = 12  # between a panel and the window's edge
    panel_gap: int = 8  # between two panels


@dataclass(frozen=True)
class Theme:
    world: WorldColors = WorldColors()
    ui: UiColors = UiColors()
    spacing: Spacing = Spacing()
    font_sizes: FontSizes = FontSizes()


DEFAULT_THEME = Theme()
