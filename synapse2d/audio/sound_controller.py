"""The subscriber to session updates that decides which chimes play."""

from collections.abc import Callable

from synapse2d.audio.player import AudioPlayer
from synapse2d.monitoring.change_throttle import ChangeThrottle
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Update

CHIME_INTERVAL_SECONDS = 1.5


class SoundController:
    def __init__(self, session: GameSession, profile: Profile, on_warning: Callable[[str], None]) -> None:
        self._session = session
        self._profile = profile
        self._player = AudioPlayer(on_warning)
        self._throttle = ChangeThrottle(CHIME_INTERVAL_SECONDS)
        self._selected_token_id = session.selection.selected_token_id

    def apply_update(self, update: Update) -> None:
        self._throttle.enqueue_changes(update, self._session.time)

    def update(self, *, is_city_visible: bool = True) -> None:
        """Apply the volume setting and play the chimes that are due. Call it once per frame."""
        session = self._session
        settings = self._profile.settings
        self._player.set_volume(settings.volume if settings.sound else 0)
        selected_token_id = session.selection.selected_token_id
        if selected_token_id not in (None, self._selected_token_id):
            self._player.play_chime("gaze")
        self._selected_token_id = selected_token_id
        if is_city_visible:
            for change in self._throttle.release_batch(session.time, session.pinned_token_ids):
                self._player.play_chime(change.kind)
        self._player.check_worker()

    def play_chime(self, kind: str) -> None:
        self._player.play_chime(kind)

    def close(self) -> None:
        self._player.set_volume(0)
