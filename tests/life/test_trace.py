import numpy as np
import pytest

from synapse2d.app.cli import main
from synapse2d.life.trace import build_trace

TRACE_OPTIONS = "--seconds", "3", "--source", "demo:200"


@pytest.fixture(scope="module")
def trace_arrays(tmp_path_factory):
    directory = tmp_path_factory.mktemp("trace")
    path = directory / "no_extension"
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("SYNAPSE2D_HOME", str(directory / "home"))
        assert main(["trace", str(path), *TRACE_OPTIONS]) == 0
    with np.load(path) as archive:
        return dict(archive)


@pytest.mark.parametrize(
    ("name", "expected"), [("xy", (30, 200, 2)), ("activity", (30, 200)), ("travelling", (30, 200))]
)
def test_trace_has_ten_samples_per_second_for_each_agent(trace_arrays, name, expected):
    assert trace_arrays[name].shape == expected


def test_trace_has_its_metadata(trace_arrays):
    expected_activities = {"roam", "read", "play", "learn", "teach", "chat", "rest", "work", "review"}
    assert trace_arrays["token_id"].tolist() == list(range(200))
    assert trace_arrays["t"][-1] == 2.9
    assert trace_arrays["body_radius"] == 0.3
    assert expected_activities <= set(trace_arrays["activity_names"])


def test_trace_marks_traveling_agents(trace_arrays):
    assert trace_arrays["travelling"].any()


def test_trace_is_identical_in_another_process(trace_arrays, run_cli, tmp_path):
    assert run_cli("trace", "rerun.npz", *TRACE_OPTIONS).returncode == 0
    with np.load(tmp_path / "rerun.npz") as archive:
        np.testing.assert_equal(dict(archive), trace_arrays)


@pytest.mark.parametrize(
    ("file_name", "seconds", "expected_error"),
    [("existing.npz", 1, "--force"), ("new.npz", 80000, "at most")],
)
def test_rejected_command_writes_no_file(tmp_path, capsys, file_name, seconds, expected_error):
    (tmp_path / "existing.npz").write_text("original")
    assert main(["trace", str(tmp_path / file_name), "--seconds", str(seconds)]) == 1
    assert expected_error in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.glob("*.npz")] == ["original"]


def test_removed_seat_keeps_its_last_position(create_world):
    world = create_world(3)

    def generate_frames():
        yield world.frame
        world.set_agents({2: world.roster.agents[2]})
        for _ in range(59):
            world.step()
            yield world.frame

    arrays = build_trace(world, generate_frames(), 60)
    assert arrays["activity_names"][arrays["activity"][-1, :2]].tolist() == ["gone", "gone"]
    assert np.array_equal(arrays["xy"][-1, :2], arrays["xy"][-5, :2])
    assert arrays["xy"][-1].all()
