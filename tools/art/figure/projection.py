"""Projects a 3D posture, for one view, to 2D bones, an attachment per slot and a draw order."""

from math import asin, atan2, degrees, pi, radians, tau
from typing import NamedTuple

import numpy as np

from synapse2d.city.model import HALF_TURN
from synapse2d.core.easing import smoothstep
from tools.art.figure.body import (
    CHEST_OFFSET,
    HIP_HEIGHT,
    LIMB_LENGTHS,
    SIDE_SIGNS,
    TORSO_LIFT_FRACTION,
    Face,
    Hand,
    Joints,
    Posture,
    Prop,
    angles_to_matrix,
)
from tools.art.figure.decals import PLANAR_PROPS
from tools.art.figure.models import FACE_HEIGHT, HANDHELD_PROPS
from tools.art.figure.views import View

LIMB_TILTS_DEGREES = (-58, -32, 0, 32, 58)  # toward the viewer; a limb uses the nearest image, stretched
FACE_CENTER = np.array([0.34, 0, FACE_HEIGHT])

# Sort keys for the draw order. Larger values are nearer to the viewer, and the torso is at 0.
_HEAD_Z = 0.3
_LENS_MIN_Z = 0.31  # in front of the head
_NEAR_BACKPACK_Z = 0.2
_FAR_BACKPACK_Z = -0.9
_UPPER_ARM_MAX_Z = 0.19  # behind a near backpack
_FRONT_FOREARM_Z = 1.0
_EMPTY_PROP_Z = 2
_Z_STEP = 1e-4  # orders the slots of one body part
_Z_GAP = 1e-3

_FACE_CURVATURE_RADIANS_PER_UNIT = 1.7
_FEATURE_PARALLAX = 0.22  # relative to the face
_MIN_FEATURE_WIDTH_SCALE = 0.3
_MIN_FEATURE_FACING_COSINE = 0.12
_GAZE_EYE_CORRECTION = 1.1
_GAZE_EYE_DAMPING = 0.6
_MAX_PUPIL_OFFSET_UNITS = 0.018
_HIDDEN_PUPIL_SCALE = 0.3
_MIN_PUPIL_EYE_OPENNESS = 0.45
_MIN_LIMB_SCALE = 0.4
_MIN_POINTER_SCALE = 0.7
_EMPTY_PROP_SCALE = 0.05
_WAVING_HAND_MIN_HEIGHT = 1.1
_EDGE_ON_PANEL_YAW_DEGREES = 38


def _expand_sides(*pairs: tuple[str, str]) -> dict[str, str]:
    return {bone.format(side): parent.format(side) for side in SIDE_SIGNS for bone, parent in pairs}


# A limb's image has its own leaf bone, so that child joints do not inherit its foreshortening.
BONE_PARENTS = frozendict(
    {"torso": "root", "head": "torso", "face": "head", "mouth": "face", "prop": "torso", "extra": "torso"}
    | _expand_sides(("eye.{}", "face"), ("pupil.{}", "eye.{}"), ("brow.{}", "face"))
    | _expand_sides(("shoulder.{}", "torso"), ("arm.{}", "shoulder.{}"), ("elbow.{}", "shoulder.{}"))
    | _expand_sides(("forearm.{}", "elbow.{}"), ("hand.{}", "elbow.{}"))
    | _expand_sides(("hip.{}", "root"), ("thigh.{}", "hip.{}"), ("knee.{}", "hip.{}"))
    | _expand_sides(("shin.{}", "knee.{}"), ("foot.{}", "knee.{}"))
)
SLOT_BONES = frozendict(
    {"backpack": "torso", "bodywear": "torso", "headwear": "head"}
    | {bone: bone for bone in BONE_PARENTS if not bone.startswith(("shoulder", "elbow", "hip", "knee"))}
)
_HEAD_SLOTS = (
    "head",
    "face",
    "eye.l",
    "eye.r",
    "pupil.l",
    "pupil.r",
    "brow.l",
    "brow.r",
    "mouth",
    "headwear",
)


class ProjectedPose(NamedTuple):
    bones: dict[str, np.ndarray]  # 3×3 matrices, in world units from the feet
    attachments: dict[str, str]  # by slot; "" for an empty slot
    draw_order: list[str]


def project_posture(posture: Posture, view: View) -> ProjectedPose:
    projector = _Projector(posture, view)
    return ProjectedPose(
        projector.bones, projector.attachments, sorted(SLOT_BONES, key=projector.z_orders.__getitem__)
    )


