"""Random rigs and curves in glTF and FBX, against evaluations that share no code with Sinew."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from fbx_files import TICKS, Fbx, properties, record
from gltf_files import Gltf
from readers import read_obj_meshes

SEEDS = range(int(os.environ.get("SINEW_RANDOM_RIGS", "12")))
FRAMES = 13
POINTS = 12
TRIANGLES = np.arange(POINTS).reshape(-1, 3)
KEYED = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"]
STEPPED, LINEAR, CUBIC = 0x2, 0x4, 0x8
KEY_FLAGS = [
    *(STEPPED, STEPPED | 0x100, LINEAR),
    *(CUBIC | user for user in (0x400, 0xC00, 0x1000400, 0x3000C00)),  # plain, broken and weighted tangents
    *(CUBIC | automatic for automatic in (0x100, 0x1100, 0x2100, 0x6100, 0x200)),  # the last has tension and bias
]


def assert_plays(sinew, path, expected, metres, fps):
    """`expected` has each mesh's points by name, for each frame."""
    options = ["--fps", fps, "--set", "skin.blend=0", "--set", "solver.preroll=0.1", "--threads", 1]
    sinew("bake", path, "--motion", path, *options, "-o", "out.####.obj")
    frames = sorted(Path().glob("out.*.obj"))
    assert len(frames) == len(expected)
    for frame, wanted in zip(frames, expected, strict=True):
        baked = read_obj_meshes(frame)
        assert baked.keys() == wanted.keys()
        for name, points in baked.items():
            assert np.abs(points - wanted[name]).max() * metres < 1e-3, (frame, name)


def random_weights(rng, joints):
    """By point and joint. One joint leads, since Sinew's joints cannot undo a blend that collapses."""
    weights = rng.random((POINTS, joints)) * (rng.random((POINTS, joints)) < 0.5) / (2 * joints)
    weights[np.arange(POINTS), rng.integers(joints, size=POINTS)] += 1
    return weights / weights.sum(axis=1, keepdims=True)


