"""The face from the command line: it reaches every export, and the tension."""

import json
from pathlib import Path

import numpy as np
import pytest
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
