"""The response to a prop that the player has clicked: its effect, and nearby characters turning to look."""

from typing import NamedTuple

from synapse2d.city.model import Prop
from synapse2d.life.behavior.reactions import play_gesture
from synapse2d.life.character import Character
from synapse2d.life.frame import Glyph, PropEffect
from synapse2d.life.state import SimulationState

EFFECT_SECONDS = 2.8
_MIN_EFFECT_INTERVAL_SECONDS = 0.35
_ONLOOKER_RADIUS = 9.0
_MAX_ONLOOKER_COUNT = 8
_LOOK_SECONDS = 2.2
_BUBBLE_DELAY_SECONDS = 0.6


class PropReaction(NamedTuple):
    description: str
    glyph: Glyph
    lines: tuple[str, ...]


_FIREFLY_REACTION = PropReaction(
    "fireflies drift out", "star", ("Ooh. Bugs, but nice ones.", "So that's who keeps it lit.", "Stray bits!")
)
# By key of FURNITURE.
PROP_REACTIONS = frozendict(
    fountain=PropReaction(
        "the water leaps",
        "heart",
        ("Buffer overflow!", "I wished for more wishes. Recursion limit.", "Refreshing."),
    ),
    bell=PropReaction("it rings", "note", ("Is it break time?", "An interrupt!", "That rings a bell.")),
    core=PropReaction(
        "it hums and sparkles",
        "bang",
        ("Who touched the core?", "Please don't dump that.", "It tickles the whole layer."),
    ),
    lantern=_FIREFLY_REACTION,
    lamp=_FIREFLY_REACTION,
)
USABLE_PROP_KINDS = frozenset(("cabinet", *PROP_REACTIONS))  # a cabinet opens the arena


def react_to_prop(state: SimulationState[Character], prop: Prop) -> bool:
    """Start the effect of `prop`, and return True, unless it has only just started.

    A seated character shows a bubble instead of turning, and one with an assignment ignores the prop.
    """
    effects = state.effects.prop_effects
    if any(item.prop == prop and state.time - item.start < _MIN_EFFECT_INTERVAL_SECONDS for item in effects):
        return False
    effects.append(PropEffect(prop, state.time, state.time + EFFECT_SECONDS))
    position = complex(prop.x, prop.y)
    nearby = state.find_characters_in_radius(position, _ONLOOKER_RADIUS)
    onlookers = [other for other in nearby if other.is_interruptible and not other.assignment]
    onlookers.sort(key=lambda other: abs(other.position - position))
    reaction = PROP_REACTIONS[prop.kind]
    for rank, onlooker in enumerate(onlookers[:_MAX_ONLOOKER_COUNT]):
        if not (onlooker.transition_clip or onlooker.activity == "climb"):
            onlooker.interrupt_routine(play_gesture(onlooker, "watch", _LOOK_SECONDS, position))
        if rank == 0 or onlooker.transition_clip:
            text = None if rank else state.rng.choice(reaction.lines)
            onlooker.show_bubble(reaction.glyph, text, delay_seconds=_BUBBLE_DELAY_SECONDS)
    return True
