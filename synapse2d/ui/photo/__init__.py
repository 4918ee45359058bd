"""The panels of photo mode."""
