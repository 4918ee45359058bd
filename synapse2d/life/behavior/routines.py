"""The main routine: select an activity, then run its travel, approach, enter, loop and exit phases."""

import cmath
from itertools import pairwise

from synapse2d.city.model import TOWARD_VIEWER_VECTOR, Slot, heading_to_direction
from synapse2d.city.pathfinding import Path, make_temporary_slot
from synapse2d.life import dialogue
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.behavior import assignments, conversations, lookout, slot_transitions
from synapse2d.life.behavior.activity_selection import sample_duration_seconds, select_activity
from synapse2d.life.behavior.conversation_matching import CONVERSATION_COOLDOWN_SECONDS, choose_circle_slot
from synapse2d.life.behavior.health_assignments import HEALTH_ASSIGNMENTS, find_health_slot
from synapse2d.life.behavior.reactions import play_gesture
from synapse2d.life.character import WAIT_UNTIL_RESUMED, Character, Phase, Routine
from synapse2d.life.slot_allocator import Venue

_RIDE_ASSIGNMENTS = HEALTH_ASSIGNMENTS.union(assignments.WORK_ASSIGNMENTS)  # too urgent for a walk
_FADE_SECONDS = 1.2
_SPAWN_BURST_SECONDS = 1.6
_SPAWN_ATTEMPT_COUNT = 10
_SPAWN_CLEARANCE = 1.2
_SPAWN_HEADING = cmath.phase(TOWARD_VIEWER_VECTOR)

# Randomized state at start-up.
_MAX_INITIAL_CONVERSATION_AGE_SECONDS = 1.5 * CONVERSATION_COOLDOWN_SECONDS
_MIN_INITIAL_DURATION_FRACTION = 0.05
_INITIAL_CHAT_EXTRA_SECONDS = 4

_MAX_DIRECT_ENTRY_DISTANCE = 1.2  # a roadside slot farther than this is approached along a path
_GOODBYE_WAVE_FRACTION = 0.75  # of the wave clip
_SLOT_EXIT_SPEED = 0.8  # world units per second
_MEAN_WAYPOINT_SPACING = 2.5
_STROLL_RANGE_RADIANS = 1.5, 3.0
_LANE_PROBE_INDEX = 2  # the waypoint of a lane at which the visit history is queried
_NOVELTY_EXPONENT_PER_CURIOSITY = 3

LECTURE_INTERVAL_SECONDS = 11  # the mean of the range below
_LECTURE_INTERVAL_RANGE_SECONDS = 8, 14
LECTURE_BUBBLE_SECONDS = 3.5


def run_activity_loop(character: Character, initial_routine: Routine) -> Routine:
    """Run `initial_routine`, then one activity after another. This generator never ends."""
    yield from initial_routine
    while True:
        yield from _exit_activity(character)
        yield from _run_next_activity(character)


def switch_assignment(character: Character) -> Routine:
    """Abandon the current walk, if any, because the assignment has changed."""
    if not character.is_walking:
        return
    remaining_path = character.truncate_path()
    _release_activity(character)
    if character.assignment in _RIDE_ASSIGNMENTS:
        yield from _run_next_activity(character, remaining_path)
    else:
        character.activity = "roam"
        character.phase = "exit"
        yield WAIT_UNTIL_RESUMED


def spawn_mid_activity(character: Character, roadside_slot: Slot) -> Routine:
    """Start at a random time within an activity, or walking from `roadside_slot`, at start-up."""
    state, crowd, row = character.state, character.state.crowd, character.row
    character.location = roadside_slot
    character.last_conversation_time = state.time - state.rng.uniform(
        0, _MAX_INITIAL_CONVERSATION_AGE_SECONDS
    )
    crowd.position[row] = roadside_slot.entry
    crowd.fade_rate[row] = 1 / _FADE_SECONDS
    if assignment := _activate_assignment(character):
        character.activity = assignment
        slot_transitions.spawn_in_slot(character, character.reserved_slot)
        yield WAIT_UNTIL_RESUMED
        return
    character.activity, venue = select_activity(character)
    if (
        venue
        and _can_spawn_in(character, venue)
        and (slot_index := _choose_slot(character, venue)) is not None
    ):
        slot_transitions.spawn_in_slot(character, character.reserve_slot(slot_index))
        yield from _perform_activity(character, state.rng.uniform(_MIN_INITIAL_DURATION_FRACTION, 1))
        return
    routine = _visit_venue(character, venue) if venue else _roam_city(character)
    wait_seconds = next(routine)  # sets the first path segment
    character.teleport_to(roadside_slot.entry, cmath.phase(crowd.segment_tangent.item(row)))
    crowd.speed[row] = crowd.preferred_speed[row]
    crowd.phase[row] = state.rng.random()
    yield wait_seconds
    yield from routine


