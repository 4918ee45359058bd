"""One moment of a session as a file, from which `record --scene` renders without opening a source.

A roster contains no wallet address, and the source's location is not stored.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from synapse2d import __version__
from synapse2d.city import build_city
from synapse2d.city.structures import BUDS_PER_ROOT
from synapse2d.files import write_atomically
from synapse2d.life import World
from synapse2d.life.appearance import HATS
from synapse2d.life.frame import Bud
from synapse2d.life.loop.placements import Placement, capture_placements
from synapse2d.recording.formats import RecordingError
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import Feed, Origin, Roster, plain_text
from synapse2d.swarm.report_model import Health, SeatReport
from synapse2d.swarm.report_source import ReportSource

_MAX_FILE_BYTES = 32_000_000


class _SceneHeader(Struct, frozen=True):
    format: Literal["synapse2d-scene"]
    release: str  # slot and clip indices are valid only in the release that wrote them


class Scene(_SceneHeader, frozen=True):
    """Each mapping is keyed by token ID."""

    seed: Annotated[int, Meta(ge=0)]
    roster: Roster
    origin_kind: Literal["live", "cached", "file", "demo"]
    origin_mark: str | None
    placements: dict[int, Placement]
    lit_bud_indices: list[Annotated[int, Meta(ge=0)]]
    problems: dict[int, Health]
    pinned_token_ids: list[int]
    nicknames: dict[int, str]
    hats: dict[int, str]
    label_mode: str
    max_label_count: Annotated[int, Meta(ge=0)]

    @property
    def lit_buds(self) -> list[Bud]:
        return [Bud(index, 0.0, 0.0) for index in self.lit_bud_indices]


class SnapshotFeed(Feed):
    """A feed with a constant roster, origin and health problems, so that none changes during a loop."""

    def __init__(self, roster: Roster, origin: Origin, problems: Mapping[int, Health]) -> None:
        super().__init__(roster)
        self._origin = origin
        self.reports = _SnapshotReports(problems)

    @property
    def origin(self) -> Origin:
        return self._origin


class _SnapshotReports(ReportSource):
    def __init__(self, problems: Mapping[int, Health]) -> None:
        self._problems = problems

    def get_report(self, token_id: int) -> SeatReport:
        health = self._problems.get(token_id)
        return SeatReport(health) if health else super().get_report(token_id)


def capture_scene(session: GameSession, seed: int) -> Scene:
    """`seed` is the one from which the session's city was built."""
    world, origin, options = session.world, session.feed.origin, session.display_options
    assert isinstance(world, World)
    return Scene(
        "synapse2d-scene",
        __version__,
        seed=seed,
        roster=msgspec.structs.replace(session.roster, agents=dict(session.roster.agents)),
        origin_kind=origin.kind,
        origin_mark=origin.mark,
        placements=capture_placements(world),
        lit_bud_indices=[int(bud.bud_index) for bud in world.frame.buds if bud.start <= session.time],
        problems=dict(session.problems.by_token_id),
        pinned_token_ids=sorted(session.pinned_token_ids),
        nicknames=dict(session.nicknames),
        hats=dict(session.hats),
        label_mode=options.label_mode,
        max_label_count=options.max_label_count,
    )


def write_scene(path: Path, scene: Scene) -> None:
    with write_atomically(path, force=False) as temporary_path:
        temporary_path.write_bytes(msgspec.json.encode(scene))


def read_scene(path: Path) -> Scene:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES)
        release = msgspec.json.decode(data, type=_SceneHeader).release
        if release != __version__:
            raise RecordingError(f"{path} needs synapse2d {plain_text(release, 20)}; this is {__version__}.")
        return msgspec.json.decode(data, type=Scene)
    except OSError as error:
        raise RecordingError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise RecordingError(f"{path} is not a scene from photo mode: {plain_text(str(error))}.") from error


def create_scene_session(scene: Scene, size: tuple[float, float]) -> GameSession:
    """Return a session on a new world. A loop that is planned from it applies `scene.placements`."""
    city = build_city(scene.seed)
    max_slot_index = max((placement.slot_index or 0 for placement in scene.placements.values()), default=0)
    max_bud_index = max(scene.lit_bud_indices, default=0)
    if max_slot_index >= len(city.slots) or max_bud_index >= BUDS_PER_ROOT * len(city.tree_roots):
        raise RecordingError(f"The scene has a slot or bud index outside the map of seed {scene.seed}.")
    if any(token_id != agent.token_id for token_id, agent in scene.roster.agents.items()):
        raise RecordingError("The scene has an agent whose token_id differs from its key.")
    origin = Origin(scene.origin_kind, scene.origin_mark and plain_text(scene.origin_mark))
    feed = SnapshotFeed(scene.roster, origin, scene.problems)
    session = GameSession(feed, World(city, scene.roster, seed=scene.seed), size)
    nicknames = {token_id: plain_text(nickname) for token_id, nickname in scene.nicknames.items()}
    session.set_pins(scene.pinned_token_ids, nicknames)
    session.hats = {token_id: hat for token_id, hat in scene.hats.items() if hat in HATS}
    return session
