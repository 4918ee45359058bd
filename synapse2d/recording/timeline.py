"""Advances a session and its camera controllers one video frame at a time. It needs no OpenGL."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from synapse2d.core.progress import ProgressReporter, ignore_progress
from synapse2d.life import World
from synapse2d.life.loop import LoopRequirements, LoopWorld
from synapse2d.recording.loop_health import advance_to_health_poses, fetch_problems
from synapse2d.recording.scene import Scene, SnapshotFeed
from synapse2d.session.camera import STREET_SCALE
from synapse2d.session.cinematics.director import Director
from synapse2d.session.cinematics.looping_cameras import (
    MIN_TOUR_SECONDS,
    DriftController,
    GazeCycleController,
    TourController,
)
from synapse2d.session.cinematics.shots import get_portrait_pose, set_gazing_agent
from synapse2d.session.game_session import AGENT_HEIGHT, GameSession
from synapse2d.swarm.report_model import Health

_DEFAULT_DRIFT_PERIOD_SECONDS = 120.0
_LEAD_IN_SECONDS = 1.5  # lets conversations start
_MIN_LOOP_LEAD_IN_SECONDS = 15.0  # lets the labels and a following camera become periodic
_LOOP_START_SECONDS = 0.19  # late in a schedule step, when no agent changes its direction or clip
_MIN_STREET_VIEW_SCALE = STREET_SCALE / 2
_PORTRAIT_HEIGHT_FRACTION = 0.4  # of the frame's shorter side


class CameraController(Protocol):
    def update(self, dt: float) -> None: ...


@dataclass(frozen=True)
class RecordingOptions:
    frame_count: int
    fps: int = 30
    is_loop: bool = False
    camera_mode: str = "still"  # or "drift", or "director"
    speed: float = 1.0  # game seconds per video second
    selected_token_id: int | None = None  # takes priority over `followed_token_id`
    followed_token_id: int | None = None
    zoom: float = 1.0
    seed: int = 0
    scene: Scene | None = None  # a loop starts with its placements, at exactly the camera's pose

    @property
    def duration_seconds(self) -> float:
        return self.frame_count / self.fps

    @property
    def subject_token_ids(self) -> set[int]:
        return {item for item in (self.selected_token_id, self.followed_token_id) if item is not None}

    @property
    def is_following(self) -> bool:
        return self.followed_token_id is not None and self.selected_token_id is None

    @property
    def is_camera_still(self) -> bool:
        return self.camera_mode == "still" and not self.is_following


class Timeline:
    """Call `advance` `lead_in_frame_count` times to reach the first frame, then once per frame.

    For a loop, `self.session` is a new session on a `LoopWorld`, and the argument's world is consumed.
    """

    def __init__(
        self,
        session: GameSession,
        options: RecordingOptions,
        report_progress: ProgressReporter = ignore_progress,
    ) -> None:
        self.options = options
        self.report_progress = report_progress
        self._controllers: list[CameraController] = []
        self._elapsed_frame_count = 0
        if options.is_loop:
            problems = fetch_problems(session.feed, session.pinned_token_ids | options.subject_token_ids)
            world = _plan_loop_world(session, options, problems, report_progress)
            self.session = _create_loop_session(session, world, problems)
            self._stationary_token_ids = world.get_stationary_token_ids()
            # The period is a whole number of schedule steps, so the speed differs slightly from `options`.
            self._game_seconds_per_frame = world.period / options.frame_count
            lap_count = -int(-_MIN_LOOP_LEAD_IN_SECONDS // world.period)  # rounded up
            self.lead_in_frame_count = options.frame_count * lap_count
        else:
            self.session = session
            self._game_seconds_per_frame = options.speed / options.fps
            is_time_lapse = options.speed > 1  # a lead-in would skip too many events
            self.lead_in_frame_count = 0 if is_time_lapse else round(_LEAD_IN_SECONDS * options.fps)
        self._start_time = self.session.time
        self._set_initial_pose()
        if options.is_loop or not self.lead_in_frame_count:
            self._start_controllers()

    def advance(self) -> None:
        self._elapsed_frame_count += 1
        # An absolute target time keeps rounding errors from accumulating.
        target_time = self._start_time + self._elapsed_frame_count * self._game_seconds_per_frame
        self.session.advance(target_time - self.session.time)
        for controller in self._controllers:
            controller.update(1 / self.options.fps)
        if self._elapsed_frame_count == self.lead_in_frame_count and not self.options.is_loop:
            self._start_controllers()

    def _set_initial_pose(self) -> None:
        camera = self.session.camera
        framed_scale = camera.scale
        if self.options.is_following:
            self.session.follow_agent(self.options.followed_token_id)
            camera.finish_flight()
        camera.set_scale((framed_scale if self.options.scene else camera.scale) * self.options.zoom)

    def _start_controllers(self) -> None:
        session, options = self.session, self.options
        if options.is_following:
            return
        is_framed = options.scene is not None
        if is_framed:
            set_gazing_agent(session, options.selected_token_id)
        elif options.selected_token_id is not None:
            self._frame_portrait(options.selected_token_id)
        seconds, seed, zoom = options.duration_seconds, options.seed, options.zoom
        if options.camera_mode == "director" and not options.is_loop:
            self._controllers.append(Director(session, seed=seed, zoom=zoom))
        elif options.camera_mode == "director" and seconds >= MIN_TOUR_SECONDS:
            self._controllers.append(
                TourController(session, seconds, self._stationary_token_ids, seed=seed, zoom=zoom)
            )
        else:
            if options.is_loop and options.selected_token_id is not None:
                self._controllers.append(
                    GazeCycleController(session, options.selected_token_id, seconds, starts_in_gaze=is_framed)
                )
            if options.camera_mode != "still":
                period_seconds = seconds if options.is_loop else _DEFAULT_DRIFT_PERIOD_SECONDS
                self._controllers.append(DriftController(session, period_seconds, starts_at_pose=is_framed))

    def _frame_portrait(self, token_id: int) -> None:
        camera = self.session.camera
        scale = (
            _PORTRAIT_HEIGHT_FRACTION * min(camera.width, camera.height) / AGENT_HEIGHT * self.options.zoom
        )
        pose = get_portrait_pose(self.session, token_id, scale) or camera.pose
        camera.jump_to(*pose)
        set_gazing_agent(self.session, token_id)


def _plan_loop_world(
    session: GameSession,
    options: RecordingOptions,
    problems: Mapping[int, Health],
    report_progress: ProgressReporter,
) -> LoopWorld:
    assert isinstance(session.world, World)
    lit_buds = options.scene.lit_buds if options.scene else session.world.frame.buds
    if not options.scene:  # a scene's placements contain the poses
        advance_to_health_poses(session.world, problems)
    camera = session.camera
    is_street_view = camera.scale * options.zoom > _MIN_STREET_VIEW_SCALE
    walking_token_id = options.followed_token_id if options.is_following else None
    requirements = LoopRequirements(
        stationary_token_ids=[] if options.selected_token_id is None else [options.selected_token_id],
        walking_token_ids=[] if walking_token_id is None else [walking_token_id],
        view_center=complex(camera.x, camera.y) if is_street_view else None,
        placements=options.scene.placements if options.scene else None,
    )
    game_seconds = options.duration_seconds * options.speed
    return LoopWorld(
        session.world,
        game_seconds,
        seed=options.seed,
        requirements=requirements,
        lit_buds=lit_buds,
        report_progress=report_progress,
    )


def _create_loop_session(
    template: GameSession, world: LoopWorld, problems: Mapping[int, Health]
) -> GameSession:
    """Return a session on `world` with the camera pose, display options and pins of `template`."""
    feed = template.feed
    if not isinstance(feed, SnapshotFeed):
        feed = SnapshotFeed(feed.roster, feed.origin, problems)
    session = GameSession(feed, world, (template.camera.width, template.camera.height))
    session.hats = template.hats
    session.camera.jump_to(*template.camera.pose)
    session.set_display_options(template.display_options)
    session.set_pins(template.pinned_token_ids, template.nicknames)
    session.advance(_LOOP_START_SECONDS)
    return session
