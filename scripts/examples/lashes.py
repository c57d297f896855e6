"""Eyelashes, as single hairs along the base mesh's lash cards, whose shapes they follow."""

import math
import random

from .face import Binding, blend, follow
from .figure import Face, Mesh, Vector, mean

# By card: its hairs, and their length as a share of its depth.
CARDS = {"eyelashes-2": (110, 0.9), "eyelashes-1": (40, 0.55)}
ROOT_WIDTH = 0.008  # as a share of the lid's length


def card_rows(faces: list[Face], points: list[Vector], eye: Vector) -> list[list[int]]:
    """A card's grid of points, from the row on the lid outwards."""
    neighbours: dict[int, set[int]] = {}
    for face in faces:
        for k, point in enumerate(face.points):
            neighbours.setdefault(point, set()).update((face.points[k - 1], face.points[k - 3]))
    sides = []
    for corner in (point for point, around in neighbours.items() if len(around) == 2):
        for second in sorted(neighbours[corner]):
            side = [corner, second]
            while len(neighbours[side[-1]]) == 3:
                side.append(next(p for p in neighbours[side[-1]] if len(neighbours[p]) < 4 and p != side[-2]))
            sides.append(side)
    rows = [min(sides, key=lambda side: (-len(side), math.dist(mean([points[p] for p in side]), eye)))]
    while len(rows) * len(rows[0]) < len(neighbours):
        known = {point for row in rows for point in row}
        rows.append([min(neighbours[point] - known) for point in rows[-1]])
    return rows


def bind_on_card(rows: list[list[int]], along: float, out: float) -> Binding:
    """Both run from 0 to 1."""

    def between(share: float, size: int) -> list[tuple[int, float]]:
        first = min(max(int(share * (size - 1)), 0), size - 2)
        return [(first, first + 1 - share * (size - 1)), (first + 1, share * (size - 1) - first)]

    return [(rows[j][i], a * b) for j, a in between(out, len(rows)) for i, b in between(along, len(rows[0]))]


def make_lashes(whole: Mesh, groups: dict[str, list[Face]], eyes: dict[str, Vector]) -> Mesh:
    lashes = Mesh("lashes")
    points = dict(enumerate(whole.points))
    bindings: list[Binding] = []
    dice = random.Random(2)
    for side, eye in eyes.items():
        for card, (hairs, reach) in CARDS.items():
            rows = card_rows(groups[f"helper-{side}-{card}"], whole.points, eye)
            for hair in range(hairs):
                along = (hair + dice.random()) / hairs
                length = reach * dice.uniform(0.6, 1.1) * math.sin(math.pi * (0.1 + 0.8 * along))
                lean = dice.gauss(0, 0.02)
                first = len(bindings)
                for out, width in ((0, 0.5), (0.5, 0.35), (1, 0.1), (1, -0.1), (0.5, -0.35), (0, -0.5)):
                    bindings.append(bind_on_card(rows, along + lean * out + ROOT_WIDTH * width, length * out))
                lashes.faces += [Face([first + k for k in quad], [], "hair") for quad in ((0, 1, 4, 5), (1, 2, 3, 4))]
    lashes.points = [blend(binding, points) for binding in bindings]
    follow(whole, bindings, lashes)
    return lashes
