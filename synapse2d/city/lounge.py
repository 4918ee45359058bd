"""The companion's map: one room with furniture for work, reading, conversation and sleep."""

from synapse2d.city.floor_plan import CIRCLE_RADIUS, FloorPlan
from synapse2d.city.model import (
    HALF_TURN,
    PROMENADE_INSET,
    ROADSIDE_SLOT,
    TOWARD_VIEWER,
    Circle,
    City,
    Neuron,
    Prop,
    Slot,
    direction_to_vector,
)

# Lengths are in world units, and bearings are directions from the center.
LOUNGE_RADIUS = 6.6
_TERMINAL_DISTANCE = 3.9
_TERMINAL_BEARINGS = 0.75, 1.55, 2.45, 3.25
_RIM_SLOT_INSET = 0.45
# In order along the front, and evenly spaced on the screen, so that no agent hides another one's sign.
_RIM_SLOT_BEARINGS = 4.5, 4.92, 5.21, 5.46, 5.68, 5.89, 6.11, 6.32, 6.54, 6.79, 7.08, 7.5


def build_lounge() -> City:
    plan = FloorPlan()
    for bearing in _TERMINAL_BEARINGS:
        plan.add_station(
            "terminal", _TERMINAL_DISTANCE * direction_to_vector(bearing), round(bearing) + HALF_TURN
        )
    for position in -3.6 - 0.6j, -2.6 - 2.7j:
        plan.add_seat("armchair", "chair", position, TOWARD_VIEWER + 1)
        plan.add_seat("pod", "pod", -position.conjugate(), TOWARD_VIEWER - 1)
    plan.add_circle(-0.9j)
    plan.compute_gates(LOUNGE_RADIUS)
    return City(
        0,
        LOUNGE_RADIUS,
        neurons=(Neuron(0.0, 0.0, LOUNGE_RADIUS, 0, "plaza", "the lounge"),),
        axons=(),
        props=tuple(
            Prop(prop.kind, prop.position.real, prop.position.imag, prop.direction, 0) for prop in plan.props
        ),
        circles=tuple(Circle(center.real, center.imag, CIRCLE_RADIUS, 0) for center in plan.circle_centers),
        slots=(*plan.slots, *map(_create_rim_slot, _RIM_SLOT_BEARINGS)),
        layer_radii=(0.0,),
    )


def _create_rim_slot(bearing: float) -> Slot:
    """With no axon, overflow and seats with a problem use the rim."""
    outward = direction_to_vector(bearing)
    position = (LOUNGE_RADIUS - _RIM_SLOT_INSET) * outward
    return Slot(ROADSIDE_SLOT, position, TOWARD_VIEWER, (LOUNGE_RADIUS - PROMENADE_INSET) * outward, 0)
