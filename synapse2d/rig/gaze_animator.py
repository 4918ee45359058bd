"""Poses a gazing agent at run time: it stops, turns through the views, faces the viewer, and turns back."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.easing import clamp, smoothstep
from synapse2d.life.animation_clips import CLIPS
from synapse2d.life.gaze import GAZE_BREAK_SECONDS, Gaze
from synapse2d.rig.character_rig import (
    DIRECTION_VIEWS,
    FRONT_VIEW,
    SPINE_UNITS_PER_WORLD_UNIT,
    VIEW_NAMES,
    CharacterRig,
    mirror_pieces,
)
from synapse2d.rig.eye_animation import get_eye_openness, get_interval, get_saccade_offset
from synapse2d.rig.gaze_blend_weights import (
    BlendWeights,
    compute_blend_weights,
    compute_hop,
    compute_step_lifts,
)
from synapse2d.rig.gaze_gestures import (
    GESTURES,
    WEIGHT_SHIFT_GESTURE,
    WORRIED_FACE_GESTURE,
    GestureLayer,
    GestureScheduler,
    is_asleep,
)
from synapse2d.rig.pose import ALPHA, HIDDEN, SCALE_X, SCALE_Y, Floats, Indices, Pose, X, Y, interpolate_bones
from synapse2d.rig.schema import RigError

STANCES = ("attend_stand", "attend_sit", "attend_floor", "attend_sleep", "attend_doze")  # in every view
EYES = ("eye.l", "eye.r")
PUPILS = ("pupil.l", "pupil.r")

_SLEEPING_STANCES = frozendict(attend_sit="attend_sleep", attend_floor="attend_doze")
_LAST_VIEW_WITH_MOVING_FACE = VIEW_NAMES.index("se")
_PROFILE_VIEW = VIEW_NAMES.index("e")
_HIPS = ("hip.l", "hip.r")
_PROP_SLOTS = ("prop", "extra")
_WEIGHT_SHIFT_SECONDS = 7.0  # from one foot to the other and back
_WORRY_RAMP_SECONDS = 0.25
_BLINK_SUPPRESSION_RAMP_SECONDS = 0.1
_EYE_TRAVEL_SPINE_UNITS = 9.0  # at an offset of 1
_PUPIL_TRAVEL_SPINE_UNITS = 7.0
_STEP_HEIGHT_SPINE_UNITS = 20.0
_AVERTED_EYE_OFFSET_Y = -0.55
_PUPIL_FADE_SLOPE = 4  # a pupil is transparent at an eye scale of 1/4, and opaque at 2/4
_MIN_CLIP_WEIGHT_WITH_PROPS = 0.12  # a prop has shrunk to nearly nothing at this weight
_SAMPLE_CACHE_SIZE = 64


class _ResolvedPose(NamedTuple):
    """A pose whose attachments are resolved to regions, so that it can be blended with another view's."""

    bones: Floats
    images: Floats  # from CharacterRig.get_slot_images
    draw_order: Indices


def validate_gaze_rig(rig: CharacterRig) -> None:
    """Raise RigError if `rig` lacks an animation, bone or slot that the gaze uses."""
    for view in rig.views:
        required_animations = STANCES + GESTURES if view is rig.front else STANCES
        for name in required_animations:
            view.animation(name)
    for name in ("torso", "head", "mouth", *EYES, *PUPILS, *_PROP_SLOTS):
        if name not in rig.front.bone_indices or name not in rig.front.slot_indices:
            raise RigError(f"{rig.front.path} requires a bone and a slot named {name!r}.")
    for name in ("root", *_HIPS):
        if name not in rig.front.bone_indices:
            raise RigError(f"{rig.front.path} requires a bone named {name!r}.")


