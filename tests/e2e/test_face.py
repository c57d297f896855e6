"""The face from the command line: it reaches every export, and the tension."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gltf_files import Gltf
from pxr import Usd, UsdGeom
from readers import alembic_meshes, at, read_exr, read_mdd, read_obj, read_pc2, vectors


@pytest.fixture
def head(sinew, data_or_example):
    """A face with shapes, and a track that shuts its mouth and then opens it."""
    Path("line.tsv").write_text("0.00\tA\n0.05\tD\n0.25\tX\n")
    return data_or_example("head/ict_head.glb")


@pytest.fixture
def unit(sinew, head):
    """Of the head's file, in metres."""
    return json.loads(sinew("info", head, "--json").stdout)["metres_per_unit"]


def farthest(a, b):
    return np.linalg.norm(a - b, axis=-1).max()


def test_speech_reaches_every_cache(sinew, head, unit):
    outputs = [word for name in ("a.abc", "a.usda", "a.pc2", "a.mdd", "a.#.obj") for word in ("-o", name)]
    sinew("bake", head, "--face", "line.tsv", "--frames", "1-4", *outputs)
    _, points = read_pc2("a.pc2")
    assert 0.015 < farthest(points[0], points[3]) * unit < 0.04
    assert np.array_equal(read_mdd("a.mdd")[1], points)
    assert farthest(read_obj("a.4.obj")["v"], points[3]) * unit < 1e-6
    meshes = alembic_meshes("a.abc")
    skin = meshes["skin" if "skin" in meshes else "body"]
    opened = vectors(skin.getValue(at(skin, 3)).getPositions())
    assert np.array_equal(opened, points[3][: len(opened)])
    stage = Usd.Stage.Open("a.usda")
    first = next(UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh))
    assert farthest(np.array(first.GetPointsAttr().Get(4)), opened) * unit < 1e-6


@pytest.mark.parametrize("surface", [["--set", "surface.subdivision=1"], ["--render-mesh", "rest.1.obj"]])
def test_the_lip_curve_reaches_smoothed_surfaces_and_render_meshes(sinew, head, unit, surface):
    speech = [head, "--face", "line.tsv", "--set", "face.shapes=off"]
    sinew("bake", head, "-o", "rest.#.obj")
    sinew("bake", *speech, "-o", "plain.pc2")
    sinew("bake", *speech, *surface, "-o", "shown.pc2")
    (_, plain), (_, shown) = read_pc2("plain.pc2"), read_pc2("shown.pc2")
    assert len(plain) == 7
    assert farthest(plain[0], plain[3]) * unit > 0.008
    assert farthest(shown[0], shown[3]) == pytest.approx(farthest(plain[0], plain[3]), rel=0.1)


def test_a_raised_brow_squeezes_the_forehead_in_the_tension_map(sinew, data):
    head = data / "head/ict_head.glb"
    sinew("bake", head, "--au", "1=1", "--au", "2=1", "--tension-maps", "t.<UDIM>.exr", "--map-size", 128)
    major, minor, _, coverage = np.moveaxis(read_exr("t.1001.exr"), 2, 0)
    forehead, chin = np.s_[5:30, 44:84], np.s_[105:120, 54:74]
    assert coverage[forehead].all()
    assert coverage[chin].all()
    assert np.percentile(minor[forehead], 20) < 0.9
    assert np.allclose([major[chin], minor[chin]], 1, atol=0.01)


def test_a_saved_scene_gives_the_same_face_and_its_mapping_can_be_edited(sinew, data, head):
    options = ["--expression", "Fear=0.8", "--au", "AU12L=0.5", "--face", "line.tsv"]
    assert "that the rig lacks: 19" in sinew("rig", head, *options, "-o", "s.json").stdout
    sinew("bake", head, *options, "-o", "options.pc2")
    sinew("bake", "s.json", "-o", "scene.pc2")
    assert farthest(read_pc2("options.pc2")[1], read_pc2("scene.pc2")[1]) < 1e-7

    scene = json.loads(Path("s.json").read_text())
    assert scene["face"]["mapping"]["12"] == {"mouthSmile_L": 1, "mouthSmile_R": 1}
    scene["face"] = {"units": {"19": 1}, "mapping": {"19": {"jawLeft": 0.5}}}
    Path("s.json").write_text(json.dumps(scene))
    sinew("bake", "s.json", "-o", "mapped.pc2")
    sinew("bake", head, "--shape", "jawLeft=0.5", "-o", "shape.pc2")
    assert Path("mapped.pc2").read_bytes() == Path("shape.pc2").read_bytes()


