"""CPU time of the arena's match and screen at 8 and 32 players: python -m tools.bench.arena

`frame_ms` is the main thread's time. `frame_with_rasterizer_ms` adds the software renderer's threads.
"""

import time

import numpy as np

from synapse2d.arena import Match
from synapse2d.city import build_city
from synapse2d.graphics.context import get_offscreen_context
from synapse2d.life import World
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed
from synapse2d.theme import DEFAULT_THEME
from tools.bench.measurement import measure_cpu_ms, print_result
lazy from synapse2d.app.screens.arena import ArenaScreen, MatchOptions

SIZE = 1366, 768
FRAME_COUNT = 600


def measure_match(player_count: int) -> None:
    match = Match(range(player_count))

    def play_match() -> None:
        while not match.over:
            match.step()

    print_result("match", players=player_count, cpu_ms=measure_cpu_ms(play_match))


def measure_screen(session: GameSession, player_count: int) -> None:
    ctx = get_offscreen_context()
    target = ctx.framebuffer(color_attachments=[ctx.texture(SIZE)])
    screen = ArenaScreen(
        ctx,
        session,
        DEFAULT_THEME,
        MatchOptions(player_count=player_count),
        Profile.load(),
        lambda _kind: None,
    )
    for _ in range(80):  # advance to mid-match, which has the most to draw
        screen.update(0.25)
    screen.draw(target)
    clock_readings = []
    for _ in range(FRAME_COUNT + 1):
        ctx.finish()
        clock_readings.append((time.thread_time(), time.process_time()))
        screen.update(1 / 60)
        screen.draw(target)
    screen.close()
    thread_ms, process_ms = 1000 * np.diff(clock_readings, axis=0).T
    print_result(
        "screen",
        players=player_count,
        frame_ms=thread_ms.mean(),
        frame_p99_ms=np.percentile(thread_ms, 99),
        frame_with_rasterizer_ms=process_ms.mean(),
    )


def main() -> None:
    feed = open_feed("demo")
    session = GameSession(feed, World(build_city(0), feed.roster), SIZE)
    for player_count in 8, 32:
        measure_match(player_count)
        measure_screen(session, player_count)


if __name__ == "__main__":
    main()
