"""The state shared by all characters of one world.

Character imports this module, so the classes here take the character type as a type parameter.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

import numpy as np

from synapse2d.city.model import City
from synapse2d.city.pathfinding import Pathfinder
from synapse2d.life.active_effects import ActiveEffects
from synapse2d.life.crowd_arrays import CrowdArrays
from synapse2d.life.dialogue import Topic
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.life.movement.visit_history import VisitHistory
from synapse2d.life.slot_allocator import SlotAllocator
from synapse2d.swarm.report_model import HealthState


@dataclass(eq=False)
class Conversation[CharacterT]:
    """The state of one conversation, which behavior/conversations.py advances."""

    key: int  # the index of its circle, or the bitwise complement of its first roadside slot's index
    next_turn_tick: int
    members: dict[CharacterT, float] = field(default_factory=dict)  # the remaining seconds of each
    seconds_alone: float = 0.0
    speaker: CharacterT | None = None
    pending_reply: tuple[CharacterT, Topic] | None = None
    pending_reaction_clip: str | None = None

    @property
    def is_in_circle(self) -> bool:
        return self.key >= 0


class SimulationState[CharacterT]:
    def __init__(self, city: City, seed: int) -> None:
        self.city = city
        self.routes = Pathfinder(city)
        self.slot_allocator = SlotAllocator(city, self.routes)
        self.rng = Random(seed)
        self.numpy_rng = np.random.default_rng(self.rng.getrandbits(64))
        self.tick = 0
        self.health_states: Mapping[int, HealthState] = {}  # of the seats with a problem, by token ID
        self.visit_history = VisitHistory()
        self.clear_population()

    def clear_population(self) -> None:
        self.crowd = CrowdArrays()
        self.effects = ActiveEffects()
        self.slot_allocator.release_all()
        self.characters: dict[int, CharacterT] = {}  # by token ID
        self.characters_by_row: dict[int, CharacterT] = {}
        self.conversations: dict[int, Conversation[CharacterT]] = {}  # by key
        self.crews: dict[str, list[CharacterT]] = {}  # by job ID
        self.top_decile_accepted_count = 0  # the 90th percentile of accepted results

    @property
    def time(self) -> float:
        return self.tick * TICK_SECONDS

    def find_characters_in_radius(self, position: complex, radius: float) -> list[CharacterT]:
        crowd = self.crowd
        rows = np.flatnonzero(crowd.is_solid & (np.abs(crowd.position - position) < radius))
        return [self.characters_by_row[row] for row in rows.tolist()]
