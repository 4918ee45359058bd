"""The table of moments that the journal collects. A name is stored, so it must never change."""

from collections.abc import Callable
from typing import NamedTuple

from synapse2d.city.places import TREE
from synapse2d.play.scene import Scene, Subject


class MomentSpec(NamedTuple):
    name: str
    title: str
    hint: str
    place_kind: str | None = None  # where to look; a key of PLACE_KINDS
    find_subject: Callable[[Scene], Subject | None] | None = None  # None if the player's action causes it
    is_brief: bool = False  # counts anywhere in a street view; any other needs a close view
    is_reported: bool = False  # it shows an event of the swarm, and not of the simulation


# Rows are in the order in which they are suggested.
MOMENT_SPECS = (
    MomentSpec("high_five", "High five", "Click an agent, and offer it a hand."),
    MomentSpec("fountain", "A wish", "Click a fountain. No coin is needed.", "fountain"),
    MomentSpec(
        "library",
        "Quiet, please",
        "Zoom in on a library with six readers in its armchairs.",
        "library",
        lambda scene: scene.find_room(["chair"], 6),
    ),
    MomentSpec(
        "acceptance",
        "Accepted!",
        "Wait by a forge until somebody's work is accepted.",
        "forge",
        lambda scene: scene.find_change("accepted", burst="accepted"),
        is_brief=True,
        is_reported=True,
    ),
    MomentSpec("core", "Crystal clear", "Tap the crystal at the back of a forge.", "core"),
    MomentSpec(
        "arcade",
        "No free cabinet",
        "Zoom in on an arcade with every cabinet in use.",
        "arcade",
        lambda scene: scene.find_room(["cabinet"], 6),
    ),
    MomentSpec(
        "lookout",
        "On top of the world",
        "Zoom in on somebody who has climbed a lookout.",
        "lookout",
        Scene.find_climber,
    ),
    MomentSpec(
        "jump",
        "The jump",
        "What goes up a lookout must come down. Stay and watch.",
        "lookout",
        lambda scene: scene.find_clip("jump", min_phase=0.3),
        is_brief=True,
    ),
    MomentSpec("bell", "Ding", "Every classroom has a bell, and nobody is guarding it.", "bell"),
    MomentSpec(
        "full_class",
        "A full class",
        "Zoom in on a classroom with all twelve desks taken.",
        "classroom",
        lambda scene: scene.find_room(["desk"], 12),
    ),
    MomentSpec(
        "lecture",
        "The professor",
        "Zoom in on a teacher. Only the most accepted agents teach.",
        "classroom",
        lambda scene: scene.find_clip("teach"),
    ),
    MomentSpec(
        "circle",
        "The inner circle",
        "Zoom in on five agents in one conversation.",
        "plaza",
        lambda scene: scene.find_circle(5),
    ),
    MomentSpec(
        "laugh",
        "A good joke",
        "Zoom in on a conversation, and wait for the punchline.",
        "plaza",
        lambda scene: scene.find_clip("laugh"),
    ),
    MomentSpec("lantern", "Fireflies", "Something lives in the lanterns. Click one.", "lantern"),
    MomentSpec(
        "greeting",
        "Small world",
        "Zoom in on a busy crossing, until two walkers wave.",
        "junction",
        lambda scene: scene.find_clip("walk_wave"),
    ),
    MomentSpec(
        "virtual_reality",
        "A world within a world",
        "Zoom in on somebody in virtual reality.",
        "arcade",
        lambda scene: scene.find_clip("vr"),
    ),
    MomentSpec(
        "sleep",
        "Sweet dreams",
        "Zoom in on the pods at the city's edge. Softly.",
        "rest",
        lambda scene: scene.find_clip("sleep", "doze"),
    ),
    MomentSpec(TREE, "The heart of it", "Every highway leads to one place. Go and see it.", TREE),
    MomentSpec(
        "busy_forge",
        "All hands",
        "Zoom in on a forge where three agents are at work.",
        "forge",
        lambda scene: scene.find_room(["terminal", "halo"], 3),
        is_reported=True,
    ),
    MomentSpec(
        "review",
        "Second opinion",
        "Zoom in on a review. The Working filter shows who is busy.",
        "review",
        lambda scene: scene.find_clip("review"),
        is_reported=True,
    ),
    MomentSpec(
        "ride",
        "The commute",
        "An agent called to work travels as light. Watch a forge's doors.",
        "forge",
        Scene.find_streak,
        is_brief=True,
        is_reported=True,
    ),
    MomentSpec(
        "applause",
        "A round of applause",
        "Neighbours clap for a good jump, and for good news.",
        "lookout",
        lambda scene: scene.find_clip("clap"),
        is_brief=True,
    ),
    MomentSpec(
        "bump",
        "Merge conflict",
        "In a real crowd, somebody will bump into somebody.",
        "plaza",
        lambda scene: scene.find_clip("ouch"),
        is_brief=True,
    ),
    MomentSpec(
        "arrival",
        "New in town",
        "When the events say that a seat has joined, click it and say hello.",
        None,
        lambda scene: scene.find_change("joined"),
        is_brief=True,
        is_reported=True,
    ),
    MomentSpec(
        "pinned_acceptance",
        "That one's mine",
        "Pin a working agent, and follow it until its work is accepted.",
        None,
        lambda scene: scene.find_change("accepted", burst="accepted", is_pinned=True),
        is_brief=True,
        is_reported=True,
    ),
    MomentSpec("reunion", "Old friends", "On another day, greet somebody you have met. There is no hurry."),
)
MOMENTS = frozendict({spec.name: spec for spec in MOMENT_SPECS})
