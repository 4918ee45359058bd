"""The panels of the city screen."""
