"""What the example human's face needs beyond MakeHuman's base mesh for expressions to read: range, brows and teeth."""

import itertools
import math
import random

from .figure import Face, Mesh, Vector, add, mean

# Each shape as a sum of the supplied ones, which stop well short of a unit's full strength. Chosen by eye.
STRONGER = {
    "browDown": {"browDown": 1.3},
    "browInnerUp": {"browInnerUp": 1.5},
    "eyeBlink": {"eyeBlink": 0.85},
    "eyeWide": {"eyeWide": 1.6},
    "mouthFrown": {"mouthFrown": 1.7},
    "mouthLowerDown": {"mouthLowerDown": 1.5},
    "mouthUpperUp": {"mouthUpperUp": 1.5},
    "noseSneer": {"noseSneer": 1.7, "mouthUpperUp": 1.3, "browDown": 0.4, "eyeSquint": 0.4},
}
# What the supplied shapes lack: tissue that bunches, and a scalp that slides. Each is a bell's centre, its radii and
# its move, on the left, in centimetres from between the eyes.
SWELLS: dict[str, list[tuple[Vector, Vector, Vector]]] = {
    "browDown": [((1.7, 2.0, 2.5), (1.1, 1.1, 2), (0, -0.05, 0.2)), ((3.0, 5.6, 1.0), (3.8, 2.9, 5), (0, -0.22, 0.1))],
    "mouthSmile": [((4.1, -4.2, 1.0), (2.0, 2.1, 2.6), (0.14, 0.1, 0.32))],
}
HAIRS = 560
# Widths from the middle outwards, in centimetres.
UPPER_TEETH = [0.85, 0.68, 0.76, 0.7, 0.68, 1.0, 0.95]
LOWER_TEETH = [0.56, 0.6, 0.7, 0.7, 0.72, 1.1, 1.05]
TOOTH_RINGS = [(0.0, 0.75), (0.07, 0.95), (0.3, 1.0), (1.2, 0.85)]  # height from the biting edge, and girth
TOOTH_SECTION = [(1, 0.6), (0.7, 1), (-0.7, 1), (-1, 0.6), (-1, -0.6), (-0.7, -1), (0.7, -1), (1, -0.6)]
Binding = list[tuple[int, float]]  # points of the skin, and their weights


def strengthen(shapes: dict[str, dict[int, Vector]]) -> None:
    supplied = dict(shapes)
    for stem, parts in STRONGER.items():
        for side in ("", "Left", "Right"):
            if stem + side not in supplied:
                continue
            moves = shapes[stem + side] = {}
            for part, weight in parts.items():
                for p, move in supplied[part + side].items():
                    moves[p] = add(moves.get(p, (0, 0, 0)), move, weight)


def soften_smile(mesh: Mesh, skin: list[Face], between_eyes: Vector) -> None:
    """The supplied smile has a kink beside the mouth, where a cheek would fold in one curve."""
    neighbours: dict[int, set[int]] = {}
    for face in skin:
        for k, p in enumerate(face.points):
            neighbours.setdefault(p, set()).update((face.points[k - 1], face.points[k - 3]))
    for side, sign in (("Left", 1), ("Right", -1)):
        moves = mesh.shapes["mouthSmile" + side]
        corner = add(between_eyes, (2.3 * sign, -7.2, 2))
        cheek = [p for p in moves if p in neighbours and sign * mesh.points[p][0] > 2.9]
        for _ in range(6):
            around = {p: mean([moves.get(q, (0, 0, 0)) for q in sorted(neighbours[p])]) for p in cheek}
            for p, move in around.items():
                share = min(max(math.dist(mesh.points[p], corner) - 0.9, 0), 0.6)
                moves[p] = add(moves[p], add(move, moves[p], -1), share)


def swell(mesh: Mesh, skin: list[int], between_eyes: Vector) -> None:
    for (stem, bells), (side, sign) in itertools.product(SWELLS.items(), (("Left", 1), ("Right", -1))):
        moves = mesh.shapes[stem + side]
        for p, (centre, radii, move) in itertools.product(skin, bells):
            x, y, z = add(mesh.points[p], between_eyes, -1)
            share = math.exp(-sum(((a - c) / r) ** 2 for a, c, r in zip((sign * x, y, z), centre, radii, strict=True)))
            if share > 0.01:
                moves[p] = add(moves.get(p, (0, 0, 0)), (sign * move[0], move[1], move[2]), share - 0.01)


def blend(binding: Binding, values: dict[int, Vector]) -> Vector:
    total: Vector = (0, 0, 0)
    for p, weight in binding:
        total = add(total, values.get(p, (0, 0, 0)), weight)
    return total


def follow(driver: Mesh, bindings: list[Binding], part: Mesh) -> None:
    """Gives a part of the head, with a binding for each point, the shapes of the mesh that it is bound to."""
    part.weights = {"head": dict.fromkeys(range(len(bindings)), 1.0)}
    for shape, moves in driver.shapes.items():
        if own := {n: blend(bound, moves) for n, bound in enumerate(bindings) if any(p in moves for p, _ in bound)}:
            part.shapes[shape] = own


