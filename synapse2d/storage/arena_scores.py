"""The player's best arena scores."""

import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from synapse2d.errors import Synapse2dError
from synapse2d.storage.database import open_database, open_existing_database
from synapse2d.storage.profile import Profile

_COLUMNS = "swarm, difficulty, player_count, seconds, score"
_UPSERT = f"""INSERT INTO arena_scores ({_COLUMNS}, played_at) VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET score = max(score, excluded.score), played_at = excluded.played_at"""


class ScoreCategory(NamedTuple):
    """Scores are comparable only within one category."""

    swarm: str
    difficulty: str
    player_count: int
    seconds: float


class ArenaScores:
    """Writes go through the profile's worker thread, which reports a failure as a warning."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._best_scores: dict[ScoreCategory, int] = {}
        self.last_difficulty: str | None = None
        profile.flush()  # a score of the previous visit may still be queued
        try:
            self._load_scores(profile.database_path)
        except Synapse2dError as error:
            profile.warnings.append(str(error))

    def get_best_score(self, category: ScoreCategory) -> int | None:
        return self._best_scores.get(category)

    def record_score(self, category: ScoreCategory, score: int) -> None:
        self._best_scores[category] = max(score, self._best_scores.get(category, score))
        self.last_difficulty = category.difficulty
        self._profile.submit_database_write(partial(_write_score, category, score))

    def _load_scores(self, path: Path) -> None:
        with open_existing_database(path) as connection:
            if connection is None:
                return
            for *fields, score in connection.execute(
                f"SELECT {_COLUMNS} FROM arena_scores ORDER BY played_at"
            ):
                category = ScoreCategory(*fields)
                self._best_scores[category] = score
                self.last_difficulty = category.difficulty


def _write_score(category: ScoreCategory, score: int, path: Path) -> None:
    with open_database(path, "write") as connection:
        connection.execute(_UPSERT, (*category, score, time.time_ns() // 1_000_000))
