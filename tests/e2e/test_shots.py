"""Keys, fixes, actors, props, rigs and cycles, on the example arm."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from readers import read_pc2
from test_flesh import points_of, write_box


@pytest.fixture
def baked(sinew):
    def bake(*options, frames="1-12"):
        sinew("bake", *options, "--frames", frames, "-o", "points.pc2")
        return read_pc2("points.pc2")[1].astype(float)

    return bake


def edit(path, **changes):
    Path(path).write_text(json.dumps(json.loads(Path(path).read_text()) | changes))


def test_a_keyed_setting_and_a_faded_layer_change_only_their_frames(sinew, baked, arm):
    usual, plain = baked(*arm), baked(*arm, "--set", "skin.blend=0")
    keyed = baked(*arm, "--set", "skin.blend=4:1 9:0")
    assert np.array_equal(keyed[:4], usual[:4])
    assert np.abs(keyed[8:] - plain[8:]).max() < 0.02 * np.abs(usual - plain).max()

    sinew("rig", *arm, "-o", "scene.json")
    edit("scene.json", maps={"blend": [{"value": 0, "keys": "4:0 9:1"}]})
    assert np.abs(baked("scene.json") - keyed).max() < 0.02 * np.abs(usual - plain).max()
    assert "cannot change" in sinew("bake", *arm, "--set", "solver.substeps=1:2 5:3", "-o", "a.abc", fails=True).stderr


def sculpted(sinew, arm):
    """Frame 8 as an OBJ, with a bump pulled out of it. Returns the moves."""
    sinew("bake", *arm, "--frames", "8", "-o", "frame.#.obj")
    points = points_of("frame.8.obj")
    moves = np.outer(np.clip(1 - np.linalg.norm(points - points[len(points) // 3], axis=1) / 5, 0, 1), (0.5, 2, 1))
    rows = iter(points + moves)
    lines = Path("frame.8.obj").read_text().splitlines()
    Path("bump.obj").write_text("\n".join("v {} {} {}".format(*next(rows)) if s[:2] == "v " else s for s in lines))
    return moves


def test_a_sculpted_frame_comes_back_as_a_fix_that_rides_with_the_body(sinew, baked, arm):
    moves = sculpted(sinew, arm)
    sinew("rig", *arm, "--sculpt", "bump.obj=8", "-o", "scene.json")
    usual = baked(*arm, frames="1-14")
    added = baked("scene.json", frames="1-14") - usual
    assert np.abs(added[7] - moves).max() < 0.002
    assert not added[[0, 1, 2, 12, 13]].any()

    turned = baked("scene.json", "--set", "place.turn=90", frames="8")[0]
    assert np.abs(turned[:, [2, 1, 0]] * (-1, 1, 1) - usual[7] - moves).max() < 0.05
    assert np.abs(baked("scene.json", "--start-frame", 1001, frames="1008")[0] - usual[7] - moves).max() < 0.002

    fix = json.loads(Path("scene.json").read_text())["fixes"]["bump"]
    edit("scene.json", fixes={"bump": {"moves": fix["moves"], "muscle": "biceps_long_head_l", "activation": 0.8}})
    firing = ["--set", "muscles.*.activation=0.4"]
    lengths = np.linalg.norm(baked("scene.json", *firing) - baked(*arm, *firing), axis=2)
    assert np.allclose(lengths, np.linalg.norm(moves, axis=1) / 2, atol=0.002)


def test_an_unfit_sculpt_prop_or_camera_is_named_and_leaves_the_scene(sinew, arm):
    sculpted(sinew, arm)
    write_box("box.obj", (0, 0, 0), (1, 1, 1))
    sinew("rig", *arm, "-o", "scene.json")
    before = Path("scene.json").read_text()
    for option, value, cause in (
        ("--sculpt", "box.obj=8", "points"),
        ("--sculpt", "bump.obj=60", "frame 60"),
        ("--sculpt", "gone.obj=8", "gone.obj"),
        ("--shot-camera", "box.obj", "camera"),
        ("--shot-camera", "gone.fbx", "gone.fbx"),
        ("--collider", "gone.obj", "gone.obj"),
    ):
        message = sinew("rig", "scene.json", option, value, "-o", "scene.json", fails=True).stderr
        assert value.partition("=")[0] in message
        assert cause in message
    assert Path("scene.json").read_text() == before


def test_two_actors_press_on_each_other_and_each_has_its_cache(sinew, baked):
    alone = baked("arm", frames="1")[0]
    sinew("rig", "arm", "--actor", "lower", "-o", "scene.json")
    middle = alone[np.abs(alone[:, 0] - np.percentile(alone[:, 0], 15)) < 2]
    apart = 0.85 * np.ptp(middle[:, 2])
    sinew("rig", "scene.json", "--actor", "upper", "--character", "arm", f"--set=place.z={apart}cm", "-o", "scene.json")
    assert "lower, upper" in sinew("bake", "scene.json", "-o", "one.pc2", fails=True).stderr
    assert "lower, upper" in sinew("bake", "scene.json", "--actor", "third", "-o", "one.pc2", fails=True).stderr
    sinew("bake", "scene.json", "-o", "<ACTOR>.pc2")
    lower, upper = read_pc2("lower.pc2")[1][0] - alone, read_pc2("upper.pc2")[1][0] - alone - (0, 0, apart)
    assert lower[:, 2].min() < -0.3 < 0.3 < upper[:, 2].max()
    assert np.array_equal(baked("scene.json", "--actor", "upper", frames="1"), read_pc2("upper.pc2")[1])
    sinew("farm", "scene.json", "--local")
    assert sorted(file.name for file in Path("farm/scene").glob("*.abc")) == ["shot.lower.abc", "shot.upper.abc"]


def test_a_prop_on_a_joint_keeps_its_dent_as_the_joint_moves(sinew, baked, arm):
    joint = json.loads(sinew("info", "arm", "--json").stdout)["joints"][0]["name"]
    write_box("box.obj", (-1, -1, -1), (1, 1, 1))
    sinew("rig", *arm, "-o", "scene.json")
    edit("scene.json", colliders=[{"file": "box.obj", "joint": joint, "position": [0.1, -0.06, 0.06], "scale": 4}])
    dents = [
        np.linalg.norm(baked("scene.json", *place, frames="1") - baked(*arm, *place, frames="1"), axis=2)
        for place in ([], ["--set", "place.x=2", "--set", "place.turn=120"])
    ]
    assert dents[0].max() > 0.3
    assert np.abs(dents[1] - dents[0]).max() < 0.1
    edit("scene.json", colliders=[{"file": "box.obj", "joint": "nose"}])
    assert "nose" in sinew("bake", "scene.json", "-o", "a.abc", fails=True).stderr


def test_a_rig_serves_many_shots_and_one_overrides_it(sinew, baked, arm):
    tuning = ["--set", "muscles.*.size=1.2", "--set", "muscles.biceps_*.size=1.4", "--map", "fat=1.5"]
    sinew("rig", *arm, *tuning, "--set", "skin.jiggle=1:1 9:0", "--save-rig", "assets/arm.json")
    assert not {"motion", "fps"} & set(json.loads(Path("assets/arm.json").read_text()))
    shot = ["--rig", "assets/arm.json", *arm[2:]]
    sinew("rig", *shot, "-o", "a.json")
    sinew("rig", *shot, "--set", "muscles.*.size=1.2", "--set", "skin.sliding=0.5", "-o", "b.json")
    assert json.loads(Path("b.json").read_text())["settings"] == {"muscles.*.size": 1.2, "skin.sliding": 0.5}
    assert np.array_equal(baked("a.json"), baked(*arm, *tuning))

    change = ["--set", "skin.sliding=2", "--set", "skin.jiggle=2"]
    sinew("rig", "--rig", "assets/arm.json", *change, "--save-rig", "assets/arm.json")
    assert Path("assets/arm.json.1.bak").exists()
    assert np.array_equal(baked("a.json"), baked(*arm, *tuning, *change))
    own = ["--set", "muscles.*.size=1.2", "--set", "skin.sliding=0.5"]
    assert np.array_equal(baked("b.json"), baked(*arm, *tuning, *change, *own))
    assert "--rig" in sinew("bake", "assets/arm.json", "-o", "a.abc", fails=True).stderr


def test_a_cycles_cache_closes_with_no_seam(sinew, arm):
    lines = Path(arm[3]).read_text().splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("Frames:"))
    rows = lines[start + 2 :][20:45]
    Path("cycle.bvh").write_text("\n".join([*lines[:start], "Frames: 49", lines[start + 1], *rows, *rows[-2::-1]]))
    sinew("bake", "arm", "--motion", "cycle.bvh", "--set", "motion.cycles=2", "-o", "cycle.pc2")
    points = read_pc2("cycle.pc2")[1]
    lap = len(points) // 2
    assert np.abs(points[-1] - points[0]).max() < 1e-3
    assert np.abs(points[lap - 6 : lap + 1] - points[-7:]).max() < 0.1 < np.abs(points[lap // 2] - points[0]).max()


def test_the_distance_view_is_cold_on_plain_skinning(sinew, arm):
    def warm_pixels(*options):
        sinew("render", *arm, *options, "--view", "distance", "--frames", 1, "--size", "160x120", "-o", "a.png")
        picture = np.asarray(Image.open("a.png"), int)
        return (picture[..., 0] > picture[..., 2] + 30).sum()

    assert warm_pixels("--set", "muscles.*.size=1.5") > 50 + 5 * warm_pixels("--set", "skin.blend=0")
