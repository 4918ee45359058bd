"""Hit tests from a screen position to a named place: a prop, a room or the tree. Also their framing."""

import numpy as np

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import City
from synapse2d.city.places import (
    ROOM_KINDS,
    TREE,
    Place,
    find_places,
    get_tree_place,
    list_prop_places,
    list_room_places,
)
from synapse2d.city.structures import BALCONY_OFFSET, STRUCTURE_KINDS
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.errors import Synapse2dError
from synapse2d.session.camera import Camera, CameraPose
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import plain_text

# Lengths are in world units.
MIN_PROP_PICK_SCALE = 14.0
_PROP_WIDTH_FACTOR = 1.2
_MIN_PROP_HALF_WIDTH = 0.45
_PROP_BOTTOM_MARGIN = 0.3
_PROP_TOP_MARGIN = 0.2
_MAX_OPAQUE_TREE_SCALE = 19.0
_TREE_TRUNK_HALF_WIDTH = 7.0
_TREE_CROWN_CENTER_HEIGHT = 31.0  # on the view plane
_TREE_CROWN_RADII = 30.0, 14.0

_CLOSE_UP_SCALE = 56.0
_ROOM_TOP_MARGIN, _ROOM_BOTTOM_MARGIN = 0.8, 2.6  # on the view plane; the latter shows the bowl
_ROOM_VIEW_DIAMETERS = 1.1  # the minimum width of the view
_TREE_VIEW_CENTER_HEIGHT = 17.0  # on the view plane
_TREE_VIEW_SIZE = 72.0


def frame_place(camera: Camera, place: Place) -> CameraPose:
    """Return the camera pose that shows all of `place`, with a room's building."""
    if place.kind == TREE:
        scale = min(camera.width, camera.height) / _TREE_VIEW_SIZE
        return CameraPose(place.x, place.y + _TREE_VIEW_CENTER_HEIGHT / GROUND_SCALE, scale)
    scale = min(_CLOSE_UP_SCALE, camera.width / (2 * place.radius * _ROOM_VIEW_DIAMETERS))
    if place.kind not in STRUCTURE_KINDS:
        return CameraPose(place.x, place.y, scale)
    building_height = FURNITURE[STRUCTURE_KINDS[place.kind]].height * HEIGHT_SCALE
    top = (place.radius + BALCONY_OFFSET) * GROUND_SCALE + building_height + _ROOM_TOP_MARGIN
    bottom = -place.radius * GROUND_SCALE - _ROOM_BOTTOM_MARGIN
    center_y = place.y + (top + bottom) / 2 / GROUND_SCALE
    return CameraPose(place.x, center_y, min(scale, camera.height / (top - bottom)))


def find_room_pose(session: GameSession, name: str) -> CameraPose:
    """Frame the place that `name` matches. Of several, frame the room with the most occupants."""
    city, occupant_counts = session.world.city, session.world.count_room_occupants()
    places = find_places(city, name)
    if not places:
        raise Synapse2dError(
            f"There is no room {plain_text(name, 40)!r}. Use a kind ({', '.join(ROOM_KINDS)}), "
            f"a name such as {city.neurons[0].name.split()[-1]}, or tree."
        )
    counts_by_name = {room.name: occupant_counts[index] for index, room in enumerate(city.neurons)}
    return frame_place(session.camera, max(places, key=lambda place: counts_by_name.get(place.name, 0)))


class PlacePicker:
    def __init__(self, city: City) -> None:
        self._rooms = list_room_places(city)
        self._props = list_prop_places(city)
        self._tree = get_tree_place(city)
        self._room_circles = np.array([(room.x, room.y, room.radius) for room in self._rooms])
        self._prop_positions = np.array([(place.x, place.y, 0) for place in self._props], np.float32)
        radii = np.array([place.radius for place in self._props])
        self._prop_half_widths = np.maximum(_MIN_PROP_HALF_WIDTH, radii * _PROP_WIDTH_FACTOR)
        self._prop_heights = np.array([FURNITURE[place.kind].height for place in self._props]) * HEIGHT_SCALE

    def pick_place(self, camera: Camera, x: float, y: float) -> Place | None:
        """The tree takes precedence over the rooms behind it, at the scales at which it is opaque."""
        tree = self._pick_tree(camera, x, y) if camera.scale < _MAX_OPAQUE_TREE_SCALE else None
        return self.pick_prop(camera, x, y) or tree or self._pick_room(camera, x, y)

    def pick_prop(self, camera: Camera, x: float, y: float) -> Place | None:
        """Return the frontmost named prop at a screen position."""
        if camera.scale < MIN_PROP_PICK_SCALE:
            return None
        offset_x, offset_y = ((x, y) - camera.project_points(self._prop_positions)).T / camera.scale
        is_within_height = (offset_y > -self._prop_heights - _PROP_TOP_MARGIN) & (
            offset_y < _PROP_BOTTOM_MARGIN
        )
        indices = np.flatnonzero((abs(offset_x) < self._prop_half_widths) & is_within_height)
        return self._props[indices[self._prop_positions[indices, 1].argmin()]] if len(indices) else None

    def _pick_room(self, camera: Camera, x: float, y: float) -> Place | None:
        offsets = self._room_circles[:, :2] - camera.screen_to_ground(x, y)
        indices = np.flatnonzero(np.hypot(*offsets.T) < self._room_circles[:, 2])
        return self._rooms[indices[0]] if len(indices) else None

    def _pick_tree(self, camera: Camera, x: float, y: float) -> Place | None:
        base_x, base_y = camera.world_to_screen(self._tree.x, self._tree.y)
        offset_x, height = (x - base_x) / camera.scale, (base_y - y) / camera.scale
        radius_x, radius_y = _TREE_CROWN_RADII
        is_in_crown = np.hypot(offset_x / radius_x, (height - _TREE_CROWN_CENTER_HEIGHT) / radius_y) < 1
        is_in_trunk = (
            abs(offset_x) < _TREE_TRUNK_HALF_WIDTH
            and -_TREE_TRUNK_HALF_WIDTH < height < _TREE_CROWN_CENTER_HEIGHT
        )
        return self._tree if is_in_crown or is_in_trunk else None
