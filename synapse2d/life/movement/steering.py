"""Moves the walkers: path following, avoidance, braking, bounded turning and collision.

A walker's velocity is planned once for each step of two ticks, and is constant within the step.
Distances are in world units, and speeds in world units per second.
"""

import cmath

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import BODY_RADIUS
from synapse2d.life.crowd_arrays import MAX_TURN_RADIANS_PER_TICK, RIDE, WALK, CrowdArrays, wrap_angles
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.life.movement.collision import CollisionSolver
from synapse2d.life.movement.neighbor_search import Rows, find_neighbor_pairs

type Points = NDArray[np.complex128]
type Scalars = NDArray[np.float64]

BODY_DIAMETER = 2 * BODY_RADIUS
HEAD_DIAMETER = 1.0  # a soft limit on the distance between walkers; BODY_DIAMETER is the hard limit
STEP_TICKS = 2
STEP_SECONDS = STEP_TICKS * TICK_SECONDS
NEIGHBOR_SEARCH_INTERVAL_TICKS = 3 * STEP_TICKS
_EPSILON = 1e-9

# Neighbor search. The radius is inversely proportional to the square root of the character count.
_MIN_SEARCH_RADIUS = 1.3
_MAX_SEARCH_RADIUS = 2.9
_SEARCH_RADIUS_SCALE = 130
_SIGHT_RADIUS = 1.9

# Path following.
_BASE_LOOKAHEAD = 0.6
_LOOKAHEAD_PER_SLACK = 0.8
_BASE_ARRIVAL_DISTANCE = 0.15
_ARRIVAL_DISTANCE_PER_SLACK = 0.7
_CORRIDOR_RETURN_SPEED = 0.4
_TURN_GAIN = 0.85  # the fraction of the heading error that is corrected per step
_MAX_TURN_RADIANS_PER_STEP = STEP_TICKS * MAX_TURN_RADIANS_PER_TICK
_TURN_SLOWDOWN = 0.55  # the fraction of speed lost per squared radian of remaining error
_ACCELERATION_PER_STEP = 3.0 * STEP_SECONDS
_BRAKING_PER_STEP = 7.0 * STEP_SECONDS

# Avoidance.
_MAX_AVOIDANCE_BIAS = 0.75  # added to a goal direction of length 1, so that it never reverses the goal
_BIAS_SMOOTHING = 0.6  # the weight of the previous step's bias; without it, a swerve alternates every step
_REPULSION_WEIGHT = 2
_SWERVE_WEIGHT = 1.15  # at distance 0; it falls by 1 per _SIGHT_RADIUS
_SWERVE_HALF_WIDTH = HEAD_DIAMETER - 0.1
_KEEP_RIGHT_MARGIN = 0.1
_MIN_OVERTAKING_SPEED = 0.12
_MIN_BRAKING_DISTANCE = 0.1
_BRAKING_HALF_WIDTH = 0.7 * BODY_DIAMETER
_FOLLOWING_GAP = 0.15
_FOLLOWING_GAIN_HZ = 1.6
_MIN_FOLLOWING_SPEED = 0.4

# Contact.
_HARD_CONTACT_DISTANCE = 0.85
_HARD_CONTACT_SPEED = 0.65
_SEPARATION_GAIN_HZ = 2.5  # speed per unit of head overlap
_PENETRATION_GAIN_HZ = 3  # speed per unit of body overlap
_CONTACT_MARGIN = 0.04
_MAX_STEP_DISTANCE = 2.0 * STEP_SECONDS  # limits the sum of several neighbors' pushes

# Recovery. As `blocked_seconds` rises, a walker turns aside, then retries, and finally ignores collisions.
_MIN_PROGRESS_PER_STEP = 0.5 * STEP_SECONDS
_SHARP_TURN_RADIANS = 0.7
_SHARP_TURN_DISCOUNT = 0.5  # `blocked_seconds` rises more slowly during a sharp turn
_TURN_ASIDE_AFTER_SECONDS = 1.0
_RETRY_AFTER_SECONDS = 1.7
_PASS_THROUGH_AFTER_SECONDS = 2.6
_PASS_THROUGH_DURATION_SECONDS = 1.0
_MAX_BLOCKED_SECONDS = _PASS_THROUGH_AFTER_SECONDS + 1.1
_TURN_ASIDE_ROTATION = cmath.rect(1, -1.2)


