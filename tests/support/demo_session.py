"""Creates a GameSession on the demo feed, with no window."""

from synapse2d.life import World
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import open_feed


def create_demo_session(city, agent_count, size=(1280, 720)):
    """Return a session whose camera shows the street view."""
    feed = open_feed(f"demo:{agent_count}")
    session = GameSession(feed, World(city, feed.roster), size)
    session.show_view("street", instant=True)
    return session


def queue_update(session, update):
    """Make the session's feed deliver `update` on the next tick, and nothing afterward."""
    updates = [update]
    session.feed.advance = lambda time: updates.pop() if updates else None
