"""One bend of the example arm's elbow, from every kind of file that can be a motion."""

import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from readers import read_pc2
from writers import add_mesh, add_transform, open_archive, write_gltf_animation, write_pc2

sys.path.append(str(Path(__file__).parents[2] / "scripts"))
from examples import fbx

JOINTS = {"upperarm_l": 18, "lowerarm_l": 48, "hand_l": 74, "middle_01_l": 83}  # X [cm], at a height of 140
ELBOW = np.array([48, 140, 0])
ANGLES = np.radians([0, 8, 16, 24, 32, 40])
TICKS = 46186158000  # in a second of an FBX
PLAIN = ["--character", "arm", "--set", "skin.blend=0", "--set", "solver.preroll=0.1"]


def turn(axis, angle):
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def bake(sinew, motion, *options):
    sinew("bake", *PLAIN, "--motion", motion, "-o", "out.pc2", *options)
    return read_pc2("out.pc2")[1]


@pytest.fixture
def rest(sinew):
    sinew("bake", *PLAIN, "-o", "rest.pc2")
    return read_pc2("rest.pc2")[1][0]


def assert_bends(points, rest, axis):
    assert len(points) == len(ANGLES)
    forearm, shoulder = rest[:, 0] > 54, rest[:, 0] < 42
    for posed, angle in zip(points, ANGLES, strict=True):
        assert np.allclose(posed[forearm], (rest[forearm] - ELBOW) @ turn(axis, angle).T + ELBOW, atol=2e-3)
        assert np.allclose(posed[shoulder], rest[shoulder], atol=2e-3)


def test_a_gltf_of_animation_alone(sinew, rest):
    offsets = [[0.18, 1.4, 0], [0.3, 0, 0], [0.26, 0, 0], [0.09, 0, 0]]
    nodes = [{"name": f"rig:{name}", "translation": offsets[i], "children": [i + 1]} for i, name in enumerate(JOINTS)]
    del nodes[-1]["children"]
    bend = [[0, 0, np.sin(angle / 2), np.cos(angle / 2)] for angle in ANGLES]
    write_gltf_animation("a.gltf", nodes, np.arange(1, 7) / 24, {0: [[0, 0, 0, 1]] * 6, 1: bend})
    assert_bends(bake(sinew, "a.gltf"), rest, [0, 0, 1])


