import pytest

from synapse2d.life import World
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui.hud import Hud
from synapse2d.ui.profile_binding import ProfileBinding
from synapse2d.ui.window_services import NullWindowServices
from tests.support.hud_queries import apply_layout


@pytest.fixture
def open_hud(ctx, city):
    """Create an offscreen Hud for a feed."""
    huds = []

    def create_hud(feed):
        session = GameSession(feed, World(city, feed.roster), (1366, 768))
        session.show_view("street", instant=True)
        profile = Profile.load()
        monitor = SwarmMonitor(feed, session.roster, profile, lambda: session.time)
        session.subscribe(ProfileBinding(profile, session).apply_update)
        session.subscribe(monitor.apply_update)
        renderer = CityRenderer(ctx, session, DEFAULT_THEME, "low")
        hud = Hud(ctx, session, renderer, profile, monitor, NullWindowServices(), DEFAULT_THEME)
        huds.append(hud)
        apply_layout(hud)
        return hud

    yield create_hud
    for hud in huds:
        hud.close()
        hud.state.profile.flush()
        hud.session.feed.close()


@pytest.fixture
def hud(open_hud):
    return open_hud(open_feed("demo:300"))
