"""The appearance of an agent, as a pure function of its token ID."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.core.color import unpack_rgb
from synapse2d.core.hashing import Salt, hash_token_ids
from synapse2d.life.shell_assignments import SHELL_INDEX_DIGITS

# Every table is append only. Assignment uses the fixed counts below, so a new row changes no agent.
SHELL_COLORS = frozendict(
    red=unpack_rgb(0xD9423F),
    orange=unpack_rgb(0xD97E30),
    yellow=unpack_rgb(0xD9CF4E),
    lime=unpack_rgb(0x8CCC3D),
    green=unpack_rgb(0x2FA85A),
    mint=unpack_rgb(0x7AD6BA),
    sky=unpack_rgb(0x5FB2D9),
    blue=unpack_rgb(0x4462D9),
    purple=unpack_rgb(0x9660D9),
    magenta=unpack_rgb(0xCC44A8),
    pink=unpack_rgb(0xD999A8),
    white=unpack_rgb(0xD2D4D9),
    gold=unpack_rgb(0xFFB92E),
    obsidian=unpack_rgb(0x3A3850),
)
HEAD_SHAPES = ("classic", "square", "round", "wide")
EYE_SHAPES = ("oval", "round", "square", "drowsy", "sharp", "diamond")
MOUTHS = ("smile", "cat", "smirk", "toothy")
HEAD_ACCESSORIES = (
    *("sun visor", "goggles", "shades", "cap", "headlamp", "winged band"),
    *("ball antenna", "feelers", "cat ears", "ring antenna", "sprout", "lightning bolt"),
    *("crown", "halo"),
)
BODY_ACCESSORIES = (
    *("scarf", "striped scarf", "bandana", "bow tie", "flying scarf", "hood"),
    *("backpack", "jetpack", "wings", "turtle shell", "bedroll", "wind-up key"),
)
HATS = ("party hat", "top hat", "wizard hat", "explorer hat")  # never assigned; worn at run time
HEADWEAR = (*HATS, *HEAD_ACCESSORIES)  # the head accessory layer draws one of these

_SHELL_COUNT, _HEAD_COUNT, _EYES_COUNT, _MOUTH_COUNT, _ACCESSORY_COUNT = 12, 4, 6, 4, 12
_BLOCK_SIZE = _SHELL_COUNT * _HEAD_COUNT  # a block of consecutive token IDs has each shell and head pair once
_FACE_COUNT = _EYES_COUNT * _MOUTH_COUNT
# Each stride is coprime with its modulus, so it visits every value before it repeats one.
_PAIR_STRIDE, _FACE_STRIDE, _ACCESSORY_STRIDE = 17, 7, 5
_RARE_SHELLS, _RARE_HEAD_ACCESSORIES = ("gold", "obsidian"), ("crown", "halo")
_RARE_SHELL_PROBABILITY = 0.002  # of each
_RARE_HEAD_ACCESSORY_PROBABILITY = 0.004  # of each, if the primary accessory is a body accessory
_MIN_HEIGHT_SCALE, _HEIGHT_SCALE_RANGE = 0.92, 0.16
_APPEARANCE_CACHE_SIZE = 4096

_CHANNEL_HUE_OFFSETS = 0.0, 2 / 3, 1 / 3  # red, green, blue
_ACCENT_SATURATION = 0.72
_ACCENT_MIN_CHANNEL = 0.28
_SHELL_NAMES = tuple(SHELL_COLORS)
_SHELL_TABLE = np.array(list(SHELL_COLORS.values()), np.float32)
_ASSIGNED_SHELLS = np.array([int(digit, 16) for digit in SHELL_INDEX_DIGITS], np.int64)


@dataclass(frozen=True, slots=True)
class Appearance:
    """The discrete traits of an agent. Each value is a lowercase name for display to the player."""

    shell_color: str
    head_shape: str
    eyes: str
    mouth: str
    head_accessory: str
    body_accessory: str

    @property
    def is_rare(self) -> bool:
        """True for under 1% of agents."""
        return self.shell_color in _RARE_SHELLS or self.head_accessory in _RARE_HEAD_ACCESSORIES

    def describe_traits(self) -> dict[str, str]:
        """Return, by field name, a noun phrase that completes "This agent has ..."."""
        return {
            "shell_color": _add_article(f"{self.shell_color} shell"),
            "head_shape": _add_article(f"{self.head_shape} head"),
            "eyes": f"{self.eyes} eyes",
            "mouth": _add_article(self.mouth if self.mouth in ("smile", "smirk") else f"{self.mouth} smile"),
            "head_accessory": _add_article(self.head_accessory),
            "body_accessory": _add_article(self.body_accessory),
        }


class AppearanceIndices(NamedTuple):
    """For each field of Appearance, one index per agent into that field's table."""

    shell_color: NDArray[np.int64]
    head_shape: NDArray[np.int64]
    eyes: NDArray[np.int64]
    mouth: NDArray[np.int64]
    head_accessory: NDArray[np.int64]
    body_accessory: NDArray[np.int64]


