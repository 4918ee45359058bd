"""The simulation's public interface and the order of operations within a tick."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import City
from synapse2d.core.easing import clamp
from synapse2d.life.active_effects import to_points_3d
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.behavior import conversations, reactions, routines
from synapse2d.life.behavior.assignments import WORK_ASSIGNMENTS
from synapse2d.life.behavior.conversation_matching import match_roadside_pairs
from synapse2d.life.character import Character
from synapse2d.life.crowd_arrays import RIDE
from synapse2d.life.event_effects import EventEffects
from synapse2d.life.frame import TICK_SECONDS, Frame, seconds_to_ticks
from synapse2d.life.gaze import Gaze
from synapse2d.life.movement.collision import CollisionSolver
from synapse2d.life.movement.steering import NEIGHBOR_SEARCH_INTERVAL_TICKS, STEP_SECONDS, Steering
from synapse2d.life.movement.visit_history import SAMPLE_INTERVAL_TICKS
from synapse2d.life.roster_sync import RosterSynchronizer
from synapse2d.life.seat_exit import find_seat_exit
from synapse2d.life.slot_allocator import VACANT
from synapse2d.life.state import SimulationState
from synapse2d.swarm.model import Roster, Update
from synapse2d.swarm.report_model import HealthState

# Offsets within their intervals, which spread the periodic tasks over different ticks.
_NEIGHBOR_SEARCH_TICK_OFFSET = 5
_GREETING_TICK_OFFSET = 1
_ROADSIDE_MATCH_TICK_OFFSET = 3
_VISIT_SAMPLE_TICK_OFFSET = 3


class World:
    """A deterministic simulation: the same city, seed and updates produce the same frames."""

    period: float | None = None  # in seconds; only a LoopWorld has one
    frame: Frame

    def __init__(self, city: City, roster: Roster, *, seed: int = 0) -> None:
        self.city = city
        self.roster = roster
        self.gazes: dict[int, Gaze] = {}  # by token ID
        self.state = SimulationState[Character](city, seed)
        self._collision_solver = CollisionSolver(STEP_SECONDS)
        self._is_suspended = False
        self._create_population(fade_in=False)
        self._run_tick()

    def step(self) -> None:
        self.state.tick += 1
        if self._is_suspended:
            self.frame = replace(self.frame, start=self.state.time)
        else:
            self._run_tick()

    def suspend(self) -> None:
        """Advance only the time and the roster, at almost no cost, until `resume`."""
        self._is_suspended = True

    def resume(self) -> None:
        """Fill the city again, in the middle of its activities, from the current roster."""
        self._is_suspended = False
        self._replace_population(fade_in=False)
        self._run_tick()

    def apply(self, update: Update) -> None:
        """Apply a new roster. Its changes take effect over the following ticks."""
        self.roster = update.roster
        if self._is_suspended:
            return
        if update.fresh_start:
            self._replace_population(fade_in=True)
            return
        spawn_delays = {change.token_id: change.delay for change in update.changes if change.kind == "joined"}
        self._synchronizer.apply_roster(update.roster, spawn_delays)
        for change in update.changes:
            if change.kind not in ("joined", "left"):
                self._event_effects.queue_event(change)

    def set_health_states(self, health_states: Mapping[int, HealthState]) -> None:
        """Give each seat of `health_states` the pose of its problem, and release all the others."""
        self._synchronizer.apply_health_states(health_states)

    def start_gaze(self, token_id: int, time: float, *, is_pinned: bool = False) -> Gaze:
        """Freeze a character's routine while it looks at the player, and release every other gaze."""
        self.release_gazes(time)
        crowd, character, frame = self.state.crowd, self.state.characters[token_id], self.frame
        row = character.row
        if not character.has_spawned:
            self._advance_routine(character)
        if character.is_airborne:
            character.skip_to_landing()
        rest_position = tuple(to_points_3d(crowd.position[row : row + 1], crowd.z[row])[0].tolist())
        start_position = rest_position
        # A character that was added since the last tick has no row in the frame.
        frame_row = next(iter(np.flatnonzero(frame.token_ids == token_id).tolist()), None)
        if frame_row is not None and (frame.opacity[frame_row] or frame.is_streak[frame_row]):
            before, after = frame.before[frame_row], frame.after[frame_row]
            progress = clamp((time - frame.start) / TICK_SECONDS, 0, frame.tick_count)
            start_position = tuple((before + (after - before) * progress).tolist())
        gaze = Gaze(
            token_id,
            time,
            start_position,
            rest_position,
            direction=crowd.direction.item(row),
            clip=crowd.clip.item(row),
            phase=crowd.phase.item(row),
            is_pinned=is_pinned,
            seat_exit=find_seat_exit(self.city, rest_position),
        )
        self.gazes[token_id] = gaze
        crowd.is_frozen[row] = True
        character.hide_bubble()
        if frame_row is not None:
            self.frame = frame.apply_gaze(frame_row, gaze)
        return gaze

    def release_gazes(self, time: float) -> None:
        for gaze in self.gazes.values():
            if gaze.release_time is None:
                gaze.release_time = time

    def get_activity(self, token_id: int) -> str:
        """Return a key of ACTIVITIES."""
        return self.state.characters[token_id].activity

    def describe(self, token_id: int) -> str:
        """Return the display text for a character's activity and location."""
        state = self.state
        character = state.characters.get(token_id)
        if not character or character.active_assignment == "leave":
            return "Leaving the city"
        if character.phase == "enter" and character.activity == "roam":
            return "Arriving in the city"
        spec = ACTIVITIES[character.activity]
        position, zone = character.location.position, character.location.zone
        is_en_route = character.phase in ("travel", "approach")
        label = spec.travel_label if is_en_route else spec.label
        if state.crowd.is_roaming[character.row]:
            position, zone = character.position, state.crowd.zone.item(character.row)
        elif character.active_assignment == character.activity == "rest":
            label = "Going to sleep" if is_en_route else "Sleeping"
        elif character.conversation and len(character.conversation.members) == 2:
            partner = next(member for member in character.conversation.members if member is not character)
            label += f" with {partner.agent.label}"
        room = self.city.neurons[state.routes.find_nearest_neuron(position, zone)]
        return f"{label} {'in' if zone >= 0 else 'near'} {room.name}"

    def has_pending_work(self, token_id: int) -> bool:
        """Return whether a gaze is delaying a work assignment."""
        character = self.state.characters.get(token_id)
        if not character or token_id not in self.gazes:
            return False
        return (
            character.assignment in WORK_ASSIGNMENTS and character.assignment != character.active_assignment
        )

    def get_arcade_players(self) -> list[int]:
        """Return the token IDs of the characters that occupy an arcade slot."""
        allocator = self.state.slot_allocator
        slot_indices = [index for venue in allocator.venues["play"].values() for index in venue.slot_indices]
        rows = sorted(set(allocator.occupant_rows[slot_indices].tolist()) - {VACANT})
        return [
            character.agent.token_id
            for character in map(self.state.characters_by_row.__getitem__, rows)
            if character.activity == "play" and character.is_in_slot
        ]

    def queue_cheer(self, token_id: int) -> None:
        self._event_effects.queue_cheer(token_id)

    def count_room_occupants(self) -> Counter[int]:
        """Return the number of reserved slots, by neuron index."""
        slot_indices = np.flatnonzero(self.state.slot_allocator.occupant_rows != VACANT).tolist()
        return Counter(self.city.slots[index].zone for index in slot_indices)

    def _replace_population(self, *, fade_in: bool) -> None:
        for character in self.state.characters.values():
            character.discard_routine()
        self.state.clear_population()
        self.gazes.clear()
        self._create_population(fade_in=fade_in)

    def _create_population(self, *, fade_in: bool) -> None:
        self._synchronizer = RosterSynchronizer(self.state)
        self._event_effects = EventEffects(self.state)
        self._event_effects.light_initial_buds(self.roster)
        self._greetings = reactions.GreetingTracker(self.state)
        self._steering = Steering(self.state.crowd, self._collision_solver)
        self._synchronizer.populate_world(self.roster, fade_in=fade_in)

    def _run_tick(self) -> None:
        state, crowd, steering = self.state, self.state.crowd, self._steering
        self._update_gazes()
        self._event_effects.step()
        self._synchronizer.process_reassignments()
        self._react_to_contacts()
        self._update_conversations()
        for row in ((crowd.wake_tick <= state.tick) & ~crowd.is_frozen).nonzero()[0].tolist():
            self._advance_routine(state.characters_by_row[row])
        if self._synchronizer.has_membership_changed:
            self._synchronizer.has_membership_changed = False
            self._sort_rows_by_token_id()
        start_positions = self._get_foot_positions()
        if state.tick % NEIGHBOR_SEARCH_INTERVAL_TICKS == _NEIGHBOR_SEARCH_TICK_OFFSET:
            steering.update_neighbor_pairs()
        elif state.tick % NEIGHBOR_SEARCH_INTERVAL_TICKS == _GREETING_TICK_OFFSET:
            self._greetings.process_neighbor_pairs(*steering.neighbor_pairs)
        if state.tick % SAMPLE_INTERVAL_TICKS == _VISIT_SAMPLE_TICK_OFFSET:
            state.visit_history.record_positions(crowd.position)
        steering.step(state.tick)
        crowd.advance_motion(state.tick)
        state.effects.remove_expired(state.time)
        self.frame = self._build_frame(start_positions)
        for token_id, gaze in self.gazes.items():
            if gaze.seat_exit:
                self.frame = self.frame.apply_gaze(int(self.frame.token_ids.searchsorted(token_id)), gaze)
        crowd.advance_clips()

    def _update_gazes(self) -> None:
        """Delay the routine and the conversation of each frozen character by one tick, or unfreeze it."""
        crowd = self.state.crowd
        for token_id, gaze in list(self.gazes.items()):
            character = self.state.characters[token_id]
            if gaze.is_over(self.state.time):
                del self.gazes[token_id]
                crowd.is_frozen[character.row] = False
                if character.conversation:
                    conversations.update_member_clips(character.conversation)
            else:
                crowd.wake_tick[character.row] += 1
                if character.conversation:
                    conversations.pause_conversation(character.conversation)

    def _react_to_contacts(self) -> None:
        characters_by_row = self.state.characters_by_row
        for row in self._steering.collided_rows.tolist():
            if character := characters_by_row.get(row):
                reactions.react_to_collision(character)
        for row in self._steering.blocked_rows.tolist():
            if character := characters_by_row.get(row):
                reactions.react_to_blocked_path(character)

    def _update_conversations(self) -> None:
        state = self.state
        for conversation in list(state.conversations.values()):
            if conversation.next_turn_tick <= state.tick:
                conversations.advance_conversation(state, conversation)
        if state.tick % NEIGHBOR_SEARCH_INTERVAL_TICKS != _ROADSIDE_MATCH_TICK_OFFSET or not self.city.axons:
            return
        for first, second, slot_index in match_roadside_pairs(state):
            seconds = state.rng.uniform(*ACTIVITIES["chat"].duration_range_seconds)
            for character, partner in ((first, second), (second, first)):
                meeting = routines.meet_at_roadside(character, partner, ~slot_index, seconds)
                character.start_routine(routines.run_activity_loop(character, meeting))

    def _advance_routine(self, character: Character) -> None:
        wait_seconds = next(character.routine, None)
        if wait_seconds is None:
            self._synchronizer.remove_character(character)
        else:
            self.state.crowd.wake_tick[character.row] = self.state.tick + seconds_to_ticks(wait_seconds)

    def _sort_rows_by_token_id(self) -> None:
        token_ids = self.state.crowd.token_id
        rows = np.flatnonzero(token_ids >= 0)
        self._sorted_rows = rows[np.argsort(token_ids[rows])]
        self._sorted_token_ids = token_ids[self._sorted_rows]

    def _get_foot_positions(self) -> NDArray[np.float32]:
        crowd = self.state.crowd
        return to_points_3d(crowd.position[self._sorted_rows], crowd.z[self._sorted_rows])

    def _build_frame(self, start_positions: NDArray[np.float32]) -> Frame:
        state, crowd, rows = self.state, self.state.crowd, self._sorted_rows
        is_active = ~crowd.is_frozen
        is_waving = (crowd.wave_end_tick > state.tick) & (crowd.clip == CLIP_INDEX["walk"]) & is_active
        return Frame(
            start=state.time,
            token_ids=self._sorted_token_ids,
            presence=crowd.presence[rows],
            before=start_positions,
            after=self._get_foot_positions(),
            direction=crowd.direction[rows],
            clip=np.where(is_waving, CLIP_INDEX["walk_wave"], crowd.clip)[rows],
            phase=crowd.phase[rows].astype(np.float32),
            rate=(crowd.rate * is_active)[rows].astype(np.float32),
            opacity=np.maximum(crowd.opacity, crowd.is_frozen)[rows].astype(np.float32),
            is_streak=((crowd.mode == RIDE) & is_active)[rows],
            bubbles=tuple(state.effects.bubbles.values()),
            pulses=tuple(state.effects.pulses),
            bursts=tuple(state.effects.bursts),
            buds=tuple(state.effects.buds),
            prop_effects=tuple(state.effects.prop_effects),
        )
