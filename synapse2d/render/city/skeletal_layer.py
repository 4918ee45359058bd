"""Agents that are posed from the rig at run time: gazing agents and the portrait."""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from arcade.gl import Context

from synapse2d.core.easing import smoothstep
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.life.gaze import Gaze
from synapse2d.render.city import sprite_instances as sprites
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.pose_interpolator import PoseInterpolator
from synapse2d.render.city.sprite_atlas import SpriteAtlas
from synapse2d.rig.layers import Layer
from synapse2d.rig.shading import SHELL_GAIN
from synapse2d.rig.sprite_sheet import (
    PIECE_ALPHA,
    PIECE_LAYER,
    PIECE_MATRIX,
    PIECE_REGION,
    PIECE_TRANSFORM,
    PIECE_TRANSLATION,
)
lazy from synapse2d.rig.gaze_animator import GazeAnimator, is_standing

_RIM_LIGHT_COLOR = (0.5, 0.88, 1.0)
_RIM_LIGHT_OPACITY = 0.8
_DIMMING_SECONDS = 0.5
_PORTRAIT_CENTER_HEIGHT_UNITS = 1.5
_PORTRAIT_SIZE_UNITS = 1.45
_MAX_SHARED_POSE_AGE_SECONDS = 0.04


class _SharedPose(NamedTuple):
    """The batch holds the standing pose of this held gaze, which is also the pose of its portrait."""

    gaze: Gaze
    time: float