def random_times(rng, fps):
    """Some are on frames, and some between."""
    return np.sort(rng.choice(np.arange(2 * FRAMES - 1), rng.integers(1, 6), replace=False)) / (2 * fps)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def matrix_of(node):
    x, y, z, w = node["rotation"]
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([(np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node["scale"], node["translation"]])
    return matrix


def world_matrices(nodes, parents):
    world = []
    for node, parent in zip(nodes, parents, strict=True):
        world.append((world[parent] if parent >= 0 else np.eye(4)) @ matrix_of(node))
    return world


def sample(times, keys, kind, is_rotation, time):
    """Appendix C of glTF's specification."""
    values = keys[1::3] if kind == "CUBICSPLINE" else keys
    k = np.searchsorted(times, time + 1e-9) - 1
    if k < 0 or k == len(times) - 1 or kind == "STEP":
        value = values[max(k, 0)]
    elif span := times[k + 1] - times[k]:
        t, a, b = (time - times[k]) / span, values[k], values[k + 1]
        value = (1 - t) * a + t * b
        if kind == "CUBICSPLINE":
            value = (2 * t**3 - 3 * t**2 + 1) * a + span * (t**3 - 2 * t**2 + t) * keys[3 * k + 2]
            value += (3 * t**2 - 2 * t**3) * b + span * (t**3 - t**2) * keys[3 * k + 3]
        elif is_rotation:
            angle = np.arccos(min(abs(unit(a) @ unit(b)), 1))
            value = np.sin((1 - t) * angle) * unit(a) + np.sign(a @ b) * np.sin(t * angle) * unit(b)
    return unit(value) if is_rotation else value


def random_gltf(rng, fps):
    """The file, and each mesh's points on each frame."""
    draw = {
        "translation": lambda *shape: rng.uniform(-0.3, 0.3, (*shape, 3)),
        "rotation": lambda *shape: unit(rng.normal(size=(*shape, 4))),
        "scale": lambda *shape: rng.uniform(0.7, 1.3, (*shape, 3)),
        "weights": lambda *shape: rng.uniform(-0.5, 1.5, (*shape, 2)),
    }
    joints = rng.integers(1, 5)
    # A group, the joints, a skinned mesh, and a rigid one somewhere.
    parents = [-1, *(rng.integers(j + 1) for j in range(joints)), -1, rng.integers(-1, joints + 1)]
    saved, bound = ([{key: draw[key]() for key in draw} for _ in parents] for _ in range(2))
    bound = world_matrices(saved if rng.random() < 0.5 else bound, parents)
    saved[-1]["scale"][0] *= rng.choice([-1, 1])

    gltf = Gltf(scenes=[{"nodes": [n for n, parent in enumerate(parents) if parent < 0]}])
    for n, node in enumerate(saved):
        placed = {key: node[key].tolist() for key in ("translation", "rotation", "scale")}
        children = [child for child, parent in enumerate(parents) if parent == n]
        gltf.add("nodes", name=rng.choice(["bone", "Bone", "rig:bone", ""]), children=children, **placed)
    inverses = np.linalg.inv(bound[1 : joints + 1])
    gltf.add("skins", joints=list(range(1, joints + 1)), inverseBindMatrices=gltf.accessor(inverses.swapaxes(1, 2)))
    weights = np.round(random_weights(rng, joints) * 255) / 255
    meshes = {}
    for name, node in (("body", len(parents) - 2), ("prop", len(parents) - 1)):
        points = np.round(rng.uniform(-0.5, 0.5, (POINTS, 3)) * 32767) / 32767
        targets = rng.uniform(-0.1, 0.1, (2, POINTS, 3)) * (rng.random((2, POINTS, 1)) < 0.7)
        quantized = {"kind": np.int16, "normalised": True, "padding": 2}
        attributes = {"POSITION": gltf.accessor(points, **(quantized if rng.random() < 0.5 else {"padding": 4}))}
        if name == "body":
            kind = rng.choice([np.uint8, np.uint16, np.float32])
            padded = np.pad(weights, ((0, 0), (0, 4 - joints)))
            attributes["JOINTS_0"] = gltf.accessor(np.tile(np.arange(4) % joints, (POINTS, 1)), np.uint8)
            attributes["WEIGHTS_0"] = gltf.accessor(padded, kind, normalised=kind != np.float32)
            gltf.json["nodes"][node]["skin"] = 0
        stored = [{"POSITION": gltf.accessor(target, sparse=rng.random() < 0.5)} for target in targets]
        mesh = gltf.add("meshes", primitives=[{"attributes": attributes, "targets": stored}])
        gltf.json["meshes"][mesh]["weights"] = saved[node]["weights"].tolist()
        gltf.json["nodes"][node] |= {"name": name, "mesh": mesh}
        meshes[name] = node, points, targets

    tracks = {(0, "translation"): (np.array([0, FRAMES - 1]) / fps, draw["translation"](2), "LINEAR")}
    for node in range(1, len(parents)):
        for key in draw:
            if rng.random() < 0.6 and (key != "weights" or node > joints):
                times, kind = random_times(rng, fps), rng.choice(["STEP", "LINEAR", "CUBICSPLINE"])
                tracks[node, key] = times, draw[key](len(times) * (3 if kind == "CUBICSPLINE" else 1)), kind
    samplers = [
        {"input": gltf.accessor(times), "output": gltf.accessor(keys.ravel() if key == "weights" else keys)}
        | {"interpolation": kind}
        for (_, key), (times, keys, kind) in tracks.items()
    ]
    channels = [{"sampler": s, "target": {"node": node, "path": key}} for s, (node, key) in enumerate(tracks)]
    gltf.add("animations", samplers=samplers, channels=channels)

    def points_at(time):
        nodes = [dict(node) for node in saved]
        for (node, key), track in tracks.items():
            nodes[node][key] = sample(*track, key == "rotation", time)
        world = world_matrices(nodes, parents)
        skinning = np.einsum("pj,jab->pab", weights / weights.sum(axis=1)[:, None], world[1 : joints + 1] @ inverses)
        posed = {}
        for name, (node, points, targets) in meshes.items():
            shaped = np.column_stack([points + np.tensordot(nodes[node]["weights"], targets, 1), np.ones(POINTS)])
            posed[name] = ((skinning if name == "body" else world[node]) @ shaped[..., None])[:, :3, 0]
        return posed

    return gltf, [points_at(frame / fps) for frame in range(FRAMES)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_gltf_plays_as_its_specification_says(sinew, seed):
    rng = np.random.default_rng(seed)
    fps = [24, 25, 30000 / 1001][seed % 3]
    gltf, expected = random_gltf(rng, fps)
    path = ["a.glb", "a b%.gltf", "a.gltf", "a.vrm"][seed % 4]
    gltf.write(path, embeds=path == "a.gltf")
    assert_plays(sinew, path, expected, 1, fps)


def random_fbx_value(rng, name, *shape):
    low, high = (0.7, 1.3) if name.endswith("Scaling") else (-170, 170) if name.endswith("Rotation") else (-10, 10)
    return rng.uniform(*((-50, 150) if name == "DeformPercent" else (low, high)), shape)


def random_placement(rng, *more):
    names = ["PreRotation", "PostRotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"]
    placed = {name: random_fbx_value(rng, name, 3) for name in [*names, *KEYED, *more] if rng.random() < 0.7}
    return placed | {"RotationActive": 1, "RotationOrder": int(rng.integers(6)), "InheritType": int(rng.integers(3))}


def add_random_curves(fbx, rng, layer, target, name, fps):
    slots = ["d|DeformPercent"] if name == "DeformPercent" else ["d|X", "d|Y", "d|Z"]
    unkeyed = properties({slot: float(random_fbx_value(rng, name)) for slot in slots})
    node = fbx.add("AnimationCurveNode", name, "", unkeyed, parent=layer)
    fbx.connect(node, target, name)
    for slot in slots[: rng.integers(1, 4)]:
        times = random_times(rng, fps)
        flags = rng.choice(KEY_FLAGS, len(times))
        data = np.float32(rng.uniform(-0.9, 0.9, (len(times), 4)))
        for key, flag in enumerate(flags):
            if flag & 0x3000000:
                data.view(np.uint32)[key, 2] = rng.integers(500, 9000) << 16 | rng.integers(500, 9000)
            if flag & 0x100 and name != "Lcl Scaling":
                data[key, :2] *= 100  # the bias of an automatic tangent [%]
        # A curve that repeats jumps where a cycle turns, so its ends are kept off the frames.
        repeats = name != "Lcl Scaling"
        times[-1] += 0.1 / fps / np.pi
        times[0] -= 0.1 / fps / np.e
        rules = [
            record(side, record("Type", ord(rng.choice(list("CRMA")))), record("Repetition", int(rng.integers(-1, 3))))
            for side in ("Pre-Extrapolation", "Post-Extrapolation")
        ]
        values = random_fbx_value(rng, name, len(times))
        fbx.add_curve(node, slot, times, values, *(rules if repeats else []), flags=flags, data=data)


def add_random_shapes(fbx, rng, geometry):
    deformer = fbx.add("Deformer", "shapes", "BlendShape", parent=geometry)
    for name, percents in (("a.L", [100]), ("b.L", [[30, 100], [-100, 40, 80]][rng.integers(2)])):
        saved = properties({"DeformPercent": float(random_fbx_value(rng, "DeformPercent"))})
        full = record("FullWeights", np.float64(percents))
        channel = fbx.add("Deformer", name, "BlendShapeChannel", saved, full, parent=deformer)
        for _ in percents:
            moved = record("Indexes", np.sort(np.int32(rng.permutation(POINTS)[:6])))
            fbx.add("Geometry", name, "Shape", moved, record("Vertices", rng.uniform(-5, 5, (6, 3))), parent=channel)
        yield channel


def random_fbx(rng, fps, start):
    fbx = Fbx(TimeMode=14, CustomFrameRate=float(fps))
    models = [fbx.add("Model", "group", "Null", properties(random_placement(rng)), parent=0)]
    for _ in range(rng.integers(1, 5)):
        placed = properties(random_placement(rng))
        models.append(fbx.add("Model", rng.choice(["a", "b"]), "LimbNode", placed, parent=rng.choice(models)))
    joints, channels = models[1:], []
    for name, parent in (("body", 0), ("prop", rng.choice([0, *models]))):
        placed = random_placement(rng, "GeometricTranslation", "GeometricRotation", "GeometricScaling")
        model, geometry = fbx.add_mesh(name, rng.uniform(-30, 30, (POINTS, 3)), TRIANGLES, parent=parent, placed=placed)
        channels += add_random_shapes(fbx, rng, geometry)
        models.append(model)
        skin = fbx.add("Deformer", name, "Skin", parent=geometry) if name == "body" else None
        for joint, weights in zip(joints, random_weights(rng, len(joints)).T, strict=True) if skin else []:
            link = matrix_of({"rotation": unit(rng.normal(size=4)), "scale": 1, "translation": rng.uniform(-20, 20, 3)})
            arrays = {"Indexes": np.arange(POINTS, dtype=np.int32), "Weights": weights}
            arrays |= {"Transform": np.linalg.inv(link).T.ravel(), "TransformLink": link.T.ravel()}
            fbx.connect(joint, fbx.add("Deformer", "", "Cluster", *map(record, arrays, arrays.values()), parent=skin))

    take = fbx.add_take("take", start, start + (FRAMES - 1) / fps)
    layers = rng.integers(1, 3)
    for number in range(layers):
        modes = {"BlendMode": int(rng.integers(3)), "Weight": rng.uniform(20, 100)}
        modes |= {"RotationAccumulationMode": int(rng.integers(2)), "ScaleAccumulationMode": 0}
        layer = fbx.add("AnimationLayer", f"layer{number}", "", properties(modes), parent=take)
        targets = [(model, name) for model in models for name in KEYED]
        for target, name in [*targets, *((channel, "DeformPercent") for channel in channels)]:
            # On a layer that lacks a model's last property, ufbx 0.0.5 reads on into the next model's curves.
            if rng.random() < 0.5 or (layers > 1 and name == "Lcl Translation"):
                add_random_curves(fbx, rng, layer, target, name, fps)
    return fbx


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_fbx_plays_as_ufbx_evaluates_it(sinew, seed):
    rng = np.random.default_rng(seed)
    fps = [24, 25, 30, 48][seed % 4]
    start = rng.integers(3) / fps
    random_fbx(rng, fps, start).write("a.fbx", version=[7400, 7500, 7700][seed % 3], as_text=seed % 3 == 2)
    times = [repr(round((start + frame / fps) * TICKS) / TICKS) for frame in range(FRAMES)]
    oracle = [sys.executable, Path(__file__).with_name("ufbx_points.py"), "a.fbx", *times]
    assert_plays(sinew, "a.fbx", json.loads(subprocess.check_output(oracle)), 0.01, fps)
