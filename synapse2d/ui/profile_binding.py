"""Applies the profile's settings, pins and nicknames to a game session whenever they change."""

from synapse2d.session.display_options import build_display_options
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Update
from synapse2d.ui.accessibility.reduced_motion import ReducedMotionPreference

_RELOAD_INTERVAL_SECONDS = 2.0


class ProfileBinding:
    def __init__(self, profile: Profile, session: GameSession) -> None:
        self._profile = profile
        self._session = session
        self._motion_preference = ReducedMotionPreference()
        self._applied_motion_preference = False
        self._seconds_since_reload = 0.0
        profile.subscribe(self._apply_profile)
        self._apply_profile()

    def detect_system_preferences(self) -> None:
        """Start the query for the system's reduced-motion preference. `update` applies its result."""
        self._motion_preference.start_query()

    def apply_update(self, update: Update) -> None:
        self._apply_pins()  # a seat of the new roster can have a different agent

    def update(self, dt: float) -> None:
        """Poll the system preference, and the files that another program may have edited."""
        self._seconds_since_reload += dt
        if self._seconds_since_reload >= _RELOAD_INTERVAL_SECONDS:
            self._seconds_since_reload = 0.0
            self._profile.reload()
        if self._motion_preference.is_enabled != self._applied_motion_preference:
            self._apply_profile()

    def _apply_profile(self) -> None:
        profile, session = self._profile, self._session
        self._applied_motion_preference = self._motion_preference.is_enabled
        display_options = build_display_options(
            profile.settings,
            system_reduced_motion=self._applied_motion_preference,
            reserved_edge=session.display_options.reserved_edge,
        )
        session.set_display_options(display_options)
        session.feed.set_poll_interval(profile.settings.poll)
        self._apply_pins()

    def _apply_pins(self) -> None:
        profile, session = self._profile, self._session
        if (hats := profile.get_hats(session.feed.origin)) != session.hats:
            session.hats = hats
        session.set_pins(profile.get_pins(session.feed.origin), profile.get_nicknames(session.feed.origin))
