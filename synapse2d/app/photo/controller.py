"""The actions of photo mode. F2 and F3 use them in the city too, with the last choices."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from synapse2d.app.media_export import MediaExporter, create_output_path
from synapse2d.app.photo.framing import Framing
from synapse2d.app.photo.record_command import build_record_options, quote_command
from synapse2d.errors import Synapse2dError
from synapse2d.files import get_cache_directory
from synapse2d.recording.scene import capture_scene, write_scene
from synapse2d.session.game_session import GameSession
from synapse2d.storage.photo_choices import read_choices, write_choices
from synapse2d.theme import Theme
lazy from synapse2d.app.window import Window


class PhotoController:
    """`seed` is the one from which the session's city was built."""

    def __init__(
        self, window: Window, session: GameSession, exporter: MediaExporter, theme: Theme, seed: int
    ) -> None:
        self.exporter = exporter
        self._window = window
        self._session = session
        self._theme = theme
        self._seed = seed
        self._choices_path = get_cache_directory() / "photo.json"
        self._choices = self._stored_choices = read_choices(self._choices_path)

    def create_framing(self) -> Framing:
        """Frame the city's current view with the last choices."""
        window = self._window
        return Framing(window.ctx, self._session, self._theme, window.get_quality_name(), self._choices)

    def set_choice(self, framing: Framing, name: str, value: Any) -> None:
        """The window's own theme or labels are stored as None, so that they follow the settings."""
        if name in ("theme", "has_labels") and value == getattr(framing.window_choices, name):
            value = None
        self._choices = replace(self._choices, **{name: value})
        framing.apply_choices(self._choices)

    def store_choices(self) -> None:
        if self._choices != self._stored_choices:
            self._stored_choices = self._choices
            self._report_errors(lambda: write_choices(self._choices_path, self._choices))

    def save_picture(self, framing: Framing) -> None:
        self.exporter.export_screenshot(framing.render_picture())

    def copy_picture(self, framing: Framing) -> None:
        is_copied = self._window.native.set_clipboard_image(framing.render_picture())
        self.exporter.show_message(
            "Copied the picture."
            if is_copied
            else "The clipboard did not accept the picture. Save it instead."
        )

    def save_loop(self, framing: Framing) -> None:
        scene = capture_scene(framing.session, self._seed)
        self.exporter.export_loop(scene, framing.choices.suffix, build_record_options(framing))

    def copy_command(self, framing: Framing) -> None:
        """Save the scene in the pictures directory, and copy the command that renders it."""

        def write_and_copy() -> None:
            scene_path = create_output_path(".json")
            write_scene(scene_path, capture_scene(framing.session, self._seed))
            arguments = ["synapse2d", "record", scene_path.stem + framing.choices.suffix]
            arguments += [f"--scene={scene_path.absolute()}", *build_record_options(framing)]
            self._window.native.set_clipboard_text(quote_command(arguments))
            self.exporter.show_message(f"Copied the command. It reads this moment from {scene_path}")

        self._report_errors(write_and_copy)

    def _report_errors(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Synapse2dError as error:
            self.exporter.show_message(str(error))
