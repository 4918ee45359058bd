"""Decides which stored pins refer to the agents of a source."""

from collections.abc import Iterable

from synapse2d.storage.pin_repository import Pin, SwarmName
from synapse2d.swarm import Agent, Origin
from synapse2d.swarm.model import API_URL


def get_swarm_name(origin: Origin) -> SwarmName:
    return "demo" if origin.kind == "demo" else "real"


def match_pins(pins: Iterable[Pin], origin: Origin) -> dict[int, Pin]:
    """Return by token ID the `pins` whose seat does not have a different agent in `origin`."""
    swarm = get_swarm_name(origin)
    matches: dict[int, Pin] = {}
    for pin in pins:
        if pin.swarm == swarm and _is_match(pin, origin) and (pin.agent_id or pin.token_id not in matches):
            matches[pin.token_id] = pin
    return matches


def _is_match(pin: Pin, origin: Origin) -> bool:
    agent = origin.agents.get(pin.token_id)
    if agent is None:
        return True
    if pin.agent_id and agent.agent_id:
        return pin.agent_id == agent.agent_id
    if origin.source == pin.source or pin.swarm == "demo":
        return True
    return not pin.agent_id and (origin.source == API_URL or _has_consistent_counter(pin, agent))


def _has_consistent_counter(pin: Pin, agent: Agent) -> bool:
    """Return False if `agent` has worked since the baseline of `pin`, but has fewer accepted steps."""
    mark = pin.baselines.get(pin.source, {}).get("accepted")
    if mark is None or agent.stats.accepted is None or agent.last_active is None:
        return True
    return agent.last_active <= mark.seen_at_ms or agent.stats.accepted >= mark.value
