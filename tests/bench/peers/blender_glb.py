"""blender_glb.py GLB ABC FRAME PICTURE: how far a .glb plays from the same bake's cache, as Blender imports both.

Run it with a Python that has bpy. The cache is in metres and starts at frame 1. The picture shows it on the left.
"""

import math
import sys

import bpy
import numpy as np
from mathutils import Vector, kdtree


def points_of(own: bpy.types.Object) -> np.ndarray:
    shown = own.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def largest_mesh(objects: set[bpy.types.Object]) -> bpy.types.Object:
    return max((own for own in objects if own.type == "MESH"), key=lambda own: len(own.data.vertices))


def distances(points: np.ndarray, others: np.ndarray) -> list[float]:
    tree = kdtree.KDTree(len(others))
    for number, point in enumerate(others):
        tree.insert(point, number)
    tree.balance()
    return [tree.find(point)[2] for point in points]


def draw(centre: Vector, picture: str) -> None:
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=centre + Vector((0.6, -5, 0)), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 3
    for strength, turn in ((4, (0.9, 0, -0.8)), (1.5, (1.3, 0, 0.9))):
        bpy.ops.object.light_add(type="SUN", rotation=turn)
        bpy.context.object.data.energy = strength
    scene.render.engine, scene.cycles.samples, scene.render.filepath = "CYCLES", 16, picture
    scene.render.resolution_x, scene.render.resolution_y = 1000, 660
    bpy.ops.render.render(write_still=True)


def main() -> None:
    glb, cache, frame, picture = sys.argv[1:]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    bpy.ops.import_scene.gltf(filepath=glb)
    played = set(scene.objects)
    bpy.ops.wm.alembic_import(filepath=cache, as_background_job=False)
    cached = set(scene.objects) - played
    for own in cached:
        for modifier in own.modifiers:
            modifier.cache_file.frame_offset = -1
    apart = []
    for number in range(0, scene.frame_end, 4):
        scene.frame_set(number)
        apart += distances(points_of(largest_mesh(cached)), points_of(largest_mesh(played)))
    print(f"Blender {bpy.app.version_string}: {1e3 * np.sqrt(np.mean(np.square(apart))):.2f} mm RMS,", end=" ")
    print(f"{1e3 * max(apart):.1f} mm at worst")
    scene.frame_set(int(frame))
    for own in played:
        if own.parent is None:
            own.location.x += 1.2
    draw(Vector(points_of(largest_mesh(cached)).mean(axis=0)), picture)


if __name__ == "__main__":
    main()
