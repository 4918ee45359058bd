"""One match, simulated at a fixed 60 Hz. Each per-body array holds the players first, then the bots."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.arena import rules
from synapse2d.arena.observation import DANGER_RADIUS, Scene
from synapse2d.arena.perception import Perception
from synapse2d.arena.physics import Physics
from synapse2d.arena.player_input import STEERED_INDEX, PlayerInput
from synapse2d.arena.playfield import Food, Playfield, Vectors, normalize_vectors
from synapse2d.arena.policy import (
    DECISION_INTERVAL_SECONDS,
    CodeDecider,
    Decider,
    Decision,
    DecisionSource,
    PlayerLife,
    decide_greedily,
)

STEPS_PER_SECOND = 60
STEP_SECONDS = 1 / STEPS_PER_SECOND
DEFAULT_MATCH_SECONDS = 60

_STEPS_PER_DECISION = round(DECISION_INTERVAL_SECONDS * STEPS_PER_SECOND)
_BOT_PHASE_STEPS = 7  # coprime with _STEPS_PER_DECISION, so that bots decide on different steps
_STEPS_PER_SHAPE_UPDATE = 6


class MatchEvent(NamedTuple):
    kind: Literal["catch", "spawn", "bloom", "fire"]
    time: float
    position: complex
    body_index: int = -1
    victim_index: int = -1
    points: int = 0
    radius: float = 0.0  # of the victim, or of the body before it fired


class Match:
    def __init__(
        self,
        token_ids: Sequence[int],
        *,
        seed: int = 0,
        seconds: float = DEFAULT_MATCH_SECONDS,
        decider: Decider | None = None,
        player_input: PlayerInput | None = None,
    ) -> None:
        """With `player_input`, a person steers the body at STEERED_INDEX instead of the decider."""
        self.player_input = player_input
        self.token_ids = tuple(token_ids)
        self.seconds = seconds
        self.decider = decider or CodeDecider()
        self.player_count = len(token_ids)
        bot_count = max(rules.MIN_BOT_COUNT, int(self.player_count * rules.BOTS_PER_PLAYER))
        self.body_count = body_count = self.player_count + bot_count
        self._numpy_rng = np.random.default_rng(seed)
        self.playfield = Playfield.for_body_count(body_count)
        self.food = Food(self.playfield, body_count, self._numpy_rng)
        self.step_count = 0
        self.events: list[MatchEvent] = []
        self.decisions: list[Decision | None] = [None] * body_count  # None for a dead body
        # Incremented on each decision tick, for each living player.
        self.decision_counts: dict[DecisionSource, int] = {"service": 0, "code": 0}

        self.position: Vectors = np.zeros(body_count, complex)
        self.velocity: Vectors = np.zeros(body_count, complex)
        self.mass = np.full(body_count, rules.START_MASS)
        self.radius = np.full(body_count, rules.START_RADIUS)
        self.is_alive = np.zeros(body_count, bool)
        self.spawn_time = np.zeros(body_count)  # in the future for a dead body
        self.boost_start_time = np.full(body_count, -rules.BOOST_COOLDOWN_SECONDS)
        self.target_index = np.full(body_count, -1)  # the prey when chasing, the threat when running
        self.is_running = np.zeros(body_count, bool)
        self.is_chasing = np.zeros(body_count, bool)
        self.score = np.zeros(body_count, int)
        self.catch_count = np.zeros(body_count, int)
        self.death_count = np.zeros(body_count, int)

        self._physics = Physics(self.playfield, body_count, self._can_overlap)
        self._next_bloom_time = rules.FIRST_BLOOM_SECONDS
        for body_index in range(body_count):
            self._spawn_body(body_index)
        self.previous_position = self.position  # before the last step, for interpolation
        self._perception = self._compute_perception()

    @property
    def time(self) -> float:
        return self.step_count / STEPS_PER_SECOND

    @property
    def over(self) -> bool:
        return self.time >= self.seconds

    @property
    def is_vulnerable(self) -> NDArray[np.bool_]:
        """True for each living body whose shield has expired. Only these can catch or be caught."""
        return self.is_alive & (self.time >= self.spawn_time + rules.SHIELD_SECONDS)

    @property
    def boost_charge(self) -> NDArray[np.float64]:
        """The cooldown progress of each body, from 0 (just used) to 1 (ready)."""
        return np.minimum(1.0, (self.time - self.boost_start_time) / rules.BOOST_COOLDOWN_SECONDS)

    @property
    def is_boosting(self) -> NDArray[np.bool_]:
        return self.time < self.boost_start_time + rules.BOOST_SECONDS

    @property
    def winner(self) -> int | None:
        """The token ID of the best player, or None until the match is over."""
        return self.token_ids[self.standings()[0]] if self.over and self.token_ids else None

    def standings(self) -> list[int]:
        """Return the players' body indices, sorted by highest score, most catches, then fewest deaths."""
        players = slice(self.player_count)
        sort_keys = self.death_count[players], -self.catch_count[players], -self.score[players]
        return np.lexsort(sort_keys).tolist()

    def get_events_since(self, time: float) -> list[MatchEvent]:
        """Return the events strictly after `time`, oldest first."""
        return self.events[bisect_right(self.events, time, key=lambda event: event.time) :]

    def step(self) -> None:
        """Advance by STEP_SECONDS, unless the match is over. The last step closes the decider."""
        if self.over:
            return
        self._update_decisions()
        self.previous_position = self.position
        self.position, self.velocity = self._physics.step(self._steer_bodies(), STEP_SECONDS)
        self.step_count += 1
        self._resolve_catches()
        for body_index in np.flatnonzero(~self.is_alive & (self.spawn_time <= self.time)).tolist():
            self._spawn_body(body_index)
            self.previous_position[body_index] = self.position[body_index]
        if self.time >= self._next_bloom_time:
            self._spawn_scheduled_bloom()
        self._consume_food()
        self._fire_full_bodies()
        self._update_sizes()
        self._perception = self._compute_perception()
        if self.over:
            self.decider.close()

    def _compute_perception(self) -> Perception:
        return Perception(self.position, self.mass, self.radius, self.is_vulnerable, self.food, self.time)

    def _observe_players(self) -> dict[PlayerLife, Scene]:
        is_charged = (self.boost_charge >= 1).tolist()
        scenes = {}
        for body_index in np.flatnonzero(self.is_alive[: self.player_count]).tolist():
            if self.player_input and body_index == STEERED_INDEX:
                continue
            life = PlayerLife(body_index, float(self.spawn_time[body_index]))
            scenes[life] = self._perception.build_scene(body_index, is_boost_charged=is_charged[body_index])
        return scenes

    def _update_decisions(self) -> None:
        is_tick = self.step_count % _STEPS_PER_DECISION == 0
        for life, decision in self.decider.decide(self.time, self._observe_players, tick=is_tick).items():
            self._apply_decision(life.body_index, decision)
            self.decision_counts[decision.source] += is_tick
        for bot_index in range(self.player_count, self.body_count):
            is_due = (self.step_count + _BOT_PHASE_STEPS * bot_index) % _STEPS_PER_DECISION == 0
            if is_due and self.is_alive[bot_index]:
                is_charged = self.boost_charge[bot_index] >= 1
                scene = self._perception.build_scene(bot_index, is_boost_charged=is_charged)
                self._apply_decision(bot_index, decide_greedily(scene))
        if self.player_input and self.is_alive[STEERED_INDEX]:
            self._apply_player_input(self.player_input, is_tick)

    def _apply_player_input(self, player_input: PlayerInput, is_tick: bool) -> None:
        """The steered body's decision only describes its scene; it does not move the body."""
        is_charged = self.boost_charge[STEERED_INDEX] >= 1
        if is_charged and player_input.is_boost_requested(self.time):
            self.boost_start_time[STEERED_INDEX] = self.time
        if is_tick or self.decisions[STEERED_INDEX] is None:
            scene = self._perception.build_scene(STEERED_INDEX, is_boost_charged=is_charged)
            self.decisions[STEERED_INDEX] = decide_greedily(scene)

    def _apply_decision(self, body_index: int, decision: Decision) -> None:
        self.decisions[body_index] = decision
        self.is_running[body_index] = decision.action == "run"
        self.is_chasing[body_index] = decision.action == "chase"
        if decision.boost and (self.player_input is None or self.player_input.difficulty.opponents_boost):
            self.boost_start_time[body_index] = self.time

    def _steer_bodies(self) -> Vectors:
        """Update `target_index` and return the new velocities, with headings recomputed for this step."""
        position = self.position
        threat_index = self._perception.threat_index
        prey_index = self._perception.prey_index
        food_index = self._perception.food_index
        threat_offset = position - position[threat_index]
        is_running = self.is_running & (threat_index >= 0) & (np.abs(threat_offset) <= DANGER_RADIUS)
        is_chasing = self.is_chasing & (prey_index >= 0)
        self.target_index = np.where(is_running, threat_index, np.where(is_chasing, prey_index, -1))

        heading = np.where(food_index >= 0, self.food.position[food_index], 0) - position
        prey_offset = position[prey_index] - position
        lead_seconds = np.abs(prey_offset) / rules.PURSUIT_LEAD_SPEED
        lead_offset = self.velocity[prey_index] * np.minimum(rules.MAX_PURSUIT_LEAD_SECONDS, lead_seconds)
        heading = np.where(is_chasing, prey_offset + lead_offset, heading)
        wall_distance, wall_normal = self.playfield.measure_wall_distance(position)
        wall_weight = np.clip(1 - (wall_distance - self.radius) / rules.WALL_AVOIDANCE_DISTANCE, 0, 1)
        heading = np.where(is_running, normalize_vectors(threat_offset) - wall_normal * wall_weight, heading)

        speed = rules.BASE_SPEED * (self.mass / rules.START_MASS) ** rules.SPEED_MASS_EXPONENT
        steered_speed = speed[STEERED_INDEX] if self.player_input else 0.0
        speed *= np.where(is_running | is_chasing, rules.SPRINT_SPEED_FACTOR, rules.FORAGE_SPEED_FACTOR)
        speed[self.player_count :] *= rules.BOT_SPEED_FACTOR
        boost_factor = np.where(self.is_boosting, rules.BOOST_SPEED_FACTOR, 1.0)
        target_velocity = normalize_vectors(heading) * speed * boost_factor
        blend_factor = rules.VELOCITY_CONVERGENCE_PER_SECOND * STEP_SECONDS
        if self.player_input is None:
            return (self.velocity + (target_velocity - self.velocity) * blend_factor) * self.is_alive

        target_velocity *= self.player_input.difficulty.opponent_speed_factor
        steered_speed *= rules.STEERED_SPEED_FACTOR * boost_factor[STEERED_INDEX]
        target_velocity[STEERED_INDEX] = self.player_input.heading * steered_speed
        blend_factors = np.full(self.body_count, blend_factor)
        blend_factors[STEERED_INDEX] = rules.STEERED_CONVERGENCE_PER_SECOND * STEP_SECONDS
        return (self.velocity + (target_velocity - self.velocity) * blend_factors) * self.is_alive

    def _can_overlap(self, first_index: int, second_index: int) -> bool:
        smaller_mass, larger_mass = sorted((self.mass[first_index], self.mass[second_index]))
        return larger_mass >= rules.CATCH_MASS_RATIO * smaller_mass

    def _resolve_catches(self) -> None:
        for pair in self._physics.overlapping_pairs:
            victim_index, catcher_index = sorted(pair, key=lambda body_index: self.mass[body_index])
            distance = abs(self.position[victim_index] - self.position[catcher_index])
            margin = rules.CATCH_VICTIM_RADIUS_FRACTION * self.radius[victim_index]
            if distance > self.radius[catcher_index] + margin:
                continue
            if self.is_vulnerable[[catcher_index, victim_index]].all():
                self._apply_catch(catcher_index, victim_index)

    def _apply_catch(self, catcher_index: int, victim_index: int) -> None:
        victim_mass = self.mass[victim_index]
        points = rules.CATCH_POINTS + int(victim_mass - rules.START_MASS) // rules.MASS_PER_BONUS_POINT
        position = complex(self.position[victim_index])
        radius = float(self.radius[victim_index])
        event = MatchEvent("catch", self.time, position, catcher_index, victim_index, points, radius)
        self.events.append(event)
        self.mass[catcher_index] += rules.CATCH_MASS_GAIN_FRACTION * victim_mass
        self.score[catcher_index] += points
        self.catch_count[catcher_index] += 1
        self.death_count[victim_index] += 1
        self.is_alive[victim_index] = False
        self.is_running[victim_index] = False
        self.is_chasing[victim_index] = False
        self.spawn_time[victim_index] = self.time + rules.RESPAWN_SECONDS
        self.decisions[victim_index] = None
        self._physics.disable_body(victim_index)

    def _spawn_body(self, body_index: int) -> None:
        """Spawn a body at the random candidate position that is farthest from every living body."""
        candidates = self.playfield.sample_positions(
            self._numpy_rng, rules.SPAWN_CANDIDATE_COUNT, rules.SPAWN_WALL_MARGIN
        )
        clearance = np.abs(candidates[:, None] - self.position[self.is_alive]) - self.radius[self.is_alive]
        position = complex(candidates[clearance.min(1, initial=np.inf).argmax()])
        self.position[body_index] = position
        median_mass = float(np.median(self.mass))
        self.mass[body_index] = max(rules.START_MASS, rules.SPAWN_MEDIAN_MASS_FRACTION * median_mass)
        self.radius[body_index] = rules.START_RADIUS * (self.mass[body_index] / rules.START_MASS) ** 0.5
        self.velocity[body_index] = 0
        self.boost_start_time[body_index] = -rules.BOOST_COOLDOWN_SECONDS
        self.is_alive[body_index] = True
        self.spawn_time[body_index] = self.time
        self._physics.enable_body(body_index, position)
        self._physics.resize_body(body_index, self.mass[body_index], self.radius[body_index])
        self.events.append(MatchEvent("spawn", self.time, position, body_index))

    def _spawn_scheduled_bloom(self) -> None:
        center = self.food.spawn_bloom(self.time)
        self.events.append(MatchEvent("bloom", self.time, center))
        seconds_to_finale = self.seconds - rules.FINALE_SECONDS - self.time
        delay_seconds = max(rules.FINALE_BLOOM_INTERVAL_SECONDS, seconds_to_finale)
        self._next_bloom_time = self.time + min(rules.BLOOM_INTERVAL_SECONDS, delay_seconds)

    def _consume_food(self) -> None:
        pickup_radius = np.where(self.is_alive, self.radius + rules.FOOD_PICKUP_MARGIN, -np.inf)
        gap = self._perception.food_distance - pickup_radius[:, None]
        food_indices = np.flatnonzero((gap.min(0) <= 0) & (self.food.spawn_time <= self.time))
        if len(food_indices):
            eater_indices = gap[:, food_indices].argmin(0)
            gain = np.bincount(eater_indices, self.food.value[food_indices], self.body_count)
            self.mass += gain
            self.score += gain.astype(int)
            self.food.remove_items(food_indices, self.time)

    def _fire_full_bodies(self) -> None:
        """Reset each body that has reached MAX_MASS, so that no body dominates the match."""
        for body_index in np.flatnonzero(self.is_alive & (self.mass >= rules.MAX_MASS)).tolist():
            position = complex(self.position[body_index])
            radius = float(self.radius[body_index])
            self.events.append(
                MatchEvent("fire", self.time, position, body_index, points=rules.FIRE_POINTS, radius=radius)
            )
            self.food.spawn_bloom(self.time, position)
            self.score[body_index] += rules.FIRE_POINTS
            self.mass[body_index] = rules.START_MASS

    def _update_sizes(self) -> None:
        self.mass -= (self.mass - rules.START_MASS) * (rules.MASS_DECAY_PER_SECOND * STEP_SECONDS)
        target_radius = rules.START_RADIUS * np.sqrt(self.mass / rules.START_MASS)
        self.radius += (target_radius - self.radius) * (rules.RADIUS_CONVERGENCE_PER_SECOND * STEP_SECONDS)
        # Sizes change slowly, so the physics shapes are updated round-robin.
        first_index = self.step_count % _STEPS_PER_SHAPE_UPDATE
        for body_index in range(first_index, self.body_count, _STEPS_PER_SHAPE_UPDATE):
            self._physics.resize_body(body_index, self.mass[body_index], self.radius[body_index])
