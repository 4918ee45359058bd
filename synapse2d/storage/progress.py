"""The player's progress in memory. The profile's worker thread writes it, so saving never delays a frame."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from synapse2d.errors import Synapse2dError
from synapse2d.storage.progress_repository import (
    CompletedHint,
    Meeting,
    Moment,
    Record,
    SolvedSearch,
    WornHat,
    read_records,
    write_records,
)


@dataclass
class Journal:
    """The progress in one swarm."""

    meetings: dict[int, Meeting] = field(default_factory=dict)  # by token ID, oldest first
    moments: dict[str, Moment] = field(default_factory=dict)  # by name
    solved_searches: dict[tuple[str, str], SolvedSearch] = field(default_factory=dict)  # by date, difficulty
    hats: dict[int, str] = field(default_factory=dict)  # by token ID


class ProgressStore:
    """A failed read or write appends to `warnings`. A failed write is repeated with the next one."""

    def __init__(
        self, path: Path, submit_write: Callable[[Callable[[Path], None]], None], warnings: list[str]
    ) -> None:
        self.completed_hints: set[str] = set()
        self._path = path
        self._submit_write = submit_write
        self._warnings = warnings
        self._journals: dict[str, Journal] = {}
        self._added_count = 0
        self._saved_count = 0  # written only by the worker thread, as is `_unsaved_records`
        self._unsaved_records: list[Record] = []

    def get_journal(self, swarm: str) -> Journal:
        return self._journals.setdefault(swarm, Journal())

    def reload(self) -> None:
        """Merge the stored progress, which another instance may have extended, unless a write is pending."""
        if self._saved_count < self._added_count:
            return
        try:
            records = read_records(self._path)
        except Synapse2dError as error:
            if str(error) not in self._warnings:
                self._warnings.append(str(error))
            return
        for record in records:
            self._cache_record(record)

    def add_record(self, record: Record) -> None:
        self._cache_record(record)
        self._added_count += 1

        def write(path: Path) -> None:
            has_warned = bool(self._unsaved_records)
            self._unsaved_records.append(record)
            try:
                write_records(path, self._unsaved_records)
            except Synapse2dError:
                if has_warned:
                    return
                raise
            self._saved_count += len(self._unsaved_records)
            self._unsaved_records.clear()

        self._submit_write(write)

    def _cache_record(self, record: Record) -> None:
        if isinstance(record, CompletedHint):
            self.completed_hints.add(record.name)
            return
        journal = self.get_journal(record.swarm)
        match record:
            case Meeting():
                journal.meetings[record.token_id] = record
            case Moment():
                journal.moments[record.name] = record
            case SolvedSearch():
                journal.solved_searches[record.date, record.difficulty] = record
            case WornHat():
                journal.hats[record.token_id] = record.hat
