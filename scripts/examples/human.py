"""The example people, from the CC0 MakeHuman base mesh, rig, weights and face shapes in NAVER's `anny` wheel."""

import functools
import gzip
import json
import math
from pathlib import PurePosixPath
from zipfile import ZipFile

from .complexion import SKIN, eye_uv, make_complexion
from .face import make_brows, make_teeth, soften_smile, strengthen, swell
from .figure import Face, Figure, Joint, Mesh, Uv, Vector, add, mean
from .lashes import make_lashes

DATA = "anny/data/mpfb2"
FACE_UNITS = "anny/data/faceunits01/targets/faceunits/"
CENTIMETRES_PER_UNIT = 10.0

# Weights of MakeHuman's targets, by example: an athletic young man, and a heavy one.
YOUNG_MAN = {f"macrodetails/{origin}-male-young": 1 / 3 for origin in ("african", "asian", "caucasian")}
BUILDS = {
    "human": {
        **YOUNG_MAN,
        "macrodetails/universal-male-young-maxmuscle-averageweight": 0.85,
        "macrodetails/universal-male-young-maxmuscle-maxweight": 0.15,
        "macrodetails/proportions/male-young-maxmuscle-averageweight-idealproportions": 0.6,
    },
    "heavy": {
        **YOUNG_MAN,
        "macrodetails/universal-male-young-minmuscle-maxweight": 1.3,
        "macrodetails/universal-male-young-averagemuscle-maxweight": 0.6,
        "stomach/stomach-pregnant-incr": 0.45,
        "buttocks/buttocks-volume-incr": 0.4,
    },
}
MATERIALS = {
    "skin": SKIN,
    "eye": (0.6, 0.55, 0.5),
    "hair": (0.02, 0.012, 0.008),
    "teeth": (0.72, 0.66, 0.55),
    "tongue": (0.36, 0.09, 0.085),
}
ROUGHNESS = {"eye": 0.18, "hair": 0.7, "teeth": 0.3, "tongue": 0.35}
# Mesh name, material, and groups of the base mesh.
PARTS = [
    ("body", "skin", ["body"]),
    ("gums", "tongue", ["helper-upper-teeth", "helper-lower-teeth"]),
    ("tongue", "tongue", ["helper-tongue"]),
]
Moves = dict[int, Vector]


def read_base(text: str) -> tuple[list[Vector], dict[str, list[Face]]]:
    """The points, and the faces by group."""
    points: list[Vector] = []
    uvs: list[Uv] = []
    groups: dict[str, list[Face]] = {}
    faces: list[Face] = []
    for kind, *words in (line.split() for line in text.splitlines() if line.strip()):
        if kind == "v":
            points.append(read_vector(words))
        elif kind == "vt":
            uvs.append((float(words[0]), float(words[1])))
        elif kind == "g":
            faces = groups.setdefault(words[0], [])
        elif kind == "f":
            corners = [[int(number) - 1 for number in word.split("/")] for word in words]
            faces.append(Face([corner[0] for corner in corners], [uvs[corner[1]] for corner in corners], ""))
    return points, groups


def read_vector(words: list[str]) -> Vector:
    x, y, z = (CENTIMETRES_PER_UNIT * float(word) for word in words)
    return (x, y, z)


def read_target(data: bytes) -> Moves:
    rows = (line.split() for line in data.decode().splitlines() if line[:1].isdigit())
    return {int(row[0]): read_vector(row[1:]) for row in rows}


def points_of(faces: list[Face]) -> list[int]:
    return sorted({point for face in faces for point in face.points})


def read_joints(wheel: ZipFile, points: list[Vector]) -> list[Joint]:
    ranges = json.loads(wheel.read(f"{DATA}/mesh_metadata/basemesh_vertex_groups.json"))
    joints = []
    for name, bone in json.loads(wheel.read(f"{DATA}/rigs/standard/rig.game_engine.json")).items():
        head = bone["head"]
        if head["strategy"] == "CUBE":
            indices = [index for first, last in ranges[head["cube_name"]] for index in range(first, last + 1)]
        else:
            indices = head.get("vertex_indices") or [head["vertex_index"]]
        joints.append(Joint(name, bone["parent"] or None, mean([points[index] for index in indices])))
    return joints


def extract(name: str, material: str, faces: list[Face], whole: Mesh) -> Mesh:
    """The part of `whole` that `faces` use."""
    numbers = {point: number for number, point in enumerate(points_of(faces))}
    mesh = Mesh(name, [whole.points[point] for point in numbers])
    mesh.faces = [Face([numbers[p] for p in face.points], face.uvs, material) for face in faces]
    for joint, weights in whole.weights.items():
        if own_weights := {numbers[p]: weight for p, weight in weights.items() if p in numbers}:
            mesh.weights[joint] = own_weights
    for shape, moves in whole.shapes.items():
        if own_moves := {numbers[p]: move for p, move in moves.items() if p in numbers}:
            mesh.shapes[shape] = own_moves
    return mesh


