"""The output of one simulation tick, which the renderer reads."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import Prop
from synapse2d.life.gaze import Gaze

TICK_SECONDS = 0.1

type Glyph = Literal["book", "gamepad", "gear", "star", "heart", "question", "bang", "note", "zzz"]
type PulseKind = Literal["job", "review", "accepted", "rejected", "link"]  # a link joins two co-workers
type BurstKind = Literal["materialize", "arrive", "accepted", "rejected", "land"]


def seconds_to_ticks(seconds: float) -> int:
    """Round to the nearest tick count, with a minimum of 1."""
    return max(1, round(seconds / TICK_SECONDS))


class Bubble(NamedTuple):
    """Simulated speech. `glyph` is drawn at low zoom, and `text` at high zoom."""

    token_id: int
    glyph: Glyph
    text: str | None
    start: float
    end: float


class Pulse(NamedTuple):
    """A light that moves along `path` at constant speed, caused by a swarm event."""

    kind: PulseKind
    path: NDArray[np.float32]  # (n, 3)
    start: float
    end: float


class Burst(NamedTuple):
    """A particle effect at one ground position."""

    kind: BurstKind
    x: float
    y: float
    start: float
    end: float


class Bud(NamedTuple):
    """The light of one accepted step, which starts to climb the tree at `start` and then stays on a bud."""

    bud_index: int
    start: float
    end: float


class PropEffect(NamedTuple):
    """The response of a prop to the player's click."""

    prop: Prop
    start: float
    end: float


@dataclass(frozen=True)
class Frame:
    """The crowd from `start` to `end`, with one row per character. Treat it as read-only."""

    start: float
    token_ids: NDArray[np.int64]  # the same object in every frame until a character is added or removed
    presence: NDArray[np.uint8]  # an index into PRESENCES
    before: NDArray[np.float32]  # (n, 3): the foot position at `start`
    after: NDArray[np.float32]  # (n, 3): the foot position one tick later
    direction: NDArray[np.uint8]  # 0..7, with hysteresis
    clip: NDArray[np.uint8]  # an index into CLIPS
    phase: NDArray[np.float32]  # in cycles, at `start`
    rate: NDArray[np.float32]  # cycles per second
    opacity: NDArray[np.float32]  # below 1 while fading in or out
    is_streak: NDArray[np.bool_]  # drawn as a streak of light, while riding to an assigned slot
    bubbles: tuple[Bubble, ...] = ()
    pulses: tuple[Pulse, ...] = ()
    bursts: tuple[Burst, ...] = ()
    buds: tuple[Bud, ...] = ()
    prop_effects: tuple[PropEffect, ...] = ()
    tick_count: int = 1  # beyond the first tick, positions and phases are extrapolated

    @property
    def end(self) -> float:
        return self.start + self.tick_count * TICK_SECONDS

    def apply_gaze(self, row: int, gaze: Gaze) -> Frame:
        """Return a copy in which `row` is opaque, has no speech bubble, and moves only to leave its seat."""
        overrides = {
            "before": gaze.get_position(self.start) if gaze.seat_exit else gaze.rest_position,
            "after": gaze.get_position(self.start + TICK_SECONDS) if gaze.seat_exit else gaze.rest_position,
            "clip": gaze.clip,
            "phase": gaze.phase,
            "rate": 0,
            "opacity": 1,
            "is_streak": False,
        }
        columns = {name: getattr(self, name).copy() for name in overrides}
        for name, value in overrides.items():
            columns[name][row] = value
        bubbles = tuple(bubble for bubble in self.bubbles if bubble.token_id != gaze.token_id)
        return replace(self, **columns, bubbles=bubbles)
