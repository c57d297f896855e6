"""The skirt as Blender's cloth. Blender runs this file; see garment.py for its last two arguments."""

import json
import sys
import time
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy

# Its own cotton, but for the weight. It has no self-collision here, which Sinew has.
QUALITY_STEPS, COLLISION_PASSES = 5, 2
CLOTH_MARGIN, LEG_MARGIN = 0.003, 0.002  # [m]


def add_mesh(points: Sequence[Sequence[float]], faces: Sequence[Sequence[int]]) -> bpy.types.Object:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(points, [], faces)
    added = bpy.data.objects.new("object", mesh)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_leg(mesh: dict[str, Any], hip: Sequence[float], angles: Sequence[float]) -> None:
    leg = add_mesh(mesh["points"], mesh["quads"])
    leg.location = hip
    leg.modifiers.new("collision", "COLLISION")
    leg.collision.thickness_outer = LEG_MARGIN
    leg.collision.use_normal = True  # pushes points back out once they have crossed
    for frame, angle in enumerate(angles, 1):
        leg.rotation_euler = (angle, 0, 0)
        leg.keyframe_insert("rotation_euler", frame=frame)


def add_skirt(scene: dict[str, Any]) -> bpy.types.Object:
    skirt = add_mesh(scene["points"], scene["quads"])
    skirt.vertex_groups.new(name="pinned").add(scene["pinned"], 1, "REPLACE")
    cloth = skirt.modifiers.new("cloth", "CLOTH")
    cloth.settings.vertex_group_mass = "pinned"
    cloth.settings.mass = scene["point_mass"]
    cloth.settings.quality = QUALITY_STEPS
    cloth.settings.bending_model = "LINEAR"
    cloth.settings.air_damping = 0
    cloth.collision_settings.collision_quality = COLLISION_PASSES
    cloth.collision_settings.distance_min = CLOTH_MARGIN
    return skirt


def main() -> None:
    scene = json.loads(Path(sys.argv[-2]).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = scene["fps"]
    bpy.context.scene.gravity = (0, -scene["gravity"], 0)
    for hip, angles in zip(scene["hips"], zip(*scene["leg_angles"], strict=True), strict=True):
        add_leg(scene["leg"], hip, angles)
    skirt = add_skirt(scene)

    bpy.context.scene.frame_set(1)
    frames = range(2, len(scene["leg_angles"]) + 1)
    points = array("f", [0] * 3 * len(scene["points"]))
    seconds = 0.0
    with Path(sys.argv[-1]).open("wb") as file:
        for frame in frames:
            start = time.process_time()
            bpy.context.scene.frame_set(frame)
            seconds += time.process_time() - start
            skirt.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices.foreach_get("co", points)
            points.tofile(file)
    settings = (
        f"{QUALITY_STEPS} quality steps, {COLLISION_PASSES} collision passes, "
        f"{1e3 * (CLOTH_MARGIN + LEG_MARGIN):g} mm margin, no self-collision"
    )
    print(json.dumps({"ms": 1e3 * seconds / len(frames), "settings": settings, "version": bpy.app.version_string}))


if __name__ == "__main__":
    main()
