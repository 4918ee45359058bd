"""Scores rooms and agents as subjects for the next shot."""

import math
from collections import deque
from collections.abc import Collection

import numpy as np

from synapse2d.city.structures import TREE_CROWN_RADIUS, TREE_HEIGHT
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.session.camera import STREET_SCALE, CameraPose
from synapse2d.session.cinematics.shots import Shot, compose_pose, get_portrait_pose
from synapse2d.session.game_session import GameSession
from synapse2d.swarm.model import PRESENCES

# Lengths and costs are in world units.
_AGENT_SHOT_SCALE = 1.7 * STREET_SCALE
_ROOM_SHOT_SCALES = STREET_SCALE * np.array([0.6, 1, 1, 1, 1.35, 1.35])  # repeated values are more likely

_SLEEP_CLIPS = [CLIP_INDEX["sleep"], CLIP_INDEX["doze"]]
_EMPTY_ROOM_ACTIVITY = 0.01
_ROOM_RADIUS = 9
_SURROUNDINGS_RADIUS = 28
_SURROUNDINGS_WEIGHT = 0.3
_ACTIVITY_EXPONENT = 3
_ROOM_CUTOFF_DISTANCE = 55.0
_ROOM_CUTOFF_EXPONENT = 10
_RECENT_ROOM_COUNT = 24
_RECENT_ROOM_WEIGHT = 1e-3

_FACE_WEIGHTS_BY_DIRECTION = np.array([1, 0.35, 0.3, 0.35, 1, 1.5, 1.5, 1.5])  # 1 to 3 show the back

# The positions of a room shot's subject, from the frame's center, as fractions of its half extents.
_SUBJECT_OFFSETS = np.array([(x, y) for x in (-0.33, 0, 0.33) for y in (-0.25, 0, 0.25)])
# The centers of the foreground and the background, likewise.
_FOREGROUND_Y, _BACKGROUND_Y = -0.9, 0.7
_DEPTH_BAND_RADII = 0.8, 0.35
_FOREGROUND_WEIGHT = 1.5
_BUILDING_TOP_DISTANCE = 24  # from a room's center to the ground position behind the top of its building
_JUNCTION_WEIGHT = 0.4

# On the view plane.
_TREE_FRAME_WIDTH, _TREE_FRAME_HEIGHT = 2.4 * TREE_CROWN_RADIUS, 1.6 * TREE_HEIGHT
_TREE_FRAME_CENTER_HEIGHT = 0.37 * TREE_HEIGHT

_STATIONARY_CLIPS = [
    CLIP_INDEX[name] for name in ("stand", "sit", "read", "vr", "talk", "listen", "watch", "type", "study")
]
_GAZE_CANDIDATE_COUNT = 24
_MAX_NOISE_COST = 4
_UNSUITABLE_COST = 20
_PINNED_BONUS = 12
_FACE_BONUS = 4
_CONNECTED_BONUS = 40  # a disconnected agent looks worried instead of greeting
_CONNECTED_PRESENCES = [PRESENCES.index("online"), PRESENCES.index("working")]
_OCCLUSION_COST = 15
_OCCLUDER_HALF_WIDTH = 1.1
_MIN_OCCLUDER_DEPTH = 0.3
_MAX_OCCLUDER_DEPTH = 3


