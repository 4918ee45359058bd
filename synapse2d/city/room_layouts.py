"""The furniture layouts of each kind of room, in world units from its center.

A bearing is a direction from the center. Tall furniture is at the back (+y), so that it occludes no agent.
"""

from collections.abc import Callable, Mapping
from functools import cache

from synapse2d.city.floor_plan import FloorPlan
from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import HALF_TURN, TOWARD_VIEWER, direction_to_vector
from synapse2d.city.network_layout import ROOM_SPECS

VARIANT_COUNT = 3


def _get_direction_toward_viewer(position: complex, center_half_width: float) -> int:
    """Return the direction toward the viewer, turned one step inward beyond `center_half_width`."""
    return TOWARD_VIEWER + (position.real < -center_half_width) - (position.real > center_half_width)


def _mirror_positions(*positions: complex) -> list[complex]:
    """Return `positions` and their reflections in the y axis, without duplicates."""
    return list(dict.fromkeys(copy for position in positions for copy in (-position.conjugate(), position)))


def _furnish_library(plan: FloorPlan, variant: int) -> None:
    for bearing in (1, 3):
        plan.add_station("shelf", 5.2 * direction_to_vector(bearing), bearing + HALF_TURN)
    for x in ((0,), (-1.1, 1.1), (0,))[variant]:
        plan.add_prop("shelf", x + 5.05j)
    if variant == 0:  # one ring
        for bearing, direction in enumerate((4, 5, 6, 7, 0, 5, 6, 7)):
            plan.add_seat("armchair", "chair", -1.1j + 3.2 * direction_to_vector(bearing), direction)
        lamps = (-5.2 + 1.2j, 5.2 + 1.2j)
    elif variant == 1:  # two rows
        for x, y, direction in ((1.2, 1.6, 6), (3.7, 0.6, 5), (1.3, -2.9, 6), (3.8, -2.5, 7)):
            plan.add_seat("armchair", "chair", complex(x, y), direction)
            plan.add_seat("armchair", "chair", complex(-x, y), 12 - direction)
        lamps = (-2.5 + 1.6j, 2.5 + 1.6j)
    else:  # two clusters
        lamps = (-2.8 - 0.9j, 2.8 - 0.9j)
        for lamp in lamps:
            for bearing in (1, 3, 5, 7):
                plan.add_seat("armchair", "chair", lamp + 1.35 * direction_to_vector(bearing), bearing)
    for lamp in lamps:
        plan.add_prop("lamp", lamp)
    for planter in _mirror_positions((4.3 - 2.9j, -5.2j, 1.6 - 4.9j)[variant]):
        plan.add_prop("planter", planter)


def _furnish_arcade(plan: FloorPlan, variant: int) -> None:
    if variant == 0:  # a horseshoe
        cabinets = [
            (5.1 * direction_to_vector(bearing), round(bearing) + HALF_TURN)
            for bearing in (0.6, 1.15, 1.72, 2.28, 2.85, 3.4)
        ]
        pads = [-3.7 - 1.5j, -1.4 - 3.3j, 1.4 - 3.3j, 3.7 - 1.5j]
    elif variant == 1:  # two banks
        cabinets = [
            ((4.7 + index * 1.45j) * direction_to_vector(side), side + HALF_TURN)
            for side in (1, 3)
            for index in (-1, 0, 1)
        ]
        pads = [-0.4j, -2.7 - 2.2j, 2.7 - 2.2j, -4.1j]
    else:  # one row and two angled cabinets
        cabinets = [(x + 4.4j, 6) for x in (-2.25, -0.75, 0.75, 2.25)] + [(-4.6 + 2j, 7), (4.6 + 2j, 5)]
        pads = [-1.7 - 0.4j, 1.7 - 0.4j, -2.5 - 3.4j, 2.5 - 3.4j]
    for position, direction in cabinets:
        plan.add_station("cabinet", position, direction)
    for pad, direction in zip(pads, (7, 6, 6, 5), strict=True):
        plan.add_prop("vr_pad", pad)
        plan.add_slot("vr_pad", pad, direction, 1.25)
    for planter in _mirror_positions((5.2 - 0.1j, 5.1 - 1j, 4.9 - 1.6j)[variant]):
        plan.add_prop("planter", planter)


def _furnish_classroom(plan: FloorPlan, variant: int) -> None:
    front_direction = 1 + variant
    forward = direction_to_vector(front_direction)
    plan.add_prop("board", 5.3 * forward, front_direction + HALF_TURN)
    plan.add_station("lectern", (3.2 + 1.6j) * forward, front_direction)
    for row, stagger in ((1.4, -0.45), (-1.0, 0.45), (-3.4, 0)):  # staggered, so that no student is occluded
        for column in (-3.3, -1.1, 1.1, 3.3):
            desk = complex(row, column + stagger * (front_direction == 2)) * forward
            stool = desk - FURNITURE["desk"].user_distance * forward
            plan.add_prop("desk", desk, front_direction + HALF_TURN)
            plan.add_prop("stool", stool, front_direction)
            plan.add_slot("desk", stool, front_direction, -0.65 + (0.9j if column > 0 else -0.9j))
    plan.add_prop("tree", (4.3 - 3.2j) * forward)
    plan.add_prop("bell", (4.1 + 3.5j) * forward)
    for planter in (2 + 5j, 2 - 5j):
        plan.add_prop("planter", planter * forward)


