"""Keeps labels off each other and off obstacles, with hysteresis that prevents flicker.

Positions are in pixels, with y downward. A layout runs array operations over all labels, and Python code for
at most a few that search for another slot.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]

FADE_SECONDS = 0.2
LAYOUT_INTERVAL_SECONDS = 0.4  # the longest time between two calls of `place_labels`
NO_OWNER = -1
# The rows of a box table, which has a column for each box.
BOX_ROW_COUNT = 6
CENTER, HALF_SIZE, VELOCITY = slice(0, 2), slice(2, 4), slice(4, 6)

_HIDE_LOOKAHEAD_SECONDS = (
    FADE_SECONDS + LAYOUT_INTERVAL_SECONDS
)  # a visible label fades out this long before a collision
_SHOW_LOOKAHEAD_SECONDS = 1.0  # a hidden label appears only if it has no collision for this long
_SHOW_MARGIN_PIXELS = 1.5  # and only with this much clearance
_MIN_HIDDEN_SECONDS = 1.2  # applies to the default priority only
_SEARCH_INTERVAL_SECONDS = 1.0
_MAX_SEARCHES_PER_LAYOUT, _MAX_SEARCHES_IN_FIRST_FRAME = 10, 200
_FIRST_FRAME_PASS_COUNT = 3

# A slot is a position relative to the head. Columns: label widths and head clearances to the right, and
# steps upward. In order of preference.
_SLOTS = np.array(
    [(0, 0, 0), (0.28, 0, 0), (-0.28, 0, 0), (0, 0, 1)]
    + [(side / 2, side, step) for step in (0, 1, -1) for side in (1, -1)]
    + [(0, 0, 2), (0.5, 1, 2), (-0.5, -1, 2), (0, 0, 3), (0.5, 1, -2), (-0.5, -1, -2), (0, 0, 4)]
    + [(side / 2, side, step) for step in (3, -3, -4) for side in (1, -1)],
    np.float32,
).T
_ATTACHED_SLOT_COUNT = 3  # the first slots are directly over the head, and need no leader line
_NEAR_SLOT_COUNT = 8  # a bubble is not worth a longer leader line than these have
_SLOT_INDICES = np.arange(_SLOTS.shape[1])
_HEAD_CLEARANCE_UNITS, _HEAD_CLEARANCE_PIXELS = 0.52, 5
_MIN_STEP_UNITS, _STEP_GAP_PIXELS = 0.28, 3
_MAX_STEP_PIXELS = 24  # applies to tall labels
# The cost of a slot is the sum over its collisions, plus a fraction for its index.
_LOWER_LABEL_COST, _TORSO_COST, _HEAD_COST, _FORBIDDEN_COST = 1.0, 20.0, 100.0, 10_000.0
_COST_PER_SLOT_INDEX = 0.12
_DIMMED_TORSO_COST = 0.15  # during a gaze; less than the cost of any slot with a leader line


class Priority(IntEnum):
    """From BUBBLE up, a blocked label moves to another slot. From PINNED up, it always finds one."""

    DEFAULT = 0
    BUBBLE = 1
    WORKING = 2
    PINNED = 3
    SIGN = 4
    HOVERED = 5
    FOLLOWED = 6
    SELECTED = 7


class Labels(NamedTuple):
    """Each vector field has the shape (2, n). Earlier labels win ties."""

    keys: Indices  # twice the row of the label's agent, plus 1 for a bubble
    anchors: Floats
    velocities: Floats  # in pixels per second
    sizes: Floats
    lifts: Floats  # from the anchor up to the bottom of the label, in its first slot
    priorities: Indices
    is_requested: Mask  # False for a label that only fades out


class Obstacles(NamedTuple):
    boxes: Floats
    owner_rows: Indices  # an agent does not block its own labels; NO_OWNER for any other obstacle


class Placement(NamedTuple):
    is_visible: Mask
    ages: Floats  # seconds since `is_visible` changed
    offsets: Floats  # (2, n): from the anchor to the middle of the label's bottom edge
    is_displaced: Mask  # not directly over the head


class LabelPlacer:
    """Holds the state of each agent's pill and bubble between layouts, indexed by key."""

    def __init__(self) -> None:
        self.token_ids = np.zeros(0, np.int64)
        self.is_visible = np.zeros(0, np.bool_)
        self._ages = np.zeros(0, np.float32)
        self._search_ages = np.zeros(0, np.float32)
        self._slots = np.zeros(0, np.intp)

    def set_token_ids(self, token_ids: NDArray[np.int64]) -> None:
        """Make keys refer to the rows of `token_ids`. An agent that remains keeps its state."""
        if token_ids is self.token_ids:
            return
        _, old_rows, new_rows = np.intersect1d(self.token_ids, token_ids, True, return_indices=True)

        def remap_column[Scalar: np.generic](column: NDArray[Scalar], default: float) -> NDArray[Scalar]:
            remapped = np.full((len(token_ids), 2), default, column.dtype)
            remapped[new_rows] = column.reshape(-1, 2)[old_rows]
            return remapped.ravel()

        self.token_ids = token_ids
        self.is_visible = remap_column(self.is_visible, False)
        self._ages = remap_column(self._ages, _MIN_HIDDEN_SECONDS)
        self._search_ages = remap_column(self._search_ages, _SEARCH_INTERVAL_SECONDS)
        self._slots = remap_column(self._slots, 0)

    def has_drawn_pill(self, rows: Indices) -> Mask:
        """Return whether the pill of each of `rows` is visible or fading out."""
        keys = 2 * rows
        return self.is_visible[keys] | (self._ages[keys] < FADE_SECONDS)

    def place_labels(
        self, elapsed_seconds: float | None, labels: Labels, obstacles: Obstacles, pixels_per_unit: float
    ) -> Placement:
        """`elapsed_seconds` is None for the first frame, in which no label fades in."""
        is_first_frame = elapsed_seconds is None
        if elapsed_seconds:
            # The rounding makes each threshold independent of accumulated floating-point error.
            self._ages = np.minimum(self._ages + elapsed_seconds, _MIN_HIDDEN_SECONDS).round(4)
            self._search_ages = np.minimum(self._search_ages + elapsed_seconds, _MIN_HIDDEN_SECONDS).round(4)
        keys, priorities = labels.keys, labels.priorities
        was_visible, ages = self.is_visible[keys], self._ages[keys]
        was_drawn = was_visible | (ages < FADE_SECONDS)
        layout = _Layout(labels, obstacles, self._slots[keys] * was_drawn, pixels_per_unit)
        previous_slots = layout.slots.copy()
        is_flexible = priorities > Priority.DEFAULT
        is_eligible = labels.is_requested & (was_visible | is_flexible | (ages >= _MIN_HIDDEN_SECONDS))
        is_visible, is_drawn = layout.resolve_collisions(is_eligible, was_visible, was_drawn, is_first_frame)

        is_due = self._search_ages[keys] >= _SEARCH_INTERVAL_SECONDS
        is_urgent = ~is_visible & (was_visible | (priorities >= Priority.HOVERED))
        is_searching = is_flexible & is_eligible & (is_urgent | is_due & (~is_visible | (layout.slots > 0)))
        if len(indices := np.flatnonzero(is_searching)):
            max_count = _MAX_SEARCHES_IN_FIRST_FRAME if is_first_frame else _MAX_SEARCHES_PER_LAYOUT
            indices = indices[np.lexsort((-priorities[indices], ~is_urgent[indices]))[:max_count]]
            self._search_ages[keys[indices]] = 0
            for index in indices.tolist():
                layout.search_slot(index, is_visible, is_drawn)

        has_changed = is_visible != was_visible
        ages = np.where(has_changed, np.maximum(0, FADE_SECONDS - ages), ages)
        stays_opaque = was_visible & (priorities >= Priority.HOVERED)  # in a crowd it would keep blinking
        ages[is_visible & (layout.slots != previous_slots) & ~stays_opaque] = 0
        ages[was_drawn & ~is_drawn] = FADE_SECONDS  # covered by another label, so hidden without a fade
        if is_first_frame:
            ages[:] = _MIN_HIDDEN_SECONDS
        self.is_visible[:] = False
        self.is_visible[keys], self._ages[keys], self._slots[keys] = is_visible, ages, layout.slots
        return Placement(is_visible, ages, layout.offsets, layout.slots >= _ATTACHED_SLOT_COUNT)


