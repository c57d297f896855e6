"""Ways in which a job could lose a file or a user's work, or give a wrong result without a word."""

import json
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from readers import read_exr, read_pc2
from writers import write_pc2

QUICK = ["--set", "solver.preroll=0.1"]
SQUARE = "v 0 0 0\nv 0.1 0 0\nv 0.1 0.1 0\nv 0 0.1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


def scene_in(path):
    return json.loads(Path(path).read_text())


def edit_glb(source, target, change):
    """`change` gets the document, and a function that gives an accessor's values, which it may write to."""
    raw = Path(source).read_bytes()
    size = struct.unpack_from("<I", raw, 12)[0]
    document, binary = json.loads(raw[20 : 20 + size]), bytearray(raw[28 + size :])

    def values(number):
        accessor = document["accessors"][number]
        start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(binary, kind, accessor["count"] * (3 if accessor["type"] == "VEC3" else 1), start).reshape(
            -1, 3
        )

    change(document, values)
    Path(target).write_bytes(raw[: 28 + size] + binary)


def test_each_farm_job_keeps_its_plan_and_each_shot_its_folder(sinew):
    for name, start in (("a", 10), ("b", 20)):
        sinew("rig", "arm", *QUICK, "--start-frame", start, "-o", f"{name}/scene.json")
        sinew("farm", f"{name}/scene.json", "--cache", "shot.pc2", "--openjd", f"{name}.json")
    for name in "ab":
        sinew("task", scene_in(f"{name}.json")["parameterDefinitions"][1]["default"], "simulate", 0)
    sinew("farm", "a/scene.json", "--cache", "shot.pc2", "--local")
    assert {path.parent.name: read_pc2(path)[0] for path in Path("farm").rglob("shot.pc2")} == {
        "scene": 10,
        "scene_2": 20,
    }


def test_keys_and_clips_move_with_the_start_frame(sinew, arm):
    keys = ["--set", "muscles.biceps*.keys=2:0 4:1", "--set", "muscles.triceps*.boost=3:0 5.5:1"]
    sinew("rig", *arm, *QUICK, *keys, "-o", "a.json")
    scene = scene_in("a.json")
    scene["face"]["clips"] = [{"action": "blink", "frame": 4}]
    Path("a.json").write_text(json.dumps(scene))
    sinew("bake", "a.json", "--frames", 6, "-o", "a.pc2")
    sinew("bake", "a.json", "--start-frame", 1001, "--frames", 1006, "-o", "b.pc2")
    assert np.allclose(read_pc2("a.pc2")[1], read_pc2("b.pc2")[1], atol=1e-3)
    sinew("rig", "a.json", "--start-frame", 1001, "--set", "muscles.brachialis*.keys=1003:1", "-o", "b.json")
    moved = scene_in("b.json")
    assert moved["face"]["clips"][0]["frame"] == 1004
    assert moved["settings"]["muscles.triceps*.boost"] == "1003:0 1005.5:1"
    assert moved["settings"]["muscles.brachialis*.keys"] == "1003:1"

    sinew(
        "bake", "a.json", "--set", "muscles.*.keys=none", "--set", "muscles.*.boost=none", "--frames", 6, "-o", "c.pc2"
    )
    sinew("bake", *arm, *QUICK, "--frames", 6, "-o", "d.pc2")
    assert Path("c.pc2").read_bytes() == Path("d.pc2").read_bytes() != Path("a.pc2").read_bytes()


def test_a_scene_that_is_written_over_is_kept(sinew):
    sinew("rig", "arm", "--set", "skin.blend=0.5", "-o", "a.json")
    sinew("rig", "a.json", "--set", "skin.blend=0.25", "-o", "a.json")
    tuned = Path("a.json").read_text()
    assert "a.json.1.bak" in sinew("rig", "arm", "-o", "a.json").stderr
    commented = "// keep this\n" + Path("a.json").read_text()
    Path("a.json").write_text(commented)
    sinew("rig", "a.json", "-o", "a.json")
    assert [path.read_text() for path in sorted(Path().glob("*.bak"))] == [tuned, commented]


def test_a_linked_scene_finds_its_files_and_keeps_its_link_mode_and_group(sinew, program):
    Path("show/rigs").mkdir(parents=True)
    shutil.copy(program.parent / "examples/arm.fbx", "show/rigs")
    sinew("rig", "show/rigs/arm.fbx", "-o", "show/a.json")
    scene, group = Path("show/a.json"), 1 if os.getuid() == 0 else max([os.getgid(), *os.getgroups()])
    scene.write_text(scene.read_text().replace("rigs/", "rigs\\\\"))
    os.chown(scene, -1, group)
    scene.chmod(0o660)
    Path("link.json").symlink_to(scene)
    sinew("rig", "link.json", "--fps", 30, "-o", "link.json")
    assert Path("link.json").is_symlink()
    assert (scene_in(scene)["fps"], scene_in(scene)["character"]) == (30, "rigs/arm.fbx")
    assert (scene.stat().st_mode & 0o777, scene.stat().st_gid) == (0o660, group)


