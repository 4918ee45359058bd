import pytest

from synapse2d.errors import Synapse2dError
from synapse2d.storage import database
from synapse2d.storage.database import MIGRATIONS, SCHEMA_VERSION, open_database
from synapse2d.storage.pin_repository import Pin, insert_pins, read_pins

PIN = Pin("real", 1, "501", "Ada", "https://a.test", {})


@pytest.fixture
def database_path(tmp_path):
    insert_pins(tmp_path / "pins.sqlite", [PIN])
    return tmp_path / "pins.sqlite"


def read_schema_version(path):
    with open_database(path, "read") as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def append_migration(monkeypatch, *statements):
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, statements))
    monkeypatch.setattr(database, "SCHEMA_VERSION", SCHEMA_VERSION + 1)


def test_new_database_has_current_schema_version(database_path):
    assert read_schema_version(database_path) == SCHEMA_VERSION


def test_older_schema_is_migrated_once_and_keeps_its_rows(database_path, monkeypatch):
    append_migration(monkeypatch, "ALTER TABLE pins ADD COLUMN note TEXT")
    assert read_pins(database_path) == [PIN]
    assert read_schema_version(database_path) == SCHEMA_VERSION + 1


def test_failed_migration_is_rolled_back(database_path, monkeypatch):
    original_bytes = database_path.read_bytes()
    append_migration(monkeypatch, "DELETE FROM pins", "invalid SQL")
    with pytest.raises(Synapse2dError, match="Cannot read"):
        read_pins(database_path)
    assert database_path.read_bytes() == original_bytes


@pytest.mark.parametrize("mode", ["read", "write"])
def test_newer_schema_is_rejected(database_path, mode):
    with open_database(database_path, "write") as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(Synapse2dError, match="schema version is 99"), open_database(database_path, mode):
        pass