class Steering:
    def __init__(self, crowd: CrowdArrays, collision_solver: CollisionSolver) -> None:
        self._crowd = crowd
        self._collision_solver = collision_solver
        no_rows = np.zeros(0, np.intp)
        self.neighbor_pairs = no_rows, no_rows
        self._directed_pairs = no_rows, no_rows  # each pair in both orders
        self._planned_rows = no_rows  # the walkers that have a velocity for this step
        self.collided_rows = no_rows  # had a hard contact in the last tick
        self.blocked_rows = no_rows  # started to turn aside in the last tick

    def update_neighbor_pairs(self) -> None:
        """Find the pairs of rows that could interact within NEIGHBOR_SEARCH_INTERVAL_TICKS."""
        rows = np.flatnonzero(self._crowd.is_solid)
        radius = _SEARCH_RADIUS_SCALE / (len(rows) + 1) ** 0.5
        radius = min(_MAX_SEARCH_RADIUS, max(_MIN_SEARCH_RADIUS, radius))
        first, second = (rows[indices] for indices in find_neighbor_pairs(self._crowd.position[rows], radius))
        self.neighbor_pairs = first, second
        self._directed_pairs = np.concatenate([first, second]), np.concatenate([second, first])

    def step(self, tick: int) -> None:
        crowd = self._crowd
        self._advance_riders()
        is_walking = (crowd.mode == WALK) & ~crowd.is_frozen
        rows = self._planned_rows
        self.collided_rows = self.blocked_rows = rows[:0]
        if tick % STEP_TICKS:
            rows = rows[is_walking[rows]]
        else:
            rows = self._planned_rows = is_walking.nonzero()[0]
            if len(rows):
                self._plan_velocities(rows, is_walking, tick)
        crowd.position[rows] += crowd.velocity[rows] * TICK_SECONDS

    def _plan_velocities(self, rows: Rows, is_walking: NDArray[np.bool_], tick: int) -> None:
        crowd = self._crowd
        origins, tangents, slack = crowd.segment_start[rows], crowd.segment_tangent[rows], crowd.slack[rows]
        # In segment coordinates, the real axis is along the path and the imaginary axis is to its left.
        to_local = tangents.conj()
        local_positions = (crowd.position[rows] - origins) * to_local
        min_slack = np.minimum(slack, crowd.next_slack[rows])
        blocked_seconds = crowd.blocked_seconds[rows]

        lookahead = _BASE_LOOKAHEAD + _LOOKAHEAD_PER_SLACK * slack
        goals = lookahead - 1j * (crowd.lane_fraction[rows] * min_slack + local_positions.imag)
        goals *= tangents / np.abs(goals)
        pair_rows, neighbor_rows, offsets = self._find_visible_pairs(is_walking)
        walker_indices = (is_walking.cumsum() - 1)[pair_rows]
        biases, speed_limits = self._compute_avoidance(
            rows, walker_indices, neighbor_rows, offsets, goals, local_positions.imag, slack
        )
        biases += _BIAS_SMOOTHING * (crowd.avoidance_bias[rows] - biases)
        crowd.avoidance_bias[rows] = biases
        goals *= 1 + biases
        turns_aside = (blocked_seconds > _TURN_ASIDE_AFTER_SECONDS) & (blocked_seconds < _RETRY_AFTER_SECONDS)
        goals[turns_aside] *= _TURN_ASIDE_ROTATION

        heading_errors = self._steer_toward(rows, goals, speed_limits)
        if len(pair_rows):
            self._apply_separation(pair_rows, neighbor_rows, offsets)
            self._resolve_collisions(is_walking, pair_rows, neighbor_rows, offsets)

        lengths = ((crowd.segment_end[rows] - origins) * to_local).real
        new_positions = local_positions + crowd.velocity[rows] * to_local * STEP_SECONDS
        new_positions = _clamp_to_corridor(local_positions, new_positions, lengths, slack)
        displacements = new_positions - local_positions
        displacements *= _MAX_STEP_DISTANCE / np.maximum(np.abs(displacements), _MAX_STEP_DISTANCE)
        new_positions = local_positions + displacements
        crowd.velocity[rows] = displacements * tangents * (1 / STEP_SECONDS)
        self._update_blocked_seconds(rows, blocked_seconds, heading_errors, displacements.real)
        arrival_thresholds = lengths - _BASE_ARRIVAL_DISTANCE - _ARRIVAL_DISTANCE_PER_SLACK * min_slack
        self._advance_waypoints(rows[new_positions.real > arrival_thresholds], tick + STEP_TICKS)

    def _find_visible_pairs(self, is_walking: NDArray[np.bool_]) -> tuple[Rows, Rows, Points]:
        """Return the walker's row, the neighbor's row and their offset for each pair within _SIGHT_RADIUS."""
        crowd = self._crowd
        rows, neighbor_rows = self._directed_pairs
        offsets = crowd.position[neighbor_rows] - crowd.position[rows]
        collides = crowd.is_solid & ~(is_walking & (crowd.blocked_seconds > _PASS_THROUGH_AFTER_SECONDS))
        is_in_range = np.abs(offsets) < _SIGHT_RADIUS
        visible = np.flatnonzero((is_walking & collides)[rows] & collides[neighbor_rows] & is_in_range)
        return rows[visible], neighbor_rows[visible], offsets[visible] + _EPSILON

    def _compute_avoidance(
        self,
        rows: Rows,
        walker_indices: Rows,
        neighbor_rows: Rows,
        offsets: Points,
        goals: Points,
        lateral_positions: Scalars,
        slack: Scalars,
    ) -> tuple[Points, Scalars]:
        """Return each walker's bias away from its neighbors, relative to its goal, and its speed limit.

        `walker_indices` (into `rows`), `neighbor_rows` and `offsets` have one element per visible pair.
        """
        crowd = self._crowd
        speed_limits = crowd.preferred_speed[rows]
        if not len(neighbor_rows):
            return np.zeros(len(rows), complex), speed_limits
        to_goal_frame = goals.conj()[walker_indices]
        local_offsets = offsets * to_goal_frame
        forward, lateral, distances = local_offsets.real, local_offsets.imag, np.abs(local_offsets)
        neighbor_speeds = ((crowd.velocity * ~crowd.is_frozen)[neighbor_rows] * to_goal_frame).real
        intrusions = np.minimum(distances / crowd.personal_space[rows][walker_indices] - 1, 0)
        repulsions = local_offsets * (_REPULSION_WEIGHT * intrusions / distances)

        is_slower = neighbor_speeds < speed_limits[walker_indices] - _MIN_OVERTAKING_SPEED
        is_obstacle = (forward > 0) & (np.abs(lateral) < _SWERVE_HALF_WIDTH) & is_slower
        neighbor_lateral = lateral_positions[walker_indices] + lateral
        clearance = slack[walker_indices] - BODY_DIAMETER
        prefers_right = (lateral > -_KEEP_RIGHT_MARGIN) & (neighbor_lateral > -clearance)
        passes_right = prefers_right | (neighbor_lateral > np.abs(clearance))
        swerves = is_obstacle * (_SWERVE_WEIGHT - forward / _SIGHT_RADIUS) * (1 - 2 * passes_right)
        forward_biases = np.bincount(walker_indices, repulsions.real, len(rows))
        biases = forward_biases + 1j * np.bincount(walker_indices, repulsions.imag + swerves, len(rows))
        biases *= _MAX_AVOIDANCE_BIAS / np.maximum(np.abs(biases), _MAX_AVOIDANCE_BIAS)

        leaders = np.flatnonzero((forward > _MIN_BRAKING_DISTANCE) & (np.abs(lateral) < _BRAKING_HALF_WIDTH))
        gaps = distances[leaders] - HEAD_DIAMETER - _FOLLOWING_GAP
        safe_speeds = np.maximum(neighbor_speeds[leaders], 0) + _FOLLOWING_GAIN_HZ * gaps
        np.minimum.at(speed_limits, walker_indices[leaders], np.maximum(safe_speeds, _MIN_FOLLOWING_SPEED))
        return biases, speed_limits

    def _steer_toward(self, rows: Rows, goals: Points, speed_limits: Scalars) -> Scalars:
        """Update the heading, speed and velocity of `rows`. Return the heading errors before the turn."""
        crowd = self._crowd
        headings = crowd.heading[rows]
        errors = wrap_angles(np.arctan2(goals.imag, goals.real) - headings)
        turns = np.maximum(errors * _TURN_GAIN, -_MAX_TURN_RADIANS_PER_STEP)
        turns = np.minimum(turns, _MAX_TURN_RADIANS_PER_STEP)
        headings += turns
        target_speeds = speed_limits * np.maximum(1 - _TURN_SLOWDOWN * (errors - turns) ** 2, 0)
        speeds = crowd.speed[rows]
        speeds = np.minimum(
            np.maximum(target_speeds, speeds - _BRAKING_PER_STEP), speeds + _ACCELERATION_PER_STEP
        )
        crowd.heading[rows] = headings
        crowd.speed[rows] = speeds
        angles = headings.astype(np.float32)  # NumPy vectorizes the sine and cosine only for this type
        crowd.velocity[rows] = speeds * (np.cos(angles) + 1j * np.sin(angles))
        return errors

    def _apply_separation(self, rows: Rows, neighbor_rows: Rows, offsets: Points) -> None:
        """Add a separation velocity to each of `rows` whose offset is shorter than HEAD_DIAMETER.

        The velocity is proportional to the overlap. Rows with a hard contact are stored in `collided_rows`.
        """
        crowd = self._crowd
        overlapping = np.flatnonzero(np.abs(offsets) < HEAD_DIAMETER)
        rows, neighbor_rows, offsets = rows[overlapping], neighbor_rows[overlapping], offsets[overlapping]
        distances = np.abs(offsets)
        normals = offsets / distances
        approach_speeds = (crowd.velocity[rows] * normals.conj()).real
        retreat_speeds = (crowd.velocity[neighbor_rows] * normals.conj()).real * ~crowd.is_frozen[
            neighbor_rows
        ]
        closing_speeds = approach_speeds - np.maximum(retreat_speeds, 0)
        self.collided_rows = rows[
            (distances < _HARD_CONTACT_DISTANCE) & (closing_speeds > _HARD_CONTACT_SPEED)
        ]
        np.add.at(crowd.velocity, rows, normals * (distances - HEAD_DIAMETER) * _SEPARATION_GAIN_HZ)

    def _resolve_collisions(
        self, is_walking: NDArray[np.bool_], rows: Rows, neighbor_rows: Rows, offsets: Points
    ) -> None:
        crowd = self._crowd
        velocities = crowd.velocity * ~crowd.is_frozen
        next_offsets = offsets - (velocities[rows] - velocities[neighbor_rows]) * STEP_SECONDS
        contacts = np.flatnonzero(np.abs(next_offsets) < BODY_DIAMETER + _CONTACT_MARGIN)
        if not len(contacts):
            return
        rows, neighbor_rows, offsets = rows[contacts], neighbor_rows[contacts], offsets[contacts]
        penetrations = offsets * np.minimum(1 - BODY_DIAMETER / np.abs(offsets), 0)
        np.add.at(velocities, rows, penetrations * _PENETRATION_GAIN_HZ)
        has_contact = np.zeros(len(is_walking), bool)
        has_contact[rows] = True
        has_contact[neighbor_rows] = True
        dynamic_rows = np.flatnonzero(has_contact & is_walking)
        body_rows = np.concatenate([dynamic_rows, np.flatnonzero(has_contact & ~is_walking)])
        crowd.velocity[dynamic_rows] = self._collision_solver.resolve_velocities(
            crowd.position[body_rows], velocities[body_rows], len(dynamic_rows)
        )

    def _update_blocked_seconds(
        self, rows: Rows, previous_seconds: Scalars, heading_errors: Scalars, progress: Scalars
    ) -> None:
        """Raise `blocked_seconds` where `progress` along the path is too small, and lower it elsewhere."""
        was_unblocked = previous_seconds <= _TURN_ASIDE_AFTER_SECONDS
        is_turning = (np.abs(heading_errors) > _SHARP_TURN_RADIANS) & was_unblocked
        rates = 1 - _SHARP_TURN_DISCOUNT * is_turning - progress / _MIN_PROGRESS_PER_STEP
        seconds = np.maximum(previous_seconds + STEP_SECONDS * np.minimum(np.maximum(rates, -1), 1), 0)
        was_passing = previous_seconds > _PASS_THROUGH_AFTER_SECONDS
        is_passing = seconds > _PASS_THROUGH_AFTER_SECONDS
        seconds[is_passing & ~was_passing] += _PASS_THROUGH_DURATION_SECONDS
        seconds[was_passing & ~is_passing] = 0
        self._crowd.blocked_seconds[rows] = np.minimum(seconds, _MAX_BLOCKED_SECONDS)
        self.blocked_rows = rows[was_unblocked & (seconds > _TURN_ASIDE_AFTER_SECONDS)]

    def _advance_waypoints(self, rows: Rows, wake_tick: int) -> None:
        """Move `rows` to their next path segment. Those that have none resume at `wake_tick`."""
        crowd = self._crowd
        paths = [crowd.paths[row] for row in rows.tolist()]
        has_waypoints = np.array(list(map(bool, paths)), bool)
        crowd.wake_tick[rows[~has_waypoints]] = wake_tick
        rows = rows[has_waypoints]
        if not len(rows):
            return
        paths = list(filter(None, paths))
        positions, slacks, zones = zip(*[path.pop() for path in paths], strict=True)
        starts, ends = crowd.segment_end[rows], np.array(positions)
        crowd.segment_start[rows] = starts
        crowd.segment_end[rows] = ends
        crowd.segment_tangent[rows] = np.sign(ends - starts + _EPSILON)
        crowd.slack[rows] = crowd.next_slack[rows]
        crowd.next_slack[rows] = [
            min(slack, path[-1].slack) if path else slack for slack, path in zip(slacks, paths, strict=True)
        ]
        crowd.zone[rows] = zones

    def _advance_riders(self) -> None:
        crowd = self._crowd
        for row in ((crowd.mode == RIDE) & ~crowd.is_frozen).nonzero()[0].tolist():
            crowd.position[row] = crowd.paths[row].pop().position


def _clamp_to_corridor(previous: Points, proposed: Points, lengths: Scalars, slack: Scalars) -> Points:
    """Clamp `proposed` to within `slack` of each segment, in segment coordinates. This modifies `proposed`.

    A walker whose `previous` position is already outside the corridor returns to it gradually.
    """

    def project_onto_segment(points: Points) -> Scalars:
        return np.minimum(np.maximum(points.real, 0), lengths)

    return_distance = _CORRIDOR_RETURN_SPEED * STEP_SECONDS
    previous_distances = np.abs(previous - project_onto_segment(previous))
    max_distances = np.maximum(slack, previous_distances - return_distance) + _EPSILON
    max_lateral = np.maximum(slack, np.abs(previous.imag) - return_distance)
    proposed.imag = np.minimum(np.maximum(proposed.imag, -max_lateral), max_lateral)
    projections = project_onto_segment(proposed)
    offsets = proposed - projections
    return projections + offsets * (max_distances / np.maximum(np.abs(offsets), max_distances))
