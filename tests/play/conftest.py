import pytest

from synapse2d.play import controller
from synapse2d.play.controller import PlayController
from synapse2d.storage.profile import Profile
from tests.support.demo_session import create_demo_session


class Game:
    """A play controller on the demo, with no window."""

    def __init__(self, city, agent_count):
        self.session = create_demo_session(city, agent_count)
        self.profile = Profile.load()
        self.messages = []
        self.play = PlayController(self.session, self.profile, self.messages.append)
        self.session.subscribe(self.play.apply_update)

    def advance_time(self, seconds):
        for _ in range(round(seconds / 0.1)):
            self.session.advance(0.1)
            self.play.update()
            for sighting in self.play.watcher.pop_due_sightings():
                self.play.record_moment(sighting, b"picture")

    def select_agent(self, token_id):
        self.session.select_agent(token_id)
        self.advance_time(0.1)


@pytest.fixture
def set_date(monkeypatch):
    def patch_date(date):
        monkeypatch.setattr(controller, "get_local_date", lambda: date)

    patch_date("2027-01-08")
    return patch_date


@pytest.fixture
def start_game(city, set_date):
    games = []

    def create_game(agent_count=120):
        for game in games:
            game.profile.flush()
        games.append(Game(city, agent_count))
        return games[-1]

    yield create_game
    for game in games:
        game.profile.flush()
