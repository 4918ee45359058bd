"""Keeps one character per seat of the roster, and applies changes of assignment."""

from collections.abc import Mapping
from itertools import cycle, islice

import numpy as np

from synapse2d.city.model import ROADSIDE_SLOT
from synapse2d.life.behavior import assignments, routines
from synapse2d.life.behavior.assignments import WORK_ASSIGNMENTS
from synapse2d.life.behavior.health_assignments import get_health_assignment
from synapse2d.life.character import Character
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.life.state import SimulationState
from synapse2d.life.traits import Traits, get_home_indices, get_trait_table
from synapse2d.swarm.model import PRESENCES, Agent, Roster
from synapse2d.swarm.report_model import HealthState

# These budgets spread a large change over several ticks, to bound the frame time.
_REASSIGNMENTS_PER_TICK = 30
_INITIAL_SPAWNS_PER_TICK = 24
_JOIN_SPAWNS_PER_TICK = 6
_BUDGET_CHARACTER_COUNT = 2000  # the budgets apply once per this many characters

# Movement parameters derived from traits, in world units and seconds.
_MIN_PREFERRED_SPEED = 1.25
_SPEED_PER_ENERGY = 0.5
_INNER_LANE_MIN_ENERGY = 0.5
_INNER_LANE_FRACTION = 0.52
_OUTER_LANE_FRACTION = 0.95
_MIN_PERSONAL_SPACE = 1.3
_PERSONAL_SPACE_RANGE = 0.45
_MAX_FIRST_CHAT_CHECK_TICKS = 40


