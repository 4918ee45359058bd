"""The automatic camera for ambient mode and recordings."""
