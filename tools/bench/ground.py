"""CPU time of drawing the ground, against clearing the same target: python -m tools.bench.ground"""

from collections.abc import Callable
from functools import partial

from synapse2d.city import build_city
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.context import get_offscreen_context
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.theme import DEFAULT_THEME
from tools.bench.measurement import measure_cpu_ms, print_result

SIZE = 1366, 768
REPEAT_COUNT = 9


def measure_draw_ms(draw: Callable[[], object]) -> float:
    return measure_cpu_ms(lambda: (draw(), get_offscreen_context().finish()), REPEAT_COUNT)


def main() -> None:
    ctx = get_offscreen_context()
    city = build_city(0)
    target = ctx.framebuffer(color_attachments=[ctx.texture(SIZE)])
    target.use()
    create_renderer = partial(GroundRenderer, ctx, city, DEFAULT_THEME.world)
    renderer = create_renderer()
    clear_ms = measure_draw_ms(target.clear)
    print_result("setup", create_ms=measure_draw_ms(create_renderer), clear_ms=clear_ms)
    plaza = next(neuron for neuron in city.neurons if neuron.kind == "plaza" and neuron.layer == 3)
    for center, scale in (0j, 3.3), (plaza.center, 29), (plaza.center, 128), (plaza.center, 340):
        view = ViewUniform(center.real, center.imag * GROUND_SCALE, scale, 0, *SIZE)
        map_ms = measure_draw_ms(partial(renderer.draw_map, view))
        background_ms = measure_draw_ms(partial(renderer.draw_background, view))
        print_result(
            "draw", scale=scale, map_ms=map_ms, background_ms=background_ms, clears=map_ms / clear_ms
        )


if __name__ == "__main__":
    main()
