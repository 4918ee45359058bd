"""The hats that progress unlocks. Progress only grows, so a hat is never locked again."""

from collections.abc import Callable
from typing import NamedTuple

from synapse2d.play.clues import RARE_TRAITS, RareTrait
from synapse2d.storage.progress import Journal


def find_met_agent(journal: Journal, trait: RareTrait) -> int | None:
    """Return the token ID of the first agent with `trait` that the player met."""
    return trait.find_first_agent(journal.meetings)


def count_rare_traits(journal: Journal) -> int:
    return sum(find_met_agent(journal, trait) is not None for trait in RARE_TRAITS)


class HatSpec(NamedTuple):
    name: str  # an item of HATS
    requirement: str
    required_count: int
    count_progress: Callable[[Journal], int]


HAT_SPECS = (
    HatSpec("party hat", "Meet 3 agents", 3, lambda journal: len(journal.meetings)),
    HatSpec("explorer hat", "Solve 3 searches", 3, lambda journal: len(journal.solved_searches)),
    HatSpec("top hat", "Find 2 rare looks", 2, count_rare_traits),
    HatSpec("wizard hat", "Witness 15 moments", 15, lambda journal: len(journal.moments)),
)


def list_unlocked_hats(journal: Journal) -> list[str]:
    return [spec.name for spec in HAT_SPECS if spec.count_progress(journal) >= spec.required_count]