def _build_transform(
    position: np.ndarray, angle: float = 0, scale: tuple[float, float] = (1, 1)
) -> np.ndarray:
    cosine, sine = np.cos(angle), np.sin(angle)
    scale_x, scale_y = scale
    return _build_basis(position, (cosine * scale_x, sine * scale_x), (-sine * scale_y, cosine * scale_y))


def _build_basis(position: np.ndarray, x_axis: np.ndarray | tuple, y_axis: np.ndarray | tuple) -> np.ndarray:
    """Use the first two components of each argument as a column of a 2D affine matrix."""
    return np.array([[x_axis[0], y_axis[0], position[0]], [x_axis[1], y_axis[1], position[1]], [0, 0, 1]])


def _spread_raised_hand(hand: Hand, spread: float) -> Hand:
    """Move `hand` forward by `spread` if it is raised beside the head."""
    spread *= (
        smoothstep((hand.z - 1.05) / 0.13)
        * smoothstep((hand.y - 0.38) / 0.12)
        * smoothstep((0.36 - hand.x) / 0.2)
    )
    return hand._replace(
        x=hand.x + spread, y=hand.y - 0.4 * abs(spread), bone_extension=0.15 * max(spread, 0)
    )


class _Projector:
    def __init__(self, posture: Posture, view: View) -> None:
        left = _spread_raised_hand(posture.left, view.hand_spread)
        right = _spread_raised_hand(posture.right, -view.hand_spread)
        self._view = view
        self._axes = view.axes
        self._joints = joints = Joints(posture.but(left=left, right=right))
        ground_direction = self._axes[2, :2]
        self._toward_viewer = np.append(ground_direction / np.hypot(*ground_direction), 0)

        chest = joints.trunk_to_model(
            (0, 0, HIP_HEIGHT + CHEST_OFFSET + posture.shoulder_lift * TORSO_LIFT_FRACTION)
        )
        self.bones = {
            "root": np.eye(3),
            "torso": self._project_rigid_part(chest, joints.trunk_rotation),
            "head": self._project_rigid_part(joints.head, joints.head_rotation),
        }
        self.attachments = {slot: slot for slot in ("torso", "head", "backpack", "bodywear", "headwear")}
        self.z_orders = {slot: _HEAD_Z + index * _Z_STEP for index, slot in enumerate(_HEAD_SLOTS)}
        self.z_orders["torso"] = 0.0
        self.z_orders["bodywear"] = _Z_STEP
        self.z_orders["backpack"] = _NEAR_BACKPACK_Z if view.is_from_behind else _FAR_BACKPACK_Z

        self._project_face(posture.face)
        hands = (posture.left, posture.right)
        feet = (posture.left_foot, posture.right_foot)
        for side, hand, foot in zip(SIDE_SIGNS, hands, feet, strict=True):
            self._project_arm(side, hand)
            self._project_leg(side, foot.pitch)
        self._project_prop("prop", posture.prop)
        self._project_prop("extra", posture.secondary_prop)

    def _get_z_order(self, point: np.ndarray) -> float:
        """Return the horizontal distance of `point` from the chest toward the viewer."""
        chest = self._joints.trunk_to_model((0, 0, HIP_HEIGHT + CHEST_OFFSET))
        return float(self._toward_viewer @ (point - chest))

    def _project_rigid_part(self, position: np.ndarray, rotation: np.ndarray) -> np.ndarray:
        """Keep only the component of `rotation` about the view axis."""
        (a, b, _), (c, d, _), _ = self._axes @ rotation @ self._axes.T
        return _build_transform(self._axes @ position, atan2(c - b, a + d))

    def _project_face(self, face: Face) -> None:
        view = self._view
        head_matrix = self.bones["head"]
        head_axes = view.head_axes
        rest_center = self._axes @ FACE_CENTER
        rotated_center = self._axes @ self._joints.head_rotation @ FACE_CENTER
        displacement = head_matrix[:2, :2].T @ rotated_center[:2] - rest_center[:2]
        center = head_axes @ FACE_CENTER
        face_matrix = head_matrix @ _build_transform(center[:2] + displacement * view.face_parallax)
        self.bones["face"] = face_matrix
        self.attachments["face"] = "" if view.is_from_behind else "face"
        # A gazing character's eyes point at the viewer, whatever the direction of its head.
        correction = _GAZE_EYE_CORRECTION * head_axes[2, 1] * face.is_gazing
        eye_x, eye_y = np.add(face.eye_offset, (correction, 0)) * (1 - _GAZE_EYE_DAMPING * face.is_gazing)

        def project_feature(
            y: float, z: float, width: float = 1, height: float = 1
        ) -> tuple[np.ndarray, bool]:
            """Return the matrix and the visibility of a feature at `y` left of and `z` above the center."""
            yaw = y * _FACE_CURVATURE_RADIANS_PER_UNIT
            position = head_axes @ np.add(FACE_CENTER, (-y * yaw / 3, y, z)) - center
            tangent_x, _, _ = head_axes @ (-np.sin(yaw), np.cos(yaw), 0)
            _, _, normal_z = head_axes @ (np.cos(yaw), np.sin(yaw), 0)
            foreshortening = float(np.clip(abs(tangent_x) * 1.1, _MIN_FEATURE_WIDTH_SCALE, 1))
            transform = _build_transform(
                position[:2] + displacement * _FEATURE_PARALLAX, 0, (width * foreshortening, height)
            )
            return face_matrix @ transform, normal_z > _MIN_FEATURE_FACING_COSINE and not view.is_from_behind

        is_open = face.eyes == "open"
        eye_height = face.eye_scale * (face.lids if is_open else 1)
        has_pupil = face.is_gazing and is_open and face.lids > _MIN_PUPIL_EYE_OPENNESS
        pupil_scale = 1 if face.is_gazing else _HIDDEN_PUPIL_SCALE
        for (side, sign), brow_lift in zip(SIDE_SIGNS.items(), face.brow_lifts, strict=True):
            y = sign * 0.145 + 0.04 * eye_x
            z = 0.018 + 0.035 * eye_y - 0.02 * (1 - face.lids)
            eye_matrix, is_visible = project_feature(y, z, face.eye_scale, eye_height)
            self.bones[f"eye.{side}"] = eye_matrix
            self.attachments[f"eye.{side}"] = face.eyes if is_visible else ""

            pupil_offset = np.array([0.04 * eye_x - 0.005 * sign, 0.075 * eye_y])
            pupil_offset = pupil_offset.clip(-_MAX_PUPIL_OFFSET_UNITS, _MAX_PUPIL_OFFSET_UNITS)
            self.bones[f"pupil.{side}"] = eye_matrix @ _build_transform(
                pupil_offset, 0, (pupil_scale, pupil_scale)
            )
            self.attachments[f"pupil.{side}"] = "pupil" if is_visible and has_pupil else ""

            brow_matrix, _ = project_feature(y + 0.008 * sign, 0.143 + 0.017 * brow_lift)
            brow_angle = -sign * radians(7 + 6 * brow_lift + 17 * face.brow_tilt)
            self.bones[f"brow.{side}"] = brow_matrix @ _build_transform(np.zeros(2), brow_angle)
            self.attachments[f"brow.{side}"] = "brow" if is_visible and face.is_gazing else ""

        self.bones["mouth"], is_visible = project_feature(0.02 * eye_x, -0.12, 1, face.mouth_scale)
        self.attachments["mouth"] = face.mouth if is_visible else ""

    def _project_segment(self, side: str, joint: str, limb: str, start: np.ndarray, end: np.ndarray) -> float:
        """Return the segment's angle in radians. `start` and `end` are in view space."""
        x, y, z = end - start
        angle = atan2(y, x)
        scale = max(float(np.hypot(x, y)) / LIMB_LENGTHS[limb], _MIN_LIMB_SCALE)
        tilt = degrees(asin(z / np.linalg.norm(end - start)))
        self.bones[f"{joint}.{side}"] = _build_transform(start, angle)
        self.bones[f"{limb}.{side}"] = _build_transform(start, angle, (scale, 1))
        self.attachments[f"{limb}.{side}"] = str(
            min(LIMB_TILTS_DEGREES, key=lambda candidate: abs(candidate - tilt))
        )
        return angle

    def _project_arm(self, side: str, hand: Hand) -> None:
        view = self._view
        shoulder, elbow, wrist = self._joints.arms[side]
        view_shoulder, view_elbow, view_wrist = self._joints.arms[side] @ view.arm_axes.T
        self._project_segment(side, "shoulder", "arm", view_shoulder, view_elbow)
        angle = self._project_segment(side, "elbow", "forearm", view_elbow, view_wrist)
        if hand.shape == "palm" and hand.z > _WAVING_HAND_MIN_HEIGHT and not view.is_front:
            angle += ((pi / 2 - angle + pi) % tau - pi) * 0.5  # rotate a waving hand halfway to upright
        outward_sign = SIDE_SIGNS[side] * (-1 if view.is_from_behind else 1)
        angle += radians(hand.wrist_angle) * outward_sign
        forearm_scale = float(np.hypot(*self.bones[f"forearm.{side}"][:2, 0]))
        hand_scale = 0.55 + 0.45 * min(forearm_scale, 1)
        self.bones[f"hand.{side}"] = _build_transform(view_wrist, angle, (hand_scale, 1))
        self.attachments[f"hand.{side}"] = hand.shape

        if view.is_front:
            forearm_z = _FRONT_FOREARM_Z
        else:
            is_raised = wrist[2] - shoulder[2] > 0.1
            forearm_z = self._get_z_order((elbow + 2 * wrist) / 3) + 0.03 + 0.25 * is_raised
        self.z_orders[f"arm.{side}"] = min(
            self._get_z_order(shoulder) - 0.07, forearm_z - _Z_GAP, _UPPER_ARM_MAX_Z
        )
        self.z_orders[f"forearm.{side}"] = forearm_z
        self.z_orders[f"hand.{side}"] = forearm_z + _Z_STEP

    def _project_leg(self, side: str, foot_pitch: float) -> None:
        hip, knee, ankle = self._joints.legs[side]
        view_hip, view_knee, view_ankle = self._joints.legs[side] @ self._axes.T
        self._project_segment(side, "hip", "thigh", view_hip, view_knee)
        self._project_segment(side, "knee", "shin", view_knee, view_ankle)
        self.bones[f"foot.{side}"] = self._project_rigid_part(ankle, angles_to_matrix((0, foot_pitch, 0)))
        self.attachments[f"foot.{side}"] = "foot"

        hip_x, _, hip_height = hip
        is_outstretched = ankle[0] - hip_x > 0.3 and hip_height < 0.5 and not self._view.is_from_behind
        is_foot_nearer = is_outstretched or self._view.name == "n"
        is_knee_raised = knee[2] > hip_height - 0.1
        shin_z = self._get_z_order((knee + ankle) / 2) * 0.5 - 0.12 + 0.1 * is_knee_raised
        self.z_orders[f"thigh.{side}"] = min(shin_z, 0) - 2 * _Z_STEP
        self.z_orders[f"shin.{side}"] = shin_z
        self.z_orders[f"foot.{side}"] = shin_z + (_Z_STEP if is_foot_nearer else -_Z_STEP)

    def _project_prop(self, slot: str, prop: Prop) -> None:
        position = self._joints.trunk_to_model(prop.position)
        rotation = self._joints.trunk_rotation @ angles_to_matrix(prop.angles)
        z_order = self._get_z_order(position) * 1.4 + 0.02
        if not prop.name:  # scaled down at the chest, so that the previous prop shrinks during a cross-fade
            matrix = self.bones["torso"] @ _build_transform(
                np.zeros(2), 0, (_EMPTY_PROP_SCALE, _EMPTY_PROP_SCALE)
            )
            z_order = _EMPTY_PROP_Z
        elif prop.name == "headset":
            matrix = self.bones["head"]
            z_order = self.z_orders["mouth"] + _Z_STEP / 2
        elif prop.name in HANDHELD_PROPS:
            matrix, z_order = self._project_handheld_prop(prop, rotation)
        elif prop.name in PLANAR_PROPS:
            if prop.name == "leaf":
                z_order = self.z_orders["prop"] + (-_Z_GAP if self._view.direction > HALF_TURN else _Z_GAP)
            elif self._view.name == "e":  # a panel would be edge-on
                rotation = angles_to_matrix((0, 0, _EDGE_ON_PANEL_YAW_DEGREES)) @ rotation
            matrix = _build_basis(
                self._axes @ position, -self._axes @ rotation[:, 1], self._axes @ rotation[:, 2]
            )
        else:
            matrix = self._project_rigid_part(position, self._joints.trunk_rotation)
        self.bones[slot] = matrix
        self.attachments[slot] = prop.name
        self.z_orders[slot] = z_order

    def _project_handheld_prop(self, prop: Prop, rotation: np.ndarray) -> tuple[np.ndarray, float]:
        """Return the prop's matrix and its z order."""
        _, prop_y, _ = prop.position
        hand = "hand.l" if prop_y > 0 else "hand.r"
        x, y, _ = self._view.arm_axes @ rotation[:, 0]
        scale = max(float(np.hypot(x, y)), _MIN_POINTER_SCALE) if prop.name == "pointer" else 1
        z_order = self.z_orders[hand] - _Z_STEP / 2
        if prop.name == "lens" and z_order > 0:
            z_order = max(z_order, _LENS_MIN_Z)
        grip_position = self.bones[hand] @ (0.075, 0, 1)
        return _build_transform(grip_position, atan2(y, x), (scale, 1)), z_order
