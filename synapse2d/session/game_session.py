"""The fixed-step game clock. It owns the feed, the world, the camera and the selection."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Protocol

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from synapse2d.city.model import City
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.life.frame import TICK_SECONDS, Frame
from synapse2d.life.gaze import HALTING_SECONDS, Gaze
from synapse2d.life.initial_view import ViewExtents, find_best_view_center
from synapse2d.life.world import World
from synapse2d.session.camera import STREET_SCALE, Camera, CameraPose
from synapse2d.session.display_options import Caption, DisplayOptions
from synapse2d.session.hud_layout import HudLayout
from synapse2d.session.seat_problems import SeatProblems
from synapse2d.session.selection import Selection
from synapse2d.swarm import Feed
from synapse2d.swarm.model import Roster, Update

AGENT_HEIGHT = 1.8  # world units
_CHEST_HEIGHT = 0.58 * AGENT_HEIGHT  # on the view plane
_MIN_FOLLOW_SCALE = 1.6 * STREET_SCALE
_TICK_TOLERANCE_SECONDS = 1e-9

_GAZE_FADE_SECONDS = 0.5  # of the vignette and the rim light
_GAZE_FLIGHT_SECONDS = HALTING_SECONDS - 0.05  # the camera arrives before the agent turns
_GOODBYE_HOLD_SECONDS = 0.7  # from a release until the camera leaves
_GAZE_AGENT_HEIGHT_FRACTION = 0.45  # of the height that the HUD leaves free
_GAZE_VERTICAL_MARGIN_PIXELS = 130  # for the agent's label and one bar of the HUD
_GAZE_FRAME_WIDTH = 2.6  # world units that must stay visible
_GAZE_FRAME_HEIGHT = 2.4

type UpdateListener = Callable[[Update], None]


class SessionWorld(Protocol):
    """The interface shared by `World` and `LoopWorld`."""

    @property
    def city(self) -> City: ...
    @property
    def roster(self) -> Roster: ...
    @property
    def frame(self) -> Frame: ...
    @property
    def period(self) -> float | None: ...
    @property
    def gazes(self) -> Mapping[int, Gaze]: ...
    def step(self) -> None: ...
    def apply(self, update: Update) -> None: ...
    def start_gaze(self, token_id: int, time: float, *, is_pinned: bool = False) -> object: ...
    def release_gazes(self, time: float) -> None: ...
    def describe(self, token_id: int) -> str: ...
    def has_pending_work(self, token_id: int) -> bool: ...
    def get_arcade_players(self) -> Collection[int]: ...
    def queue_cheer(self, token_id: int) -> None: ...
    def count_room_occupants(self) -> Counter[int]: ...


class GameSession:
    """Other packages read the attributes, and change them only through methods."""

    def __init__(self, feed: Feed, world: SessionWorld, size: tuple[float, float]) -> None:
        self.feed = feed
        self.world = world
        self.time = world.frame.start
        room_spans = tuple((room.x, room.radius) for room in world.city.neurons if room.kind != "junction")
        self.camera = Camera(*size, world.city.radius, room_spans)
        self.selection = Selection()
        self.display_options = DisplayOptions()
        self.hud_layout = HudLayout()
        self.pinned_token_ids: frozenset[int] = frozenset()
        self.nicknames: Mapping[int, str] = {}
        self.hats: Mapping[int, str] = {}  # one of HATS by token ID; assign a new mapping to change it
        self.problems = SeatProblems()
        self.captions: tuple[Caption, ...] = ()  # oldest first
        self.is_ambient = False
        self.ambient_subject_token_id: int | None = None
        self.gaze_progress = 0.0  # rises to 1 while an agent is selected
        self._listeners: list[UpdateListener] = []
        self._return_pose: CameraPose | None = None  # restored when the agent is deselected
        self._focus_end_time = 0.0  # `gaze_progress` falls only after this time
        self._framed_gaze_scale = 0.0  # `gaze_scale` when the latest gaze flight started
        self._indexed_token_ids: object = None  # the array from which `_rows_by_token_id` was built
        self._rows_by_token_id: dict[int, int] = {}

    @property
    def roster(self) -> Roster:
        return self.world.roster

    @property
    def gaze_scale(self) -> float:
        """The camera scale for a selected agent, limited to fit the area that the HUD leaves free."""
        width, height = self.camera.width, self.camera.height
        insets = self.hud_layout.insets
        max_scale = min(
            (height - insets.bottom - _GAZE_VERTICAL_MARGIN_PIXELS) / _GAZE_FRAME_HEIGHT,
            (width - insets.right) / _GAZE_FRAME_WIDTH,
        )
        agent_height_pixels = _GAZE_AGENT_HEIGHT_FRACTION * (height - insets.bottom)
        return max(STREET_SCALE, min(max_scale, agent_height_pixels / AGENT_HEIGHT))

    @property
    def selected_gaze(self) -> Gaze | None:
        token_id = self.selection.selected_token_id
        return None if token_id is None else self.world.gazes.get(token_id)

    def subscribe(self, listener: UpdateListener) -> None:
        """Call `listener` with each update, after the world has applied it."""
        self._listeners.append(listener)

    def unsubscribe(self, listener: UpdateListener) -> None:
        if listener in self._listeners:
            self._listeners.remove(listener)

    def set_display_options(self, options: DisplayOptions) -> None:
        self.display_options = options

    def set_ambient(self, is_ambient: bool, subject_token_id: int | None = None) -> None:
        """In ambient mode, only `subject_token_id`, the pinned agents and the workers have labels."""
        self.is_ambient = is_ambient
        self.ambient_subject_token_id = subject_token_id

    def set_captions(self, captions: tuple[Caption, ...]) -> None:
        self.captions = captions

    def set_hud_layout(self, layout: HudLayout) -> None:
        self.hud_layout = layout

    def set_pins(self, token_ids: Collection[int], nicknames: Mapping[int, str] | None = None) -> None:
        """None keeps the nicknames. An unchanged value keeps its identity, so it can be a cache key."""
        pinned_token_ids = frozenset(token_ids)
        if pinned_token_ids != self.pinned_token_ids:
            self.pinned_token_ids = pinned_token_ids
        if nicknames is not None and nicknames != self.nicknames:
            self.nicknames = nicknames

    def advance(self, dt: float) -> None:
        """Advance the game time by `dt` seconds. The world steps once per TICK_SECONDS, for any `dt`."""
        self.time += dt
        while self.time >= (tick_time := self.world.frame.end) - _TICK_TOLERANCE_SECONDS:
            if update := self.feed.advance(tick_time):
                self._apply_update(update)
            self.world.step()
        self._refresh_problems()
        self._update_gaze_progress(dt)
        self._update_camera(dt)

    def advance_within_tick(self, dt: float) -> bool:
        """Advance the game time by `dt` seconds. Return False, and do nothing, if that would end the tick."""
        if self.time + dt >= self.world.frame.end - _TICK_TOLERANCE_SECONDS:
            return False
        self.time += dt
        self._update_gaze_progress(dt)
        self._update_camera(dt)
        return True

    def get_row(self, token_id: int | None) -> int | None:
        """Return the agent's row in the current frame, or None if it has none."""
        token_ids = self.world.frame.token_ids
        if self._indexed_token_ids is not token_ids:
            self._indexed_token_ids = token_ids
            self._rows_by_token_id = dict(zip(token_ids.tolist(), range(len(token_ids)), strict=True))
        return None if token_id is None else self._rows_by_token_id.get(token_id)

    def get_positions(self) -> NDArray[np.float32]:
        """Return the foot position of each row of the frame, interpolated to the current time."""
        frame = self.world.frame
        tick_progress = np.float32((self.time - frame.start) / TICK_SECONDS)
        return frame.before + (frame.after - frame.before) * tick_progress

    def get_position(self, token_id: int) -> tuple[float, float, float] | None:
        if gaze := self.world.gazes.get(token_id):
            return gaze.get_position(self.time)
        row = self.get_row(token_id)
        if row is None:
            return None
        frame = self.world.frame
        tick_progress = (self.time - frame.start) / TICK_SECONDS
        start_position = frame.before[row]
        x, y, z = (start_position + (frame.after[row] - start_position) * tick_progress).tolist()
        return x, y, z

    def get_agent_center(self, token_id: int) -> tuple[float, float] | None:
        """Return the ground position that projects to the same screen position as the agent's chest."""
        position = self.get_position(token_id)
        if position is None:
            return None
        x, y, z = position
        return x, y + (z * HEIGHT_SCALE + _CHEST_HEIGHT) / GROUND_SCALE

    def select_agent(self, token_id: int) -> None:
        """Start the agent's gaze and fly the camera to it. An unknown `token_id` is ignored."""
        selection, camera = self.selection, self.camera
        if token_id == selection.selected_token_id:
            return
        if token_id not in self.roster.agents or self.get_row(token_id) is None:
            return
        if selection.selected_token_id is None or camera.has_user_moved:
            self._return_pose = camera.target_pose
        if selection.selected_token_id is not None:
            self.world.release_gazes(self.time)
        self.world.start_gaze(token_id, self.time, is_pinned=token_id in self.pinned_token_ids)
        selection.set_selected(token_id)
        if selection.followed_token_id != token_id:
            selection.set_followed(None)
        self._refresh_problems()
        camera.set_user_moved(False)
        camera.set_instant(self.display_options.reduced_motion)
        camera.fly_to(*self._compute_gaze_pose(token_id), _GAZE_FLIGHT_SECONDS)

    def deselect_agent(self) -> None:
        """End the gaze, and restore the previous camera pose unless the player has moved the camera."""
        if self.selection.selected_token_id is None:
            return
        gaze = self.selected_gaze
        hold_seconds = _GOODBYE_HOLD_SECONDS if gaze and self.time >= gaze.turn_end_time else 0.0
        self._focus_end_time = self.time + hold_seconds
        self.world.release_gazes(self.time)
        if self._return_pose and not self.camera.has_user_moved:
            self.camera.fly_to(*self._return_pose, delay_seconds=hold_seconds)
        self.selection.set_selected(None)
        self._return_pose = None

    def play_gaze_gesture(self, name: str) -> None:
        """Make the selected agent, if there is one, play a gesture of the rig."""
        if gaze := self.selected_gaze:
            gaze.request_gesture(name, self.time)

    def set_gaze_worried(self, is_worried: bool) -> None:
        """Set the mood of the selected agent, if there is one, until its gaze ends."""
        if gaze := self.selected_gaze:
            gaze.set_worried(is_worried, self.time)

    def follow_agent(self, token_id: int | None) -> None:
        """Keep the camera on an agent. None or an unknown `token_id` stops following."""
        if token_id is None or token_id not in self.roster.agents:
            self.selection.set_followed(None)
            return
        self.selection.set_followed(token_id)
        if token_id != self.selection.selected_token_id:
            self.deselect_agent()
            scale = max(self.camera.target_pose.scale, _MIN_FOLLOW_SCALE)
            self.camera.fly_to(*self._get_framing_position(token_id, scale), scale)
        elif self._return_pose:
            scale = max(self._return_pose.scale, _MIN_FOLLOW_SCALE)
            self._return_pose = self._return_pose._replace(scale=scale)

    def fly_to_agent(self, token_id: int) -> None:
        """Center the camera on an agent, at street scale or closer, without selecting it."""
        scale = max(self.camera.target_pose.scale, STREET_SCALE)
        self.fly_to_position(*self._get_framing_position(token_id, scale), scale)

    def fly_to_position(self, x: float, y: float, scale: float | None = None) -> None:
        """Start a flight that counts as a move by the player, and stop following."""
        self.selection.set_followed(None)
        self.camera.set_user_moved(True)
        self.camera.fly_to(x, y, scale)

    def find_street_pose(self, zoom: float = 1.0) -> CameraPose:
        """Compose the street view for the viewport. The caller applies `zoom` to the returned scale."""
        camera = self.camera
        extents = ViewExtents(*camera.get_half_extents(camera.street_scale * zoom))
        x, y = find_best_view_center(self.world.city, self.world.count_room_occupants(), extents)
        return CameraPose(x, y, camera.street_scale)

    def show_view(self, view: str, *, instant: bool = False) -> None:
        """Move the camera to `view`, which is "overview" or "street".

        A portrait overview crops the map, so a flight from it goes to the whole map.
        """
        camera = self.camera
        if view == "overview":
            is_repeated = not instant and camera.target_pose == (0, 0, camera.overview_scale)
            self.fly_to_position(0.0, 0.0, camera.whole_map_scale if is_repeated else camera.overview_scale)
        else:
            self.fly_to_position(*self.find_street_pose())
        if instant:
            self.camera.finish_flight()

    def _apply_update(self, update: Update) -> None:
        selection = self.selection
        if _is_removed(selection.selected_token_id, update):
            self.deselect_agent()
        if _is_removed(selection.followed_token_id, update):
            selection.set_followed(None)
        if _is_removed(selection.hovered_token_id, update):
            selection.set_hovered(None)
        self.world.apply(update)
        if update.is_repeated:  # the city shows the changes again, but nothing announces or stores them
            update = replace(update, changes=())
        for listener in self._listeners:
            listener(update)

    def _refresh_problems(self) -> None:
        if self.selection.selected_token_id is not None:  # the gaze needs it even if the HUD is hidden
            self.feed.reports.request_report(self.selection.selected_token_id)
        if self.problems.refresh(self.feed.reports, self.pinned_token_ids, self.selection):
            problems = self.problems.by_token_id
            self.set_gaze_worried(self.selection.selected_token_id in problems)
            if isinstance(self.world, World):  # the poses of a loop are planned in advance
                self.world.set_health_states({token_id: item.state for token_id, item in problems.items()})

    def _update_gaze_progress(self, dt: float) -> None:
        if self.selection.selected_token_id is not None or self.time <= self._focus_end_time:
            self.gaze_progress = min(1.0, self.gaze_progress + dt / _GAZE_FADE_SECONDS)
        elif self.gaze_progress:
            self.gaze_progress = max(0.0, self.gaze_progress - dt / _GAZE_FADE_SECONDS)

    def _update_camera(self, dt: float) -> None:
        camera, selection = self.camera, self.selection
        camera.set_instant(self.display_options.reduced_motion)
        tracked_token_id = selection.followed_token_id
        if selection.selected_token_id is not None and not camera.has_user_moved:
            tracked_token_id = selection.selected_token_id
            if self._framed_gaze_scale != self.gaze_scale:  # the HUD insets or the viewport size changed
                camera.redirect_flight(self._compute_gaze_pose(tracked_token_id), _GAZE_FLIGHT_SECONDS)
        if tracked_token_id is not None:
            camera.track_point(*self._get_framing_position(tracked_token_id, camera.target_pose.scale), dt)
        camera.update(dt)

    def _compute_gaze_pose(self, token_id: int) -> CameraPose:
        self._framed_gaze_scale = self.gaze_scale
        scale = self._framed_gaze_scale if self.display_options.gaze_zoom else self.camera.target_pose.scale
        return CameraPose(*self._get_framing_position(token_id, scale), scale)

    def _get_framing_position(self, token_id: int, scale: float) -> tuple[float, float]:
        """Return the camera position that centers the agent in the area outside the HUD insets."""
        center = self.get_agent_center(token_id)
        if center is None:
            pose = self.camera.target_pose
            return pose.x, pose.y
        x, y = center
        insets = self.hud_layout.insets
        return x + insets.right / 2 / scale, y - insets.bottom / 2 / scale / GROUND_SCALE


def _is_removed(token_id: int | None, update: Update) -> bool:
    return token_id is not None and (update.fresh_start or token_id not in update.roster.agents)
