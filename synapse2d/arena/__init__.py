"""The eat-or-be-eaten game of the arcade cabinets: its rules, and the deciders that control its players."""

from synapse2d.arena.errors import ArenaError
from synapse2d.arena.match import DEFAULT_MATCH_SECONDS, STEP_SECONDS, Match, MatchEvent
from synapse2d.arena.match_runner import MatchRunner
from synapse2d.arena.observation import DANGER_RADIUS, SIGHT_RADIUS, Scene, Sighting
from synapse2d.arena.player_input import DIFFICULTIES, STEERED_INDEX, DifficultyName, PlayerInput
from synapse2d.arena.player_selection import (
    DEFAULT_PLAYER_COUNT,
    MAX_PLAYER_COUNT,
    MIN_PLAYER_COUNT,
    select_players,
)
from synapse2d.arena.policy import (
    DECISION_INTERVAL_SECONDS,
    THRESHOLDS,
    CodeDecider,
    Decider,
    Decision,
    choose_action,
    decide_greedily,
)
from synapse2d.arena.service_client import API_KEY_VARIABLE
from synapse2d.arena.service_decider import create_decider

__all__ = [
    "API_KEY_VARIABLE",
    "DANGER_RADIUS",
    "DECISION_INTERVAL_SECONDS",
    "DEFAULT_MATCH_SECONDS",
    "DEFAULT_PLAYER_COUNT",
    "DIFFICULTIES",
    "MAX_PLAYER_COUNT",
    "MIN_PLAYER_COUNT",
    "SIGHT_RADIUS",
    "STEERED_INDEX",
    "STEP_SECONDS",
    "THRESHOLDS",
    "ArenaError",
    "CodeDecider",
    "Decider",
    "Decision",
    "DifficultyName",
    "Match",
    "MatchEvent",
    "MatchRunner",
    "PlayerInput",
    "Scene",
    "Sighting",
    "choose_action",
    "create_decider",
    "decide_greedily",
    "select_players",
]