def test_mistakes_are_named(sinew):
    def error(*options):
        return sinew("bake", "arm", *options, "-o", "a.pc2", fails=True).stderr

    assert 'Did you mean "surprise"?' in error("--expression", "suprise")
    assert "not an action unit" in error("--au", "3=1")
    assert "from 0 to 1" in error("--au", "12=5")
    assert "missing.tsv" in error("--face", "missing.tsv")
    assert not Path("a.pc2").exists()
    assert "lacks action unit 4" in sinew("bake", "arm", "--au", "4=1", "-o", "a.pc2").stderr
    assert "Give 0 to 1" in error("--au", "12=1:0 9:5")
    assert "is not a point" in error("--au", "12=1:0 9")
    assert "no shape named" in error("--shape", "grin=1:0 9:1")
    assert "no face curves" in error("--face-curves", "a.csv")


def curves(name):
    with Path(name).open(newline="") as file:
        rows = list(csv.DictReader(file))
    return {column: np.array([float(row[column]) for row in rows]) for column in rows[0]}


def test_keys_layer_over_a_track_set_the_length_and_move_with_the_start_frame(sinew, head):
    keys = ["--shape", "jawLeft=1:0.5 5:-0.5", "--set", "face.lip_width=3:0 7:1"]
    sinew("rig", head, *keys, "--au", "12=0.25", "--au", "12L=1:0 9:1", "--face", "line.tsv", "-o", "s.json")
    sinew("bake", "s.json", "--start-frame", 101, "--face-curves", "a.csv")
    table = curves("a.csv")
    assert list(table["frame"]) == list(range(101, 110))
    smile = table.get("mouthSmile_L", table.get("mouthSmileLeft"))
    assert smile[8] == 1
    assert smile[4] == pytest.approx(0.75 * 0.7, abs=1e-6)  # it gives way to speech
    assert list(table["jawLeft"][[0, 2, 4, 8]]) == [0.5, 0, -0.5, -0.5]
    assert list(table["lip_width"][[0, 4, 8]]) == [0, 0.5, 1]
    assert table["jawOpen"][4] == pytest.approx(0.5)


@pytest.mark.parametrize("name", ["head/ict_head.glb", "head/scan/lps.obj"])
def test_curves_read_back_to_the_same_cache(sinew, data, name):
    Path("take.csv").write_text("Timecode,JawOpen,EyeLookInLeft,HeadYaw\n0:0:0:0,0,0,0\n0:0:0:15,0.8,0.5,0.4\n")
    face = {
        "track": "take.csv",
        "expressions": {"anger": 0.6},
        "keys": {"2L": "1:0 5:1", "lip_pucker": "1:1 6:0", "lip_drag:0.75": "2:0 4:1"},
        "lip_drags": [{"along": 0.75, "move": [0, -0.004, 0.002]}],
        "clips": [{"frame": 1, "action": "start_speaking", "duration": 0}],
    }
    Path("s.json").write_text(json.dumps({"sinew_scene": 2, "character": str(data / name), "face": face}))
    sinew("bake", "s.json", "--frames", "2-7", "-o", "a.pc2", "--face-curves", "a.csv")
    sinew("bake", data / name, "--face", "a.csv", "--frames", "2-7", "-o", "b.pc2")
    points = read_pc2("a.pc2")[1]
    assert Path("a.pc2").read_bytes() == Path("b.pc2").read_bytes()
    nose, base = points[0, :, 2].argmax(), points[0, :, 1].argmin()
    assert points[-1, nose, 0] - points[0, nose, 0] < -0.025
    assert farthest(points[-1, base], points[0, base]) < 1e-3