class GazeAnimator:
    """Produces rows of `SpriteSheet.pieces` for `figure-parts`, each with an alpha, back to front."""

    def __init__(self, rig: CharacterRig | None = None) -> None:
        # If set, a held gaze repeats exactly with this period, and greets once in each.
        self.period_seconds: float | None = None
        self._rig = rig or CharacterRig(lazy=True)
        self._front = front = self._rig.front
        self._eye_bones = [front.bone_indices[name] for name in EYES]
        self._pupil_bones = [front.bone_indices[name] for name in PUPILS]
        self._hip_bones = [front.bone_indices[name] for name in _HIPS]
        self._eye_slots = [front.slot_indices[name] for name in EYES]
        self._pupil_slots = [front.slot_indices[name] for name in PUPILS]
        self._prop_slots = [front.slot_indices[name] for name in _PROP_SLOTS]
        self._is_head_bone = np.arange(len(front.bone_indices)) == front.bone_indices["head"]
        for bone, parent in enumerate(front.parent_indices):
            self._is_head_bone[bone] |= parent >= 0 and self._is_head_bone[parent]
        self._is_head_slot = self._is_head_bone[front.slot_bone_indices]
        self._sample_cached = lru_cache(_SAMPLE_CACHE_SIZE)(self._sample_animation)
        self._get_duration = cache(lambda name: front.animation(name).duration_seconds)
        self._get_reference_pose = cache(lambda name: front.animation(name).pose(self._get_duration(name)))
        self._scheduler = GestureScheduler(self._get_duration)
        self._last_gaze: Gaze | None = None
        self._interrupted_gazes: dict[tuple[int, float], tuple[Gaze, BlendWeights]] = {}  # by their successor

    def get_pieces(self, gaze: Gaze, time: float, *, reduced_motion: bool = False) -> NDArray[np.float32]:
        is_tracked = self._last_gaze is not None and self._last_gaze.token_id == gaze.token_id
        if is_tracked or gaze.release_time is None or time < gaze.release_time:
            self._track_gaze(gaze)
        view_index, is_mirrored = DIRECTION_VIEWS[gaze.direction]
        weights = self._compute_weights(gaze, time)
        if reduced_motion:
            weight = float(time >= gaze.break_time + GAZE_BREAK_SECONDS)
            weights = BlendWeights(
                weight * weights.clip if gaze.seat_exit else weight, *[weight * view_index] * 2
            )

        stance = _select_stance(gaze)
        pose = self._build_turn_pose(gaze, time, stance, weights)
        if weights.clip:
            clip_pose = self._sample_cached(view_index, CLIPS[gaze.clip].name, _get_clip_phase(gaze))
            pose = _blend_poses(pose, clip_pose, weights.clip)
            if weights.clip > _MIN_CLIP_WEIGHT_WITH_PROPS:
                pose = pose._replace(images=pose.images.copy())
                pose.images[self._prop_slots] = clip_pose.images[self._prop_slots]
        bones = pose.bones.copy()
        # The eyes lead the turn back. In profile, an offset would move them off the head.
        frontal_weight = clamp(_PROFILE_VIEW - weights.head_view - 0.5)
        if aversion := weights.eye_aversion * (1 - weights.clip) * frontal_weight:
            self._offset_eyes(bones, aversion, _AVERTED_EYE_OFFSET_Y * aversion)
        if not reduced_motion:
            self._add_hop_and_steps(bones, gaze, time, has_steps=is_standing(gaze))

        pieces = self._rig.build_pieces(bones, pose.draw_order, pose.images.take(pose.draw_order, 0))
        return mirror_pieces(pieces) if is_mirrored else pieces

    def get_portrait_pieces(self, token_id: int, time: float) -> NDArray[np.float32]:
        """Return a standing pose, which plays the same gestures as the agent if `token_id` is gazing."""
        gaze = self._last_gaze if self._last_gaze and self._last_gaze.token_id == token_id else None
        pose = self._animate_stance(token_id, "attend_stand", time, gaze)
        pieces = self._build_front_pieces(pose)
        return mirror_pieces(pieces) if gaze and DIRECTION_VIEWS[gaze.direction].is_mirrored else pieces

    def get_gesture_pieces(self, token_id: int, time: float, layer: GestureLayer) -> NDArray[np.float32]:
        """Return a standing pose with the gesture of `layer`, which has no effect after its end."""
        layers = [layer] if layer.elapsed_seconds < self._get_duration(layer.name) else []
        return self._build_front_pieces(self._animate_stance(token_id, "attend_stand", time, None, layers))

    def _build_front_pieces(self, pose: Pose) -> NDArray[np.float32]:
        images = self._rig.get_slot_images(FRONT_VIEW, pose).take(pose.draw_order, 0)
        return self._rig.build_pieces(pose.bones, pose.draw_order, images)

    def _track_gaze(self, gaze: Gaze) -> None:
        """If `gaze` interrupts the same agent's previous gaze, start it from that gaze's weights."""
        previous = self._last_gaze
        self._last_gaze = gaze
        if not previous or previous.token_id != gaze.token_id or previous.start >= gaze.start:
            return
        if not previous.is_over(gaze.start):
            weights = self._compute_weights(previous, gaze.start)
            self._interrupted_gazes = {(gaze.token_id, gaze.start): (previous, weights)}

    def _compute_weights(self, gaze: Gaze, time: float) -> BlendWeights:
        view_index, _ = DIRECTION_VIEWS[gaze.direction]
        default = None, BlendWeights(1, view_index, view_index)
        _, initial = self._interrupted_gazes.get((gaze.token_id, gaze.start), default)
        return compute_blend_weights(gaze, time, view_index, initial)

    def _list_active_gazes(self, gaze: Gaze) -> list[Gaze]:
        """Return `gaze`, and any gaze that it interrupted, whose goodbye and steps continue."""
        interrupted = self._interrupted_gazes.get((gaze.token_id, gaze.start))
        return [gaze, interrupted[0]] if interrupted else [gaze]

    def _list_gesture_layers(self, gaze: Gaze, time: float) -> list[GestureLayer]:
        return [
            layer
            for active_gaze in self._list_active_gazes(gaze)
            for layer in self._scheduler.list_layers(active_gaze, time, self.period_seconds)
        ]

    def _animate_stance(
        self, token_id: int, stance: str, time: float, gaze: Gaze | None, layers: Sequence[GestureLayer] = ()
    ) -> Pose:
        """Layer breathing, weight shifts, the gestures of `gaze` or else `layers`, saccades and blinks."""
        pose = base_pose = self._front.animation(stance).pose(self._get_cycle_time(token_id, stance, time))
        if stance == "attend_stand":
            shift_time = self._get_cycle_time(token_id, WEIGHT_SHIFT_GESTURE, time, _WEIGHT_SHIFT_SECONDS)
            pose = self._apply_gesture(pose, GestureLayer(WEIGHT_SHIFT_GESTURE, shift_time))
        openness = get_eye_openness(token_id, time, self.period_seconds)
        for layer in self._list_gesture_layers(gaze, time) if gaze else layers:
            pose = self._apply_gesture(pose, layer)
            # Gestures animate the eyelids, so suppress blinks.
            margin = min(layer.elapsed_seconds, self._get_duration(layer.name) - layer.elapsed_seconds)
            openness += (1 - openness) * layer.weight * smoothstep(margin / _BLINK_SUPPRESSION_RAMP_SECONDS)
        if gaze and gaze.worried_since is not None:
            weight = smoothstep((time - gaze.worried_since) / _WORRY_RAMP_SECONDS)
            middle_time = self._get_duration(WORRIED_FACE_GESTURE) / 2
            pose = self._apply_gesture(pose, GestureLayer(WORRIED_FACE_GESTURE, middle_time, weight))

        self._offset_eyes(pose.bones, *get_saccade_offset(token_id, time, self.period_seconds))
        if openness < 1:
            pose.bones[self._eye_bones, SCALE_Y] *= openness
            pose.bones[self._eye_bones, Y] -= (1 - openness) * _EYE_TRAVEL_SPINE_UNITS

        # The gestures' keyframes restore a pupil one frame after its eye, so derive it from the eye instead.
        attachment_ids = pose.attachment_ids.copy()
        for eye_bone, eye_slot, pupil_slot in zip(
            self._eye_bones, self._eye_slots, self._pupil_slots, strict=True
        ):
            is_open = attachment_ids[eye_slot] == base_pose.attachment_ids[eye_slot]
            attachment_ids[pupil_slot] = base_pose.attachment_ids[pupil_slot] if is_open else HIDDEN
            eye_scale = pose.bones.item(eye_bone, SCALE_Y)
            pose.colors[pupil_slot, ALPHA] *= smoothstep(eye_scale * _PUPIL_FADE_SLOPE - 1)
        return pose._replace(attachment_ids=attachment_ids)

    def _get_cycle_time(self, token_id: int, name: str, time: float, cycle_seconds: float = 0) -> float:
        """Return the time within the animation `name`, if it repeats about every `cycle_seconds`."""
        duration = self._get_duration(name)
        interval = get_interval(token_id, time, cycle_seconds or duration or 1, self.period_seconds)
        return interval.elapsed_seconds / interval.duration_seconds * duration

    def _apply_gesture(self, pose: Pose, layer: GestureLayer) -> Pose:
        gesture_pose = self._front.animation(layer.name).pose(layer.elapsed_seconds)
        return pose.blend_additive(gesture_pose, self._get_reference_pose(layer.name), layer.weight)

    def _offset_eyes(self, bones: Floats, x: float, y: float) -> None:
        """Move the eyes and the pupils, modifying `bones`."""
        for bone_indices, travel in (
            (self._eye_bones, _EYE_TRAVEL_SPINE_UNITS),
            (self._pupil_bones, _PUPIL_TRAVEL_SPINE_UNITS),
        ):
            for bone in bone_indices:
                bones[bone, X] += x * travel
                bones[bone, Y] += y * travel

    def _add_hop_and_steps(self, bones: Floats, gaze: Gaze, time: float, *, has_steps: bool) -> None:
        """Modify `bones`. The squash preserves the body's area."""
        hop = compute_hop(gaze, time)
        root = bones[self._front.bone_indices["root"]]
        root[Y] += hop.height * SPINE_UNITS_PER_WORLD_UNIT
        root[SCALE_X] /= hop.scale_y
        root[SCALE_Y] *= hop.scale_y
        if has_steps:
            for stepping_gaze in self._list_active_gazes(gaze):
                for bone, lift in zip(self._hip_bones, compute_step_lifts(stepping_gaze, time), strict=True):
                    bones[bone, Y] += lift * _STEP_HEIGHT_SPINE_UNITS

    def _build_turn_pose(self, gaze: Gaze, time: float, stance: str, weights: BlendWeights) -> _ResolvedPose:
        """Combine the body and the head, which can be in different views."""
        front_pose = None
        if min(weights.body_view, weights.head_view) < 1:
            front_pose = self._resolve_pose(
                FRONT_VIEW, self._animate_stance(gaze.token_id, stance, time, gaze)
            )
        if is_asleep(gaze) and time < gaze.turn_end_time:
            stance = _SLEEPING_STANCES[stance]

        def get_view_pose(view_index: int) -> _ResolvedPose:
            if front_pose and view_index == FRONT_VIEW:
                return front_pose
            return self._sample_cached(view_index, stance, 0, is_worried=gaze.is_worried)

        def blend_views(view: float) -> _ResolvedPose:
            pose = get_view_pose(int(view))
            if not view % 1:
                return pose
            next_pose = get_view_pose(int(view) + 1)
            blended = _blend_poses(pose, next_pose, view % 1)
            if view > _LAST_VIEW_WITH_MOVING_FACE:  # the face would slide off the head's silhouette
                blended.bones[self._is_head_bone] = (next_pose if view % 1 > 0.5 else pose).bones[
                    self._is_head_bone
                ]
            return blended

        body_pose = blend_views(weights.body_view)
        if weights.head_view == weights.body_view:
            return body_pose
        head_pose = blend_views(weights.head_view)
        bones = np.where(self._is_head_bone[:, None], head_pose.bones, body_pose.bones)
        images = np.where(self._is_head_slot[:, None], head_pose.images, body_pose.images)
        return _ResolvedPose(bones, images, body_pose.draw_order)

    def _sample_animation(
        self, view_index: int, name: str, phase: float, *, is_worried: bool = False
    ) -> _ResolvedPose:
        view = self._rig.views[view_index]
        animation = view.animation(name)
        pose = animation.pose(phase * animation.duration_seconds)
        mouth_slot = view.slot_indices["mouth"]
        if is_worried and pose.attachment_ids[mouth_slot] != HIDDEN:
            pose = pose._replace(attachment_ids=pose.attachment_ids.copy())
            pose.attachment_ids[mouth_slot] = view.attachment_ids.get((mouth_slot, "frown"), HIDDEN)
        return self._resolve_pose(view_index, pose)

    def _resolve_pose(self, view_index: int, pose: Pose) -> _ResolvedPose:
        return _ResolvedPose(pose.bones, self._rig.get_slot_images(view_index, pose), pose.draw_order)


def _blend_poses(start: _ResolvedPose, end: _ResolvedPose, progress: float) -> _ResolvedPose:
    """Interpolate the bones, and use the nearer pose's images. A cross-fade would show each part twice."""
    nearer = end if progress > 0.5 else start
    return nearer._replace(bones=interpolate_bones(start.bones, end.bones, progress))


def _get_clip_phase(gaze: Gaze) -> float:
    return gaze.phase % 1 if CLIPS[gaze.clip].is_looping else clamp(gaze.phase)


def is_standing(gaze: Gaze) -> bool:
    return _select_stance(gaze) == "attend_stand"


def _select_stance(gaze: Gaze) -> str:
    clip = CLIPS[gaze.clip]
    if gaze.seat_exit:
        return "attend_stand"
    if clip.is_seated or (clip.name in ("sit_down", "lie_down", "sit_out_down") and gaze.phase > 0.5):
        is_on_floor = clip.name in ("doze", "lie_down", "sit_out", "sit_out_down")
        return "attend_floor" if is_on_floor else "attend_sit"
    return "attend_stand"
