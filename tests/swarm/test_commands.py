import json
import signal
import subprocess
import sys

import pytest

from synapse2d.app.cli import main
from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed, poller, sources
from tests.loopback import AT, JOB, WALLET, Loopback, node, seat, snapshot, wait_until


@pytest.fixture
def service():
    events = [node(1, "working", objective=f"\x1b]0;x\x07灯 for {WALLET}"), node(2, "accepted")]
    with Loopback(snapshot([seat(0, last=None), seat(1, working=True), seat(2)], events=events)) as service:
        yield service


def test_status_json_matches_the_published_schema(service, capsys):
    assert main(["status", "#50001", "--json", "--source", service.url]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["source"] == "live"
    assert report["at"] == AT + 1000
    assert report["counts"] == {"working": 1, "online": 0, "idle": 1, "dormant": 1}
    assert report["agents"] == [
        {
            "tokenId": 1,
            "agentId": "50001",
            "presence": "working",
            "workingNow": True,
            "lastActive": "2027-01-15T06:00:00.000Z",
            "acceptanceRate": 11 / 21,
            "judgedRate": 11 / 13,
            "health": "disconnected",
            "recentWork": [],
            "currentWork": {"role": "implement", "step": "build_website", "state": "working", "jobId": JOB},
            "stats": {"attempts": 21, "accepted": 11, "rejected": 1, "failed": 1, "pending": 8, "queued": 0},
        }
    ]


def test_status_prints_vitals_and_the_demo_label(capsys):
    assert main(["status"]) == 0
    output = capsys.readouterr().out
    assert "Agents      1,100: " in output
    assert "DEMO" in output


def test_status_dossier_is_printable_on_an_ascii_terminal(service, run_cli):
    output = run_cli("status", "seat:1", "--source", service.url, PYTHONIOENCODING="ascii").stdout
    for expected_text in (
        "#50001, seat 1",
        "Lantern 1",
        "last worked 2 h ago",
        "]0;x? for 0x?",
        "#50002",
        "rank 2 of 3",
    ):
        assert expected_text in output


def test_status_imports_no_graphics_or_network_library():
    code = "import sys; from synapse2d.app.cli import main; main(['status']); print(*sys.modules)"
    module_names = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "synapse2d.swarm" in module_names
    assert not {"arcade", "pyglet", "numpy", "httpx", "PIL"} & set(module_names)


def test_source_error_is_one_line_and_creates_no_file(service, capsys, tmp_path):
    service.fault = "503"
    for command in (["status"], ["capture", str(tmp_path / "out.jsonl")]):
        assert main([*command, "--source", service.url]) == 1
        assert capsys.readouterr() == (
            "",
            f"synapse2d: Cannot use {service.url}. The server returned HTTP 503 Service Unavailable.\n",
        )
    assert not list(tmp_path.iterdir())


def test_capture_saves_each_poll_without_wallets(service, tmp_path, monkeypatch):
    monkeypatch.setattr(poller.Poller, "get_poll_delay", lambda self, poll_interval_seconds: 0.2)

    def remove_seat_and_respond(request):
        service.swarm["seats"].pop("0", None)
        request.usual()

    service.routes["/workers"] = remove_seat_and_respond
    output_path = tmp_path / "day.jsonl"
    assert main(["capture", str(output_path), "--minutes", "0.03", "--source", service.url]) == 0
    assert WALLET[2:] not in output_path.read_text("utf-8")
    feed = open_feed(str(output_path))
    assert [(change.kind, change.token_id) for change in feed.advance(999).changes] == [("left", 0)]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_sigint_ends_a_capture_cleanly(service, tmp_path):
    command = [sys.executable, "-m", "synapse2d", "capture", "day.jsonl", "--source", service.url]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until((tmp_path / "day.jsonl").exists)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().startswith(b"Saved 1 poll to day.jsonl")
    assert process.returncode == 0
    assert len(open_feed(str(tmp_path / "day.jsonl")).roster.agents) == 3


def test_capture_does_not_save_a_fallback_roster(service, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sources, "API_URL", service.url)
    monkeypatch.delenv("SYNAPSE2D_SOURCE")
    service.fault = "503"
    assert main(["capture", str(tmp_path / "day.jsonl"), "--minutes", "0"]) == 1
    assert "nothing was saved" in capsys.readouterr().err
    assert not (tmp_path / "day.jsonl").exists()


def test_captured_demo_keeps_its_label(tmp_path):
    output_path = tmp_path / "demo.jsonl"
    assert main(["capture", str(output_path), "--source", "demo:20", "--minutes", "1"]) == 0
    assert open_feed(str(output_path)).origin.mark == "DEMO"
    assert output_path.read_bytes().count(b"\n") == 14


def test_capture_requires_force_to_overwrite(tmp_path):
    output_path = tmp_path / "demo.jsonl"
    command = ["capture", str(output_path), "--source", "demo:20"]
    assert main([*command, "--minutes", "1"]) == 0
    original_bytes = output_path.read_bytes()
    assert main(command) == 1
    assert output_path.read_bytes() == original_bytes
    assert main([*command, "--force"]) == 0
    assert len(output_path.read_bytes()) > len(original_bytes)


def test_capture_does_not_overwrite_its_source(tmp_path, capsys):
    output_path = str(tmp_path / "day.jsonl")
    assert main(["capture", output_path, "--source", "demo:20", "--minutes", "1"]) == 0
    original_bytes = (tmp_path / "day.jsonl").read_bytes()
    assert main(["capture", output_path, "--source", output_path, "--force"]) == 1
    assert "is the source" in capsys.readouterr().err
    assert (tmp_path / "day.jsonl").read_bytes() == original_bytes


def test_status_and_arena_accept_a_nickname(capsys):
    profile = Profile.load()
    feed = open_feed("demo:60")
    profile.set_nickname(feed.origin, feed.roster, 7, "Ada")
    profile.flush()
    for command, list_key in (["status"], "agents"), (["arena", "--seconds", "0.1", "--follow"], "players"):
        assert main([*command, "ada", "--json", "--source", "demo:60"]) == 0
        assert 7 in [agent["tokenId"] for agent in json.loads(capsys.readouterr().out)[list_key]]


def test_acceptance_rate_is_rounded_down(tmp_path, capsys):
    (tmp_path / "swarm.json").write_text(json.dumps(snapshot([seat(1, attempts=1000, accepted=999)])))
    assert main(["status", "seat:1", "--source", str(tmp_path / "swarm.json")]) == 0
    assert "99%, rank 1" in capsys.readouterr().out
