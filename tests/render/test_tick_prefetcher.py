import numpy as np

from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.render.city.ambient_lights import AmbientLights, build_embers
from synapse2d.render.city.atmosphere import NIGHT
from synapse2d.render.city.tick_prefetcher import TickPrefetcher


def test_prefetched_rows_equal_the_rows_of_a_single_tick(city):
    lights = AmbientLights(city)
    for build_rows, get_arguments in (
        (lights.build_signals, lambda x: (ViewBounds(x, 0, 60, 40), None, 1.0)),
        (lights.build_motes, lambda x: (ViewBounds(x, 0, 60, 40), None, 1500, 1.0, NIGHT)),
        (build_embers, lambda x: ([[x, 2.0], [5.0, 9.0]], 20.0)),
    ):
        prefetcher = TickPrefetcher(build_rows)
        for tick in (*range(25), 24, 3, 4, 90):
            time, arguments = tick * TICK_SECONDS + 0.013, get_arguments(30.0 * (tick > 16))
            expected = build_rows(np.array([time]), *arguments)
            assert len(expected)
            np.testing.assert_allclose(prefetcher.get_rows(time, *arguments), expected, atol=1e-4)
