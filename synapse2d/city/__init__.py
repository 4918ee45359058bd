"""Map generation and pathfinding."""

from synapse2d.city.generator import build_city
from synapse2d.city.model import BODY_RADIUS, Axon, Circle, City, Neuron, Prop, Slot

__all__ = ["BODY_RADIUS", "Axon", "Circle", "City", "Neuron", "Prop", "Slot", "build_city"]
