"""The example dog, from the skin and the skeleton of dm_control's model (Apache License 2.0)."""

import struct
from xml.etree import ElementTree
from zipfile import ZipFile

from .figure import Face, Figure, Joint, Mesh, Vector, add

FOLDER = "dm_control/suite/"
TEXTURE = "dog.png"


def to_figure(x: float, y: float, z: float) -> Vector:
    """From metres, with X forward and Z up."""
    return (100 * y, 100 * z, 100 * x)


def read_joints(model: bytes, names: set[str]) -> list[Joint]:
    """The bodies that have those names. Each turns at its first joint."""
    joints = []

    def place(element: ElementTree.Element | None) -> Vector:
        return to_figure(*map(float, (element.get("pos", "0 0 0") if element is not None else "0 0 0").split()))

    def visit(body: ElementTree.Element, parent: str | None, origin: Vector) -> None:
        origin = add(origin, place(body))
        if (name := body.attrib["name"]) in names:
            joints.append(Joint(name, parent, add(origin, place(body.find("joint")))))
            parent = name
        for child in body.findall("body"):
            visit(child, parent, origin)

    for root in ElementTree.fromstring(model).findall("worldbody/body[@name='torso']"):
        visit(root, None, (0, 0, 0))
    return joints


def read_skin(data: bytes) -> Mesh:
    """MuJoCo's SKN: counts, points, UVs and triangles, and then each bone's name, bind pose, points and weights."""
    point_count, uv_count, face_count, bone_count = struct.unpack_from("<4i", data)
    at = 16

    def take(layout: str, rows: int) -> bytes:
        nonlocal at
        start, at = at, at + struct.calcsize(layout) * rows
        return data[start:at]

    points = [to_figure(*row) for row in struct.iter_unpack("<3f", take("<3f", point_count))]
    uvs = [(u, 1 - v) for u, v in struct.iter_unpack("<2f", take("<2f", uv_count))]
    # The file splits its points at UV seams.
    numbers = {point: number for number, point in enumerate(dict.fromkeys(points))}
    mesh = Mesh("dog", list(numbers))
    for corners in struct.iter_unpack("<3i", take("<3i", face_count)):
        mesh.faces.append(Face([numbers[points[c]] for c in corners], [uvs[c] for c in corners], "coat"))
    for _ in range(bone_count):
        name, size = struct.unpack("<40s28xi", take("<40s28xi", 1))
        moved = struct.unpack(f"<{size}i", take("<i", size))
        weights = struct.unpack(f"<{size}f", take("<f", size))
        mesh.weights[name.rstrip(b"\0").decode()] = {numbers[points[p]]: w for p, w in zip(moved, weights, strict=True)}
    return mesh


def make_dog(wheel: ZipFile) -> tuple[Figure, bytes]:
    """The figure, and the PNG that it names."""
    mesh = read_skin(wheel.read(FOLDER + "dog_assets/dog_skin.skn"))
    joints = read_joints(wheel.read(FOLDER + "dog.xml"), set(mesh.weights))
    figure = Figure(joints, [mesh], {"coat": (1, 1, 1)}, {"coat": TEXTURE})
    return figure, wheel.read(FOLDER + "dog_assets/skin_texture.png")
