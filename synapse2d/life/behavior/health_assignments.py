"""The assignments that show a seat's health problem, and their slots at the roadside."""

from synapse2d.city.model import DIRECTION_COUNT, ROADSIDE_SLOT
from synapse2d.life.character import Character
from synapse2d.swarm.model import Agent
from synapse2d.swarm.report_model import HealthState

_ASSIGNMENTS_BY_STATE: frozendict[HealthState | None, str] = frozendict(
    {
        "disconnected": "unplugged",
        "paused": "sit_out",
        "not_accepting": "sit_out",
        "probation": "downcast",
        "failing": "downcast",
    }
)
HEALTH_ASSIGNMENTS = frozenset(_ASSIGNMENTS_BY_STATE.values())


def get_health_assignment(agent: Agent, health_state: HealthState | None) -> str | None:
    """Real work takes precedence, except for a disconnected seat, whose working flag can be stale."""
    if agent.working_now and health_state != "disconnected":
        return None
    return _ASSIGNMENTS_BY_STATE.get(health_state)


def find_health_slot(character: Character) -> int | None:
    """Return the nearest roadside slot that faces the viewer and has vacant neighbors, or None."""
    allocator, slots = character.state.slot_allocator, character.state.city.slots
    position = character.location.position
    indices = [
        index
        for index, slot in enumerate(slots)
        if slot.kind == ROADSIDE_SLOT and slot.direction > DIRECTION_COUNT // 2
    ]
    for index in sorted(indices, key=lambda index: abs(slots[index].position - position)):
        nearby_indices = [index - 1, index, (index + 1) % len(slots)]
        if allocator.filter_vacant(nearby_indices) == nearby_indices:
            return index
    return None
