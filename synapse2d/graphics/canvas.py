"""Shapes, images and text in logical pixels from the top left, drawn in one draw call."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
lazy from arcade.gl import BufferDescription, Context, Framebuffer

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts, system_text
from synapse2d.graphics.context import Viewport, enable_premultiplied_blending, get_shared_program
from synapse2d.graphics.glyph_atlas import AtlasFullError, GlyphAtlas, get_shared_atlas

type CanvasColor = tuple[float, ...]  # RGB or RGBA
type Align = Literal["left", "center", "right"]
type ItemSignature = tuple[float, float, object, object]  # top, bottom, instance row, atlas content
type _Vector4 = tuple[float, float, float, float]

TRANSPARENT: CanvasColor = (0.0, 0.0, 0.0, 0.0)

_RECT, _LINE, _ARC, _GLYPH, _IMAGE = range(5)  # the shape kinds in canvas.glsl
_ATTRIBUTE_NAMES = ("in_corners", "in_shape", "in_style", "in_fill_color", "in_border_color", "in_clip_rect")
# The columns of an instance row.
_CORNERS, _SHAPE, _STYLE_LENGTHS, _CLIP_RECT = slice(0, 4), slice(4, 8), slice(8, 11), slice(20, 24)
_START, _END, _CORNERS_AND_SHAPE = slice(0, 2), slice(2, 4), slice(0, 8)
_START_Y, _END_Y, _SKIPS_SNAPPING, _THICKNESS, _GLOW, _KIND = 1, 3, 4, 9, 10, 11
_ROW_BYTES = 96

_DEFAULT_SHAPE = (0, 0, 0, 0)
_UNSNAPPED_SHAPE = (1, 0, 0, 0)
_UNBOUNDED_CLIP_RECT = Rect(-1e5, -1e5, 2e5, 2e5)
_MAX_IMAGE_SIZE_PIXELS = 512  # a larger image is stored at this size and stretched
_TEXT_EXTENT_RATIO = 1.3  # an upper bound of a glyph's distance from the baseline, relative to the font size


class _TextRun(NamedTuple):
    text: str
    face: fonts.FontFace
    size: float
    system_font_color: tuple[int, ...] | None = None  # if set, the run is drawn as one image in this color


class Canvas:
    """Retains its items until `clear`, so a redraw needs no upload.

    `opacity` and `clip_rect` apply to the items that are added after they are set.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._buffer = ctx.buffer(reserve=_ROW_BYTES, usage="stream")
        layout = BufferDescription(self._buffer, "4f 4f 4f 4f 4f 4f", _ATTRIBUTE_NAMES, instanced=True)
        self._geometry = ctx.geometry([layout], mode=ctx.TRIANGLE_STRIP)
        self.clear()

    def clear(self) -> None:
        self.opacity = 1.0
        self.clip_rect: Rect | None = None
        self._rows: list[tuple[float, ...]] = []
        self._atlas_content: dict[int, Image.Image | _TextRun] = {}  # by row index
        self._upload_key: tuple[int, float, int] | None = None
        self._instance_count = 0

    def add_rect(
        self,
        rect: Rect,
        fill: CanvasColor = TRANSPARENT,
        *,
        radius: float = 0,
        border: CanvasColor | None = None,
        thickness: float = 1,
        glow: float = 0,
    ) -> None:
        """The border is inside `rect`. The fill fades out over `glow` pixels outside it."""
        x, y, width, height = rect
        corners = x, y, x + width, y + height
        style = min(radius, width / 2, height / 2), thickness if border else 0, glow
        self._add_row(_RECT, corners, _DEFAULT_SHAPE, style, fill, border or TRANSPARENT)

    def add_circle(
        self,
        x: float,
        y: float,
        radius: float,
        fill: CanvasColor = TRANSPARENT,
        *,
        border: CanvasColor | None = None,
        thickness: float = 1,
        glow: float = 0,
    ) -> None:
        corners = x - radius, y - radius, x + radius, y + radius
        style = radius, thickness if border else 0, glow
        self._add_row(_RECT, corners, _UNSNAPPED_SHAPE, style, fill, border or TRANSPARENT)

    def add_line(
        self, x: float, y: float, end_x: float, end_y: float, color: CanvasColor, thickness: float = 1
    ) -> None:
        self._add_row(_LINE, (x, y, end_x, end_y), _DEFAULT_SHAPE, (0, thickness, 0), color)

    def add_arc(
        self,
        x: float,
        y: float,
        radius: float,
        start_turns: float,
        end_turns: float,
        color: CanvasColor,
        thickness: float = 1,
    ) -> None:
        """Angles are measured clockwise from the top."""
        middle_angle = (start_turns + end_turns) * math.pi
        half_sweep = min(1.0, abs(end_turns - start_turns)) * math.pi
        corners = x - radius, y - radius, x + radius, y + radius
        self._add_row(_ARC, corners, (middle_angle, half_sweep, 0, 0), (radius, thickness, 0), color)

    def add_image(self, image: Image.Image, rect: Rect, *, radius: float = 0) -> None:
        """`image` is cached by identity and size, so pass a new object to show new pixels."""
        x, y, width, height = rect
        self._atlas_content[len(self._rows)] = image
        self._add_row(_IMAGE, (x, y, x + width, y + height), _DEFAULT_SHAPE, (radius, 0, 0), (1, 1, 1))

    def add_text(
        self,
        text: str,
        x: float,
        y: float,
        color: CanvasColor,
        size: float = 13,
        face: fonts.FontFace = "regular",
        *,
        align: Align = "left",
        max_width: float | None = None,
    ) -> float:
        """Add one line with its capitals centered on `y`, truncated to `max_width`. Return its width."""
        if max_width is not None:
            text = fonts.truncate_text(text, max_width, size, face)
        width = fonts.measure_text(text, size, face)
        left = x - width * fonts.ALIGNMENT_FRACTIONS[align]
        baseline = y + size * fonts.CAP_HEIGHT_RATIO / 2
        runs = fonts.split_runs(text, face)
        for run in runs:
            corners = left, baseline, left, baseline
            if run.uses_system_fonts:
                rgb = tuple(round(255 * min(1.0, channel)) for channel in color[:3])
                self._atlas_content[len(self._rows)] = _TextRun(run.text, face, size, rgb)
                self._add_row(_IMAGE, corners, _DEFAULT_SHAPE, (0, 0, 0), (1, 1, 1, *color[3:]))
            else:
                self._atlas_content[len(self._rows)] = _TextRun(run.text, face, size)
                self._add_row(_GLYPH, corners, _DEFAULT_SHAPE, (0, 0, 0), color)
            if len(runs) > 1:
                left += fonts.measure_run(run, size, face)
        return width

    def get_item_signatures(self) -> set[ItemSignature]:
        """Return each item's vertical extent and content, for finding the dirty region between two states."""
        signatures: set[ItemSignature] = set()
        for index, row in enumerate(self._rows):
            content = self._atlas_content.get(index)
            content_key: object
            if isinstance(content, _TextRun):
                margin = 1 + content.size * _TEXT_EXTENT_RATIO
                content_key = content
            else:
                margin = 1 + (row[_THICKNESS] + row[_GLOW])
                content_key = id(content)
            top, bottom = row[_START_Y], row[_END_Y]
            if bottom < top:
                top, bottom = bottom, top
            signatures.add((top - margin, bottom + margin, row, content_key))
        return signatures

    def draw(self, target: Framebuffer, pixel_ratio: float = 1.0, viewport: Viewport | None = None) -> None:
        """Blend over `target`, which has `pixel_ratio` physical pixels per logical pixel."""
        ctx = self._ctx
        atlas = get_shared_atlas(ctx)
        if not self._rows:
            return
        if self._upload_key != (len(self._rows), pixel_ratio, atlas.generation):
            self._upload_instances(atlas, pixel_ratio)
        target.use()
        previous_viewport = target.viewport
        if viewport:
            target.viewport = viewport
        program = get_shared_program(ctx, "canvas")
        program["target_size"] = viewport[2:] if viewport else target.size
        atlas.texture.use(0)
        enable_premultiplied_blending(ctx)
        self._geometry.render(program, vertices=4, instances=self._instance_count)
        if viewport:
            target.viewport = previous_viewport

    def _add_row(
        self,
        kind: int,
        corners: _Vector4,
        shape: _Vector4,
        style: tuple[float, float, float],
        fill: CanvasColor,
        border: CanvasColor = TRANSPARENT,
    ) -> None:
        """`style` is the radius, the thickness and the glow radius."""
        fill_alpha = fill[3] * self.opacity if len(fill) > 3 else self.opacity
        border_alpha = border[3] * self.opacity if len(border) > 3 else self.opacity
        clip_rect = self.clip_rect or _UNBOUNDED_CLIP_RECT
        self._rows.append(
            (*corners, *shape, *style, kind, *fill[:3], fill_alpha, *border[:3], border_alpha, *clip_rect)
        )

    def _upload_instances(self, atlas: GlyphAtlas, pixel_ratio: float) -> None:
        try:
            instances = self._build_instances(atlas, pixel_ratio)
        except AtlasFullError:
            atlas.reset()
            instances = self._build_instances(atlas, pixel_ratio)
        self._buffer.orphan(max(_ROW_BYTES, instances.nbytes))
        self._buffer.write(instances.tobytes())
        self._upload_key = len(self._rows), pixel_ratio, atlas.generation
        self._instance_count = len(instances)

    def _build_instances(self, atlas: GlyphAtlas, pixel_ratio: float) -> NDArray[np.float32]:
        """Convert the rows to physical pixels, and expand each text run to one row per glyph."""
        rows = np.array(self._rows, np.float32)
        for length_columns in _CORNERS, _STYLE_LENGTHS, _CLIP_RECT:
            rows[:, length_columns] *= pixel_ratio
        kinds = rows[:, _KIND]
        is_snapped = (kinds >= _GLYPH) | ((kinds == _RECT) & (rows[:, _SKIPS_SNAPPING] == 0))
        rows[is_snapped, _CORNERS] = np.floor(rows[is_snapped, _CORNERS] + 0.5)
        rows[is_snapped, _THICKNESS] = np.ceil(rows[is_snapped, _THICKNESS] - 0.5)
        instance_counts = np.ones(len(rows), np.intp)
        glyph_quads = []
        for index, content in self._atlas_content.items():
            if isinstance(content, _TextRun) and content.system_font_color:
                image, left, top = system_text.render_text(
                    content.text,
                    round(content.size * pixel_ratio, 2),
                    content.face == "bold",
                    content.system_font_color,
                )
                rows[index, _CORNERS] += left, top, left + image.width, top + image.height
                rows[index, _SHAPE] = atlas.get_image_region(
                    image, min(image.width, atlas.texture.width), image.height
                )
            elif isinstance(content, _TextRun):
                quads = atlas.get_text_quads(content.text, content.face, round(content.size * pixel_ratio, 2))
                glyph_quads.append(quads)
                instance_counts[index] = len(quads)
            else:
                width, height = np.clip(rows[index, _END] - rows[index, _START], 1, _MAX_IMAGE_SIZE_PIXELS)
                rows[index, _SHAPE] = atlas.get_image_region(content, int(width), int(height))
        rows = rows.repeat(instance_counts, axis=0)
        if glyph_quads:
            rows[rows[:, _KIND] == _GLYPH, _CORNERS_AND_SHAPE] += np.concatenate(glyph_quads)
        return rows
