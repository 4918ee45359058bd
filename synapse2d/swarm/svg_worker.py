"""The subprocess of svg_rasterizer.py: reads an SVG from stdin and writes a square PNG to stdout."""

import io
import re
import sys
from xml.etree import ElementTree

import resvg_py
from PIL import Image, ImageOps

# A seat's art is a square card with a framed portrait.
_CARD_SIZE_PIXELS = 900
_PORTRAIT_CROP_BOX = (176, 188, 724, 736)  # left, top, right, bottom
_MAX_MEMORY_BYTES = 2**30
_INTERNAL_REFERENCE_PATTERN = re.compile(r"#|data:image/(png|jpeg|gif|webp);base64,")


def remove_external_references(root: ElementTree.Element) -> None:
    """Delete every href attribute under `root` that could load a file or a URL."""
    for element in root.iter():
        _, _, local_tag = element.tag.rpartition("}")
        is_image = local_tag in ("image", "feImage")
        for name, target in list(element.attrib.items()):
            if not name.endswith("href"):
                continue
            # An image element can resolve even "#x" as a file name.
            if not _INTERNAL_REFERENCE_PATTERN.match(target) or (is_image and target.startswith("#")):
                del element.attrib[name]


def main(size_pixels: int, font_path: str) -> None:
    if sys.platform == "linux":
        import resource  # absent on Windows

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    root = ElementTree.fromstring(sys.stdin.buffer.read())
    remove_external_references(root)
    view_box = root.get("viewBox") or f"0 0 {root.get('width')} {root.get('height')}"
    view_size = view_box.replace(",", " ").split()[2:]
    is_card = view_size == [str(_CARD_SIZE_PIXELS)] * 2
    render_size_pixels = _CARD_SIZE_PIXELS if is_card else size_pixels
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(root, encoding="unicode"),
        width=render_size_pixels,
        height=render_size_pixels,
        skip_system_fonts=True,
        font_files=[font_path],
        style_sheet="text, tspan { font-family: Inter !important }",
    )
    image = Image.open(io.BytesIO(png)).convert("RGBA")
    if is_card:
        image = image.crop(_PORTRAIT_CROP_BOX)
    ImageOps.fit(image, (size_pixels, size_pixels)).save(sys.stdout.buffer, "PNG")


if __name__ == "__main__":
    main(size_pixels=int(sys.argv[1]), font_path=sys.argv[2])
