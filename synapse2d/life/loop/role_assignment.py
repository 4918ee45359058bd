"""Assigns each agent of a loop a role and a home slot. No home is in a lane, so staying is always valid."""

import math
from collections.abc import Collection, Mapping
from random import Random
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from synapse2d.city.model import HALF_TURN, TOWARD_VIEWER
from synapse2d.life.animation_clips import CLIPS
from synapse2d.life.loop.placements import Anchor, Placement, capture_placements, find_room_indices
from synapse2d.life.loop.schedule import DEFAULT_CLEARANCE, STEP_SECONDS, Schedule, Segment
from synapse2d.life.loop.slots import SlotTable
from synapse2d.life.world import World

# A "followed" agent must walk, a "walker" walks if it can, a "sitter" may leave its slot for visits, and a
# "stationary" agent never moves.
type Role = Literal["followed", "walker", "sitter", "stationary"]

_HOME_SEARCH_RADIUS = 11.0  # world units
_ANCHOR_RADIUS = 3.0  # world units; larger for an agent with no free slot that near
_PORTRAIT_SLOT_KINDS = ("chair", "bench", "vr_pad")
_PORTRAIT_SLOT_CANDIDATE_COUNT = 3
_VIEW_RADIUS = 38.0  # world units, at street scale
_WALKERS_PER_VISIBLE_SLOT = 1 / 8
_RELOCATION_DECAY_SECONDS = 90  # a longer loop needs fewer relocated walkers
_DISTANT_WALKERS_PER_RELOCATION = 8
_WALKERS_PER_CONVERSATION = 12


class LoopRequirements(NamedTuple):
    stationary_token_ids: Collection[int] = ()
    walking_token_ids: Collection[int] = ()  # ignored for an agent that is working or asleep
    view_center: complex | None = None  # overridden by the position of any agent listed above
    # By token ID. If given, they replace those of the world, and each agent starts at or near its own.
    placements: Mapping[int, Placement] | None = None