def _can_spawn_in(character: Character, venue: Venue) -> bool:
    """Return whether `venue` is below its initial occupancy. Rest rooms are reserved for dormant agents."""
    target_count = ACTIVITIES[character.activity].initial_occupancy * len(venue.slot_indices)
    is_rest_room = character.state.city.neurons[venue.neuron_index].kind == "rest"
    return venue.occupied_count < target_count and not is_rest_room


def spawn_at_input_layer(character: Character) -> Routine:
    """Fade in at a random junction of the input layer, at a vacant position if one is found."""
    state, neurons = character.state, character.state.city.neurons
    junction_indices = [
        index for index, neuron in enumerate(neurons) if neuron.layer == 0 and neuron.kind == "junction"
    ]
    for _ in range(_SPAWN_ATTEMPT_COUNT):
        neuron_index = state.rng.choice(junction_indices or [0])
        angle = state.rng.uniform(0, cmath.tau)
        position = state.routes.get_promenade_position(neuron_index, angle)
        if not state.find_characters_in_radius(position, _SPAWN_CLEARANCE):
            break
    character.location = make_temporary_slot(position, neuron_index)
    character.teleport_to(position, _SPAWN_HEADING)
    character.emit_burst("materialize", _SPAWN_BURST_SECONDS)
    state.crowd.fade_rate[character.row] = 1 / _FADE_SECONDS
    character.play_clip("stand")
    yield _FADE_SECONDS
    yield character.play_clip("wave")


def fade_out(character: Character) -> Routine:
    """Fade to transparent. The world removes the character when this generator ends."""
    crowd = character.state.crowd
    if character.is_walking:
        character.stop_moving()
    character.phase = "exit"
    character.active_assignment = "leave"
    crowd.is_roaming[character.row] = False
    conversations.leave_conversation(character)
    crowd.fade_rate[character.row] = -1 / _FADE_SECONDS
    yield _FADE_SECONDS


def meet_at_roadside(
    character: Character, partner: Character, conversation_key: int, seconds: float
) -> Routine:
    """Enter the reserved roadside slot, facing the slot of `partner`, and converse for `seconds`."""
    state = character.state
    heading = cmath.phase(partner.reserved_slot.position - character.reserved_slot.position)
    slot = character.reserved_slot._replace(direction=heading_to_direction(heading))
    character.activity = "chat"
    character.phase = "approach"
    if abs(slot.entry - character.position) > _MAX_DIRECT_ENTRY_DISTANCE:
        zone_slots = (state.city.slots[index] for index in state.slot_allocator.slots_by_zone[slot.zone])
        nearest_slot = min(zone_slots, key=lambda other: abs(other.entry - character.position))
        yield character.follow_path(state.routes.find_path(nearest_slot, slot), slot)
    character.location = slot
    yield from slot_transitions.enter_slot(character)
    conversations.join_conversation(character, conversation_key, seconds)
    yield WAIT_UNTIL_RESUMED


def _release_activity(character: Character) -> None:
    character.release_reservations()
    assignments.leave_crew(character)
    character.state.crowd.is_roaming[character.row] = False
    character.recent_activities = (*character.recent_activities[-1:], character.activity)


def _exit_activity(character: Character) -> Routine:
    character.phase = "exit"
    conversations.leave_conversation(character)
    if character.state.crowd.z.item(character.row):
        yield from lookout.jump_from_lookout(character)
    if character.is_in_slot:
        yield from slot_transitions.stand_up(character)
        if character.activity == "chat" and not character.assignment:
            yield character.play_clip("wave") * _GOODBYE_WAVE_FRACTION
        yield from character.step_to(character.location.entry)
        character.state.crowd.speed[character.row] = _SLOT_EXIT_SPEED
        character.is_in_slot = False
    _release_activity(character)


def _activate_assignment(character: Character) -> str | None:
    """Reserve a slot for the assignment and return its name, or None if it has none or no slot is vacant."""
    assignment = character.assignment if character.assignment != "leave" else None
    character.active_assignment = assignment
    if assignment in HEALTH_ASSIGNMENTS:
        slot_index = find_health_slot(character)
    else:
        slot_index = assignments.find_assigned_slot(character, assignment) if assignment else None
    if slot_index is None:
        return None
    character.reserve_slot(slot_index)
    assignments.join_crew(character)
    return assignment


def _run_next_activity(character: Character, remaining_path: Path | None = None) -> Routine:
    assignment = _activate_assignment(character)
    if not assignment:
        if remaining_path:  # no slot is vacant, so finish the current walk
            yield WAIT_UNTIL_RESUMED
        character.activity, venue = select_activity(character)
        yield from _visit_venue(character, venue) if venue else _roam_city(character)
        return
    if assignment in _RIDE_ASSIGNMENTS:
        yield from assignments.ride_to_slot(character, assignment, remaining_path or [])
    else:
        character.activity = assignment
        yield _walk_to_slot(character, "travel")
    yield from slot_transitions.enter_slot(character)
    yield WAIT_UNTIL_RESUMED


