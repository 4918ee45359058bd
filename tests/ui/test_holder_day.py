"""A day of a holder of five seats, in the real window, against a loopback server."""

import pytest

from synapse2d.life.animation_clips import CLIPS
from synapse2d.swarm import iso_time
from synapse2d.swarm.text import HOUR_MS
from tests.loopback import AT, DEVICE_KEY, WALLET, FastClock, Loopback, snapshot
from tests.support.hud_queries import get_focused_name, get_panel, get_panel_text

SEATS = [1, 2, 3, 4, 5]
PAUSED, FAILING, DISCONNECTED = 2, 4, 5
AWAY_CARD = "While you were away"
FAILURE_REASON = "it changed files outside the allowed paths"


class HolderSession:
    """One run of the game. It collects every accessible name that it reads."""

    def __init__(self, driver):
        self.driver = driver
        self.hud = driver.hud
        self.read_texts = set()
        self.wait_for_text("Swarm vitals", "LIVE")

    def get_text(self, panel_name):
        text = get_panel_text(self.hud, panel_name)
        self.read_texts.add(text)
        return text

    def wait_for_text(self, panel_name, text):
        self.driver.wait_until(lambda: text in self.get_text(panel_name))

    def click_control(self, panel_name, text):
        self.driver.click_control(panel_name, text)

    def list_rows(self, panel_name):
        return [control.name for control in get_panel(self.hud, panel_name).controls if control.is_list_row]

    def get_clip_name(self, token_id):
        session = self.driver.session
        return CLIPS[session.world.frame.clip[session.get_row(token_id)]].name

    def wait_for_clip(self, token_id, name):
        def advance_and_compare():
            self.driver.window.on_update(0.1)
            return self.get_clip_name(token_id) == name

        self.driver.wait_until(advance_and_compare)


def make_node(key, state, token_id=None, depends_on=(), **fields):
    seat = {"tokenId": str(token_id)} if token_id else None
    node = {"key": key, "role": "implement", "state": state, "seat": seat, "updatedAt": iso_time(AT)}
    return node | {"dependsOn": depends_on} | fields


@pytest.fixture
def server(set_network_clock):
    set_network_clock(FastClock(30))
    with Loopback(snapshot(owners=[None, *[WALLET] * len(SEATS)])) as server:
        server.connected = list(SEATS)
        server.collaborators[FAILING] = {7: 2, 9: 31}
        for token_id in SEATS:
            server.add_result(token_id, "accepted")
        yield server


def test_holder_finds_each_broken_seat_and_its_reason(open_window, server, home_directory):
    def start_game():
        return HolderSession(open_window("--source", server.url, "--size", "1366x768"))

    morning = start_game()
    pin_five_healthy_seats(morning)
    morning.driver.window.close()

    server.swarm["at"] += 8 * HOUR_MS
    server.connected.remove(DISCONNECTED)
    for _ in range(46):
        server.add_result(FAILING, "rejected", "path_violation")
    evening = start_game()
    check_problems_are_shown_without_input(evening)
    check_pinned_agents_by_keyboard(evening)
    check_failing_agent_details(evening)
    check_failed_job(evening, server)
    check_pause_and_recovery(evening, server)
    check_log_and_reopened_card(evening)
    evening.driver.window.close()

    stored = b"".join(path.read_bytes() for path in home_directory.rglob("*") if path.is_file())
    displayed = " ".join(morning.read_texts | evening.read_texts)
    for secret in WALLET[2:22], DEVICE_KEY[:20]:
        assert secret not in displayed
        assert secret.encode() not in stored


def pin_five_healthy_seats(game):
    game.driver.window.set_clipboard_text(WALLET)
    game.driver.press_keys("ctrl+v")
    game.wait_for_text("My agents", "All healthy")
    game.wait_for_text("Swarm vitals", "last 24 hours: peak 330")
    assert len(game.list_rows("My agents")) == len(SEATS)
    assert "attention" not in game.get_text("Toolbar")
    assert not game.get_text(AWAY_CARD)


