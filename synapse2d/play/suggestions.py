"""What to try when the hints and today's searches are finished."""

from typing import NamedTuple

from synapse2d.play.clues import RARE_TRAITS, RareTrait
from synapse2d.play.hats import find_met_agent
from synapse2d.play.moments import MOMENT_SPECS
from synapse2d.storage.progress import Journal
from synapse2d.swarm import Roster


class Suggestion(NamedTuple):
    title: str
    text: str
    place_kind: str | None = None  # a key of PLACE_KINDS
    rare_trait: RareTrait | None = None


_FALLBACK = Suggestion("Say hello", "Somebody here has never been waved at. New searches come with each day.")


def find_rare_agent(roster: Roster, trait: RareTrait) -> int | None:
    return trait.find_first_agent(roster.agents)


def list_suggestions(journal: Journal, roster: Roster) -> list[Suggestion]:
    """The list is never empty."""
    moments = [
        Suggestion(spec.title, spec.hint, spec.place_kind)
        for spec in MOMENT_SPECS
        if spec.name not in journal.moments
    ]
    rare_traits = [
        Suggestion(trait.title, "Hardly anybody has it. Find one, and click it.", rare_trait=trait)
        for trait in RARE_TRAITS
        if find_met_agent(journal, trait) is None and find_rare_agent(roster, trait) is not None
    ]
    return [*moments, *rare_traits, _FALLBACK]