class SkeletalLayer:
    def __init__(self, ctx: Context, atlas: SpriteAtlas, crowd: CrowdRenderData) -> None:
        self._atlas = atlas
        self._crowd = crowd
        self._batch = sprites.create_sprite_batch(ctx, is_skeletal=True)
        self._interpolator = PoseInterpolator()
        self._rows = np.zeros((0, sprites.COLUMN_COUNT), np.float32)
        self._shared_pose: _SharedPose | None = None
        self._gaze_images, self._portrait_images = _ImageRequest(atlas), _ImageRequest(atlas)

    @cached_property
    def _animator(self) -> GazeAnimator:
        return GazeAnimator()

    def draw_gazing_agent(self, row: int, view: ViewUniform) -> None:
        session = self._crowd.session
        gaze = self._crowd.gazes_by_row[row]
        self._shared_pose = None
        is_held = gaze is session.selected_gaze and session.time > gaze.turn_end_time
        if is_held and session.world.period is None:  # a loop's frame must not depend on earlier frames
            self._rows = self._interpolator.get_rows(session.time, partial(self._build_gaze_rows, row))
            if is_standing(gaze):
                self._shared_pose = _SharedPose(gaze, session.time)
        else:
            self._rows = self._build_gaze_rows(row, session.time)
        self._batch.write_rows(self._rows)
        self._draw_rows(view, self._gaze_images)

    def draw_portrait(self, row: int, width: int, height: int) -> None:
        crowd, pose = self._crowd, self._shared_pose
        time, token_id = crowd.session.time, crowd.frame.token_ids.item(row)
        if pose and pose.gaze.token_id == token_id and abs(time - pose.time) < _MAX_SHARED_POSE_AGE_SECONDS:
            (x, y), size = _get_view_position(pose.gaze, pose.time), crowd.height_scales.item(row)
        else:
            x, y, size = 0, 0, 1
            self._shared_pose = None
            self._rows = self._build_rows(row, self._animator.get_portrait_pieces(token_id, time), (x, y), 1)
            self._batch.write_rows(self._rows)
        scale = min(width, height) / (_PORTRAIT_SIZE_UNITS * size)
        view = ViewUniform(x, y + _PORTRAIT_CENTER_HEIGHT_UNITS * size, scale, 0, width, height)
        self._draw_rows(view, self._portrait_images)

    def _draw_rows(self, view: ViewUniform, images: _ImageRequest) -> None:
        images.update(self._rows, view.scale)
        self._batch.program["detail"] = images.detail
        self._batch.draw(view)

    def _build_gaze_rows(self, row: int, time: float) -> FloatRows:
        crowd, session = self._crowd, self._crowd.session
        gaze = crowd.gazes_by_row[row]
        if (styled_clip := crowd.get_styled_clips(np.array([row])).item()) != gaze.clip:
            gaze = replace(gaze, clip=styled_clip)
        self._animator.period_seconds = session.world.period
        pieces = self._animator.get_pieces(gaze, time, reduced_motion=session.display_options.reduced_motion)
        pieces[:, PIECE_TRANSFORM] *= crowd.height_scales[row]
        rows = self._build_rows(row, pieces, _get_view_position(gaze, time), session.gaze_progress)
        # The room's tint fades out as the gaze begins, so that the agent matches its portrait.
        if tint_weight := 1 - session.gaze_progress:
            lit_color = crowd.get_lit_shell_colors(np.array([row])) * SHELL_GAIN
            rows[:, sprites.SHELL_COLOR] += (lit_color - rows[:, sprites.SHELL_COLOR]) * tint_weight
        if gaze.release_time is not None and session.selection.selected_token_id is not None:
            # The focus has moved to another agent, so this one dims with the rest of the city.
            rows[:, sprites.OCCLUDER_FADE] = smoothstep((time - gaze.release_time) / _DIMMING_SECONDS)
        return rows

    def _build_rows(
        self, row: int, pieces: NDArray[np.float32], position: tuple[float, float], rim_strength: float
    ) -> FloatRows:
        """Return the silhouettes of the rim light, which the shader widens, followed by `pieces`."""
        crowd = self._crowd
        pieces_with_rim = np.concatenate((pieces[pieces[:, PIECE_LAYER] < Layer.EYES], pieces))
        rows = np.zeros((len(pieces_with_rim), sprites.COLUMN_COUNT), np.float32)
        rows[:, sprites.START_POSITION] = pieces_with_rim[:, PIECE_TRANSLATION] + position
        rows[:, sprites.SKELETAL_MATRIX] = pieces_with_rim[:, PIECE_MATRIX]
        rows[:, sprites.SKELETAL_REGION] = self._atlas.first_part_region + pieces_with_rim[:, PIECE_REGION]
        rows[:, sprites.SKELETAL_LAYER] = pieces_with_rim[:, PIECE_LAYER]
        rows[:, sprites.VARIANT_CODE] = crowd.variant_codes[row]
        rows[:, sprites.OPACITY] = pieces_with_rim[:, PIECE_ALPHA]
        rim_rows, body_rows = rows[: -len(pieces)], rows[-len(pieces) :]
        rim_rows[:, sprites.OPACITY] *= _RIM_LIGHT_OPACITY * rim_strength
        rim_rows[:, sprites.COLOR_MODE] = sprites.SILHOUETTE_MODE
        rim_rows[:, sprites.PRIMARY_COLOR] = _RIM_LIGHT_COLOR
        body_rows[:, sprites.COLOR_MODE] = sprites.TINTED_MODE
        body_rows[:, sprites.PRIMARY_COLOR] = crowd.get_presence_colors(row)
        body_rows[:, sprites.ACCENT_COLOR] = crowd.accent_colors[row]
        body_rows[:, sprites.SHELL_COLOR] = crowd.shell_colors[row] * SHELL_GAIN
        return rows


class _ImageRequest:
    """Keeps the images of a pose loaded, and skips the request while they are unchanged."""

    def __init__(self, atlas: SpriteAtlas) -> None:
        self._atlas = atlas
        self._cache_key: object = None
        self.detail = 0.0

    def update(self, rows: FloatRows, scale: float) -> None:
        regions = rows[:, sprites.SKELETAL_REGION]
        variant_code = rows.item(0, sprites.VARIANT_CODE)
        if (cache_key := (regions.tobytes(), variant_code, scale)) != self._cache_key:
            self._cache_key = cache_key
            self.detail = self._atlas.compute_details(scale).item()
            self._atlas.request_regions(
                self, regions, rows[:, sprites.SKELETAL_LAYER], variant_code, self.detail
            )


def _get_view_position(gaze: Gaze, time: float) -> tuple[float, float]:
    x, y, z = gaze.get_position(time)
    return x, y * GROUND_SCALE + z * HEIGHT_SCALE
