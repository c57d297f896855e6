"""Processor time and peak memory of a bake of the example arm, with each of its sizes ten times as large."""

import itertools
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "scripts"))
from examples import arm, fbx
from examples.figure import Face, Mesh

PROGRAM = Path(sys.argv[1]).resolve()
FRAMES, MUSCLES = 24, 22


def thin_muscle(number):
    """Side by side in rings around the upper arm and the forearm, clear of each other."""
    ring, place = divmod(number, 22)
    start = 20 + 5 * ring + (4 if ring > 4 else 0)
    joint = "upperarm_l" if start < arm.ELBOW else "lowerarm_l"
    y, z = (0.85 * width for width in arm.half_widths(start + 2))
    across = [arm.HEIGHT + y * math.cos(math.tau * place / 22), z * math.sin(math.tau * place / 22)]
    ends = {key: {"joint": joint, "position": [x, *across]} for key, x in (("origin", start), ("insertion", start + 4))}
    return {"name": f"thin_{number}", "radius": 0.25, **ends}


def sleeve(times):
    """A loose tube from the shoulder to the wrist, with about that many times 1,000 points."""
    rings, around = round(32 * times**0.5), round(32 * times**0.5)
    mesh = Mesh("sleeve")
    for ring, k in itertools.product(range(rings), range(around)):
        x, angle = 20 + 50 * ring / (rings - 1), math.tau * k / around
        mesh.weights.setdefault("upperarm_l" if x < arm.ELBOW else "lowerarm_l", {})[len(mesh.points)] = 1
        mesh.points.append((x, arm.HEIGHT - 7.5 * math.cos(angle), -7.5 * math.sin(angle)))
    for ring, k in itertools.product(range(rings - 1), range(around)):
        corners = [(ring, k), (ring, k + 1), (ring + 1, k + 1), (ring + 1, k)]
        mesh.faces.append(Face([r * around + c % around for r, c in corners], [], "skin"))
    return mesh


def measure(label, frames=1, points=1, muscles=1, actors=1, garment=0):
    arm.STEP, arm.AROUND = 82 / round(82 * points**0.5), round(32 * points**0.5)
    figure = arm.make_arm()
    figure.meshes += [sleeve(garment)] if garment else []
    Path("arm.fbx").write_bytes(fbx.encode_fbx(figure))
    scene = {"sinew_scene": 1, "character": "arm.fbx", "motion": str(PROGRAM.parent / "examples/range_of_motion.bvh")}
    scene["declared_muscles"] = [thin_muscle(number) for number in range(MUSCLES * (muscles - 1))]
    Path("scene.json").write_text(json.dumps(scene))
    for actor in range(1, actors):
        add = [
            f"--actor=arm{actor}",
            "--character=arm.fbx",
            f"--motion={scene['motion']}",
            f"--set=place.z={actor / 8}",
        ]
        subprocess.run([PROGRAM, "rig", "scene.json", *add, "-o", "scene.json"], check=True, stdout=subprocess.DEVNULL)
    command = [PROGRAM, "bake", "scene.json", f"--frames=1-{FRAMES * frames}", "--threads=1", "-o", "<ACTOR>.abc"]
    command += ["--role=sleeve=cloth"] if garment else []
    with subprocess.Popen([*command, "--layers=skin,muscles", "--report=r.json"], stdout=subprocess.DEVNULL) as bake:
        _, status, usage = os.wait4(bake.pid, 0)
    assert status == 0
    report = json.loads(Path("r.json").read_text())
    sizes = f"{report['frames'][1]} | {report['simulated_skin_points']} | {report['muscles']}"
    print(
        f"| {label} | {sizes} | {usage.ru_utime + usage.ru_stime:.1f} s | {report['peak_memory_mb']} MB |", flush=True
    )


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    print("| Job | Frames | Points | Muscles | Time | Memory |\n|---|---|---|---|---|---|")
    measure("usual")
    for size in ("frames", "points", "muscles", "actors"):
        measure(f"10 times the {size}", **{size: 10})
    measure("with a sleeve of 1,024 points", garment=1)
    measure("10 times the sleeve's points", garment=10)
