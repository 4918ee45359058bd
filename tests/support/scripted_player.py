"""A scripted arena player, with a reaction delay."""

from collections import deque

import numpy as np

from synapse2d.arena import STEERED_INDEX, Match, PlayerInput
from synapse2d.arena.rules import CATCH_MASS_RATIO

REACTION_STEPS = 15  # 250 ms
FLEE_GAP = 110
CHASE_GAP = 160
BOOST_GAP = 55


def choose_input(match):
    """Return a heading and whether to boost: flee the nearest threat, else chase near prey, else eat."""
    offsets = match.position - match.position[STEERED_INDEX]
    gaps = np.abs(offsets) - match.radius - match.radius[STEERED_INDEX]
    ratios = match.mass / match.mass[STEERED_INDEX]
    threat_gaps = np.where(match.is_alive & (ratios >= CATCH_MASS_RATIO), gaps, np.inf)
    prey_gaps = np.where(match.is_vulnerable & (ratios * CATCH_MASS_RATIO <= 1), gaps, np.inf)
    if threat_gaps.min() < FLEE_GAP:
        return -offsets[threat_gaps.argmin()], threat_gaps.min() < BOOST_GAP
    if prey_gaps.min() < CHASE_GAP:
        return offsets[prey_gaps.argmin()], prey_gaps.min() < BOOST_GAP
    food_offsets = match.food.position - match.position[STEERED_INDEX]
    costs = np.where(match.food.spawn_time <= match.time, np.abs(food_offsets) / match.food.value, np.inf)
    return food_offsets[costs.argmin()], False


def play_match(difficulty_name, seed, seconds=60, player_count=16):
    """Return the finished match. The script steers toward a delayed position, as a pointer does."""
    player_input = PlayerInput(difficulty_name)
    match = Match(range(player_count), seed=seed, seconds=seconds, player_input=player_input)
    pending = deque()
    while not match.over:
        offset, boosts = choose_input(match)
        pending.append((match.position[STEERED_INDEX] + offset, boosts))
        if len(pending) > REACTION_STEPS:
            target, boosts = pending.popleft()
            player_input.set_heading(complex(target - match.position[STEERED_INDEX]) / 36)
            if boosts:
                player_input.request_boost(match.time)
        match.step()
    return match
