"""Angles, in radians."""

GOLDEN_ANGLE_RADIANS = 2.39996  # its multiples are spread evenly around a circle, whatever their count
