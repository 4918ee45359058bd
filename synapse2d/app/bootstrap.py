"""Builds a GameSession from LaunchOptions, and subscribes monitoring, storage and audio to its updates."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from synapse2d.app.console import drain_warnings, print_message
from synapse2d.app.options import LaunchOptions
from synapse2d.city import build_city
from synapse2d.errors import Synapse2dError
from synapse2d.life import World
from synapse2d.session.game_session import GameSession
from synapse2d.session.place_picking import find_room_pose
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Roster, find_agent, open_feed
lazy from synapse2d.audio.sound_controller import SoundController
lazy from synapse2d.monitoring.swarm_monitor import SwarmMonitor
lazy from synapse2d.storage.visit_recorder import VisitRecorder
lazy from synapse2d.ui.profile_binding import ProfileBinding


class RequestedAgents(NamedTuple):
    followed_token_id: int | None
    inspected_token_id: int | None


def load_profile(options: LaunchOptions, *, prints_warnings: bool = True) -> Profile:
    """Load the user's profile, overridden by `options`. Warnings that are not printed stay in the profile."""
    profile = Profile.load()
    if prints_warnings:
        drain_warnings(profile.warnings)
    profile.override_settings(
        quality=options.quality,
        theme=options.theme,
        reduced_motion=options.reduced_motion or None,
        label_density=0 if options.hides_labels else None,
    )
    return profile


def create_session(
    options: LaunchOptions, size: tuple[float, float], *, waits_for_feed: bool = True
) -> GameSession:
    """Return a session whose camera shows the initial view. The caller closes `session.feed`."""
    feed = open_feed(options.source, seed=options.seed, speed=options.speed, wait=waits_for_feed)
    if waits_for_feed and feed.origin.notice:
        print_message(feed.origin.notice)
    world = World(build_city(options.seed), feed.roster, seed=options.seed)
    session = GameSession(feed, world, size)
    try:
        show_initial_view(session, options)
    except Synapse2dError:
        feed.close()
        raise
    return session


def show_initial_view(session: GameSession, options: LaunchOptions) -> None:
    """Apply --room, or else --view, with no camera flight."""
    if options.room is None:
        session.show_view(options.view or "street", instant=True)
    else:
        session.camera.jump_to(*find_room_pose(session, options.room))


def subscribe_profile(session: GameSession, profile: Profile) -> ProfileBinding:
    binding = ProfileBinding(profile, session)
    session.subscribe(binding.apply_update)
    return binding


def subscribe_monitor(session: GameSession, profile: Profile) -> SwarmMonitor:
    monitor = SwarmMonitor(session.feed, session.roster, profile, lambda: session.time)
    session.subscribe(monitor.apply_update)
    return monitor


def subscribe_visit_recorder(session: GameSession, profile: Profile) -> None:
    """Store the pinned agents' counters, now and on each update, for the next run's offline summary."""
    recorder = VisitRecorder(profile, session.feed)
    recorder.record_roster(session.roster)
    session.subscribe(recorder.apply_update)


def subscribe_sound(
    session: GameSession, profile: Profile, show_warning: Callable[[str], None]
) -> SoundController:
    controller = SoundController(session, profile, show_warning)
    session.subscribe(controller.apply_update)
    return controller


def find_requested_agents(
    roster: Roster, nicknames: Mapping[int, str], options: LaunchOptions
) -> RequestedAgents:
    """Resolve --follow and --inspect. Raise UnknownAgent if either is not in `roster`."""

    def find_token_id(typed_id: str | None) -> int | None:
        return None if typed_id is None else find_agent(roster, typed_id, nicknames).token_id

    return RequestedAgents(find_token_id(options.followed_id), find_token_id(options.inspected_id))


def focus_requested_agents(session: GameSession, profile: Profile, options: LaunchOptions) -> None:
    """Apply --follow and --inspect, with no camera flight. If UnknownAgent is raised, neither is applied."""
    nicknames = profile.get_nicknames(session.feed.origin)
    followed_token_id, inspected_token_id = find_requested_agents(session.roster, nicknames, options)
    if followed_token_id is not None:
        session.follow_agent(followed_token_id)
        session.camera.finish_flight()
    if inspected_token_id is not None:
        session.fly_to_agent(inspected_token_id)
        session.camera.finish_flight()
        session.select_agent(inspected_token_id)
        if followed_token_id == inspected_token_id:
            session.follow_agent(followed_token_id)
