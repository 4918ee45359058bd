"""The simulation: one character per seat, its activity selection and its movement."""

from synapse2d.life.appearance import get_appearance
from synapse2d.life.traits import get_personality
from synapse2d.life.world import World

__all__ = ["World", "get_appearance", "get_personality"]
