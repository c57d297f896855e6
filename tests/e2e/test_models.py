"""What a model's file holds reaches the cache, or is named. The files are small, and written here."""

import io
import json
import subprocess
from pathlib import Path

import DracoPy
import numpy as np
import pytest
from alembic3d import AbcGeom
from fbx_files import Fbx, properties, record
from gltf_files import Gltf
from PIL import Image
from pxr import Usd, UsdGeom
from readers import alembic_meshes, numbers, read_obj, read_obj_meshes, read_pc2, vectors

PLAIN = ["--set", "skin.blend=0", "--set", "solver.preroll=0.1"]
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
STRIP = np.array([[x, y, 0] for x in np.linspace(0, 1, 9) for y in (0, 0.2)])
STRIP_FACES = [face for i in range(0, 16, 2) for face in ([i, i + 2, i + 1], [i + 1, i + 2, i + 3])]
JOINTS = np.tile([0, 1, 0, 0], (len(STRIP), 1))
WEIGHTS = np.column_stack([1 - STRIP[:, 0], STRIP[:, 0], np.zeros((len(STRIP), 2))])


def bending_strip(takes=(("bend", 1),), has_mesh=True, scale=1):
    """Two joints, of which the second turns a quarter in each take. A take has a name and a length [s]."""
    nodes = [{"name": "a", "children": [1], "scale": [scale] * 3}, {"name": "b", "translation": [0.5, 0, 0]}]
    gltf = Gltf(scenes=[{"nodes": [0, 2]}], nodes=[*nodes, {"name": "strip"}])
    if has_mesh:
        primitive = gltf.primitive(STRIP, STRIP_FACES, WEIGHTS_0=WEIGHTS)
        primitive["attributes"]["JOINTS_0"] = gltf.accessor(JOINTS, np.uint8)
        inverses = np.tile(np.eye(4), (2, 1, 1))
        inverses[1, 3, 0] = -0.5
        skin = gltf.add("skins", joints=[0, 1], inverseBindMatrices=gltf.accessor(inverses))
        gltf.json["nodes"][2] |= {"mesh": gltf.add("meshes", primitives=[primitive]), "skin": skin}
    for name, seconds in takes:
        turn = gltf.accessor([[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]])
        samplers = [{"input": gltf.accessor([0, seconds]), "output": turn}]
        channels = [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]
        gltf.add("animations", name=name, samplers=samplers, channels=channels)
    return gltf


def play(sinew, path, *options, motion=None):
    sinew("bake", path, "--motion", motion or path, *PLAIN, *options, "-o", "o.pc2")
    return read_pc2("o.pc2")[1]


def assert_same_points(frames, expected, tolerance):
    assert frames.shape == expected.shape
    assert np.linalg.norm(frames[:, :, None] - expected[:, None], axis=3).min(axis=1).max() < tolerance


@pytest.mark.parametrize("options", [[], ["-c"], ["-cc"]])
def test_what_gltfpack_quantizes_and_compresses_plays_the_same(sinew, options):
    bending_strip().write("plain.glb")
    subprocess.run(["gltfpack", "-i", "plain.glb", "-o", "packed.glb", "-af", "24", *options], check=True)
    assert (b"EXT_meshopt_compression" in Path("packed.glb").read_bytes()) == bool(options)
    assert_same_points(play(sinew, "packed.glb"), play(sinew, "plain.glb"), 0.004)  # its weights have 8 bits


def test_what_draco_compresses_plays_the_same(sinew):
    gltf = bending_strip()
    gltf.write("plain.glb")
    skin = {5: np.uint8(JOINTS), 6: np.float32(WEIGHTS)}
    packed = DracoPy.encode(STRIP, np.array(STRIP_FACES), quantization_bits=16, generic_attributes=skin)
    (position,) = (own["unique_id"] for own in DracoPy.decode(packed).attributes if own["attribute_type"] == 0)
    primitive = gltf.json["meshes"][0]["primitives"][0]
    ids = {"POSITION": position, "JOINTS_0": 5, "WEIGHTS_0": 6}
    primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": gltf.view(packed), "attributes": ids}}
    for accessor in [*primitive["attributes"].values(), primitive["indices"]]:
        del gltf.json["accessors"][accessor]["bufferView"]
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    gltf.write("packed.glb")
    assert_same_points(play(sinew, "packed.glb"), play(sinew, "plain.glb"), 1e-4)


