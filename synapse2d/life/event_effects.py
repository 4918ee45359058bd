"""Converts swarm events to effects: pulses along the axons, cheers, and links between co-workers."""

import heapq
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from synapse2d.city.model import PROMENADE_INSET, Slot
from synapse2d.city.pathfinding import make_temporary_slot
from synapse2d.city.structures import BUDS_PER_ROOT
from synapse2d.core.polyline import measure_length
from synapse2d.life.active_effects import to_points_3d, to_polyline
from synapse2d.life.behavior.reactions import CHEER_SECONDS, play_gesture, start_cheer
from synapse2d.life.behavior.slot_transitions import run_while_standing
from synapse2d.life.character import Character
from synapse2d.life.frame import Pulse, PulseKind, seconds_to_ticks
from synapse2d.life.state import SimulationState
from synapse2d.life.tree_buds import BudAllocator
from synapse2d.swarm.model import Change, Roster

REJECTED_BURST_SECONDS = 0.8
_MAX_EVENTS_PER_TICK = 6
_CHEER_TIMEOUT_SECONDS = 12.0  # for the character to become interruptible
_CHEER_COOLDOWN_SECONDS = 2 * CHEER_SECONDS
_WAKE_WAVE_SECONDS = 2.4

_MAX_PULSE_COUNT = 240  # more would obscure the city
_PULSE_SPEED = 30.0  # world units per second
_PULSE_HEIGHT = 0.05
_MIN_PULSE_LENGTH = 1
_MIN_PULSE_SECONDS = 1.0

LINK_INTERVAL_TICKS = 20
_MAX_PULSE_COUNT_FOR_LINKS = _MAX_PULSE_COUNT // 2  # reserves the rest for events
_LINK_ARC_PROGRESS = np.linspace(0, 1, 9)
_LINK_END_HEIGHT = 1.9
_LINK_ARC_CURVATURE = 2.4
_LINK_ARC_HEIGHTS = _LINK_END_HEIGHT + _LINK_ARC_CURVATURE * _LINK_ARC_PROGRESS * (1 - _LINK_ARC_PROGRESS)


class _QueuedEvent(NamedTuple):
    due_tick: int
    sequence_number: int
    change: Change


