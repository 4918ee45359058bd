"""The isometric projection: the ground is the x-y plane, viewed from 30° above.

The world point (x, y, z) projects to (x, y * GROUND_SCALE + z * HEIGHT_SCALE) on the view plane.
"""

import numpy as np

GROUND_SCALE = 0.5  # sin(30°): the foreshortening of the y axis
HEIGHT_SCALE = 0.8660254  # cos(30°): the foreshortening of the z axis
PROJECTION = np.array([[1, 0], [0, GROUND_SCALE], [0, HEIGHT_SCALE]], np.float32)  # world @ PROJECTION