@lru_cache(_APPEARANCE_CACHE_SIZE)
def get_appearance(token_id: int) -> Appearance:
    """Return the traits of one agent. Raise ValueError if `token_id` is outside 0..2**63-1."""
    if not 0 <= token_id < 2**63:
        raise ValueError(f"token_id must be from 0 to 2**63 - 1, not {token_id}.")
    tables = _SHELL_NAMES, HEAD_SHAPES, EYE_SHAPES, MOUTHS, HEAD_ACCESSORIES, BODY_ACCESSORIES
    indices = get_appearance_indices(token_id)
    return Appearance(*(table[column.item()] for table, column in zip(tables, indices, strict=True)))


def get_appearance_indices(token_ids: ArrayLike) -> AppearanceIndices:
    """Vectorized `get_appearance`.

    Agents with the same shell and head are in different blocks. The block number determines the face and
    the sum of the accessory indices, so the common traits do not repeat within 288 blocks. The shells of
    the first 2000 agents come from a table instead, which also keeps similar agents apart.
    """
    token_ids = np.array(token_ids, np.int64, ndmin=1)
    blocks, offsets = np.divmod(token_ids, _BLOCK_SIZE)
    pairs = (offsets * _PAIR_STRIDE + _hash_to_index(blocks, Salt.SHELL_AND_HEAD, _BLOCK_SIZE)) % _BLOCK_SIZE
    heads, shells = np.divmod(pairs, _SHELL_COUNT)
    faces = (_hash_to_index(pairs, Salt.FACE, _FACE_COUNT) + blocks * _FACE_STRIDE) % _FACE_COUNT
    mouths, eyes = np.divmod(faces, _EYES_COUNT)

    accessory_sums = _hash_to_index(pairs, Salt.SECONDARY_ACCESSORY, _ACCESSORY_COUNT)
    accessory_sums += blocks * _ACCESSORY_STRIDE + blocks // _FACE_COUNT
    is_body_primary, primary = np.divmod(get_primary_accessory_indices(token_ids), _ACCESSORY_COUNT)
    secondary = (accessory_sums - primary) % _ACCESSORY_COUNT
    head_accessories = np.where(is_body_primary, secondary, primary)
    body_accessories = np.where(is_body_primary, primary, secondary)

    rare_shells = (hash_token_ids(token_ids, Salt.RARE_SHELL) / _RARE_SHELL_PROBABILITY).astype(np.int64)
    shells = np.where(rare_shells < len(_RARE_SHELLS), _SHELL_COUNT + rare_shells, shells)
    shells = np.where(
        token_ids < len(_ASSIGNED_SHELLS), _ASSIGNED_SHELLS.take(token_ids, mode="clip"), shells
    )
    samples = hash_token_ids(token_ids, Salt.RARE_HEAD_ACCESSORY)
    rare_accessories = (samples / _RARE_HEAD_ACCESSORY_PROBABILITY).astype(np.int64)
    has_rare_accessory = (is_body_primary == 1) & (rare_accessories < len(_RARE_HEAD_ACCESSORIES))
    head_accessories = np.where(has_rare_accessory, _ACCESSORY_COUNT + rare_accessories, head_accessories)
    return AppearanceIndices(shells, heads, eyes, mouths, head_accessories, body_accessories)


def get_primary_accessory_indices(token_ids: ArrayLike) -> NDArray[np.int64]:
    """Return the accessory that each agent has in every release: 0..11 on the head, 12..23 on the body."""
    return _hash_to_index(token_ids, Salt.ACCESSORY, 2 * _ACCESSORY_COUNT)


def get_shell_colors(token_ids: ArrayLike) -> NDArray[np.float32]:
    """Return one RGB color per token ID, with shape (n, 3)."""
    return _SHELL_TABLE[get_appearance_indices(token_ids).shell_color]


def get_accent_colors(token_ids: ArrayLike) -> NDArray[np.float32]:
    """Return one RGB color per token ID, with shape (n, 3)."""
    hues = hash_token_ids(token_ids, Salt.ACCENT_HUE)[:, None] + _CHANNEL_HUE_OFFSETS
    saturated_colors = np.clip(np.abs(hues % 1 * 6 - 3) - 1, 0, 1)
    return (_ACCENT_MIN_CHANNEL + _ACCENT_SATURATION * saturated_colors).astype(np.float32)


def get_height_scales(token_ids: ArrayLike) -> NDArray[np.float32]:
    """Return each agent's size relative to the rig, from 0.92 to 1.08."""
    samples = hash_token_ids(token_ids, Salt.HEIGHT)
    return (_MIN_HEIGHT_SCALE + _HEIGHT_SCALE_RANGE * samples).astype(np.float32)


def _hash_to_index(keys: ArrayLike, salt: Salt, count: int) -> NDArray[np.int64]:
    return (hash_token_ids(keys, salt) * count).astype(np.int64)


def _add_article(phrase: str) -> str:
    if phrase.endswith("s"):
        return phrase
    return f"an {phrase}" if phrase[0] in "aeiou" else f"a {phrase}"
