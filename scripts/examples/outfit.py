"""Shorts, a loose shirt and a ponytail, cut to fit an example human."""

import math
from collections.abc import Callable
from dataclasses import replace

from .figure import Face, Figure, Mesh, Vector, add, mean

COLOURS = {"shirt": (0.07, 0.2, 0.33), "shorts": (0.05, 0.05, 0.055)}


def unit(v: Vector) -> Vector:
    return add((0, 0, 0), v, 1 / (math.hypot(*v) or 1))


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def normals_of(mesh: Mesh) -> list[Vector]:
    sums: list[Vector] = [(0, 0, 0)] * len(mesh.points)
    for face in mesh.faces:
        a, b, c, d = (mesh.points[face.points[i % len(face.points)]] for i in range(4))
        for p in face.points:
            sums[p] = add(sums[p], cross(add(c, a, -1), add(d, b, -1)))
    return [unit(v) for v in sums]


def cut(body: Mesh, name: str, material: str, inside: Callable[[Vector], float]) -> Mesh:
    """The body where `inside` is positive. The faces at its border are drawn in to where that is zero."""
    levels = [inside(point) for point in body.points]
    faces = [face for face in body.faces if max(levels[p] for p in face.points) > 0.3]
    numbers = {point: number for number, point in enumerate(sorted({p for face in faces for p in face.points}))}
    mesh = Mesh(name, [body.points[p] for p in numbers])
    for face in faces:
        mesh.faces.append(Face([numbers[p] for p in face.points], face.uvs, material))
        for p in (p for p in face.points if levels[p] < 0):
            near = (q for q in face.points if levels[q] > 0)
            q = min(near, key=lambda q: math.dist(body.points[q], body.points[p]))
            share = levels[p] / (levels[p] - levels[q])
            mesh.points[numbers[p]] = add(body.points[p], add(body.points[q], body.points[p], -1), min(share, 0.7))
    for joint, weights in body.weights.items():
        if own := {numbers[p]: weight for p, weight in weights.items() if p in numbers}:
            mesh.weights[joint] = own
    return mesh


def loosen(mesh: Mesh, gap: Callable[[Vector], float], passes: int) -> Mesh:
    """Evens the cloth out over the body's hollows, and keeps it `gap` off the body [cm]."""
    skin, normals = list(mesh.points), normals_of(mesh)
    edges = {(f.points[i - 1], p) for f in mesh.faces for i, p in enumerate(f.points)}
    rim = {p for edge in edges if edge[::-1] not in edges for p in edge}
    neighbours: list[set[int]] = [set() for _ in skin]
    for a, b in edges:
        for p, q in ((a, b), (b, a)):
            if p not in rim or (b, a) not in edges:
                neighbours[p].add(q)
    for _ in range(passes):
        evened = [mean([mesh.points[q] for q in (p, *near)]) for p, near in enumerate(neighbours)]
        normals = [unit(mean([normals[q] for q in (p, p, p, p, *near)])) for p, near in enumerate(neighbours)]
        mesh.points = [
            add(point, normal, max(gap(base) - dot(add(point, base, -1), normal), 0))
            for point, base, normal in zip(evened, skin, normals, strict=True)
        ]
    return mesh


def make_ponytail(root: Vector) -> Mesh:
    around, rings = 12, 22
    tail = Mesh("hair_ponytail")
    for ring in range(rings):
        t = ring / (rings - 1)
        centre = add(root, (0, 4 * t - 34 * t**1.7, -11 * math.sin(math.pi / 2 * min(2.2 * t, 1)) - 2 * t))
        tilt = math.pi / 2 * min(2.4 * t, 1)
        radius = 0.25 + (1.2 + 5.2 * t**0.8) * (1 - t) ** 0.6
        for k in range(around):
            turn, ridge = math.tau * k / around, radius * (1 + 0.08 * (k % 2))
            spoke = (math.cos(turn), math.sin(turn) * math.cos(tilt), -math.sin(turn) * math.sin(tilt))
            tail.points.append(add(centre, spoke, ridge))
            a, b = (ring - 1) * around + k, (ring - 1) * around + (k + 1) % around
            if ring:
                tail.faces.append(Face([a, a + around, b + around, b], [], "hair"))
    tail.weights["head"] = dict.fromkeys(range(len(tail.points)), 1.0)
    return tail


def dress(human: Figure) -> Figure:
    body = human.meshes[0]
    at = {joint.name: joint.position for joint in human.joints}
    hip, knee, neck, shoulder = at["thigh_l"][1], at["calf_l"][1], at["neck_01"], at["upperarm_l"]
    arm = unit(add(at["lowerarm_l"], shoulder, -1))

    def in_shirt(p: Vector) -> float:
        beside = add((abs(p[0]), p[1], p[2]), shoulder, -1)
        sleeve = 13 - dot(beside, arm) if beside[0] > 2 else 100
        collar = min(math.dist(p, add(neck, (0, 4, 2))) - 10, neck[1] + 4 - p[1] - 1.5 * max(p[2] - neck[2] - 4, 0))
        return min(p[1] - hip - 3, sleeve, collar)

    def in_shorts(p: Vector) -> float:
        return min(hip + 9 - p[1], p[1] - knee - 19, 25 - abs(p[0]))

    crown = max(p[1] for p in body.points)

    def in_scalp(p: Vector) -> float:
        return min(p[1] - crown + 9.5 - 0.55 * (p[2] - at["head"][2]), p[1] - crown + 10 + max(7 - abs(p[0]), 0) * 3)

    def shirt_gap(p: Vector) -> float:
        return 0.8 + 2.6 * min(max((shoulder[1] - 6 - p[1]) / 10, 0), 1)

    back = min((p for p in body.points if abs(p[1] - crown + 8) < 1.5), key=lambda p: p[2])
    outfit = [
        loosen(cut(body, "shirt", "shirt", in_shirt), shirt_gap, 14),
        loosen(cut(body, "shorts", "shorts", in_shorts), lambda _: 0.6, 5),
        loosen(cut(body, "hair_cap", "hair", in_scalp), lambda _: 0.5, 2),
        make_ponytail((0, back[1], back[2] + 0.5)),
    ]
    roughness = human.roughness | dict.fromkeys(COLOURS, 0.9)
    return replace(human, meshes=human.meshes + outfit, materials=human.materials | COLOURS, roughness=roughness)
