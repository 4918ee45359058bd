"""The panels of the desktop companion."""
