"""The panels of the arena screen."""
