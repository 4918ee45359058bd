"""The state of a single-line text input: its text, selection and undo history."""

import re
from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from synapse2d.graphics.fonts import list_grapheme_boundaries
from synapse2d.swarm.text import JOINERS, mask_wallet_digits

type TextUnit = Literal["character", "word", "line"]

MASK_CHARACTER = "•"
_DEFAULT_MAX_LENGTH = 120
_MAX_INSERT_LENGTH = 2 * _DEFAULT_MAX_LENGTH  # bounds the cost of filtering a large paste
_MAX_UNDO_STEPS = 50
_WORD_PATTERN = re.compile(r"\S+")


class _Snapshot(NamedTuple):
    text: str
    caret_index: int
    anchor_index: int


class TextField:
    """The selection lies between `anchor_index` and `caret_index`. A direction is -1 or 1."""

    def __init__(
        self, on_change: Callable[[], None] | None = None, max_length: int = _DEFAULT_MAX_LENGTH
    ) -> None:
        self._on_change = on_change
        self._max_length = max_length
        self.text = ""
        self.caret_index = self.anchor_index = 0
        self._undo_stack: deque[_Snapshot] = deque(maxlen=_MAX_UNDO_STEPS)
        self._redo_stack: deque[_Snapshot] = deque()
        self._is_typing = False  # consecutive typed characters are one undo step

    @property
    def masked_text(self) -> str:
        """`text` with each digit of a complete or partial wallet address replaced by MASK_CHARACTER."""
        return mask_wallet_digits(self.text, MASK_CHARACTER)

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor_index, self.caret_index), max(self.anchor_index, self.caret_index)

    @property
    def selected_text(self) -> str:
        return self.text[slice(*self.selection)]

    def set_text(self, text: str = "") -> None:
        """Replace and select the text, and clear the undo history, without calling `on_change`."""
        self.text = text
        self._undo_stack.clear()
        self._redo_stack.clear()
        self.select_all()

    def select_all(self) -> None:
        self.set_caret(0)
        self.set_caret(len(self.text), extends_selection=True)

    def set_caret(self, index: int, *, extends_selection: bool = False) -> None:
        self.caret_index = index
        self._is_typing = False
        if not extends_selection:
            self.anchor_index = index

    def move_caret(
        self, direction: int, unit: TextUnit = "character", *, extends_selection: bool = False
    ) -> None:
        if self.selected_text and unit == "character" and not extends_selection:
            self.set_caret(self.selection[direction > 0])
        else:
            self.set_caret(self._find_boundary(direction, unit), extends_selection=extends_selection)

    def insert_text(self, text: str) -> None:
        """Replace the selection. Whitespace becomes spaces, and other unprintable characters are dropped."""
        characters = (" " if character.isspace() else character for character in text[:_MAX_INSERT_LENGTH])
        text = "".join(
            character for character in characters if character.isprintable() or character in JOINERS
        )
        if text:
            is_typed = len(text) == 1
            self._replace_range(*self.selection, text, joins_undo_step=is_typed and self._is_typing)
            self._is_typing = is_typed

    def delete_text(self, direction: int, unit: TextUnit = "character") -> None:
        """Delete the selection, or else one `unit` before or after the caret."""
        boundary = self.anchor_index if self.selected_text else self._find_boundary(direction, unit)
        if boundary != self.caret_index:
            self._replace_range(min(boundary, self.caret_index), max(boundary, self.caret_index), "")

    def undo_edit(self) -> None:
        self._restore_snapshot(self._undo_stack, self._redo_stack)

    def redo_edit(self) -> None:
        self._restore_snapshot(self._redo_stack, self._undo_stack)

    def _find_boundary(self, direction: int, unit: TextUnit) -> int:
        indexes = []
        if unit == "character":
            indexes = list_grapheme_boundaries(self.text)
        elif unit == "word":
            indexes = [word.span()[direction > 0] for word in _WORD_PATTERN.finditer(self.text)]
        if direction > 0:
            return min((index for index in indexes if index > self.caret_index), default=len(self.text))
        return max((index for index in indexes if index < self.caret_index), default=0)

    def _replace_range(self, start: int, end: int, text: str, *, joins_undo_step: bool = False) -> None:
        if not joins_undo_step:
            self._undo_stack.append(_Snapshot(self.text, self.caret_index, self.anchor_index))
        self._redo_stack.clear()
        prefix, suffix = self.text[:start], self.text[end:]
        prefix += text[: max(0, self._max_length - len(prefix) - len(suffix))]
        self._apply_snapshot(_Snapshot(prefix + suffix, len(prefix), len(prefix)))

    def _restore_snapshot(self, source: deque[_Snapshot], target: deque[_Snapshot]) -> None:
        if source:
            target.append(_Snapshot(self.text, self.caret_index, self.anchor_index))
            self._apply_snapshot(source.pop())

    def _apply_snapshot(self, snapshot: _Snapshot) -> None:
        self.text, self.caret_index, self.anchor_index = snapshot
        self._is_typing = False
        if self._on_change:
            self._on_change()
