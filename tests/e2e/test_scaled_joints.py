"""Clips that scale the example arm's upper joint. It lies along X, with its shoulder at 18 cm and its elbow at 48."""

from itertools import pairwise

import numpy as np
import pytest
from gltf_files import Gltf
from readers import alembic_meshes, at, read_obj, read_obj_meshes, read_pc2, vectors
from writers import add_transform, open_archive

JOINTS = {"upperarm_l": 18, "lowerarm_l": 48, "hand_l": 74, "middle_01_l": 83}  # X [cm], at a height of 140
SHOULDER = np.array([18, 140, 0])
PLAIN = ["--set", "skin.blend=0", "--set", "solver.preroll=0.1"]
SCALES = {"stretched": (1.3, 1, 1), "squashed": (0.7, 1.2, 1.2), "swollen": (1, 1.4, 1.4), "thinned": (1, 0.6, 0.6)}


def write_clip(path, scale, channel="scale"):
    """The upper arm reaches `scale` on frame 13 and holds it to 25. The forearm undoes it, as a stretchy rig's does.

    By "translation", the elbow moves as far instead.
    """
    offsets = [[0.18, 1.4, 0], [0.3, 0, 0], [0.26, 0, 0], [0.09, 0, 0]]
    nodes = [{"name": name, "translation": offsets[i], "children": [i + 1]} for i, name in enumerate(JOINTS)]
    del nodes[-1]["children"]
    gltf = Gltf(scenes=[{"nodes": [0]}], nodes=nodes)
    scales = 1 + np.minimum(np.arange(25) / 12, 1)[:, None] * (np.array(scale) - 1)
    times = gltf.accessor(np.arange(25) / 24)
    samplers = [{"input": times, "output": gltf.accessor(own)} for own in (scales, 1 / scales)]
    channels = [{"sampler": node, "target": {"node": node, "path": "scale"}} for node in (0, 1)]
    if channel == "translation":
        samplers = [{"input": times, "output": gltf.accessor(scales * offsets[1])}]
        channels = [{"sampler": 0, "target": {"node": 1, "path": channel}}]
    gltf.add("animations", samplers=samplers, channels=channels)
    gltf.write(path)


def write_locators(path, scales, turn, size=1):
    """The upper arm takes each of `scales` in turn, and the whole arm has that `turn` and `size`."""
    top, sampling = open_archive(path)
    for name, x in JOINTS.items():
        matrices = np.tile(np.eye(4), (len(scales), 1, 1))
        for matrix, scale in zip(matrices, scales, strict=True):
            matrix[:3, :3] = size * turn * (scale if x == 18 else 1)
            matrix[:3, 3] = size * (SHOULDER + turn @ [x - 18 + (30 * (scale[0] - 1) if x > 18 else 0), 0, 0])
        add_transform(top, name, sampling, matrices)


def baked(sinew, layer, *options):
    """The points of each mesh on the last frame, and its triangles."""
    sinew("bake", "arm", *options, "--frames", 25 if options else 1, "--layers", layer, "-o", "o.obj")
    fans = [[face[0][0], b[0], c[0]] for face in read_obj("o.obj")["f"] for b, c in pairwise(face[1:])]
    meshes, first, triangles = {}, 0, np.array(fans)
    for name, points in read_obj_meshes("o.obj").items():
        own = (triangles[:, 0] >= first) & (triangles[:, 0] < first + len(points))
        meshes[name] = points, triangles[own] - first
        first += len(points)
    return meshes


def volume_of(points, triangles):
    return np.linalg.det((points - points.mean(axis=0))[triangles]).sum() / 6


def winding_numbers(places, points, triangles):
    """By the solid angles of Van Oosterom and Strackee: 1 inside the mesh, and 0 outside."""
    a, b, c = (points[triangles[:, k]] - places[:, None] for k in range(3))
    a, b, c = (rays / np.linalg.norm(rays, axis=2, keepdims=True) for rays in (a, b, c))
    angles = np.arctan2((np.cross(a, b) * c).sum(axis=2), 1 + (a * b + b * c + c * a).sum(axis=2))
    return angles.sum(axis=1) / (2 * np.pi)


@pytest.mark.parametrize("scale", SCALES.values(), ids=SCALES)
def test_bones_and_muscles_take_their_limbs_scale_and_stay_in_its_skin(sinew, scale):
    write_clip("a.glb", scale)
    rest, posed = (baked(sinew, "skin,muscles,bones", *motion) for motion in ([], ["--motion", "a.glb"]))
    assert np.allclose(posed["humerus_l"][0], (rest["humerus_l"][0] - SHOULDER) * scale + SHOULDER, atol=0.01)
    assert np.allclose(posed["ulna_l"][0], rest["ulna_l"][0] + [30 * (scale[0] - 1), 0, 0], atol=0.01)
    for name, gain in (("coracobrachialis_l", np.prod(scale)), ("abductor_pollicis_longus_l", 1)):
        assert volume_of(*posed[name]) / volume_of(*rest[name]) == pytest.approx(gain, rel=0.02), name
    for name in baked(sinew, "muscles"):
        assert winding_numbers(posed[name][0], *posed["arm"]).min() > 0.5, name


