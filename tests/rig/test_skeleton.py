import copy
import json

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from synapse2d.files import SPINE_EXPORTS
from synapse2d.rig.atlas import read_atlas
from synapse2d.rig.character_rig import CharacterRig
from synapse2d.rig.layers import RELEASED_SKIN_ALIASES
from synapse2d.rig.pose import ROTATION, SCALE_X, X
from synapse2d.rig.schema import RigError
from synapse2d.rig.skeleton import Skeleton

ATLAS = "flag.png\npma: true\ncloth\nbounds: 0, 0, 8, 2\noffsets: 2, 0, 10, 4\npole\nbounds: 9, 0, 2, 20\n"
FLAG = {
    "skeleton": {"spine": "4.2.43"},
    "bones": [{"name": "root"}, {"name": "top", "parent": "root", "y": 20, "scaleX": 2}],
    "slots": [
        {"name": "pole", "bone": "root", "attachment": "pole"},
        {"name": "cloth", "bone": "top", "attachment": "cloth"},
    ],
    "skins": [
        {
            "name": "default",
            "attachments": {
                "pole": {"pole": {"y": 10, "width": 2, "height": 20}},
                "cloth": {"cloth": {"x": 5, "width": 10, "height": 4}},
            },
        },
        {"name": "bare", "attachments": {"cloth": {"cloth": {"path": "pole", "width": 1, "height": 1}}}},
    ],
    "animations": {
        "fly": {
            "bones": {
                "root": {"rotate": [{"time": 1}, {"time": 3, "value": 350}]},
                "top": {
                    "translatex": [{"time": 1, "value": 4, "curve": "stepped"}, {"time": 2, "value": 8}],
                    "scale": [{"curve": [0, 1, 0, 3, 0, 1, 4, 1]}, {"time": 4, "x": 3}],
                },
            },
            "slots": {
                "cloth": {"attachment": [{"time": 3}], "rgba": [{}, {"time": 2, "color": "ff000000"}]},
            },
            "drawOrder": [{"time": 1, "offsets": [{"slot": "cloth", "offset": -1}]}, {"time": 2}],
            "events": [{"time": 0.5, "name": "flap"}],
        }
    },
}


@pytest.fixture(scope="module")
def load_skeleton(tmp_path_factory):
    directory = tmp_path_factory.mktemp("flag")

    def load_skeleton(document=FLAG, atlas=ATLAS):
        (directory / "flag.atlas").write_bytes(atlas.encode())
        (directory / "flag.json").write_bytes(
            document if isinstance(document, bytes) else json.dumps(document).encode()
        )
        return Skeleton(directory / "flag.json", read_atlas(directory / "flag.atlas"))

    return load_skeleton


def replace_field(path, value):
    document = node = copy.deepcopy(FLAG)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return document


