"""The files in the test data's `imports` folder, whose READMEs give the right results."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pxr import Usd, UsdGeom
from readers import alembic_meshes, read_exr, read_obj, read_pc2

FOLDER = Path(os.environ.get("SINEW_TEST_DATA", "missing")) / "imports"
CASES = sorted(str(path.relative_to(FOLDER)) for path in FOLDER.glob("*/*.expected.json"))
PLAIN = ["--set", "skin.blend=0", "--set", "solver.preroll=0.1"]
QUARTER_TURN = [0, 22.5, 45, 67.5, 90]


def farthest(points, others):
    """How far the farthest of `points` lies from the nearest of `others`."""
    return np.linalg.norm(points[:, None] - others[None], axis=2).min(axis=1).max()


@pytest.mark.parametrize("name", CASES)
def test_a_file_gives_its_expected_points(sinew, name):
    case = json.loads((FOLDER / name).read_text())
    arguments = [*case["arguments"], "--set", "solver.preroll=0.1", "-o", Path("o.pc2").resolve()]
    if "_6100_" in name:
        assert "is FBX 6.1" in sinew(*arguments, cwd=(FOLDER / name).parent, fails=True).stderr
        return
    if "frame_count" not in case and "--frames" not in arguments:
        arguments += ["--frames", f"1-{max(map(int, case['frames']))}"]
    sinew(*arguments, cwd=(FOLDER / name).parent)
    frames = read_pc2("o.pc2")[1]
    assert len(frames) == case.get("frame_count", len(frames))
    for number, frame in case["frames"].items():
        expected, baked = np.array(frame["points"]), frames[int(number) - 1]
        assert farthest(expected, baked) <= case["tolerance"]
        assert case["compare"] != "both ways" or farthest(baked, expected) <= case["tolerance"]
    if "recognised" in case:
        info = json.loads(sinew("info", (FOLDER / name).with_name(case["arguments"][2]), "--json").stdout)
        assert case["recognised"].items() <= {joint["as"]: joint["name"] for joint in info["recognised_joints"]}.items()


@pytest.fixture
def tubes(data):
    return data / "imports/tubes"


@pytest.fixture
def bake(sinew, tubes):
    """A tube's points by frame [m], and what was said of it."""

    def run(name, *options, plays=True):
        motion = ["--motion", tubes / name] if plays else []
        said = sinew("bake", tubes / name, *motion, *PLAIN, "--units", "m", *options, "-o", "o.pc2").stderr
        return read_pc2("o.pc2")[1], said

    return run


def bends(frames, rest):
    """Of the tube's last third, on each frame [degrees]."""
    tip, before = (frames[:, np.isclose(rest[:, 0], x, atol=1e-3)].mean(axis=1) for x in (0.6, 0.5))
    return np.degrees(np.arctan2(*(tip - before).T[[1, 0]]))


