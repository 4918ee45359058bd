"""Adds one row to the activity table, in a copy of the package, and runs both worlds on that copy."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import synapse2d

END_OF_TABLE = ")\nACTIVITIES = "
NEW_ROW = """\
    ActivitySpec(
        name="rehearse",
        label="Rehearsing",
        travel_label="Going to rehearse",
        base_utility=2.0,
        duration_range_seconds=(5, 10),
        poses={"vr_pad": Pose("clap")},
    ),
"""
SCRIPT = """
import json

from synapse2d.city import build_city
from synapse2d.life import World
from synapse2d.life.animation_clips import CLIPS
from synapse2d.life.loop import LoopWorld
from synapse2d.life.trace import build_trace, generate_frames
from synapse2d.swarm import open_feed


def list_rehearsals(world):
    return [
        {"description": world.describe(token_id), "clip": CLIPS[clip].name}
        for token_id, clip in zip(world.frame.token_ids.tolist(), world.frame.clip)
        if world.get_activity(token_id) == "rehearse"
    ]


city, feed = build_city(0), open_feed("demo:200")
loop_rehearsals = list_rehearsals(LoopWorld(World(city, feed.roster), 4))
world = World(city, feed.roster)
initial_rehearsals = list_rehearsals(world)
trace = build_trace(world, generate_frames(world, feed, 400), 400)
is_rehearsing = trace["activity_names"][trace["activity"]] == "rehearse"
print(json.dumps({
    "loop": loop_rehearsals,
    "initial": initial_rehearsals,
    "final": list_rehearsals(world),
    "start_count": int((is_rehearsing[1:] & ~is_rehearsing[:-1]).sum()),
    "end_count": int((is_rehearsing[:-1] & ~is_rehearsing[1:]).sum()),
}))
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    directory = tmp_path_factory.mktemp("new_activity")
    package_path = shutil.copytree(Path(synapse2d.__file__).parent, directory / "synapse2d")
    table_path = package_path / "life" / "activities.py"
    source = table_path.read_text(encoding="utf-8")
    table_path.write_text(source.replace(END_OF_TABLE, NEW_ROW + END_OF_TABLE), encoding="utf-8")
    command = [sys.executable, "-c", SCRIPT]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_world_plays_the_clip_of_a_new_activity(report):
    assert {entry["clip"] for entry in report["initial"]} == {"clap"}


def test_world_describes_a_new_activity_with_its_labels(report):
    labels = {entry["description"].partition(" in Arcade")[0] for entry in report["final"]}
    assert labels == {"Going to rehearse", "Rehearsing"}


def test_trace_shows_a_new_activity_starting_and_ending(report):
    assert report["start_count"] > 0
    assert report["end_count"] > 0


def test_loop_world_plays_and_describes_a_new_activity(report):
    assert {(entry["clip"], entry["description"]) for entry in report["loop"]} == {("clap", "Rehearsing")}
