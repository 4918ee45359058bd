"""Saves share cards from the window, on a worker thread."""

from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from synapse2d.app.console import print_message
from synapse2d.errors import Synapse2dError
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Feed
from synapse2d.theme import Theme
lazy from synapse2d.app.media_export import create_output_path
lazy from synapse2d.recording.card.content import build_card_content, select_top_agents
lazy from synapse2d.recording.card.export import save_card


class CardExporter:
    def __init__(
        self,
        feed: Feed,
        profile: Profile,
        history: SeatHistory,
        theme: Theme,
        show_message: Callable[[str], None],
    ) -> None:
        self._feed = feed
        self._profile = profile
        self._history = history
        self._theme = theme
        self._show_message = show_message
        self._executor = ThreadPoolExecutor(1, "card-export")
        self._job: Future[Path] | None = None

    def export_card(self, token_ids: Collection[int], *, is_loop: bool) -> None:
        """Save the best ranked of `token_ids`, from the current snapshot, in the pictures directory."""
        if self._job:
            self._show_message("A card is still being saved.")
            return
        shown_token_ids = select_top_agents(self._feed.roster, token_ids)
        if not shown_token_ids:
            self._show_message("None of these agents is in the swarm's roster now.")
            return
        content = build_card_content(self._feed, self._profile, self._history, shown_token_ids)

        def write_file() -> Path:
            path = create_output_path(".mp4" if is_loop else ".png")
            save_card(path, content, self._theme)
            return path

        self._job = self._executor.submit(write_file)
        if len(shown_token_ids) < len(token_ids):
            self._show_message(f"The card shows the {len(shown_token_ids)} best ranked of these agents.")
        elif is_loop:
            self._show_message("Rendering a waving card…")

    def report_finished_job(self, _dt: float = 0.0) -> None:
        if self._job and self._job.done():
            job, self._job = self._job, None
            try:
                self._show_message(f"Saved {job.result()}")
            except (Synapse2dError, OSError) as error:
                self._show_message(str(error))

    def close(self) -> None:
        """Wait for the job, and report it on standard error, since the window is closed."""
        self._show_message = print_message
        self._executor.shutdown()
        self.report_finished_job()