def test_a_bone_is_scaled_between_frames_too(sinew):
    write_clip("a.glb", SCALES["stretched"])
    sinew("bake", "arm", "--motion", "a.glb", "--frames", "1-3", "--subframes", 3, "--layers", "bones", "-o", "a.abc")
    humerus = alembic_meshes("a.abc")["humerus_l"]
    lengths = np.array([np.ptp(vectors(humerus.getValue(at(humerus, i)).getPositions())[:, 0]) for i in range(7)])
    assert np.allclose(lengths / lengths[0], 1 + 0.3 * np.arange(7) / 36, atol=1e-4)


@pytest.mark.parametrize(("first", "size"), [((1, 1, 1), 1), ((1.3, 0.9, 1.1), 1), ((1, 1, 1), 1.2)])
def test_alembic_transforms_of_the_same_rig_keep_their_scale(sinew, first, size):
    scales, turn = (
        np.array([first, (1.2, 1.1, 0.8), (0.8, 1.3, 1)]),
        np.array([[0.6, 0, 0.8], [0, 1, 0], [-0.8, 0, 0.6]]),
    )
    write_locators("a.abc", scales, turn, size)
    sinew("bake", "arm", "-o", "rest.pc2")
    assert "retargeting" not in sinew("bake", "arm", "--motion", "a.abc", *PLAIN, "-o", "o.pc2").stderr
    rest = read_pc2("rest.pc2")[1][0] - SHOULDER
    upper, lower = rest[:, 0] < 24, rest[:, 0] > 36
    for points, scale in zip(read_pc2("o.pc2")[1] / size - SHOULDER, scales, strict=True):
        assert np.allclose(points[upper], (rest[upper] * scale) @ turn.T, atol=0.01)
        assert np.allclose(points[lower], (rest[lower] + [30 * (scale[0] - 1), 0, 0]) @ turn.T, atol=0.01)


def write_performer(path, scale):
    """A stick figure in a T pose, whose left arm reaches `scale`."""
    nodes = []

    def chain(parent, *joints):
        for name, offset in joints:
            nodes.append({"name": name, "translation": offset})
            if parent is not None:
                nodes[parent].setdefault("children", []).append(len(nodes) - 1)
            parent = len(nodes) - 1
        return parent

    chest = chain(None, ("Hips", [0, 1, 0]), ("Spine", [0, 0.15, 0]), ("Chest", [0, 0.2, 0]))
    chain(chest, ("Neck", [0, 0.15, 0]), ("Head", [0, 0.1, 0]))
    for side, x in (("Left", 1), ("Right", -1)):
        arm = {"Arm": [0.2 * x, 0.1, 0], "ForeArm": [0.3 * x, 0, 0], "Hand": [0.25 * x, 0, 0]}
        leg = {"UpLeg": [0.1 * x, -0.05, 0], "Leg": [0, -0.45, 0], "Foot": [0, -0.42, 0], "Toe": [0, -0.08, 0.14]}
        for root, limb in ((chest, arm), (0, leg)):
            chain(root, *((side + name, offset) for name, offset in limb.items()))
    gltf = Gltf(scenes=[{"nodes": [0]}], nodes=nodes)
    samplers = [{"input": gltf.accessor([0, 0.25]), "output": gltf.accessor([(1, 1, 1), scale])}]
    target = {"node": [node["name"] for node in nodes].index("LeftArm"), "path": "scale"}
    gltf.add("animations", samplers=samplers, channels=[{"sampler": 0, "target": target}])
    gltf.write(path)


def test_retargeting_names_the_scale_that_it_leaves_out(sinew):
    for path, scale in (("plain.glb", (1, 1, 1)), ("scaled.glb", (1.3, 1.2, 1.2))):
        write_performer(path, scale)
    assert sinew("bake", "arm", "--motion", "plain.glb", *PLAIN, "-o", "plain.pc2").stderr == ""
    warning = sinew("bake", "arm", "--motion", "scaled.glb", *PLAIN, "-o", "scaled.pc2").stderr
    assert 'scaled.glb: scales joints, "LeftArm" the most' in warning
    assert np.allclose(read_pc2("scaled.pc2")[1], read_pc2("plain.pc2")[1], atol=1e-3)


@pytest.mark.parametrize("length", [1.3, 0.8])
@pytest.mark.parametrize("channel", ["scale", "translation"])
def test_a_bone_that_changes_its_length_leaves_its_flesh_on_the_clips_skin(sinew, length, channel):
    write_clip("a.glb", (length, 1, 1), channel)
    shot = ["bake", "arm", "--motion", "a.glb", "--frames", "1-25"]
    sinew(*shot, "-o", "simulated.pc2")
    sinew(*shot, *PLAIN, "-o", "plain.pc2")
    simulated, plain = (read_pc2(f"{name}.pc2")[1] for name in ("simulated", "plain"))
    assert plain[-1, :, 0].max() - plain[0, :, 0].max() == pytest.approx(30 * (length - 1), abs=0.01)
    assert np.linalg.norm(simulated - plain, axis=2).max() < 0.3


def test_a_glb_without_morph_targets_says_that_it_lacks_the_scale(sinew):
    write_clip("a.glb", SCALES["swollen"])
    shot = ["bake", "arm", "--motion", "a.glb", "--frames", "1-13", "-o", "o.glb"]
    assert "o.glb: lacks the scale that a.glb gives" in sinew(*shot, "--no-morphs").stderr
    assert sinew(*shot).stderr == ""