def _walk_to_slot(character: Character, phase: Phase) -> float:
    character.phase = phase
    path = character.state.routes.find_path(character.location, character.reserved_slot)
    return character.follow_path(path, character.reserved_slot)


def _roam_city(character: Character) -> Routine:
    """Walk from neuron to neuron, until the duration has elapsed or the character climbs a lookout."""
    state = character.state
    character.phase = "loop"
    state.crowd.is_roaming[character.row] = True
    remaining_seconds = sample_duration_seconds(character, "roam")
    while remaining_seconds > 0:
        path = _plan_roaming_path(character)
        remaining_seconds -= (
            _MEAN_WAYPOINT_SPACING * len(path) / state.crowd.preferred_speed.item(character.row)
        )
        yield character.follow_path(path)
        if not character.assignment and (slot_index := lookout.choose_lookout_slot(character)) is not None:
            _release_activity(character)
            character.activity = "climb"
            character.reserve_slot(slot_index)
            yield _walk_to_slot(character, "approach")
            yield from lookout.climb_lookout(character)
            return


def _plan_roaming_path(character: Character) -> Path:
    """Return a path to an adjacent neuron, or along the promenade of a neuron that has no axon."""
    state, location = character.state, character.location
    if location.zone < 0:
        return state.routes.find_path_to_neuron(location, _find_neuron_ahead(character))
    if state.routes.neighbors[location.zone]:
        return state.routes.find_path_to_neuron(location, _choose_next_neuron(character))
    bearing = cmath.phase(location.entry - state.city.neurons[location.zone].center)
    goal = state.routes.get_promenade_position(
        location.zone, bearing + state.rng.uniform(*_STROLL_RANGE_RADIANS)
    )
    return state.routes.find_path(location, make_temporary_slot(goal, location.zone))


def _find_neuron_ahead(character: Character) -> int:
    """Return the end of the current axon for which the character is on the right-hand side."""
    state, position = character.state, character.position
    first_index, second_index = state.city.axons[~character.location.zone].neuron_indices
    segments = pairwise(waypoint.position for waypoint in state.routes.lanes[first_index, second_index])
    start, end = min(segments, key=lambda segment: abs(segment[0] - position))
    return second_index if ((position - start) / (end - start)).imag < 0 else first_index


def _choose_next_neuron(character: Character) -> int:
    """Draw an adjacent neuron. Higher curiosity lowers the weight of recently visited axons."""
    state, zone = character.state, character.location.zone
    neighbor_indices = state.routes.neighbors[zone]
    probes = [state.routes.lanes[zone, index][_LANE_PROBE_INDEX].position for index in neighbor_indices]
    exponent = -1 - _NOVELTY_EXPONENT_PER_CURIOSITY * character.traits.curiosity
    visit_seconds = state.visit_history.get_visit_seconds(character.row, probes)
    return state.rng.choices(neighbor_indices, [(1 + seconds) ** exponent for seconds in visit_seconds])[0]


def _visit_venue(character: Character, venue: Venue) -> Routine:
    state = character.state
    character.phase = "travel"
    character.booked_venue = venue
    venue.booked_count += 1
    yield character.follow_path(state.routes.find_path_to_neuron(character.location, venue.neuron_index))
    character.release_reservations()
    slot_index = _choose_slot(character, venue)
    if slot_index is None:  # the venue was overbooked
        character.phase = "exit"
        character.stop_moving()
        yield from play_gesture(character, "tilt", target=state.city.neurons[venue.neuron_index].center)
        return
    character.reserve_slot(slot_index)
    yield _walk_to_slot(character, "approach")
    yield from slot_transitions.enter_slot(character)
    yield from _perform_activity(character)


def _choose_slot(character: Character, venue: Venue) -> int | None:
    if character.activity == "chat":
        return choose_circle_slot(character, venue)
    vacant_indices = character.state.slot_allocator.filter_vacant(venue.slot_indices)
    return character.state.rng.choice(vacant_indices) if vacant_indices else None


def _perform_activity(character: Character, duration_fraction: float = 1.0) -> Routine:
    """Run the loop phase. `duration_fraction` is below 1 only at start-up."""
    state = character.state
    seconds = sample_duration_seconds(character, character.activity) * duration_fraction
    if character.activity == "chat":
        is_initial = duration_fraction < 1
        seconds += _INITIAL_CHAT_EXTRA_SECONDS * is_initial
        conversation = conversations.join_conversation(character, character.location.group, seconds)
        if is_initial:
            conversations.fast_forward_conversation(state, conversation)
        yield WAIT_UNTIL_RESUMED
    elif character.activity == "teach":
        for _ in range(round(seconds / LECTURE_INTERVAL_SECONDS)):
            yield state.rng.uniform(*_LECTURE_INTERVAL_RANGE_SECONDS)
            if state.slot_allocator.venues["learn"][character.location.zone].occupied_count:
                character.show_bubble(
                    "book", state.rng.choice(dialogue.LECTURE_LINES), LECTURE_BUBBLE_SECONDS
                )
    else:
        yield seconds
