"""Builds the sheet of precomposited bodies, in which similar frames share an image to fit the page.

A frame is a headless body, with the head, the face and the accessories as separate layers.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from synapse2d.life.animation_clips import Clip
from synapse2d.rig.character_rig import DIRECTION_VIEWS, mirror_pieces
from synapse2d.rig.layers import VARIANT_FIELDS, VARIANT_NAMES, Layer, decode_variants
from synapse2d.rig.pose import ALPHA
from synapse2d.rig.sprite_sheet import (
    DISTANT_STRIP_SUFFIX,
    PIECE_LAYER,
    PIECE_MATRIX,
    PIECE_REGION,
    PIECE_TRANSFORM,
    PIECE_TRANSLATION,
)
from tools.art.figure.compositor import Compositor
from tools.art.packing import PADDING_PIXELS, Piece, SpriteSheetBuilder, make_piece
from tools.art.sprite_image import SpriteImage, blur_pixels

BODY_PAGE_SIZE = (4096, 1920)
BODY_PIXELS_PER_UNIT = 57  # makes a standing character over 96 px tall

_MAX_BODY_OCCUPANCY = 0.95  # the estimated fraction of the page for bodies; the rest is for layers and gaps
_CANDIDATE_TOLERANCES = np.geomspace(0.01, 20, 250)
_MIN_SPEED_UNITS_PER_SECOND = 0.02
# A planted foot slides while its frame is held, whereas a brief or rare clip needs few frames.
_TOLERANCE_FACTORS = (
    frozendict(
        walk=0.45, walk_amble=0.45, walk_bouncy=0.45, walk_brisk=0.5, walk_wave=0.7, wave=0.7, type=0.7
    )
    | dict.fromkeys(("read", "talk", "jump", "lie_down", "sit_out_down", "ouch"), 1.35)
    | dict.fromkeys(("walk_left", "walk_right", "stand_jog"), 1.2)
)
_MAX_NECK_OFFSET_UNITS = 0.03  # between a head and the shared body under it
_HEAD_SLOTS = ("head", "face", "headwear")
_FACE_SLOT_PREFIXES = ("face", "eye", "pupil", "brow", "mouth")
_MIN_OPEN_FEATURE_SCALE = 0.65  # a face is baked with each feature either open or closed
_SAME_POSITION_UNITS = 0.01
_HEAD_HALF_EXTENTS_UNITS = 0.62, 0.42
_LIMB_MARGIN_FRACTION = 0.25  # of a limb's bounding box, which is mostly transparent

_FRINGE_THRESHOLD = 0.08
_OUTLINE_SIGMA_PIXELS = 0.8
_OUTLINE_GAIN = 2
_OUTLINE_THRESHOLD = 0.12
_MAX_OUTLINE_ALPHA = 0.7


class Frame(NamedTuple):
    pieces: np.ndarray  # from CharacterRig.build_pieces
    slot_names: tuple[str, ...]  # one per piece

    @property
    def is_face(self) -> np.ndarray:
        return np.array([name.startswith(_FACE_SLOT_PREFIXES) for name in self.slot_names])

    @property
    def is_body(self) -> np.ndarray:
        return (self.pieces[:, PIECE_LAYER] == Layer.NONE) & ~self.is_face


type FrameKey = tuple[Clip, int]  # the second item is the view index
type FrameTable = dict[FrameKey, list[Frame]]


def build_body_sheet(clips: Sequence[Clip], frames: FrameTable, compositor: Compositor) -> SpriteSheetBuilder:
    builder = SpriteSheetBuilder()
    face_templates = _build_face_templates(frames)

    @cache
    def add_layer_images(first_part_region: int, layer: Layer) -> int:
        """Return the first of consecutive regions, one per variant."""
        regions = []
        for index in range(len(VARIANT_NAMES[layer])):
            image = compositor.draw_pieces(np.array([[*make_piece(first_part_region + index), 1]]))
            regions.append(
                builder.add_image(
                    _add_outline(image) if layer == Layer.HEAD else image.trim_fringe(_FRINGE_THRESHOLD)
                )
            )
        return regions[0]

    @cache
    def add_face_images(face_key: tuple) -> int:
        """Return the first of consecutive regions, one per variant of Layer.FACE."""
        template = face_templates[face_key]
        regions: list[int] = []
        regions_by_appearance: dict[bytes, int] = {}
        layers = template[:, PIECE_LAYER]
        variant_counts = [len(VARIANT_NAMES[Layer(int(layer))]) if layer else 1 for layer in layers]
        for code in range(len(VARIANT_NAMES[Layer.MOUTH]) << VARIANT_FIELDS[Layer.MOUTH].shift):
            pieces = template.copy()
            pieces[:, PIECE_REGION] += decode_variants(code, layers) % variant_counts
            signature = compositor.get_region_rows(pieces).tobytes()
            if signature in regions_by_appearance:
                regions.append(builder.add_alias(regions_by_appearance[signature]))
            else:
                regions_by_appearance[signature] = builder.add_image(
                    compositor.draw_pieces(pieces).trim_fringe(_FRINGE_THRESHOLD)
                )
                regions.append(regions_by_appearance[signature])
        return regions[0]

    @cache
    def add_body_images(clip: Clip, view_index: int, frame_index: int) -> list[Piece]:
        images = _draw_body(frames[clip, view_index][frame_index], compositor)
        return [make_piece(builder.add_image(image)) for image in images]

    @cache
    def build_frame(clip: Clip, view_index: int, frame_index: int) -> np.ndarray:
        key = clip, view_index
        frame = frames[key][frame_index]
        body_index = representatives[key][frame_index]
        body_frame = frames[key][body_index]
        body, *foreground = add_body_images(clip, view_index, body_index)
        # The body image is shared with similar frames, but the head moves in every frame.
        own_pieces = {} if _has_prop_on_head(body_frame) else _attach_head(frame, body_frame)
        pieces: list[Piece] = []
        for name, shared_piece in zip(body_frame.slot_names, body_frame.pieces, strict=True):
            piece = own_pieces.get(name, shared_piece)
            layer = Layer(int(piece[PIECE_LAYER]))
            if name == "torso":
                pieces.append(body)
            elif name == "face" and frame.is_face.any():
                pieces.append((*piece[PIECE_TRANSFORM], add_face_images(_get_face_key(frame)), Layer.FACE))
            elif layer and not name.startswith(_FACE_SLOT_PREFIXES):
                region = add_layer_images(int(piece[PIECE_REGION]), layer)
                pieces.append((*piece[PIECE_TRANSFORM], region, layer))
        return np.array(pieces + foreground, np.float32)

    representatives = _fit_frames_to_page(frames, compositor)
    for clip in clips:
        for view_index, is_mirrored in DIRECTION_VIEWS:
            strip = [build_frame(clip, view_index, index) for index in range(len(frames[clip, view_index]))]
            strip = [mirror_pieces(pieces) if is_mirrored else pieces for pieces in strip]
            distant_strip = [
                pieces[~np.isin(pieces[:, PIECE_LAYER], (Layer.HEADWEAR, Layer.BODYWEAR))] for pieces in strip
            ]
            for name, rows in (clip.name, strip), (clip.name + DISTANT_STRIP_SUFFIX, distant_strip):
                builder.add_strip(
                    name, [row.tolist() for row in rows], duration_seconds=clip.duration_seconds
                )
    return builder


def _draw_body(frame: Frame, compositor: Compositor) -> list[SpriteImage]:
    """Return the body, followed by the limbs and the props that are in front of the head, if any."""
    is_in_front = _find_pieces_over_head(frame, compositor)
    masks = frame.is_body & ~is_in_front, is_in_front
    return [_add_outline(compositor.draw_pieces(frame.pieces[mask])) for mask in masks if mask.any()]


def _attach_head(frame: Frame, body_frame: Frame) -> dict[str, np.ndarray]:
    """Return the head's pieces in `frame` by slot, moved to stay attached to the torso in `body_frame`."""
    torso, shared_torso = (item.pieces[item.slot_names.index("torso")] for item in (frame, body_frame))
    offset = (shared_torso - torso)[PIECE_TRANSLATION]
    pieces = frame.pieces.copy()
    pieces[:, PIECE_TRANSLATION] += offset - offset.clip(-_MAX_NECK_OFFSET_UNITS, _MAX_NECK_OFFSET_UNITS)
    return {name: piece for name, piece in zip(frame.slot_names, pieces, strict=True) if name in _HEAD_SLOTS}


