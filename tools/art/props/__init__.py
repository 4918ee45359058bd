"""The furniture, the speech bubble glyphs and the window icon."""

from pathlib import Path

from PIL import Image

from tools.art.packing import save_image
from tools.art.props import arcade, classroom, forge, glyphs, library, plaza, rest, review, street, structures
from tools.art.props.icon import draw_icon
from tools.art.props.sprite_baker import SpriteBaker

PROPS_PAGE_SIZE = (4096, 1536)
_COLOR_STEP = 5  # coarser levels are invisible on sprites, and shrink the file by a third


def bake_props(output_directory: Path) -> None:
    """Write props.png, props.npz and icon.png."""
    baker = SpriteBaker()
    for module in (library, arcade, classroom, plaza, forge, review, rest, street, structures, glyphs):
        module.add_sprites(baker)
    baker.builder.save(output_directory / "props.png", PROPS_PAGE_SIZE)
    _quantize_page(output_directory / "props.png")
    save_image(draw_icon(), output_directory / "icon.png", optimize=True)


def _quantize_page(path: Path) -> None:
    with Image.open(path) as page:
        quantized = page.point(lambda level: round(level / _COLOR_STEP) * _COLOR_STEP)
    save_image(quantized, path, optimize=True)
