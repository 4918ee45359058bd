"""Bitmap digits for the smallest ID pills, at a size where an outline font is illegible."""

import numpy as np
from PIL import Image

DIGIT_ADVANCE_PIXELS, DIGIT_HEIGHT_PIXELS = 4, 6

_COVERAGES = frozendict({"#": 1.0, "+": 0.55, " ": 0.0})
_DIGIT_ROWS = (
    "+#+  #  +#+ ##+ # # ###  ## ### +#+ +#+ ",
    "# # ##  + #   # # # #   #     # # # # # ",
    "# #  #    #  #  # # ##+ ##+  ++  #  # # ",
    "# #  #  +#+   # ###   # # #  #  # # +## ",
    "# #  #  #     #   #   # # #  #  # #   # ",
    "+#+ ### ### ##+   # ##+ +#+  #  +#+ ##  ",
)
# Indexed by row, digit and column.
_DIGIT_COVERAGES = np.array([[_COVERAGES[cell] for cell in row] for row in _DIGIT_ROWS]).reshape(
    DIGIT_HEIGHT_PIXELS, -1, DIGIT_ADVANCE_PIXELS
)


def measure_digits(digits: str) -> tuple[int, int]:
    return len(digits) * DIGIT_ADVANCE_PIXELS - 1, DIGIT_HEIGHT_PIXELS


def render_digits(digits: str, color: tuple[int, int, int, int]) -> Image.Image:
    """`digits` must contain only ASCII digits."""
    coverages = _DIGIT_COVERAGES[:, list(map(int, digits))].reshape(DIGIT_HEIGHT_PIXELS, -1)[:, :-1]
    image = Image.new("RGBA", measure_digits(digits), color)
    image.putalpha(Image.fromarray((coverages * color[3]).astype(np.uint8)))
    return image
