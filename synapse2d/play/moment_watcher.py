"""Detects the moments that happen in view, and schedules their pictures."""

from collections.abc import Collection
from typing import NamedTuple

from synapse2d.city.places import TREE
from synapse2d.core.easing import clamp
from synapse2d.core.projection import HEIGHT_SCALE
from synapse2d.core.rect import Rect
from synapse2d.life import World
from synapse2d.play.moments import MOMENT_SPECS, MOMENTS, MomentSpec
from synapse2d.play.scene import Scene, Subject
from synapse2d.play.viewport import CHEST_HEIGHT, get_city_rect, get_view_center
from synapse2d.session.camera import STREET_SCALE
from synapse2d.session.game_session import GameSession
from synapse2d.swarm import Update

PICTURE_SIZE = 384, 240
CLOSE_SCALE = 1.5 * STREET_SCALE
_MIN_BRIEF_SCALE = 0.8 * STREET_SCALE
_BRIEF_VIEW_FRACTION = 0.85
_CLOSE_VIEW_FRACTION = 0.55
_CLOSE_COOLDOWN_SECONDS = 10.0  # so that one room does not yield several moments at once
_PICTURE_TIMEOUT_SECONDS = 1.0  # a hidden window draws no frame, and so witnesses nothing
_MIN_PICTURE_WIDTH_PIXELS = 280
_CHANGE_SECONDS = frozendict(accepted=20.0, joined=60.0)  # how long a reported change counts as recent
_TREE_VIEW_RADIUS = 45.0  # world units
_MIN_TREE_SCALE = 6.0
_TREE_SUBJECT = Subject((0.0, 0.0, 20.0), width=105.0)


class Sighting(NamedTuple):
    spec: MomentSpec
    subject: Subject
    picture_time: float


class MomentWatcher:
    def __init__(self, session: GameSession, world: World) -> None:
        self._session = session
        self._world = world
        self._sightings: dict[str, Sighting] = {}  # by name, until their pictures are taken
        self._change_expiry_times: dict[str, dict[int, float]] = {kind: {} for kind in _CHANGE_SECONDS}
        self._next_close_time = 0.0

    def apply_update(self, update: Update) -> None:
        if update.fresh_start:
            self._sightings.clear()
            self._change_expiry_times = {kind: {} for kind in _CHANGE_SECONDS}
        for change in update.changes:
            if change.kind in _CHANGE_SECONDS and change.token_id is not None:
                expiry_time = self._session.time + change.delay + _CHANGE_SECONDS[change.kind]
                self._change_expiry_times[change.kind][change.token_id] = expiry_time

    def list_changed_agents(self, kind: str) -> list[int]:
        """Return the agents with a recently reported change of `kind`, and forget the older changes."""
        items = self._change_expiry_times[kind].items()
        recent = {
            token_id: expiry_time for token_id, expiry_time in items if expiry_time > self._session.time
        }
        self._change_expiry_times[kind] = recent
        return list(recent)

    def add_sighting(self, name: str, subject: Subject, delay_seconds: float = 0.0) -> None:
        self._sightings.setdefault(name, Sighting(MOMENTS[name], subject, self._session.time + delay_seconds))

    def scan_view(self, witnessed_names: Collection[str]) -> None:
        """Add a sighting for each brief moment in view, and for at most one that needs CLOSE_SCALE."""
        session, camera = self._session, self._session.camera
        if session.selection.selected_token_id is not None or camera.is_flying:
            return
        is_at_tree = camera.scale > _MIN_TREE_SCALE and abs(get_view_center(session)) < _TREE_VIEW_RADIUS
        if is_at_tree and camera.has_user_moved and TREE not in witnessed_names:
            self.add_sighting(TREE, _TREE_SUBJECT)
        missing = [spec for spec in MOMENT_SPECS if spec.find_subject and spec.name not in witnessed_names]
        if camera.scale >= _MIN_BRIEF_SCALE:
            self._scan_for_first([spec for spec in missing if spec.is_brief], _BRIEF_VIEW_FRACTION)
        if camera.scale >= CLOSE_SCALE and session.time >= self._next_close_time:
            close_specs = [spec for spec in missing if not spec.is_brief]
            if self._scan_for_first(close_specs, _CLOSE_VIEW_FRACTION):
                self._next_close_time = session.time + _CLOSE_COOLDOWN_SECONDS

    def pop_due_sightings(self) -> list[Sighting]:
        """Remove the due sightings, and return those that are in view and not overdue."""
        time = self._session.time
        due = [sighting for sighting in self._sightings.values() if sighting.picture_time <= time]
        for sighting in due:
            del self._sightings[sighting.spec.name]
        return [
            sighting
            for sighting in due
            if time - sighting.picture_time < _PICTURE_TIMEOUT_SECONDS
            if get_city_rect(self._session).contains_point(
                *self._session.camera.world_to_screen(*sighting.subject.position)
            )
        ]

    def get_picture_rect(self, subject: Subject) -> Rect:
        """Return a rectangle around `subject` that is within the city's area, in logical pixels."""
        camera, area = self._session.camera, get_city_rect(self._session)
        aspect_ratio = PICTURE_SIZE[0] / PICTURE_SIZE[1]
        width = max(_MIN_PICTURE_WIDTH_PIXELS, subject.width * camera.scale)
        width = min(width, area.width, area.height * aspect_ratio)
        height = width / aspect_ratio
        x, y = camera.world_to_screen(*subject.position)
        y -= CHEST_HEIGHT * HEIGHT_SCALE * camera.scale
        left = clamp(x - width / 2, 0, area.width - width)
        return Rect(left, clamp(y - height / 2, 0, area.height - height), width, height)

    def _scan_for_first(self, specs: list[MomentSpec], view_fraction: float) -> bool:
        if not specs:
            return False
        changed_token_ids = {kind: self.list_changed_agents(kind) for kind in _CHANGE_SECONDS}
        scene = Scene(self._session, self._world, view_fraction, changed_token_ids)
        for spec in specs:
            if spec.find_subject and (subject := spec.find_subject(scene)):
                self.add_sighting(spec.name, subject)
                return True
        return False
