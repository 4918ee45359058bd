"""The exception of the arena package."""

from synapse2d.errors import Synapse2dError


class ArenaError(Synapse2dError):
    """The options of a match or its decider are invalid."""