def _has_prop_on_head(frame: Frame) -> bool:
    """Return whether a piece of the body image, such as a headset, is positioned on the head bone."""
    translations = frame.pieces[:, PIECE_TRANSLATION]
    offsets = translations[frame.is_body] - translations[frame.slot_names.index("head")]
    return bool((np.abs(offsets) < _SAME_POSITION_UNITS).all(1).any())


def _find_pieces_over_head(frame: Frame, compositor: Compositor) -> np.ndarray:
    """Return a mask of the body pieces that are drawn after the head, if any of them overlaps it."""
    head_index = frame.slot_names.index("head")
    is_after_head = frame.is_body & (np.arange(len(frame.pieces)) > head_index)
    corners = compositor.get_corners(frame.pieces) - frame.pieces[head_index, PIECE_TRANSLATION]
    low, high = corners.min(1), corners.max(1)
    gaps = np.abs(low + high) / 2 - (high - low) / 2 * (1 - _LIMB_MARGIN_FRACTION)
    overlapping_indices = np.flatnonzero(is_after_head & (gaps < _HEAD_HALF_EXTENTS_UNITS).all(1))
    return is_after_head & (
        np.arange(len(frame.pieces)) >= overlapping_indices.min(initial=len(frame.pieces))
    )


def _get_local_face_pieces(frame: Frame) -> np.ndarray:
    """Return the face's pieces, relative to the first of them."""
    pieces = frame.pieces[frame.is_face].astype(float)
    inverse = np.linalg.inv(pieces[0, PIECE_MATRIX].reshape(2, 2))
    pieces[:, PIECE_TRANSLATION] = (pieces[:, PIECE_TRANSLATION] - pieces[0, PIECE_TRANSLATION]) @ inverse.T
    pieces[:, PIECE_MATRIX] = (inverse @ pieces[:, PIECE_MATRIX].reshape(-1, 2, 2)).reshape(-1, 4)
    return pieces


