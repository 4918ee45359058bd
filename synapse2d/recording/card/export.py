"""Saves a card as a still or as a loop."""

from pathlib import Path

import numpy as np

from synapse2d.core.progress import ProgressReporter, ignore_progress
from synapse2d.recording.card.content import CardContent
from synapse2d.recording.card.figure import LOOP_SECONDS
from synapse2d.recording.card.painter import CARD_SIZE
from synapse2d.recording.card.renderer import CardRenderer
from synapse2d.recording.formats import IMAGE_SUFFIXES, Clip, StreamInfo, get_output_format
from synapse2d.recording.output import save_media
from synapse2d.theme import Theme

LOOP_FPS = 25  # a GIF's frame delay is then exact


def save_card(
    path: Path,
    content: CardContent,
    theme: Theme,
    *,
    force: bool = False,
    max_bytes: int | None = None,
    report_progress: ProgressReporter = ignore_progress,
) -> None:
    """Save a still if the suffix of `path` is one of IMAGE_SUFFIXES, and otherwise a loop."""
    renderer = CardRenderer(content, theme)
    if path.suffix.lower() in IMAGE_SUFFIXES:
        save_media(path, renderer.render_frame().convert("RGB"), force=force, max_bytes=max_bytes)
        return
    size = width, height = get_output_format(path).fit_size(CARD_SIZE)
    padding = (0, height - CARD_SIZE[1]), (0, width - CARD_SIZE[0]), (0, 0)
    frame_count = round(LOOP_SECONDS * LOOP_FPS)
    frames = (
        np.pad(np.asarray(renderer.render_frame(index / LOOP_FPS)), padding, "edge")
        for index in report_progress("Recording", range(frame_count))
    )
    clip = Clip(frames, StreamInfo(size, LOOP_FPS, frame_count, is_camera_still=True))
    save_media(path, clip, force=force, max_bytes=max_bytes, has_fixed_dimensions=True)
