"""Writes the fuzzers' first inputs into the present folder. The argument is the built program."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from alembic3d import AbcGeom

sys.path.append(str(Path(__file__).parents[1] / "e2e"))
import test_models
import test_random_rigs
import writers

SQUARE = """o a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1
usemtl m\nf 1/1 2/2 3/3\nusemtl n\nf 1/1 3/3 4/2\n"""
CLIP = """HIERARCHY\nROOT a\n{\nOFFSET 0 1 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT b c\n{\nOFFSET 1,5 0 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 1e-2 0\n}\n}\n}
MOTION\nFrames: 2\nFrame Time: 0.04\n0 0 0 0 0 0 0\n1 2 3 40 50 60 70\n"""
SCENE = """{"sinew_scene": 1, "character": "a.fbx", "fps": 25, "start_frame": 1001, "shapes": {"smile": 0.5}, // note
"declared_muscles": [{"name": "m_l", "origin": {"joint": "a", "position": [0, 1, 0]}, "radius": 0.02, "mirror": true,
"insertion": {"joint": "b", "position": [1, 1, 0]}, "via": [], "belly": [0.1, 0.9], "flatness": 2}],
"settings": {"preset": "lean", "muscles.biceps_*.stiffness": "80kPa", "skin.blend": 0.5}}"""

TRACKS = [
    '{"metadata": {"duration": 1}, "mouthCues": [{"start": 0, "end": "0.5", "value": "A"}]}',
    "0.00\tX\n0.05\tB\n0,30\tF\n0.47\tX\n",
    "MohoSwitch1\n1 rest\n4 MBP\n9 AI\n",
    "Timecode,BlendShapeCount,JawOpen,EyeBlinkLeft\n10:00:00:01.250,2,0.1,0\n10:00:00:02.250,2,0.9,1\n",
    "frame; timestamp; confidence; success; AU12_r; AU12_c\n1; 0,0; 0,9; 1; 2,5; 1\n2; 0,04; 0,9; 1; 3; 1\n",
]


def write_hierarchy(path):
    top, sampling = writers.open_archive(path)
    root = AbcGeom.OXform(top, "root", sampling)
    for angle in (0.0, 10.0, 10.0, 30.0):
        sample = AbcGeom.XformSample()
        sample.setXRotation(angle)
        sample.setScale(writers.imath.V3d(1, -1, 2))
        root.getSchema().set(sample)
    limb = writers.add_transform(root, "limb", sampling, [np.eye(4), 2 * np.eye(4)])
    writers.add_mesh(limb, "shape", sampling, [np.eye(3), 2 * np.eye(3)], [[0, 1, 2]])
    top.addChildInstance(limb, "copy")


def sinew(*arguments):
    subprocess.run([sys.argv[1], *arguments], check=True, stdout=subprocess.DEVNULL)


for folder in ("bvh", "alembic", "fbx", "gltf", "points", "scene", "face"):
    Path(folder).mkdir(exist_ok=True)
Path("bvh/clip").write_text(CLIP)
Path("points/square.obj").write_text(SQUARE)
Path("scene/short").write_text(SCENE)
for number, track in enumerate(TRACKS):
    Path(f"face/{number}").write_text(track)
for seed in range(4):
    rng = np.random.default_rng(seed)
    test_random_rigs.random_fbx(rng, 24, 0).write(f"fbx/{seed}", version=[7400, 7500][seed % 2], as_text=seed > 1)
    test_random_rigs.random_gltf(rng, 24)[0].write(f"gltf/{seed}" + [".glb", ".gltf"][seed % 2])
test_models.fbx_with_sets(np.zeros((6, 2)), np.eye(4, 2), np.eye(2, 4)).write("fbx/sets", as_text=True)
test_models.bending_strip().write("gltf/strip.glb")
subprocess.run(["gltfpack", "-i", "gltf/strip.glb", "-o", "gltf/packed.glb", "-cc"], check=True)
write_hierarchy("alembic/hierarchy.abc")
sinew("bake", "points/square.obj", "--frames=1-3", "-o", "alembic/a.abc", "-o", "points/a.pc2", "-o", "points/a.mdd")
sinew("rig", "arm", "--map", "fat=2", "--au", "12=1", "--expression", "anger=0.5", "-o", "scene/whole.json")
