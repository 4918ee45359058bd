"""The ID pill of each agent, in columns by crowd row. Python code runs only for a pill that has changed."""

import math

import numpy as np

from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city import health_signs, label_images
from synapse2d.render.city.crowd_render_data import DORMANT_PRESENCE, WORKING_PRESENCE, CrowdRenderData
from synapse2d.render.city.label_atlas import LabelAtlas, LabelImageKey
from synapse2d.render.label_placement import Floats, Indices, Priority

_MAX_AGENT_LABEL_LENGTH = 24
# An upper limit of the scale, and the logical font sizes of a quiet and of an emphasized pill.
_FONT_SIZES = (33, 7, 10), (46, 9, 11), (70, 10, 12), (110, 12, 13), (math.inf, 13, 16)
_MIN_WORKING_FONT_SIZE = 9
# A variant is a priority, or one of these.
_DORMANT_VARIANT, _STALE_VARIANT = len(Priority), -1


class PillTable:
    def __init__(self, crowd: CrowdRenderData) -> None:
        self._crowd = crowd
        self._content_key: tuple[object, ...] = ()
        self._pixel_ratio = 1.0
        self._membership_key: tuple[object, ...] = ()

    def invalidate_images(self) -> None:
        self._content_key = ()

    def get_priorities(self) -> Indices:
        """Return the priority of each crowd row's pill."""
        crowd = self._crowd
        session = crowd.session
        key = (
            crowd.frame.token_ids,
            session.pinned_token_ids,
            session.problems.by_token_id,
            session.display_options,
        )
        if not _are_identical(key, self._membership_key):
            self._membership_key = token_ids, pinned_token_ids, problems, _ = key
            self._base_priorities = np.zeros(len(token_ids), np.intp)
            if not session.display_options.has_compact_labels:
                self._base_priorities[np.isin(token_ids, list(pinned_token_ids))] = Priority.PINNED
            self._base_priorities[np.isin(token_ids, list(problems))] = Priority.SIGN
        priorities = np.maximum(
            self._base_priorities, (crowd.frame.presence == WORKING_PRESENCE) * Priority.WORKING
        )
        for priority, token_id in (
            (Priority.FOLLOWED, session.ambient_subject_token_id),
            *enumerate(crowd.active_token_ids, Priority.HOVERED),
        ):
            if (row := session.get_row(token_id)) is not None:
                priorities[row] = priority
        return priorities

    def measure_pills(self, view: ViewUniform, rows: Indices, priorities: Indices) -> Floats:
        """Update the pills of `rows`, and return their widths and heights, with the shape (2, n)."""
        crowd = self._crowd
        session = crowd.session
        font_sizes = next(sizes for sizes in _FONT_SIZES if view.logical_scale < sizes[0])
        key = (
            crowd.frame.token_ids,
            crowd.colors,
            session.roster,
            session.nicknames,
            session.pinned_token_ids,
            session.problems.by_token_id,
            session.display_options,
            font_sizes,
        )
        if not _are_identical(key, self._content_key) or view.pixel_ratio != self._pixel_ratio:
            self._content_key, self._pixel_ratio = key, view.pixel_ratio
            _, self._quiet_font_size, self._font_size = (size * view.pixel_ratio for size in font_sizes)
            self._styles = label_images.create_pill_styles(crowd.colors)
            self._variants = np.full(len(crowd.frame.token_ids), _STALE_VARIANT)
            self._images = np.zeros((len(self._variants), 4), np.float32)  # each row is a CachedImage
            self._pending_keys: dict[int, LabelImageKey] = {}  # by row, until it is first drawn
        is_dormant = (crowd.frame.presence[rows] == DORMANT_PRESENCE) & (priorities == Priority.DEFAULT)
        variants = np.where(is_dormant, _DORMANT_VARIANT, priorities)
        for index in np.flatnonzero(variants != self._variants[rows]).tolist():
            self._update_pill(rows.item(index), variants.item(index))
        return self._images[rows, :2].T

    def get_images(self, rows: Indices, atlas: LabelAtlas) -> Floats:
        """Return the CachedImage of each of `rows`, which must have been measured."""
        for row in rows[self._images[rows, 2] < 0].tolist():
            self._images[row] = atlas.get_image(self._pending_keys.pop(row))
        return self._images[rows]

    def _update_pill(self, row: int, variant: int) -> None:
        crowd = self._crowd
        session = crowd.session
        token_id = crowd.frame.token_ids.item(row)
        text = self._format_text(token_id)
        is_quiet = variant in (Priority.DEFAULT, Priority.WORKING, _DORMANT_VARIANT)
        font_size = round(self._quiet_font_size if is_quiet else self._font_size)
        if variant == Priority.WORKING:
            font_size = max(font_size, round(_MIN_WORKING_FONT_SIZE * self._pixel_ratio))
        if health := session.problems.by_token_id.get(token_id):
            sign = health_signs.create_sign(health, text, session.roster.at, crowd.colors)
            if session.display_options.has_compact_labels:
                sign = health_signs.compact_sign(sign, has_name=variant >= Priority.HOVERED)
            key = LabelImageKey(health_signs.render_sign, (sign, font_size))
            size = health_signs.measure_sign(sign, font_size)
        else:
            style = self._select_style(token_id, variant)
            if style.is_quiet:
                text = text.removeprefix("#")
            key = LabelImageKey(label_images.render_pill, (text, font_size, style))
            size = label_images.measure_pill(text, font_size, style)
        self._variants[row] = variant
        self._images[row] = *size, -1, -1
        self._pending_keys[row] = key

    def _select_style(self, token_id: int, variant: int) -> label_images.PillStyle:
        styles = self._styles
        if variant == _DORMANT_VARIANT:
            return styles.dormant
        if variant == Priority.DEFAULT:
            return styles.default
        if variant == Priority.WORKING:
            return styles.working
        return styles.pinned if token_id in self._crowd.session.pinned_token_ids else styles.active

    def _format_text(self, token_id: int) -> str:
        session = self._crowd.session
        agent = session.roster.agents.get(token_id)
        label_mode = session.display_options.label_mode
        if agent is None or not agent.agent_id or label_mode == "token":
            text = f"seat:{token_id}"
        elif label_mode == "agent":
            text = agent.label[:_MAX_AGENT_LABEL_LENGTH]
        else:
            text = f"{agent.label[:_MAX_AGENT_LABEL_LENGTH]} seat:{token_id}"
        return f"{session.nicknames[token_id]} {text}" if token_id in session.nicknames else text


def _are_identical(values: tuple[object, ...], other_values: tuple[object, ...]) -> bool:
    return list(map(id, values)) == list(map(id, other_values))
