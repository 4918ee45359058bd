"""The character: modeled and posed in 3D, exported as Spine skeletons, and baked from those exports."""
