from synapse2d.swarm import Agent, Change, Event, Roster, Update
from synapse2d.ui.ticker_state import ENTRY_INTERVAL_SECONDS, TickerState

AGENTS = {token_id: Agent(token_id, str(500 + token_id), "idle") for token_id in range(5)}


def list_token_ids(ticker):
    return [entry.change.token_id for entry in ticker.entries]


def test_ticker_keeps_three_newest_entries():
    ticker = TickerState(Roster(0, AGENTS))
    changes = tuple(Change("accepted", index, delay=index * ENTRY_INTERVAL_SECONDS) for index in AGENTS)
    ticker.apply_update(Update(Roster(1, AGENTS), changes), 0)
    for change in changes:
        ticker.advance(change.delay, (), is_frozen=False)
    assert list_token_ids(ticker) == [4, 3, 2]


def test_frozen_ticker_keeps_its_entries():
    event = Event("node", 0, 3, "job", "implement", "implement_site", "accepted")
    ticker = TickerState(Roster(0, AGENTS, events=(event,)))
    ticker.apply_update(Update(Roster(1, AGENTS), (Change("failed", 4),)), 0)
    ticker.advance(1, (), is_frozen=True)
    assert list_token_ids(ticker) == [3]