class _Layout:
    """The boxes of one layout: the labels in their slots, followed by the obstacles."""

    def __init__(self, labels: Labels, obstacles: Obstacles, slots: Indices, pixels_per_unit: float) -> None:
        self._labels = labels
        self._count = count = len(slots)
        self._head_clearance = _HEAD_CLEARANCE_UNITS * pixels_per_unit + _HEAD_CLEARANCE_PIXELS
        steps = np.minimum(labels.sizes[1], _MAX_STEP_PIXELS) + _STEP_GAP_PIXELS
        self._steps = np.maximum(steps, _MIN_STEP_UNITS * pixels_per_unit)
        self._owner_rows = np.concatenate((labels.keys >> 1, obstacles.owner_rows))
        self._boxes = np.empty((BOX_ROW_COUNT, len(self._owner_rows)), np.float32)
        self._boxes[:, count:] = obstacles.boxes
        self.slots = slots
        self.offsets, self._boxes[:, :count] = self._compute_boxes(slice(None), slots)

    def resolve_collisions(
        self, is_eligible: Mask, was_visible: Mask, was_drawn: Mask, is_first_frame: bool
    ) -> tuple[Mask, Mask]:
        """Return which labels are visible, and which are drawn. The latter include those that fade out."""
        count, priorities = self._count, self._labels.priorities
        is_settled = was_visible | is_first_frame | (priorities >= Priority.PINNED)
        tested = np.flatnonzero(is_eligible | was_drawn)
        boxes = self._boxes[:, tested]
        boxes[HALF_SIZE] += _SHOW_MARGIN_PIXELS * ~is_settled[tested]
        lookaheads = np.where(is_settled[tested], _HIDE_LOOKAHEAD_SECONDS, _SHOW_LOOKAHEAD_SECONDS)
        first, second = _find_collisions(boxes, lookaheads.astype(np.float32), self._boxes)
        first = tested[first]
        is_foreign = self._are_foreign(first, second)
        is_free = is_eligible.copy()
        is_free[first[is_foreign & (second >= count)]] = False

        is_pair = is_foreign & (second < count)
        first, second = first[is_pair], second[is_pair]
        ranks = (2 * priorities + was_drawn) * count - np.arange(count)
        is_outranked = ranks[second] > ranks[first]
        losers, winners = first[is_outranked], second[is_outranked]
        # A new label also waits for one of its own priority or above to fade out.
        is_free[losers[was_drawn[winners] & ~was_drawn[losers]]] = False
        is_visible = is_free
        # An odd number of passes never leaves a collision. More passes free the victims of hidden labels.
        for _ in range(_FIRST_FRAME_PASS_COUNT if is_first_frame else 1):
            beaten = losers[is_visible[winners]]
            is_visible = is_free.copy()
            is_visible[beaten] = False

        is_drawn = is_visible | was_drawn
        is_covering = is_drawn[winners] & ~is_visible[losers] & was_drawn[losers]
        if is_covering.any():
            losers, winners = losers[is_covering], winners[is_covering]
            is_drawn[losers[_compute_pair_overlaps(self._boxes[:, losers], self._boxes[:, winners], 0)]] = (
                False
            )
        return is_visible, is_drawn

    def search_slot(self, index: int, is_visible: Mask, is_drawn: Mask) -> None:
        """Move the label at `index` to its best slot, if that is acceptable. Modifies both masks."""
        count, priorities = self._count, self._labels.priorities
        priority = priorities.item(index)
        offsets, boxes = self._compute_boxes(np.full(len(_SLOT_INDICES), index), _SLOT_INDICES)
        padded_boxes = boxes.copy()
        padded_boxes[HALF_SIZE] += _SHOW_MARGIN_PIXELS * (self.slots[index] != _SLOT_INDICES)
        lookahead = _HIDE_LOOKAHEAD_SECONDS if priority >= Priority.PINNED else _SHOW_LOOKAHEAD_SECONDS
        slots, others = _find_collisions(padded_boxes, np.full(len(_SLOT_INDICES), lookahead), self._boxes)
        label_costs = np.where(priorities < priority, _LOWER_LABEL_COST, _FORBIDDEN_COST) * is_drawn
        obstacle_costs = np.where(self._owner_rows[count:] == NO_OWNER, _FORBIDDEN_COST, _HEAD_COST)
        pair_costs = np.concatenate((label_costs, obstacle_costs))[others] * self._are_foreign(index, others)
        is_below_head = boxes[1, slots] - boxes[3, slots] > self._boxes[1, others]
        torso_cost = _DIMMED_TORSO_COST if priority == Priority.SELECTED else _TORSO_COST
        pair_costs[(pair_costs == _HEAD_COST) & is_below_head] = torso_cost
        costs = np.bincount(slots, pair_costs, len(_SLOT_INDICES)) + _COST_PER_SLOT_INDEX * _SLOT_INDICES
        slot = int(costs[: _NEAR_SLOT_COUNT if priority == Priority.BUBBLE else None].argmin())
        max_cost = _FORBIDDEN_COST if priority >= Priority.PINNED else _TORSO_COST
        if costs[slot] >= max_cost and priority < Priority.HOVERED:
            return
        covered = others[(slots == slot) & (pair_costs > 0) & (others < count)]
        is_visible[covered] = is_drawn[covered] = False
        is_visible[index] = is_drawn[index] = True
        self.slots[index] = slot
        self.offsets[:, index], self._boxes[:, index] = offsets[:, slot], boxes[:, slot]

    def _are_foreign(self, indices: Indices | int, other_indices: Indices) -> Mask:
        """Return which pairs can collide: those of two agents, and an agent's pill and its bubble."""
        is_other_label = (other_indices < self._count) & (other_indices != indices)
        return np.asarray(is_other_label | (self._owner_rows[indices] != self._owner_rows[other_indices]))

    def _compute_boxes(self, indices: Indices | slice, slots: Indices) -> tuple[Floats, Floats]:
        """Return the offsets and the boxes of the labels at `indices`, when they are in `slots`."""
        labels = self._labels
        sizes = labels.sizes[:, indices]
        width_counts, clearance_counts, step_counts = _SLOTS[:, slots]
        offsets = np.empty(sizes.shape, np.float32)
        offsets[0] = width_counts * sizes[0] + clearance_counts * self._head_clearance
        offsets[1] = -labels.lifts[indices] - step_counts * self._steps[indices]
        offsets = offsets.round()
        boxes = np.concatenate(
            (labels.anchors[:, indices] + offsets, sizes / 2, labels.velocities[:, indices])
        )
        boxes[1] -= boxes[3]
        boxes[HALF_SIZE] -= 0.5  # an image has a transparent border
        return offsets, boxes


