"""The bloom post-processing effect."""

lazy from arcade.gl import Context, Framebuffer

from synapse2d.graphics.batch import FULL_VIEWPORT_QUAD, Batch
from synapse2d.graphics.context import enable_premultiplied_blending
from synapse2d.graphics.view_uniform import ViewUniform

_BLUR_LEVEL_COUNT = 3  # each level has half the resolution of the previous one
_LARGE_TARGET_PIXELS = 1400  # from this shorter side, the first level is downsampled by 8 instead of 4
_THRESHOLD_PASS, _BLUR_PASS, _COMPOSITE_PASS = range(3)  # the values of PASS in bloom.glsl
_BLOOM_TEXTURE_UNIT = 1


class Bloom:
    """Draw the scene into `input_framebuffer`, then call `draw` to copy it to a target with bloom added."""

    def __init__(self, ctx: Context, size: tuple[int, int]) -> None:
        self._ctx = ctx
        width, height = size
        first_divisor = 4 if min(size) < _LARGE_TARGET_PIXELS else 8
        divisors = [1] + [first_divisor << level for level in range(_BLUR_LEVEL_COUNT)]
        self._levels = [self._create_framebuffer(width // divisor, height // divisor) for divisor in divisors]
        self.input_framebuffer = self._levels[0]
        self.input_framebuffer.clear()  # the blur also reads the area that a scissor box leaves undrawn
        self._threshold_pass = self._create_pass(_THRESHOLD_PASS)
        self._blur_pass = self._create_pass(_BLUR_PASS)
        self._composite_pass = self._create_pass(_COMPOSITE_PASS)
        self._composite_pass.program["bloom_texture"] = _BLOOM_TEXTURE_UNIT

    def _create_pass(self, pass_index: int) -> Batch:
        batch = Batch(self._ctx, "bloom", ("in_corners",), PASS=pass_index)
        batch.write_rows(FULL_VIEWPORT_QUAD)
        return batch

    def _create_framebuffer(self, width: int, height: int) -> Framebuffer:
        wrap_mode = self._ctx.CLAMP_TO_EDGE
        texture = self._ctx.texture((max(1, width), max(1, height)), wrap_x=wrap_mode, wrap_y=wrap_mode)
        return self._ctx.framebuffer(color_attachments=[texture])

    def draw(self, target: Framebuffer, view: ViewUniform) -> None:
        ctx, levels = self._ctx, self._levels
        ctx.disable(ctx.BLEND)
        for level in range(1, len(levels)):
            batch = self._threshold_pass if level == 1 else self._blur_pass
            _run_pass(batch, levels[level - 1], levels[level], view)
        enable_premultiplied_blending(ctx)  # the blur pass writes zero alpha, so upsampling is additive
        for level in range(len(levels) - 1, 1, -1):
            _run_pass(self._blur_pass, levels[level], levels[level - 1], view)
        ctx.disable(ctx.BLEND)
        levels[1].color_attachments[0].use(_BLOOM_TEXTURE_UNIT)
        _run_pass(self._composite_pass, self.input_framebuffer, target, view)
        ctx.enable(ctx.BLEND)


def _run_pass(batch: Batch, source: Framebuffer, target: Framebuffer, view: ViewUniform) -> None:
    target.use()
    source.color_attachments[0].use(0)
    batch.draw(view)
