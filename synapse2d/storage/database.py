"""The SQLite connection, the schema version and the migrations.

SQLite makes each transaction atomic, and safe from another running instance of the game.
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from synapse2d.errors import Synapse2dError

# MIGRATIONS[n] holds the statements that upgrade schema version n to n + 1. Append; never edit or reorder.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE IF NOT EXISTS pins (
    swarm TEXT, seat INTEGER, nickname TEXT,
    seen_at INTEGER, accepted INTEGER, rejected INTEGER, failed INTEGER, PRIMARY KEY (swarm, seat))""",
    ),
    (
        # Version 1 stored neither the agent nor the source, so its pins get the default sources.
        "ALTER TABLE pins RENAME TO version_1_pins",
        """CREATE TABLE pins (
    swarm TEXT, seat INTEGER, agent_id TEXT, nickname TEXT, source TEXT,
    PRIMARY KEY (swarm, seat, agent_id))""",
        """INSERT INTO pins SELECT swarm, seat, '', nickname,
    CASE swarm WHEN 'demo' THEN 'demo:1100:0' ELSE 'https://api.imd.fun' END
    FROM version_1_pins ORDER BY rowid""",
        """CREATE TABLE baselines (
    swarm TEXT, seat INTEGER, agent_id TEXT, source TEXT, counter TEXT,
    value INTEGER, seen_at INTEGER, read_at INTEGER, low_duration INTEGER,
    PRIMARY KEY (swarm, seat, agent_id, source, counter),
    FOREIGN KEY (swarm, seat, agent_id) REFERENCES pins ON UPDATE CASCADE ON DELETE CASCADE)""",
        *(
            f"""INSERT INTO baselines SELECT swarm, seat, '', source, '{counter}', {counter},
    seen_at, seen_at, 0 FROM version_1_pins JOIN pins USING (swarm, seat) WHERE seen_at > 0"""
            for counter in ("accepted", "rejected", "failed")
        ),
        "DROP TABLE version_1_pins",
    ),
    (
        """CREATE TABLE arena_scores (
    swarm TEXT, difficulty TEXT, player_count INTEGER, seconds REAL, score INTEGER, played_at INTEGER,
    PRIMARY KEY (swarm, difficulty, player_count, seconds))""",
    ),
    (
        """CREATE TABLE meetings (
    swarm TEXT, seat INTEGER, label TEXT, first_date TEXT, last_date TEXT, day_count INTEGER,
    PRIMARY KEY (swarm, seat))""",
        """CREATE TABLE moments (
    swarm TEXT, name TEXT, date TEXT, caption TEXT, picture BLOB, PRIMARY KEY (swarm, name))""",
        """CREATE TABLE solved_searches (
    swarm TEXT, date TEXT, difficulty TEXT, clue TEXT, seat INTEGER, hint_count INTEGER,
    PRIMARY KEY (swarm, date, difficulty))""",
        "CREATE TABLE worn_hats (swarm TEXT, seat INTEGER, hat TEXT, PRIMARY KEY (swarm, seat))",
        "CREATE TABLE completed_hints (name TEXT PRIMARY KEY)",
    ),
    (
        """CREATE TABLE seat_history (
    source TEXT, seat INTEGER, agent_id TEXT, hour INTEGER,
    first_at INTEGER, first_accepted INTEGER, first_rejected INTEGER, first_failed INTEGER,
    last_at INTEGER, accepted INTEGER, rejected INTEGER, failed INTEGER, rank INTEGER,
    PRIMARY KEY (source, seat, agent_id, hour)) WITHOUT ROWID""",
    ),
)
SCHEMA_VERSION = len(MIGRATIONS)
_LOCK_TIMEOUT_SECONDS = 10

logger = logging.getLogger(__name__)


@contextmanager
def open_database(path: Path, mode: Literal["read", "write"]) -> Iterator[sqlite3.Connection]:
    """Yield a connection that commits if the block succeeds. Raise Synapse2dError on any SQLite error.

    An older schema is migrated first, except that mode "read" leaves a database of version 0 without tables.
    """
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS)) as connection, connection:
            connection.execute("PRAGMA foreign_keys = ON")
            if mode == "write" or 0 < _read_schema_version(connection) < SCHEMA_VERSION:
                connection.execute("BEGIN IMMEDIATE")
                _apply_migrations(connection)
            yield connection
    except (sqlite3.Error, OverflowError) as error:
        raise Synapse2dError(f"Cannot {mode} {path}: {error}. The file is unchanged.") from error


@contextmanager
def open_existing_database(path: Path) -> Iterator[sqlite3.Connection | None]:
    """Yield a connection for reading, or None if `path` is missing or has no tables. No file is created."""
    if not path.exists():
        yield None
        return
    with open_database(path, "read") as connection:
        yield connection if _read_schema_version(connection) else None


def _read_schema_version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise sqlite3.DatabaseError(
            f"its schema version is {version}, and this version of the game supports up to {SCHEMA_VERSION}"
        )
    return version


def _apply_migrations(connection: sqlite3.Connection) -> None:
    """The caller holds the write lock, so no other process can apply the same migration."""
    for version in range(_read_schema_version(connection), SCHEMA_VERSION):
        logger.info("Migrating the database from schema version %d to %d", version, version + 1)
        for statement in MIGRATIONS[version]:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {version + 1}")
