import pytest

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.places import list_room_places
from synapse2d.session.camera import Camera
from synapse2d.session.picking import list_visible_agents
from synapse2d.session.place_picking import frame_place
from tests.support.demo_session import create_demo_session

PHONE_SIZE = 1080, 1920


@pytest.mark.parametrize("size", [(320, 180), (1366, 768), PHONE_SIZE])
def test_room_close_up_contains_its_floor_and_its_building(city, size):
    camera, places = Camera(*size, city.radius), list_room_places(city)
    for building in city.structures:
        room = places[building.neuron_index]
        camera.jump_to(*frame_place(camera, room))
        assert camera.world_to_screen(building.x, building.y, FURNITURE[building.kind].height)[1] > 0
        left, bottom = camera.world_to_screen(room.x - room.radius, room.y - room.radius)
        assert left > 0
        assert bottom < camera.height


def test_portrait_overview_shows_the_whole_depth_and_cuts_few_rooms(city):
    camera = create_demo_session(city, 10, PHONE_SIZE).camera
    half_width, half_depth = camera.get_half_extents(camera.overview_scale)
    assert 0.65 < city.radius / half_depth < 0.9
    rooms = [room for room in city.neurons if room.kind != "junction"]
    assert sum(abs(abs(room.x) - half_width) < 0.8 * room.radius for room in rooms) <= 7


def test_second_overview_request_shows_the_whole_map_in_portrait(city):
    session = create_demo_session(city, 10, PHONE_SIZE)
    scales = []
    for _ in range(3):
        session.show_view("overview")
        scales.append(session.camera.target_pose.scale)
    camera = session.camera
    assert scales == [camera.overview_scale, camera.whole_map_scale, camera.overview_scale]


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080), PHONE_SIZE])
def test_street_view_opens_with_a_working_agent(city, size):
    session = create_demo_session(city, 300, size)
    assert any(session.roster.agents[token_id].working_now for token_id in list_visible_agents(session))
