"""The running window with a failing server, and with random input."""

import random

import pytest
from pyglet.window import key, mouse

from tests.loopback import FAULTS, WALLET, FastClock, Loopback, node, seat, snapshot

MOUSE_BUTTONS = mouse.LEFT, mouse.MIDDLE, mouse.RIGHT


@pytest.fixture
def server(set_network_clock):
    set_network_clock(FastClock(200))
    with Loopback(snapshot(60)) as server:
        yield server


def test_unreachable_url_starts_on_the_demo_and_switches_to_live(open_window, server):
    server.fault = "refusal"
    driver = open_window("--source", server.url, "--follow", "50007")
    session = driver.session
    assert session.feed.origin.mark == "DEMO"
    assert session.selection.followed_token_id is None  # --follow refers to the live roster
    server.fault = None
    driver.wait_until(lambda: len(session.roster.agents) == 60)
    driver.advance_time(3)
    assert session.feed.origin.kind == "live"
    assert session.selection.followed_token_id == 7
    assert sorted(session.world.frame.token_ids) == list(range(60))


def test_every_fault_keeps_the_roster_marks_it_stale_and_recovers(open_window, server):
    driver = open_window("--source", server.url, "--poll", 10)
    feed = driver.session.feed
    driver.wait_until(lambda: feed.origin.kind == "live")
    for fault in FAULTS:
        server.fault = fault
        driver.wait_until(lambda: feed.origin.notice)
        driver.advance_time(0.1)
        assert feed.origin.mark.startswith("as of"), fault
        assert len(driver.session.roster.agents) == 60, fault
        server.fault = None
        driver.wait_until(lambda: feed.origin.kind == "live")


def build_input_generators(window, rng):
    """Return functions that each send one random input event to `window`."""
    excluded_symbols = key.Q, key.F2, key.F3, key.F11  # these quit, export files or enter full screen
    symbols = [symbol for symbol in key._key_names if symbol < 0xFFFF and symbol not in excluded_symbols]
    symbols += [key.ESCAPE, key.TAB, key.ENTER, key.SLASH, key.F, key.P, key.COMMA, key.DOWN, key.V] * 12
    modifiers = 0, 0, 0, key.MOD_SHIFT, key.MOD_CTRL
    texts = [*"/?5017 #:é中\r\x00", "seat:", "5000", WALLET, "x" * 3000]

    def sample_position():
        return rng.randint(-20, window.width + 20), rng.randint(-20, window.height + 20)

    def send_click():
        position = sample_position()
        window.on_mouse_press(*position, mouse.LEFT, 0)
        window.on_mouse_release(*position, mouse.LEFT, 0)

    return [
        send_click,
        lambda: window.on_mouse_motion(*sample_position(), 3, 3),
        lambda: window.on_mouse_press(*sample_position(), rng.choice(MOUSE_BUTTONS), 0),
        lambda: window.on_mouse_drag(*sample_position(), 1, 1, mouse.LEFT, 0),
        lambda: window.on_mouse_release(*sample_position(), rng.choice(MOUSE_BUTTONS), 0),
        lambda: window.on_mouse_scroll(*sample_position(), rng.choice((0, 0, -1)), rng.uniform(-3, 3)),
        lambda: window.on_key_press(rng.choice(symbols), rng.choice(modifiers)),
        lambda: window.on_key_release(rng.choice(symbols), 0),
        lambda: window.on_text(rng.choice(texts)),
        lambda: window.on_text_motion(rng.choice(list(key._motion_names))),
    ]


def send_input_to_companion(companion, rng):
    """Send random input until it opens the city again."""
    input_generators = build_input_generators(companion.window, rng)
    companion.window.close = lambda: None  # the menu's Quit
    while companion.is_open:
        if rng.random() < 0.02:
            companion.window.on_update(0.1)
            companion.window.on_draw()
        rng.choice(input_generators)()
    del companion.window.close


def publish_random_snapshot(server, rng):
    token_ids = rng.sample(range(90), rng.randint(1, 90))
    events = [node(token_id, rng.choice(("working", "accepted", "failed"))) for token_id in token_ids[:9]]
    seats = [seat(token_id, working=rng.random() < 0.3) for token_id in token_ids]
    server.swarm = snapshot(seats, events=events, at=server.swarm["at"] + 60_000)


def test_random_input_raises_no_exception_and_stores_no_wallet(
    open_window, server, home_directory, monkeypatch
):
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    driver = open_window("--source", server.url, "--size", "820x620")
    window, session = driver.window, driver.session
    rng = random.Random(8)
    driver.wait_until(lambda: session.feed.origin.kind == "live")
    for name in ("save_picture", "copy_picture", "save_loop"):  # each renders at full size
        monkeypatch.setattr(f"synapse2d.app.photo.controller.PhotoController.{name}", lambda *_: None)
    input_generators = build_input_generators(window, rng)
    roster_sizes = set()
    selected_token_ids = set()
    for event_index in range(100_000):
        rng.choice(input_generators)()
        if driver.application.companion.is_open:
            send_input_to_companion(driver.application.companion, rng)
        if event_index % 40 == 0:
            window.on_update(rng.choice((0, 0.016, 0.1)))
            roster_sizes.add(len(session.roster.agents))
            selected_token_ids.add(session.selection.selected_token_id)
        if event_index % 400 == 0:
            window.on_draw()
            window.ctx.gc()
            window.on_deactivate()
        if event_index % 1000 == 0:
            publish_random_snapshot(server, rng)
        if event_index % 10_000 == 9_999:
            driver.resize_window(*rng.choice(((800, 600), (400, 700), (20, 20), (1000, 300))))
    assert len(roster_sizes) > 5
    assert len(selected_token_ids) > 5
    window.close()
    file_contents = [path.read_bytes() for path in home_directory.rglob("*") if path.is_file()]
    assert len(file_contents) >= 2
    assert not any(WALLET.removeprefix("0x").encode() in content for content in file_contents)
