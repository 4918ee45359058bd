"""Agent search by text, and agent filters."""

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from synapse2d.swarm import Agent, Roster, UnknownAgent, find_agent, folded, ranking, read_id

_EXPLORER_URL_PATTERN = re.compile(r"^https?://\S+/agents/(\d+)\S*$")
_NEW_AGENT_COUNT = 50
_TOP_RANK_DIVISOR = 10  # the "top" filter keeps the first decile


class AgentFilter(NamedTuple):
    label: str  # on the filter's button
    heading: str  # above its results


PINNED_FILTER = "pinned"
FILTERS = frozendict(
    {
        "working": AgentFilter("Working", "Working now"),
        "top": AgentFilter("Top", "Top accepted: the first tenth"),
        "new": AgentFilter("New", "Recently joined: the newest IDs"),
        PINNED_FILTER: AgentFilter("Mine", "My agents"),
    }
)


def search_agents(roster: Roster, nicknames: Mapping[int, str], query: str) -> list[Agent]:
    """Return the exact match, then nickname matches, then ID matches; prefixes precede other substrings."""
    query = _EXPLORER_URL_PATTERN.sub(r"seat:\1", folded(query))
    names = {token_id: folded(name) for token_id, name in nicknames.items() if token_id in roster.agents}
    matches = []
    with suppress(UnknownAgent):
        matches.append(find_agent(roster, query, names).token_id)
    nickname_matches = (token_id for token_id, name in names.items() if query in name)
    matches += sorted(nickname_matches, key=lambda token_id: names[token_id].index(query))
    if typed_id := read_id(query):
        by_seat, digits = typed_id
        id_texts = {
            token_id: str(token_id) if by_seat else agent.agent_id or ""
            for token_id, agent in roster.agents.items()
        }
        matches += [token_id for token_id, id_text in id_texts.items() if id_text.startswith(digits)]
        matches += [token_id for token_id, id_text in id_texts.items() if digits in id_text]
    return [roster.agents[token_id] for token_id in dict.fromkeys(matches)]


def filter_agents(roster: Roster, filter_name: str, pinned_token_ids: Collection[int]) -> list[Agent]:
    """`filter_name` is a key of FILTERS."""
    agents = roster.agents
    match filter_name:
        case "working":
            return [agent for agent in agents.values() if agent.working_now]
        case "top":
            top_count = math.ceil(len(agents) / _TOP_RANK_DIVISOR)
            return [agent for agent in ranking(roster)[:top_count] if agent.stats.accepted]
        case "new":  # the API has no join date, but the registry assigns agent IDs in ascending order
            return sorted(agents.values(), key=lambda agent: -int(agent.agent_id or 0))[:_NEW_AGENT_COUNT]
        case _:
            return [agents[token_id] for token_id in pinned_token_ids if token_id in agents]
