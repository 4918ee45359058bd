import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.monitoring.agent_search import filter_agents, search_agents
from synapse2d.swarm import Agent, Roster, Stats

AGENT_IDS = {0: "50950", 1: "50953", 2: "150953", 12: None, 509: "60000"}
ROSTER = Roster(
    0,
    {
        token_id: Agent(token_id, agent_id, "working" if token_id == 2 else "idle", Stats(accepted=token_id))
        for token_id, agent_id in AGENT_IDS.items()
    },
)


@pytest.mark.parametrize(
    ("query", "expected_token_ids"),
    [
        ("50953", [1, 2]),
        (" #50953\n", [1, 2]),
        ("５０９５３", [1, 2]),
        ("Seat: 1", [1, 12]),
        ("seat:0", [0, 509]),
        ("509", [509, 0, 1, 2]),
        ("ada", [12, 0]),
        ("https://explorer.imd.fun/agents/12", [12]),
        ("nobody", []),
    ],
)
def test_exact_match_is_first(query, expected_token_ids):
    results = search_agents(ROSTER, {0: "Nevada", 12: "Ada", 99: "ada 2"}, query)
    assert [agent.token_id for agent in results] == expected_token_ids


@pytest.mark.parametrize("query", ["509", "50950", "#5095", "seat:0"])
def test_agent_that_matches_in_several_ways_is_listed_once(query):
    results = search_agents(ROSTER, {0: "Agent 50950", 509: "Unit 509"}, query)
    assert results
    assert len(results) == len({agent.token_id for agent in results})


@given(st.text())
def test_any_query_gives_distinct_agents(query):
    results = search_agents(ROSTER, {0: "Nevada"}, query)
    assert len(results) == len({agent.token_id for agent in results})


@pytest.mark.parametrize(
    ("filter_name", "expected_token_ids"),
    [("working", [2]), ("top", [509]), ("new", [2, 509, 1, 0, 12]), ("pinned", [12, 1])],
)
def test_filter_returns_matching_agents_in_order(filter_name, expected_token_ids):
    assert [agent.token_id for agent in filter_agents(ROSTER, filter_name, [12, 99, 1])] == expected_token_ids
