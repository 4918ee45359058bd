"""Renders the frames of a timeline to pixel arrays."""

import copy
import math
from collections.abc import Generator, Sequence
from typing import Protocol

import numpy as np
lazy from arcade.gl import Context

from synapse2d.recording.formats import Pixels
from synapse2d.recording.timeline import Timeline
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.session.camera import STREET_SCALE
from synapse2d.theme import Theme

_LABEL_RESTORE_SECONDS = 0.5  # before the end of a loop
_GRADIENT_HEIGHT_DIVISOR = 8
_MAX_GRADIENT_INTENSITY = 1.3
_ROOM_SAMPLE_WIDTH = 30  # world units


class FrameObserver(Protocol):
    def update(self, dt: float) -> None:
        """`dt` is in seconds of the video."""


class FrameRenderer:
    def __init__(
        self, ctx: Context, timeline: Timeline, size: tuple[int, int], quality: str, theme: Theme
    ) -> None:
        self._ctx = ctx
        self._timeline = timeline
        self._quality = quality
        self._theme = theme
        self._target = ctx.framebuffer(color_attachments=[ctx.texture(size)])

    def generate_frames(self, observers: Sequence[FrameObserver] = ()) -> Generator[Pixels]:
        """Run the lead-in without drawing, then yield each frame. `observers` follow each step.

        Label placement depends on its previous state. A loop's lead-in is a whole number of periods, which
        usually makes that state periodic. To guarantee it, the state near the end of the lead-in is restored
        at the same point of the recorded period.
        """
        timeline, options = self._timeline, self._timeline.options
        renderer = self._create_renderer()

        def advance_frame() -> None:
            timeline.advance()
            for observer in observers:
                observer.update(1 / options.fps)

        restore_offset = -max(1, round(_LABEL_RESTORE_SECONDS * options.fps))
        for index in timeline.report_progress("Rehearsing", range(-timeline.lead_in_frame_count, 0)):
            if options.is_loop:
                if index == restore_offset:
                    saved_label_placer = copy.deepcopy(renderer.label_placer)
                renderer.update_batches(self._target.size)
            advance_frame()
        for index in timeline.report_progress("Recording", range(options.frame_count)):
            if options.is_loop and index == options.frame_count + restore_offset:
                renderer.label_placer = saved_label_placer
            yield self._render_frame(renderer)
            advance_frame()

    def render_palette_samples(self) -> list[Pixels]:
        """Return images with the colors of later frames: the lights, and each room kind if it can appear."""
        options, session = self._timeline.options, self._timeline.session
        samples = [self._make_light_gradients()]
        if options.camera_mode != "director" and options.followed_token_id is None:
            return samples
        renderer = self._create_renderer()
        original_pose = session.camera.pose
        scale = max(STREET_SCALE, self._target.width / _ROOM_SAMPLE_WIDTH)
        for room in {neuron.kind: neuron for neuron in session.world.city.neurons}.values():
            session.camera.jump_to(room.x, room.y, scale)
            samples.append(self._render_frame(renderer))
        session.camera.jump_to(*original_pose)
        return samples

    def _make_light_gradients(self) -> Pixels:
        """Return the background color, with one gradient per light color in the top rows."""
        width, height = self._target.size
        colors = self._theme.world
        light_colors = np.array([colors.cyan, colors.violet, colors.gold, colors.red, colors.white])
        image = np.zeros((height, width, 4), np.uint8)
        image[..., :3] = np.round(255 * np.array(colors.background))
        top_rows = image[: height // _GRADIENT_HEIGHT_DIVISOR, :, :3]
        row_colors = light_colors[np.arange(len(top_rows)) % len(light_colors), None]
        gradients = row_colors * np.linspace(0, _MAX_GRADIENT_INTENSITY, width)[:, None]
        top_rows[:] = np.minimum(255, top_rows + 255 * gradients)
        return image

    def _create_renderer(self) -> CityRenderer:
        renderer = CityRenderer(self._ctx, self._timeline.session, self._theme, self._quality)
        # Offline rendering has no frame time budget.
        renderer.set_quality(
            renderer.quality._replace(
                max_ground_pixels=math.inf, max_repaint_pixels=math.inf, has_ground_snapshot=True
            )
        )
        return renderer

    def _render_frame(self, renderer: CityRenderer) -> Pixels:
        renderer.draw(self._target)
        width, height = self._target.size
        pixels = self._target.read(viewport=(0, 0, width, height), components=4)
        self._ctx.gc()
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[::-1]
