"""The capture format: a header line, then one line per poll with the differences from the previous poll."""

from typing import Literal

import msgspec
from msgspec import Raw, Struct

from synapse2d.swarm import wire_format
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import Roster
from synapse2d.swarm.throttle import Throttle

CAPTURE_VERSION = 1
_MAX_HEADER_BYTES = 1000


class CaptureHeader(Struct):
    format: Literal["synapse2d-capture"]
    version: int
    demo: bool = False  # a captured demo keeps its DEMO label when replayed


class PollRecord(Struct, omit_defaults=True):
    """One line of a capture. The field names are the JSON keys."""

    at: int
    health: Raw
    seats: dict[str, Raw] = {}
    gone: list[int] = []
    connected: list[int] = []
    disconnected: list[int] = []
    events: list[Raw] = []  # each is an event, or its index in the previous poll


class Recorder:
    """Encodes successive rosters as a capture. A roster contains no wallet address, so none is written."""

    def __init__(self, *, demo: bool = False, throttle: Throttle = iter) -> None:
        header = CaptureHeader("synapse2d-capture", CAPTURE_VERSION, demo)
        self._pending_header = msgspec.json.encode(header) + b"\n"
        self._throttle = throttle
        self._previous_roster = Roster(0, {})

    def encode(self, roster: Roster) -> bytes:
        """Return the bytes to append for `roster`. The first call also returns the header line."""
        previous = self._previous_roster
        previously_connected = _get_connected_token_ids(previous)
        connected = _get_connected_token_ids(roster)
        event_indices = {event: wire_format.encode_json(index) for index, event in enumerate(previous.events)}
        record = PollRecord(
            at=roster.at,
            health=wire_format.encode_vitals(roster.vitals),
            seats=self._encode_changed_seats(roster),
            gone=sorted(previous.agents.keys() - roster.agents.keys()),
            connected=sorted(connected - previously_connected),
            disconnected=sorted(previously_connected - connected),
            events=[event_indices.get(event) or wire_format.encode_event(event) for event in roster.events],
        )
        encoded = self._pending_header + msgspec.json.encode(record) + b"\n"
        self._pending_header = b""
        self._previous_roster = roster
        return encoded

    def _encode_changed_seats(self, roster: Roster) -> dict[str, Raw]:
        previous_agents = self._previous_roster.agents
        seats = {}
        for token_id, agent in self._throttle(roster.agents.items()):
            previous_agent = previous_agents.get(token_id)
            if agent is not previous_agent:
                seat = wire_format.encode_seat(agent)
                if previous_agent is None or seat != wire_format.encode_seat(previous_agent):
                    seats[str(token_id)] = seat
        return seats


def _get_connected_token_ids(roster: Roster) -> set[int]:
    return {token_id for token_id, agent in roster.agents.items() if agent.connected}


def parse_header(file_prefix: bytes) -> CaptureHeader | None:
    """Return the header on the first line of `file_prefix`, or None if the file is not a capture."""
    first_line, _, _ = file_prefix[:_MAX_HEADER_BYTES].partition(b"\n")
    try:
        return wire_format.decode_body(first_line, CaptureHeader)
    except BadRead:
        return None
