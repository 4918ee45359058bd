"""Lookups and rankings on a roster."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synapse2d.swarm.errors import UnknownAgent
from synapse2d.swarm.model import Agent, Roster
from synapse2d.swarm.text import plain_text

_ID_PATTERN = re.compile(r"(?P<seat_prefix>seat\s*:?)?\s*#?\s*(?P<digits>\d{0,20})")
_MAX_QUERY_LENGTH = 40


class TypedId(NamedTuple):
    by_seat: bool
    digits: str  # empty if the text is only a prefix: "#" or "seat:"


def folded(text: str) -> str:
    """Normalize `text` for comparison: NFKC, stripped and case-folded."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def read_id(text: str) -> TypedId | None:
    """Parse `text` as a complete or partial ID. Return None if it is neither."""
    match = _ID_PATTERN.fullmatch(folded(text))
    return match and TypedId(bool(match["seat_prefix"]), match["digits"])


def find_agent(roster: Roster, text: str, nicknames: Mapping[int, str] | None = None) -> Agent:
    """Return the agent that `text` identifies: `50953`, `#50953`, `seat:1` or one of `nicknames`.

    A number without the seat prefix is tried as an agentId, then as a tokenId. Raises UnknownAgent.
    """
    query = plain_text(text, _MAX_QUERY_LENGTH)
    for token_id, nickname in (nicknames or {}).items():
        if folded(nickname) == folded(text):
            query = f"seat:{token_id}"
            break
    typed_id = read_id(query)
    if not typed_id or not typed_id.digits:
        expected = "an ID" if nicknames is None else "an ID, or the nickname of one of your agents"
        raise UnknownAgent(f"{query!r} is not {expected}. An ID is written 50953, #50953 or seat:1.")
    number = int(typed_id.digits)
    if not typed_id.by_seat:
        for agent in roster.agents.values():  # if seats share an agentId, the lowest tokenId matches
            if agent.agent_id and int(agent.agent_id) == number:
                return agent
    if number in roster.agents:
        return roster.agents[number]
    raise UnknownAgent(f"There is no agent {query} among the swarm's {len(roster.agents):,}.")


def ranking(roster: Roster) -> list[Agent]:
    """Return the agents sorted by accepted steps, descending, then by token ID."""
    return sorted(roster.agents.values(), key=lambda agent: -(agent.stats.accepted or 0))


def rank(roster: Roster, token_id: int) -> int | None:
    """Return the 1-based rank of `token_id` by accepted steps, or None if unknown. Equal counts tie."""
    accepted_count = roster.agents[token_id].stats.accepted
    if accepted_count is None:
        return None
    return 1 + sum((agent.stats.accepted or 0) > accepted_count for agent in roster.agents.values())


def co_workers(roster: Roster, token_id: int) -> tuple[Agent, ...]:
    """Return the other agents that have a step in the latest job of `token_id`."""
    work = roster.agents[token_id].latest_work
    if not work or not work.job_id:
        return ()
    event_token_ids = {event.token_id for event in roster.events if event.job_id == work.job_id}
    return tuple(
        agent
        for other_id, agent in roster.agents.items()
        if other_id != token_id
        and (other_id in event_token_ids or (agent.latest_work and agent.latest_work.job_id == work.job_id))
    )


def find_token_ids(roster: Roster, typed_ids: Iterable[str], nicknames: Mapping[int, str]) -> list[int]:
    """Apply `find_agent` to each of `typed_ids`, and return the distinct token IDs in that order."""
    return list(dict.fromkeys(find_agent(roster, typed_id, nicknames).token_id for typed_id in typed_ids))
