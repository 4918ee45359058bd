"""One body's observation, as geometry and as text. Distances are playfield pixels."""

import math
from typing import NamedTuple

# Distances between centers.
SIGHT_RADIUS = 400.0  # a body beyond this is not in the scene, and cannot be chased
DANGER_RADIUS = 200.0  # a bigger body beyond this cannot be run from
SHORT_CHASE_DISTANCE = 280.0
# Distances between edges, which are independent of body size.
CONTACT_GAP = 55.0
LUNGE_GAP = 95.0

_COMPASS_DIRECTIONS = (
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
    "north",
    "north-east",
)
_COMPASS_SECTOR_RADIANS = math.tau / len(_COMPASS_DIRECTIONS)


class Sighting(NamedTuple):
    distance: float  # between centers
    gap: float  # between edges
    bearing: float  # radians, clockwise from east

    @property
    def compass_direction(self) -> str:
        return _COMPASS_DIRECTIONS[round(self.bearing / _COMPASS_SECTOR_RADIANS) % len(_COMPASS_DIRECTIONS)]


class Scene(NamedTuple):
    """The input of a decision. It omits the observer's identity, which would outweigh the geometry."""

    threat: Sighting | None = None  # the nearest bigger body within SIGHT_RADIUS
    prey: Sighting | None = None  # the nearest smaller body within SIGHT_RADIUS
    food: Sighting | None = None
    is_boost_charged: bool = False

    @property
    def can_run(self) -> bool:
        return self.threat is not None and self.threat.distance <= DANGER_RADIUS

    @property
    def can_chase(self) -> bool:
        return self.prey is not None and self.prey.distance <= SIGHT_RADIUS

    @property
    def sentences(self) -> tuple[str, str, str, str]:
        """Threat, prey, food and boost. They contain no numbers, because the service compares meanings."""
        boost_sentence = "Boost is ready." if self.is_boost_charged else "Boost is recharging."
        return self._describe_threat(), self._describe_prey(), self._describe_food(), boost_sentence

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    def _describe_threat(self) -> str:
        if self.threat is None:
            return "No bigger agent is around."
        if not self.can_run:
            return f"A bigger agent keeps its distance to the {self.threat.compass_direction}."
        phrase = "is about to catch you" if self.threat.gap <= CONTACT_GAP else "is closing in"
        return f"A bigger agent {phrase}, from the {self.threat.compass_direction}."

    def _describe_prey(self) -> str:
        if self.prey is None:
            return "No smaller agent is around."
        if self.prey.gap <= LUNGE_GAP:
            return f"A smaller agent is one dash to the {self.prey.compass_direction}."
        phrase = "is a brief pursuit" if self.prey.distance <= SHORT_CHASE_DISTANCE else "is a long way off"
        return f"A smaller agent {phrase} to the {self.prey.compass_direction}."

    def _describe_food(self) -> str:
        if self.food is None:
            return "No food is around."
        phrase = "is one bite" if self.food.gap <= CONTACT_GAP else "lies some way"
        return f"Food {phrase} to the {self.food.compass_direction}."