def _get_face_key(frame: Frame) -> tuple:
    """Return a value that is equal for frames whose faces can share an image."""
    pieces = _get_local_face_pieces(frame)
    _, _, _, vertical_scales = pieces[:, PIECE_MATRIX].T
    return *pieces[:, PIECE_REGION].tolist(), *(vertical_scales > _MIN_OPEN_FEATURE_SCALE).tolist()


def _build_face_templates(frames: FrameTable) -> dict[tuple, np.ndarray]:
    """Return the median of the faces with each key."""
    faces: dict[tuple, list[np.ndarray]] = {}
    for clip_frames in frames.values():
        for frame in clip_frames:
            if frame.is_face.any():
                faces.setdefault(_get_face_key(frame), []).append(_get_local_face_pieces(frame))
    return {key: np.median(samples, 0) for key, samples in faces.items()}


def _fit_frames_to_page(frames: FrameTable, compositor: Compositor) -> dict[FrameKey, list[int]]:
    """Return the index of the frame to draw for each frame, at the smallest tolerance that fits the page."""
    distances = {}
    areas = {}
    tolerance_scales = {}
    for key, clip_frames in frames.items():
        clip, _ = key
        bodies = [frame.pieces[frame.is_body] for frame in clip_frames]
        distances[key] = _compute_frame_distances(bodies, compositor)
        middle_images = _draw_body(clip_frames[len(clip_frames) // 2], compositor)
        areas[key] = sum(np.prod(np.add(image.size, PADDING_PIXELS + 1)) for image in middle_images)
        speed = np.diagonal(distances[key], 1).sum() / clip.duration_seconds
        clip_factor = _TOLERANCE_FACTORS.get(clip.name, 1)
        # The error of a shared image is less visible in a fast clip.
        tolerance_scales[key] = np.sqrt(speed + _MIN_SPEED_UNITS_PER_SECOND) * clip_factor

    for tolerance in _CANDIDATE_TOLERANCES:
        representatives = {
            key: _select_representatives(distances[key], tolerance * tolerance_scales[key]) for key in frames
        }
        total_area = sum(len(set(representatives[key])) * areas[key] for key in frames)
        if total_area < _MAX_BODY_OCCUPANCY * np.prod(BODY_PAGE_SIZE):
            break
    return representatives


def _compute_frame_distances(bodies: list[np.ndarray], compositor: Compositor) -> np.ndarray:
    """Return the Hausdorff distance between each pair of frames, comparing pieces by RMS corner distance."""
    corners = [
        compositor.get_corners(pieces).reshape(len(pieces), -1).astype(np.float32) for pieces in bodies
    ]
    frame_count = len(bodies)
    piece_count = max(map(len, corners))
    vectors = np.concatenate(
        [np.pad(rows, ((0, piece_count - len(rows)), (0, 0)), "edge") for rows in corners]
    )
    squared_norms = (vectors**2).sum(1)
    squared_distances = squared_norms[:, None] + squared_norms - 2 * vectors @ vectors.T
    squared_distances = squared_distances.reshape(frame_count, piece_count, frame_count, piece_count)
    directed_distances = np.sqrt(squared_distances.min(3).max(1).clip(0) / 4)
    return np.maximum(directed_distances, directed_distances.T).round(3)


def _select_representatives(distances: np.ndarray, tolerance: float) -> list[int]:
    """Cover the frames within `tolerance` by greedy set cover, and return the nearest selected to each."""
    selected = [0]
    is_uncovered = distances[0] > tolerance
    is_similar = distances <= tolerance
    while is_uncovered.any():
        selected.append(int((is_similar & is_uncovered).sum(1).argmax()))
        is_uncovered &= ~is_similar[selected[-1]]
    return [selected[index] for index in distances[selected].argmin(0)]


def _add_outline(body: SpriteImage) -> SpriteImage:
    """Add a thin dark outline, which separates a body from its neighbors and from a bright floor."""
    pixels = body.pixels.copy()
    alpha = pixels[..., ALPHA:]
    outline = blur_pixels(alpha, _OUTLINE_SIGMA_PIXELS) * _OUTLINE_GAIN - _OUTLINE_THRESHOLD
    alpha += (1 - alpha) * np.clip(outline, 0, _MAX_OUTLINE_ALPHA)
    return replace(body, pixels=pixels).trim_fringe(_FRINGE_THRESHOLD)