@pytest.mark.parametrize(
    "arguments",
    [
        ["bake", "a.obj", "--motion", "m.####.obj", "-o", "m.####.obj"],
        ["bake", "a.obj", "--motion", "m.####.obj", "--frames", 1, "-o", "m.0003.obj"],
        ["bake", "a.obj", "--tension-maps", "skin.png"],
        ["render", "a.obj", "-o", "skin.png"],
        ["bake", "a.obj", "--micro-height", "h.<UDIM>.png", "--tension-maps", "h.<UDIM>.png"],
        ["bake", "a.obj", "--from-skin", "skin.pc2", "--tension-maps", "t.exr", "--report", "skin.pc2"],
        ["tension", "--rest", "a.obj", "--anim", "m.####.obj", "-o", "t.#.exr", "--report", "m.0002.obj"],
        ["micro", "--tension", "h.<UDIM>.png", "--texel-size", 10, "-o", "h.<UDIM>.png"],
        ["bake", "a.obj", "--stills", "s.####.png", "--tension-maps", "s.%04d.png"],
    ],
)
def test_no_output_replaces_an_input_or_another_output(sinew, arguments):
    Path("a.obj").write_text("mtllib a.mtl\nusemtl skin\n" + SQUARE)
    Path("a.mtl").write_text("newmtl skin\nmap_Kd skin.png\n")
    for name in ("skin.png", "h.1001.png"):
        Image.new("RGB", (8, 8), (128, 128, 128)).save(name)
    sinew("bake", "a.obj", *QUICK, "--save-skin", "skin.pc2")
    for frame in (1, 2, 3):
        Path(f"m.{frame:04}.obj").write_text(SQUARE)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert ("two outputs" if "--stills" in arguments else "also an input") in sinew(*arguments, fails=True).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("scale", [0.8, 1.5])
def test_a_cache_at_another_size_keeps_its_size_and_place(sinew, arm, scale):
    plain = ["--set", "skin.blend=0", *QUICK]
    sinew("bake", *arm, *plain, "--frames", "20-23", "-o", "own.pc2")
    scaled = read_pc2("own.pc2")[1] * scale + [30, 0, 10]
    write_pc2("scaled.pc2", scaled)
    sinew("bake", "arm", "--motion", "scaled.pc2", *plain, "-o", "out.pc2")
    assert np.allclose(read_pc2("out.pc2")[1], scaled, atol=0.01)


def test_an_ordinary_cache_is_no_saved_skin_and_other_units_give_right_maps(sinew, arm):
    maps = ["--map-size", 32, "--frames", 20]
    sinew("bake", *arm, *QUICK, *maps, "-o", "cm.pc2", "--tension-maps", "baked.exr")
    refusal = sinew("bake", *arm, *maps, "--from-skin", "cm.pc2", "--tension-maps", "t.exr", fails=True).stderr
    assert "--save-skin" in refusal
    tension = ["tension", "--rest", arm[3].with_name("arm.fbx"), *maps, "--anim", "a.pc2", "-o", "t.exr"]
    for scale in (0.01, 1 / 2.54):
        write_pc2("a.pc2", read_pc2("cm.pc2")[1] * scale, first=20)
        assert "other units" in sinew(*tension).stderr
        assert np.allclose(read_exr("t.exr")[..., :2], read_exr("baked.exr")[..., :2], atol=2e-3)
    write_pc2("a.pc2", read_pc2("cm.pc2")[1] * 6, first=20)
    assert "same units" in sinew(*tension, fails=True).stderr


def test_a_pattern_without_room_for_the_tiles_is_refused(sinew):
    Path("a.obj").write_text(SQUARE + "v 0.2 0 0\nvt 1.1 0\nvt 1.9 0\nvt 1.1 1\nf 2/5 5/6 3/7\n")
    for option in ("--tension-maps", "--roughness-maps"):
        assert "'out/t.<UDIM>.####.exr'" in sinew("bake", "a.obj", option, "out/t.####.exr", fails=True).stderr
    assert not Path("out").exists()


def test_materials_that_share_a_tile_get_maps_of_their_own(sinew):
    second = "v 0 0 1\nv 0.05 0 1\nv 0.05 0.05 1\nv 0 0.05 1\nusemtl head\nf 5/1 6/2 7/3 8/4\n"
    Path("a.mtl").write_text("newmtl body\nnewmtl head\n")
    Path("a.obj").write_text("mtllib a.mtl\nusemtl body\n" + SQUARE + second)
    Path("pose.obj").write_text(SQUARE + second.replace("v 0.05", "v 0.06"))
    options = ["tension", "--rest", "a.obj", "--anim", "pose.obj", "--map-size", 8, "-o"]
    assert "_head" in sinew(*options, "t.####.exr").stderr
    sinew(*options, "only.exr", "--map-mesh", "head")
    ratios = {path.name: read_exr(path)[4, 4, 0] for path in Path().glob("*.exr")}
    assert ratios == pytest.approx({"t.0001.exr": 1, "t_head.0001.exr": 1.2, "only.exr": 1.2}, abs=1e-3)


