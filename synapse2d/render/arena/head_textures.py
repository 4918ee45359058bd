"""The heads and the faces of a match's players, as the textures that arena_body.glsl samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from arcade.gl import Context, Texture2D

from synapse2d.rig.portrait import PortraitStrip, PortraitWindow, composite_strip

HEAD_UNIT, FACE_UNIT = 0, 1  # texture units
# These must match HEAD_WINDOW and FACE_WINDOW in arena_body.glsl.
_HEAD_WINDOW = PortraitWindow(1.41, 1.75)
_FACE_WINDOW = PortraitWindow(1.4, 2 / 3)
_MAX_MIPMAP_LEVEL = 3


class PlayerLook(NamedTuple):
    token_id: int
    hat: str | None


class HeadTextures:
    """Each texture is a column of square tiles, one per player."""

    def __init__(self, ctx: Context, looks: Sequence[PlayerLook]) -> None:
        self.looks = looks
        self._heads = _create_texture(ctx, looks, "head", _HEAD_WINDOW)
        self._faces = _create_texture(ctx, looks, "face", _FACE_WINDOW)

    def bind(self) -> None:
        self._heads.use(HEAD_UNIT)
        self._faces.use(FACE_UNIT)

    def release(self) -> None:
        self._heads.delete()
        self._faces.delete()


def _create_texture(
    ctx: Context, looks: Sequence[PlayerLook], strip_name: PortraitStrip, window: PortraitWindow
) -> Texture2D:
    pixels = np.concatenate([composite_strip(token_id, strip_name, window, hat) for token_id, hat in looks])
    height, width, _ = pixels.shape
    texture = ctx.texture(
        (width, height), data=pixels.tobytes(), filter=(ctx.LINEAR_MIPMAP_NEAREST, ctx.LINEAR)
    )
    texture.build_mipmaps(0, _MAX_MIPMAP_LEVEL)
    return texture
