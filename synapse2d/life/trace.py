"""Builds the arrays of the `trace` command: every agent's position and activity at every tick."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import BODY_RADIUS
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.frame import TICK_SECONDS, Frame
from synapse2d.life.world import World
from synapse2d.swarm import Feed

TRACE_VERSION = 1
ACTIVITY_NAMES = (*ACTIVITIES, "gone")  # a seat that was removed from the roster keeps its last position
_ACTIVITY_CODES = frozendict({name: code for code, name in enumerate(ACTIVITY_NAMES)})


def generate_frames(world: World, feed: Feed, frame_count: int) -> Iterator[Frame]:
    """Yield the current frame and the following ones, applying the feed's updates as a game session does."""
    for index in range(frame_count):
        if index:
            if update := feed.advance(world.frame.start + TICK_SECONDS):
                world.apply(update)
            world.step()
        yield world.frame


def build_trace(world: World, frames: Iterable[Frame], frame_count: int) -> dict[str, NDArray]:
    """Return the trace arrays for the current roster. `frames` must step `world` as it is iterated."""
    token_ids = np.array(list(world.roster.agents), np.int64)
    shape = frame_count, len(token_ids)
    positions = np.zeros((*shape, 2), np.float32)
    activity_codes = np.full(shape, _ACTIVITY_CODES["gone"], np.uint8)
    is_traveling = np.zeros(shape, bool)
    frame_token_ids = None
    for index, frame in enumerate(frames):
        if frame.token_ids is not frame_token_ids:
            frame_token_ids = frame.token_ids
            present_ids, columns, rows = np.intersect1d(token_ids, frame_token_ids, return_indices=True)
            characters = [world.state.characters[token_id] for token_id in present_ids.tolist()]
        positions[index] = positions[index - 1]
        positions[index, columns] = frame.before[rows, :2]
        activity_codes[index, columns] = [_ACTIVITY_CODES[character.activity] for character in characters]
        is_traveling[index, columns] = [character.is_traveling for character in characters]
    return {
        "version": np.array(TRACE_VERSION),
        "token_id": token_ids,
        "t": np.arange(frame_count) / round(1 / TICK_SECONDS),
        "xy": positions,
        "activity": activity_codes,
        "activity_names": np.array(ACTIVITY_NAMES),
        "travelling": is_traveling,
        "body_radius": np.array(BODY_RADIUS),
    }
