"""The character's dimensions and 3D posture. It faces +x, with +y to its left and z up."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tools.art.solids import build_rotation_matrix

type Point = tuple[float, float, float]
type Angles = tuple[float, float, float]  # degrees: roll to its right, pitch forward, yaw to its left

# World units, in the standing posture.
HIP_HEIGHT = 0.68
NECK_HEIGHT = 1.14
HEAD_HEIGHT = 1.46
ANKLE_HEIGHT = 0.11
CHEST_OFFSET = 0.22  # from the hips to the torso's bone, about which its images align in a cross-fade
SHOULDER_POSITION = (0.0, 0.235, 1.01)
HIP_HALF_WIDTH = 0.115
LIMB_LENGTHS = frozendict(thigh=0.25, shin=0.30, arm=0.215, forearm=0.225)
SIDE_SIGNS = frozendict(l=1, r=-1)

TORSO_LIFT_FRACTION = 0.6  # of Posture.shoulder_lift, applied to the chest and the neck
_STRETCH_EXPONENT = 40  # of the smooth maximum of a limb's length and its target distance
_PAIRED_FIELDS = frozendict(hands=("left", "right"), feet=("left_foot", "right_foot"))


class Hand(NamedTuple):
    """The wrist position, as if the trunk were upright and standing. y is outward on either side."""

    x: float = 0.03
    y: float = 0.36
    z: float = 0.60
    shape: str = "loose"
    wrist_angle: float = 0.0  # in the view plane: outward while the arm hangs, inward while it is raised
    bone_extension: float = 0.0  # added to each arm bone, so that the elbow stays bent for a far target


class Foot(NamedTuple):
    """The ankle position. y is outward on either side."""

    x: float = 0.0
    y: float = 0.135
    z: float = ANKLE_HEIGHT
    pitch: float = 0.0


class Face(NamedTuple):
    eyes: str = "open"
    mouth: str = "smile"
    eye_offset: tuple[float, float] = (0.0, 0.0)  # to its left and up, each within ±1
    lids: float = 1.0  # eye openness
    eye_scale: float = 1.0
    mouth_scale: float = 1.0  # vertical
    is_gazing: bool = False  # shows the pupils and the brows
    brow_lifts: tuple[float, float] = (0.0, 0.0)  # left and right, each within ±1
    brow_tilt: float = 0.0  # raises the inner ends, up to 1


class Prop(NamedTuple):
    """Positioned like a Hand, but with y to the left. A one-handed prop is in the left hand if y > 0."""

    name: str = ""
    position: Point = (0.0, 0.0, 0.0)
    angles: Angles = (0.0, 0.0, 0.0)


class Posture(NamedTuple):
    hips: Point = (0.0, 0.0, HIP_HEIGHT)
    trunk: Angles = (0.0, 0.0, 0.0)
    head: Angles = (0.0, 0.0, 0.0)  # relative to the trunk
    shoulder_lift: float = 0.0
    left: Hand = Hand()
    right: Hand = Hand()
    left_foot: Foot = Foot()
    right_foot: Foot = Foot()
    face: Face = Face()
    prop: Prop = Prop()
    secondary_prop: Prop = Prop()

    def but(self, **changes: Any) -> Posture:
        """Return a copy with fields of Posture or Face replaced. `hands` and `feet` set both sides."""
        for pair_name, field_names in _PAIRED_FIELDS.items():
            if pair_name in changes:
                changes |= dict.fromkeys(field_names, changes.pop(pair_name))
        face = self.face._replace(**{name: changes.pop(name) for name in Face._fields if name in changes})
        return self._replace(face=face, **changes)

    def swap_sides(self) -> Posture:
        """Return the mirror image."""
        eye_x, eye_y = self.face.eye_offset
        return self.but(
            hips=_mirror_point(self.hips),
            trunk=_mirror_angles(self.trunk),
            head=_mirror_angles(self.head),
            left=self.right,
            right=self.left,
            left_foot=self.right_foot,
            right_foot=self.left_foot,
            eye_offset=(-eye_x, eye_y),
            prop=Prop(self.prop.name, _mirror_point(self.prop.position), _mirror_angles(self.prop.angles)),
        )


def _mirror_point(point: Point) -> Point:
    x, y, z = point
    return x, -y, z


def _mirror_angles(angles: Angles) -> Angles:
    roll, pitch, yaw = angles
    return -roll, pitch, -yaw


def interpolate_fields(start: Any, end: Any, progress: float) -> Any:
    """Interpolate postures, or any of their fields. Strings and booleans switch at a `progress` of 0.5."""
    if isinstance(start, tuple):
        fields = [interpolate_fields(*pair, progress) for pair in zip(start, end, strict=True)]
        return type(start)(*fields) if hasattr(start, "_fields") else tuple(fields)
    if isinstance(start, str | bool):
        return end if progress >= 0.5 else start
    return start + (end - start) * progress


def angles_to_matrix(angles: Sequence[float]) -> np.ndarray:
    roll, pitch, yaw = angles
    return build_rotation_matrix(x=roll, y=pitch, z=yaw).astype(float)


class Joints:
    """The joint positions of a posture. Elbows and knees are solved by inverse kinematics."""

    def __init__(self, posture: Posture) -> None:
        self.hips = np.array(posture.hips)
        self.trunk_rotation = angles_to_matrix(posture.trunk)
        self.head_rotation = self.trunk_rotation @ angles_to_matrix(posture.head)
        neck = self.trunk_to_model((0, 0, NECK_HEIGHT + posture.shoulder_lift * TORSO_LIFT_FRACTION))
        self.head = neck + self.head_rotation @ (0, 0, HEAD_HEIGHT - NECK_HEIGHT)
        self.arms, self.legs = {}, {}
        hands = (posture.left, posture.right)
        feet = (posture.left_foot, posture.right_foot)
        for (side, sign), hand, foot in zip(SIDE_SIGNS.items(), hands, feet, strict=True):
            side_scale = np.array([1, sign, 1])
            self.arms[side] = self._solve_arm(hand, side_scale, posture.shoulder_lift)
            self.legs[side] = self._solve_leg(foot, side_scale)

    def trunk_to_model(self, point: Sequence[float] | np.ndarray) -> np.ndarray:
        """Transform `point`, given for the upright standing trunk, by the posture's trunk."""
        return self.hips + self.trunk_rotation @ np.subtract(point, (0, 0, HIP_HEIGHT))

    def _solve_arm(self, hand: Hand, side_scale: np.ndarray, shoulder_lift: float) -> np.ndarray:
        shoulder = self.trunk_to_model(side_scale * SHOULDER_POSITION + (0, 0, shoulder_lift))
        wrist = self.trunk_to_model(side_scale * (hand.x, hand.y, hand.z) + (0, 0, shoulder_lift))
        pole_vector = self.trunk_rotation @ (side_scale * (-0.55 + 8 * hand.bone_extension, 0.6, -0.7))
        upper_length = LIMB_LENGTHS["arm"] + hand.bone_extension
        lower_length = LIMB_LENGTHS["forearm"] + hand.bone_extension
        return _solve_two_bone_ik(shoulder, wrist, upper_length, lower_length, pole_vector)

    def _solve_leg(self, foot: Foot, side_scale: np.ndarray) -> np.ndarray:
        hip = self.hips + side_scale * (0, HIP_HALF_WIDTH, 0)
        ankle = side_scale * (foot.x, foot.y, foot.z)
        pole_vector = side_scale * (1, 0.12, 0.5)
        return _solve_two_bone_ik(hip, ankle, LIMB_LENGTHS["thigh"], LIMB_LENGTHS["shin"], pole_vector)


def _solve_two_bone_ik(
    root: np.ndarray, target: np.ndarray, upper_length: float, lower_length: float, pole_vector: np.ndarray
) -> np.ndarray:
    """Return a limb's three joints. It stretches to a far `target` before it straightens, to avoid a pop."""
    distance = float(np.linalg.norm(target - root))
    stretch = (1 + (distance / (upper_length + lower_length)) ** _STRETCH_EXPONENT) ** (1 / _STRETCH_EXPONENT)
    upper_length *= stretch
    lower_length *= stretch
    axis = (target - root) / distance
    axial_distance = (distance**2 + upper_length**2 - lower_length**2) / (2 * distance)
    radial_offset = pole_vector - axis * (pole_vector @ axis)
    radial_offset *= max(upper_length**2 - axial_distance**2, 0) ** 0.5 / np.linalg.norm(radial_offset)
    return np.array([root, root + axis * axial_distance + radial_offset, target])
