"""The city renderer and the arena renderer."""
