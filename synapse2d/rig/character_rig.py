"""The character's six skeletons, and the mapping from their attachments to regions of `figure-parts`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.files import SPINE_EXPORTS
from synapse2d.rig.atlas import read_atlas
from synapse2d.rig.layers import SLOT_LAYERS, VARIANT_NAMES, Layer, get_skin_name
from synapse2d.rig.pose import ALPHA, Floats, Indices, Pose
from synapse2d.rig.schema import RigError
from synapse2d.rig.skeleton import DEFAULT_SKIN, Attachment, Skeleton, validate_version
from synapse2d.rig.sprite_sheet import PIECE_ALPHA, PIECE_REGION


class DirectionView(NamedTuple):
    view_index: int  # into VIEW_NAMES
    is_mirrored: bool


SPINE_UNITS_PER_WORLD_UNIT = 256
VIEW_NAMES = ("front", "s", "se", "e", "ne", "n")  # ordered by rotation away from the viewer
FRONT_VIEW = 0
DIRECTION_VIEWS = (  # by direction 0..7
    DirectionView(3, False),
    DirectionView(4, False),
    DirectionView(5, False),
    DirectionView(4, True),
    DirectionView(3, True),
    DirectionView(2, True),
    DirectionView(1, False),
    DirectionView(2, False),
)

# Columns of a slot image, which become the last three columns of a piece.
IMAGE_COLUMN_COUNT = 3
IMAGE_REGION, IMAGE_LAYER, IMAGE_ALPHA = range(IMAGE_COLUMN_COUNT)

_TRANSFORM_ELEMENTS = np.array([0, 1, 3, 4, 2, 5])  # a, b, c, d, tx, ty in a flattened 3×3 matrix
_TRANSFORM_DIVISORS = np.array([1, 1, 1, 1, SPINE_UNITS_PER_WORLD_UNIT, SPINE_UNITS_PER_WORLD_UNIT])
_X_OUTPUT_COLUMNS = [0, 1, 4]  # a, b and tx in a piece


class CharacterRig:
    """An attachment in one of SLOT_LAYERS has consecutive regions, one per variant of its layer."""

    def __init__(self, directory: Path = SPINE_EXPORTS, *, lazy: bool = False) -> None:
        try:
            atlas = read_atlas(directory / "figure.atlas")
        except RigError:
            if (front_path := directory / f"figure-{VIEW_NAMES[FRONT_VIEW]}.json").exists():
                validate_version(front_path)
            raise
        self.views = [Skeleton(directory / f"figure-{name}.json", atlas, lazy=lazy) for name in VIEW_NAMES]
        self.front = self.views[FRONT_VIEW]
        self.attachments: list[Attachment | None] = [None]  # by region
        self._region_tables = [self._assign_regions(view) for view in self.views]
        for view in self.views:
            if _get_structure(view) != _get_structure(self.front):
                raise RigError(f"{view.path} must have the same bones and slots as {self.front.path.name}.")

    def get_slot_images(self, view_index: int, pose: Pose) -> Floats:
        """Return the region, the layer and the alpha of each slot."""
        regions = self._region_tables[view_index].take(pose.attachment_ids, 0)
        return np.concatenate([regions, pose.colors[:, ALPHA:]], axis=1)

    def build_pieces(self, bones: Floats, slot_indices: Indices, images: Floats) -> NDArray[np.float32]:
        """Return a piece, with alpha, for each visible one of `images`, which parallels `slot_indices`."""
        matrices = self.front.compute_world_matrices(bones).reshape(-1, 9)
        slot_matrices = matrices.take(self.front.slot_bone_indices[slot_indices], 0)
        transforms = slot_matrices.take(_TRANSFORM_ELEMENTS, 1) / _TRANSFORM_DIVISORS
        pieces = np.concatenate([transforms, images], axis=1, dtype=np.float32)
        return pieces[(pieces[:, PIECE_REGION] > 0) & (pieces[:, PIECE_ALPHA] > 0)]

    def _assign_regions(self, view: Skeleton) -> Floats:
        """Return a region and a layer per attachment ID, and a final row of zeros for HIDDEN."""
        table = np.zeros((len(view.attachment_ids) + 1, 2))
        slot_layers = [SLOT_LAYERS.get(name, Layer.NONE) for name in view.slot_indices]
        for (slot_index, _), attachment_id in view.attachment_ids.items():
            layer = slot_layers[slot_index]
            table[attachment_id] = len(self.attachments), layer
            skins = [get_skin_name(layer, name) for name in VARIANT_NAMES[layer]] if layer else [DEFAULT_SKIN]
            self.attachments += [view.get_attachment(attachment_id, skin) for skin in skins]
        return table


def mirror_pieces[T: np.number](pieces: NDArray[T]) -> NDArray[T]:
    """Return a copy that is flipped horizontally."""
    mirrored = pieces.copy()
    mirrored[..., _X_OUTPUT_COLUMNS] *= -1
    return mirrored


def _get_structure(view: Skeleton) -> tuple[list, ...]:
    return (
        list(view.bone_indices),
        view.parent_indices.tolist(),
        list(view.slot_indices),
        view.slot_bone_indices.tolist(),
    )
