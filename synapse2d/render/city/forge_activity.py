"""Determines which forges and terminals are lit: only those at which an agent really works."""

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import PROMENADE_INSET, PROMENADE_SLACK, City, direction_to_vector
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.life.frame import Frame
from synapse2d.render.city.crowd_render_data import WORKING_PRESENCE

_TERMINAL_RADIUS_UNITS = 0.9  # around its slot; includes the entry, where a worker cheers
_CHIMNEY_TOP_UNITS = 6.1  # on the view plane
_BOUNDS_HALF_SIZE_RADII = 1.9  # covers the building, the bowl and their halos


class ForgeActivity:
    """`is_prop_unlit` covers `city.props`, then `city.structures`."""

    def __init__(self, city: City) -> None:
        self._city = city
        room_indices = sorted({prop.neuron_index for prop in city.props if prop.kind == "terminal"})
        rooms = [city.neurons[index] for index in room_indices]
        self._neuron_indices = np.array(room_indices)
        self._is_forge = np.array([room.kind == "forge" for room in rooms])  # the lounge has terminals too
        self._centers = np.array([room.center for room in rooms])
        self._floor_radii = np.array([room.radius for room in rooms]) - PROMENADE_INSET - PROMENADE_SLACK
        props = *city.props, *city.structures
        self._prop_neuron_indices = np.array([prop.neuron_index for prop in props])
        self._terminal_indices = np.array(
            [index for index, prop in enumerate(props) if prop.kind == "terminal"]
        )
        self._terminal_room_indices = self._neuron_indices.searchsorted(
            self._prop_neuron_indices[self._terminal_indices]
        )
        user_distance = FURNITURE["terminal"].user_distance
        self._terminal_slots = np.array(
            [
                complex(prop.x, prop.y) + user_distance * direction_to_vector(prop.direction)
                for prop in props
                if prop.kind == "terminal"
            ]
        )
        chimneys = [prop for prop in city.structures if prop.kind == "chimney"]
        self._chimney_neuron_indices = [prop.neuron_index for prop in chimneys]
        self._chimney_positions = np.array(
            [(prop.x, prop.y * GROUND_SCALE + _CHIMNEY_TOP_UNITS) for prop in chimneys], np.float32
        ).reshape(-1, 2)
        self.lit_chimney_positions = self._chimney_positions[:0]
        self._state = b""
        self.dark_neuron_indices: frozenset[int] = frozenset()
        self.is_prop_unlit = np.zeros(len(props), np.bool_)

    def update(self, frame: Frame, *, includes_terminals: bool = True) -> list[ViewBounds] | None:
        """Return the bounds of each forge in which a light has changed, or None if no light has.

        Without `includes_terminals`, a forge in which only terminals have changed is omitted.
        """
        x, y, _ = frame.after[(frame.presence == WORKING_PRESENCE) & ~frame.is_streak].T
        workers = x + 1j * y
        is_inside = np.abs(workers[:, None] - self._centers) < self._floor_radii
        is_forge_lit = is_inside.any(0)
        worker_indices, terminal_indices = is_inside.take(self._terminal_room_indices, 1).nonzero()
        slot_distances = np.abs(workers[worker_indices] - self._terminal_slots[terminal_indices])
        is_terminal_lit = np.zeros(len(self._terminal_slots), np.bool_)
        is_terminal_lit[terminal_indices[slot_distances < _TERMINAL_RADIUS_UNITS]] = True
        state = is_forge_lit.tobytes() + is_terminal_lit.tobytes()
        if state == self._state:
            return None
        self._state = state
        dark_indices = self._neuron_indices[self._is_forge & ~is_forge_lit]
        self.lit_chimney_positions = self._chimney_positions[
            ~np.isin(self._chimney_neuron_indices, dark_indices)
        ]
        changed_indices = set(self.dark_neuron_indices).symmetric_difference(dark_indices.tolist())
        self.dark_neuron_indices = frozenset(dark_indices.tolist())
        is_unlit: NDArray[np.bool_] = np.isin(self._prop_neuron_indices, dark_indices)
        is_unlit[self._terminal_indices] = ~is_terminal_lit
        if includes_terminals:
            changed_indices.update(self._prop_neuron_indices[is_unlit != self.is_prop_unlit].tolist())
        self.is_prop_unlit = is_unlit
        return [self._get_bounds(index) for index in changed_indices]

    def _get_bounds(self, neuron_index: int) -> ViewBounds:
        neuron = self._city.neurons[neuron_index]
        half_size = _BOUNDS_HALF_SIZE_RADII * neuron.radius
        return ViewBounds(neuron.x, neuron.y * GROUND_SCALE, half_size, half_size)
