import csv
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from readers import read_exr


def write_box(path, low, high):
    corners = [[(low, high)[k >> axis & 1][axis] for axis in range(3)] for k in range(8)]
    faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"]
    Path(path).write_text("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(f"f {f}\n" for f in faces))


def points_of(path):
    return np.array([line.split()[1:4] for line in Path(path).read_text().splitlines() if line[:2] == "v "], float)


def test_a_collider_dents_the_flesh_and_is_saved_with_the_scene(sinew):
    sinew("bake", "arm", "-o", "free.####.obj")
    free = points_of("free.0001.obj")
    low, high = free.min(0), free.max(0)
    size = (high - low).max()
    middle = free[np.abs(free[:, 0] - (0.7 * low[0] + 0.3 * high[0])) < 0.05 * size]
    face = middle[:, 2].max() - 0.012 * size
    box = np.array([[middle[:, 0].min(), low[1] - size, face], [middle[:, 0].max(), high[1] + size, face + size]])
    write_box("wall.obj", *box)
    sinew("rig", "arm", "--collider", "wall.obj", "-o", "scene.json")
    sinew("bake", "scene.json", "-o", "pressed.####.obj", "--report", "report.json")

    def depth(points):
        return np.minimum(points - box[0], box[1] - points).min(1).max() / size

    assert depth(free) > 0.01
    assert depth(points_of("pressed.0001.obj")) < 0.002
    assert json.loads(Path("report.json").read_text())["flesh_tangles"] == {}
    sinew("render", "scene.json", "--size", "64x64", "-o", "shot.png")


def test_a_collider_that_is_missing_or_empty_is_named(sinew):
    Path("empty.obj").write_text("# nothing\n")
    for name in ("missing.obj", "empty.obj"):
        assert name in sinew("bake", "arm", "--collider", name, "-o", "a.abc", fails=True).stderr
    assert not Path("a.abc").exists()


def test_detail_maps_are_flat_at_rest_and_hold_the_relief_when_muscles_fire(sinew, data_or_example):
    def heights(name, *options):
        body = data_or_example("body/body.glb")
        sinew("bake", body, "--frames", "1", "--detail-maps", name, "--map-size", "256", *options)
        return read_exr(name)

    assert np.abs(heights("rest.exr")).max() == 0
    assert 0.3 < np.abs(heights("firing.exr", "--set", "muscles.*.activation=1")).max() < 10


def activations(sinew, *arguments):
    cheap = ["skin.definition=0", "skin.creases=off", "solver.flesh_rate=200", "solver.skin_sweeps=1"]
    sinew("bake", *arguments, *[f"--set={setting}" for setting in cheap], "--activations", "firing.csv")
    header, *rows = csv.reader(Path("firing.csv").read_text().splitlines())
    return dict(zip(header, np.array(rows, float).T, strict=True))


def test_the_table_of_activations_has_a_row_for_each_frame_and_follows_keys(sinew, arm):
    table = activations(sinew, *arm, "--frames", "3-5", "--set", "muscles.brachialis_l.keys=1:0 5:1")
    assert list(table["frame"]) == [3, 4, 5]
    assert table["brachialis_l"][-1] == 1
    assert ".csv" in sinew("bake", *arm, "--activations", "firing.txt", fails=True).stderr


GAITS = {
    "walk": ("walk_15_people.csv", [0.274, 1.419]),
    "run": ("run_30_people.csv", [0.641, 1.325, 2.003, 2.689, 3.392, 4.070, 4.761]),
}


@pytest.mark.parametrize("gait", GAITS)
def test_leg_muscles_fire_when_people_s_do(sinew, data, gait):
    name, touchdowns = GAITS[gait]
    table = activations(sinew, data / "body/body.glb", "--motion", data / f"emg/subject_{gait}.bvh")
    people = np.genfromtxt(data / "emg" / name, delimiter=",", names=True)
    times = np.array([np.linspace(a, b, 100, endpoint=False) for a, b in pairwise(touchdowns)])
    correlations = {}
    for muscle in people.dtype.names[1:14]:
        stride = np.interp(times, (table["frame"] - 1) / 24, table[muscle + "_r"]).mean(0)
        correlations[muscle] = round(float(np.corrcoef(stride, people[muscle])[0, 1]), 2)
    print(gait, correlations)
    assert np.median(list(correlations.values())) >= 0.75
    assert min(correlations.values()) >= 0.3


def test_a_punch_fires_deltoid_pectoral_and_triceps(sinew, data):
    table = activations(
        sinew, data / "figures/fighter.fbx", "--motion", data / "motion/boxing.bvh", "--frames", "23-26"
    )
    for muscle in ("deltoid_anterior_r", "pectoralis_major_sternal_r", "triceps_lateral_head_r"):
        assert table[muscle].max() > 0.3


def test_a_bake_warns_of_tangled_flesh(sinew, data):
    """A thigh that turns right round, four times, leaves the flesh at the hip no way to follow."""
    skeleton, motion = (data / "motion/cmu_walk.bvh").read_text().split("MOTION")
    poses = np.tile(np.array(motion.splitlines()[-1].split(), float), (36, 1))
    poses[:, 11] += 40 * np.arange(len(poses))  # the left thigh's Xrotation
    np.savetxt("spin.bvh", poses, header=f"{skeleton}MOTION\nFrames: {len(poses)}\nFrame Time: {1 / 24}", comments="")
    shot = [data / "figures/heavy.fbx", "--motion", "spin.bvh", "--fps", "96"]
    result = sinew("bake", *shot, "-o", "shot.pc2", "--report", "report.json")
    tangles = json.loads(Path("report.json").read_text())["flesh_tangles"]
    lasting = {j for j, frames in tangles.items() if any(b == a + 1 for a, b in pairwise(frames))}
    assert lasting
    assert set(re.findall('inside out near "(.*?)"', result.stderr)) == lasting
