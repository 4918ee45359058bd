"""The three agents to find each day, and the hints that lead to them."""

import cmath
import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from synapse2d.city.model import City, heading_to_direction
from synapse2d.city.places import find_nearest_room
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.play.clues import FAVORITE_ROOM, describe_agent, get_clue_value, get_favorite_room
from synapse2d.swarm import Agent

# The maximum distance from the center of the view, in world units, for each temperature.
NEAR_DISTANCE = 13.0
_TEMPERATURES = (
    (NEAR_DISTANCE, "Boiling"),
    (32.0, "Hot"),
    (70.0, "Warm"),
    (140.0, "Cool"),
    (cmath.inf, "Cold"),
)
_MIN_TREND_DISTANCE = 4.0
_DIRECTION_NAMES = (
    *("to the right", "up and to the right", "further up", "up and to the left"),
    *("to the left", "down and to the left", "further down", "down and to the right"),
)
_ID_SUFFIX_LENGTH = 2


class Difficulty(NamedTuple):
    name: str
    clue_fields: tuple[str, ...]
    direction_hint_count: int  # from this many hints on, a hint gives a direction
    room_hint_count: int  # from this many hints on, a hint names the nearest room


DIFFICULTIES = (
    Difficulty("easy", ("shell_color", "head_accessory", FAVORITE_ROOM), 1, 1),
    Difficulty("medium", ("shell_color", "head_shape", "body_accessory", FAVORITE_ROOM), 1, 5),
    Difficulty("hard", ("head_shape", "head_accessory", "body_accessory", FAVORITE_ROOM), 3, 8),
)


class SearchHint(NamedTuple):
    text: str
    temperature: str
    direction: int | None = None  # on the screen; see city/model.py
    room_index: int | None = None  # into `City.neurons`
    id_suffix: str | None = None


@dataclass
class DailySearch:
    difficulty: Difficulty
    token_id: int
    hint_count: int = 0
    latest_hint: SearchHint | None = None
    _near_hint_count: int = 0
    _previous_distance: float | None = None

    @property
    def clue(self) -> str:
        return describe_agent(self.token_id, self.difficulty.clue_fields)

    def list_mismatches(self, token_id: int) -> list[str]:
        """Return the clue fields that are false of an agent. Any agent with none solves the search."""
        return [
            field
            for field in self.difficulty.clue_fields
            if get_clue_value(token_id, field) != get_clue_value(self.token_id, field)
        ]

    def describe_near_miss(self, token_id: int) -> str | None:
        """Return feedback for an agent that matches every clue but FAVORITE_ROOM, or else None."""
        if self.list_mismatches(token_id) != [FAVORITE_ROOM]:
            return None
        return f"So close. This one looks the part, but prefers the {get_favorite_room(token_id)}."

    def create_hint(
        self, city: City, agent: Agent, activity: str, position: complex, view_center: complex
    ) -> SearchHint:
        """Later hints are more specific. `activity` is from `World.describe`."""
        self.hint_count += 1
        offset = position - view_center
        distance = abs(offset)
        temperature = next(name for max_distance, name in _TEMPERATURES if distance <= max_distance)
        hint = SearchHint(f"{temperature}{self._describe_trend(distance)}.", temperature)
        self._previous_distance = distance
        room = find_nearest_room(city, position)
        is_room_in_view = abs(room.center - view_center) <= NEAR_DISTANCE
        if distance <= NEAR_DISTANCE:
            self._near_hint_count += 1
            hint = hint._replace(text=f"{temperature}! It is near the middle of your view. {activity}.")
            if self._near_hint_count > 1:
                suffix = agent.label[-_ID_SUFFIX_LENGTH:].lstrip(":#")
                hint = hint._replace(text=f"{hint.text} Its ID ends in {suffix}.", id_suffix=suffix)
        elif self.hint_count >= self.difficulty.room_hint_count and not is_room_in_view:
            hint = hint._replace(
                text=f"{hint.text} Last seen near {room.name}.", room_index=city.neurons.index(room)
            )
        elif self.hint_count >= self.difficulty.direction_hint_count:
            direction = heading_to_direction(cmath.phase(complex(offset.real, offset.imag * GROUND_SCALE)))
            hint = hint._replace(text=f"{hint.text} Try {_DIRECTION_NAMES[direction]}.", direction=direction)
        else:
            hint = hint._replace(text=f"{hint.text} Move, and ask again.")
        self.latest_hint = hint
        return hint

    def _describe_trend(self, distance: float) -> str:
        change = 0.0 if self._previous_distance is None else distance - self._previous_distance
        if abs(change) < _MIN_TREND_DISTANCE:
            return ""
        return ": warmer than before" if change < 0 else ": colder than before"


def choose_target(
    token_ids: Iterable[int], date: str, difficulty: Difficulty, excluded_token_ids: Collection[int] = ()
) -> int | None:
    """Return the token ID with the lowest hash, so that another seat's arrival rarely changes the choice."""
    prefix = f"{date} {difficulty.name} ".encode()
    return min(
        (token_id for token_id in token_ids if token_id not in excluded_token_ids),
        key=lambda token_id: hashlib.blake2s(b"%b%d" % (prefix, token_id)).digest(),
        default=None,
    )


def update_searches(searches: dict[str, DailySearch], token_ids: Collection[int], date: str) -> list[str]:
    """Fill `searches`, by difficulty name. Return the names of those whose agent left and was replaced."""
    replaced_names = []
    for difficulty in DIFFICULTIES:
        if search := searches.get(difficulty.name):
            if search.token_id in token_ids:
                continue
            del searches[difficulty.name]
        taken_token_ids = [other.token_id for other in searches.values()]
        if (token_id := choose_target(token_ids, date, difficulty, taken_token_ids)) is not None:
            searches[difficulty.name] = DailySearch(difficulty, token_id)
            if search:
                replaced_names.append(difficulty.name)
    return replaced_names
