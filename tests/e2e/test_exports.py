import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from alembic3d import Abc
from PIL import Image
from pxr import Usd, UsdGeom, UsdShade, UsdValidation
from readers import alembic_meshes, at, attribute, numbers, read_mdd, read_obj, read_pc2, vectors

TWO_MATERIALS = """mtllib a.mtl\no 1patch\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 2 1 0
usemtl lip "red"\nf 1 2 3\nf 1 3 4\nusemtl skin\nf 2 5 6 3\n"""


def alembic_points(schema):
    return np.array([vectors(schema.getValue(at(schema, i)).getPositions()) for i in range(schema.getNumSamples())])


def test_usd_holds_what_the_alembic_does_and_passes_validation(sinew, arm):
    options = ["--start-frame", 1001, "--frames", "1020-1021", "--subframes", 2, "--layers", "skin,muscles,bones"]
    sinew("bake", *arm, *options, "--fps", 25, "-o", "a.usda", "-o", "a.abc")
    assert sorted(map(str, Path().iterdir())) == ["a.abc", "a.usda"]
    stage = Usd.Stage.Open("a.usda")
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    faults = UsdValidation.ValidationContext(validators).Validate(stage)
    assert [fault.GetMessage() for fault in faults] == []
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()) == (1020, 1021, 25)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 0.01)
    meshes = {prim.GetName(): UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)}
    schemas = alembic_meshes("a.abc")
    assert list(meshes) == list(schemas)
    for name in ("arm", "biceps_long_head_l", "humerus_l"):
        mesh, schema = meshes[name], schemas[name]
        assert mesh.GetPointsAttr().GetTimeSamples() == [1020, 1020.5, 1021]
        sample = schema.getValue(at(schema, 1))
        points = np.array(mesh.GetPointsAttr().Get(1020.5))
        assert np.array_equal(points, vectors(sample.getPositions()))
        assert np.array_equal(mesh.GetVelocitiesAttr().Get(1020.5), vectors(sample.getVelocities()))
        assert np.array_equal(mesh.GetExtentAttr().Get(1020.5), [points.min(0), points.max(0)])
    skin, schema = meshes["arm"], schemas["arm"]
    corners = np.reshape(skin.GetFaceVertexIndicesAttr().Get(), (-1, 4))
    assert np.array_equal(corners[:, ::-1].flat, numbers(schema.getValue().getFaceIndices()))
    primvars = UsdGeom.PrimvarsAPI(skin)
    uvs = vectors(schema.getUVsParam().getExpandedValue().getVals(), 2).reshape(-1, 4, 2)
    assert np.array_equal(primvars.GetPrimvar("st").ComputeFlattened(), uvs[:, ::-1].reshape(-1, 2))
    assert np.array_equal(
        primvars.GetPrimvar("stretch_major").Get(1021), numbers(attribute(schema, "stretch_major", 2))
    )
    points, normals = np.array(skin.GetPointsAttr().Get(1021)), np.array(skin.GetNormalsAttr().Get(1021))
    facing = np.cross(points[corners[:, 2]] - points[corners[:, 0]], points[corners[:, 3]] - points[corners[:, 1]])
    assert np.mean(np.sum(facing * normals[corners[:, 0]], axis=1) > 0) > 0.99


def test_materials_become_face_sets(sinew):
    Path("a.obj").write_text(TWO_MATERIALS)
    Path("a.mtl").write_text('newmtl lip "red"\nKd 1 0 0\nnewmtl skin\nKd 1 1 0\n')
    sinew("bake", "a.obj", "-o", "a.abc", "-o", "a.usda")
    (schema,) = alembic_meshes("a.abc").values()
    sets = {name: schema.getFaceSet(name).getSchema().getValue().getFaces() for name in schema.getFaceSetNames()}
    assert {name: list(numbers(faces)) for name, faces in sets.items()} == {'lip "red"': [0, 1], "skin": [2]}
    stage = Usd.Stage.Open("a.usda")
    subsets = UsdShade.MaterialBindingAPI(stage.GetPrimAtPath("/sinew/geo/_1patch")).GetMaterialBindSubsets()
    bound = [UsdShade.MaterialBindingAPI(subset.GetPrim()).ComputeBoundMaterial()[0] for subset in subsets]
    assert {m.GetPrim().GetName(): list(s.GetIndicesAttr().Get()) for m, s in zip(bound, subsets, strict=True)} == {
        "lip__red_": [0, 1],
        "skin": [2],
    }


def test_units_and_up_axis(sinew, arm):
    sinew("bake", *arm, "--frames", 20, "-o", "own.abc")
    sinew("bake", *arm, "--frames", 20, "-o", "z.abc", "-o", "z.usda", "--units", "IN", "--up-axis", "Z")
    own, turned = (alembic_meshes(name)["arm"] for name in ("own.abc", "z.abc"))
    for read, scale in (
        (lambda schema: schema.getValue().getPositions(), 2.54),
        (lambda schema: schema.getValue().getVelocities(), 2.54),
        (lambda schema: attribute(schema, "Pref", 0), 2.54),
        (lambda schema: schema.getNormalsParam().getExpandedValue().getVals(), 1),
    ):
        assert np.allclose(vectors(read(own))[:, [0, 2, 1]] * [1, -1, 1], vectors(read(turned)) * scale, atol=1e-4)
    stage = Usd.Stage.Open("z.usda")
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 0.0254)


