"""Periodic camera controllers for recordings. Each has `update(dt)`, like `Director`."""

import cmath
import math
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.session.cinematics.director import GAZE_HOLD_SECONDS, MAX_HOLD_SECONDS, MIN_HOLD_SECONDS
from synapse2d.session.cinematics.shot_selection import ShotSelector
from synapse2d.session.cinematics.shots import (
    DRIFT_PIXELS_PER_SECOND,
    Shot,
    compute_transition_seconds,
    interpolate_shots,
    set_gazing_agent,
)
from synapse2d.session.game_session import GameSession

_CLOCK_OFFSET_SECONDS = 1e-4  # keeps cue times off frame times, where rounding would decide their order

_DRIFT_SPEED_FACTOR = 1.3
_DRIFT_ASPECT_RATIO = 0.55  # the ellipse's height over its width, on the screen
_MAX_DRIFT_RADIUS_FRACTION = 0.3  # of the viewport's shorter side
_MAX_GAZE_DRIFT_RADIUS_FRACTION = 0.05

_GAZE_START_SECONDS = 1.0  # after the start of the loop
_GAZE_END_SECONDS = 2.6  # before the end of the loop
_MIN_GAZE_CYCLE_SECONDS = 10.0  # in a shorter loop the gaze is continuous

MIN_TOUR_SECONDS = 20.0
_MAX_HOLD_TRIM_FRACTION = 0.45  # the most that the holds may shrink to fit the period
_SHOT_CYCLE_LENGTH = 4
_GAZE_SHOT_INDEX = 1  # within each cycle
_PINNED_SHOT_INDEX = 3
_TREE_SHOT_INDEX = 2  # in the first cycle only, if the period allows it
_MIN_SPARE_SECONDS_FOR_PINNED_SHOT = 80
_MIN_SPARE_SECONDS_FOR_ANY_ROOM = 60  # with less, the quickest of several sampled rooms is used
_ROOM_CANDIDATE_COUNT = 4
_FALLBACK_ZOOM_FACTOR = 0.75


class _PeriodicClock:
    def __init__(self, period_seconds: float) -> None:
        self.period_seconds = period_seconds
        self._time = _CLOCK_OFFSET_SECONDS

    def advance(self, dt: float) -> float:
        """Return the new time, wrapped to the period."""
        self._time = (self._time + dt) % self.period_seconds
        return self._time


class DriftController:
    """Moves the camera along an ellipse centered on its initial pose, or through it if `starts_at_pose`."""

    def __init__(self, session: GameSession, period_seconds: float, *, starts_at_pose: bool = False) -> None:
        camera = session.camera
        self._camera = camera
        self._clock = _PeriodicClock(period_seconds)
        self._center = camera.pose
        has_gaze = session.selection.selected_token_id is not None
        max_fraction = _MAX_GAZE_DRIFT_RADIUS_FRACTION if has_gaze else _MAX_DRIFT_RADIUS_FRACTION
        radius_pixels = _DRIFT_SPEED_FACTOR * DRIFT_PIXELS_PER_SECOND * period_seconds / math.tau
        self._radius = min(radius_pixels, max_fraction * min(camera.width, camera.height)) / camera.scale
        self._center_offset = -self._radius if starts_at_pose else 0.0

    def update(self, dt: float) -> None:
        offset = cmath.rect(self._radius, math.tau * self._clock.advance(dt) / self._clock.period_seconds)
        offset += self._center_offset
        x, y, scale = self._center
        self._camera.jump_to(x + offset.imag, y + _DRIFT_ASPECT_RATIO * offset.real / GROUND_SCALE, scale)


class GazeCycleController:
    """Starts and ends one agent's gaze once per period. `starts_in_gaze` shifts that by half a period."""

    def __init__(
        self, session: GameSession, token_id: int, period_seconds: float, *, starts_in_gaze: bool = False
    ) -> None:
        self._session = session
        self._token_id = token_id
        self._clock = _PeriodicClock(period_seconds)
        if starts_in_gaze:
            self._clock.advance(period_seconds / 2)

    def update(self, dt: float) -> None:
        time = self._clock.advance(dt)
        period_seconds = self._clock.period_seconds
        is_continuous = period_seconds < _MIN_GAZE_CYCLE_SECONDS
        is_gazing = is_continuous or _GAZE_START_SECONDS <= time < period_seconds - _GAZE_END_SECONDS
        set_gazing_agent(self._session, self._token_id if is_gazing else None)


class TourController:
    """Plays a precomputed sequence of shots that starts and ends in the middle of the initial shot."""

    def __init__(
        self,
        session: GameSession,
        period_seconds: float,
        stationary_token_ids: Collection[int],
        *,
        seed: int = 0,
        zoom: float = 1.0,
    ) -> None:
        self._session = session
        self._clock = _PeriodicClock(period_seconds)
        planner = _TourPlanner(
            session, period_seconds, stationary_token_ids, ShotSelector(session, seed, zoom)
        )
        self.shots = _fit_to_period(planner.plan_shots(), period_seconds)

    def update(self, dt: float) -> None:
        session = self._session
        time = self._clock.advance(dt)
        index = next(index for index, shot in enumerate(self.shots) if time < shot.end_time)
        set_gazing_agent(session, self.shots[index].get_gazing_token_id(time))
        session.camera.jump_to(*interpolate_shots(session, self.shots[index - 1], self.shots[index], time))


