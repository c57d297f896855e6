"""ufbx_points.py FILE TIME...: prints as JSON where ufbx puts each point of an FBX's meshes at each time.

It is a program of its own because ufbx's Python objects cannot all be freed safely.
"""

import json
import os
import sys

import ufbx

kept = []


def keep(value):
    kept.append(value)
    return value


def items(sequence):
    return [keep(keep(sequence)[i]) for i in range(len(sequence))]


def points_at(scene, time):
    anim = keep(items(scene.anim_stacks)[0].anim)
    posed = keep(ufbx.evaluate_scene(scene, anim, time, evaluate_skinning=True))
    points = {}
    for mesh in items(posed.meshes):
        node = items(mesh.instances)[0]
        own = items(keep(mesh.skinned_position).values)
        if mesh.skinned_is_local:
            x, y, z, origin = node.geometry_to_world
            own = [[x[i] * p[0] + y[i] * p[1] + z[i] * p[2] + origin[i] for i in range(3)] for p in own]
        points[node.name] = [list(point) for point in own]
    return points


if __name__ == "__main__":
    loaded = keep(ufbx.load_file(sys.argv[1]))
    print(json.dumps([points_at(loaded, float(time)) for time in sys.argv[2:]]), flush=True)
    os._exit(0)
