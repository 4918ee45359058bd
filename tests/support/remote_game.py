"""Runs the game, and evaluates each line of standard input as an expression between two frames.

The arguments are those of `synapse2d`. Frames are updated but not drawn, which saves most of the CPU time.
"""

import json
import sys

from synapse2d.app import cli
from synapse2d.app.commands import play

_POLL_INTERVAL_SECONDS = 0.02


def serve_expressions(application):
    import select

    import pyglet

    window, hud = application.window, application.city_screen.hud
    namespace = {
        "application": application,
        "window": window,
        "hud": hud,
        "city": application.city_screen,
        "camera": application.session.camera,
        "held_actions": application.city_screen._camera_controller._held_actions,
        "field": hud.state.search.query_field,
    }
    window.on_draw = window.flip = lambda: None

    def answer_request(_elapsed):
        if select.select([sys.stdin], [], [], 0)[0] and (expression := sys.stdin.readline()):
            pyglet.libs.linux.x11.xlib.XSync(window._x_display, False)
            window.display.select()
            print(json.dumps(eval(expression, namespace), default=list), flush=True)

    pyglet.clock.schedule_interval(answer_request, _POLL_INTERVAL_SECONDS)


if __name__ == "__main__":
    run_application = play.run_application
    play.run_application = lambda options: run_application(options, serve_expressions)
    sys.exit(cli.main())