def make_eye(side: str, socket: list[int], whole: Mesh) -> Mesh:
    """A smooth ball, in place of the base mesh's coarse stand-in, whose shapes it follows."""
    around = 24
    latitudes = [0.2, 6, 11, 20, 29, 40, 55, 70, 90, 115, 145, 179.8]  # degrees from the line of sight
    centre = mean([whole.points[p] for p in socket])
    spokes = {p: add(whole.points[p], centre, -1) for p in socket}
    radius = sum(math.hypot(*spoke) for spoke in spokes.values()) / len(spokes)
    offsets = [
        (radius * math.sin(tilt) * math.cos(turn), radius * math.sin(tilt) * math.sin(turn), radius * math.cos(tilt))
        for tilt in map(math.radians, latitudes)
        for turn in (math.tau * k / around for k in range(around))
    ]
    eye = Mesh(
        f"eye_{side}",
        [add(centre, offset) for offset in offsets],
        weights={"head": dict.fromkeys(range(len(offsets)), 1.0)},
    )
    uvs = [eye_uv(side, latitude, math.tau * k / around) for latitude in latitudes for k in range(around)]
    for ring in range(len(latitudes) - 1):
        for k in range(around):
            a, b = ring * around + k, ring * around + (k + 1) % around
            corners = [a, a + around, b + around, b]
            eye.faces.append(Face(corners, [uvs[corner] for corner in corners], "eye"))
    for shape, moves in whole.shapes.items():
        if not any(p in moves for p in socket):
            continue
        # The stand-in is symmetric about its axes, so the least-squares linear map separates by axis.
        eye.shapes[shape] = dict.fromkeys(range(len(offsets)), mean([moves.get(p, (0, 0, 0)) for p in socket]))
        for axis in range(3):
            slope: Vector = (0, 0, 0)
            for p, spoke in spokes.items():
                slope = add(slope, moves.get(p, (0, 0, 0)), spoke[axis] / sum(s[axis] ** 2 for s in spokes.values()))
            for number, offset in enumerate(offsets):
                eye.shapes[shape][number] = add(eye.shapes[shape][number], slope, offset[axis])
    return eye


@functools.cache
def read_images(wheel: ZipFile) -> dict[tuple[str, str], bytes]:
    """Every build has the base mesh's UVs, and so the same images."""
    points, groups = read_base(wheel.read(f"{DATA}/3dobjs/base.obj").decode())
    eyes = mean([points[p] for p in points_of(groups["helper-l-eye"] + groups["helper-r-eye"])])
    colour, roughness = make_complexion(
        points, groups["body"], eyes, lambda name: wheel.read(f"{DATA}/textures/mpfb_{name}.jpg")
    )
    return {("skin", "DiffuseColor"): colour, ("skin", "ShininessExponent"): roughness, ("eye", "DiffuseColor"): colour}


def make_human(wheel: ZipFile, build: dict[str, float]) -> Figure:
    points, groups = read_base(wheel.read(f"{DATA}/3dobjs/base.obj").decode())
    for target, weight in build.items():
        for p, move in read_target(gzip.decompress(wheel.read(f"{DATA}/targets/{target}.target.gz"))).items():
            points[p] = add(points[p], move, weight)
    sole = min(points[p][1] for p in points_of(groups["body"]))
    whole = Mesh("whole", [add(point, (0, -sole, 0)) for point in points])
    weights = json.loads(wheel.read(f"{DATA}/rigs/standard/weights.game_engine.json"))["weights"]
    whole.weights = {joint: dict(pairs) for joint, pairs in weights.items()}
    units = sorted(name for name in wheel.namelist() if name.startswith(FACE_UNITS) and name.endswith(".target"))
    whole.shapes = {PurePosixPath(name).stem: read_target(wheel.read(name)) for name in units}
    strengthen(whole.shapes)
    sockets = {side: points_of(groups[f"helper-{side}-eye"]) for side in "lr"}
    eyes = {side: mean([whole.points[p] for p in socket]) for side, socket in sockets.items()}
    soften_smile(whole, groups["body"], mean(list(eyes.values())))
    swell(whole, points_of(groups["body"]), mean(list(eyes.values())))

    meshes = [
        extract(name, material, [face for group in names for face in groups[group]], whole)
        for name, material, names in PARTS
    ]
    body, gums, _ = meshes
    meshes.append(make_teeth(gums, lower=set(gums.shapes["jawOpen"])))
    meshes += [make_eye(side, socket, whole) for side, socket in sockets.items()]
    meshes.append(make_brows(body, list(eyes.values())))
    meshes.append(make_lashes(whole, groups, eyes))
    return Figure(read_joints(wheel, whole.points), meshes, MATERIALS, roughness=ROUGHNESS, images=read_images(wheel))
