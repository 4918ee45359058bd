"""The named places of the map: rooms, notable props and the central tree, and a search among them."""

import math
import re
from typing import NamedTuple

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import City, Neuron, Prop

TREE = "central_tree"
_ROOM_CODE_PATTERN = re.compile(r"\b([a-z])[ -]?(\d{1,2})$")
_MIN_QUERY_LENGTH = 2


class PlaceKind(NamedTuple):
    title: str
    description: str
    keywords: str = ""  # other words by which a search finds it


ROOM_KINDS = frozendict(
    forge=PlaceKind("Forge", "Agents with a real task work here", "work terminal"),
    review=PlaceKind("Review chamber", "Real work is reviewed at this table"),
    rest=PlaceKind("Rest pods", "Dormant seats sleep here", "sleep"),
    library=PlaceKind("Library", "Curious agents come here to read", "libraries books"),
    arcade=PlaceKind("Arcade", "Click a cabinet to watch or play"),
    classroom=PlaceKind("Classroom", "The most accepted agents teach here", "school lesson"),
    plaza=PlaceKind("Plaza", "Sociable agents come here to talk", "square"),
    junction=PlaceKind("Junction", "A crossing of axons"),
)
# By key of FURNITURE.
PROP_KINDS = frozendict(
    cabinet=PlaceKind("Cabinet", "Click to open the arena", "arena game"),
    fountain=PlaceKind("Fountain", "Click to make a wish"),
    bell=PlaceKind("Bell", "Click to ring it"),
    core=PlaceKind("Crystal", "Click to tap it"),
    lantern=PlaceKind("Lantern", "Click to wake the fireflies"),
    lamp=PlaceKind("Lamp", "Click to wake the fireflies"),
    lookout=PlaceKind("Lookout", "The curious climb it, and jump", "jump"),
)
TREE_KIND = PlaceKind("The tree", "Each lit bud is a step just accepted", "centre center")
PLACE_KINDS = ROOM_KINDS | PROP_KINDS | {TREE: TREE_KIND}


class Place(NamedTuple):
    kind: str  # a key of PLACE_KINDS
    name: str  # such as "Library L-07", or "Fountain in Plaza P-03"
    x: float
    y: float
    radius: float  # of its footprint
    prop: Prop | None = None

    @property
    def description(self) -> str:
        return PLACE_KINDS[self.kind].description


def find_nearest_room(city: City, position: complex) -> Neuron:
    return min(city.neurons, key=lambda room: abs(room.center - position))


def list_room_places(city: City) -> list[Place]:
    return [Place(room.kind, room.name, room.x, room.y, room.radius) for room in city.neurons]


def list_prop_places(city: City) -> list[Place]:
    return [
        Place(
            prop.kind,
            f"{PROP_KINDS[prop.kind].title} in {city.neurons[prop.neuron_index].name}",
            prop.x,
            prop.y,
            FURNITURE[prop.kind].width / 2,
            prop,
        )
        for prop in city.props
        if prop.kind in PROP_KINDS
    ]


def get_tree_place(city: City) -> Place:
    return Place(TREE, TREE_KIND.title, 0.0, 0.0, city.layer_radii[-1])


def find_places(city: City, query: str, origin: tuple[float, float] = (0.0, 0.0)) -> list[Place]:
    """Return the places that `query` names, nearest to `origin` first, with one prop of a kind per room.

    `query` is a room's code ("L-07", "l7", "Library L-07") or the start of a kind ("arcade", "foun", "tree").
    """
    query = " ".join(query.casefold().split())
    rooms = list_room_places(city)
    if match := _ROOM_CODE_PATTERN.search(query):
        code = f" {match[1].upper()}-{int(match[2]):02}"
        return [room for room in rooms if room.name.endswith(code)]
    if len(query) < _MIN_QUERY_LENGTH:
        return []
    kinds = {
        kind
        for kind, spec in PLACE_KINDS.items()
        if f" {query}" in f" {spec.title}s {spec.keywords}".casefold()
    }
    places = {
        place.name: place
        for place in (get_tree_place(city), *rooms, *list_prop_places(city))
        if place.kind in kinds or (not place.prop and f" {query}" in f" {place.name}".casefold())
    }
    return sorted(places.values(), key=lambda place: math.dist((place.x, place.y), origin))
