"""Sanitizing of untrusted text, wallet address detection, and formatting of times and percentages."""

import math
import re
import unicodedata
from datetime import UTC, datetime, timedelta

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS

JOINERS = "\u200c\u200d"  # zero-width, but required by Persian, Indic scripts and emoji sequences
_STRIPPED_CATEGORIES = frozenset({"Cc", "Cf", "Cs"})  # control, format (bidi overrides) and surrogate
_ROUNDING_TOLERANCE = 1e-9

_WALLET_ADDRESS_LENGTH = 42
# Matches from 20 of the 40 digits, because half of an address still identifies its owner.
_WALLET_PATTERN = re.compile(rf"0[xX][0-9a-fA-F{JOINERS}]{{20,}}")
# Not an address pattern: a stricter filter for text that is stored, such as a nickname.
_HEX_FRAGMENT_PATTERN = re.compile(r"0x[0-9a-f]{6}|[0-9a-f]{20}", re.IGNORECASE)
# Matches from the first digit, so that an address is never visible while it is being typed.
_TYPED_DIGITS_PATTERN = re.compile(r"(?<=0x)[0-9a-f]+|[0-9a-f]{12,}", re.IGNORECASE)


def mask_wallet_digits(text: str, mask_character: str) -> str:
    """Replace each digit of a complete or partial wallet address with `mask_character`."""
    return _TYPED_DIGITS_PATTERN.sub(lambda match: mask_character * len(match[0]), text)


def redact_wallet_addresses(text: str) -> str:
    return _WALLET_PATTERN.sub("0x…", text)


def find_wallet_address(text: str) -> str | None:
    """Return the first "0x" in `text` that is followed by exactly 40 hex digits, with those digits."""
    start_index = 0
    while match := _WALLET_PATTERN.search(text, start_index):
        address = re.split(f"[{JOINERS}]", match[0], maxsplit=1)[0]
        if len(address) == _WALLET_ADDRESS_LENGTH:
            return address
        start_index = match.start() + 1
    return None


def contains_wallet_fragment(text: str) -> bool:
    """Return whether `text` has a hex sequence that could be part of a wallet address."""
    return _HEX_FRAGMENT_PATTERN.search(text) is not None


def plain_text(text: str, limit: int = 400) -> str:
    """Return `text` as one line of at most `limit` characters, without control characters or wallets."""
    max_scanned_length = 4 * limit + 100  # bounds the cost, with a margin for the removed characters
    line = " ".join(text[:max_scanned_length].split())
    if not line.isprintable():
        line = " ".join("".join(filter(_is_displayable, line)).split())
    line = redact_wallet_addresses(line)
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def _is_displayable(character: str) -> bool:
    return character in JOINERS or unicodedata.category(character) not in _STRIPPED_CATEGORIES


def ago(then_ms: int, now_ms: int) -> str:
    """Format an age, such as "5 h ago". Pass `Roster.at` as `now_ms`: the system clock may be wrong."""
    age_ms = now_ms - then_ms
    return f"{format_duration(age_ms)} ago" if age_ms >= MINUTE_MS else "just now"


def format_duration(duration_ms: int) -> str:
    """Format `duration_ms` in its largest whole unit, such as "5 h"."""
    for unit_ms, unit_name in ((DAY_MS, "d"), (HOUR_MS, "h"), (MINUTE_MS, "min")):
        if duration_ms >= unit_ms:
            return f"{duration_ms // unit_ms} {unit_name}"
    return f"{duration_ms // 1000} s"


def percent(fraction: float) -> str:
    """Format `fraction` as a percentage, rounded down so that only 1.0 gives "100%"."""
    return f"{math.floor(fraction * 100 + _ROUNDING_TOLERANCE)}%"


def format_count(count: int | None) -> str:
    """Format `count` with thousands separators, or as a dash if it is unknown."""
    return "–" if count is None else f"{count:,}"


def format_quantity(count: int, noun: str) -> str:
    """Return text such as "1 seat" or "1,200 seats". `noun` is singular, and has a regular plural."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_utc_time(timestamp_ms: int, pattern: str) -> str:
    """Format `timestamp_ms` in UTC with the `strftime` `pattern`."""
    return (EPOCH + timestamp_ms * MILLISECOND).strftime(pattern)


def iso_time(timestamp_ms: int) -> str:
    """Format `timestamp_ms` as the service does: 2026-01-31T09:30:00.000Z."""
    return (EPOCH + timestamp_ms * MILLISECOND).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def as_of(timestamp_ms: int) -> str:
    """Format the label of a snapshot that is not live: "as of 2026-01-31 09:30 UTC"."""
    return format_utc_time(timestamp_ms, "as of %Y-%m-%d %H:%M UTC")
