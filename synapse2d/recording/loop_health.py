"""Puts the seats that have a health problem into their poses before a loop is planned."""

import time
from collections.abc import Collection, Mapping

from synapse2d.life import World
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.swarm import Feed
from synapse2d.swarm.report_model import Health

_REPORT_TIMEOUT_SECONDS = 8.0  # for all the seats together
_REPORT_POLL_INTERVAL_SECONDS = 0.05
_POSE_TIMEOUT_SECONDS = 90.0  # of game time


def fetch_problems(feed: Feed, token_ids: Collection[int]) -> dict[int, Health]:
    """Return the problems of `token_ids`. A seat whose report misses the timeout is omitted."""
    token_ids = sorted(token_id for token_id in token_ids if token_id in feed.roster.agents)
    reports = feed.reports
    reports.watch_seats(token_ids)
    deadline = time.monotonic() + _REPORT_TIMEOUT_SECONDS * (feed.origin.kind == "live")
    while time.monotonic() < deadline and any(reports.get_report(item).is_pending for item in token_ids):
        time.sleep(_REPORT_POLL_INTERVAL_SECONDS)
    items = reports.get_health_worst_first(token_ids).items()
    return {token_id: health for token_id, health in items if health.is_problem}


def advance_to_health_poses(world: World, problems: Mapping[int, Health]) -> None:
    """Step `world` until each seat of `problems` holds its pose. With no problem, it does not step."""
    world.set_health_states({token_id: health.state for token_id, health in problems.items()})
    characters = [world.state.characters[token_id] for token_id in problems]
    for _ in range(seconds_to_ticks(_POSE_TIMEOUT_SECONDS)):
        if all(item.phase == "loop" and item.assignment == item.active_assignment for item in characters):
            return
        world.step()
