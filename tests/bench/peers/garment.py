"""garment.py COMMAND...: gives a cloth solver a skirt over two striding legs, and judges what comes back.

The command gets two more arguments: the scene as JSON, and a file for every frame's points as 32-bit floats. It prints
a line of JSON with "ms", "settings" and "version", which is passed on with "accuracy" added.
"""

import json
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
from figures import FPS, FRAMES, GRAVITY, figures_from

RUNS = 2
RINGS, AROUND = 46, 110
LENGTH, WAIST, HEM = 0.5, 0.19, 0.34  # the last two are radii [m]
AREAL_DENSITY = 0.16  # [kg/m^2]
LEG_RADIUS, LEG_LENGTH = 0.075, 0.7  # [m]
HIPS = ((-0.085, 0.0, 0.0), (0.085, 0.0, 0.0))
STRIDE = math.radians(25)


def rest_points() -> np.ndarray:
    down, angle = np.meshgrid(np.linspace(0, 1, RINGS), np.arange(AROUND) * math.tau / AROUND, indexing="ij")
    radius = WAIST + (HEM - WAIST) * down
    return np.stack([radius * np.cos(angle), -LENGTH * down, radius * np.sin(angle)], axis=-1).reshape(-1, 3)


def quads(rings: int, around: int) -> np.ndarray:
    here = np.arange(rings * around).reshape(rings, around)
    beside = np.roll(here, -1, axis=1)
    return np.stack([here[:-1], beside[:-1], beside[1:], here[1:]], axis=-1).reshape(-1, 4)


def leg_angles(frame: int) -> list[float]:
    time = frame / FPS
    angle = STRIDE * min(1, time / 0.5) * math.sin(math.tau * time)
    return [angle, -angle]


def leg_mesh() -> dict[str, object]:
    """A capsule that hangs from the origin."""
    sides, cap = 24, np.linspace(0.2, math.pi / 2, 5)
    outline = [(LEG_RADIUS * math.cos(turn), LEG_RADIUS * math.sin(turn)) for turn in cap]
    outline += [(-y, LEG_RADIUS) for y in np.linspace(0, LEG_LENGTH, 30)[1:-1]]
    outline += [(-LEG_LENGTH - y, radius) for y, radius in reversed(outline[: len(cap)])]
    turns = np.arange(sides) * math.tau / sides
    points = [(radius * math.cos(turn), y, radius * math.sin(turn)) for y, radius in outline for turn in turns]
    return {"points": points, "quads": quads(len(outline), sides).tolist()}


def scene() -> dict[str, object]:
    """In SI units, with Y up. Legs turn about X; their first angles are at rest, and the others for a frame each."""
    return {
        "fps": FPS,
        "gravity": GRAVITY,
        "points": rest_points().tolist(),
        "quads": quads(RINGS, AROUND).tolist(),
        "pinned": list(range(AROUND)),
        "point_mass": AREAL_DENSITY * math.pi * (WAIST + HEM) * LENGTH / (RINGS * AROUND),
        "hips": HIPS,
        "leg": {"radius": LEG_RADIUS, "length": LEG_LENGTH, **leg_mesh()},
        "leg_angles": [leg_angles(frame) for frame in range(FRAMES + 1)],
    }


def share_in_legs(points: np.ndarray, frame: int) -> float:
    inside = np.zeros(len(points), bool)
    for hip, angle in zip(HIPS, leg_angles(frame), strict=True):
        along, offsets = np.array([0, -math.cos(angle), -math.sin(angle)]), points - hip
        offsets -= np.outer((offsets @ along).clip(0, LEG_LENGTH), along)
        inside |= np.linalg.norm(offsets, axis=1) < LEG_RADIUS - 0.002
    return float(inside.mean())


def edge_lengths(points: np.ndarray) -> np.ndarray:
    grid = points.reshape(RINGS, AROUND, 3)
    edges = np.concatenate([np.diff(grid, axis=0), np.roll(grid, -1, axis=1) - grid])
    return np.linalg.norm(edges, axis=-1)


def accuracy(frames: np.ndarray) -> str:
    """Each is the worst of any frame."""
    inside = max(share_in_legs(points, frame) for frame, points in enumerate(frames, 1))
    rest = edge_lengths(rest_points())
    stretch = max(np.percentile(edge_lengths(points) / rest, 99) for points in frames) - 1
    return f"{inside:.1%} inside, stretch {stretch:.1%}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scene_file, points_file = Path(folder, "scene.json"), Path(folder, "points")
        scene_file.write_text(json.dumps(scene()))
        runs = [figures_from([*sys.argv[1:], scene_file, points_file]) for _ in range(RUNS)]
        figures = min(runs, key=lambda run: run["ms"])
        frames = np.fromfile(points_file, np.float32).reshape(FRAMES, RINGS * AROUND, 3)
    print(json.dumps({**figures, "accuracy": accuracy(frames)}))


if __name__ == "__main__":
    main()
