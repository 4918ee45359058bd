"""Points the camera where the launch options ask, including when the live roster arrives after start-up."""

from synapse2d.app.bootstrap import focus_requested_agents
from synapse2d.app.options import LaunchOptions
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.swarm import LiveFeed, UnknownAgent
from synapse2d.ui.hud import Hud


class InitialFocus:
    def __init__(self, session: GameSession, profile: Profile, hud: Hud, options: LaunchOptions) -> None:
        self._session = session
        self._profile = profile
        self._hud = hud
        self._options = options
        self._is_agent_pending = options.followed_id is not None or options.inspected_id is not None

    def apply(self) -> None:
        """Raise UnknownAgent for an unknown --follow or --inspect, unless the feed is live."""
        session = self._session
        if not self._is_agent_pending:
            if not (self._options.view or self._options.room):
                self._hud.follow_first_pin()
        elif isinstance(session.feed, LiveFeed):
            self.retry_pending_agent()
        else:
            focus_requested_agents(session, self._profile, self._options)
            self._is_agent_pending = False

    def retry_pending_agent(self) -> None:
        """The request stays pending while the demo or a cached roster without the agent replaces a URL."""
        feed = self._session.feed
        if not self._is_agent_pending or (isinstance(feed, LiveFeed) and feed.origin.kind == "demo"):
            return
        try:
            focus_requested_agents(self._session, self._profile, self._options)
        except UnknownAgent as error:
            if feed.origin.kind == "cached":
                return
            self._hud.show_toast(str(error))
        self._is_agent_pending = False

    def recenter_street_view(self) -> None:
        """Choose the street again for a new swarm, unless the user has chosen another view."""
        session = self._session
        if session.camera.has_user_moved or session.selection.followed_token_id is not None:
            return
        if self._options.view != "overview" and self._options.room is None:
            session.show_view("street")
