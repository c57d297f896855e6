"""The example arm: a left arm held out along +X, palm down, lofted from elliptical sections."""

import itertools
import math

from .figure import Face, Figure, Joint, Mesh

HEIGHT = 140.0
SHOULDER, ELBOW, WRIST, KNUCKLE = 18.0, 48.0, 74.0, 83.0
AROUND = 32
STEP = 1.0
# X, then the half-widths in Y and Z [cm].
PROFILE = [
    (10.0, 0.05, 0.05),
    (11.0, 3.4, 3.3),
    (14.0, 5.7, 5.5),
    (20.0, 6.3, 6.1),
    (29.0, 4.9, 5.6),
    (37.0, 4.4, 5.4),
    (46.0, 4.2, 4.1),
    (54.0, 4.3, 4.6),
    (64.0, 2.9, 3.6),
    (73.0, 2.0, 2.9),
    (80.0, 1.8, 4.2),
    (88.0, 1.1, 3.6),
    (91.0, 0.8, 2.4),
    (92.0, 0.02, 0.05),
]


def half_widths(x: float) -> tuple[float, float]:
    def linear(at: float, column: int) -> float:
        a, b = next((pair for pair in itertools.pairwise(PROFILE) if at <= pair[1][0]), (PROFILE[-2], PROFILE[-1]))
        return a[column] + (b[column] - a[column]) * (at - a[0]) / (b[0] - a[0])

    reach = min(3.0, (x - PROFILE[0][0]) / 2, (PROFILE[-1][0] - x) / 2)  # a blur that leaves the ends closed
    y, z = (sum(linear(x + reach * k / 4, column) for k in range(-4, 5)) / 9 for column in (1, 2))
    return y, z


def past(x: float, joint: float, blend: float) -> float:
    t = min(max((x - joint + blend) / (2 * blend), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def make_arm() -> Figure:
    length = PROFILE[-1][0] - PROFILE[0][0]
    rings = round(length / STEP) + 1
    girth = 0.34  # of the length, so that texels are about square
    mesh = Mesh("arm")
    for ring in range(rings):
        x = PROFILE[0][0] + ring * STEP
        half_y, half_z = half_widths(x)
        beyond_elbow, beyond_wrist = past(x, ELBOW, 4.5), past(x, WRIST, 2.5)
        shares = {"upperarm_l": 1 - beyond_elbow, "lowerarm_l": beyond_elbow - beyond_wrist, "hand_l": beyond_wrist}
        for k in range(AROUND):
            for joint, share in shares.items():
                if share > 0:
                    mesh.weights.setdefault(joint, {})[len(mesh.points)] = share
            angle = math.tau * k / AROUND
            mesh.points.append((x, HEIGHT - half_y * math.cos(angle), -half_z * math.sin(angle)))
    for ring, k in itertools.product(range(rings - 1), range(AROUND)):
        corners = [(ring, k), (ring, k + 1), (ring + 1, k + 1), (ring + 1, k)]
        uvs = [(0.01 + 0.98 * r / (rings - 1), 0.5 + girth * (0.5 - c / AROUND)) for r, c in corners]
        mesh.faces.append(Face([r * AROUND + c % AROUND for r, c in corners], uvs, "skin"))

    joints = [
        Joint("root", None, (0, HEIGHT, 0)),
        Joint("upperarm_l", "root", (SHOULDER, HEIGHT, 0)),
        Joint("lowerarm_l", "upperarm_l", (ELBOW, HEIGHT, 0)),
        Joint("hand_l", "lowerarm_l", (WRIST, HEIGHT, 0)),
        Joint("middle_01_l", "hand_l", (KNUCKLE, HEIGHT, 0)),
    ]
    mesh.weights["middle_01_l"] = {len(mesh.points) - 1: 1e-3}  # importers keep only the joints that hold weights
    return Figure(joints, [mesh], {"skin": (0.56, 0.33, 0.23)})
