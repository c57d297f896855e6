"""The skin tube as Blender's cloth. Blender runs this file; see tube.py for its last two arguments."""

import json
import math
import sys
import time
from array import array
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy

# The quickest found that keep the skin outside the capsules. Stiffness and damping are Blender's defaults.
QUALITY_STEPS, COLLISION_PASSES = 1, 3
CLOTH_MARGIN, CAPSULE_MARGIN = 0.003, 0.002  # [m]; together, half of the gap at rest
CAPSULE_SIDES = 16


def add_mesh(points: Sequence[Sequence[float]], faces: Sequence[Sequence[int]]) -> bpy.types.Object:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(points, [], faces)
    added = bpy.data.objects.new("object", mesh)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_capsule(radius: float, segment: float, centres: Sequence[Sequence[float]]) -> None:
    sides = CAPSULE_SIDES
    turns = [math.tau * i / sides for i in range(sides)]
    cap = [(-segment / 2 - radius * math.cos(turn), radius * math.sin(turn)) for turn in turns[1 : sides // 4 + 1]]
    outline = cap + [(-x, width) for x, width in reversed(cap)]
    points = [(x, width * math.cos(turn), width * math.sin(turn)) for x, width in outline for turn in turns]
    rings = [range(start, start + sides) for start in range(0, len(points), sides)]
    walls = [(a[i - 1], a[i], b[i], b[i - 1]) for a, b in pairwise(rings) for i in range(sides)]
    capsule = add_mesh(points, [*walls, list(reversed(rings[0])), list(rings[-1])])
    capsule.modifiers.new("collision", "COLLISION")
    capsule.collision.thickness_outer = CAPSULE_MARGIN
    capsule.collision.use_normal = True  # pushes points back out once they have crossed
    for frame, centre in enumerate(centres, 1):
        capsule.location = centre
        capsule.keyframe_insert("location", frame=frame)


def add_skin(scene: dict[str, Any]) -> bpy.types.Object:
    skin = add_mesh(scene["points"], scene["quads"])
    skin.vertex_groups.new(name="pinned").add(scene["pinned"], 1, "REPLACE")
    cloth = skin.modifiers.new("cloth", "CLOTH")
    cloth.settings.vertex_group_mass = "pinned"
    cloth.settings.mass = scene["point_mass"]
    cloth.settings.quality = QUALITY_STEPS
    cloth.settings.bending_model = "LINEAR"
    cloth.settings.bending_stiffness = cloth.settings.bending_damping = cloth.settings.air_damping = 0
    cloth.collision_settings.collision_quality = COLLISION_PASSES
    cloth.collision_settings.distance_min = CLOTH_MARGIN
    return skin


def main() -> None:
    scene = json.loads(Path(sys.argv[-2]).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = scene["fps"]
    bpy.context.scene.gravity = (0, -scene["gravity"], 0)
    for centres in zip(*scene["capsule_centres"], strict=True):
        add_capsule(scene["capsule_radius"], scene["capsule_segment"], centres)
    skin = add_skin(scene)

    bpy.context.scene.frame_set(1)
    frames = range(2, len(scene["capsule_centres"]) + 1)
    points = array("f", [0] * 3 * len(scene["points"]))
    seconds = 0.0
    with Path(sys.argv[-1]).open("wb") as file:
        for frame in frames:
            start = time.process_time()
            bpy.context.scene.frame_set(frame)
            seconds += time.process_time() - start
            skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices.foreach_get("co", points)
            points.tofile(file)
    settings = (
        f"{QUALITY_STEPS} quality step, {COLLISION_PASSES} collision passes, "
        f"{1e3 * (CLOTH_MARGIN + CAPSULE_MARGIN):g} mm margin, no bending or self-collision"
    )
    print(json.dumps({"ms": 1e3 * seconds / len(frames), "settings": settings, "version": bpy.app.version_string}))


if __name__ == "__main__":
    main()
