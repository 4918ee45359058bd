"""Selects the speech bubbles and glyph bubbles of a tick, and their content."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city import label_images
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.detail_levels import GLYPH_BUBBLE_MIN_SCALE, SPEECH_BUBBLE_MIN_SCALE
from synapse2d.render.city.label_atlas import LabelImageKey
from synapse2d.render.city.sprite_atlas import SpriteAtlas
from synapse2d.render.label_placement import FADE_SECONDS, LAYOUT_INTERVAL_SECONDS

_GLYPH_BUBBLE_BASE_SIZE_PIXELS, _GLYPH_BUBBLE_MAX_SIZE_PIXELS = 13, 38
_GLYPH_BUBBLE_GROWTH_UNITS = 0.28
_GLYPH_BUBBLE_SIZE_STEP_PIXELS = 4  # limits the number of cached sizes


class BubbleCandidate(NamedTuple):
    crowd_row: int
    is_requested: bool  # False while it fades out
    width: int
    height: int
    image_key: LabelImageKey


class BubbleSelector:
    def __init__(self, atlas: SpriteAtlas, crowd: CrowdRenderData) -> None:
        self._atlas = atlas
        self._crowd = crowd

    def list_candidates(self, view: ViewUniform, visible_rows: NDArray[np.intp]) -> list[BubbleCandidate]:
        """Return at most one bubble per agent. While an agent is selected, only that agent speaks."""
        crowd = self._crowd
        session = crowd.session
        scale = view.logical_scale
        if scale < GLYPH_BUBBLE_MIN_SCALE:
            return []
        rows = visible_rows[crowd.is_highlighted[visible_rows]]
        rows_by_token_id = dict(zip(crowd.frame.token_ids[rows].tolist(), rows.tolist(), strict=True))
        gaze = session.selected_gaze
        bubbles = {
            bubble.token_id: bubble
            for bubble in crowd.frame.bubbles
            if bubble.token_id in rows_by_token_id and bubble.token_id not in session.problems.by_token_id
        }

        shows_text = scale >= SPEECH_BUBBLE_MIN_SCALE or session.selection.followed_token_id is not None
        glyph_bubble_size = _compute_glyph_bubble_size(view)
        candidates = []
        for token_id, bubble in bubbles.items():
            if not bubble.start <= session.time < bubble.end + FADE_SECONDS:
                continue
            is_selected = gaze is not None and gaze.token_id == token_id
            if bubble.text and (shows_text or is_selected):
                image_key = LabelImageKey(label_images.render_speech_bubble, (bubble.text, view.pixel_ratio))
                size = label_images.measure_speech_bubble(bubble.text, view.pixel_ratio)
            else:
                image_key = LabelImageKey(self._render_glyph_bubble, (bubble.glyph, glyph_bubble_size))
                size = glyph_bubble_size, glyph_bubble_size
            is_requested = bubble.end - session.time > LAYOUT_INTERVAL_SECONDS and (
                is_selected or gaze is None
            )
            candidates.append(BubbleCandidate(rows_by_token_id[token_id], is_requested, *size, image_key))
        return candidates

    def _render_glyph_bubble(self, glyph_name: str, size: int) -> Image.Image:
        return label_images.render_glyph_bubble(self._atlas.read_glyph_image(glyph_name), size)


def _compute_glyph_bubble_size(view: ViewUniform) -> int:
    logical_size = _GLYPH_BUBBLE_BASE_SIZE_PIXELS + _GLYPH_BUBBLE_GROWTH_UNITS * view.logical_scale
    step_count = round(min(_GLYPH_BUBBLE_MAX_SIZE_PIXELS, logical_size) / _GLYPH_BUBBLE_SIZE_STEP_PIXELS)
    return step_count * round(_GLYPH_BUBBLE_SIZE_STEP_PIXELS * view.pixel_ratio)
