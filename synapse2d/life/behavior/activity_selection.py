"""Utility-based selection of an unassigned character's next activity, venue and duration."""

from synapse2d.life.activities import ACTIVITIES, LESSON_SECONDS
from synapse2d.life.character import Character
from synapse2d.life.slot_allocator import MAX_VENUE_DISTANCE, Venue

UTILITY_NOISE_FRACTION = 0.2
REPEAT_UTILITY_FACTOR = 0.5  # for an activity in `recent_activities`
MIN_STUDENT_COUNT = 3
_MAX_DISTANCE_PENALTY = 0.9  # the fraction of utility lost at MAX_VENUE_DISTANCE
_RESERVED_POD_COUNT = 3  # per room, for dormant agents
_LESSON_OFFSET_SECONDS = 34.4  # per neuron index, so that lessons end at different times
_MIN_LESSON_SECONDS = 40
_MAX_LESSON_OVERRUN_SECONDS = 6

_VENUE_ACTIVITIES = tuple(name for name, spec in ACTIVITIES.items() if spec.base_utility and spec.poses)


def sample_utility(character: Character, activity: str) -> float:
    """Return the adjusted utility of `activity`, with random noise and the repeat penalty."""
    spec = ACTIVITIES[activity]
    noise = 1 + UTILITY_NOISE_FRACTION * (2 * character.state.rng.random() - 1)
    repeat_factor = REPEAT_UTILITY_FACTOR if activity in character.recent_activities else 1
    return spec.adjust_utility(spec.base_utility, character) * noise * repeat_factor


def select_activity(character: Character) -> tuple[str, Venue | None]:
    """Draw roaming, or an activity with an available venue nearby, in proportion to its utility."""
    state = character.state
    neuron_index = state.routes.find_nearest_neuron(character.location.entry, character.location.zone)
    distances = state.routes.distances[neuron_index]
    options: list[tuple[str, Venue | None]] = [("roam", None)]
    weights = [sample_utility(character, "roam")]
    for activity in _VENUE_ACTIVITIES:
        for venue in state.slot_allocator.nearby_venues[activity][neuron_index]:
            if _can_book(character, activity, venue):
                penalty = _MAX_DISTANCE_PENALTY * distances[venue.neuron_index] / MAX_VENUE_DISTANCE
                options.append((activity, venue))
                weights.append(sample_utility(character, activity) * (1 - penalty))
                break
    return state.rng.choices(options, weights)[0]


def _can_book(character: Character, activity: str, venue: Venue) -> bool:
    state, demand = character.state, venue.occupied_count + venue.booked_count
    if demand + 1 > venue.capacity:
        return False
    if activity == "teach":
        return state.slot_allocator.venues["learn"][venue.neuron_index].occupied_count >= MIN_STUDENT_COUNT
    if state.city.neurons[venue.neuron_index].kind == "rest":
        return character.agent.presence == "idle" and demand < venue.capacity - _RESERVED_POD_COUNT
    return True


def sample_duration_seconds(character: Character, activity: str) -> float:
    """Draw a duration. A lesson lasts until its room's next end time, or the one after if that is soon."""
    spec, state = ACTIVITIES[activity], character.state
    if not spec.ends_with_lesson:
        return state.rng.uniform(*spec.duration_range_seconds)
    seconds = (character.location.zone * _LESSON_OFFSET_SECONDS - state.time) % LESSON_SECONDS
    if seconds < _MIN_LESSON_SECONDS:
        seconds += LESSON_SECONDS
    return seconds + state.rng.uniform(0, _MAX_LESSON_OVERRUN_SECONDS)
