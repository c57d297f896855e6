import json
import resource
import struct
import zlib
from pathlib import Path

import pytest
from fbx_files import Fbx

TOO_MANY_VERTICES = 20_000_001
TOO_MANY_KEYS = 2_000_001
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def gltf(**parts):
    return json.dumps({"asset": {"version": "2.0"}, **parts}).encode()


def glb(**parts):
    text = gltf(**parts)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


def gltf_chain(nodes):
    return gltf(scenes=[{"nodes": [0]}], nodes=[*({"children": [n]} for n in range(1, nodes)), {}])


def binary_fbx(records, version=7400):
    """Each record is a name and its values: ids, texts, or a list of just an array's length."""
    header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")

    def encode(value):
        if isinstance(value, str):
            return struct.pack("<cI", b"S", len(value)) + value.encode()
        return struct.pack("<cq", b"L", value) if isinstance(value, int) else struct.pack("<cIII", b"i", *value, 1, 0)

    file = bytearray(b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", version))
    for name, *values in records:
        body = b"".join(map(encode, values))
        end = len(file) + header.size + len(name) + len(body)
        file += header.pack(end, len(values), len(body), len(name)) + name.encode() + body
    return bytes(file)


def text_fbx(records):
    def encode(value):
        return f"*{value[0]} {{\n\ta: 0,1\n}}" if isinstance(value, list) else json.dumps(value)

    return "".join(f"{name}: {', '.join(map(encode, values))}\n" for name, *values in records).encode()


def fbx_joints(joints):
    return [("Model", n, f"Model::n {n}", "LimbNode") for n in range(1, joints + 1)]


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 16, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I", 13) + chunk + struct.pack(">I", zlib.crc32(chunk))


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (100_000_000, 100_000_000))


MESH = {"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [{"count": TOO_MANY_VERTICES}]}
TAKE = {"animations": [{"samplers": [{"input": 0}]}], "accessors": [{"count": TOO_MANY_KEYS}]}
FBX_CASES = [
    ([("PolygonVertexIndex", [TOO_MANY_VERTICES // 2 + 1])] * 2, "20000000 vertices"),
    ([("KeyTime", [TOO_MANY_KEYS])], "2000000 keys"),
    (fbx_joints(5001), "5000 joints"),
]
CASES = [
    ("a.pc2", struct.pack("<12siiffi", b"POINTCACHE2", 1, 2**31 - 1, 1, 1, 1), "20000000"),
    ("a.pc2", struct.pack("<12siiffi", b"POINTCACHE2", 1, 19_000_000, 1, 1, 1_000_000), "truncated"),
    ("a.mdd", struct.pack(">ii", 2**31 - 1, 1), "2000000"),
    ("a.abc", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ("a.bvh", b"HIERARCHY ROOT a\n{ OFFSET 0 0 0 } MOTION Frames: 900000000", "2000000"),
    ("a.bvh", b"HIERARCHY ROOT a\n{ OFFSET 0 0 0 " + b"JOINT b\n{ OFFSET 0 0 0 " * 100_000, "2000 joints"),
    ("a.json", b"[" * 100_000, "nested"),
    ("a.gltf", gltf(**MESH, buffers=[{"uri": "data:application/octet-stream;base64,AAAA"}]), "20000000 vertices"),
    ("a.glb", glb(**MESH), "20000000 vertices"),
    ("a.glb", glb(**TAKE), "2000000 keys"),
    ("a.glb", glb(skins=[{"joints": list(range(5001))}]), "5000 joints"),
    ("a.gltf", gltf_chain(1001), "1000 deep"),
    ("a.gltf", b"[" * 100_000, "1000 deep"),
    *(("a.fbx", write(records), mention) for records, mention in FBX_CASES for write in (binary_fbx, text_fbx)),
    ("a.fbx", binary_fbx(fbx_joints(5001), version=7500), "5000 joints"),
    ("a.fbx", b"a: {" * 100_000, "1000 deep"),
    ("a.glb", glb(nodes=[{}] * 100_001), "100000 nodes"),
    ("a.glb", glb(nodes=[{"children": [1]}, {"children": [0]}]), "1000 deep"),
    ("a.dae", b'<COLLADA><triangles material="m" count="7000000"/></COLLADA>', "20000000 vertices"),
    ("a.dae", b'<COLLADA><accessor count="2000001"><param name="TIME"/></accessor></COLLADA>', "2000000 keys"),
    ("a.dae", b"<COLLADA>" + b'<node type="JOINT"/>' * 5001 + b"</COLLADA>", "5000 joints"),
    ("a.dae", b"<COLLADA>" + b"<node>" * 1000 + b"</node>" * 1000 + b"</COLLADA>", "1000 deep"),
]


@pytest.mark.parametrize(
    ("name", "content", "mention"), CASES, ids=lambda value: value if isinstance(value, str) else ""
)
def test_input_past_a_limit_is_refused_without_allocating_for_it(sinew, name, content, mention):
    Path(name).write_bytes(content)
    assert mention in sinew("info", name, fails=True, preexec_fn=limit_memory).stderr


@pytest.mark.parametrize(
    ("name", "line", "lines"), [("a.obj", "f 1 2 3\n", 6_666_667), ("a.#.obj", "v 0 0 0\n", TOO_MANY_VERTICES)]
)
def test_an_obj_is_counted_before_it_is_read(sinew, name, line, lines):
    path = Path(name.replace("#", "1"))
    path.write_text(TRIANGLE + line * lines)
    assert "over 20000000" in sinew("info", name, fails=True, preexec_fn=limit_memory).stderr
    path.unlink()


def test_an_image_past_the_limit_is_refused_from_its_header(sinew):
    Path("t.png").write_bytes(png_header(32769, 32769))
    result = sinew(
        "micro", "--tension", "t.png", "--texel-size", 10, "-o", "m.exr", fails=True, preexec_fn=limit_memory
    )
    assert "32768 pixels" in result.stderr


def test_the_deepest_hierarchy_is_read(sinew):
    Path("a.gltf").write_bytes(gltf_chain(1000))
    assert "has no polygons" in sinew("info", "a.gltf", fails=True).stderr


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(("nodes", "mention"), [(1000, "has no polygons"), (1001, "1000 deep")])
def test_an_fbx_may_be_as_deep_as_the_limit(sinew, as_text, nodes, mention):
    fbx, parent = Fbx(), 0
    for n in range(nodes):
        parent = fbx.add("Model", f"n {n}", "Null", parent=parent)
    fbx.write("a.fbx", as_text=as_text)
    assert mention in sinew("info", "a.fbx", fails=True).stderr


def test_a_collada_file_within_the_limits_is_read(sinew):
    Path("a.dae").write_text(
        """<?xml version="1.0"?>
<COLLADA version="1.4.1"><asset><unit meter="1"/></asset><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
<node name="patch"><instance_geometry url="#g"/></node>LOCATORS
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>
""".replace("LOCATORS", '<node name="a"/><node name="b"></node>' * 1001)
    )
    (mesh,) = json.loads(sinew("info", "a.dae", "--json").stdout)["meshes"]
    assert (mesh["name"], mesh["points"]) == ("patch", 3)
