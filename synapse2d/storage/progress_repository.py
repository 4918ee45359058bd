"""Queries on the tables that hold the player's progress. Dates are local, in ISO format."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from synapse2d.storage.database import open_database, open_existing_database


class Meeting(NamedTuple):
    """An agent whose gaze the player has answered."""

    swarm: str
    token_id: int
    label: str
    first_date: str
    last_date: str
    day_count: int  # the number of different dates on which they met


class Moment(NamedTuple):
    swarm: str
    name: str
    date: str
    caption: str
    picture: bytes  # JPEG


class SolvedSearch(NamedTuple):
    swarm: str
    date: str
    difficulty: str
    clue: str
    token_id: int
    hint_count: int


class WornHat(NamedTuple):
    swarm: str
    token_id: int
    hat: str  # "" after the hat is removed


class CompletedHint(NamedTuple):
    """Hints teach the controls, so the swarms share them."""

    name: str


type Record = Meeting | Moment | SolvedSearch | WornHat | CompletedHint

_TABLE_NAMES: frozendict[type[Record], str] = frozendict(
    {
        Meeting: "meetings",
        Moment: "moments",
        SolvedSearch: "solved_searches",
        WornHat: "worn_hats",
        CompletedHint: "completed_hints",
    }
)
# Each statement merges with the rows of another running instance, and repeating it changes nothing.
_WRITE_STATEMENTS: frozendict[type[Record], str] = frozendict(
    {
        Meeting: """INSERT INTO meetings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (swarm, seat) DO UPDATE
            SET label = excluded.label, last_date = excluded.last_date, day_count = day_count + 1
            WHERE excluded.last_date > last_date""",
        Moment: "INSERT OR IGNORE INTO moments VALUES (?, ?, ?, ?, ?)",
        SolvedSearch: "INSERT OR IGNORE INTO solved_searches VALUES (?, ?, ?, ?, ?, ?)",
        WornHat: "INSERT OR REPLACE INTO worn_hats VALUES (?, ?, ?)",
        CompletedHint: "INSERT OR IGNORE INTO completed_hints VALUES (?)",
    }
)


def read_records(path: Path) -> list[Record]:
    """Return the rows of every progress table, each table in insertion order."""
    with open_existing_database(path) as connection:
        if connection is None:
            return []
        return [
            record_type(*row)
            for record_type, table_name in _TABLE_NAMES.items()
            for row in connection.execute(f"SELECT * FROM {table_name} ORDER BY rowid")
        ]


def write_records(path: Path, records: Sequence[Record]) -> None:
    """Write all of `records` in one transaction."""
    with open_database(path, "write") as connection:
        for record in records:
            connection.execute(_WRITE_STATEMENTS[type(record)], record)