@pytest.mark.parametrize("pivot", [0, 5])
def test_an_fbx_whose_elbow_has_a_pre_rotation(sinew, rest, pivot):
    tilt = turn([0, 0, 1], np.radians(30))
    document, node = fbx.Document(), fbx.node
    empty = node("Properties70")
    models = [document.ROOT]
    for name, offset in zip(JOINTS, [[18, 140, 0], [30, 0, 0], tilt[0] * 26, tilt[0] * 9], strict=True):
        placed = fbx.vector_property("Lcl Translation", "Lcl Translation", offset)
        if name == "lowerarm_l":
            placed.children += fbx.vector_property("PreRotation", "Vector3D", (0, 0, 30)).children
            if pivot:  # along the axis of the bend, so it changes only how the importer builds the joint
                placed.children += fbx.vector_property("RotationPivot", "Vector3D", (0, pivot, 0)).children
                offset = tilt[:, 1] * pivot - [0, pivot, 0]
                placed.children += fbx.vector_property("RotationOffset", "Vector3D", offset).children
        models.append(document.connect(document.add("Model", name, ("Model", "LimbNode"), placed), models[-1]))
    stop = node("Properties70", node("P", "LocalStop", "KTime", "Time", "", b"L" + struct.pack("<q", TICKS * 5 // 24)))
    stack = document.add("AnimationStack", "take", ("AnimStack", ""), stop)
    layer = document.connect(document.add("AnimationLayer", "base", ("AnimLayer", ""), empty), stack)
    for model, degrees in ((models[1], [0] * 6), (models[2], np.degrees(ANGLES))):
        rotation = document.connect(document.add("AnimationCurveNode", "R", ("AnimCurveNode", ""), empty), layer)
        ticks = fbx.node("KeyTime", b"l" + struct.pack("<III6q", 6, 0, 48, *(TICKS * i // 24 for i in range(6))))
        curve = document.add("AnimationCurve", "", ("AnimCurve", ""), ticks, fbx.array("KeyValueFloat", "f", degrees))
        document.connections.children += [
            node("C", "OP", rotation, model, "Lcl Rotation"),
            node("C", "OP", curve, rotation, "d|Y"),
        ]
    Path("a.fbx").write_bytes(document.encode())
    assert_bends(bake(sinew, "a.fbx"), rest, tilt[:, 1])


def test_an_alembic_of_locators_in_metres(sinew, rest):
    def write():
        top, sampling = open_archive("a.abc", first_frame=1001)
        for name, x in JOINTS.items():
            matrices = np.tile(np.eye(4), (6, 1, 1))
            for matrix, angle in zip(matrices, ANGLES, strict=True):
                matrix[:3, :3] = turn([0, 0, 1], angle if x >= 48 else 0)
                matrix[:3, 3] = (matrix[:3, :3] @ [x - 48, 0, 0] + ELBOW) / 100
            add_transform(top, name, sampling, matrices)

    write()
    assert_bends(bake(sinew, "a.abc"), rest, [0, 0, 1])


@pytest.mark.parametrize("cache", ["a.abc", "a.pc2", "a.mdd", "a.####.obj"])
def test_a_cache_of_the_skinned_body_moves_the_muscles_as_its_clip_does(sinew, arm, cache):
    sinew("bake", *arm, "--set", "skin.blend=0", "--frames", "1-30", "-o", cache)
    # Self-contact leaves a gap in the elbow's crease, and a muscle's point in the middle of that may go to either side.
    shot = ["--frames", "1-24", "--layers", "skin,muscles", "--set", "skin.creases=off"]
    for name, motion in (("clip", arm[3]), ("cache", cache)):
        sinew("bake", "arm", "--motion", motion, *shot, "-o", f"{name}.pc2")
    assert np.abs(read_pc2("clip.pc2")[1] - read_pc2("cache.pc2")[1]).max() < 0.1


def test_a_cache_of_the_bones(sinew, arm, rest):
    sinew("bake", *arm, "--layers", "bones", "--frames", "1-40", "-o", "bones.abc")
    clip, cache = (bake(sinew, motion, "--frames", "30-40") for motion in (arm[3], "bones.abc"))
    assert np.ptp(clip, axis=0).max() > 5
    upper_arm_and_hand = (rest[:, 0] < 43) | (rest[:, 0] > 77)
    assert np.abs(clip - cache)[:, upper_arm_and_hand].max() < 0.01
    # No bone shows how the elbow joint itself rolls, so of the forearm only the axis is known.
    assert np.abs((clip - cache).reshape(11, -1, 32, 3).mean(axis=2)).max() < 0.01


def test_what_a_cached_skin_does_beyond_its_joints_is_kept(sinew, rest):
    bump = np.exp(-((rest[:, :1] - 62) ** 2) / 8) * (rest - [0, 140, 0]) * [0, 0.3, 0.3]
    frames = [(rest + bump * angle - ELBOW) @ turn([0, 1, 0], angle).T + ELBOW for angle in ANGLES]

    def write():
        top, sampling = open_archive("a.abc", first_frame=1001)
        add_mesh(top, "body", sampling, np.array(frames) / 100, [[0, 1, 2]])

    write()
    assert "--start-frame 1001" in sinew("bake", *PLAIN, "--motion", "a.abc", "-o", "out.pc2").stderr
    assert np.allclose(read_pc2("out.pc2")[1], frames, atol=2e-3)


def test_a_cache_of_other_points_is_refused(sinew, rest):
    write_pc2("shuffled.pc2", [np.random.default_rng(1).permutation(rest)])
    write_pc2("short.pc2", [rest[1:]])
    assert "order" in sinew("bake", "arm", "--motion", "shuffled.pc2", "-o", "a.abc", fails=True).stderr
    message = sinew("bake", "arm", "--motion", "short.pc2", "-o", "a.abc", fails=True).stderr
    assert f"{len(rest) - 1} points are not the {len(rest)}" in message
