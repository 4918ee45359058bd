"""The journal's rare traits."""

from synapse2d.play.clues import RARE_TRAITS
from synapse2d.swarm import open_feed


def test_default_demo_has_every_rare_trait_after_its_first_join():
    roster = open_feed("demo").advance(15).roster
    assert None not in [trait.find_first_agent(roster.agents) for trait in RARE_TRAITS]