def _furnish_plaza(plan: FloorPlan, variant: int) -> None:
    for index in range(6):
        plan.add_circle(5.0 * direction_to_vector(index * 8 / 6 + (variant == 0) / 3))
    for bearing in ((1, 11 / 3), (2 / 3, 2, 10 / 3), (2,))[variant]:
        plan.add_prop("lantern", 5.9 * direction_to_vector(bearing))
    if variant == 0:  # a lookout, with its ramp and its landing slot unoccluded
        ramp_vector = direction_to_vector(1)
        plan.add_prop("lookout", 0.3 * ramp_vector, 1)
        plan.add_slot("lookout", -2.6 * ramp_vector, 1, -0.5, group=len(plan.props) - 1)
        plan.add_slot("landing", (1.8 - 2.6j) * ramp_vector, 7)
        plan.add_bench((-1.0 - 2.1j) * ramp_vector, 7)
        plan.add_bench((0.2 + 1.9j) * ramp_vector, 5)
        return
    plan.add_prop("fountain" if variant == 1 else "tree", 0)
    fountain_benches = [(1.85 * direction_to_vector(bearing), bearing) for bearing in (1, 3, 5, 7)]
    tree_benches = [(-1.8 + 0.8j, 5), (-1.6j, 6), (1.8 + 0.8j, 7)]
    for position, direction in fountain_benches if variant == 1 else tree_benches:
        plan.add_bench(position, direction)  # never end-on, where one seated agent would occlude the other
    if variant == 2:
        for bearing in (2 / 3, 10 / 3):
            plan.add_prop("tree", 6.0 * direction_to_vector(bearing))


def _furnish_forge(plan: FloorPlan, variant: int) -> None:
    """Each terminal faces diagonally away, so its user faces the viewer beside the translucent screen."""
    plan.add_prop("core", 0.9j if variant == 0 else 4.4j)
    if variant == 0:  # a ring around the core
        terminals = _mirror_positions(1.9 + 3.4j, 3.6 + 1.4j, 3.7 - 1.5j, 2.2 - 3.7j)
        halos = _mirror_positions(1.7 - 0.9j, 0.65 - 2.3j, 0.7 - 4.8j, 4.1 - 3.3j)
    elif variant == 1:  # two chevrons
        terminals = _mirror_positions(1.9 + 2.2j, 3.9 + 0.9j, 1.3 - 1.6j, 3.3 - 2.9j)
        halos = _mirror_positions(1.2j, -3j, 4.9 - 1.3j, 0.7 - 4.9j, 2.1 - 4.6j)
    else:  # facing outward
        terminals = _mirror_positions(3.6 + 2.6j, 4.7 - 0.1j, 2 - 0.7j, 3.5 - 3.2j)
        halos = _mirror_positions(1.7j, -1.8j, 0.9 - 3.2j, 0.7 - 5j, 2 - 4.7j)
    for terminal in terminals:
        plan.add_station("terminal", terminal, 1 if (terminal.real > 0) != (variant == 2) else 3)
    for halo in halos:
        plan.add_slot("halo", halo, _get_direction_toward_viewer(halo, 1.5))


def _furnish_review(plan: FloorPlan, variant: int) -> None:
    plan.add_prop("table", 0)
    for bearing in (0, 1.2, 2.8, 4, 5.2, 6.8) if variant else (0.8, 2, 3.2, 4.8, 6, 7.2):
        stool = FURNITURE["table"].user_distance * direction_to_vector(bearing)
        plan.add_prop("stool", stool, round(bearing) + HALF_TURN)
        plan.add_slot("table", stool, round(bearing) + HALF_TURN, -0.85)
    for bearing in ((1.4, 2.6), (2,), (0.6, 2, 3.4))[variant]:
        plan.add_prop("lamp", 3.6 * direction_to_vector(bearing))


def _furnish_rest(plan: FloorPlan, variant: int) -> None:
    if variant == 0:  # two arcs
        pods = [4.9 * direction_to_vector(bearing) for bearing in (0.2, 0.9, 1.63, 2.37, 3.1, 3.8)] + [
            -2.4 - 0.6j,
            -0.9 + 0.9j,
            0.9 + 0.9j,
            2.4 - 0.6j,
        ]
    elif variant == 1:  # a horseshoe around a tree
        pods = [4.9 * direction_to_vector(-0.25 + index / 2) for index in range(10)]
        plan.add_prop("tree", 0.6j)
    else:  # staggered rows
        pods = [
            complex(x, y)
            for y, x_values in (
                (4.2, (-2.3, 0, 2.3)),
                (1.6, (-4.6, 4.6)),
                (0.9, (-1.2, 1.2)),
                (-1.7, (-4.5, 0, 4.5)),
            )
            for x in x_values
        ]
    for pod in pods:
        plan.add_seat("pod", "pod", pod, _get_direction_toward_viewer(pod, 2.35))
    for bearing in (5.1, 5.55, 6, 6.45, 6.9):
        plan.add_slot("mat", 5.0 * direction_to_vector(bearing), 5 if bearing > 6 else 7)


def _furnish_junction(plan: FloorPlan, variant: int) -> None:
    plan.add_prop("planter" if variant == 0 else "lantern", 0)


_FURNISH_FUNCTIONS: Mapping[str, Callable[[FloorPlan, int], None]] = frozendict(
    library=_furnish_library,
    arcade=_furnish_arcade,
    classroom=_furnish_classroom,
    plaza=_furnish_plaza,
    forge=_furnish_forge,
    review=_furnish_review,
    rest=_furnish_rest,
    junction=_furnish_junction,
)


@cache
def build_floor_plan(kind: str, variant: int) -> FloorPlan:
    plan = FloorPlan()
    _FURNISH_FUNCTIONS[kind](plan, variant)
    plan.compute_gates(ROOM_SPECS[kind].radius)
    return plan
