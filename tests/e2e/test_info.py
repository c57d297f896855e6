import json
from pathlib import Path

import numpy as np
import pytest


def test_every_clip_matches_its_expected_positions(sinew, data):
    clips = json.loads((data / "motion/expected.json").read_text())
    assert len(list((data / "motion").glob("*.bvh"))) == sum(name.endswith(".bvh") for name in clips) > 0
    for path in (data / "motion").glob("*.bvh"):
        expected = clips[path.name]
        for sample in expected["samples"]:
            info = json.loads(sinew("info", path, "--json", "--sample", sample["frame"]).stdout)
            assert info["samples"] == expected["frame_count"]
            assert info["sample_time"] == pytest.approx(expected["frame_time"])
            assert len(info["joints"]) == expected["joint_count"]
            assert (info["end_sites"], info["channels"]) == (expected["end_site_count"], expected["channel_count"])
            positions = {joint["name"]: joint["position"] for joint in info["joints"]}
            for name, position in sample["positions"].items():
                assert np.allclose(positions[name], position, rtol=0, atol=expected["tolerance"]), (path, name)


def test_the_example_human_is_whole(sinew, program):
    if not (program.parent / "examples/human.fbx").exists():
        pytest.skip("the example human has not been downloaded")
    info = json.loads(sinew("info", "human", "--json").stdout)
    assert info["humanoid"]
    assert len(info["shapes"]) == 52
    assert len(info["muscles"]) == 2 * (59 + 17)
    assert all(mesh["uvs"] > 0 for mesh in info["meshes"] if "eye" not in mesh["name"])
    names = " ".join(mesh["name"] for mesh in info["meshes"])
    assert all(part in names for part in ("eye", "teeth", "tongue"))


def test_the_manual_lists_the_settings_as_declared(sinew):
    assert sinew("settings").stdout in (Path(__file__).parents[2] / "docs/settings.md").read_text()
