"""The visual state of a match's bodies: names, colors, expressions and tails. It only reads the match."""

from collections.abc import Mapping, Sequence

import numpy as np

from synapse2d.arena import STEP_SECONDS, Match
from synapse2d.arena.playfield import normalize_vectors
from synapse2d.arena.rules import BASE_SPEED, MAX_MASS
from synapse2d.core.color import Color, unpack_rgb
from synapse2d.core.easing import clamp
from synapse2d.graphics.batch import FloatRows, stack_columns
from synapse2d.life.appearance import get_shell_colors
from synapse2d.render.arena.head_textures import PlayerLook
from synapse2d.render.arena.layout import ArenaLayout

_BOT_COLOR = unpack_rgb(0x8791A6)
_SPAWN_SECONDS = 0.35
_SWALLOW_SECONDS = 0.3
_SWALLOW_BULGE_FRACTION = 0.16
_SHIELDED_OPACITY = 0.7
_BLINK_SECONDS = 0.11
_GAZE_RATE_PER_SECOND = 9
_EXPRESSION_RATE_PER_SECOND = 12
_BOOST_RATE_PER_SECOND = 10
_BASE_STRETCH = 0.03
_BOOST_STRETCH = 0.06
_TAIL_JOINT_COUNT = 24
_STEPS_PER_TAIL_JOINT = 3
_TAIL_VERTEX_FLOATS = 6
_MAX_TAIL_RADIUS = 44
_MIN_TAIL_HALF_WIDTH = 4
_MIN_BOT_TAIL_BOOST = 0.05
_PICK_TOLERANCE = 16  # in layout units


