"""Keeps a copy of the composited ground, which a still camera's frames reuse."""

import math
from collections.abc import Callable

lazy from arcade.gl import Context, Framebuffer

_MAX_DRIFT_ERROR_RADIANS = 0.12  # changes the drifting light by about one level of 255


class GroundSnapshot:
    """In a software renderer, copying the ground costs a tenth as much as compositing it."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._framebuffer: Framebuffer | None = None
        self._view_key: object = None
        self._drift_phase: tuple[float, float] | None = None  # None if the copy is stale

    def invalidate(self) -> None:
        self._view_key = None

    def draw(self, view_key: object, drift_phase: tuple[float, float], composite: Callable[[], None]) -> None:
        """Fill the bound framebuffer from the copy if it is current, or else call `composite`."""
        ctx, target = self._ctx, self._ctx.active_framebuffer
        if view_key != self._view_key:  # a moving camera would never use a copy
            self._view_key, self._drift_phase = view_key, None
            composite()
            return
        if self._framebuffer is None:
            self._framebuffer = ctx.framebuffer(color_attachments=[ctx.texture(target.size)])
        if self._drift_phase and math.dist(drift_phase, self._drift_phase) <= _MAX_DRIFT_ERROR_RADIANS:
            ctx.copy_framebuffer(self._framebuffer, target, depth=False)
        else:
            composite()
            ctx.copy_framebuffer(target, self._framebuffer, depth=False)
            self._drift_phase = drift_phase
        target.use(force=True)
