"""Opens the arena from the city, through an arcade cabinet, and returns the camera afterward."""

import math
from collections.abc import Callable

lazy from arcade.gl import Context

from synapse2d.app.screens.stack import ScreenStack
from synapse2d.app.screens.transition import TransitionScreen
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE
from synapse2d.session.camera import MAX_SCALE, STREET_SCALE, CameraPose
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.theme import Theme
lazy from synapse2d.app.screens.arena import ArenaScreen, MatchOptions

type Position = tuple[float, float]

_CABINET_FLIGHT_SECONDS = 0.9
_CABINET_SCREEN_HEIGHT = 1.4  # of the center of a cabinet's screen, in world units
_CABINET_SCALE = 1.5 * MAX_SCALE
_MIN_WINNER_SCALE = 2 * STREET_SCALE
_WINNER_START_ZOOM = 1.5  # the return flight starts this much closer than it ends
_SEEDS_PER_SECOND = 10  # the seed depends on the game time, so that each visit shows a new match


class ArenaLauncher:
    def __init__(
        self,
        ctx: Context,
        session: GameSession,
        screens: ScreenStack,
        theme: Theme,
        seed: int,
        profile: Profile,
        play_chime: Callable[[str], None],
    ) -> None:
        self._ctx = ctx
        self._session = session
        self._screens = screens
        self._theme = theme
        self._seed = seed
        self._profile = profile
        self._play_chime = play_chime

    def open_for_agent(self, token_id: int) -> None:
        position = None
        if world_position := self._session.get_position(token_id):
            x, y, _ = world_position
            position = x, y
        self.open_match(self._create_match_options(token_id), position)

    def open_at_cabinet(self, position: Position) -> None:
        self.open_match(self._create_match_options(self._find_nearest_player(position)), position)

    def open_match(self, options: MatchOptions, position: Position | None = None) -> None:
        """Fly into the cabinet nearest to `position`, or with None open the arena on the next update."""
        session = self._session
        if len(self._screens) > 1:  # a screen reader can repeat its request during the flight
            return
        session.deselect_agent()
        return_pose = session.camera.target_pose
        duration_seconds = 0.0
        if position and not session.display_options.reduced_motion:
            duration_seconds = _CABINET_FLIGHT_SECONDS
            self._fly_into_cabinet(position)
        transition = TransitionScreen(self._screens.fade_overlay, duration_seconds)

        def finish_transition() -> None:
            if transition.is_canceled:
                session.camera.fly_to(*return_pose)
            else:
                arena = ArenaScreen(self._ctx, session, self._theme, options, self._profile, self._play_chime)
                self._screens.push(arena, lambda: self._return_to_city(return_pose, arena.winner_token_id))

        self._screens.push(transition, finish_transition)

    def _create_match_options(self, focus_token_id: int | None) -> MatchOptions:
        seed = self._seed + round(self._session.time * _SEEDS_PER_SECOND)
        return MatchOptions(focus_token_id=focus_token_id, seed=seed)

    def _find_nearest_player(self, position: Position) -> int | None:
        distances = {}
        for token_id in self._session.world.get_arcade_players():
            if player_position := self._session.get_position(token_id):
                x, y, _ = player_position
                distances[token_id] = math.dist((x, y), position)
        return min(distances, key=distances.__getitem__, default=None)

    def _fly_into_cabinet(self, position: Position) -> None:
        session = self._session
        cabinets = (prop for prop in session.world.city.props if prop.kind == "cabinet")
        x, y = min(((prop.x, prop.y) for prop in cabinets), key=lambda cabinet: math.dist(cabinet, position))
        y += _CABINET_SCREEN_HEIGHT * HEIGHT_SCALE / GROUND_SCALE
        session.follow_agent(None)
        session.camera.fly_to(x, y, _CABINET_SCALE, _CABINET_FLIGHT_SECONDS)

    def _return_to_city(self, pose: CameraPose, winner_token_id: int | None) -> None:
        """Fly back to `pose`, or after a finished match to the winner, who cheers."""
        session = self._session
        camera = session.camera
        self._screens.fade_overlay.set_opacity(1.0)
        if winner_token_id is not None and winner_token_id in session.roster.agents:
            session.world.queue_cheer(winner_token_id)
            session.fly_to_agent(winner_token_id)
            pose = camera.target_pose._replace(scale=max(pose.scale, _MIN_WINNER_SCALE))
            camera.jump_to(pose.x, pose.y, _WINNER_START_ZOOM * pose.scale)
        camera.fly_to(*pose)