@pytest.mark.parametrize(
    ("name", "frames", "degrees"),
    [
        *((f"{name}.gltf", 25, QUARTER_TURN) for name in ("ref", "byte_weights", "short_weights", "short_rotations")),
        *((name, 25, QUARTER_TURN) for name in ("quantized.gltf", "same_names.gltf", "ref.fbx", "from_1001.fbx")),
        ("step.gltf", 25, [0, 0, 60, 60, 60]),
        ("stepped.fbx", 25, [0, 0, 60, 60, 60]),
        ("cubic.gltf", 25, [0, 13.2, 45, 76.8, 90]),
        ("late_start.gltf", 49, [0, 0, 0, 45, 90]),
        ("late_first_key.fbx", 25, [0, 0, 0, 45, 90]),
        ("take_range.fbx", 25, [48, 54, 60, 66, 72]),
        ("two_takes.gltf", 97, QUARTER_TURN),
    ],
)
def test_a_tube_bends(bake, name, frames, degrees):
    played, rest = bake(name)[0], bake(name, plays=False)[0][0]
    assert len(played) == frames
    assert np.allclose([rest[:, 0].min(), rest[:, 0].max()], [0, 0.6], atol=1e-3)
    assert np.allclose(bends(played, rest)[:: frames // 4], degrees, atol=0.1)


@pytest.mark.parametrize("name", ["post_rotation.fbx", "pre_post_rotation.fbx"])
def test_a_post_rotation_leaves_the_first_frame_in_the_bind_pose(bake, name):
    first = bake(name)[0][0]
    assert np.allclose(first, bake(name, plays=False)[0][0], atol=1e-5)
    assert np.allclose(first[first[:, 0] > 0.599].mean(axis=0), [0.6, 0, 0], atol=0.005)


def test_fbx_spline_keys_ease(bake):
    degrees = bends(bake("cubic.fbx")[0], bake("cubic.fbx", plays=False)[0][0])
    t = np.linspace(0, 1, 25)
    assert np.allclose(degrees, 90 * t * t * (3 - 2 * t), atol=0.1)


@pytest.mark.parametrize(("weight", "metres"), [(1, 0.1), (0.5, 0.05)])
def test_an_in_between_shape_is_passed_through(bake, weight, metres):
    shaped, rest = (bake("inbetween.fbx", "--shape", f"jawOpen={w}", plays=False)[0][0] for w in (weight, 0))
    assert np.linalg.norm(shaped - rest, axis=1).max() == pytest.approx(metres, abs=1e-4)


def radius(points):
    return np.linalg.norm(points[:, 1:], axis=1).max()


def test_a_saved_weight_shows_until_the_scene_holds_another(bake):
    assert radius(bake("default_weight.gltf", plays=False)[0][0]) == pytest.approx(0.08, abs=1e-4)
    saved, off = (bake("default_percent.fbx", *held, plays=False)[0][0] for held in ([], ["--shape", "heavy=0"]))
    assert (saved - off)[:, 1].max() == pytest.approx(0.1, abs=1e-4)


@pytest.mark.parametrize("name", ["animated_weight.gltf", "animated_scale.gltf"])
def test_keyed_weights_and_scales_thicken_the_tube(bake, name):
    frames = bake(name)[0]
    assert np.ptp(frames[-1, :, 2]) == pytest.approx(2 * np.ptp(frames[0, :, 2]), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "key", "expected"),
    [
        ("dotted_shapes.fbx", "shapes", ["mouthSmile.L", "eyeBlink.L", "mouthSmile.R"]),
        ("blender_dotted_shapes.fbx", "shapes", ["mouthSmile.L", "eyeBlink.L", "mouthSmile.R"]),
        ("unnamed_targets.gltf", "shapes", ["shape0", "shape1"]),
        ("no_ibm.gltf", "joints", [{"name": name, "position": [0.3 * j, 0, 0]} for j, name in enumerate("abc")]),
        ("papagayo_rhubarb.dat", "cues", 7),
    ],
)
def test_info_reads(sinew, tubes, name, key, expected):
    assert json.loads(sinew("info", tubes / name, "--json").stdout)[key] == expected


@pytest.mark.parametrize(
    ("name", "warning", "remedy"),
    [
        ("from_1001.fbx", "Give --start-frame 1001", ["--start-frame", 1001]),
        ("at_30fps.fbx", "Give --fps 30", ["--fps", 30, "--start-frame", 1001]),
        ("two_takes.gltf", 'the longest, "four_seconds", plays', ["--take", "half_second"]),
    ],
)
def test_a_clip_says_how_its_timing_differs_from_the_shots(bake, name, warning, remedy):
    assert warning in bake(name)[1]
    assert bake(name, *remedy)[1] == ""


def test_a_cache_at_another_rate_says_so(sinew, tubes):
    play = ["bake", tubes / "ref.gltf", "--motion", tubes / "rate_25.abc", "--start-frame", 1001, "-o", "o.pc2"]
    assert "Give --fps 25" in sinew(*play).stderr
    assert sinew(*play, "--fps", 25).stderr == ""
    assert len(read_pc2("o.pc2")[1]) == 25


def test_tension_numbers_the_frames_of_a_cache_with_sub_frames(sinew, tubes):
    def frames_of(cache):
        maps = Path(Path(cache).stem, "t.####.exr")
        said = sinew("tension", "--rest", tubes / "ref.gltf", "--anim", cache, "--map-size", 16, "-o", maps).stderr
        assert "is a guess" in said
        return sorted(int(path.suffixes[0][1:]) for path in maps.parent.glob("t.*.exr"))

    assert frames_of(tubes / "half_steps_no_fps.abc") == list(range(1001, 1026))
    sinew("bake", tubes / "ref.gltf", "--motion", tubes / "ref.gltf", "--subframes", 3, "-o", "s.mdd")
    assert frames_of("s.mdd") == list(range(1, 26))


def test_a_tube_is_handed_back_as_it_came(sinew, tubes):
    def baked(name, output, *options):
        sinew("bake", tubes / name, "--frames", 1, *options, "-o", output)
        return output

    uvs = read_obj(baked("short_uvs.gltf", "o.obj"))["vt"]
    assert np.allclose([uvs.min(), uvs.max()], [0.05, 0.95], atol=1e-4)
    materials = re.findall(r"^usemtl (.*)", Path(baked("two_materials.fbx", "o.obj")).read_text(), re.MULTILINE)
    assert len(set(materials)) == 2
    assert len(materials) == len(read_obj("o.obj")["f"])
    assert list(alembic_meshes(baked("namespace.gltf", "o.abc"))) == ["hero:body_geo"]
    assert len(alembic_meshes(baked("ref.gltf", "o.abc", "--render-mesh", tubes / "hidden_proxy.abc"))) == 1
    stage = Usd.Stage.Open(baked("z_up.fbx", "z.usda"))
    prop = UsdGeom.Mesh(stage.GetPrimAtPath("/sinew/geo/prop"))
    assert UsdGeom.GetStageUpAxis(stage) == "Z"
    assert np.allclose(np.mean(prop.GetPointsAttr().Get(1), axis=0)[1:], [0, 20], atol=0.5)


@pytest.mark.parametrize("name", ["tubes/two_uv_sets.gltf", "figures/more_uvs.glb"])
def test_further_sets_reach_usd(sinew, data, name):
    sinew("bake", data / "imports" / name, "--frames", 1, *PLAIN, "-o", "o.usda")
    stage = Usd.Stage.Open("o.usda")
    primvars = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/sinew/geo").GetChildren()[0])
    assert len(primvars.GetPrimvar("UVMap_001").ComputeFlattened()) == len(primvars.GetPrimvar("st").ComputeFlattened())
    if name.startswith("figures"):
        expected = json.loads((data / "imports/figures/more_uvs.expected.json").read_text())["exported"]
        for primvar, key in (("UVMap_001", "second_uv_bounds"), ("Color", "colour_bounds")):
            values = np.array(primvars.GetPrimvar(primvar).ComputeFlattened())[:, :3]
            assert np.allclose([values.min(axis=0), values.max(axis=0)], expected[key], atol=expected["tolerance"])


def test_a_texture_transform_is_drawn(sinew, tubes):
    sinew("render", tubes / "texture_transform.gltf", "--frames", 1, "--size", "160x90", "--no-burn-in", "-o", "o.png")
    red, _, blue = np.moveaxis(np.asarray(Image.open("o.png").convert("RGB"), dtype=int), 2, 0)
    assert (blue > red + 60).sum() > 200
    assert (red > blue + 30).sum() == 0


def test_height_maps_in_odd_exr_files(sinew, tubes):
    micro = ["micro", "--tension", tubes / "rest_tension.####.exr", "--texel-size", 10, "-o", "o.exr", "--height"]
    assert "data window" in sinew(*micro, tubes / "shifted.exr", fails=True).stderr
    sinew(*micro, tubes / "multi.exr")
    assert read_exr("o.exr").std() > 0.01


@pytest.mark.parametrize(("blend", "layers"), [(0, "skin"), (1, "skin,muscles,bones")])
def test_a_scaled_root_gives_a_scaled_figure(sinew, data, blend, layers):
    body, clip = data / "imports/figures/low_body.glb", data / "faults/root_scale_1.2.glb"
    gltf = clip.read_bytes()
    assert gltf.count(np.float32(1.2).tobytes()) >= 3
    Path("plain.glb").write_bytes(gltf.replace(np.float32(1.2).tobytes(), np.float32(1).tobytes()))
    for motion, output in ((clip, "scaled.pc2"), ("plain.glb", "plain.pc2")):
        sinew("bake", body, "--motion", motion, "--set", f"skin.blend={blend}", "--layers", layers, "-o", output)
    assert np.abs(read_pc2("scaled.pc2")[1] - 1.2 * read_pc2("plain.pc2")[1]).max() < 1e-3