def _compute_pair_overlaps(boxes: Floats, other_boxes: Floats, lookaheads: Floats | float) -> Mask:
    """Return whether each box overlaps its counterpart, when swept by their relative motion."""
    half_displacements = (boxes[VELOCITY] - other_boxes[VELOCITY]) * (lookaheads / 2)
    distances = np.abs(boxes[CENTER] - other_boxes[CENTER] + half_displacements)
    overlaps_x, overlaps_y = distances < boxes[HALF_SIZE] + other_boxes[HALF_SIZE] + np.abs(
        half_displacements
    )
    return np.asarray(overlaps_x & overlaps_y)


def _find_collisions(boxes: Floats, lookaheads: Floats, other_boxes: Floats) -> tuple[Indices, Indices]:
    """Return the index pairs that overlap within each of `boxes`' `lookaheads`, in seconds."""
    reaches = boxes[HALF_SIZE] + np.abs(boxes[VELOCITY]) * lookaheads
    other_reaches = other_boxes[HALF_SIZE] + np.abs(other_boxes[VELOCITY]) * _SHOW_LOOKAHEAD_SECONDS
    (left, top), (right, bottom) = (boxes[CENTER] - reaches)[..., None], (boxes[CENTER] + reaches)[..., None]
    other_left, other_top = other_boxes[CENTER] - other_reaches
    other_right, other_bottom = other_boxes[CENTER] + other_reaches
    is_near = (left < other_right) & (right > other_left) & (top < other_bottom) & (bottom > other_top)
    indices, other_indices = np.divmod(np.flatnonzero(is_near), other_boxes.shape[1])
    collides = _compute_pair_overlaps(
        boxes.take(indices, 1), other_boxes.take(other_indices, 1), lookaheads[indices]
    )
    return indices[collides], other_indices[collides]
