"""The exceptions of the swarm package."""

from synapse2d.errors import Synapse2dError


class BadRead(Synapse2dError):
    """A source could not be read, or returned invalid data."""


class UnknownAgent(Synapse2dError):
    """An ID or nickname matches no agent in the roster."""
