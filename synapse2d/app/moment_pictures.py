"""Takes the journal's picture of each moment, from the frame in which it happens."""

import io

from PIL import Image
lazy from arcade.gl import Framebuffer

from synapse2d.graphics.context import read_image
from synapse2d.play.controller import PlayController
from synapse2d.play.moment_watcher import PICTURE_SIZE

_JPEG_QUALITY = 88


def take_due_pictures(play: PlayController, target: Framebuffer, pixel_ratio: float) -> None:
    """Call it after the city is drawn to `target`, and before the panels are."""
    for sighting in play.watcher.pop_due_sightings():
        rect = play.watcher.get_picture_rect(sighting.subject).scale(pixel_ratio)
        viewport = int(rect.x), int(target.height - rect.bottom), int(rect.width) or 1, int(rect.height) or 1
        picture = read_image(target, viewport).resize(PICTURE_SIZE, Image.Resampling.BICUBIC)
        buffer = io.BytesIO()
        picture.save(buffer, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
        play.record_moment(sighting, buffer.getvalue())