class RoleAssignment:
    """Fills every row of `schedule`. An agent that is working, asleep or teaching gets no role or home."""

    def __init__(
        self,
        world: World,
        schedule: Schedule,
        slot_table: SlotTable,
        rng: Random,
        requirements: LoopRequirements,
    ) -> None:
        self.home_slots: dict[int, int] = {}  # by row
        self.roles: dict[int, Role] = {}  # by row
        self.anchors: dict[int, Anchor] = {}  # by row; empty without `requirements.placements`
        self._schedule = schedule
        self._slot_table = slot_table
        self._rng = rng
        self._assign_roles(world, requirements)
        if requirements.placements is not None:
            self._assign_anchored_homes(world)
            return
        self._assign_missing_homes()
        subject_token_ids = [*requirements.stationary_token_ids, *requirements.walking_token_ids]
        subject_rows = np.flatnonzero(np.isin(world.frame.token_ids, subject_token_ids)).tolist()
        view_center = self._get_position(subject_rows[-1]) if subject_rows else requirements.view_center
        if view_center is not None:
            self._relocate_walkers_into_view(view_center)
        self._pair_walkers()

    def get_rows(self, role: Role) -> list[int]:
        """Return the rows that have `role` and a home slot."""
        return [row for row in self.home_slots if self.roles[row] == role]

    def _get_position(self, row: int) -> complex:
        return self._schedule.position.item(row, 0)

    def _assign_roles(self, world: World, requirements: LoopRequirements) -> None:
        placements = capture_placements(world)
        if requirements.placements is not None:
            # The world's own slots may be occupied in `requirements.placements`.
            placements = {token_id: replace(item, slot_index=None) for token_id, item in placements.items()}
            placements |= requirements.placements
        for row, token_id in enumerate(world.frame.token_ids.tolist()):
            placement = placements[token_id]
            position, slot_index = np.array([placement.position]), placement.slot_index
            if token_id in requirements.walking_token_ids and not placement.has_assignment:
                self.roles[row] = "followed"
                is_anchored = requirements.placements is not None
                if is_anchored and slot_index is not None and self._slot_table.is_free[slot_index]:
                    self._set_home(row, slot_index)
            elif slot_index is None:
                self.roles[row] = "walker"
            elif placement.is_fixed:
                self._slot_table.is_free[slot_index] = False
                segment = Segment.from_clip(position, placement.direction, CLIPS[placement.clip].name)
                self._schedule.fill_row(row, segment)
                continue
            elif requirements.placements is not None and not self._slot_table.is_free[slot_index]:
                self.roles[row] = "walker"  # on a lookout
            else:
                self.roles[row] = "sitter"
                self._set_home(row, slot_index)
            if token_id in requirements.stationary_token_ids:
                self.roles[row] = "stationary"
            if row not in self.home_slots:  # the fallback if no slot is free
                self._schedule.fill_row(row, Segment.from_clip(position, placement.direction, "stand"))

    def _assign_anchored_homes(self, world: World) -> None:
        """Give each agent without a home one in its own room, or else on an axon, and anchor every agent."""
        city, slot_table = world.city, self._slot_table
        slot_rooms = find_room_indices(city, slot_table.positions)
        positions = self._schedule.position[:, 0].astype(complex)
        agent_rooms = find_room_indices(city, positions)
        room_centers = np.array([room.center for room in city.neurons])
        room_radii = np.array([room.radius for room in city.neurons])
        for row in sorted(self.roles, key=lambda row: self.roles[row] == "walker"):
            position, role = positions.item(row), self.roles[row]
            distances = np.abs(slot_table.positions - position)
            radius = _ANCHOR_RADIUS
            if row not in self.home_slots:
                indices = np.flatnonzero(slot_table.is_free & (slot_rooms == agent_rooms[row]))
                if role == "followed":  # the camera would move with it
                    indices = indices[distances[indices] < radius]
                if role == "stationary" or not len(indices):  # it stands exactly where it is
                    slot_table.is_free[distances < DEFAULT_CLEARANCE] = False
                    self._schedule.direction[row] = TOWARD_VIEWER
                    continue
                nearby = indices[(distances[indices] < radius) & slot_table.is_roadside[indices]].tolist()
                home_slot = self._rng.choice(nearby) if nearby else indices.item(distances[indices].argmin())
                self._set_home(row, home_slot)
                radius = max(radius, distances.item(home_slot) + DEFAULT_CLEARANCE)
            room = city.neurons[(np.abs(room_centers - position) - room_radii).argmin()]
            self.anchors[row] = Anchor(position, radius, room.center, room.radius)

    def _assign_missing_homes(self) -> None:
        for row in sorted(self.roles.keys() - self.home_slots.keys()):
            position = self._get_position(row)
            candidates = self._find_portrait_slots(position) if self.roles[row] == "stationary" else []
            candidates = candidates or self._find_roadside_slots(position, _HOME_SEARCH_RADIUS)
            if candidates:
                self._set_home(row, self._rng.choice(candidates))

    def _find_roadside_slots(self, center: complex, radius: float) -> list[int]:
        indices = self._slot_table.find_free_slots(center, 0, radius)
        return indices[self._slot_table.is_roadside[indices]].tolist()

    def _find_portrait_slots(self, center: complex) -> list[int]:
        """Return the nearest free slots of _PORTRAIT_SLOT_KINDS that face the viewer."""
        slots = self._slot_table.slots
        indices = [
            index
            for index in self._slot_table.find_free_slots(center, 0, np.inf).tolist()
            if slots[index].kind in _PORTRAIT_SLOT_KINDS and slots[index].direction > HALF_TURN
        ]
        indices.sort(key=lambda index: abs(slots[index].position - center))
        return indices[:_PORTRAIT_SLOT_CANDIDATE_COUNT]

    def _set_home(self, row: int, slot_index: int) -> None:
        if row in self.home_slots:
            self._slot_table.is_free[self.home_slots[row]] = True
        self.home_slots[row] = slot_index
        self._slot_table.is_free[slot_index] = False
        self._schedule.fill_row(row, self._slot_table.make_stay_segment(slot_index, 1))

    def _relocate_walkers_into_view(self, view_center: complex) -> None:
        """Move distant walkers' homes into view, to replace the through traffic that a short loop lacks."""
        free_slots = self._find_roadside_slots(view_center, _VIEW_RADIUS)
        walker_rows = self.get_rows("walker")
        distant_rows = [
            row for row in walker_rows if abs(self._get_position(row) - view_center) > _VIEW_RADIUS
        ]
        decay = math.exp(-self._schedule.step_count * STEP_SECONDS / _RELOCATION_DECAY_SECONDS)
        target_count = round(_WALKERS_PER_VISIBLE_SLOT * len(free_slots) * decay)
        visible_count = len(walker_rows) - len(distant_rows)
        max_count = len(distant_rows) // _DISTANT_WALKERS_PER_RELOCATION
        relocation_count = max(0, min(target_count - visible_count, max_count))
        rows = self._rng.sample(distant_rows, relocation_count)
        slot_indices = self._rng.sample(free_slots, relocation_count)
        for row, slot_index in zip(rows, slot_indices, strict=True):
            self._set_home(row, slot_index)

    def _pair_walkers(self) -> None:
        """Convert some walkers to sitters in adjacent roadside slots, where they converse."""
        positions = self._schedule.position
        walker_rows = self.get_rows("walker")
        for row in self._rng.sample(walker_rows, len(walker_rows) // _WALKERS_PER_CONVERSATION):
            partner_slot = self._slot_table.partners.get(self.home_slots[row])
            if (
                self.roles[row] != "walker"
                or partner_slot is None
                or not self._slot_table.is_free[partner_slot]
            ):
                continue
            other_rows = [other for other in walker_rows if other != row and self.roles[other] == "walker"]
            partner_row = other_rows[np.abs(positions[other_rows, 0] - positions[row, 0]).argmin()]
            self._set_home(partner_row, partner_slot)
            self.roles[row] = self.roles[partner_row] = "sitter"