def test_a_take_is_chosen_by_name_and_kept_in_a_scene(sinew):
    bending_strip([("rig|short", 0.25), ("long", 0.5)]).write("a.glb")
    assert len(play(sinew, "a.glb")) == 13
    takes = json.loads(sinew("info", "a.glb", "--json").stdout)["takes"]
    assert [(take["name"], take["seconds"]) for take in takes] == [("rig|short", [0, 0.25]), ("long", [0, 0.5])]
    sinew("rig", "a.glb", "--take", "short", "-o", "a.json")
    assert sinew("bake", "a.json", "-o", "o.pc2").stderr == ""
    assert len(read_pc2("o.pc2")[1]) == 7
    assert 'Did you mean "long"' in sinew("bake", "a.glb", "--take", "lomg", "-o", "o.pc2", fails=True).stderr


def test_a_collider_with_several_takes_says_which_plays(sinew):
    bending_strip([("short", 0.25), ("long", 0.5)]).write("a.glb")
    assert (
        'a.glb: has 2 animations; the longest, "long"'
        in sinew("bake", "arm", "--collider", "a.glb", "-o", "o.pc2").stderr
    )


def test_a_clip_without_a_mesh_scales_the_figure_by_its_root(sinew):
    bending_strip().write("a.glb")
    bending_strip(has_mesh=False, scale=1.3).write("clip.glb")
    assert np.allclose(play(sinew, "a.glb", motion="clip.glb"), 1.3 * play(sinew, "a.glb"), atol=1e-4)


def test_a_rigid_mesh_takes_its_keys_from_a_clip_that_was_saved_in_another_pose(sinew):
    for path, saved in (("a.glb", [0, 0, 0, 1]), ("clip.glb", [0.6, 0, 0, 0.8])):
        gltf = bending_strip()
        mesh = gltf.add("meshes", primitives=[gltf.primitive(0.1 * SQUARE, [[0, 1, 2], [0, 2, 3]])])
        lid = gltf.add("nodes", name="lid", mesh=mesh, translation=[0.2, 0.3, 0], rotation=saved)
        gltf.json["nodes"][1]["children"] = [lid]
        gltf.json["animations"][0]["channels"].append({"sampler": 0, "target": {"node": lid, "path": "rotation"}})
        gltf.write(path)
    last = play(sinew, "a.glb", motion="clip.glb")[-1]
    assert np.allclose(last[:4], [0.2, 0.2, 0] - 0.1 * SQUARE, atol=1e-5)


def test_a_mesh_that_was_bound_in_another_pose_plays_as_written(sinew):
    gltf = bending_strip()
    inverses = np.tile(np.eye(4), (2, 1, 1))
    inverses[1] = [[0.8, 0.6, 0, 0], [-0.6, 0.8, 0, 0], [0, 0, 1, 0], [-0.4, -0.3, 0.1, 1]]
    skin = gltf.add("skins", joints=[0, 1], inverseBindMatrices=gltf.accessor(inverses))
    gltf.json["scenes"][0]["nodes"].append(gltf.add("nodes", name="sleeve", mesh=0, skin=skin))
    gltf.write("a.glb")
    x, y, z = (STRIP @ inverses[1, :3, :3] + inverses[1, 3, :3]).T
    expected = WEIGHTS[:, :1] * STRIP + WEIGHTS[:, 1:2] * np.column_stack([0.5 - y, x, z])
    assert np.allclose(play(sinew, "a.glb")[-1, len(STRIP) :], expected, atol=1e-4)


@pytest.mark.parametrize(("rate", "frames"), [("23.976", 24), ("24000/1001", 24), ("29.97", 30), ("59.94", 60)])
def test_an_ntsc_rate_survives_a_round_trip(sinew, rate, frames):
    bending_strip().write("a.glb")
    shot = ["--fps", rate, "--start-frame", 1001]
    first = play(sinew, "a.glb", *shot, "-o", "a.abc")
    assert sinew("bake", "a.glb", "--motion", "a.abc", *PLAIN, *shot, "-o", "o.pc2").stderr == ""
    assert (read_pc2("o.pc2")[0], len(first)) == (1001, frames)
    assert np.allclose(read_pc2("o.pc2")[1], first, atol=1e-4)


