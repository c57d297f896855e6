import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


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
    assert len(info["muscles"]) == 2 * (65 + 32 + 5)
    assert all(mesh["uvs"] > 0 for mesh in info["meshes"] if mesh["name"] in ("body", "gums", "tongue"))
    names = " ".join(mesh["name"] for mesh in info["meshes"])
    assert all(part in names for part in ("eye", "teeth", "tongue"))


def test_every_alembic_matches_what_the_official_library_read(sinew, data):
    for name, expected in json.loads((data / "alembic/expected.json").read_text())["files"].items():
        path = data / "alembic" / name
        if "error" in expected:
            assert expected["error"] in sinew("info", path, fails=True).stderr.split(name)[1].lower()
            continue
        wanted = {check["sample"] for mesh in expected["meshes"] for check in mesh["checks"]} | {0}
        infos = {n: json.loads(sinew("info", path, "--json", "--sample", n).stdout) for n in wanted}
        assert infos[0]["fps"] == (expected["fps_hint"] or 24)
        assert [mesh["name"] for mesh in infos[0]["meshes"]] == [mesh["path"] for mesh in expected["meshes"]]
        for number, mesh in enumerate(expected["meshes"]):
            for check in mesh["checks"]:
                found = infos[check["sample"]]["meshes"][number]
                assert (found["points"], found["faces"]) == (check["vertex_count"], check["face_count"])
                assert (found["samples"], found["topology"]) == (mesh["sample_count"], mesh["topology"])
                assert sorted(found["face_sets"]) == sorted(mesh["face_sets"])
                assert (found["bounds"] or []) == pytest.approx(check.get("world_bounds", []), rel=1e-5, abs=1e-5), name


def test_it_checks_a_character(sinew, data_or_example):
    info = json.loads(sinew("info", data_or_example("body/body.fbx"), "--json").stdout)
    assert 1.5 < info["size_in_metres"][1] < 2
    roles = {joint["as"]: joint["name"] for joint in info["recognised_joints"]}
    assert {"hips", "head", "left elbow", "right knee"} <= roles.keys()
    assert info["problems"] == []
    assert not any("Anatomy" in note for note in info["notes"])


def test_it_lists_uv_tiles_and_action_units(sinew, data):
    (mesh,) = json.loads(sinew("info", data / "quirks/udim_two_tiles.glb", "--json").stdout)["meshes"]
    assert mesh["uv_tiles"] == [1001, 1002]
    head = json.loads(sinew("info", data / "head/ict_head.glb", "--json").stdout)
    assert "12" in {shape["name"]: shape["action_units"] for shape in head["recognised_shapes"]}["mouthSmile_L"]


def test_it_says_what_would_stop_a_simulation(sinew, arm):
    Path("flat.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "no UVs" in sinew("info", "flat.obj").stdout
    info = json.loads(sinew("info", "flat.obj", "--motion", arm[3], "--json", fails=True).stdout)
    assert info["meshes"][0]["points"] == 3
    assert "no skeleton" in info["problems"][0]


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """An environment whose locale has a decimal comma."""
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    environment = os.environ | {"LOCPATH": str(folder), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment) == b",\n"
    return environment


def test_quirky_files_read_the_same_under_a_decimal_comma(sinew, data, german):
    def pose(name):
        info = json.loads(sinew("info", data / f"quirks/{name}.bvh", "--json", "--sample", 5, env=german).stdout)
        assert (len(info["joints"]), info["samples"], info["sample_time"]) == (17, 6, 0.04)
        return [joint["position"] for joint in info["joints"]]

    for name in (
        "rotation_orders",
        "six_channels",
        "names_with_spaces",
        "tiny_exponents",
        "decimal_comma",
        "extra_row",
    ):
        assert np.allclose(pose(name), pose("clean"), atol=1e-3)
    message = sinew("info", data / "quirks/truncated.bvh", env=german, fails=True).stderr
    assert all(part in message for part in ("truncated.bvh", "6 frames", "only 4"))
    Image.new("RGB", (4, 4), (128, 255, 128)).save("rest.png")
    ramp = data / "quirks/ramp16.png"
    sinew("micro", "--height", ramp, "--tension", "rest.png", "--texel-size", 12.5, "-o", "ramp.png", env=german)
    assert np.array_equal(np.asarray(Image.open("ramp.png"))[0], np.arange(32640, 32896))
    for path in [*(data / "quirks").glob("*.glb"), data / "quirks/prerotation.fbx"]:
        for folder, environment in (("de", german), ("plain", None)):
            sinew("bake", path, "--fps", 12.5, "-o", f"{folder}/a.obj", "-o", f"{folder}/a.usda", env=environment)
        assert all(Path("de", name).read_text() == Path("plain", name).read_text() for name in ("a.obj", "a.usda"))
