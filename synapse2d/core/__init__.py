"""Geometry, easing and hashing primitives with no dependency on the rest of the game."""
