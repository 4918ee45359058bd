"""The journal's page of moments: a picture of each that was witnessed, and a hint for each other."""

import io
from functools import partial
from itertools import batched

from PIL import Image

from synapse2d.core.rect import Rect
from synapse2d.play.moment_watcher import PICTURE_SIZE
from synapse2d.play.moments import MOMENT_SPECS, MOMENTS, MomentSpec
from synapse2d.storage.progress_repository import Moment
from synapse2d.ui.play import actions
from synapse2d.ui.play.journal_page import CELL_SPACING, JournalPage, format_date
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import CONTROL_RADIUS

_CAPTION_HEIGHT = 46
_THUMBNAIL_CAPTION_HEIGHT = 26
_MISSING_CELL_HEIGHT = 96
_PADDING = 10


def _decode_picture(data: bytes) -> Image.Image | None:
    try:
        return Image.open(io.BytesIO(data), formats=["JPEG"]).convert("RGB")
    except OSError:
        return None


class MomentsPage(JournalPage):
    def add_content(self) -> None:
        moments = self.journal.moments
        names = [name for name in reversed(moments) if name in MOMENTS]
        self.add_introduction(
            f"{len(names)} of {len(MOMENTS)} witnessed. Each picture is taken as it happens."
        )
        picture_height = round(self.stack.width * PICTURE_SIZE[1] / PICTURE_SIZE[0])
        thumbnail_height = round((picture_height - CELL_SPACING) / 2) + _THUMBNAIL_CAPTION_HEIGHT
        for row_names in batched(names, 2, strict=False):
            for name, cell in self.iter_cells(row_names, 2, thumbnail_height):
                self._add_thumbnail(MOMENTS[name], moments[name], cell)
            enlarged_names = [name for name in row_names if name == self.view.enlarged_moment_name]
            for name, cell in self.iter_cells(enlarged_names, 1, picture_height + _CAPTION_HEIGHT):
                self._add_picture(MOMENTS[name], moments[name], cell)
        missing = [spec for spec in MOMENT_SPECS if spec.name not in moments]
        for spec, cell in self.iter_cells(missing, 2, _MISSING_CELL_HEIGHT):
            self._add_hint(spec, cell)

    def _add_thumbnail(self, spec: MomentSpec, moment: Moment, cell: Rect) -> None:
        is_enlarged = spec.name == self.view.enlarged_moment_name
        self.builder.draw_background(
            spec.name, cell, self.colors.simulated_background, is_toggled=is_enlarged
        )
        picture_rect = cell._replace(height=cell.height - _THUMBNAIL_CAPTION_HEIGHT)
        if picture := self.state.images.get_image(_decode_picture, moment.picture):
            self.canvas.add_image(picture, picture_rect, radius=CONTROL_RADIUS)
        y = picture_rect.bottom + _THUMBNAIL_CAPTION_HEIGHT / 2
        self.canvas.add_text(
            spec.title,
            cell.center_x,
            y,
            self.colors.text,
            self.font_sizes.label,
            align="center",
            max_width=cell.width,
        )
        toggle_size = partial(self.view.enlarge_moment, None if is_enlarged else spec.name)
        self.builder.add_control(Control(spec.name, spec.title, cell, "BUTTON", toggle_size, is_enlarged))

    def _add_picture(self, spec: MomentSpec, moment: Moment, cell: Rect) -> None:
        canvas, colors, sizes = self.canvas, self.colors, self.font_sizes
        picture_rect = cell._replace(height=cell.height - _CAPTION_HEIGHT)
        canvas.add_rect(cell, colors.simulated_background, radius=CONTROL_RADIUS)
        if picture := self.state.images.get_image(_decode_picture, moment.picture):
            canvas.add_image(picture, picture_rect, radius=CONTROL_RADIUS)
        x, right, y = cell.x + _PADDING, cell.right - _PADDING, picture_rect.bottom
        reported_text = "Demo event" if self.state.is_demo else "Real event"
        source, color = (reported_text, colors.real) if spec.is_reported else ("Simulated", colors.simulated)
        detail = f"{moment.caption} · {format_date(moment.date)}"
        canvas.add_text(spec.title, x, y + 15, colors.text, sizes.body, "bold")
        canvas.add_text(source.upper(), right, y + 15, color, sizes.caption, "bold", align="right")
        canvas.add_text(detail, x, y + 32, colors.muted, sizes.caption, max_width=right - x)
        self.builder.add_accessible_name(f"{spec.title}. {source}. {detail}", cell, "STATUS")

    def _add_hint(self, spec: MomentSpec, cell: Rect) -> None:
        builder, colors = self.builder, self.colors
        builder.draw_background(spec.name, cell)
        self.canvas.add_rect(cell, radius=CONTROL_RADIUS, border=colors.border)
        stack = VerticalStack(cell.x + _PADDING, cell.y + 26, cell.width - 2 * _PADDING)
        size = self.font_sizes.label
        self.canvas.add_text(
            spec.title, stack.x, cell.y + 15, colors.simulated, size, "bold", max_width=stack.width
        )
        builder.add_note(spec.hint, stack, max_lines=4)
        name = f"{spec.title}, not yet seen. {spec.hint}"
        if spec.place_kind:
            action = partial(actions.visit_place_kind, self.state, spec.place_kind)
        else:
            action = partial(self.state.show_simulated_toast, spec.hint)
        self.builder.add_control(Control(spec.name, name, cell, "BUTTON", action))
