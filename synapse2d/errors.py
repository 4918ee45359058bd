"""The base class of the errors that a user can cause and fix."""


class Synapse2dError(Exception):
    """The message is one or two lines of plain text, which the command line prints without a traceback."""
