"""Furniture dimensions in world units, shared by the map, the simulation and the art tools."""

from typing import NamedTuple

SEAT_HEIGHT = 0.40
DESK_HEIGHT = 0.70  # for a seated agent
COUNTER_HEIGHT = 0.85  # for a standing agent

# A lookout faces up its ramp. Its position is the center of the ramp and the platform combined.
RAMP_LENGTH, RAMP_WIDTH = 3.0, 1.3
PLATFORM_SIDE, PLATFORM_HEIGHT = 2.0, 1.4


class FurnitureSpec(NamedTuple):
    """Furniture is centered on its position. It faces its user, or the same direction as a seated user."""

    length: float  # of the footprint, along the facing direction
    width: float
    height: float
    user_distance: float = 0.0  # from the center along the facing direction; 0 if the user is on top of it
    is_round: bool = False


FURNITURE = frozendict(
    armchair=FurnitureSpec(1.0, 1.1, 1.1),
    shelf=FurnitureSpec(0.6, 2.2, 2.5, user_distance=0.85),
    lamp=FurnitureSpec(0.5, 0.5, 2.2, is_round=True),
    cabinet=FurnitureSpec(0.9, 1.1, 2.3, user_distance=0.85),
    vr_pad=FurnitureSpec(1.6, 1.6, 0.0, is_round=True),
    lectern=FurnitureSpec(0.5, 0.8, 1.0, user_distance=0.65),
    board=FurnitureSpec(0.3, 3.6, 2.6),
    desk=FurnitureSpec(0.55, 0.95, DESK_HEIGHT, user_distance=0.62),
    stool=FurnitureSpec(0.6, 0.6, SEAT_HEIGHT, is_round=True),
    bench=FurnitureSpec(0.7, 2.0, 0.9),  # two slots, 0.5 to each side of the center
    fountain=FurnitureSpec(2.2, 2.2, 2.2, is_round=True),
    lookout=FurnitureSpec(RAMP_LENGTH + PLATFORM_SIDE, PLATFORM_SIDE, PLATFORM_HEIGHT),
    terminal=FurnitureSpec(0.7, 1.2, 1.7, user_distance=0.75),
    core=FurnitureSpec(1.8, 1.8, 3.2, is_round=True),
    table=FurnitureSpec(3.0, 3.0, DESK_HEIGHT, user_distance=1.85, is_round=True),
    pod=FurnitureSpec(1.3, 1.3, 2.0, is_round=True),
    tree=FurnitureSpec(0.9, 0.9, 2.6, is_round=True),
    lantern=FurnitureSpec(0.8, 0.8, 3.1, is_round=True),
    planter=FurnitureSpec(1.2, 1.2, 1.6, is_round=True),
    bell=FurnitureSpec(1.1, 1.1, 2.4, is_round=True),
    # The buildings of `City.structures`.
    rotunda=FurnitureSpec(3.8, 3.8, 6.5),
    marquee=FurnitureSpec(3.5, 3.8, 6.5),
    schoolhouse=FurnitureSpec(3.9, 3.2, 7.0),
    arch=FurnitureSpec(3.7, 3.7, 6.8),
    chimney=FurnitureSpec(3.7, 3.7, 6.6),
    observatory=FurnitureSpec(4.3, 4.3, 5.6, is_round=True),
    moon_tower=FurnitureSpec(4.0, 4.0, 6.7, is_round=True),
)
