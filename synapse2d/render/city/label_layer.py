"""Lays out and draws ID pills, speech bubbles, captions and the badge that names the data source."""

import logging
import math

import numpy as np
lazy from arcade.gl import Context

from synapse2d.graphics.batch import Batch, FloatRows
from synapse2d.graphics.glyph_atlas import AtlasFullError
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.render.city import label_images
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.detail_levels import PILL_MIN_SCALE, WORKING_PILL_MIN_SCALE
from synapse2d.render.city.label_anchors import compute_head_anchors
from synapse2d.render.city.label_atlas import LabelAtlas, LabelImageKey
from synapse2d.render.city.label_bubbles import BubbleSelector
from synapse2d.render.city.label_captions import build_caption_rows, list_caption_boxes
from synapse2d.render.city.label_obstacles import build_obstacles
from synapse2d.render.city.label_pills import PillTable
from synapse2d.render.city.label_rows import (
    ANCHOR,
    ATTRIBUTES,
    BOTTOM,
    COLUMN_COUNT,
    HEIGHT,
    IMAGE,
    IS_DIMMED,
    IS_LINE,
    IS_SCREEN_FIXED,
    LEFT,
    OPAQUE_TIME,
    TRANSPARENT_TIME,
    WIDTH,
    LabelRows,
)
from synapse2d.render.city.sprite_atlas import SpriteAtlas
from synapse2d.render.label_placement import (
    FADE_SECONDS,
    LAYOUT_INTERVAL_SECONDS,
    Floats,
    Indices,
    LabelPlacer,
    Labels,
    Mask,
    Placement,
    Priority,
)

logger = logging.getLogger(__name__)

_INITIAL_ATLAS_SIZE_TEXELS = 1024, 640
_CULLING_OFFSET_UNITS, _CULLING_MARGIN_UNITS = 1.2, 0.6  # the offset converts from heads to feet
_MIN_LABELED_OPACITY = 0.5
_MAX_ELAPSED_SECONDS = 1.0
_MAX_LOG_ZOOM_CHANGE = 0.08
_MAX_PAN_FRACTION = 0.15  # of the viewport's height
_TAIL_HEIGHT_PIXELS = 6
_ORIGIN_FONT_SIZE_PIXELS = 13
_ORIGIN_INSET_PIXELS = 14
_SCREEN_TOP_LEFT_ANCHOR = -1, 1, -1, 1
_NO_ROWS = np.zeros((0, COLUMN_COUNT), np.float32)


