"""Retargeted clips against answers that were worked out without Sinew."""

import json

import numpy as np
import pytest
from readers import read_pc2


def farthest(points, others):
    return np.linalg.norm(points[:, None] - others, axis=2).min(axis=1).max()


@pytest.mark.parametrize("name", ["fingers", "planted_feet", "rigify_loose"])
def test_the_figure_takes_the_pose_that_is_expected(sinew, data, tmp_path, name):
    folder = data / "imports/figures"
    expected = json.loads((folder / f"{name}.expected.json").read_text())
    sinew(*expected["arguments"], "--set", "solver.preroll=0.1", "-o", tmp_path / "a.pc2", cwd=folder)
    frames = read_pc2("a.pc2")[1]
    assert len(frames) == expected["frame_count"]
    for number, frame in expected["frames"].items():
        wanted, found = np.array(frame["points"]), frames[int(number) - 1]
        assert farthest(wanted, found) < expected["tolerance"]
        assert expected["compare"] != "both ways" or farthest(found, wanted) < expected["tolerance"]
    info = json.loads(sinew("info", "--json", *expected["arguments"][2:5], cwd=folder).stdout)
    assert info["motion_plays"] == "retargeted"
    assert expected.get("recognised", {}).items() <= {j["as"]: j["name"] for j in info["recognised_joints"]}.items()


def test_a_finger_that_is_a_centimetre_off_leaves_the_clip_as_written(sinew, data):
    plain = [data / "body/body.glb", "--set", "skin.blend=0", "--set", "solver.preroll=0.1"]
    for name in ("own_rig", "own_rig_pinky_1cm"):
        sinew("bake", *plain, "--motion", data / f"faults/{name}.bvh", "-o", f"{name}.pc2")
    apart = np.linalg.norm(read_pc2("own_rig.pc2")[1] - read_pc2("own_rig_pinky_1cm.pc2")[1], axis=2)
    assert apart.max() < 0.0101
    assert np.percentile(apart, 90) < 1e-4
    assert "plays: as written" in sinew("info", plain[0], "--motion", data / "faults/own_rig_pinky_1cm.bvh").stdout


def test_a_repair_is_reported(sinew, data):
    clip = data / "motion/cmu_dance.bvh"
    assert {"name": "RightUpLeg", "fault": "flip", "sample": 193} in json.loads(sinew("info", "--json", clip).stdout)[
        "repairs"
    ]
    assert "RightUpLeg" in sinew("bake", "arm", "--motion", clip, "--frames", 1, "-o", "a.pc2").stderr


def test_a_quadrupeds_clip_is_refused_by_name(sinew, data):
    animals = [
        *(data / "animals").glob("*.bvh"),
        *(data / "animals").glob("*_*.glb"),
        data / "real/motion/dog_walk_run.bvh",
    ]
    for clip in animals:
        assert not json.loads(sinew("info", "--json", clip).stdout)["humanoid"], clip
        assert "quadruped" in sinew("bake", "arm", "--motion", clip, "-o", "a.pc2", fails=True).stderr, clip
