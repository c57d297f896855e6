"""A creature made here from nothing: two legs, each a tube, with no weights and no humanoid's names."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from readers import alembic_meshes, read_obj, read_pc2, vectors

LEG = """JOINT {0}_top {{ OFFSET {1} 0 0 CHANNELS 1 Xrotation
JOINT {0}_low {{ OFFSET 0 -0.4 0 CHANNELS 1 Xrotation End Site {{ OFFSET 0 -0.4 0 }} }} }}"""


def clip(bend):
    text = f"HIERARCHY ROOT base {{ OFFSET 0 1 0 CHANNELS 0 {LEG.format('L', 0.2)} {LEG.format('R', -0.2)} }}"
    for word in ("ROOT", "JOINT", "OFFSET", "CHANNELS", "End", "{", "}"):
        text = text.replace(word, "\n" + word)
    return f"{text}\nMOTION\nFrames: 1\nFrame Time: 0.04\n0 {bend} 0 {bend}\n"


def tube(x, z, top, bottom, radius, around=16, rings=33, taper=0.0):
    """Closed, with quads down its side."""
    points, faces = [], []
    for ring, k in itertools.product(range(rings), range(around)):
        t, angle = ring / (rings - 1), math.tau * k / around
        width = radius * (1 - taper * (2 * t - 1) ** 2)
        points.append((x + width * math.cos(angle), top + t * (bottom - top), z + width * math.sin(angle)))
        corners = [(ring, k), (ring, k + 1), (ring + 1, k + 1), (ring + 1, k)]
        if ring + 1 < rings:
            faces.append([r * around + c % around for r, c in corners])
    return points, [*faces, list(range(around))[::-1], list(range(len(points) - around, len(points)))]


def write_obj(path, **meshes):
    """UVs are the view from the front."""
    lines, first = [], 1
    for name, (points, faces) in meshes.items():
        lines += [f"o {name}", *(f"v {x:.6f} {y:.6f} {z:.6f}\nvt {x + 0.5:.6f} {y / 1.2:.6f}" for x, y, z in points)]
        lines += ["f " + " ".join(f"{first + p}/{first + p}" for p in face) for face in faces]
        first += len(points)
    Path(path).write_text("\n".join(lines) + "\n")


def legs(**options):
    return {name: tube(x, 0, 1.05, 0.2, 0.08, **options) for name, x in (("left", 0.2), ("right", -0.2))}


@pytest.fixture
def creature(sinew):
    write_obj("skin.obj", **legs())
    Path("rest.bvh").write_text(clip(0))
    Path("bent.bvh").write_text(clip(70))
    sinew("rig", "skin.obj", "--skeleton", "rest.bvh", "--motion", "bent.bvh", "-o", "scene.json")

    def bake(*options, **keys):
        Path("edited.json").write_text(json.dumps(json.loads(Path("scene.json").read_text()) | keys, indent=1))
        sinew("bake", "edited.json", *options, "-o", "out.pc2")
        return read_pc2("out.pc2")[1][0]

    return bake


FLEXOR = {
    "name": "flexor_L",
    "origin": {"joint": "L_top", "position": [0.2, 0.97, -0.055]},
    "insertion": {"joint": "L_low", "position": [0.2, 0.52, -0.045]},
    "radius": 0.025,
    "mirror": True,
}


def test_a_bare_mesh_gets_weights_and_keeps_its_point_order(creature):
    rest, bent = read_obj("skin.obj")["v"], creature()
    assert np.allclose(bent[rest[:, 1] > 0.9], rest[rest[:, 1] > 0.9], atol=0.004)
    foot = bent[rest[:, 1] < 0.201].mean(0)
    assert np.allclose(foot, [0, 0.6 - 0.4 * math.cos(math.radians(70)), -0.4 * math.sin(math.radians(70))], atol=0.01)


def test_a_declared_muscle_is_mirrored_and_bulges_both_legs_alike(creature, sinew):
    relaxed, firing = (creature("--set", f"muscles.*.activation={a}", declared_muscles=[FLEXOR]) for a in (0, 1))
    assert json.loads(sinew("info", "edited.json", "--json").stdout)["muscles"] == ["flexor_L", "flexor_R"]
    left, right = (half.max() for half in np.split(np.linalg.norm(firing - relaxed, axis=1), 2))
    assert left > 0.002
    assert right == pytest.approx(left, rel=0.1)


@pytest.mark.parametrize(
    ("change", "mention"),
    [
        ({"origin": {"joint": "L_tpo", "position": [0.2, 1, 0]}}, 'Did you mean "L_top"?'),
        ({"origin": {"joint": "L_top", "position": [20, 97, 0]}}, "units"),
        ({"insertion": FLEXOR["origin"]}, "radius"),
    ],
)
def test_a_faulty_declaration_is_named_with_its_line(creature, sinew, change, mention):
    scene = json.loads(Path("scene.json").read_text()) | {"declared_muscles": [FLEXOR | change]}
    Path("bad.json").write_text(json.dumps(scene, indent=1))
    message = sinew("bake", "bad.json", "-o", "a.abc", fails=True).stderr
    assert all(part in message for part in ("bad.json:", "flexor_L", mention)), message


def test_modelled_muscles_deform_and_unusable_ones_are_named(creature, sinew):
    good = tube(0.2, -0.04, 0.95, 0.5, 0.025, taper=0.8)
    inside_out = ([(-x, y, z) for x, y, z in good[0]], good[1])
    ribbon = ([(0.2, 0.9, 0), (0.22, 0.9, 0), (0.22, 0.7, 0), (0.2, 0.7, 0)], [[0, 1, 2, 3]])
    write_obj("muscles.obj", a=good, b=inside_out, ribbon=ribbon, stray=tube(9, 0, 1, 0.5, 0.02))
    warnings = sinew("rig", "scene.json", "--muscles", "muscles.obj", "-o", "own.json").stderr
    assert '"ribbon" is left out: it is an open surface' in warnings
    assert '"stray" is left out: it lies outside' in warnings
    sinew("bake", "own.json", "--layers", "muscles", "-o", "m.abc")
    a, b = (vectors(mesh.getValue().getPositions()) for mesh in alembic_meshes("m.abc").values())
    assert np.allclose(a * [-1, 1, 1], b, atol=0.006)
    assert np.allclose(a[:16].mean(0), np.mean(good[0][:16], 0), atol=0.004)
    assert a[-16:, 2].mean() < -0.08


def test_a_render_mesh_follows_with_its_own_polygons_uvs_and_point_order(creature, sinew):
    points, faces = tube(0.2, 0, 1.05, 0.2, 0.08, around=32, rings=65)
    order = np.random.default_rng(1).permutation(len(points))
    places = np.argsort(order)
    write_obj("fine.obj", fine=([points[p] for p in order], [[places[p] for p in face] for face in faces]))
    coarse = creature()
    fine = creature("--render-mesh", "fine.obj", "-o", "out.obj")
    assert np.allclose(fine[places].reshape(65, 32, 3)[::2, ::2], coarse[: 33 * 16].reshape(33, 16, 3), atol=2e-4)
    source, result = read_obj("fine.obj"), read_obj("out.obj")
    corners = [np.array([corner for face in obj["f"] for corner in face]) for obj in (source, result)]
    assert np.array_equal(corners[0][:, 0], corners[1][:, 0])
    assert np.allclose(source["vt"][corners[0][:, 1]], result["vt"][corners[1][:, 1]])
    write_obj("elsewhere.obj", far=tube(3, 0, 1, 0, 0.1))
    assert (
        "elsewhere.obj"
        in sinew("bake", "scene.json", "--render-mesh", "elsewhere.obj", "-o", "a.abc", fails=True).stderr
    )


def test_smoothing_follows_the_catmull_clark_rules(sinew):
    corners = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    write_obj(
        "cube.obj", cube=(corners, [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    )
    sinew("bake", "cube.obj", "--set", "surface.subdivision=1", "-o", "smooth.obj")
    smooth = read_obj("smooth.obj")
    assert len(smooth["f"]) == 24
    distances = np.sort(np.linalg.norm(smooth["v"] - 0.5, axis=1))
    assert np.allclose(distances, [5 / 18 * 3**0.5] * 8 + [0.5] * 6 + [3 / 8 * 2**0.5] * 12, atol=1e-6)


def test_a_map_from_a_texture_is_stored_by_position_and_outlasts_a_new_model(creature, sinew):
    Image.fromarray(np.repeat([[0, 0, 255, 255]], 4, axis=0).astype(np.uint8)).save("left.png")
    sinew("rig", "scene.json", "--map", "blend=left.png", "-o", "scene.json")
    Path("left.png").unlink()
    for options in ({}, {"around": 22, "rings": 41}):
        write_obj("skin.obj", **legs(**options))
        mapped, simulated, linear = creature(), creature(maps={}), creature("--set", "skin.blend=0")
        half = len(mapped) // 2
        assert np.array_equal(mapped[:half], simulated[:half])
        assert np.allclose(mapped[half:], linear[half:], atol=1e-6)
        assert not np.allclose(simulated[half:], linear[half:], atol=0.003)


def test_points_faces_spheres_and_selections_choose_where_a_map_applies(creature):
    rest, simulated = read_obj("skin.obj")["v"], creature()
    points, faces = tube(0.2, 0, 1.05, 0.2, 0.08)
    write_obj("chosen.obj", chosen=(points, [faces[17 * 16]]))

    def changed(**layer):
        return set(np.nonzero((creature(maps={"blend": [{"value": 0, **layer}]}) != simulated).any(1))[0])

    assert changed(faces=[17 * 16]) == changed(selection="chosen.obj") == set(faces[17 * 16])
    assert changed(mesh="right", points=[280]) == {len(points) + 280}
    assert changed(sphere=[*map(float, rest[280]), 0.02]) == {280}


@pytest.mark.parametrize("name", ["stiffness", "sliding", "fat", "damping", "contact"])
def test_each_map_changes_the_result(sinew, arm, name):
    for value in (0, 1):
        sinew("bake", *arm, "--map", f"{name}={value}", "--frames", 24, "-o", f"{value}.pc2")
    assert np.abs(read_pc2("0.pc2")[1] - read_pc2("1.pc2")[1]).max() > 0.01
