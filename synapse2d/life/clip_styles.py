"""The walk style and the idle fidget of an agent, selected by its personality."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.traits import get_trait_table

# By style: the clips that replace `walk` and `stand`.
_STYLE_CLIPS = (
    ("walk", "stand_scratch"),  # curious
    ("walk_bouncy", "stand_rock"),  # playful
    ("walk_brisk", "stand_jog"),  # energetic
    ("walk_amble", "stand"),  # calm
)
# The clip to draw, by style and then by simulated clip.
STYLED_CLIPS = np.tile(np.arange(len(CLIPS)), (len(_STYLE_CLIPS), 1))
STYLED_CLIPS[:, [CLIP_INDEX["walk"], CLIP_INDEX["stand"]]] = [
    [CLIP_INDEX[name] for name in names] for names in _STYLE_CLIPS
]


def get_style_indices(token_ids: ArrayLike) -> NDArray[np.intp]:
    """Return each agent's row of STYLED_CLIPS, by its strongest trait."""
    curiosity, play, _, energy, _ = get_trait_table(token_ids).T
    return np.argmax([curiosity, play, energy**2, (1 - energy) ** 2], axis=0)