class _TourPlanner:
    """Appends shots greedily until the tour's duration is close to the period."""

    def __init__(
        self,
        session: GameSession,
        period_seconds: float,
        stationary_token_ids: Collection[int],
        selector: ShotSelector,
    ) -> None:
        self._session = session
        self._period_seconds = period_seconds
        self._selector = selector
        self._stationary_token_ids = stationary_token_ids
        self._unvisited_pins = [
            token_id for token_id in stationary_token_ids if token_id in session.pinned_token_ids
        ]
        selected_token_id = session.selection.selected_token_id
        has_gaze = selected_token_id is not None
        self._initial_shot = Shot(
            session.camera.pose,
            selected_token_id,
            has_gaze,
            drift_heading=None if has_gaze else selector.sample_drift_heading(),
            start_time=-MIN_HOLD_SECONDS / 2,
            end_time=MIN_HOLD_SECONDS / 2,
        )
        self._shots = [self._initial_shot]

    def plan_shots(self) -> list[Shot]:
        shots = self._shots
        while True:
            spare_seconds = self._period_seconds - self._get_tour_seconds(shots[-1])
            gaze_shot = self._select_gaze_shot(spare_seconds)
            hold_seconds = self._selector.numpy_rng.uniform(MIN_HOLD_SECONDS, MAX_HOLD_SECONDS)
            room_shot = self._select_room_shot(spare_seconds, hold_seconds)
            candidates = [*self._list_gaze_variants(gaze_shot), room_shot]
            if len(shots) == _TREE_SHOT_INDEX:
                candidates.insert(
                    0, self._schedule_shot(shots[-1], self._selector.make_tree_shot(), hold_seconds)
                )
            shot = next(filter(self._fits_period, candidates), None)
            if len(shots) > 1 and (not shot or self._get_overrun_seconds(shot) > spare_seconds / 2):
                return [*shots, self._schedule_shot(shots[-1], self._initial_shot, MIN_HOLD_SECONDS)]
            shots.append(shot or self._make_fallback_shot(hold_seconds))

    def _select_gaze_shot(self, spare_seconds: float) -> Shot | None:
        pose = self._shots[-1].pose
        cycle_index = len(self._shots) % _SHOT_CYCLE_LENGTH
        has_time_for_pin = spare_seconds > _MIN_SPARE_SECONDS_FOR_PINNED_SHOT
        if cycle_index == _PINNED_SHOT_INDEX and self._unvisited_pins and has_time_for_pin:
            return self._selector.select_gaze_shot(pose, [self._unvisited_pins.pop()])
        if cycle_index == _GAZE_SHOT_INDEX and not self._initial_shot.has_gaze:
            return self._selector.select_gaze_shot(pose, self._stationary_token_ids)
        return None

    def _list_gaze_variants(self, gaze_shot: Shot | None) -> list[Shot]:
        """Return the close-up, then a wider shot of the same agent, which has shorter transitions."""
        if gaze_shot is None or gaze_shot.token_id is None:
            return []
        wide_shot = replace(self._selector.make_agent_shot(gaze_shot.token_id) or gaze_shot, has_gaze=True)
        return [
            self._schedule_shot(self._shots[-1], shot, GAZE_HOLD_SECONDS) for shot in (gaze_shot, wide_shot)
        ]

    def _select_room_shot(self, spare_seconds: float, hold_seconds: float) -> Shot:
        previous = self._shots[-1]
        candidate_count = 1 if spare_seconds > _MIN_SPARE_SECONDS_FOR_ANY_ROOM else _ROOM_CANDIDATE_COUNT
        candidates = [
            self._schedule_shot(previous, self._selector.select_room_shot(previous.pose), hold_seconds)
            for _ in range(candidate_count)
        ]
        return min(candidates, key=self._get_tour_seconds)

    def _make_fallback_shot(self, hold_seconds: float) -> Shot:
        pose = self._initial_shot.pose
        shot = Shot(pose._replace(scale=pose.scale * _FALLBACK_ZOOM_FACTOR))
        return self._schedule_shot(self._shots[-1], shot, hold_seconds)

    def _schedule_shot(self, previous: Shot, shot: Shot, hold_seconds: float) -> Shot:
        start_time = previous.end_time + compute_transition_seconds(self._session, previous.pose, shot.pose)
        return replace(shot, start_time=start_time, end_time=start_time + hold_seconds)

    def _get_tour_seconds(self, last_shot: Shot) -> float:
        """Return the tour's duration if the camera returns to the initial shot after `last_shot`."""
        return self._schedule_shot(last_shot, self._initial_shot, MIN_HOLD_SECONDS / 2).end_time

    def _get_overrun_seconds(self, last_shot: Shot) -> float:
        return self._get_tour_seconds(last_shot) - self._period_seconds

    def _fits_period(self, last_shot: Shot) -> bool:
        hold_seconds = sum(shot.duration_seconds for shot in (*self._shots, last_shot))
        return self._get_overrun_seconds(last_shot) <= _MAX_HOLD_TRIM_FRACTION * hold_seconds


def _fit_to_period(shots: list[Shot], period_seconds: float) -> list[Shot]:
    """Rescale the times of `shots`. A transition is never shortened, so the holds absorb any overrun."""
    transition_durations = [shot.start_time - previous.end_time for previous, shot in pairwise(shots)]
    transition_seconds = sum(transition_durations)
    hold_seconds = sum(shot.duration_seconds for shot in shots[1:])
    transition_factor = max(1.0, period_seconds / (transition_seconds + hold_seconds))
    hold_factor = (period_seconds - transition_factor * transition_seconds) / hold_seconds
    first = shots[0]
    fitted_shots = [
        replace(first, start_time=first.start_time * hold_factor, end_time=first.end_time * hold_factor)
    ]
    for shot, transition_duration in zip(shots[1:], transition_durations, strict=True):
        start_time = fitted_shots[-1].end_time + transition_factor * transition_duration
        end_time = start_time + hold_factor * shot.duration_seconds
        fitted_shots.append(replace(shot, start_time=start_time, end_time=end_time))
    return fitted_shots