class EventEffects:
    def __init__(self, state: SimulationState[Character]) -> None:
        self._state = state
        self._event_heap: list[_QueuedEvent] = []
        self._sequence_numbers = count()
        self._cheer_deadlines: dict[int, float] = {}  # by token ID
        neurons, output_layer = state.city.neurons, len(state.city.layer_radii) - 1
        self._doors = [  # the first door of each neuron
            make_temporary_slot(state.routes.get_first_door(index), index) for index in range(len(neurons))
        ]
        self._input_indices = [index for index, neuron in enumerate(neurons) if neuron.layer == 0]
        self._output_indices = [index for index, neuron in enumerate(neurons) if neuron.layer == output_layer]
        self._bud_allocator = BudAllocator()

    def light_initial_buds(self, roster: Roster) -> None:
        state = self._state
        if state.city.tree_roots:
            state.effects.buds = self._bud_allocator.create_initial_buds(state.city, roster, state.time)

    def queue_event(self, change: Change) -> None:
        due_tick = self._state.tick + seconds_to_ticks(change.delay)
        heapq.heappush(self._event_heap, _QueuedEvent(due_tick, next(self._sequence_numbers), change))

    def queue_cheer(self, token_id: int) -> None:
        self._cheer_deadlines[token_id] = self._state.time + _CHEER_TIMEOUT_SECONDS

    def step(self) -> None:
        for _ in range(_MAX_EVENTS_PER_TICK):
            if self._event_heap and self._event_heap[0].due_tick <= self._state.tick:
                self._show_event(heapq.heappop(self._event_heap).change)
        self._start_queued_cheers()
        self._emit_crew_links()

    def _start_queued_cheers(self) -> None:
        state = self._state
        for token_id, deadline in list(self._cheer_deadlines.items()):
            character = state.characters.get(token_id)
            if not character:
                del self._cheer_deadlines[token_id]
            elif state.crowd.is_frozen.item(character.row):
                self.queue_cheer(token_id)
            elif state.time > deadline or state.time - character.last_cheer_time < _CHEER_COOLDOWN_SECONDS:
                del self._cheer_deadlines[token_id]
            elif character.is_interruptible and character.assignment in (None, character.active_assignment):
                del self._cheer_deadlines[token_id]
                start_cheer(character)

    def _emit_crew_links(self) -> None:
        """Link each crew's adjacent members once per LINK_INTERVAL_TICKS, in alternating directions."""
        interval_index, tick_offset = divmod(self._state.tick, LINK_INTERVAL_TICKS)
        for crew in list(self._state.crews.values())[tick_offset::LINK_INTERVAL_TICKS]:
            for first, second in pairwise([member.location for member in crew if member.phase == "loop"]):
                if interval_index % 2:
                    self._emit_link(first, second)
                else:
                    self._emit_link(second, first)

    def _show_event(self, change: Change) -> None:
        state = self._state
        character = state.characters.get(change.token_id) if change.token_id is not None else None
        location = self._locate_event(change, character)
        neuron_index = state.routes.find_nearest_neuron(location.entry, location.zone)
        match change.kind:
            case "posted" | "started" | "reviewing":
                source = self._find_nearest_door(self._input_indices, neuron_index)
                self._emit_pulse("review" if change.kind == "reviewing" else "job", source, location)
            case "accepted" | "done":
                door = self._find_nearest_door(self._output_indices, neuron_index)
                if change.kind == "accepted" and state.city.tree_roots:
                    self._emit_tree_pulse(location, self._output_indices.index(door.zone), change.count)
                else:
                    self._emit_pulse("accepted", location, door)
                if character:
                    self.queue_cheer(character.agent.token_id)
            case "rejected" | "failed" | "blocked":
                neighbor_index = state.rng.choice(state.routes.neighbors[neuron_index] or [neuron_index])
                self._emit_pulse("rejected", location, self._doors[neighbor_index])
                if character:
                    character.emit_burst("rejected", REJECTED_BURST_SECONDS)
            case "woke" if character and character.assignment == "rest" and character.is_interruptible:
                wave = play_gesture(character, "wave", _WAKE_WAVE_SECONDS)
                character.interrupt_routine(run_while_standing(character, wave))

    def _find_nearest_door(self, candidate_indices: list[int], neuron_index: int) -> Slot:
        return self._doors[min(candidate_indices, key=self._state.routes.distances[neuron_index].__getitem__)]

    def _locate_event(self, change: Change, character: Character | None) -> Slot:
        """Return the location of `character`, or else of the job's crew, or else of a random forge."""
        state = self._state
        character = character or next(iter(state.crews.get(change.job_id or "", ())), None)
        if not character:
            neuron_index = state.rng.randrange(len(self._doors))
            return self._doors[state.slot_allocator.find_nearest_room("terminal", neuron_index)]
        if not character.is_walking:
            return character.location
        zone = state.crowd.zone.item(character.row)
        return make_temporary_slot(character.position, zone) if zone < 0 else self._doors[zone]

    def _emit_tree_pulse(self, start: Slot, root_index: int, step_count: int) -> None:
        """Emit a pulse to a root of the tree, and `step_count` buds, which climb when the pulse arrives."""
        state = self._state
        root = state.city.tree_roots[root_index]
        room, root_position = state.city.neurons[root.neuron_index], complex(root.x, root.y)
        outward = (root_position - room.center) / abs(root_position - room.center)
        end = make_temporary_slot(room.center + outward * (room.radius - PROMENADE_INSET), root.neuron_index)
        seconds = self._emit_pulse("accepted", start, end, root_position)
        for _ in range(min(step_count, BUDS_PER_ROOT)):
            state.effects.buds.append(self._bud_allocator.create_bud(root_index, state.time + seconds))

    def _emit_pulse(self, kind: PulseKind, start: Slot, end: Slot, *extra_points: complex) -> float:
        """Return the pulse's duration in seconds, or 0 if it is omitted. `extra_points` extend its path."""
        state = self._state
        if len(state.effects.pulses) >= _MAX_PULSE_COUNT:
            return 0
        polyline = np.append(to_polyline(state.routes.find_path(start, end)), extra_points)
        seconds = 0.0
        if (length := measure_length(polyline)) > _MIN_PULSE_LENGTH:
            seconds = max(_MIN_PULSE_SECONDS, length / _PULSE_SPEED)
            path = to_points_3d(polyline, _PULSE_HEIGHT)
            state.effects.pulses.append(Pulse(kind, path, state.time, state.time + seconds))
        return seconds

    def _emit_link(self, start: Slot, end: Slot) -> None:
        """Emit a pulse along an arc within one zone, or along the axons between two zones."""
        state = self._state
        if len(state.effects.pulses) >= _MAX_PULSE_COUNT_FOR_LINKS:
            return
        if start.zone != end.zone:
            self._emit_pulse("link", start, end)
            return
        polyline = start.position + (end.position - start.position) * _LINK_ARC_PROGRESS
        path = to_points_3d(polyline, _LINK_ARC_HEIGHTS)
        state.effects.pulses.append(Pulse("link", path, state.time, state.time + _MIN_PULSE_SECONDS))
