"""The view that photo mode frames: its session, its output sizes, and its rendering to a picture."""

import math
from dataclasses import replace
from datetime import datetime
from functools import cached_property

import numpy as np
from PIL import Image
lazy from arcade.gl import Context, Framebuffer

from synapse2d.app.arguments import MAX_SIDE_PIXELS, MIN_SIDE_PIXELS, SIZE_PRESETS
from synapse2d.app.options import Size
from synapse2d.graphics.context import read_image
from synapse2d.recording.formats import OUTPUT_FORMATS
from synapse2d.render.city.atmosphere import ATMOSPHERES, get_atmosphere
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.session.display_options import DisplayOptions
from synapse2d.session.game_session import GameSession
from synapse2d.session.photo_session import PhotoSession
from synapse2d.storage.photo_choices import PhotoChoices
from synapse2d.theme import Theme


class Framing:
    """The camera's viewport is the guide, so an export is the preview at another pixel ratio."""

    def __init__(
        self, ctx: Context, source: GameSession, theme: Theme, quality_name: str, choices: PhotoChoices
    ) -> None:
        self.session = PhotoSession(source)
        self.quality_name = quality_name
        self._ctx = ctx
        self._source = source
        self._theme = theme
        self.window_choices = _get_window_choices(source.display_options)
        self.apply_choices(choices)
        self.fit_guide(source.camera.width, source.camera.height)

    @property
    def picture_size(self) -> Size:
        return SIZE_PRESETS.get(self.choices.guide) or self._ctx.screen.size

    @property
    def loop_size(self) -> Size:
        """An animated image is reduced to the short side of its format's default size."""
        size, output_format = self.picture_size, OUTPUT_FORMATS[self.choices.suffix]
        factor = min(1.0, MAX_SIDE_PIXELS / max(size))
        if not output_format.is_video:
            factor = min(factor, min(output_format.default_size) / min(size))
        width, height = (max(MIN_SIDE_PIXELS, round(side * factor) // 2 * 2) for side in size)
        return width, height

    def apply_choices(self, choices: PhotoChoices) -> None:
        """`self.choices` becomes `choices`, with the window's theme and labels in place of None."""
        defaults, options = self.window_choices, self._source.display_options
        theme = choices.theme or defaults.theme or options.theme
        has_labels = defaults.has_labels if choices.has_labels is None else choices.has_labels
        self.choices = replace(choices, theme=theme, has_labels=has_labels)
        label_count = (options.max_label_count or DisplayOptions().max_label_count) if has_labels else 0
        self.session.set_display_options(
            replace(options, theme=theme, max_label_count=label_count, reserved_edge=choices.reserved_edge)
        )

    def fit_guide(self, max_width: float, max_height: float) -> None:
        """Resize the camera to the largest viewport with the picture's aspect ratio."""
        width, height = self.picture_size
        factor = min(max_width / width, max_height / height)
        self.session.camera.resize(width * factor, height * factor)

    def draw(self, target: Framebuffer, *, resets_labels: bool) -> None:
        """A label fades in over game time, so a paused view that has changed needs `resets_labels`."""
        if resets_labels:
            self._renderer.label_layer.rebuild_without_fades(self._renderer.update_batches(target.size))
        self._renderer.draw(target)

    def render_picture(self) -> Image.Image:
        target = self._ctx.framebuffer(color_attachments=[self._ctx.texture(self.picture_size)])
        with target.activate():
            self.draw(target, resets_labels=True)
        return read_image(target)

    @cached_property
    def _renderer(self) -> CityRenderer:
        renderer = CityRenderer(self._ctx, self.session, self._theme, self.quality_name)
        # A paused view is drawn once, so the ground must be complete in one frame.
        renderer.set_quality(
            renderer.quality._replace(max_ground_pixels=math.inf, max_repaint_pixels=math.inf)
        )
        return renderer


def _get_window_choices(options: DisplayOptions) -> PhotoChoices:
    """A file has no local time, so the "auto" theme becomes the named theme that is nearest to it now."""
    now = datetime.now()
    current = np.array(get_atmosphere(options.theme, now.hour + now.minute / 60))
    theme = min(ATMOSPHERES, key=lambda name: np.abs(np.array(ATMOSPHERES[name]) - current).sum())
    return PhotoChoices(theme=theme, has_labels=options.max_label_count > 0)
