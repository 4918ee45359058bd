"""A skeleton's state at one time, with additive blending and interpolation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]

BONE_COLUMN_COUNT = 7
X, Y, ROTATION, SCALE_X, SCALE_Y, SHEAR_X, SHEAR_Y = range(BONE_COLUMN_COUNT)
COLOR_COLUMN_COUNT = 4
ALPHA = 3  # column of Pose.colors
HIDDEN = -1  # the attachment ID of an empty slot
_ATTACHMENT_SWITCH_WEIGHT = 0.5


class Pose(NamedTuple):
    bones: Floats  # (bones, 7), each relative to its parent
    colors: Floats  # (slots, 4)
    attachment_ids: Indices  # per slot: a value of Skeleton.attachment_ids, or HIDDEN
    draw_order: Indices  # slot indices, back to front

    def blend_additive(self, pose: Pose, reference: Pose, weight: float = 1.0) -> Pose:
        """Return this pose plus `weight` times the difference between `pose` and `reference`."""
        attachment_ids = self.attachment_ids
        if weight >= _ATTACHMENT_SWITCH_WEIGHT:
            is_changed = pose.attachment_ids != reference.attachment_ids
            attachment_ids = np.where(is_changed, pose.attachment_ids, attachment_ids)
        bones = self.bones + (pose.bones - reference.bones) * weight
        return Pose(bones, self.colors, attachment_ids, self.draw_order)


def interpolate_bones(start: Floats, end: Floats, progress: float) -> Floats:
    """Interpolate linearly; rotations take the shorter arc."""
    delta = end - start
    delta[:, ROTATION] = (delta[:, ROTATION] + 180) % 360 - 180
    return start + delta * progress


def build_local_matrices(bones: Floats) -> Floats:
    """Return a 3×3 matrix for each row of `bones`, whose columns are X to SHEAR_Y."""
    axis_angles = np.radians(bones[:, ROTATION, None] + bones[:, SHEAR_X:] + (0, 90))
    scales = bones[:, SCALE_X:SHEAR_X]
    matrices = np.zeros((len(bones), 3, 3))
    matrices[:, 0, :2] = np.cos(axis_angles) * scales
    matrices[:, 1, :2] = np.sin(axis_angles) * scales
    matrices[:, :2, 2] = bones[:, :ROTATION]
    matrices[:, 2, 2] = 1
    return matrices