def test_handles_are_simulated_where_there_is_motion_and_held_before_it(sinew, arm):
    sinew("bake", *arm, "--start-frame", 1001, "--frames", "1001-1012", "-o", "whole.pc2")
    result = sinew("bake", *arm, "--start-frame", 1001, "--frames", "1002-1009", "--handles", 3, "-o", "cut.pc2")
    assert "holds" in result.stderr
    first, cut = read_pc2("cut.pc2")
    assert first == 999
    assert np.array_equal(cut, read_pc2("whole.pc2")[1][[0, 0, *range(12)]])


def test_subframes_follow_the_motion_between_unchanged_frames(sinew, arm):
    plain = [*arm, "--set", "skin.blend=0"]
    outputs = ["-o", "a.abc", "-o", "a.mdd", "-o", "a.####.obj"]
    sinew("bake", *plain, "--frames", "20-22", "--subframes", 4, "--set", "solver.substeps=4", *outputs)
    sinew("bake", *plain, "--frames", "77-85", "--fps", 96, "--set", "solver.substeps=1", "-o", "fast.pc2")
    schema = alembic_meshes("a.abc")["arm"]
    points = alembic_points(schema)
    assert [schema.getTimeSampling().getSampleTime(i) for i in range(9)] == pytest.approx((20 + np.arange(9) / 4) / 24)
    assert np.allclose(points, read_pc2("fast.pc2")[1], atol=1e-4)
    assert not np.allclose(points[2], (points[0] + points[4]) / 2, atol=1e-2)
    assert np.allclose(vectors(schema.getValue(at(schema, 2)).getVelocities()), (points[3] - points[1]) * 48, atol=1e-2)
    assert np.allclose(read_mdd("a.mdd")[0], np.arange(9) / 96)
    assert np.array_equal(read_obj("a.0021.obj")["v"], points[4])
    for count in (1, 2):
        sinew("bake", *arm, "--frames", "20-22", "--subframes", count, "-o", f"{count}.abc")
    whole, halves = (alembic_points(alembic_meshes(f"{count}.abc")["arm"]) for count in (1, 2))
    assert np.array_equal(halves[::2], whole)
    assert np.abs(halves[1] - (whole[0] + whole[1]) / 2).max() < 0.1 * np.abs(whole[1] - whole[0]).max()


def test_an_ntsc_rate_keeps_its_times(sinew, arm):
    sinew("bake", *arm, "--fps", 24000 / 1001, "--start-frame", 1001, "--frames", "1001-1002", "-o", "a.abc")
    assert Abc.IArchive("a.abc").getTimeSampling(1).getSampleTime(1) == pytest.approx(1002 * 1001 / 24000, abs=1e-9)
    assert json.loads(sinew("info", "a.abc", "--json").stdout)["frames"] == [1001, 1002]


def test_the_caption_gives_every_actor(sinew):
    sinew("rig", "arm", "-o", "scene.json")
    sinew("rig", "scene.json", "--actor", "other", "--character", "arm", "--set", "place.z=0.3", "-o", "scene.json")
    still = ["render", "scene.json", "--actor", "other", "--size", "480x360"]
    sinew(*still, "-o", "usual.png")
    sinew(*still, "-o", "set.png", "--set", "cloth.fabric=silk")
    usual, changed = (np.array(Image.open(f"{n}.png"), int) for n in ("usual", "set"))
    assert np.array_equal(usual[:28], changed[:28])  # the first actor's lines
    assert np.array_equal(usual[100:], changed[100:])
    assert np.abs(usual - changed).max() > 100


def test_review_frames_carry_a_caption_and_make_a_movie(sinew):
    still = ["render", "arm", "--frames", "1-3", "--size", "321x241", "--fps", 25]
    sinew(*still, "-o", "plain.#.png", "--no-burn-in")
    sinew(*still, "-o", "set.#.png", "--set", "motion.up_axis=y")
    sinew(*still, "-o", "a.#.png", "-o", "./-it's $a:.mp4")
    plain, changed, first, second = (np.array(Image.open(f"{n}.png"), int) for n in ("plain.1", "set.1", "a.1", "a.2"))
    assert np.array_equal(first[60:], plain[60:])
    assert np.array_equal(changed[18:, 130:250], plain[18:, 130:250])  # where a head would be
    assert np.abs(first - changed)[18:32, :200].max() > 100
    assert np.abs(first - second)[:30, -30:].max() > 100
    decode = ["ffmpeg", "-v", "error", "-i", "file:-it's $a:.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    movie = np.frombuffer(subprocess.run(decode, capture_output=True, check=True).stdout, np.uint8)
    assert np.abs(movie.reshape(3, 242, 322, 3)[1, :241, :321] - second).mean() < 3


@pytest.mark.parametrize("movie", ["a.mp4", "a.mov"])
def test_a_movie_is_tagged_as_srgb(sinew, movie):
    sinew("render", "arm", "--size", "64x48", "-o", movie)
    probe = subprocess.run(["ffprobe", "-show_streams", "-of", "json", movie], capture_output=True, check=True)
    (stream,) = json.loads(probe.stdout)["streams"]
    tags = [stream.get(f"color_{tag}") for tag in ("primaries", "transfer", "space", "range")]
    assert tags == ["bt709", "iec61966-2-1", "bt709", "tv"]


def test_without_ffmpeg_a_movie_is_refused(sinew):
    message = sinew("render", "arm", "-o", "a.mp4", env=os.environ | {"PATH": ""}, fails=True).stderr
    assert "ffmpeg" in message
    assert not any(Path().iterdir())