def check_problems_are_shown_without_input(game):
    game.wait_for_text(AWAY_CARD, FAILURE_REASON)
    game.wait_for_text("Toolbar", "My agents: 2 need attention")
    card = game.get_text(AWAY_CARD)
    assert card.index("#50005: Disconnected") < card.index("#50004: Failing") < card.index("46 rejected")
    game.driver.wait_until(lambda: game.driver.session.selection.followed_token_id in (DISCONNECTED, FAILING))
    game.wait_for_clip(DISCONNECTED, "unplugged")
    game.wait_for_clip(FAILING, "downcast")


def check_pinned_agents_by_keyboard(game):
    game.click_control(AWAY_CARD, "Close")
    assert not game.get_text(AWAY_CARD)
    game.driver.press_keys("i")
    game.driver.wait_until(lambda: "unknown" not in game.get_text("My agents"))
    states = [row.split(".")[0] for row in game.list_rows("My agents")]
    assert states == ["#50005, Disconnected", "#50004, Failing", *(f"#5000{n}, Healthy" for n in (1, 2, 3))]
    assert get_focused_name(game.hud).startswith("#50005")
    game.driver.press_keys("Down")
    assert "newest first: rejected, rejected, rejected, rejected, rejected" in get_focused_name(game.hud)
    game.driver.press_keys("Return")
    if game.get_text("My agents"):  # it stays open where it does not cover the agent
        game.click_control("My agents", "Close")


def check_failing_agent_details(game):
    assert game.driver.session.selected_gaze.is_worried
    game.wait_for_text("Latest result", FAILURE_REASON)
    assert "accepted ·" not in game.get_text("Latest result")
    assert "| Failing |" in game.get_text("Dossier")
    assert "Online" not in game.get_text("Dossier")

    game.click_control("Dossier", "Worker")
    game.wait_for_text("Dossier", "#50009 · 31 jobs | #50007 · 2 jobs")
    assert "codex-cli 1.2.3 | Model: test-model | Version: 0.1.0+test" in game.get_text("Dossier")

    game.click_control("Dossier", "History")
    game.wait_for_text("Dossier", "partly recorded")
    game.click_control("Dossier", "History chart")  # its center is twelve hours ago
    assert "Results unknown, not recorded" in game.get_text("Dossier")

    game.click_control("Dossier", "Results")
    game.wait_for_text("Dossier", f"{FAILURE_REASON.capitalize()}.")


def check_failed_job(game, server):
    nodes = [
        make_node("write_plan", "accepted", 7),
        make_node("build_website", "failed", FAILING, ["write_plan"], failureReason="tests_failed"),
        make_node("write_tests", "accepted", 9, ["write_plan"]),
        make_node("publish", "waiting", None, ["build_website", "write_tests"]),
    ]
    job_id = server.work[FAILING][0]["jobId"]
    server.jobs[job_id] = {"id": job_id, "state": "blocked", "nodes": nodes}
    game.click_control("Dossier", "Build website: rejected")
    game.wait_for_text("Job", "Outcome: blocked")
    assert "Build website: failed #50004, after Write plan. The tests failed." in game.get_text("Job")
    assert "Publish: waiting, after Build website, Write tests" in game.get_text("Job")
    game.click_control("Job", "Close")


def check_pause_and_recovery(game, server):
    for _ in range(3):
        server.add_result(PAUSED, "failed", "runtime_error")
    game.wait_for_text(AWAY_CARD, "after 3 failures in a row: its runtime stopped with an error")
    assert "3 need attention" in game.get_text("Toolbar")
    game.wait_for_clip(PAUSED, "sit_out")
    game.click_control(AWAY_CARD, "Close")

    server.connected.append(DISCONNECTED)
    game.wait_for_text("Toolbar", "2 need attention")
    game.wait_for_clip(DISCONNECTED, "walk")
    assert not game.get_text(AWAY_CARD)


def check_log_and_reopened_card(game):
    game.driver.press_keys("o")
    game.click_control("Event log", "My agents")
    game.wait_for_text("Event log", "#50005: healthy")
    rows = " | ".join(game.list_rows("Event log"))
    assert rows.index("#50005: healthy") < rows.index("#50002: paused") < rows.index("#50005: disconnected")

    game.driver.press_keys("r")
    assert "Away for 8 h" in game.get_text(AWAY_CARD)
    assert get_focused_name(game.hud).startswith("#50002: Paused")
    game.driver.press_keys("Escape")
    assert not game.get_text(AWAY_CARD)
