import av
import numpy as np
import pytest
from PIL import Image, ImageSequence


@pytest.fixture(scope="session")
def decode_video():
    """Decode a file to an array of shape (frame_count, height, width, 3)."""

    def decode_file(path):
        if path.suffix in (".gif", ".webp"):
            with Image.open(path) as image:
                return np.array([np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)])
        with av.open(str(path)) as container:
            # FFmpeg's direct conversion from 4:2:0 to RGB is two levels too dark.
            frames = [frame.reformat(format="yuv444p") for frame in container.decode(video=0)]
            return np.array([frame.to_ndarray(format="rgb24") for frame in frames])

    return decode_file
