"""`python -m tools.art` regenerates spine_exports/ and sprites/."""

import argparse
import sys

from synapse2d.errors import Synapse2dError
from synapse2d.files import SPINE_EXPORTS, SPRITES
from tools.art.atlas_compiler import compile_atlas
from tools.art.figure.bake import bake_sheets
from tools.art.figure.export import reject_editor_exports, write_exports
from tools.art.figure.part_renderer import render_parts
from tools.art.props import bake_props


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.art", description="Regenerates the game's art.")
    parser.add_argument(
        "target",
        nargs="?",
        choices=("figure", "bake", "props", "atlas"),
        help="figure: export the agent and bake it; bake: bake the existing spine_exports/; "
        "props: furniture and glyphs; atlas: compile the existing sheets, as every target does last "
        "(default: everything)",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace exports that come from the Spine editor"
    )
    options = parser.parse_args()
    try:
        if options.target in (None, "figure"):
            if not options.force:
                reject_editor_exports(SPINE_EXPORTS)
            SPINE_EXPORTS.mkdir(exist_ok=True)
            write_exports(SPINE_EXPORTS, render_parts())
        if options.target in (None, "figure", "bake"):
            bake_sheets(SPINE_EXPORTS, SPRITES)
        if options.target in (None, "props"):
            bake_props(SPRITES)
        compile_atlas(SPRITES)
    except Synapse2dError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
