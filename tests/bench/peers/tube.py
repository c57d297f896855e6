"""tube.py COMMAND...: gives a cloth solver the skin tube over three moving capsules, and judges what comes back.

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

RUNS = 3
RINGS, AROUND = 130, 100
LENGTH, RADIUS = 0.6, 0.05  # [m]
AREAL_DENSITY = 2.0  # [kg/m^2]
CAPSULE_RADIUS, CAPSULE_SEGMENT = 0.04, 0.1  # [m]
CAPSULE_PLACES = (-0.18, 0.0, 0.18)  # along X [m]


def rest_points() -> np.ndarray:
    x, angle = np.meshgrid(
        np.linspace(-LENGTH / 2, LENGTH / 2, RINGS), np.arange(AROUND) * math.tau / AROUND, indexing="ij"
    )
    return np.stack([x, RADIUS * np.cos(angle), RADIUS * np.sin(angle)], axis=-1).reshape(-1, 3)


def quads() -> np.ndarray:
    here = np.arange(RINGS * AROUND).reshape(RINGS, AROUND)
    beside = np.roll(here, -1, axis=1)
    return np.stack([here[:-1], beside[:-1], beside[1:], here[1:]], axis=-1).reshape(-1, 4)


def capsule_centres(frame: int) -> list[list[float]]:
    time = frame / FPS
    swing = 0.02 * min(1, time / 0.25)
    return [[x, swing * math.sin(math.tau * (time + k / 3)), 0] for k, x in enumerate(CAPSULE_PLACES)]


def scene() -> dict[str, object]:
    """In SI units, with Y up. The capsules' first centres are for the rest pose, and the others for a frame each."""
    return {
        "fps": FPS,
        "gravity": GRAVITY,
        "points": rest_points().tolist(),
        "quads": quads().tolist(),
        "pinned": [*range(AROUND), *range((RINGS - 1) * AROUND, RINGS * AROUND)],
        "point_mass": AREAL_DENSITY * math.tau * RADIUS * LENGTH / (RINGS * AROUND),
        "capsule_radius": CAPSULE_RADIUS,
        "capsule_segment": CAPSULE_SEGMENT,
        "capsule_centres": [capsule_centres(frame) for frame in range(FRAMES + 1)],
    }


def depth_in_capsules(points: np.ndarray, frame: int) -> float:
    offsets = points[:, None] - capsule_centres(frame)
    offsets[..., 0] -= offsets[..., 0].clip(-CAPSULE_SEGMENT / 2, CAPSULE_SEGMENT / 2)
    return float(CAPSULE_RADIUS - np.linalg.norm(offsets, axis=-1).min())


def edge_lengths(points: np.ndarray) -> np.ndarray:
    grid = points.reshape(RINGS, AROUND, 3)
    edges = np.concatenate([np.diff(grid, axis=0), np.roll(grid, -1, axis=1) - grid])
    return np.linalg.norm(edges, axis=-1)


def accuracy(frames: np.ndarray) -> str:
    """Each is the worst of any frame. Sag is how far the lowest point lies below the tube at rest."""
    depth = np.max([0, *(depth_in_capsules(points, frame) for frame, points in enumerate(frames, 1))])
    rest = edge_lengths(rest_points())
    stretch = np.max([np.percentile(edge_lengths(points) / rest, 99.9) for points in frames])
    sag = -RADIUS - frames[..., 1].min()
    return f"penetration {1e3 * depth:.2f} mm, stretch {stretch:.2f}, sag {1e3 * sag:.0f} mm"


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
