"""The city and its HUD on an offscreen target, for timing the HUD's own frames."""

from collections.abc import Callable
from functools import partial

from synapse2d.app import bootstrap
from synapse2d.city import build_city
from synapse2d.graphics.context import get_offscreen_context
from synapse2d.life import World
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Feed
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui.hud import Hud
from synapse2d.ui.window_services import NullWindowServices
from tools.bench.measurement import measure_cpu_ms

SIZE = 1366, 768
FRAME_SECONDS = 1 / 60

type FrameAction = Callable[[int], object]  # takes the frame index


def run_once(action: Callable[..., object], *arguments: object) -> FrameAction:
    return lambda frame_index: frame_index or action(*arguments)


class HudHarness:
    def __init__(self, feed: Feed, profile: Profile) -> None:
        self.ctx = get_offscreen_context()
        self.target = self.ctx.framebuffer(color_attachments=[self.ctx.texture(SIZE)])
        self.session = GameSession(feed, World(build_city(0), feed.roster), SIZE)
        self.session.show_view("street", instant=True)
        bootstrap.subscribe_profile(self.session, profile)
        monitor = bootstrap.subscribe_monitor(self.session, profile)
        self.renderer = CityRenderer(self.ctx, self.session, DEFAULT_THEME, "low")
        self.hud = Hud(
            self.ctx, self.session, self.renderer, profile, monitor, NullWindowServices(), DEFAULT_THEME
        )

    def measure_frames(self, frame_count: int, action: FrameAction) -> tuple[list[float], list[float]]:
        """Return each frame's CPU milliseconds for the city, and for `action` and the HUD."""
        city_ms, hud_ms = [], []
        for frame_index in range(frame_count):
            city_ms.append(measure_cpu_ms(self._draw_city))
            hud_ms.append(measure_cpu_ms(partial(self._draw_hud, action, frame_index)))
        return city_ms, hud_ms

    def _draw_city(self) -> None:
        self.session.advance(FRAME_SECONDS)
        self.renderer.draw(self.target)
        self.ctx.finish()

    def _draw_hud(self, action: FrameAction, frame_index: int) -> None:
        action(frame_index)
        self.session.set_hud_layout(self.hud.update(FRAME_SECONDS))
        self.hud.draw(self.target)
        self.ctx.finish()