class RosterSynchronizer:
    def __init__(self, state: SimulationState[Character]) -> None:
        self._state = state
        self._reassignment_queue: dict[Character, None] = {}  # an ordered set
        self._home_indices = sorted({slot.zone for slot in state.city.slots if slot.kind == "pod"})
        self.has_membership_changed = True  # set when a character is added or removed; World resets it

    def populate_world(self, roster: Roster, *, fade_in: bool) -> None:
        """Fill an empty world with characters that are already in the middle of activities."""
        state = self._state
        slot_indices = state.numpy_rng.permutation(state.slot_allocator.slots_by_kind[ROADSIDE_SLOT]).tolist()
        characters = self._add_characters(list(roster.agents.values()))
        characters.sort(key=lambda character: character.assignment is None)
        for character, slot_index in zip(characters, cycle(slot_indices)):
            spawn = routines.spawn_mid_activity(character, state.city.slots[slot_index])
            character.routine = routines.run_activity_loop(character, spawn)
        rows = [character.row for character in characters]
        delay_ticks = 1 + np.arange(len(rows)) // self._scale_budget(_INITIAL_SPAWNS_PER_TICK)
        state.crowd.wake_tick[rows] = state.tick + delay_ticks if fade_in else state.tick
        state.crowd.opacity[rows] = 0 if fade_in else 1
        self._update_top_decile(roster)

    def apply_roster(self, roster: Roster, spawn_delays: dict[int | None, float]) -> None:
        """Apply the next roster of the same swarm. `spawn_delays` holds seconds, by token ID."""
        state = self._state
        new_agents = []
        for token_id, agent in roster.agents.items():
            character = state.characters.get(token_id)
            if character and character.active_assignment == "leave":
                self.remove_character(character)
                character = None
            if not character:
                new_agents.append(agent)
            elif character.agent is not agent or character.assignment == "leave":
                self._update_agent(character, agent)
        for token_id in sorted(state.characters.keys() - roster.agents.keys()):
            character = state.characters[token_id]
            character.assignment = "leave"
            self._reassignment_queue[character] = None
        self._spawn_characters(new_agents, spawn_delays)
        self._update_top_decile(roster)

    def apply_health_states(self, health_states: Mapping[int, HealthState]) -> None:
        state = self._state
        changed_items = health_states.items() ^ state.health_states.items()
        state.health_states = health_states
        for token_id in sorted({token_id for token_id, _ in changed_items} & state.characters.keys()):
            if (character := state.characters[token_id]).assignment != "leave":
                self._update_assignment(character)

    def process_reassignments(self) -> None:
        """Restart the routines of queued characters that are interruptible, up to the budget for one tick."""
        ready_characters = (
            character
            for character in self._reassignment_queue
            if character.is_interruptible or not _needs_new_routine(character)
        )
        for character in list(islice(ready_characters, self._scale_budget(_REASSIGNMENTS_PER_TICK))):
            del self._reassignment_queue[character]
            if not _needs_new_routine(character):
                if character.slot_index is not None and character.assignment in WORK_ASSIGNMENTS:
                    assignments.leave_crew(character)
                    assignments.join_crew(character)
            elif character.assignment == "leave":
                character.start_routine(routines.fade_out(character))
            else:
                character.start_routine(
                    routines.run_activity_loop(character, routines.switch_assignment(character))
                )

    def remove_character(self, character: Character) -> None:
        state = self._state
        character.release_reservations()
        assignments.leave_crew(character)
        character.discard_routine()
        character.hide_bubble()
        self._reassignment_queue.pop(character, None)
        del state.characters[character.agent.token_id]
        del state.characters_by_row[character.row]
        state.crowd.release_row(character.row)
        self.has_membership_changed = True

    def _update_agent(self, character: Character, agent: Agent) -> None:
        has_presence_changed = character.agent.presence != agent.presence
        character.agent = agent
        if has_presence_changed or agent.presence == "working" or character.assignment == "leave":
            self._update_assignment(character)

    def _update_assignment(self, character: Character) -> None:
        self._state.crowd.presence[character.row] = self._get_presence_index(character.agent)
        character.assignment = self._get_assignment(character.agent)
        has_job_changed = character.job_id != assignments.get_job_id(character.agent)
        if character.assignment != character.active_assignment or has_job_changed:
            self._reassignment_queue[character] = None

    def _get_assignment(self, agent: Agent) -> str | None:
        health_state = self._state.health_states.get(agent.token_id)
        return get_health_assignment(agent, health_state) or assignments.get_assignment(agent)

    def _get_presence_index(self, agent: Agent) -> int:
        """A disconnected agent has the lights of a dormant one, however recently it worked."""
        is_disconnected = self._state.health_states.get(agent.token_id) == "disconnected"
        return PRESENCES.index("dormant" if is_disconnected else agent.presence)

    def _spawn_characters(self, agents: list[Agent], spawn_delays: dict[int | None, float]) -> None:
        """Spawn `agents` at the input layer. Working agents go first, and ignore `spawn_delays`."""
        characters = self._add_characters(agents)
        characters.sort(key=lambda character: character.assignment not in WORK_ASSIGNMENTS)
        spawns_per_tick = self._scale_budget(_JOIN_SPAWNS_PER_TICK)
        for rank, character in enumerate(characters):
            is_working = character.assignment in WORK_ASSIGNMENTS
            delay_seconds = 0.0 if is_working else spawn_delays.get(character.agent.token_id, 0.0)
            delay_seconds += rank // spawns_per_tick * TICK_SECONDS
            routine = routines.run_activity_loop(character, routines.spawn_at_input_layer(character))
            character.start_routine(routine, delay_seconds)

    def _add_characters(self, agents: list[Agent]) -> list[Character]:
        if not agents:
            return []
        state, crowd = self._state, self._state.crowd
        rows = crowd.allocate_rows(len(agents))
        token_ids = [agent.token_id for agent in agents]
        trait_table = get_trait_table(token_ids)
        trait_columns = Traits(*trait_table.T)
        crowd.token_id[rows] = token_ids
        crowd.presence[rows] = [self._get_presence_index(agent) for agent in agents]
        crowd.preferred_speed[rows] = _MIN_PREFERRED_SPEED + _SPEED_PER_ENERGY * trait_columns.energy
        uses_inner_lane = trait_columns.energy > _INNER_LANE_MIN_ENERGY
        crowd.lane_fraction[rows] = np.where(uses_inner_lane, _INNER_LANE_FRACTION, _OUTER_LANE_FRACTION)
        crowd.personal_space[rows] = _MIN_PERSONAL_SPACE + _PERSONAL_SPACE_RANGE * trait_columns.space
        check_delays = state.numpy_rng.integers(0, _MAX_FIRST_CHAT_CHECK_TICKS, len(rows))
        crowd.next_chat_check_tick[rows] = state.tick + check_delays
        state.visit_history.reset_rows(rows)

        homes = get_home_indices(token_ids, len(self._home_indices)).tolist()
        characters = []
        for row, agent, traits, home in zip(rows.tolist(), agents, trait_table.tolist(), homes, strict=True):
            character = Character(state, row, agent, Traits._make(traits), self._home_indices[home])
            character.assignment = self._get_assignment(agent)
            state.characters[agent.token_id] = character
            state.characters_by_row[row] = character
            characters.append(character)
        self.has_membership_changed = True
        return characters

    def _update_top_decile(self, roster: Roster) -> None:
        accepted_counts = np.sort([agent.stats.accepted or 0 for agent in roster.agents.values()] or [0])
        self._state.top_decile_accepted_count = max(1, accepted_counts.item(len(accepted_counts) * 9 // 10))

    def _scale_budget(self, budget: int) -> int:
        """Scale `budget` with the character count, so that the time to drain a queue stays constant."""
        return budget * max(1, round(len(self._state.characters) / _BUDGET_CHARACTER_COUNT))


def _needs_new_routine(character: Character) -> bool:
    """Return whether the assignment changed, or the job changed to one whose crew is in another zone."""
    if character.assignment != character.active_assignment:
        return True
    if character.job_id == assignments.get_job_id(character.agent):
        return False
    co_worker = assignments.find_co_worker(character)
    return co_worker is not None and co_worker.location.zone != character.location.zone
