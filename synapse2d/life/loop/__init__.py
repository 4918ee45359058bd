"""A world that repeats exactly, planned before the first frame.

The plan is a `Schedule`: a table with one row per agent and one column per time step, whose last column wraps
to the first. A trip is written only if it collides with nothing that the schedule already contains.
"""

from synapse2d.life.loop.role_assignment import LoopRequirements
from synapse2d.life.loop.world import LoopWorld

__all__ = ["LoopRequirements", "LoopWorld"]