class LabelLayer:
    def __init__(self, ctx: Context, sprite_atlas: SpriteAtlas, crowd: CrowdRenderData) -> None:
        self._ctx = ctx
        self._crowd = crowd
        self._pills = PillTable(crowd)
        self._bubble_selector = BubbleSelector(sprite_atlas, crowd)
        self.placer = LabelPlacer()
        self.batch = Batch(ctx, "label", ATTRIBUTES)
        self._create_atlas(_INITIAL_ATLAS_SIZE_TEXELS)
        self._layout: LabelRows | None = None
        self._layout_key: tuple[object, ...] = ()
        self._layout_center = 0.0, 0.0
        self._last_layout_time: float | None = None

    def rebuild(self, view: ViewUniform) -> None:
        """Lay the labels out a few times a second. In the other ticks they only follow their agents."""
        if (
            self._layout is None
            or self._is_layout_due(view)
            or not self._layout.follow_agents(self._crowd, view)
        ):
            self._layout = self._create_layout(view)
        self.batch.write_rows(self._layout.rows)

    def rebuild_without_fades(self, view: ViewUniform) -> None:
        """Lay the labels out as in a first frame, for a view whose game time does not advance."""
        self.placer = LabelPlacer()
        self._layout = self._last_layout_time = None
        self.rebuild(view)

    def draw(self, view: ViewUniform) -> None:
        self._atlas.texture.use(0)
        self.batch.draw(view)

    def _get_layout_key(self, view: ViewUniform) -> tuple[object, ...]:
        """Return the values whose change requires a layout at once. A loop's keys repeat with its period."""
        session = self._crowd.session
        tick = round(self._crowd.frame.start / TICK_SECONDS)
        if session.world.period:
            tick %= round(session.world.period / TICK_SECONDS)
        return (
            tick // (round(LAYOUT_INTERVAL_SECONDS / TICK_SECONDS) * self._crowd.frame.tick_count),
            round(math.log(view.scale) / _MAX_LOG_ZOOM_CHANGE),
            view.width,
            view.height,
            self._crowd.active_token_ids,
            session.hud_layout.shows_origin,
            session.display_options,
            session.captions,
            id(session.selection.highlighted_token_ids),
        )

    def _is_layout_due(self, view: ViewUniform) -> bool:
        x, y = self._layout_center
        has_cut = math.hypot(view.x - x, view.y - y) * view.scale > _MAX_PAN_FRACTION * view.height
        has_new_rows = self.placer.token_ids is not self._crowd.frame.token_ids
        return has_cut or has_new_rows or self._get_layout_key(view) != self._layout_key

    def _create_layout(self, view: ViewUniform) -> LabelRows:
        self._layout_key, self._layout_center = self._get_layout_key(view), (view.x, view.y)
        has_failed = False
        while True:
            try:
                return self._build_rows(view)
            except AtlasFullError:
                self._atlas.clear()
                self._pills.invalidate_images()
                if has_failed:  # the labels of one frame do not fit, as at a high pixel ratio
                    width, height = self._atlas.texture.size
                    self._create_atlas((width * 3 // 2, height * 3 // 2))
                    logger.debug("Enlarged the label atlas to %dx%d texels", *self._atlas.texture.size)
                has_failed = True

    def _create_atlas(self, size: tuple[int, int]) -> None:
        self._atlas = LabelAtlas(self._ctx, size)
        self.batch.program["atlas_size"] = size

    def _build_rows(self, view: ViewUniform) -> LabelRows:
        crowd = self._crowd
        self.placer.set_token_ids(crowd.frame.token_ids)
        elapsed_seconds = self._advance_layout_time()
        origin_rows = fixed_rows = self._build_origin_rows(view)
        badge_sizes = origin_rows[:, [WIDTH, HEIGHT]] + origin_rows[:, [LEFT]]
        fixed_boxes: list[tuple[float, ...]] = [(0, 0, *size) for size in badge_sizes.tolist()]
        if crowd.session.captions:
            caption_rows = build_caption_rows(crowd.session, view, self._atlas)
            fixed_rows = np.concatenate((origin_rows, caption_rows))
            fixed_boxes += list_caption_boxes(caption_rows, view)
        all_priorities = self._pills.get_priorities()
        visible_rows = self._find_visible_rows(view, all_priorities)
        pill_rows, is_pill_requested = self._select_pills(view, visible_rows, all_priorities)
        bubbles = self._bubble_selector.list_candidates(view, visible_rows)
        if not len(pill_rows) and not bubbles:
            self.placer.is_visible[:] = False
            return LabelRows(fixed_rows, pill_rows, 0, crowd.frame.start)

        pill_count = len(pill_rows)
        pill_sizes = self._pills.measure_pills(view, pill_rows, all_priorities[pill_rows])
        bubble_table = np.array([bubble[:-1] for bubble in bubbles], np.intp).reshape(-1, 4).T
        bubble_rows, bubble_requests = bubble_table[:2]
        # A bubble is stacked on the position of the speaker's pill.
        tail_height = round(_TAIL_HEIGHT_PIXELS * view.pixel_ratio)
        pill_heights = np.zeros(len(all_priorities), np.float32)
        pill_heights[pill_rows] = pill_sizes[1]
        crowd_rows = np.concatenate((pill_rows, bubble_rows))
        is_bubble = np.arange(len(crowd_rows)) >= pill_count
        heads = compute_head_anchors(crowd, visible_rows, view)
        head_indices = np.searchsorted(visible_rows, crowd_rows)
        priorities = all_priorities[crowd_rows]
        is_selected = priorities == Priority.SELECTED
        labels = Labels(
            keys=2 * crowd_rows + is_bubble,
            anchors=heads.screen_positions[:, head_indices],
            velocities=heads.screen_velocities[:, head_indices],
            sizes=np.concatenate((pill_sizes, bubble_table[2:]), 1, dtype=np.float32),
            lifts=is_bubble * (pill_heights[crowd_rows] + tail_height),
            priorities=np.where(
                is_bubble, np.where(is_selected, Priority.FOLLOWED, Priority.BUBBLE), priorities
            ),
            is_requested=np.concatenate((is_pill_requested, bubble_requests > 0)),
        )
        obstacles = build_obstacles(crowd.session, view, visible_rows, heads, fixed_boxes)
        placement = self.placer.place_labels(elapsed_seconds, labels, obstacles, view.scale)

        drawn = np.flatnonzero(placement.is_visible | (placement.ages < FADE_SECONDS))
        drawn_pill_count = int(np.searchsorted(drawn, pill_count))
        rows = self._build_label_rows(view, labels, placement, heads.tick_positions[head_indices])[drawn]
        is_dimmed = all_priorities < Priority.HOVERED
        is_dimmed[list(crowd.gazes_by_row)] = False  # a goodbye outlasts the selection
        rows[:, IS_DIMMED] = is_dimmed[crowd_rows[drawn]]
        rows[:drawn_pill_count, IMAGE] = self._pills.get_images(
            pill_rows[drawn[:drawn_pill_count]], self._atlas
        )
        for row, index in enumerate(drawn[drawn_pill_count:].tolist(), drawn_pill_count):
            rows[row, IMAGE] = self._atlas.get_image(bubbles[index - pill_count].image_key)
        is_displaced = placement.is_displaced[drawn]
        line_rows = self._build_line_rows(view, rows[is_displaced])
        has_tail = is_bubble[drawn] & ~is_displaced
        tail_rows = self._build_tail_rows(rows[has_tail], tail_height)
        owner_rows = crowd_rows[drawn]
        return LabelRows(
            np.concatenate((line_rows, tail_rows, rows, fixed_rows)),
            np.concatenate((owner_rows[is_displaced], owner_rows[has_tail], owner_rows)),
            len(rows),
            crowd.frame.start,
        )

    def _find_visible_rows(self, view: ViewUniform, priorities: Indices) -> Indices:
        """Return the agents on the screen, in ascending order. In a far view, only those with a label."""
        crowd = self._crowd
        bounds = ViewBounds.from_view(view)._replace(y=view.y - _CULLING_OFFSET_UNITS)
        rows = bounds.find_points_inside(crowd.end_positions, _CULLING_MARGIN_UNITS)
        is_marked = priorities[rows] >= Priority.PINNED
        if view.logical_scale < WORKING_PILL_MIN_SCALE:
            return rows[is_marked | self.placer.has_drawn_pill(rows)]
        is_opaque = (crowd.frame.opacity[rows] > _MIN_LABELED_OPACITY) | is_marked & crowd.frame.is_streak[
            rows
        ]
        return rows[is_opaque & (crowd.occluder_fades[rows] < _MIN_LABELED_OPACITY)]

    def _select_pills(
        self, view: ViewUniform, rows: Indices, all_priorities: Indices
    ) -> tuple[Indices, Mask]:
        """Return the rows that have a pill, nearest to the center first, and which of them are requested."""
        crowd = self._crowd
        session = crowd.session
        max_count = session.display_options.max_label_count
        min_priority = Priority.PINNED
        if view.logical_scale >= PILL_MIN_SCALE and not session.is_ambient:
            min_priority = Priority.DEFAULT
        elif view.logical_scale >= WORKING_PILL_MIN_SCALE:
            min_priority = Priority.WORKING
        x, y = crowd.end_positions[rows].T
        rows = rows[np.hypot(x - view.x, y - view.y).argsort()]
        priorities = all_priorities[rows]
        is_marked = priorities >= Priority.PINNED
        is_requested = (priorities >= min_priority) & crowd.is_highlighted[rows] & ~is_marked
        is_requested &= is_requested.cumsum() <= max_count
        is_requested |= is_marked & bool(max_count)
        is_kept = is_requested | self.placer.has_drawn_pill(rows)
        return rows[is_kept], is_requested[is_kept]

    def _advance_layout_time(self) -> float | None:
        """Return the seconds since the previous layout, or None if there was none."""
        time = self._crowd.session.time
        previous_time, self._last_layout_time = self._last_layout_time, time
        return None if previous_time is None else min(_MAX_ELAPSED_SECONDS, abs(time - previous_time))

    def _build_label_rows(
        self, view: ViewUniform, labels: Labels, placement: Placement, tick_positions: Floats
    ) -> FloatRows:
        fade_start_times = view.tick_elapsed_seconds - placement.ages
        rows = np.zeros((len(tick_positions), COLUMN_COUNT), np.float32)
        rows[:, ANCHOR] = tick_positions
        rows[:, LEFT] = placement.offsets[0] - labels.sizes[0] / 2
        rows[:, BOTTOM] = -placement.offsets[1]
        rows[:, TRANSPARENT_TIME] = fade_start_times + FADE_SECONDS * ~placement.is_visible
        rows[:, OPAQUE_TIME] = fade_start_times + FADE_SECONDS * placement.is_visible
        return rows

    def _build_line_rows(self, view: ViewUniform, rows: FloatRows) -> FloatRows:
        """Convert the `rows` of displaced labels to leader lines, which end just inside each label."""
        if len(rows):
            corners, sizes = rows[:, LEFT : BOTTOM + 1], rows[:, WIDTH : HEIGHT + 1]
            inset = np.minimum(sizes[:, 1:] / 2, 4 * view.pixel_ratio)
            corners[:] = np.clip(0, corners + inset, corners + sizes - inset)
            key = LabelImageKey(label_images.render_leader_line, (round(view.pixel_ratio),))
            rows[:, IMAGE] = self._atlas.get_image(key)
            rows[:, IS_LINE] = True
        return rows

    def _build_tail_rows(self, rows: FloatRows, tail_height: int) -> FloatRows:
        """Convert the `rows` of bubbles to their tails."""
        if len(rows):
            rows[:, IMAGE] = self._atlas.get_image(
                LabelImageKey(label_images.render_bubble_tail, (tail_height,))
            )
            rows[:, LEFT] = -tail_height
            rows[:, BOTTOM] -= tail_height - 1
        return rows

    def _build_origin_rows(self, view: ViewUniform) -> FloatRows:
        """Return the badge that names the data source, unless the HUD shows it or the source has none."""
        crowd = self._crowd
        if crowd.session.hud_layout.shows_origin or not (text := crowd.session.feed.origin.mark):
            return _NO_ROWS
        font_size = round(_ORIGIN_FONT_SIZE_PIXELS * view.pixel_ratio)
        style = label_images.create_marked_style(crowd.colors.gold, crowd.colors.white)
        image = self._atlas.get_image(LabelImageKey(label_images.render_pill, (text, font_size, style)))
        inset = round(_ORIGIN_INSET_PIXELS * view.pixel_ratio)
        rows = np.zeros((1, COLUMN_COUNT), np.float32)
        rows[:, ANCHOR] = _SCREEN_TOP_LEFT_ANCHOR
        rows[:, LEFT] = inset
        rows[:, BOTTOM] = -inset - image.height
        rows[:, IMAGE] = image
        rows[:, TRANSPARENT_TIME] = -1  # the fade-in ended before this tick
        rows[:, IS_SCREEN_FIXED] = True
        return rows
