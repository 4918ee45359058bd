"""The services that the UI requires from the window."""

from collections.abc import Collection
from typing import Protocol


class WindowServices(Protocol):
    def get_clipboard_text(self) -> str: ...

    def set_clipboard_text(self, text: str) -> None: ...

    def open_url(self, url: str) -> None: ...

    def open_arena(self, token_id: int) -> None: ...

    def export_card(self, token_ids: Collection[int], *, is_loop: bool) -> None: ...


class NullWindowServices:
    """The implementation for offscreen rendering, in which every service is a no-op."""

    def get_clipboard_text(self) -> str:
        return ""

    def set_clipboard_text(self, text: str) -> None: ...

    def open_url(self, url: str) -> None: ...

    def open_arena(self, token_id: int) -> None: ...

    def export_card(self, token_ids: Collection[int], *, is_loop: bool) -> None: ...
