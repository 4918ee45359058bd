import json

import pytest

from tests.support.fake_decider_server import FakeDeciderServer

ARENA_ARGUMENTS = "arena", "--json", "--source", "demo:200"
API_KEY = "sk-secret"


def test_json_result_is_deterministic_and_needs_no_opengl(run_cli):
    arguments = *ARENA_ARGUMENTS, "--agents", 32, "--seconds", 15
    process = run_cli(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert json.loads(process.stdout)["seconds"] == 15
    assert run_cli(*arguments).stdout == process.stdout
    assert "pyglet" not in process.stderr
    assert "httpx" not in process.stderr


def test_json_result_lists_players_by_descending_score(run_cli):
    result = json.loads(run_cli(*ARENA_ARGUMENTS, "--agents", 32, "--seconds", 5).stdout)
    scores = [player["score"] for player in result["players"]]
    assert result["seconds"] == 5
    assert result["decisions"]["service"] == 0
    assert result["decisions"]["code"] > 0
    assert len({player["tokenId"] for player in result["players"]}) == 32
    assert scores == sorted(scores, reverse=True)


def test_service_decides_in_real_time_without_leaking_the_api_key(run_cli, tmp_path):
    with FakeDeciderServer() as server:
        process = run_cli(*ARENA_ARGUMENTS, "--seconds", 4, "--decider", server.url, MS_API_KEY=API_KEY)
    assert json.loads(process.stdout)["decisions"]["service"] > 0
    assert server.calls[0].headers["Authorization"] == f"Bearer {API_KEY}"
    assert len(server.calls) <= 8
    written_bytes = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert API_KEY not in process.stdout + process.stderr
    assert API_KEY.encode() not in written_bytes


def test_401_is_reported_once_and_the_match_completes(run_cli):
    with FakeDeciderServer(lambda call: (401, {})) as server:
        process = run_cli(*ARENA_ARGUMENTS, "--seconds", 20, "--decider", server.url, MS_API_KEY=API_KEY)
    assert process.returncode == 0
    assert json.loads(process.stdout)["decisions"]["service"] == 0
    assert process.stderr.count("\n") == 1
    assert "401" in process.stderr
    assert len(server.calls) <= 2


@pytest.mark.parametrize("option", [("--agents", 33), ("--seconds", "nan"), ("--decider", "nonsense")])
def test_invalid_option_exits_with_a_short_error(run_cli, option):
    process = run_cli(*ARENA_ARGUMENTS, *option)
    assert process.returncode != 0
    assert not process.stdout
    assert process.stderr.count("\n") <= 2
    assert "unexpected" not in process.stderr
