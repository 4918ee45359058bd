"""Rasterizes a seat's SVG. The input is untrusted, so the renderer runs in a subprocess with a timeout."""

import io
import logging
import subprocess
import sys
from pathlib import Path

from PIL import Image

from synapse2d.files import SPRITES
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.text import redact_wallet_addresses

logger = logging.getLogger(__name__)

_IMAGE_SIZE_PIXELS = 256
_DEFAULT_TIMEOUT_SECONDS = 5.0
_WORKER_PATH = Path(__file__).with_name("svg_worker.py")
_FONT_PATH = SPRITES / "fonts" / "Inter-Regular.otf"


def rasterize_svg(svg: bytes, timeout_seconds: float = _DEFAULT_TIMEOUT_SECONDS) -> Image.Image:
    """Return the portrait in `svg` as a square RGBA image. Raises BadRead."""
    logger.debug("Starting the SVG worker for %d bytes", len(svg))
    try:
        process = subprocess.run(
            [sys.executable, "-P", str(_WORKER_PATH), str(_IMAGE_SIZE_PIXELS), str(_FONT_PATH)],
            input=redact_wallet_addresses(svg.decode(errors="replace")).encode(),
            capture_output=True,
            timeout=timeout_seconds,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return Image.open(io.BytesIO(process.stdout), formats=["PNG"]).convert("RGBA")
    except (OSError, subprocess.SubprocessError) as error:
        raise BadRead(f"The SVG cannot be rasterized ({type(error).__name__}).") from error
