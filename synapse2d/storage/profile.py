"""The player's settings and pins in memory. A worker thread writes them, so saving never delays a frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from synapse2d.errors import Synapse2dError
from synapse2d.files import create_directory, get_config_directory
from synapse2d.storage import pin_repository
from synapse2d.storage.baselines import advance_baseline
from synapse2d.storage.pin_matching import get_swarm_name, match_pins
from synapse2d.storage.pin_repository import Pin, PinKey
from synapse2d.storage.settings import (
    FORMAT_VERSION,
    SETTING_SPECS,
    Settings,
    SettingValue,
    read_settings,
    write_setting,
)
from synapse2d.swarm import Change, Origin, Roster, folded, plain_text, read_id
from synapse2d.swarm.text import contains_wallet_fragment
lazy from synapse2d.storage.progress import ProgressStore
lazy from synapse2d.storage.progress_repository import WornHat

MAX_NICKNAME_LENGTH = 24


class Profile:
    """A failed read or write raises no exception: it appends a message to `warnings`."""

    def __init__(self, directory: Path) -> None:
        self.settings_path = directory / "settings.toml"
        self.settings = Settings()
        self.warnings: list[str] = []
        self._directory = directory
        self.database_path = directory / "pins.sqlite"
        self._saved_settings: dict[str, Any] = {}
        self._overrides: dict[str, Any] = {}
        self._pins: dict[PinKey, Pin] = {}
        self._matched_origin: Origin | None = None  # None if `_matched_pins` is out of date
        self._matched_pins: dict[int, Pin] = {}
        self._unpinned_nicknames: dict[PinKey, str] = {}  # kept until the process exits
        self._file_signatures: dict[Path, tuple[int, int]] = {}
        self._listeners: list[Callable[[], None]] = []
        self._executor = ThreadPoolExecutor(1, "profile")
        self._last_write: Future[None] | None = None
        self._has_unsaved_pins = False

    @classmethod
    def load(cls) -> Profile:
        profile = cls(get_config_directory())
        profile.reload()
        return profile

    @cached_property
    def progress(self) -> ProgressStore:
        """The journals and the completed hints, which are read on first use."""
        store = ProgressStore(self.database_path, self.submit_database_write, self.warnings)
        store.reload()
        return store

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Call `listener` after each change to a setting, a nickname, a hat or the set of pins."""
        self._listeners.append(listener)

    def reload(self) -> bool:
        """Read the files that have changed on disk. Return whether there were any."""
        if self._last_write and not self._last_write.done():
            return False
        settings_changed = self._detect_file_change(self.settings_path)
        pins_changed = self._detect_file_change(self.database_path)
        if settings_changed:
            self._saved_settings, warnings = read_settings(self.settings_path)
            self.warnings += warnings
            self._merge_settings()
        if pins_changed and not self._has_unsaved_pins:
            self._reload_pins()
        if not (settings_changed or pins_changed):
            return False
        self._notify_listeners()
        return True

    def flush(self) -> None:
        """Block until every queued write has finished."""
        if self._last_write:
            self._last_write.result()

    def override_settings(self, **values: Any) -> None:
        """Change settings for this run only. A value of None is ignored."""
        self._overrides |= {name: value for name, value in values.items() if value is not None}
        self._merge_settings()
        self._notify_listeners()

    def set_setting(self, name: str, value: SettingValue) -> None:
        """Change a setting and save it. This cancels its override."""
        self._overrides.pop(name, None)
        self._saved_settings[name] = SETTING_SPECS[name].parse_value(value)
        self._merge_settings()
        self._save_setting(name, value)
        self._notify_listeners()

    def ensure_settings_file(self) -> None:
        if not self.settings_path.exists():
            self._save_setting("version", FORMAT_VERSION)

    def get_pins(self, origin: Origin) -> Mapping[int, Pin]:
        """Return the pins that refer to the agents of `origin`, by token ID, oldest first."""
        cached = self._matched_origin
        is_cached = cached and cached.agents is origin.agents and cached.source == origin.source
        if not (is_cached and cached == origin):
            self._matched_pins = match_pins(self._pins.values(), origin)
            self._matched_origin = origin
        return self._matched_pins

    def get_nicknames(self, origin: Origin) -> dict[int, str]:
        return {token_id: pin.nickname for token_id, pin in self.get_pins(origin).items() if pin.nickname}

    def get_hats(self, origin: Origin) -> dict[int, str]:
        """Return the hat of each pinned agent that wears one."""
        pins = self.get_pins(origin)
        hats = self.progress.get_journal(get_swarm_name(origin)).hats if pins else {}
        return {token_id: hat for token_id, hat in hats.items() if hat and token_id in pins}

    def set_hat(self, origin: Origin, token_id: int, hat: str) -> None:
        """A `hat` of "" removes it."""
        self.progress.add_record(WornHat(get_swarm_name(origin), token_id, hat))
        self._notify_listeners()

    def pin_agents(self, origin: Origin, roster: Roster, token_ids: Iterable[int]) -> None:
        """An agent that was unpinned in this run regains its nickname, unless another agent now has it."""
        swarm = get_swarm_name(origin)
        used_nicknames = set(map(folded, self.get_nicknames(origin).values()))
        new_pins = []
        for token_id in token_ids:
            if token_id in self.get_pins(origin):
                continue
            agent = roster.agents.get(token_id)
            agent_id = (agent and agent.agent_id) or ""
            nickname = self._unpinned_nicknames.pop((swarm, token_id, agent_id), "")
            nickname = self._unpinned_nicknames.pop((swarm, token_id, ""), nickname)
            if folded(nickname) in used_nicknames:
                nickname = ""
            used_nicknames.add(folded(nickname))
            new_pins.append(Pin(swarm, token_id, agent_id, nickname, origin.source))
        self._cache_pins(new_pins)
        self._save_pins(pin_repository.insert_pins, new_pins)
        self._record_baselines(origin, roster, new_pins)
        self._notify_listeners()

    def unpin_agent(self, origin: Origin, token_id: int) -> None:
        pin = self.get_pins(origin)[token_id]
        del self._pins[pin.key]
        self._matched_origin = None
        self._unpinned_nicknames[pin.key] = pin.nickname
        self._save_pins(pin_repository.delete_pins, [pin])
        self._notify_listeners()

    def set_nickname(self, origin: Origin, roster: Roster, token_id: int, nickname: str) -> None:
        """Pin the agent and set its nickname; "" removes it. Raise Synapse2dError if it is invalid."""
        if contains_wallet_fragment(nickname):
            raise Synapse2dError("A wallet address cannot be a nickname.")
        nickname = plain_text(nickname, limit=MAX_NICKNAME_LENGTH)
        if (typed_id := read_id(nickname)) and typed_id.digits:
            raise Synapse2dError(f"The nickname {nickname} has the format of an ID; include a word.")
        other_nicknames = (name for other, name in self.get_nicknames(origin).items() if other != token_id)
        if folded(nickname) in map(folded, other_nicknames):
            raise Synapse2dError(f"Another of your agents has the nickname {nickname}.")
        self.pin_agents(origin, roster, [token_id])
        pin = self.get_pins(origin)[token_id]._replace(nickname=nickname)
        self._cache_pins([pin])
        self._save_pins(pin_repository.upsert_nicknames, [pin])
        self._notify_listeners()

    def record_snapshot(self, origin: Origin, roster: Roster, changes: Sequence[Change] = ()) -> None:
        """Save the pinned agents' counters and announced `changes` as the baselines of `origin.source`."""
        self._assign_agent_ids(origin, roster)
        self._record_baselines(origin, roster, self.get_pins(origin).values(), changes)

    def _assign_agent_ids(self, origin: Origin, roster: Roster) -> None:
        """Complete each pin that has no agent ID, but only from the source on which it was pinned."""
        assigned_pins = {
            pin.key: pin._replace(agent_id=agent.agent_id)
            for pin in self.get_pins(origin).values()
            if not pin.agent_id and pin.source == origin.source
            if (agent := roster.agents.get(pin.token_id)) and agent.agent_id
        }
        if assigned_pins:
            pins = [assigned_pins.get(key, pin) for key, pin in self._pins.items()]
            self._pins = {}
            self._cache_pins(pins)
            self._save_pins(pin_repository.assign_agent_ids, list(assigned_pins.values()))

    def _record_baselines(
        self, origin: Origin, roster: Roster, pins: Iterable[Pin], changes: Sequence[Change] = ()
    ) -> None:
        if origin.kind == "cached":  # a cached roster is not the swarm's current state
            return
        updated_pins = []
        for pin in pins:
            baseline = pin.baselines.get(origin.source, {})
            is_newer = origin.kind == "live" or all(mark.read_at_ms < roster.at for mark in baseline.values())
            if is_newer and (agent := roster.agents.get(pin.token_id)):
                baseline = advance_baseline(baseline, agent, roster.at, changes)
                updated_pins.append(pin._replace(baselines={**pin.baselines, origin.source: baseline}))
        self._cache_pins(updated_pins)
        write_baselines = partial(pin_repository.update_baselines, source=origin.source)
        self._save_pins(write_baselines, updated_pins, skips_after_failure=True)

    def _notify_listeners(self) -> None:
        for listener in self._listeners:
            listener()

    def _merge_settings(self) -> None:
        self.settings = Settings(**self._saved_settings | self._overrides)

    def _reload_pins(self) -> None:
        try:
            pins = pin_repository.read_pins(self.database_path)
        except Synapse2dError as error:
            self.warnings.append(str(error))
            return
        self._pins = {}
        self._cache_pins(pins)

    def _cache_pins(self, pins: list[Pin]) -> None:
        self._pins |= {pin.key: pin for pin in pins}
        self._matched_origin = None

    def _save_setting(self, name: str, value: SettingValue) -> None:
        def write() -> None:
            create_directory(self._directory)
            write_setting(self.settings_path, name, value)

        self._submit_write(write)

    def _save_pins(
        self,
        write_pins: Callable[[Path, list[Pin]], None],
        pins: list[Pin],
        *,
        skips_after_failure: bool = False,
    ) -> None:
        def write() -> None:
            # Without this check, every poll would repeat the warning.
            if skips_after_failure and self._has_unsaved_pins:
                return
            # An exception leaves the flag set: after a failed write, only memory holds every pin.
            had_unsaved_pins = self._has_unsaved_pins
            self._has_unsaved_pins = True
            create_directory(self._directory)
            write_pins(self.database_path, pins)
            self._has_unsaved_pins = had_unsaved_pins

        if pins:
            self._submit_write(write)

    def submit_database_write(self, write: Callable[[Path], None]) -> None:
        """Call `write` with the database's path on the worker thread. A failure becomes a warning."""

        def create_directory_and_write() -> None:
            create_directory(self._directory)
            write(self.database_path)

        self._submit_write(create_directory_and_write)

    def _submit_write(self, write: Callable[[], None]) -> None:
        def write_or_warn() -> None:
            try:
                write()
            except Synapse2dError as error:
                self.warnings.append(f"{error} The change lasts until you quit.")

        self._last_write = self._executor.submit(write_or_warn)

    def _detect_file_change(self, path: Path) -> bool:
        """Return whether the modification time or size of `path` differs from the previous call's."""
        try:
            status = path.stat()
        except OSError:
            return False
        previous_signature = self._file_signatures.get(path)
        self._file_signatures[path] = status.st_mtime_ns, status.st_size
        return previous_signature != self._file_signatures[path]
