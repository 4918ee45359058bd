"""CPU time of the HUD: LP_NO_RAST=1 python -m tools.bench.ui [AGENTS]

With LP_NO_RAST=1, Mesa's software renderer skips rasterization, which a GPU would do.
"""

import gc
import os
import statistics
import sys
import tempfile

from synapse2d.monitoring.agent_search import FILTERS
from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed
from synapse2d.ui import actions
from synapse2d.ui.state import LEADERBOARD_DIALOG
from tools.bench.hud_harness import FrameAction, HudHarness, run_once
from tools.bench.measurement import print_result


def main(agent_count: int) -> None:
    feed = open_feed(f"demo:{agent_count}")
    profile = Profile.load()
    harness = HudHarness(feed, profile)
    session, hud, state = harness.session, harness.hud, harness.hud.state

    def measure_case(name: str, frame_count: int, action: FrameAction = lambda _: None) -> None:
        city_ms, hud_ms = harness.measure_frames(frame_count, action)
        fraction = sum(hud_ms) / sum(city_ms)
        print_result(name, mean_ms=statistics.mean(hud_ms), worst_ms=max(hud_ms), fraction_of_city=fraction)

    gc.freeze()  # as the game does
    measure_case("first frame", 1)
    harness.renderer.preload()
    measure_case("first seconds", 180)
    measure_case("idle", 360)
    measure_case("typing", 60, lambda index: index % 10 or hud.on_text("/50953"[index // 10]))
    state.close_dialog()
    for filter_name in FILTERS:
        measure_case(f"filtering by {filter_name}", 30, run_once(state.toggle_filter, filter_name))
    state.toggle_filter(filter_name)
    measure_case("opening a dossier", 60, run_once(session.select_agent, 1))
    measure_case("dossier open", 180)
    measure_case("another dossier", 60, run_once(session.select_agent, 2))
    session.deselect_agent()
    measure_case("opening the leaderboard", 30, run_once(state.open_dialog, LEADERBOARD_DIALOG))
    measure_case("scrolling the leaderboard", 60, lambda _: hud.on_mouse_scroll(1200, 300, -0.3))
    state.close_dialog()
    profile.pin_agents(feed.origin, session.roster, range(0, agent_count, 50))
    actions.follow_next_pinned_agent(state)
    measure_case("starting to follow", 120)
    measure_case("following, with arrows and the inset", 180)
    hud.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SYNAPSE2D_HOME"]:
        main(int(sys.argv[1]) if sys.argv[1:] else 2000)
