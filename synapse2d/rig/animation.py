"""A Spine animation, converted to piecewise linear curves that one `np.interp` call samples together."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Raw

from synapse2d.rig.pose import (
    BONE_COLUMN_COUNT,
    COLOR_COLUMN_COUNT,
    HIDDEN,
    ROTATION,
    SCALE_X,
    SCALE_Y,
    SHEAR_X,
    SHEAR_Y,
    Indices,
    Pose,
    X,
    Y,
)
from synapse2d.rig.schema import (
    DrawOrderKeyframe,
    Keyframe,
    RigError,
    Timelines,
    decode_json,
    get_index,
    parse_color,
)

_BONE_TIMELINE_COLUMNS = frozendict(
    rotate=(ROTATION,),
    translate=(X, Y),
    translatex=(X,),
    translatey=(Y,),
    scale=(SCALE_X, SCALE_Y),
    scalex=(SCALE_X,),
    scaley=(SCALE_Y,),
    shear=(SHEAR_X, SHEAR_Y),
    shearx=(SHEAR_X,),
    sheary=(SHEAR_Y,),
)
_SLOT_TIMELINE_COLUMNS = frozendict(rgba=(0, 1, 2, 3), rgb=(0, 1, 2), alpha=(3,), attachment=())
_BEZIER_SEGMENT_COUNT = 10
_BEZIER_WEIGHTS = [
    ((1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3)
    for t in np.arange(1, _BEZIER_SEGMENT_COUNT) / _BEZIER_SEGMENT_COUNT
]
_CONTROL_VALUE_COUNT = 4  # per channel: the time and the value of two control points
_CURVE_STRIDE_SECONDS = 1024.0  # the time offset between concatenated curves; exceeds any keyframe time
_SETUP_TIME = -1.0  # precedes any keyframe time


class _Curve(NamedTuple):
    """The vertices of a piecewise linear function."""

    times: list[float]
    values: list[float]


class _AttachmentChange(NamedTuple):
    time: float
    slot_index: int
    attachment_id: int


class Animation:
    """`get_attachment_id` maps a slot index and an attachment name to a value of `Pose.attachment_ids`."""

    def __init__(
        self,
        data: Raw,
        setup_pose: Pose,
        bone_indices: dict[str, int],
        slot_indices: dict[str, int],
        get_attachment_id: Callable[[int, str], int],
    ) -> None:
        timelines = decode_json(data, Timelines)
        if timelines.attachments:
            raise RigError("deform and sequence timelines are not supported")
        self.events = [(event.time, event.name) for event in timelines.events]
        self._setup_pose = setup_pose
        # Curves are keyed by an index into this array.
        self._setup_values = np.concatenate([setup_pose.bones.ravel(), setup_pose.colors.ravel()])

        bone_curves = self._read_bone_timelines(timelines, bone_indices)
        color_curves, changes = self._read_slot_timelines(timelines, slot_indices, get_attachment_id)
        curves = bone_curves | color_curves

        self._attachment_times = [_SETUP_TIME]
        self._attachment_ids = [setup_pose.attachment_ids]
        for change in sorted(changes, key=lambda change: change.time):
            if change.time > self._attachment_times[-1]:
                self._attachment_times.append(change.time)
                self._attachment_ids.append(self._attachment_ids[-1].copy())
            self._attachment_ids[-1][change.slot_index] = change.attachment_id

        _validate_time_order(timelines.draw_order)
        self._draw_order_times = [_SETUP_TIME]
        self._draw_orders = [setup_pose.draw_order]
        for keyframe in timelines.draw_order:
            self._draw_order_times.append(keyframe.time)
            self._draw_orders.append(_build_draw_order(keyframe, slot_indices))

        end_times = [curve.times[-1] for curve in curves.values()] + [time for time, _ in self.events]
        self.duration_seconds = max(0.0, self._attachment_times[-1], self._draw_order_times[-1], *end_times)
        self._concatenate_curves(curves)

    def pose(self, time: float) -> Pose:
        """Sample at `time`. A timeline has the setup value before its first keyframe, and holds its last."""
        time = min(max(time, 0.0), self.duration_seconds)
        values = self._setup_values.copy()
        values[self._animated_indices] = np.interp(
            self._time_offsets + time, self._curve_times, self._curve_values
        )
        color_start = self._setup_pose.bones.size
        return Pose(
            values[:color_start].reshape(-1, BONE_COLUMN_COUNT),
            values[color_start:].reshape(-1, COLOR_COLUMN_COUNT),
            self._attachment_ids[bisect_right(self._attachment_times, time) - 1],
            self._draw_orders[bisect_right(self._draw_order_times, time) - 1],
        )

    def _read_bone_timelines(self, timelines: Timelines, bone_indices: dict[str, int]) -> dict[int, _Curve]:
        curves = {}
        for bone_name, data_by_kind in timelines.bones.items():
            row_start = get_index(bone_indices, bone_name, "bone") * BONE_COLUMN_COUNT
            for kind, data in data_by_kind.items():
                keyframes = _decode_keyframes(data, kind, _BONE_TIMELINE_COLUMNS)
                if not keyframes:
                    continue
                for channel, column in enumerate(_BONE_TIMELINE_COLUMNS[kind]):
                    setup_value = float(self._setup_values[row_start + column])
                    curves[row_start + column] = _build_bone_curve(keyframes, kind, channel, setup_value)
        return curves

    def _read_slot_timelines(
        self, timelines: Timelines, slot_indices: dict[str, int], get_attachment_id: Callable[[int, str], int]
    ) -> tuple[dict[int, _Curve], list[_AttachmentChange]]:
        curves = {}
        changes = []
        for slot_name, data_by_kind in timelines.slots.items():
            slot_index = get_index(slot_indices, slot_name, "slot")
            row_start = self._setup_pose.bones.size + slot_index * COLOR_COLUMN_COUNT
            for kind, data in data_by_kind.items():
                keyframes = _decode_keyframes(data, kind, _SLOT_TIMELINE_COLUMNS)
                if kind == "attachment":
                    for keyframe in keyframes:
                        attachment_id = (
                            get_attachment_id(slot_index, keyframe.name) if keyframe.name else HIDDEN
                        )
                        changes.append(_AttachmentChange(keyframe.time, slot_index, attachment_id))
                elif keyframes:
                    for channel, column in enumerate(_SLOT_TIMELINE_COLUMNS[kind]):
                        curves[row_start + column] = _build_color_curve(keyframes, kind, channel)
        return curves, changes

    def _concatenate_curves(self, curves: dict[int, _Curve]) -> None:
        self._animated_indices = np.array(list(curves), np.intp)
        self._time_offsets = np.arange(len(curves)) * _CURVE_STRIDE_SECONDS
        all_times, all_values = [_SETUP_TIME - 1], [0.0]  # np.interp rejects empty arrays
        for offset, (index, (times, values)) in zip(self._time_offsets.tolist(), curves.items(), strict=True):
            all_times += [
                offset + time for time in (_SETUP_TIME, times[0], *times, self.duration_seconds + 1)
            ]
            all_values += [self._setup_values[index]] * 2 + values + values[-1:]
        self._curve_times = np.array(all_times)
        self._curve_values = np.array(all_values)


def _decode_keyframes(data: Raw, kind: str, supported_kinds: Mapping[str, object]) -> list[Keyframe]:
    if kind not in supported_kinds:
        raise RigError(f"{kind!r} timelines are not supported")
    keyframes = decode_json(data, list[Keyframe])
    _validate_time_order(keyframes)
    return keyframes


def _validate_time_order(keyframes: Sequence[Keyframe | DrawOrderKeyframe]) -> None:
    for previous, current in pairwise(keyframes):
        if previous.time > current.time:
            raise RigError(f"keyframes are out of order: time {current.time} follows {previous.time}")


def _build_bone_curve(keyframes: list[Keyframe], kind: str, channel: int, setup_value: float) -> _Curve:
    """Scale keyframes multiply `setup_value`; all others are added to it."""
    is_scale = kind.startswith("scale")
    default = 1.0 if is_scale else 0.0
    field = "value" if len(_BONE_TIMELINE_COLUMNS[kind]) == 1 else "xy"[channel]
    field_values = [getattr(keyframe, field) for keyframe in keyframes]
    times, values = _linearize_curve(
        keyframes, [default if value is None else value for value in field_values], channel
    )
    return _Curve(times, [setup_value * value if is_scale else setup_value + value for value in values])


def _build_color_curve(keyframes: list[Keyframe], kind: str, channel: int) -> _Curve:
    if kind == "alpha":
        values = [keyframe.value or 0 for keyframe in keyframes]
    else:
        values = [parse_color(keyframe.color)[channel] for keyframe in keyframes]
    return _linearize_curve(keyframes, values, channel)


def _linearize_curve(keyframes: list[Keyframe], keyframe_values: list[float], channel: int) -> _Curve:
    """Convert a step to two vertices with the same time, and a Bézier curve to line segments."""
    times, values = [keyframes[0].time], keyframe_values[:1]
    for (start, start_value), (end, end_value) in pairwise(zip(keyframes, keyframe_values, strict=True)):
        if start.curve == "stepped":
            times.append(end.time)
            values.append(start_value)
        elif isinstance(start.curve, list):
            control_values = start.curve[_CONTROL_VALUE_COUNT * channel :][:_CONTROL_VALUE_COUNT]
            if len(control_values) < _CONTROL_VALUE_COUNT:
                raise RigError(
                    f"a curve requires four numbers per channel, but has {len(start.curve)} in total"
                )
            time1, value1, time2, value2 = control_values
            for w0, w1, w2, w3 in _BEZIER_WEIGHTS:
                time = w0 * start.time + w1 * time1 + w2 * time2 + w3 * end.time
                times.append(min(max(time, times[-1]), end.time))
                values.append(w0 * start_value + w1 * value1 + w2 * value2 + w3 * end_value)
        times.append(end.time)
        values.append(end_value)
    return _Curve(times, values)


def _build_draw_order(keyframe: DrawOrderKeyframe, slot_indices: dict[str, int]) -> Indices:
    slots_by_rank = {}
    for entry in keyframe.offsets:
        slot_index = get_index(slot_indices, entry.slot, "slot")
        slots_by_rank[slot_index + entry.offset] = slot_index
    moved_slots = set(slots_by_rank.values())
    ranks = range(len(slot_indices))
    if len(moved_slots) < len(keyframe.offsets) or not all(rank in ranks for rank in slots_by_rank):
        raise RigError(f"the draw order at time {keyframe.time} has a duplicate or out-of-range index")
    other_slots = (slot_index for slot_index in ranks if slot_index not in moved_slots)
    return np.array(
        [slots_by_rank[rank] if rank in slots_by_rank else next(other_slots) for rank in ranks], np.intp
    )
