"""The service's JSON format. Each seat and event is decoded separately, so an invalid one is skipped."""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import Agent, Event, Stats, Vitals
from synapse2d.swarm.text import EPOCH, MILLISECOND, iso_time, plain_text

MAX_BODY_BYTES = 16 * 2**20
MAX_SEAT_COUNT = 20_000
MAX_EVENT_COUNT = 500  # the service sends 60
_MAX_VALUE_COUNT = 25 * MAX_SEAT_COUNT  # bounds the decoder's memory: 16 MB can hold eight million values
_MAX_TIMESTAMP_MS = 253_370_764_800_000  # the year 9999, the limit of datetime
# A timestamp in this range is in seconds; as milliseconds it would be before 1974.
_MIN_EPOCH_SECONDS = 10**9
_MAX_EPOCH_SECONDS = 10**11
_MAX_KIND_LENGTH = 40
MAX_IDENTIFIER_LENGTH = 80
_MAX_DESCRIPTION_LENGTH = 400
_MAX_REASON_LENGTH = 120
RAW_NULL = Raw(b"null")

# Truncating a string in JavaScript can leave a lone surrogate, for which msgspec rejects the whole body.
_HIGH_SURROGATE = r"[89abAB]\w\w"
_LOW_SURROGATE = r"[c-fC-F]\w\w"
_LONE_SURROGATE_PATTERN = re.compile(
    rf"\\u[dD](?:{_HIGH_SURROGATE}(?!\\u[dD]{_LOW_SURROGATE})"
    rf"|(?<!\\u[dD]{_HIGH_SURROGATE}\\u[dD]){_LOW_SURROGATE})"
)

type TokenId = Annotated[int, Meta(ge=0, lt=2**31)]
type Count = Annotated[int, Meta(ge=0, le=2**53)]
type _Timestamp = int | float | str
type _OptionalText = str | int | None


class Snapshot(Struct):
    """A /swarm body whose parts are not yet decoded. The field names are the JSON keys."""

    at: _Timestamp
    seats: dict[str, Raw] | None = None
    health: Raw = RAW_NULL
    events: Raw = RAW_NULL
    owners: Raw = RAW_NULL


class _Seat(Struct, rename="camel", gc=False):
    token_id: TokenId | None = None
    agent_id: Any = None
    attempts: Count | None = None
    accepted: Count | None = None
    rejected: Count | None = None
    failed: Count | None = None
    pending: Count | None = None
    queued: Count | None = None
    last: _Timestamp | None = None
    working: bool | int | None = None


class _Event(Struct, rename="camel", gc=False):
    kind: str
    at: _Timestamp
    token_id: TokenId | None = None
    job_id: _OptionalText = None
    role: _OptionalText = None
    step: _OptionalText = None
    state: _OptionalText = None
    objective: Any = None
    reason: Any = None
    failure: Any = None


_HEALTH_KEYS_BY_FIELD = frozendict(
    online="agentsOnline",
    working_now="workingNow",
    accepted_last_day="acceptedLastDay",
    enrolled="seatsEnrolled",
)


def decode_body[T](body: bytes, schema: type[T]) -> T:
    """Decode a complete JSON `body`, in UTF-8, UTF-16 or UTF-32, as `schema`. Raises BadRead."""
    if len(body) > MAX_BODY_BYTES:
        raise BadRead(f"The JSON body exceeds the size limit of {MAX_BODY_BYTES >> 20} MB.")
    text = body.decode(json.detect_encoding(body), "replace")
    if body.count(b",") > _MAX_VALUE_COUNT:
        raise BadRead(f"The JSON body has too many values for the limit of {MAX_SEAT_COUNT:,} seats.")
    text = text.replace(r"\\", r"\u005c")  # so that every remaining \u starts an escape sequence
    text = _LONE_SURROGATE_PATTERN.sub("\ufffd", text)
    try:
        return msgspec.json.decode(text, type=schema, strict=False)
    except (msgspec.ValidationError, RecursionError) as error:
        reason = plain_text(str(error), _MAX_REASON_LENGTH)
        raise BadRead(f"The JSON body is not the swarm's data: {reason}.") from error
    except msgspec.DecodeError as error:
        if not text.strip():
            raise BadRead("The content is empty.") from error
        if text.lstrip().startswith("<"):
            raise BadRead("The content is a web page, not the swarm's data.") from error
        reason = plain_text(str(error).removeprefix("JSON is malformed: "), _MAX_REASON_LENGTH)
        raise BadRead(f"The content is not valid JSON: {reason}.") from error


def decode_or_none(raw: Raw | bytes, schema: Any) -> Any:
    """Decode one part of a body as `schema`, or return None if it does not match."""
    try:
        return msgspec.json.decode(raw, type=schema, strict=False)
    except ValueError, RecursionError:
        return None


