"""Chooses the chimes of a played arena match."""

from collections.abc import Callable

from synapse2d.arena import STEERED_INDEX, MatchRunner

_MIN_FOOD_INTERVAL_SECONDS = 0.12


class ArenaSounds:
    """One per match. Only what happens to the steered body makes a sound."""

    def __init__(self, runner: MatchRunner, play_chime: Callable[[str], None]) -> None:
        self._runner = runner
        self._play_chime = play_chime
        self._countdown_number = -1
        self._event_count = 0
        self._score = 0
        self._food_time = -1.0
        self._was_boosting = False
        self._was_over = False

    def update(self) -> None:
        runner, match = self._runner, self._runner.match
        if runner.countdown_number != self._countdown_number:
            self._countdown_number = runner.countdown_number
            self._play_chime("arena_countdown" if runner.countdown_number else "arena_start")
        event_points = 0
        for event in match.events[self._event_count :]:
            if event.victim_index == STEERED_INDEX:
                self._play_chime("arena_eaten")
            elif event.body_index == STEERED_INDEX and event.points:
                event_points += event.points
                self._play_chime("arena_catch" if event.kind == "catch" else "arena_fire")
        self._event_count = len(match.events)
        score = int(match.score[STEERED_INDEX])
        if score - self._score > event_points and match.time - self._food_time > _MIN_FOOD_INTERVAL_SECONDS:
            self._food_time = match.time
            self._play_chime("arena_food")
        self._score = score
        is_boosting = bool(match.is_boosting[STEERED_INDEX])
        if is_boosting and not self._was_boosting:
            self._play_chime("arena_boost")
        self._was_boosting = is_boosting
        if match.over and not self._was_over:
            self._play_chime("arena_win" if match.standings()[0] == STEERED_INDEX else "arena_end")
        self._was_over = match.over
