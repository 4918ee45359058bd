"""OpenGL building blocks. Import this package before Arcade, which reads options that `compat` sets."""

from synapse2d.graphics import compat  # noqa: F401
