"""The panels' generated images. A list's new images are spread over several frames, so that none is late."""

from collections.abc import Callable, Hashable

from PIL import Image

_MAX_NEW_IMAGES_PER_FRAME = 2  # each takes 2 to 3 ms to create and upload
_MAX_IMAGE_COUNT = 128  # more than a panel can show


class ImageCache:
    def __init__(self) -> None:
        self._images: dict[Hashable, Image.Image | None] = {}  # the most recently used is last
        self._miss_count = 0  # in this frame

    def start_frame(self) -> bool:
        """Return whether the previous frame deferred an image, in which case its panel must be rebuilt."""
        has_deferred_image = self._miss_count > _MAX_NEW_IMAGES_PER_FRAME
        self._miss_count = 0
        return has_deferred_image

    def get_image[*Arguments](
        self, create_image: Callable[[*Arguments], Image.Image | None], *arguments: *Arguments
    ) -> Image.Image | None:
        """Return the result of `create_image(*arguments)`, or None if it is deferred to a later frame."""
        key = create_image, arguments
        if key in self._images:
            image = self._images.pop(key)
        else:
            self._miss_count += 1
            if self._miss_count > _MAX_NEW_IMAGES_PER_FRAME:
                return None
            image = create_image(*arguments)
        self._images[key] = image
        if len(self._images) > _MAX_IMAGE_COUNT:
            del self._images[next(iter(self._images))]
        return image
