"""Assignments derived from the swarm's data: their slots, the crews of jobs, and the ride to work."""

from collections.abc import Collection

import numpy as np

from synapse2d.city.model import RADIANS_PER_DIRECTION, ROADSIDE_SLOT
from synapse2d.city.pathfinding import Path, Waypoint
from synapse2d.core.polyline import measure_length, resample_polyline
from synapse2d.life.active_effects import to_polyline
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.behavior.slot_transitions import get_standing_position
from synapse2d.life.character import Character, Routine
from synapse2d.life.crowd_arrays import RIDE
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.swarm.model import Agent

WORK_ASSIGNMENTS = ("work", "review")
_SLEEP_SLOT_KINDS = "pod", "mat"
_RIDE_SPEED = 28.0  # world units per second
_MIN_RIDE_SECONDS = 0.6
_MAX_RIDE_SECONDS = 4.5
_RIDE_FADE_SECONDS = 0.4
_ARRIVAL_OPACITY = 0.6  # the body replaces the streak in the same tick
_ARRIVAL_BURST_SECONDS = 0.8
_HALO_DISTANCE_PENALTY = 20  # world units, so that any terminal in the room is preferred


def get_assignment(agent: Agent) -> str | None:
    if agent.presence != "working":
        return "rest" if agent.presence == "dormant" else None
    work = agent.latest_work
    return "review" if work and work.role == "review" and work.state == "working" else "work"


def get_job_id(agent: Agent) -> str | None:
    return work.job_id if (work := agent.current_work) else None


def join_crew(character: Character) -> None:
    character.job_id = get_job_id(character.agent)
    if character.job_id:
        character.state.crews.setdefault(character.job_id, []).append(character)


def leave_crew(character: Character) -> None:
    if character.job_id:
        crews = character.state.crews
        crews[character.job_id].remove(character)
        if not crews[character.job_id]:
            del crews[character.job_id]
    character.job_id = None


def find_co_worker(character: Character) -> Character | None:
    """Return the newest other member of the job's crew that has the same assignment."""
    for member in reversed(character.state.crews.get(get_job_id(character.agent) or "", ())):
        if member is not character and member.active_assignment == character.assignment:
            return member
    return None


def find_assigned_slot(character: Character, assignment: str) -> int | None:
    """Return a vacant slot for `assignment`, using overflow slots last, or None if the city is full."""
    return _find_sleep_slot(character) if assignment == "rest" else _find_work_slot(character, assignment)


def _list_vacant_slots(character: Character, zone: int, kinds: Collection[str]) -> list[int]:
    allocator, slots = character.state.slot_allocator, character.state.city.slots
    return [
        index
        for index in allocator.filter_vacant(allocator.slots_by_zone[zone])
        if slots[index].kind in kinds
    ]


def _find_sleep_slot(character: Character) -> int | None:
    state, allocator = character.state, character.state.slot_allocator
    vacant_indices = _list_vacant_slots(character, character.home_neuron_index, _SLEEP_SLOT_KINDS)
    if not vacant_indices:
        return allocator.find_nearest_vacant_slot(ROADSIDE_SLOT, character.home_neuron_index)
    pod_indices = [index for index in vacant_indices if state.city.slots[index].kind == "pod"]
    return state.rng.choice(pod_indices or vacant_indices)


def _find_work_slot(character: Character, assignment: str) -> int | None:
    state = character.state
    allocator, slots = state.slot_allocator, state.city.slots
    neuron_index = state.routes.find_nearest_neuron(character.location.entry, character.location.zone)
    slot_kinds = tuple(kind for kind in ACTIVITIES[assignment].poses if kind in allocator.slots_by_kind)
    slot_kinds = slot_kinds or ("terminal",)  # a map with no review room
    if co_worker := find_co_worker(character):
        co_worker_slot = co_worker.reserved_slot

        # A co-worker on an axon is joined there; in a room, only at a slot that is made for work.
        overflow_kinds = (ROADSIDE_SLOT,) if co_worker_slot.zone < 0 else slot_kinds

        def get_cost(index: int) -> float:
            distance = abs(slots[index].position - co_worker_slot.position)
            return distance + _HALO_DISTANCE_PENALTY * (slots[index].kind == "halo")

        if vacant_indices := _list_vacant_slots(character, co_worker_slot.zone, overflow_kinds):
            return min(vacant_indices, key=get_cost)
        neuron_index = state.routes.find_nearest_neuron(co_worker_slot.position, co_worker_slot.zone)
    for slot_kind in slot_kinds:
        if (index := allocator.find_nearest_vacant_slot(slot_kind, neuron_index)) is not None:
            return index if co_worker else _choose_slot_with_vacant_neighbor(character, index)
    room_index = allocator.find_nearest_room(slot_kinds[0], neuron_index)
    return allocator.find_nearest_vacant_slot(ROADSIDE_SLOT, room_index)


def _choose_slot_with_vacant_neighbor(character: Character, slot_index: int) -> int:
    """Choose a vacant slot of the same room and kind, preferring one that leaves space for a co-worker."""
    allocator, slots = character.state.slot_allocator, character.state.city.slots
    slot = slots[slot_index]
    vacant_indices = allocator.filter_vacant(allocator.slots_by_zone[slot.zone])
    candidates = [index for index in vacant_indices if slots[index].kind == slot.kind]
    return character.state.rng.choice(
        [index for index in candidates if index + 1 in candidates] or candidates
    )


def ride_to_slot(character: Character, assignment: str, path_prefix: Path) -> Routine:
    """Fade into a streak, move along `path_prefix` and on to the reserved slot, and fade in there."""
    state, row = character.state, character.row
    crowd, slot = state.crowd, character.reserved_slot
    character.phase = "exit"
    character.stop_moving()
    crowd.fade_rate[row] = -1 / _RIDE_FADE_SECONDS
    yield _RIDE_FADE_SECONDS / 2  # the streak appears before the body has vanished

    origin = character.location
    character.location = slot
    character.activity = assignment
    character.phase = "travel"
    destination = get_standing_position(character)
    route = to_polyline([*path_prefix, *state.routes.find_path(origin, slot)])
    polyline = np.concatenate([[character.position], route, [destination]])
    seconds = min(_MAX_RIDE_SECONDS, _MIN_RIDE_SECONDS + measure_length(polyline) / _RIDE_SPEED)
    positions = resample_polyline(polyline, seconds_to_ticks(seconds) + 1)[1:].tolist()
    crowd.paths[row] = [Waypoint(position, 0.0, slot.zone) for position in reversed(positions)]
    crowd.mode[row] = RIDE
    crowd.is_solid[row] = False
    yield seconds

    character.stop_moving()
    character.teleport_to(destination, slot.direction * RADIANS_PER_DIRECTION)
    character.emit_burst("arrive", _ARRIVAL_BURST_SECONDS)
    crowd.opacity[row] = _ARRIVAL_OPACITY
    crowd.fade_rate[row] = 1 / _RIDE_FADE_SECONDS