def along_line(line: list[Vector], distance: float) -> Vector:
    for start, end in itertools.pairwise(line):
        if distance <= math.dist(start, end):
            return add(start, add(end, start, -1), distance / math.dist(start, end))
        distance -= math.dist(start, end)
    return line[-1]


def bind_from_front(x: float, y: float, triangles: list[list[int]], points: dict[int, Vector]) -> Binding:
    """The foremost place on `triangles` at (x, y)."""
    hits = []
    for triangle in triangles:
        spokes = [(points[p][0] - x, points[p][1] - y) for p in triangle]
        areas = [spokes[k - 2][0] * spokes[k - 1][1] - spokes[k - 2][1] * spokes[k - 1][0] for k in range(3)]
        if min(areas) >= 0 and sum(areas) > 0:
            hits.append([(p, area / sum(areas)) for p, area in zip(triangle, areas, strict=True)])
    return max(hits, key=lambda binding: blend(binding, points)[2])


def make_brows(body: Mesh, eyes: list[Vector]) -> Mesh:
    """Single hairs that lie on the skin over each eye, and follow its shapes. Lengths are in centimetres."""
    brows = Mesh("brows")
    points = dict(enumerate(body.points))
    bindings: list[Binding] = []
    for eye in eyes:
        near = [face.points for face in body.faces if math.dist(points[face.points[0]], add(eye, (0, 2, 1))) < 5.5]
        triangles = [[face[0], face[k - 1], face[k]] for face in near for k in range(2, len(face))]
        outward = math.copysign(1, eye[0])
        dice = random.Random(int(outward) + 2)
        for _ in range(HAIRS):
            along, across = dice.betavariate(1.3, 1.6) * 1.08 - 0.06, dice.gauss(0, 0.28)
            x = -1.85 + 3.6 * along
            y = 1.4 + 0.42 * math.sin(2.6 * along) + across * (0.7 - 0.5 * along**2)
            # Hairs stand up beside the nose, lie down towards the temple, and lean in to the brow's middle line.
            angle = 0.6 * (1 - along) ** 5 + 0.25 - 0.6 * along - 0.7 * across + 0.35 * (dice.random() - 0.5)
            height = 0.05 + 0.03 * dice.random()
            length = dice.uniform(0.35, 0.8)
            first = len(bindings)
            for forward, sideways in [(0, -0.007), (length, 0), (0, 0.007)][:: int(outward)]:
                dx = x + forward * math.cos(angle) - sideways * math.sin(angle)
                dy = y + forward * math.sin(angle) + sideways * math.cos(angle)
                bindings.append(bind_from_front(eye[0] + outward * dx, eye[1] + dy, triangles, points))
                brows.points.append(add(blend(bindings[-1], points), (outward * along / 2, 0, 1), height))
            brows.faces.append(Face(list(range(first, len(bindings))), [], "hair"))
    follow(body, bindings, brows)
    return brows


def make_teeth(band: Mesh, lower: set[int]) -> Mesh:
    """Single teeth in place of the base mesh's two smooth bands, which draw back to become their gums."""
    teeth = Mesh("teeth")
    points = dict(enumerate(band.points))
    upper = set(points) - lower
    bite = [points[p] for p in upper if any(math.dist(points[p], points[q]) < 0.15 for q in lower)]
    middle = mean(bite)
    arch = sorted((point for point in bite if point[0] > -0.01), key=lambda point: -point[2])
    bindings: list[Binding] = []
    for jaw, up, widths in ((upper, 1, UPPER_TEETH), (lower, -1, LOWER_TEETH)):
        for side, (number, width) in itertools.product((1, -1), enumerate(widths)):
            start, end = (along_line(arch, sum(widths[:n])) for n in (number, number + 1))
            along = add((0, 0, 0), add(end, start, -1), 1 / math.dist(start, end))
            inward = (along[2], 0.0, -along[0])
            depth = 0.4 + 0.08 * number
            # The upper teeth close over the lower.
            edge = add(add(mean([start, end]), inward, depth / 2 + 0.07 * (1 - up)), (0, -0.08, 0))
            first = len(teeth.points)
            for (rise, girth), corner in itertools.product(TOOTH_RINGS, TOOTH_SECTION[:: up * side]):
                point = add(add(edge, along, girth * corner[0] * width / 2), inward, girth * corner[1] * depth / 2)
                teeth.points.append((side * point[0], point[1] + up * rise, point[2]))
                nearness = {p: math.dist(points[p], teeth.points[-1]) ** -4 for p in sorted(jaw)}
                bindings.append([(p, weight / sum(nearness.values())) for p, weight in nearness.items()])
            around = len(TOOTH_SECTION)
            teeth.faces.append(Face([first + k for k in reversed(range(around))], [], "teeth"))
            for ring, k in itertools.product(range(len(TOOTH_RINGS) - 1), range(around)):
                a, b = first + ring * around + k, first + ring * around + (k + 1) % around
                teeth.faces.append(Face([a, b, b + around, a + around], [], "teeth"))
    for p, point in points.items():
        shown = max(0.0, 1 - min(math.dist(point, other) for other in bite) / 1.7)
        band.points[p] = add(add(point, (0, -0.75 if p in lower else 0.85, 0), shown), add(middle, point, -1), 0.03)
    follow(band, bindings, teeth)
    return teeth
