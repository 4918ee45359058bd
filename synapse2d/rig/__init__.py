"""A reader for Spine 4.2 cut-out skeletons, the sprite sheet format, and the gaze animation."""
