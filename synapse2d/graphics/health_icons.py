"""The strokes of the health and result icons, which the panels and the signs in the city share."""

# On a grid from -6 to 6. A stroke is a circle (x, y, radius), or the flattened points of a polyline.
HEALTH_ICON_STROKES: frozendict[str, tuple[tuple[float, ...], ...]] = frozendict(
    unplugged=(
        (-4.2, -2.4, 4.2, -2.4, 4.2, 0.4, 1.6, 3, -1.6, 3, -4.2, 0.4, -4.2, -2.4),
        (-2, -2.4, -2, -6),
        (2, -2.4, 2, -6),
        (0, 3, 0, 5, 1.2, 6.2, 4, 6.2),
    ),
    paused=((-2.2, -4, -2.2, 4), (2.2, -4, 2.2, 4)),
    no_entry=((0, 0, 5.6), (-2.8, 0, 2.8, 0)),
    hourglass=((-4, -5.5, 4, -5.5, -4, 5.5, 4, 5.5, -4, -5.5),),
    warning=((0, -6, 6.4, 5.4, -6.4, 5.4, 0, -6), (0, -1.4, 0, 1), (0, 3.2, 0.2)),
    check=((-4.5, 0.4, -1.4, 3.6, 4.6, -3.6),),
)
HEALTH_ICONS = frozendict(  # by health state
    disconnected="unplugged",
    paused="paused",
    not_accepting="no_entry",
    probation="hourglass",
    failing="warning",
    unknown="help",
    ok="check",
)