def parse_timestamp(value: _Timestamp) -> int | None:
    """Convert epoch milliseconds, epoch seconds or ISO 8601 to epoch milliseconds; None if invalid."""
    try:
        if isinstance(value, str) and not value.isdecimal():
            date_time = datetime.fromisoformat(value)
            if not date_time.tzinfo:
                date_time = date_time.replace(tzinfo=UTC)
            value = (date_time - EPOCH) // MILLISECOND
        elif _MIN_EPOCH_SECONDS <= float(value) < _MAX_EPOCH_SECONDS:
            value = float(value) * 1000
        return int(value) if 0 <= int(value) < _MAX_TIMESTAMP_MS else None
    except ValueError, OverflowError:
        return None


def parse_seat(key: str, raw: Raw) -> Agent | None:
    """Return None for an invalid seat. The presence is "working" or a placeholder for RosterParser."""
    seat: _Seat | None = decode_or_none(raw, _Seat)
    if seat is None:
        return None
    token_id = decode_or_none(key.encode(), TokenId) if seat.token_id is None else seat.token_id
    last_active_ms = parse_timestamp(seat.last) if seat.last else None
    if token_id is None or (seat.last and last_active_ms is None):
        return None
    counts = (seat.attempts, seat.accepted, seat.rejected, seat.failed, seat.pending, seat.queued)
    stats = Stats(*counts)
    agent_id = _parse_agent_id(seat.agent_id)
    return Agent(token_id, agent_id, "working" if seat.working else "dormant", stats, last_active_ms)


def _parse_agent_id(value: object) -> str | None:
    match = re.fullmatch(r"\s*([0-9]{1,20})(?:\.0)?\s*", str(value))
    return match[1] if match else None


def parse_event(raw: Raw) -> Event | None:
    event: _Event | None = decode_or_none(raw, _Event)
    if event is None or (timestamp_ms := parse_timestamp(event.at)) is None:
        return None
    return Event(
        kind=plain_text(event.kind.lower(), _MAX_KIND_LENGTH),
        at=timestamp_ms,
        token_id=event.token_id,
        job_id=_sanitize_value(event.job_id, MAX_IDENTIFIER_LENGTH),
        role=_sanitize_value(event.role, MAX_IDENTIFIER_LENGTH),
        step=_sanitize_value(event.step, MAX_IDENTIFIER_LENGTH),
        state=_sanitize_value(event.state and str(event.state).lower(), MAX_IDENTIFIER_LENGTH),
        objective=_sanitize_value(event.objective, _MAX_DESCRIPTION_LENGTH),
        reason=_sanitize_value(event.reason or event.failure, _MAX_DESCRIPTION_LENGTH),
    )


def _sanitize_value(value: object, max_length: int) -> str | None:
    return (plain_text(str(value), max_length) or None) if isinstance(value, str | int) else None


def parse_snapshot_time(snapshot: Snapshot) -> int:
    timestamp_ms = parse_timestamp(snapshot.at)
    if timestamp_ms is None:
        raise BadRead("The snapshot's `at` is not a timestamp.")
    return timestamp_ms


def parse_vitals(snapshot: Snapshot) -> Vitals:
    """Raises BadRead if the snapshot's `health` indicates an outage."""
    health = decode_or_none(snapshot.health, dict[str, Raw]) or {}
    totals = {
        field: decode_or_none(health.get(key, RAW_NULL), Count)
        for field, key in _HEALTH_KEYS_BY_FIELD.items()
    }
    vitals = Vitals(**totals)
    if decode_or_none(health.get("reachable", RAW_NULL), bool) is False:
        raise BadRead("The service reports that the swarm is unreachable.")
    if vitals.online == 0:
        raise BadRead("The service reports that no agent is online, which indicates an outage.")
    return vitals


def parse_owners(snapshot: Snapshot) -> dict[int, str]:
    """Return lowercase wallet addresses by token ID. They must not be stored or added to a roster."""
    owners = (decode_or_none(snapshot.owners, list) or ())[:MAX_SEAT_COUNT]
    return {token_id: owner.lower() for token_id, owner in enumerate(owners) if isinstance(owner, str)}


def encode_json(value: object) -> Raw:
    return Raw(msgspec.json.encode(value))


def encode_seat(agent: Agent) -> Raw:
    last_active = None if agent.last_active is None else iso_time(agent.last_active)
    counts = msgspec.structs.asdict(agent.stats)
    seat = _Seat(agent.token_id, agent.agent_id, **counts, last=last_active, working=agent.working_now)
    return encode_json(seat)


def encode_event(event: Event) -> Raw:
    fields = msgspec.structs.asdict(event) | {"at": iso_time(event.at)}
    return encode_json(
        {name.replace("_id", "Id"): value for name, value in fields.items() if value is not None}
    )


def encode_vitals(vitals: Vitals) -> Raw:
    return encode_json({key: getattr(vitals, field) for field, key in _HEALTH_KEYS_BY_FIELD.items()})
