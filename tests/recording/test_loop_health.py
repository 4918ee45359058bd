from synapse2d.life.frame import TICK_SECONDS, seconds_to_ticks
from synapse2d.recording.loop_health import fetch_problems
from synapse2d.recording.timeline import RecordingOptions, Timeline
from synapse2d.swarm import open_feed
from tests.loopback import Loopback, snapshot
from tests.support.demo_session import create_demo_session

EXPECTED_ACTIVITIES = {20: "unplugged", 21: "sit_out", 22: "downcast", 24: "downcast"}  # by demo token ID


def test_loop_holds_the_poses_and_signs_of_broken_seats(city):
    session = create_demo_session(city, 100)
    session.set_pins({1, 20, 21, 22})
    loop_session = Timeline(session, RecordingOptions(50, 10, is_loop=True, followed_token_id=24)).session
    loop_session.follow_agent(24)
    world = loop_session.world
    for _ in range(seconds_to_ticks(world.period)):
        loop_session.advance(TICK_SECONDS)
        assert {
            token_id: world.get_activity(token_id) for token_id in EXPECTED_ACTIVITIES
        } == EXPECTED_ACTIVITIES
    assert loop_session.problems.by_token_id.keys() == EXPECTED_ACTIVITIES.keys()


def test_live_problems_are_fetched_before_planning():
    with Loopback(snapshot()) as server:
        server.connected = [1, 3]
        with open_feed(server.url, wait=True) as feed:
            problems = fetch_problems(feed, [1, 2, 999])
    assert {token_id: health.state for token_id, health in problems.items()} == {2: "disconnected"}
