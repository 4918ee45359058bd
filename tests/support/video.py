"""Saves frames through the function that the commands use."""

from synapse2d.recording.formats import Clip
from synapse2d.recording.output import save_media


def encode_video(path, frames, stream_info, *, force=False):
    save_media(path, Clip(frames, stream_info), force=force)
