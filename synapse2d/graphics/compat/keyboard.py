"""Layout-independent key symbols, and key state by physical key.

pyglet derives a symbol from the layout and the modifiers of each event. A release can therefore differ from
its press, and a non-Latin layout has no symbol for any letter.
"""

import string

# Text motions that pyglet lacks. Its own are below 10, or are key symbols.
MOTION_DELETE_PREVIOUS_WORD, MOTION_DELETE_NEXT_WORD = 101, 102

# A pyglet symbol is an X11 keysym: for a printable ASCII character, the code point of its lowercase form.
_NUM_0 = 0xFFB0
_LETTERS = frozenset(map(ord, string.ascii_lowercase))
_PRINTABLE_ASCII = range(0x20, 0x7F)
_PAN_KEYS = frozenset(b"wasd")
_DIGITS = frozenset(map(ord, string.digits))
_ZOOM_KEYS = frozenset(b"+-=")

# The symbol of each physical key on a US keyboard, by PC scan code.
US_SYMBOLS = frozendict(
    {
        first_scan_code + index: ord(character)
        for first_scan_code, row in (
            (2, "1234567890-="),
            (16, "qwertyuiop"),
            (30, "asdfghjkl"),
            (44, "zxcvbnm"),
        )
        for index, character in enumerate(row)
    }
    | {scan_code: _NUM_0 + digit for digit, scan_code in enumerate((82, 79, 80, 81, 75, 76, 77, 71, 72, 73))}
)


def resolve_symbol(
    layout_symbol: int | None, us_symbol: int | None, *, is_latin_layout: bool, is_modified: bool
) -> int | None:
    """Return the symbol to report for a key that is `us_symbol` on a US keyboard, or None for no symbol.

    W, A, S, D, the digits and the number pad go by position. Other keys go by their label on a Latin layout,
    and by position on any other. `is_modified` (Shift, Ctrl, Command or AltGr) selects the label of any key.
    """
    if us_symbol is not None:
        if us_symbol >= _NUM_0:
            return us_symbol
        if not is_latin_layout and (us_symbol in _LETTERS or layout_symbol not in _PRINTABLE_ASCII):
            return us_symbol
        # The French layout has its only minus sign on the 6 key.
        if not is_modified and (
            us_symbol in _PAN_KEYS or (us_symbol in _DIGITS and layout_symbol not in _ZOOM_KEYS)
        ):
            return us_symbol
        if not is_modified and layout_symbol in _PAN_KEYS:
            return None
    return layout_symbol


class PressedKeys:
    """The symbol that each held key had when it was pressed, by key code."""

    def __init__(self) -> None:
        self._symbols: dict[int, int] = {}

    def press_key(self, key_code: int, symbol: int) -> bool:
        """Return False if the key is already held, so that the event is an auto-repeat."""
        if key_code in self._symbols:
            return False
        self._symbols[key_code] = symbol
        return True

    def release_key(self, key_code: int) -> int | None:
        return self._symbols.pop(key_code, None)

    def release_all_keys(self) -> list[int]:
        symbols = list(self._symbols.values())
        self._symbols.clear()
        return symbols