class ShotSelector:
    def __init__(self, session: GameSession, seed: int, zoom: float = 1.0) -> None:
        self.numpy_rng = np.random.default_rng([seed, 1])
        self._session = session
        self._zoom = zoom
        self._room_centers = np.array([neuron.center for neuron in session.world.city.neurons])
        self._room_weights = np.array(
            [_JUNCTION_WEIGHT if room.kind == "junction" else 1 for room in session.world.city.neurons]
        )
        self._recent_room_indices: deque[int] = deque(maxlen=_RECENT_ROOM_COUNT)

    def select_room_shot(self, current_pose: CameraPose) -> Shot:
        """Sample a room, favoring many awake faces, a short distance and no recent visit."""
        frame = self._session.world.frame
        is_awake = ~np.isin(frame.clip, _SLEEP_CLIPS)
        awake_x, awake_y, _ = frame.before[is_awake].T
        face_weights = _FACE_WEIGHTS_BY_DIRECTION[frame.direction[is_awake]]
        agent_distances = np.abs(self._room_centers[:, None] - (awake_x + 1j * awake_y))
        inside_counts = (agent_distances < _ROOM_RADIUS) @ face_weights
        nearby_counts = (agent_distances < _SURROUNDINGS_RADIUS).sum(1)
        activity = _EMPTY_ROOM_ACTIVITY + inside_counts + _SURROUNDINGS_WEIGHT * nearby_counts
        camera_distances = np.abs(self._room_centers - complex(current_pose.x, current_pose.y))
        self._recent_room_indices.append(int(camera_distances.argmin()))
        attenuation = 1 + (camera_distances / _ROOM_CUTOFF_DISTANCE) ** _ROOM_CUTOFF_EXPONENT
        weights = activity**_ACTIVITY_EXPONENT / attenuation
        weights[list(self._recent_room_indices)] *= _RECENT_ROOM_WEIGHT
        center = self._room_centers[self.numpy_rng.choice(len(weights), p=weights / weights.sum())]
        scale = float(self.numpy_rng.choice(_ROOM_SHOT_SCALES)) * self._zoom
        view_center = self._compose_with_depth(center, scale)
        pose = compose_pose(self._session, view_center.real, view_center.imag, scale)
        return Shot(pose, drift_heading=self.sample_drift_heading())

    def make_tree_shot(self) -> Shot:
        """Frame the tree from its roots to its crown."""
        camera = self._session.camera
        scale = min(camera.height / _TREE_FRAME_HEIGHT, camera.width / _TREE_FRAME_WIDTH)
        pose = compose_pose(self._session, 0, _TREE_FRAME_CENTER_HEIGHT / GROUND_SCALE, scale)
        return Shot(pose, drift_heading=self.sample_drift_heading())

    def make_agent_shot(self, token_id: int) -> Shot | None:
        pose = get_portrait_pose(self._session, token_id, _AGENT_SHOT_SCALE * self._zoom)
        return None if pose is None else Shot(pose, token_id)

    def select_gaze_shot(
        self, current_pose: CameraPose, token_ids: Collection[int] | None = None
    ) -> Shot | None:
        """Select a nearby, stationary and unoccluded agent; from `token_ids`, if it is given."""
        session = self._session
        frame = session.world.frame
        is_suitable = np.isin(frame.clip, _STATIONARY_CLIPS) & (frame.opacity == 1)
        rows = np.flatnonzero(is_suitable if token_ids is None else np.isin(frame.token_ids, list(token_ids)))
        x, y, _ = frame.before.T
        positions = x + 1j * y
        offsets = positions[rows] - complex(current_pose.x, current_pose.y)
        noise = self.numpy_rng.uniform(0, _MAX_NOISE_COST, len(rows))
        costs = np.hypot(offsets.real, offsets.imag * GROUND_SCALE) + noise
        is_pinned = np.isin(frame.token_ids[rows], list(session.pinned_token_ids))
        costs += _UNSUITABLE_COST * ~is_suitable[rows] - _PINNED_BONUS * is_pinned
        costs -= _FACE_BONUS * _FACE_WEIGHTS_BY_DIRECTION[frame.direction[rows]]
        costs -= _CONNECTED_BONUS * np.isin(frame.presence[rows], _CONNECTED_PRESENCES)
        best_indices = costs.argsort()[:_GAZE_CANDIDATE_COUNT]
        rows, costs = rows[best_indices], costs[best_indices]
        if not len(rows):
            return None

        occluders = np.append(positions, [complex(prop.x, prop.y) for prop in session.world.city.props])
        occluder_offsets = positions[rows, None] - occluders
        is_in_front = (occluder_offsets.imag > _MIN_OCCLUDER_DEPTH) & (
            occluder_offsets.imag < _MAX_OCCLUDER_DEPTH
        )
        is_aligned = np.abs(occluder_offsets.real) < _OCCLUDER_HALF_WIDTH
        costs += _OCCLUSION_COST * (is_aligned & is_in_front).any(1)
        token_id = int(frame.token_ids[rows[costs.argmin()]])
        pose = get_portrait_pose(session, token_id, session.gaze_scale)
        return None if pose is None else Shot(pose, token_id, has_gaze=True)

    def sample_drift_heading(self) -> float | None:
        """Return a random heading in radians, or None with reduced motion."""
        if self._session.display_options.reduced_motion:
            return None
        return self.numpy_rng.uniform(0, math.tau)

    def _compose_with_depth(self, subject: complex, scale: float) -> complex:
        """Return the view center near `subject` that best puts other rooms in front of it and behind it."""
        half_width, half_depth = self._session.camera.get_half_extents(scale)
        # The subject stays whole, so a small frame leaves it less room to move.
        max_offsets = np.maximum(0, np.subtract((half_width, half_depth), _ROOM_RADIUS))
        offsets = np.clip(_SUBJECT_OFFSETS * (half_width, half_depth), -max_offsets, max_offsets)
        highest_offset = max(-max_offsets[1], half_depth - _BUILDING_TOP_DISTANCE)
        offsets[:, 1] = np.minimum(offsets[:, 1], highest_offset)
        centers = subject - offsets @ (1, 1j)
        is_other = self._room_centers != subject
        room_offsets = self._room_centers[is_other] - centers[:, None]
        radius_x, radius_y = _DEPTH_BAND_RADII
        weights = self._room_weights[is_other] * np.exp(-((room_offsets.real / half_width / radius_x) ** 2))
        foreground, background = (
            (weights * np.exp(-(((room_offsets.imag / half_depth - y) / radius_y) ** 2))).max(1)
            for y in (_FOREGROUND_Y, _BACKGROUND_Y)
        )
        return complex(centers[(_FOREGROUND_WEIGHT * foreground + background).argmax()])
