import math

import pytest

from synapse2d.city.network_layout import ROOM_SPECS
from synapse2d.city.places import ROOM_KINDS, TREE, find_places


def test_every_room_kind_has_a_description():
    assert set(ROOM_KINDS) == set(ROOM_SPECS)


@pytest.mark.parametrize("query", ["L-07", "l7", " l 07 ", "Library L-07"])
def test_room_code_finds_one_room(city, query):
    assert [place.name for place in find_places(city, query)] == ["Library L-07"]


def test_every_room_is_found_by_its_name(city):
    for room in city.neurons:
        assert [(place.x, place.y) for place in find_places(city, room.name)] == [(room.x, room.y)]


@pytest.mark.parametrize("query", ["arcade", "ARC", "arcades", "a-"])
def test_kind_finds_its_rooms_nearest_first(city, query):
    places = find_places(city, query, (50, -20))
    distances = [math.dist((place.x, place.y), (50, -20)) for place in places]
    assert [place.kind for place in places] == ["arcade"] * ROOM_SPECS["arcade"].room_count
    assert distances == sorted(distances)


def test_props_and_tree_are_found(city):
    assert [place.kind for place in find_places(city, "tree")] == [TREE]
    assert len(find_places(city, "cabinet")) == ROOM_SPECS["arcade"].room_count
    assert find_places(city, "fountain")[0].name.startswith("Fountain in Plaza P-")


@pytest.mark.parametrize("query", ["", " ", "a", "50953", "07", "seat:1", "#5", "L-99", "zebra"])
def test_other_queries_find_nothing(city, query):
    assert find_places(city, query) == []
