"""True statements about an agent's appearance and favorite room. All are pure functions of its token ID."""

from collections.abc import Iterable
from typing import NamedTuple

from synapse2d.life.appearance import HEAD_ACCESSORIES, SHELL_COLORS, get_appearance, get_appearance_indices
from synapse2d.life.traits import get_personality

FAVORITE_ROOM = "favorite_room"  # the one clue field that is not a field of Appearance
_ROOMS_BY_TRAIT = frozendict(curiosity="library", play="arcade", sociability="plaza")
_VALUES_BY_FIELD = frozendict(shell_color=tuple(SHELL_COLORS), head_accessory=HEAD_ACCESSORIES)
_APPEARANCE_FIELDS = "shell_color", "head_shape", "eyes", "head_accessory", "body_accessory"


class RareTrait(NamedTuple):
    title: str
    field: str  # of Appearance
    value: str

    def find_first_agent(self, token_ids: Iterable[int]) -> int | None:
        """Return the first of `token_ids` that has this trait."""
        token_ids = list(token_ids)
        indices = getattr(get_appearance_indices(token_ids), self.field)
        (matches,) = (indices == _VALUES_BY_FIELD[self.field].index(self.value)).nonzero()
        return token_ids[matches[0]] if len(matches) else None


RARE_TRAITS = (
    RareTrait("The crown", "head_accessory", "crown"),
    RareTrait("The halo", "head_accessory", "halo"),
    RareTrait("The golden shell", "shell_color", "gold"),
    RareTrait("The obsidian shell", "shell_color", "obsidian"),
)


def get_favorite_room(token_id: int) -> str:
    """Return the kind of room that the highest of the agent's curiosity, play and sociability leads it to."""
    return _ROOMS_BY_TRAIT[max(_ROOMS_BY_TRAIT, key=get_personality(token_id).__getitem__)]


def get_clue_value(token_id: int, field: str) -> str:
    return get_favorite_room(token_id) if field == FAVORITE_ROOM else getattr(get_appearance(token_id), field)


def describe_agent(token_id: int, fields: tuple[str, ...] = _APPEARANCE_FIELDS) -> str:
    """Return text such as "a mint agent with cat ears, who likes the library"."""
    appearance = get_appearance(token_id)
    phrases = appearance.describe_traits()
    text = phrases["shell_color"].replace("shell", "agent") if "shell_color" in fields else "an agent"
    *leading, last = (phrases[field] for field in fields if field not in ("shell_color", FAVORITE_ROOM))
    text += f" with {', '.join(leading)} and {last}" if leading else f" with {last}"
    return f"{text}, who likes the {get_favorite_room(token_id)}" if FAVORITE_ROOM in fields else text
