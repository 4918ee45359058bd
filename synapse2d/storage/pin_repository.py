"""Queries on the `pins` and `baselines` tables."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from synapse2d.storage.baselines import Baseline
from synapse2d.storage.database import open_database, open_existing_database
from synapse2d.swarm.high_water_mark import HighWaterMark

type SwarmName = Literal["real", "demo"]  # the two swarms' token IDs are unrelated
type PinKey = tuple[SwarmName, int, str]  # the swarm, the token ID and the agent ID

_WHERE_KEY = "WHERE swarm = ? AND seat = ? AND agent_id = ?"
_INSERT = "INSERT INTO pins (swarm, seat, agent_id, nickname, source) VALUES (?, ?, ?, ?, ?)"
# The SELECT yields no row for a pin that another instance has deleted.
_REPLACE_BASELINE = f"""INSERT OR REPLACE INTO baselines
    SELECT swarm, seat, agent_id, ?, ?, ?, ?, ?, ? FROM pins {_WHERE_KEY}"""


class Pin(NamedTuple):
    swarm: SwarmName
    token_id: int
    agent_id: str  # empty until `source` reports the seat's agentId
    nickname: str
    source: str  # the `Origin.source` on which the seat was pinned
    baselines: Mapping[str, Baseline] = frozendict()  # by `Origin.source`

    @property
    def key(self) -> PinKey:
        return self.swarm, self.token_id, self.agent_id


def read_pins(path: Path) -> list[Pin]:
    """Return the pins in insertion order."""
    with open_existing_database(path) as connection:
        if connection is None:
            return []
        baselines: dict[PinKey, dict[str, dict[str, HighWaterMark]]] = {}
        for swarm, token_id, agent_id, source, counter, *mark in connection.execute(
            "SELECT * FROM baselines"
        ):
            pin_baselines = baselines.setdefault((swarm, token_id, agent_id), {})
            pin_baselines.setdefault(source, {})[counter] = HighWaterMark(*mark)
        rows = connection.execute("SELECT swarm, seat, agent_id, nickname, source FROM pins ORDER BY rowid")
        return [Pin(*row)._replace(baselines=baselines.get(row[:3], {})) for row in rows]


def insert_pins(path: Path, pins: Iterable[Pin]) -> None:
    _execute_for_each(path, f"{_INSERT} ON CONFLICT DO NOTHING", map(_get_row, pins))


def delete_pins(path: Path, pins: Iterable[Pin]) -> None:
    _execute_for_each(path, f"DELETE FROM pins {_WHERE_KEY}", (pin.key for pin in pins))


def upsert_nicknames(path: Path, pins: Iterable[Pin]) -> None:
    """A pin that another instance has deleted is inserted again, so that its nickname is not lost."""
    statement = f"{_INSERT} ON CONFLICT DO UPDATE SET nickname = excluded.nickname"
    _execute_for_each(path, statement, map(_get_row, pins))


def assign_agent_ids(path: Path, pins: Iterable[Pin]) -> None:
    """Store the agent ID of each of `pins` in the row of its seat that has none."""
    rows = ((pin.agent_id, pin.swarm, pin.token_id, "") for pin in pins)
    _execute_for_each(path, f"UPDATE OR IGNORE pins SET agent_id = ? {_WHERE_KEY}", rows)


def update_baselines(path: Path, pins: Iterable[Pin], *, source: str) -> None:
    rows = (
        (source, counter, *mark, *pin.key) for pin in pins for counter, mark in pin.baselines[source].items()
    )
    _execute_for_each(path, _REPLACE_BASELINE, rows)


def _get_row(pin: Pin) -> tuple[object, ...]:
    return *pin.key, pin.nickname, pin.source


def _execute_for_each(path: Path, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
    with open_database(path, "write") as connection:
        connection.executemany(statement, rows)
