"""Places each room's building, and the roots of the central tree, on balconies outside the rims.

No path crosses a balcony, so structures take no part in the simulation.
"""

import numpy as np

from synapse2d.city.model import TOWARD_VIEWER, Axon, Neuron, Prop

# Lengths are in world units.
BALCONY_RADIUS = 3.0
TREE_HEIGHT = 48.0  # the tree stands at the origin
TREE_CROWN_RADIUS = 29.0
BUDS_PER_ROOT = 64
TREE_ROOT = "root"  # the kind of the props in `City.tree_roots`
STRUCTURE_KINDS = frozendict(  # keys of FURNITURE, by room kind
    library="rotunda",
    arcade="marquee",
    classroom="schoolhouse",
    plaza="arch",
    forge="chimney",
    review="observatory",
    rest="moon_tower",
)

BALCONY_OFFSET = 2.1  # from the rim to the balcony's center
_CANDIDATE_VECTORS = np.exp(1j * np.radians(np.arange(5, 176, 5)))  # the rear of a room
_MAX_SCORED_CLEARANCE = 6.0
_REAR_PREFERENCE = 1.2  # the score of the rearmost candidate, relative to one at the side


def place_structures(
    neurons: tuple[Neuron, ...], axons: tuple[Axon, ...]
) -> tuple[tuple[Prop, ...], tuple[Prop, ...]]:
    """Return the buildings, each in the widest gap between the axons behind its room, and the tree's roots.

    A room of the innermost layer has a root instead of a building.
    """
    axon_points = np.concatenate([axon.centerline[::2] for axon in axons])
    innermost_layer = max(neuron.layer for neuron in neurons)
    buildings, roots = [], []
    for index, neuron in enumerate(neurons):
        distance = neuron.radius + BALCONY_OFFSET
        if neuron.layer == innermost_layer:
            position = neuron.center * (1 - distance / abs(neuron.center))
            roots.append(Prop(TREE_ROOT, position.real, position.imag, TOWARD_VIEWER, index))
        elif neuron.kind in STRUCTURE_KINDS:
            candidates = neuron.center + distance * _CANDIDATE_VECTORS
            nearby_points = axon_points[
                np.abs(axon_points - neuron.center) < distance + _MAX_SCORED_CLEARANCE
            ]
            clearances = np.abs(candidates[:, None] - nearby_points).min(1)
            scores = (
                np.minimum(clearances, _MAX_SCORED_CLEARANCE) + _REAR_PREFERENCE * _CANDIDATE_VECTORS.imag
            )
            position = complex(candidates[scores.argmax()])
            direction = TOWARD_VIEWER + (1 if position.real < neuron.x else -1)
            buildings.append(
                Prop(STRUCTURE_KINDS[neuron.kind], position.real, position.imag, direction, index)
            )
    return tuple(buildings), tuple(roots)
