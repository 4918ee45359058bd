"""The input of a person who steers the first body of a match, and the difficulty of the opponents."""

from typing import Literal, NamedTuple

type DifficultyName = Literal["easy", "normal", "hard"]

STEERED_INDEX = 0
_BOOST_BUFFER_SECONDS = 0.25  # a boost requested this long before it is charged still fires


class Difficulty(NamedTuple):
    opponent_speed_factor: float
    opponents_boost: bool


DIFFICULTIES: frozendict[DifficultyName, Difficulty] = frozendict(
    {
        "easy": Difficulty(0.72, opponents_boost=False),
        "normal": Difficulty(0.81, opponents_boost=True),
        "hard": Difficulty(0.93, opponents_boost=True),
    }
)


class PlayerInput:
    def __init__(self, difficulty_name: DifficultyName = "normal") -> None:
        self.difficulty = DIFFICULTIES[difficulty_name]
        self.heading = 0j  # its length, at most 1, is the fraction of full speed
        self._boost_expiry_time = -1.0

    def set_heading(self, heading: complex) -> None:
        self.heading = heading / max(1.0, abs(heading))

    def request_boost(self, time: float) -> None:
        self._boost_expiry_time = time + _BOOST_BUFFER_SECONDS

    def is_boost_requested(self, time: float) -> bool:
        return time < self._boost_expiry_time