def test_a_take_turns_a_bodys_head_and_is_trimmed(sinew, data):
    Path("take.csv").write_text("Timecode,JawOpen,HeadYaw\n0:0:0:0,0,0\n0:0:1:0,0,0\n0:0:1:2,0,0.5\n0:0:3:0,0,0.5\n")
    trim = ["--set", "face.track_start=1", "--set", "face.track_end=1.125", "--set", "solver.preroll=0.1"]
    sinew("bake", data / "figures/rocketbox.fbx", "--species", "none", "--face", "take.csv", *trim, "-o", "a.pc2")
    points = read_pc2("a.pc2")[1]
    ears = [np.argmax(np.where(points[0, :, 1] > 165, side * points[0, :, 0], 0)) for side in (1, -1)]
    across = points[:, ears[0]] - points[:, ears[1]]
    yaws = np.arctan2(across[:, 2], across[:, 0])
    assert len(points) == 4
    assert yaws[-1] - yaws[0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrms_expressions_speak_blink_and_smile(sinew, version):
    gltf = Gltf(nodes=[{"mesh": 0, "name": "face"}], scenes=[{"nodes": [0]}])
    part = gltf.primitive(np.eye(3), [[0, 1, 2]])
    part["targets"] = [{"POSITION": gltf.accessor(np.tile(0.01 * axis, (3, 1)))} for axis in np.eye(3)]
    gltf.add("meshes", primitives=[part])
    table = {("a", "aa"): {0: 1}, ("blink", "blink"): {1: 1}, ("joy", "happy"): {1: 0.5, 2: 1}}
    groups = [
        {"presetName": names[0], "binds": [{"mesh": 0, "index": i, "weight": 100 * w} for i, w in binds.items()]}
        for names, binds in table.items()
    ]
    presets = {
        names[1]: {"morphTargetBinds": [{"node": 0, "index": i, "weight": w} for i, w in binds.items()]}
        for names, binds in table.items()
    }
    gltf.json["extensions"] = [
        {"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}},
        {"VRMC_vrm": {"expressions": {"preset": presets}}},
    ][version]
    gltf.write("a.vrm")
    Path("line.tsv").write_text("0\tD\n9\tX\n")
    for options, move in (
        (["--face", "line.tsv", "--frames", 9], [0.01, 0, 0]),
        (["--au", "45=1"], [0, 0.01, 0]),
        (["--expression", "happiness"], [0, 0.005, 0.01]),
    ):
        sinew("bake", "a.vrm", *options, "-o", "a.pc2")
        assert np.allclose(read_pc2("a.pc2")[1][0], np.eye(3) + move, atol=1e-6)


def ffmpeg(*arguments):
    return subprocess.run(
        ["ffmpeg", "-loglevel", "error", *map(str, arguments)], capture_output=True, check=True
    ).stdout


@pytest.mark.parametrize(("name", "rate", "channels"), [("a.flac", 44100, 2), ("a.ogg", 22050, 1), ("a.wav", 96000, 2)])
def test_a_recording_in_any_common_form_closes_the_lips_on_time(sinew, data, name, rate, channels):
    ffmpeg("-i", data / "speech/arctic_a0009.wav", "-t", 1.15, "-ar", rate, "-ac", channels, name)
    Path("line.txt").write_text("\ufeffHe turned sharply,\r\n")
    speech = [data / "head/ict_head.glb", "--face", name, "--script", "line.txt", "--fps", 100]
    assert "line.txt" not in sinew("bake", *speech, "--face-curves", "a.csv").stderr
    table = curves("a.csv")
    shut = np.flatnonzero((table["jawOpen"] == 0) & (table["mouthPress_L"] > 0.5)) / 100
    assert shut[0] == pytest.approx(0.815, abs=0.04)
    assert shut[-1] == pytest.approx(0.905, abs=0.04)


def test_a_movie_carries_the_sound_of_its_frames(sinew):
    ffmpeg("-f", "lavfi", "-i", "aevalsrc='sin(3000*t)*between(t,0.5,0.6)/2':d=1", "beep.wav")
    shot = ["--face", "beep.wav", "--set", "face.track_delay=0.25", "--frames", "17-22", "--size", "32x32"]
    assert "the mouth stays closed" in sinew("render", "arm", *shot, "-o", "a.mp4").stderr
    heard = np.frombuffer(ffmpeg("-i", "a.mp4", "-f", "f32le", "-ar", 8000, "-"), np.float32)
    loud = np.flatnonzero(np.abs(heard) > 0.2) / 8000
    assert [loud[0], loud[-1]] == pytest.approx([0.75 - 16 / 24, 0.85 - 16 / 24], abs=0.005)
    assert sorted(path.name for path in Path().iterdir()) == ["a.mp4", "beep.wav"]