class BodyRenderData:
    def __init__(self, match: Match, player_names: Sequence[str], hats: Mapping[int, str]) -> None:
        body_count = match.body_count
        bot_count = body_count - len(player_names)
        self.match = match
        self.names = [*player_names, *["a bot"] * bot_count]
        self.token_ids = tuple(map(int, match.token_ids))
        self.looks = tuple(PlayerLook(token_id, hats.get(token_id)) for token_id in self.token_ids)
        shell_colors = get_shell_colors(self.token_ids)
        light_colors = shell_colors / shell_colors.max(1, keepdims=True)
        self.colors = np.concatenate([light_colors, np.tile(_BOT_COLOR, (bot_count, 1))])
        self.is_bot = np.arange(body_count) >= len(player_names)
        self.position = match.position.copy()  # interpolated between steps
        self.leader_index: int | None = None
        self._gaze_direction = np.zeros(body_count, complex)
        self._expression = np.zeros((body_count, 2))  # the chasing and fleeing weights
        self._boost_weight = np.zeros(body_count)
        history_length = _TAIL_JOINT_COUNT * _STEPS_PER_TAIL_JOINT
        self._position_history = np.tile(match.position, (history_length, 1))  # newest first

    def get_text_color(self, body_index: int) -> Color:
        """Return the body's color, lightened for legibility."""
        red, green, blue = (0.3 + 0.7 * self.colors[body_index]).tolist()
        return red, green, blue

    def record_step(self) -> None:
        """Call this after each step of the match."""
        match, history = self.match, self._position_history
        history[1:] = history[:-1].copy()
        history[0] = match.position
        has_respawned = match.spawn_time >= match.time
        history[:, has_respawned] = match.position[has_respawned]

        has_target = match.target_index >= 0
        gaze_offset = np.where(
            has_target, match.position[match.target_index] - match.position, match.velocity
        )
        expression = np.stack([match.is_chasing & has_target, match.is_running & has_target], 1)
        self._gaze_direction += (normalize_vectors(gaze_offset) - self._gaze_direction) * (
            _GAZE_RATE_PER_SECOND * STEP_SECONDS
        )
        self._expression += (expression - self._expression) * (_EXPRESSION_RATE_PER_SECOND * STEP_SECONDS)
        self._boost_weight += (match.is_boosting - self._boost_weight) * (
            _BOOST_RATE_PER_SECOND * STEP_SECONDS
        )

        best_index = match.standings()[0]
        leader_score = 0 if self.leader_index is None else match.score[self.leader_index]
        if match.score[best_index] > leader_score:
            self.leader_index = best_index

    def interpolate_positions(self, progress: float) -> None:
        """`progress` is the fraction of the last step, from 0 to 1."""
        previous = self.match.previous_position
        self.position = previous + (self.match.position - previous) * progress

    def pick_player(self, layout: ArenaLayout, x: float, y: float) -> int | None:
        """Return the index of the living player at a position in layout units."""
        match = self.match
        distances = np.abs(self.position - layout.screen_to_field(x, y)) - match.radius
        distances[self.is_bot | ~match.is_alive | match.over] = np.inf
        return int(distances.argmin()) if distances.min() * layout.scale < _PICK_TOLERANCE else None

    def build_body_instances(self, time: float, *, reduced_motion: bool) -> FloatRows:
        """Return rows for arena_body.glsl in order of mass, so that a predator is drawn over its prey."""
        match = self.match
        indices = np.arange(match.body_count)
        position = self.position.copy()
        is_visible = match.is_alive.copy()
        spawn_progress = np.ones(match.body_count)
        if time > _SPAWN_SECONDS:
            spawn_progress = np.clip((time - match.spawn_time) / _SPAWN_SECONDS, 0, 1)
        remaining = 1 - spawn_progress
        # The scale overshoots 1 before it settles.
        spawn_scale = 1 if reduced_motion else np.maximum(0.05, 1 + remaining**2 * (1.7 - 2.7 * remaining))
        radius = match.radius * spawn_scale
        opacity = np.where(match.is_vulnerable, 1.0, _SHIELDED_OPACITY * spawn_progress)
        for event in match.get_events_since(time - _SWALLOW_SECONDS):
            if event.kind == "catch":
                progress = clamp((time - event.time) / _SWALLOW_SECONDS)
                victim_index = event.victim_index
                position[victim_index] = (
                    event.position + (position[event.body_index] - event.position) * progress
                )
                radius[victim_index] = event.radius * (1 - 0.9 * progress)
                opacity[victim_index] = 1 - progress**2
                is_visible[victim_index] = True
                if not reduced_motion:
                    radius[event.body_index] *= 1 + _SWALLOW_BULGE_FRACTION * np.sin(np.pi * progress)
        stretch_factor = 0 if reduced_motion else _BASE_STRETCH + _BOOST_STRETCH * self._boost_weight
        stretch = match.velocity / BASE_SPEED * stretch_factor
        blink_period_seconds = 3.1 + 0.13 * (indices % 9)  # varied, so that bodies do not blink in unison
        is_blinking = (time + 1.37 * indices) % blink_period_seconds < _BLINK_SECONDS
        fullness = np.clip(match.mass / MAX_MASS * 4 - 3, 0, 1)  # the last quarter of the mass range
        rows = stack_columns(
            match.body_count,
            *(position, radius, opacity),
            *(stretch, self._gaze_direction),
            *(self.colors, self.is_bot),
            *(self._expression, ~is_blinking, fullness),
            *(match.boost_charge, indices == self.leader_index, indices),
        )
        return rows[is_visible][match.mass[is_visible].argsort(kind="stable")]

    def build_winner_instance(
        self, body_index: int, position: complex, radius: float, time: float
    ) -> FloatRows:
        """Return one row for arena_body.glsl: an opaque, crowned body that faces the viewer."""
        is_eye_open = time % 3.2 < 3.08
        shape = position, radius, 1
        motion = 0j, 0j
        material = self.colors[[body_index]], 0
        expression = 0.0, 0.0, is_eye_open, 0.0
        indicators = 1, 1, body_index
        return stack_columns(1, *shape, *motion, *material, *expression, *indicators)

    def build_tail_vertices(self) -> FloatRows:
        """Return one strip for arena_tail.glsl. Degenerate triangles separate the tails."""
        match = self.match
        indices = np.flatnonzero(match.is_alive & (~self.is_bot | (self._boost_weight > _MIN_BOT_TAIL_BOOST)))
        joints = (self._position_history[::_STEPS_PER_TAIL_JOINT] + (self.position - match.position)).T[
            indices
        ]
        tail_fraction = np.linspace(0, 1, _TAIL_JOINT_COUNT)
        normals = normalize_vectors(np.gradient(joints, axis=1)) * 1j
        boost = self._boost_weight[indices, None]
        intensity = (0.75 * ~self.is_bot[indices, None] + 1.1 * boost) * (1 - tail_fraction**2)
        base_half_width = np.minimum(match.radius[indices, None], _MAX_TAIL_RADIUS) * (0.75 + 0.2 * boost)
        half_width = base_half_width * (1 - tail_fraction) ** 3 + _MIN_TAIL_HALF_WIDTH
        lateral_offsets = half_width[..., None] * (-1, 1)
        edges = joints[..., None] + normals[..., None] * lateral_offsets
        vertices = np.empty((len(indices), _TAIL_JOINT_COUNT, 2, _TAIL_VERTEX_FLOATS), np.float32)
        vertices[..., 0] = edges.real
        vertices[..., 1] = edges.imag
        vertices[..., 2] = lateral_offsets
        vertices[..., 3:] = (intensity[..., None] * self.colors[indices, None])[:, :, None]
        strips = vertices.reshape(len(indices), 2 * _TAIL_JOINT_COUNT, _TAIL_VERTEX_FLOATS)
        return strips[:, [0, *range(2 * _TAIL_JOINT_COUNT), -1]].reshape(-1, _TAIL_VERTEX_FLOATS)
