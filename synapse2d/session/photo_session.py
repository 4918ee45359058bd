"""A second view of a session's world, with its own camera and display options."""

from synapse2d.session.game_session import GameSession


class PhotoSession(GameSession):
    """It never steps the world: `advance` takes the time from `source`, and moves only the camera."""

    def __init__(self, source: GameSession) -> None:
        camera, insets = source.camera, source.hud_layout.insets
        super().__init__(source.feed, source.world, (camera.width, camera.height))
        self._source = source
        self.problems = source.problems
        self.display_options = source.display_options
        self.selection.set_selected(source.selection.selected_token_id)
        self.selection.set_followed(source.selection.followed_token_id)
        center_x, center_y = (camera.width - insets.right) / 2, (camera.height - insets.bottom) / 2
        self.camera.jump_to(*camera.screen_to_ground(center_x, center_y), camera.scale)
        self.advance(0)

    def advance(self, dt: float) -> None:
        source, selection = self._source, self.selection
        self.time, self.gaze_progress, self.hats = source.time, source.gaze_progress, source.hats
        self.set_pins(source.pinned_token_ids, source.nicknames)
        selection.set_selected(source.selection.selected_token_id)
        if selection.followed_token_id not in self.roster.agents:
            selection.set_followed(None)
        followed_token_id = selection.followed_token_id
        if followed_token_id is not None and (center := self.get_agent_center(followed_token_id)):
            self.camera.track_point(*center, dt)
        self.camera.set_instant(self.display_options.reduced_motion)
        self.camera.update(dt)
