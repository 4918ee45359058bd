"""The pymunk simulation of the bodies. A pair collides elastically unless `can_overlap` allows it."""

from collections.abc import Callable

import numpy as np
import pymunk
import pymunk.batch
from pymunk.batch import BodyFields

from synapse2d.arena.playfield import Playfield, Vectors

_BODY_COLLISION_TYPE = 1
_WALL_RADIUS = 80.0  # much more than the distance of one boosted step, which prevents tunneling
_WALL_ELASTICITY = 0.4
_ENABLED_FILTER = pymunk.ShapeFilter()
_DISABLED_FILTER = pymunk.ShapeFilter(mask=0)


class Physics:
    def __init__(
        self, playfield: Playfield, body_count: int, can_overlap: Callable[[int, int], bool]
    ) -> None:
        self.overlapping_pairs: list[tuple[int, int]] = []  # body indices, from the last step
        self._space = space = pymunk.Space()
        vertices = [(vertex.real, vertex.imag) for vertex in playfield.compute_outline(_WALL_RADIUS)]
        for start, end in zip(vertices, vertices[1:] + vertices[:1], strict=True):
            wall = pymunk.Segment(space.static_body, start, end, _WALL_RADIUS)
            wall.elasticity = _WALL_ELASTICITY
            space.add(wall)
        self._bodies = [pymunk.Body(mass=1, moment=float("inf")) for _ in range(body_count)]
        self._shapes = [pymunk.Circle(body, radius=1) for body in self._bodies]
        for body, shape in zip(self._bodies, self._shapes, strict=True):
            shape.elasticity = 1.0
            shape.collision_type = _BODY_COLLISION_TYPE
            space.add(body, shape)
        index_by_shape: dict[pymunk.Shape, int] = {shape: index for index, shape in enumerate(self._shapes)}

        def handle_contact(arbiter: pymunk.Arbiter, *_: object) -> None:
            first_index, second_index = (index_by_shape[shape] for shape in arbiter.shapes)
            arbiter.process_collision = not can_overlap(first_index, second_index)
            if not arbiter.process_collision:
                self.overlapping_pairs.append((first_index, second_index))

        space.on_collision(_BODY_COLLISION_TYPE, _BODY_COLLISION_TYPE, pre_solve=handle_contact)
        # No body is ever removed from the space, so the order of the batch rows is constant.
        self._output_buffer = pymunk.batch.Buffer()
        pymunk.batch.get_space_bodies(space, BodyFields.BODY_ID, self._output_buffer)
        body_ids = np.frombuffer(self._output_buffer.int_buf(), np.uintp).tolist()
        self._batch_rows = np.array([body_ids.index(body.id) for body in self._bodies])
        self._batch_velocities = np.zeros(len(body_ids), complex)

    def enable_body(self, body_index: int, position: complex) -> None:
        self._bodies[body_index].position = position.real, position.imag
        self._shapes[body_index].filter = _ENABLED_FILTER

    def disable_body(self, body_index: int) -> None:
        """Exclude a body from collisions until `enable_body` is called."""
        self._shapes[body_index].filter = _DISABLED_FILTER

    def resize_body(self, body_index: int, mass: float, radius: float) -> None:
        self._bodies[body_index].mass = mass
        self._shapes[body_index].unsafe_set_radius(radius)

    def step(self, velocities: Vectors, dt: float) -> tuple[Vectors, Vectors]:
        """Simulate `dt` seconds from `velocities`, and return the new positions and velocities."""
        self._batch_velocities[self._batch_rows] = velocities
        input_buffer = pymunk.batch.Buffer()
        input_buffer.set_float_buf(self._batch_velocities.view(np.float64))
        pymunk.batch.set_space_bodies(self._space, BodyFields.VELOCITY, input_buffer)
        self.overlapping_pairs.clear()
        self._space.step(dt)
        self._output_buffer.clear()
        fields = BodyFields.POSITION | BodyFields.VELOCITY
        pymunk.batch.get_space_bodies(self._space, fields, self._output_buffer)
        state = np.frombuffer(self._output_buffer.float_buf(), complex).reshape(-1, 2)[self._batch_rows]
        new_positions, new_velocities = state.T
        return new_positions, new_velocities
