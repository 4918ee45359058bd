"""Samples a clip, and reduces the samples to the timelines of a Spine animation."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from synapse2d.rig.character_rig import FRONT_VIEW, SPINE_UNITS_PER_WORLD_UNIT
from synapse2d.rig.gaze_animator import EYES
from synapse2d.rig.pose import BONE_COLUMN_COUNT, ROTATION, SCALE_X, SCALE_Y, SHEAR_Y, X, Y
from tools.art.figure.clip_table import ClipSource
from tools.art.figure.projection import BONE_PARENTS, SLOT_BONES, ProjectedPose, project_posture
from tools.art.figure.stances import STAND
from tools.art.figure.views import VIEWS, View

type Json = dict[str, Any]


class _TimelineSpec(NamedTuple):
    columns: Mapping[str, int]  # by JSON field
    tolerance: float  # the error allowed when dropping a keyframe
    decimals: int
    identity: int = 0


SETUP_DRAW_ORDER = project_posture(STAND, VIEWS[FRONT_VIEW]).draw_order  # shared, so that slot indices agree

_BONE_TIMELINES = frozendict(
    translate=_TimelineSpec(frozendict(x=X, y=Y), tolerance=0.4, decimals=1),
    rotate=_TimelineSpec(frozendict(value=ROTATION), tolerance=0.4, decimals=1),
    scale=_TimelineSpec(frozendict(x=SCALE_X, y=SCALE_Y), tolerance=0.012, decimals=3, identity=1),
    shear=_TimelineSpec(frozendict(y=SHEAR_Y), tolerance=0.5, decimals=1),
)
_SCALE_COLUMNS = slice(SCALE_X, SCALE_Y + 1)
_TIME_DECIMALS = 4
_SAMPLE_RATE_HZ = 30
_FINE_SAMPLE_RATE_HZ = 60  # for the front view, which is shown close up, and for short clips
_SHORT_CLIP_SECONDS = 1
_FRONT_TOLERANCE_DIVISOR = 4


def compute_local_transforms(poses: list[ProjectedPose]) -> np.ndarray:
    """Return each bone relative to its parent, as (poses, bones, 7), with angles unwrapped over time."""
    matrices = np.array([[pose.bones[bone] for bone in BONE_PARENTS] for pose in poses])
    parent_matrices = [[pose.bones[parent] for parent in BONE_PARENTS.values()] for pose in poses]
    local_matrices = np.linalg.inv(parent_matrices) @ matrices
    axis_angles = np.degrees(np.arctan2(local_matrices[..., 1, :2], local_matrices[..., 0, :2]))
    transforms = np.zeros((len(poses), len(BONE_PARENTS), BONE_COLUMN_COUNT))
    transforms[..., :ROTATION] = local_matrices[..., :2, 2] * SPINE_UNITS_PER_WORLD_UNIT
    transforms[..., ROTATION] = axis_angles[..., X]
    transforms[..., _SCALE_COLUMNS] = np.hypot(local_matrices[..., 0, :2], local_matrices[..., 1, :2])
    transforms[..., SHEAR_Y] = (axis_angles[..., Y] - axis_angles[..., X] + 90) % 360 - 180
    transforms[..., [ROTATION, SHEAR_Y]] = np.unwrap(transforms[..., [ROTATION, SHEAR_Y]], period=360, axis=0)
    return transforms


def build_animation(
    clip: ClipSource, view: View, setup_pose: ProjectedPose, setup_transforms: np.ndarray
) -> Json:
    duration = clip.duration_seconds
    rate_hz = _FINE_SAMPLE_RATE_HZ if view.is_front or duration <= _SHORT_CLIP_SECONDS else _SAMPLE_RATE_HZ
    phases = np.linspace(0, 1, round(duration * rate_hz) + 1)
    poses = [project_posture(clip.get_posture(phase), view) for phase in phases.tolist()]
    time_fields = [
        {"time": time} if time else {} for time in (phases * duration).round(_TIME_DECIMALS).tolist()
    ]
    # An otherwise empty timeline on the root sets the animation's duration.
    root_timelines = {"root": {"rotate": [time_fields[0], time_fields[-1]]}} if duration else {}
    return {
        "slots": _build_slot_timelines(poses, time_fields, setup_pose),
        "bones": root_timelines | _build_bone_timelines(poses, time_fields, setup_transforms, view),
        "drawOrder": _build_draw_order_timeline(poses, time_fields),
    }


def _build_bone_timelines(
    poses: list[ProjectedPose], time_fields: list[Json], setup_transforms: np.ndarray, view: View
) -> Json:
    transforms = compute_local_transforms(poses)
    deltas = transforms - setup_transforms
    deltas[..., ROTATION] -= (deltas[0, :, ROTATION] / 360).round() * 360
    deltas[..., _SCALE_COLUMNS] = transforms[..., _SCALE_COLUMNS] / setup_transforms[:, _SCALE_COLUMNS]

    timelines: Json = {}
    for bone_index, bone in enumerate(BONE_PARENTS):
        step_indices = []
        if view.is_front and bone in EYES:  # an eye's scale must step, not ease, when its attachment changes
            step_indices = _find_change_indices([pose.attachments[bone] for pose in poses], None)
        for kind, spec in _BONE_TIMELINES.items():
            curve = deltas[:, bone_index, list(spec.columns.values())]
            tolerance = spec.tolerance / _FRONT_TOLERANCE_DIVISOR if view.is_front else spec.tolerance
            if np.abs(curve - spec.identity).max() <= tolerance:
                continue
            decimals = spec.decimals + 1 if view.is_front else spec.decimals
            rows = (curve.round(decimals) + 0.0).tolist()  # adding 0.0 converts -0.0 to 0.0
            keyframes = []
            for index in _simplify_curve(curve, tolerance):
                keyframe = time_fields[index] | dict(zip(spec.columns, rows[index], strict=True))
                if index + 1 in step_indices:
                    keyframe["curve"] = "stepped"
                keyframes.append(keyframe)
            timelines.setdefault(bone, {})[kind] = keyframes
    return timelines


def _build_slot_timelines(
    poses: list[ProjectedPose], time_fields: list[Json], setup_pose: ProjectedPose
) -> Json:
    timelines = {}
    for slot in SLOT_BONES:
        names = [pose.attachments[slot] for pose in poses]
        keyframes = [
            time_fields[index] | ({"name": names[index]} if names[index] else {})
            for index in _find_change_indices(names, setup_pose.attachments[slot])
        ]
        if keyframes:
            timelines[slot] = {"attachment": keyframes}
    return timelines


def _build_draw_order_timeline(poses: list[ProjectedPose], time_fields: list[Json]) -> list[Json]:
    visible_orders = [[slot for slot in pose.draw_order if pose.attachments[slot]] for pose in poses]
    keyframes = []
    for index in _find_change_indices(visible_orders, None):
        offsets = [
            {"slot": slot, "offset": offset}
            for setup_rank, slot in enumerate(SETUP_DRAW_ORDER)
            if (offset := poses[index].draw_order.index(slot) - setup_rank)
        ]
        keyframes.append(time_fields[index] | {"offsets": offsets})
    return keyframes


def _find_change_indices(values: list, initial_value: object) -> list[int]:
    previous_values = [initial_value, *values]
    return [index for index, value in enumerate(values) if value != previous_values[index]]


def _simplify_curve(curve: np.ndarray, tolerance: float) -> list[int]:
    """Return the indices of the samples to keep, by the Ramer–Douglas–Peucker algorithm."""
    if np.ptp(curve, axis=0).max() <= tolerance:
        return [0]
    kept_indices = {0, len(curve) - 1}
    spans = [(0, len(curve) - 1)]
    while spans:
        start, end = spans.pop()
        chord = np.linspace(curve[start], curve[end], end - start + 1)
        errors = np.abs(curve[start : end + 1] - chord).max(1)
        if errors.max() > tolerance:
            split = start + int(errors.argmax())
            kept_indices.add(split)
            spans += [(start, split), (split, end)]
    return sorted(kept_indices)
