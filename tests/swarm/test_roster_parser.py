"""The incremental parser against a new parser for each snapshot."""

import json

from hypothesis import given
from hypothesis import strategies as st

from synapse2d.swarm import iso_time, parse_roster, wire_format
from synapse2d.swarm.roster_parser import RosterParser
from synapse2d.swarm.text import DAY_MS, HOUR_MS
from tests.loopback import AT, seat, snapshot

token_ids = st.integers(0, 4)
offsets_ms = st.sampled_from([0, 1, HOUR_MS, HOUR_MS + 1, 7 * DAY_MS, 7 * DAY_MS + 1])
seat_states = st.dictionaries(token_ids, st.tuples(st.booleans(), st.sampled_from([0, HOUR_MS])), min_size=1)


@given(st.lists(st.tuples(offsets_ms, st.none() | seat_states, st.frozensets(token_ids)), max_size=8))
def test_incremental_parse_equals_a_full_parse(polls):
    parser, seats = RosterParser(), [seat(0)]
    for offset_ms, states, connected in polls:
        if states:
            seats = [
                seat(token_id, working=is_working, last=iso_time(AT - age_ms))
                for token_id, (is_working, age_ms) in states.items()
            ]
        body = json.dumps(snapshot(seats, at=AT + offset_ms)).encode()
        roster = parser.parse(wire_format.decode_body(body, wire_format.Snapshot), connected)
        assert roster == parse_roster(body, connected)
        assert list(roster.agents) == sorted(roster.agents)
