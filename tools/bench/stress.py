"""The stress case of window.py: polls, clicks, fast zooms, and 500 agents starting work at once.

With the argument `serve` it is the loopback server. Otherwise it is the game, and takes the game's options.
"""

import itertools
import os
import random
import sys
from collections.abc import Iterator

lazy import pyglet

from synapse2d.app.cli import parse_options
lazy from synapse2d.app.application import Application, run_application
lazy from synapse2d.session.picking import list_visible_agents
lazy from tests.loopback import Loopback, Request, seat, snapshot

AGENT_COUNT = 2000
WORKER_COUNT = 500
LEFT_BUTTON = 1


def run_server() -> None:
    poll_indices = itertools.count()

    def handle_poll(request: Request) -> None:
        is_working = bool(next(poll_indices) % 2)
        for token_id in range(WORKER_COUNT):
            server.swarm["seats"][str(token_id)] = seat(token_id, working=is_working)
        request.usual()

    with Loopback(snapshot(AGENT_COUNT)) as server:
        server.routes["/swarm"] = handle_poll
        print(server.url, flush=True)
        sys.stdin.read()


def skip_frames(frame_count: int) -> Iterator[None]:
    return itertools.repeat(None, frame_count)


def generate_input(application: Application) -> Iterator[None]:
    """Send scripted input to the window, yielding once for each frame."""
    window, session = application.window, application.session
    rng = random.Random(0)
    while True:
        for _ in range(2):
            if token_ids := list_visible_agents(session):
                world_x, world_y, _ = session.get_position(rng.choice(token_ids)) or (0, 0, 0)
                x, y = session.camera.world_to_screen(world_x, world_y, 0.9)
                window.on_mouse_motion(x, window.height - y, 1, 0)
                window.on_mouse_press(x, window.height - y, LEFT_BUTTON, 0)
                window.on_mouse_release(x, window.height - y, LEFT_BUTTON, 0)
                yield from skip_frames(70)
        session.deselect_agent()
        for scroll_direction in -1, 1:
            for _ in range(14):
                window.on_mouse_scroll(600, 400, 0, scroll_direction)
                yield from skip_frames(2)
            yield from skip_frames(20)
        session.show_view("street")
        yield from skip_frames(90)


def attach_input(application: Application) -> None:
    script = generate_input(application)
    pyglet.clock.schedule_interval(lambda _dt: next(script), 1 / 60)


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
    if sys.argv[1] == "serve":
        run_server()
    else:
        run_application(parse_options("play", [*sys.argv[1:], "--poll=10"]), attach_input)