def iterate_json_paths(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from iterate_json_paths(child, (*path, key))


def test_poses_match_spine_reference(samples_directory):
    directory = samples_directory / "spine"
    for expected in json.loads((directory / "poses.json").read_text()):
        skeleton = Skeleton(directory / expected["skeleton"], read_atlas(directory / expected["atlas"]))
        pose = skeleton.animation(expected["animation"]).pose(expected["time"])
        quads = skeleton.quads(pose, expected["skin"] or "default")
        assert [quad.slot for quad in quads] == [slot["slot"] for slot in expected["slots"]]
        for quad, slot in zip(quads, expected["slots"], strict=True):
            assert quad.corners.ravel() == pytest.approx(slot["vertices"], abs=0.01)
            assert quad.color == pytest.approx(slot["rgba"], abs=0.002)


def test_trimmed_region_is_transformed_by_its_bone(load_skeleton):
    skeleton = load_skeleton()
    assert skeleton.quads(skeleton.setup_pose)[1].corners == pytest.approx(
        np.array([(4, 18), (4, 20), (20, 20), (20, 18)])
    )


def test_skin_falls_back_to_default_skin(load_skeleton):
    skeleton = load_skeleton()
    assert [quad.attachment.region.bounds.x for quad in skeleton.quads(skeleton.setup_pose, "bare")] == [9, 9]


@pytest.mark.parametrize(("time", "x"), [(-5, 0), (0.99, 0), (1, 4), (1.99, 4), (2, 8), (99, 8)])
def test_stepped_timeline_holds_between_and_beyond_keyframes(load_skeleton, time, x):
    assert load_skeleton().animation("fly").pose(time).bones[1, X] == x


def test_rotation_does_not_take_shorter_arc(load_skeleton):
    assert load_skeleton().animation("fly").pose(2).bones[0, ROTATION] == 175


def test_bezier_scale_multiplies_setup_value(load_skeleton):
    pose = load_skeleton().animation("fly").pose(0.5)  # the curve's parameter is 0.5 at this time
    assert pose.bones[1, SCALE_X] == pytest.approx(2 * 2)


def test_draw_order_and_attachment_timelines_select_quads(load_skeleton):
    skeleton = load_skeleton()
    fly = skeleton.animation("fly")
    drawn = [[quad.slot for quad in skeleton.quads(fly.pose(time))] for time in range(4)]
    assert drawn == [["pole", "cloth"], ["cloth", "pole"], ["pole", "cloth"], ["pole"]]


def test_color_timeline_is_interpolated(load_skeleton):
    assert load_skeleton().animation("fly").pose(1).colors[1].tolist() == [1, 0.5, 0.5, 0.5]


def test_duration_is_time_of_last_keyframe(load_skeleton):
    assert load_skeleton().animation("fly").duration_seconds == 4


def test_events_are_listed_with_their_times(load_skeleton):
    assert load_skeleton().animation("fly").events == [(0.5, "flap")]


ANIMATION_PATH = ("animations", "fly")
ATTACHMENT_PATH = ("skins", 0, "attachments", "cloth", "cloth")


@pytest.mark.parametrize(
    ("path", "value", "expected_message"),
    [
        (("skeleton", "spine"), "3.8.99", "3.8.99.*export it as 4.2"),
        (("skeleton", "spine"), "4.20.1", "export it as 4.2"),
        (("ik",), [{"name": "aim"}], "IK constraints"),
        (("physics",), [{"name": "sway"}], "physics constraints"),
        ((*ATTACHMENT_PATH, "type"), "mesh", "'cloth' is a 'mesh'"),
        ((*ATTACHMENT_PATH, "sequence"), {"count": 2}, "sequence"),
        ((*ATTACHMENT_PATH, "path"), "silk", "no region 'silk'"),
        (("bones", 1, "inherit"), "noScale", "inherit"),
        (("bones", 1, "parent"), "top", "after its parent"),
        (("bones", 1, "name"), "root", "two bones"),
        (("slots", 0, "bone"), "mast", "no bone 'mast'"),
        ((*ANIMATION_PATH, "attachments"), {"default": {}}, "'fly', deform"),
        ((*ANIMATION_PATH, "slots", "cloth", "rgba2"), [], "'rgba2' timelines"),
        ((*ANIMATION_PATH, "bones", "root", "rotate", 0, "angle"), 5, "angle"),
        ((*ANIMATION_PATH, "bones", "root", "rotate", 0, "time"), 5, "out of order"),
        ((*ANIMATION_PATH, "bones", "top", "scale", 0, "curve"), [0, 0, 1, 1], "four numbers"),
        ((*ANIMATION_PATH, "drawOrder", 0, "offsets", 0, "offset"), 7, "draw order"),
    ],
)
def test_invalid_or_unsupported_field_is_named_in_error(load_skeleton, path, value, expected_message):
    with pytest.raises(RigError, match=f"flag.json.*{expected_message}"):
        load_skeleton(replace_field(path, value))


@pytest.mark.parametrize(
    "data", [b"", b"[]", b"\xff\xfe{", b'{"skeleton": {"spine": "4.2"}, "x": ' + b"[" * 99999]
)
def test_non_spine_data_is_rejected(load_skeleton, data):
    with pytest.raises(RigError, match="not Spine"):
        load_skeleton(data)


@pytest.mark.parametrize(
    "fields",
    [{"type": "boundingbox", "vertexCount": 3, "vertices": [0, 0, 1, 0, 0, 1]}, {"type": "point", "x": 3}],
)
def test_attachment_that_draws_nothing_is_ignored(load_skeleton, fields):
    skeleton = load_skeleton(replace_field(ATTACHMENT_PATH, fields))
    assert [quad.slot for quad in skeleton.quads(skeleton.setup_pose)] == ["pole"]


def test_old_version_is_reported_before_an_atlas_error(tmp_path):
    (tmp_path / "figure.atlas").write_text("figure.png\ncloth\n  rotate: true\n  xy: 2, 2\n  size: 8, 2\n")
    (tmp_path / "figure-front.json").write_text(json.dumps(replace_field(("skeleton", "spine"), "3.8.99")))
    with pytest.raises(RigError, match=r"export it as 4\.2"):
        CharacterRig(tmp_path)


def test_missing_file_is_named_in_error(tmp_path):
    with pytest.raises(RigError, match=r"Cannot read .*none\.atlas"):
        read_atlas(tmp_path / "none.atlas")


STRINGS = st.sampled_from(["root", "top", "pole", "cloth", "stepped", "ff00ff", "", "\n"])
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | STRINGS,
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(STRINGS, inner, max_size=2),
    max_leaves=8,
)


@settings(max_examples=400)
@example(path=(*ANIMATION_PATH, "bones", "top", "scale", 1), replacement={"\n": None}, time=0.0)
@given(st.sampled_from(list(iterate_json_paths(FLAG))), JSON_VALUES, st.floats(-1, 5))
def test_corrupt_skeleton_is_rejected_or_has_finite_poses(load_skeleton, path, replacement, time):
    try:
        skeleton = load_skeleton(replace_field(path, replacement))
    except RigError as error:
        assert "\n" not in str(error)
        return
    for pose in [
        skeleton.setup_pose,
        *(skeleton.animation(name).pose(time) for name in skeleton.animation_names),
    ]:
        assert all(np.isfinite(quad.corners).all() for quad in skeleton.quads(pose))


@settings(max_examples=200)
@given(st.integers(0, len(ATLAS)), st.integers(0, 6), st.text("0-9,: \n\r²٣rotae", max_size=6))
def test_corrupt_atlas_is_rejected_or_has_finite_poses(load_skeleton, index, deleted_count, replacement):
    try:
        skeleton = load_skeleton(atlas=ATLAS[:index] + replacement + ATLAS[index + deleted_count :])
    except RigError as error:
        assert "flag." in str(error)
        return
    assert all(np.isfinite(quad.corners).all() for quad in skeleton.quads(skeleton.setup_pose))


def test_released_skin_names_select_their_accessories():
    skeleton = Skeleton(
        SPINE_EXPORTS / "figure-se.json", read_atlas(SPINE_EXPORTS / "figure.atlas"), lazy=True
    )
    pose = skeleton.animation("walk").pose(0.25)

    def list_attachments(skin):
        return [quad.attachment for quad in skeleton.quads(pose, skin=skin)]

    assert list_attachments("scarf0") == list_attachments("bodywear/scarf") != list_attachments("default")
    assert list_attachments("antenna2") == list_attachments("headwear/cat-ears")
    assert len(set(RELEASED_SKIN_ALIASES.values()) & skeleton.skins.keys()) == 24
