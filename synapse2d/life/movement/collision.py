"""Collision response, using pymunk's contact solver.

Only characters that are about to touch are passed to it, as pooled proxy bodies, through its batch interface.
The cost is therefore proportional to the contact count, and a new roster allocates no pymunk objects.
"""

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from synapse2d.city.model import BODY_RADIUS

_MAX_NEW_PROXIES_PER_STEP = 24  # per pool; creating one takes tens of microseconds
_HASH_CELL_SIZE = 6 * BODY_RADIUS
_HASH_CELL_COUNT = 997
# Unused proxies lie in a row outside the map, each at the center of its own hash cell.
_IDLE_ORIGIN = 1000.9 + 0.9j
_IDLE_SPACING = 3.6
_POSITION_COLUMN, _VELOCITY_COLUMN = range(2)


class CollisionSolver:
    def __init__(self, step_seconds: float) -> None:
        self._step_seconds = step_seconds
        self._space = pymunk.Space()
        # Proxy bodies are reassigned every step, so disable overlap correction, which applies a step later.
        self._space.collision_bias = 1
        self._space.collision_persistence = 1
        self._space.use_spatial_hash(_HASH_CELL_SIZE, _HASH_CELL_COUNT)
        self._input_buffer = Buffer()
        self._output_buffer = Buffer()
        # Indices into the batch. They are stable because no body is ever removed from the space.
        self._dynamic_pool: list[int] = []
        self._kinematic_pool: list[int] = []
        self._idle_states = np.zeros((0, 2), complex)
        self._grow_pools(2 * _MAX_NEW_PROXIES_PER_STEP, _MAX_NEW_PROXIES_PER_STEP)
        self._grow_pools(2 * _MAX_NEW_PROXIES_PER_STEP, _MAX_NEW_PROXIES_PER_STEP)

    def resolve_velocities(
        self, positions: NDArray[np.complex128], velocities: NDArray[np.complex128], dynamic_count: int
    ) -> NDArray[np.complex128]:
        """Return non-penetrating velocities for the first `dynamic_count` bodies; the rest are kinematic.

        A body for which the pools have no proxy yet keeps its velocity.
        """
        kinematic_count = len(positions) - dynamic_count
        self._grow_pools(dynamic_count, kinematic_count)
        dynamic = self._dynamic_pool[:dynamic_count]
        kinematic = self._kinematic_pool[:kinematic_count]
        body_indices = np.concatenate([np.arange(len(dynamic)), dynamic_count + np.arange(len(kinematic))])
        proxy_indices = np.array(dynamic + kinematic)
        states = self._idle_states.copy()
        states[proxy_indices, _POSITION_COLUMN] = positions[body_indices]
        states[proxy_indices, _VELOCITY_COLUMN] = velocities[body_indices]
        self._input_buffer.set_float_buf(states.view(float).ravel())
        set_space_bodies(self._space, BodyFields.POSITION | BodyFields.VELOCITY, self._input_buffer)
        self._space.step(self._step_seconds)
        self._output_buffer.clear()
        get_space_bodies(self._space, BodyFields.VELOCITY, self._output_buffer)
        proxy_velocities = np.frombuffer(self._output_buffer.float_buf(), complex)
        resolved = velocities[:dynamic_count].copy()
        resolved[: len(dynamic)] = proxy_velocities[proxy_indices[: len(dynamic)]]
        return resolved

    def _grow_pools(self, dynamic_count: int, kinematic_count: int) -> None:
        for pool, target_size, body_type in (
            (self._dynamic_pool, dynamic_count, pymunk.Body.DYNAMIC),
            (self._kinematic_pool, kinematic_count, pymunk.Body.KINEMATIC),
        ):
            for _ in range(min(target_size - len(pool), _MAX_NEW_PROXIES_PER_STEP)):
                body = pymunk.Body(mass=1, moment=float("inf"), body_type=body_type)
                self._space.add(body, pymunk.Circle(body, BODY_RADIUS))
                index = len(self._idle_states)
                pool.append(index)
                idle_state = [_IDLE_ORIGIN + _IDLE_SPACING * index, 0]
                self._idle_states = np.append(self._idle_states, [idle_state], axis=0)