def test_a_gltf_keeps_the_points_that_blender_imports(sinew):
    """Those that each primitive uses, in their order, whether or not two are in one place."""
    points = np.array([*SQUARE, [5, 5, 5], *SQUARE[[2, 0]]])
    gltf = Gltf(nodes=[{"name": "patch", "mesh": 0}])
    first = gltf.primitive(points, [[6, 5, 3]])
    gltf.add("meshes", primitives=[first, first | {"indices": gltf.accessor([2, 0, 1], np.uint8)}])
    gltf.write("a.glb")
    sinew("bake", "a.glb", "-o", "o.obj")
    assert np.array_equal(read_obj("o.obj")["v"], points[[3, 5, 6, 0, 1, 2]])
    assert [[corner[0] for corner in face] for face in read_obj("o.obj")["f"]] == [[2, 1, 0], [5, 3, 4]]


def layer(kind, name, mapping, values):
    array = "UV" if kind == "UV" else "Colors"
    how = record("MappingInformationType", mapping), record("ReferenceInformationType", "Direct")
    return record(f"LayerElement{kind}", 0, record("Name", name), *how, record(array, np.float64(values)))


def fbx_with_sets(main, second, colours):
    faces = [[0, 1, 2], [0, 2, 3]]
    layers = [layer("UV", "main", "ByPolygonVertex", main), layer("UV", "light map", "ByVertice", second)]
    fbx = Fbx()
    fbx.add_mesh("hero:têteFBXASC046001", 50 * SQUARE, faces, *layers, layer("Color", "dirt", "ByPolygon", colours))
    group = fbx.add("Model", "proxies", "Null", properties({"Visibility": 0.0}), parent=0)
    fbx.add_mesh("proxy", 40 * SQUARE, faces, parent=group)
    return fbx


@pytest.mark.parametrize("as_text", [False, True])
def test_an_fbx_keeps_its_names_and_sets(sinew, as_text):
    corners, rng = [0, 1, 2, 0, 2, 3], np.random.default_rng(1)
    main, second, colours = rng.random((6, 2)), rng.random((4, 2)), rng.random((2, 4))
    fbx_with_sets(main, second, colours).write("a.fbx", as_text=as_text)
    assert 'the hidden mesh "proxy"' in sinew("bake", "a.fbx", "-o", "a.abc", "-o", "a.obj").stderr
    assert list(read_obj_meshes("a.obj")) == ["hero:tête.001"]
    expected = {"st": main, "light map": second[corners], "dirt": np.repeat(colours, 3, axis=0)}

    schema = alembic_meshes("a.abc")["hero:tête.001"]
    assert schema.getUVsParam().getMetaData().get("sourceName") == "main"
    for kind, name in ((AbcGeom.IV2fGeomParam, "light map"), (AbcGeom.IC4fGeomParam, "dirt")):
        sample = kind(schema.getArbGeomParams(), name).getIndexedValue()
        values = vectors(sample.getVals(), expected[name].shape[1])[numbers(sample.getIndices())]
        assert np.allclose(values, expected[name][[2, 1, 0, 5, 4, 3]], atol=1e-6)

    # They also pass through an archive that is a model, and through smoothing.
    for model, level in (("a.fbx", 0), ("a.abc", 0), ("a.fbx", 1)):
        output = f"{model}{level}.usda"
        sinew("bake", model, "--set", f"surface.subdivision={level}", "-o", output)
        stage = Usd.Stage.Open(output)
        (prim,) = stage.GetPrimAtPath("/sinew/geo").GetChildren()
        assert (prim.GetName(), prim.GetMetadata("displayName")) == ("hero_tête_001", "hero:tête.001")
        for name, values in expected.items():
            written = np.array(UsdGeom.PrimvarsAPI(prim).GetPrimvar(name.replace(" ", "_")).ComputeFlattened())
            assert np.allclose(written[[0, 4, 8, 12, 16, 20]] if level else written, values, atol=0.5 * level + 1e-6)
        assert np.allclose(written, np.repeat(colours, 12 if level else 3, axis=0), atol=1e-6)


def assert_named(sinew, path, *things):
    notes = " ".join(json.loads(sinew("info", path, "--json").stdout)["notes"])
    warnings = sinew("bake", path, "--motion", path, "--frames", 1, "-o", "o.pc2").stderr
    assert [thing for thing in things if thing not in notes or thing not in warnings] == []