def test_the_dressed_man_has_a_map_for_his_head(sinew, data):
    sinew("bake", data / "figures/rocketbox.fbx", *QUICK, "--tension-maps", "t.exr", "--map-size", 32)
    assert len(list(Path().glob("t*head*.exr"))) == 1


def test_a_webp_is_named_as_the_cause(sinew):
    Image.new("RGB", (8, 8)).save("skin.webp")
    assert "WebP" in sinew("bake", "arm", "--map", "fat=skin.webp", "-o", "a.pc2", fails=True).stderr


def test_painted_maps_follow_a_model_that_is_moved_or_else_are_warned_of(sinew, arm):
    sinew("rig", *arm, *QUICK, "-o", "a.json")
    scene = scene_in("a.json")
    scene["maps"] = {"blend": [{"value": 0, "points": list(range(600))}]}
    Path("a.json").write_text(json.dumps(scene))
    sinew("rig", "a.json", "-o", "a.json")
    sinew("bake", "a.json", "--frames", 20, "-o", "a.pc2")
    scene = scene_in("a.json")
    samples = np.array([row.split() for row in scene["maps"]["blend"][0]["samples"].split(";")], float)
    samples[:, :2] += [12, 5]
    for name, rows in (("moved", samples), ("remeshed", samples[1:])):
        scene["maps"]["blend"][0]["samples"] = "; ".join(" ".join(map(str, row)) for row in rows)
        Path("b.json").write_text(json.dumps(scene))
        assert ("mm off" in sinew("bake", "b.json", "--frames", 20, "-o", f"{name}.pc2").stderr) == (name == "remeshed")
    assert Path("moved.pc2").read_bytes() == Path("a.pc2").read_bytes()


def test_a_render_mesh_in_another_pose_is_refused_with_the_distance(sinew, data):
    body = [data / "body/body.glb", "--set", "skin.blend=0", *QUICK, "--frames", 1]
    sinew("bake", *body, "-o", "a_pose.obj")
    lines = Path("a_pose.obj").read_text().splitlines()
    for i, line in enumerate(lines):
        if line.startswith("v "):
            x, y, z = map(float, line.split()[1:])
            lines[i] = f"v {x} {y + max(abs(x) - 0.25, 0) * (y > 0.8)} {z}"
    Path("t_pose.obj").write_text("\n".join(lines))
    sinew("bake", *body, "--render-mesh", "a_pose.obj", "-o", "a.pc2")
    assert " mm from" in sinew("bake", *body, "--render-mesh", "t_pose.obj", "-o", "a.pc2", fails=True).stderr


@pytest.mark.parametrize("every", [1, 3])
def test_a_body_whose_faces_are_turned_over_gives_the_same_result(sinew, data, every):
    def turn_over(document, values):
        for mesh in document["meshes"]:
            for primitive in mesh["primitives"]:
                triangles = values(primitive["indices"])
                triangles[::every] = triangles[::every, ::-1].copy()

    edit_glb(data / "body/body.glb", "turned.glb", turn_over)
    for name, body in (("usual", data / "body/body.glb"), ("turned", "turned.glb")):
        sinew("bake", body, "--motion", data / "faults/flex.bvh", *QUICK, "--frames", 10, "-o", f"{name}.pc2")
    assert np.abs(read_pc2("usual.pc2")[1] - read_pc2("turned.pc2")[1]).max() < 1e-4


def test_a_face_on_a_whole_skeleton_bakes_without_muscles(sinew, data):
    sinew("bake", data / "faults/face_only.glb", *QUICK, "-o", "a.abc", "--report", "r.json")
    assert scene_in("r.json")["muscles"] == 0


@pytest.mark.parametrize(("stiffness", "jiggle", "damping"), [(10, 3, 0.05), (5, 5, 0)])
def test_the_softest_muscles_finish_a_cartwheel(sinew, data, stiffness, jiggle, damping):
    settings = [
        f"--set=muscles.*.{pair}" for pair in (f"stiffness={stiffness}", f"jiggle={jiggle}", f"damping={damping}")
    ]
    shot = [data / "body/body.glb", "--motion", data / "motion/mass_cartwheel.bvh", "--layers", "muscles"]
    cheap_skin = ["--set=skin.definition=0", "--set=skin.creases=off", "--set=solver.skin_sweeps=1"]
    sinew("bake", *shot, *settings, *cheap_skin, "-o", "a.pc2")
    assert np.ptp(read_pc2("a.pc2")[1], axis=1).max() < 2.6


def test_a_damaged_take_of_a_face_plays_with_a_warning(sinew, data):
    assert "bridged" in sinew("info", data / "faults/livelink_short_row.csv").stderr
    jump = ["--face", data / "faults/livelink_timecode_jump.csv", "--frames", 1]
    assert (
        "jumps by 3600 seconds" in sinew("bake", data / "real/characters/arkit_head.fbx", *jump, "-o", "a.pc2").stderr
    )