def test_what_a_gltf_holds_in_vain_is_named(sinew):
    gltf = bending_strip()
    gltf.json["extensionsUsed"] = ["VRMC_springBone", "KHR_materials_sheen"]
    gltf.json["meshes"][0]["primitives"].append(gltf.json["meshes"][0]["primitives"][0] | {"mode": 1})
    gltf.add("nodes", name="elsewhere", mesh=0)
    gltf.add("textures", extensions={"EXT_texture_webp": {"source": 0}})
    gltf.add("materials", name="skin", pbrMetallicRoughness={"baseColorTexture": {"index": 0}})
    pointer = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}}}
    gltf.json["animations"][0]["channels"].append({"sampler": 0, "target": pointer})
    gltf.write("a.glb")
    assert_named(sinew, "a.glb", "VRMC_springBone", "lines", '"elsewhere"', "WebP", "alphaCutoff")
    gltf.json["extensionsRequired"] = ["ACME_voxels"]
    gltf.write("a.glb")
    assert "needs the extension ACME_voxels" in sinew("info", "a.glb", fails=True).stderr


def test_what_an_fbx_holds_in_vain_is_named(sinew):
    fbx = Fbx()
    model, geometry = fbx.add_mesh("patch", 50 * SQUARE, [[0, 1, 2, 3]])
    fbx.add("Deformer", "", "Skin", record("SkinningType", "DualQuaternion"), parent=geometry)
    fbx.add("Deformer", "", "VertexCacheDeformer", parent=geometry)
    fbx.add("Constraint", "aim", "Aim")
    fbx.add("Geometry", "", "NurbsSurface", parent=fbx.add("Model", "vase", "NurbsSurface", parent=0))
    keys = fbx.add("AnimationLayer", "", "", parent=fbx.add_take("take", 0, 1))
    for name, slot in (("Visibility", "d|Visibility"), ("Lcl Translation", "d|X")):
        node = fbx.add("AnimationCurveNode", "", "", parent=keys)
        fbx.connect(node, model, name)
        fbx.add_curve(node, slot, [0, 1], [1, 0])
    fbx.write("a.fbx")
    assert_named(sinew, "a.fbx", "dual quaternion", "point cache", "constraints", '"vase"', "Visibility")
    as_collider = sinew("bake", "arm", "--collider", "a.fbx", "-o", "o.pc2").stderr
    assert [as_collider.count(thing) for thing in ("dual quaternion", "constraints", "Visibility")] == [1, 1, 1]
    fbx.write("old.fbx", version=6100, as_text=True)
    assert "is FBX 6.1" in sinew("info", "old.fbx", fails=True).stderr


@pytest.mark.parametrize(("kind", "said"), [("PNG", ""), ("WEBP", "it is a WebP")])
def test_a_texture_is_found_by_its_escaped_name(sinew, kind, said):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2), "blue").save(picture, kind)
    Path("peau bleutée").write_bytes(picture.getvalue())
    gltf = Gltf(nodes=[{"mesh": 0}], images=[{"uri": "peau%20bleut%C3%A9e"}], textures=[{"source": 0}])
    material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": 0}})
    primitive = gltf.primitive(SQUARE, [[0, 1, 2], [0, 2, 3]], TEXCOORD_0=SQUARE[:, :2])
    gltf.add("meshes", primitives=[primitive | {"material": material}])
    gltf.write("a.gltf")
    warnings = sinew("render", "a.gltf", "--size", "32x32", "--no-burn-in", "-o", "o.png").stderr
    red, _, blue = Image.open("o.png").convert("RGB").getpixel((16, 16))
    assert said in warnings if said else blue > red + 60


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "a.fbx", "text.fbx"])
def test_a_file_that_is_cut_short_is_refused_by_name(sinew, name):
    if name.endswith(".fbx"):
        fbx = Fbx()
        fbx.add_mesh("strip", STRIP, STRIP_FACES)
        fbx.write(name, as_text=name.startswith("text"))
    else:
        bending_strip().write(name)
    whole = Path(name).read_bytes()
    for share in (0.3, 0.7):
        Path(name).write_bytes(whole[: int(share * len(whole))])
        assert sinew("info", name, fails=True).stderr.startswith(f"sinew: {name}: ")
