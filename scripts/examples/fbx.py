"""Writes a Figure as binary FBX 7.4, which keeps quads, skin weights and shapes together."""

import itertools
import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from .figure import Figure, Mesh, Vector, add

VERSION = 7400
END_OF_LIST = bytes(13)


@dataclass
class Node:
    name: str
    values: list[bytes]
    children: list["Node"] = field(default_factory=list)

    def encode(self, offset: int) -> bytes:
        values = b"".join(self.values)
        body = struct.pack("<IIB", len(self.values), len(values), len(self.name)) + self.name.encode() + values
        for child in self.children:
            body += child.encode(offset + 4 + len(body))
        body += END_OF_LIST if self.children else b""
        return struct.pack("<I", offset + 4 + len(body)) + body


def encode_value(value: str | float | bytes) -> bytes:
    """Bytes are taken as encoded already."""
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
    return b"I" + struct.pack("<i", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)


def node(name: str, *parts: str | float | bytes | Node) -> Node:
    values = [encode_value(part) for part in parts if not isinstance(part, Node)]
    return Node(name, values, [part for part in parts if isinstance(part, Node)])


def array(name: str, code: str, numbers: Iterable[float]) -> Node:
    values = list(numbers)
    packed = zlib.compress(struct.pack(f"<{len(values)}{code}", *values))
    return node(name, code.encode() + struct.pack("<III", len(values), 1, len(packed)) + packed)


def vectors(name: str, rows: Iterable[Iterable[float]]) -> Node:
    return array(name, "d", itertools.chain.from_iterable(rows))


def translation(name: str, to: Vector) -> Node:
    return array(name, "d", [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *to, 1])


def vector_property(name: str, kind: str, value: Vector) -> Node:
    return node("Properties70", node("P", name, kind, "", "A", *(float(v) for v in value)))


class Document:
    ROOT = b"L" + bytes(8)

    def __init__(self) -> None:
        self.objects = node("Objects")
        self.connections = node("Connections")

    def add(self, kind: str, name: str, classes: tuple[str, str], *children: Node) -> bytes:
        identity = b"L" + struct.pack("<q", 1000 + len(self.objects.children))
        self.objects.children.append(node(kind, identity, f"{name}\x00\x01{classes[0]}", classes[1], *children))
        return identity

    def connect(self, child: bytes, parent: bytes) -> bytes:
        self.connections.children.append(node("C", "OO", child, parent))
        return child

    def encode(self) -> bytes:
        axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
        settings = [node("P", key, "int", "Integer", "", value) for key, value in axes.items()]
        settings.append(node("P", "UnitScaleFactor", "double", "Number", "", 1.0))
        header = node("FBXHeaderExtension", node("FBXHeaderVersion", 1003), node("FBXVersion", VERSION))
        globals_ = node("GlobalSettings", node("Version", 1000), node("Properties70", *settings))
        data = b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", VERSION)
        for section in (header, globals_, self.objects, self.connections):
            data += section.encode(len(data))
        return data + END_OF_LIST


def layer_element(kind: str, mapping: str, *data: Node) -> Node:
    indexing = node("ReferenceInformationType", "IndexToDirect")
    return node(
        kind, 0, node("Version", 101), node("Name", "map1"), node("MappingInformationType", mapping), indexing, *data
    )


def geometry_nodes(mesh: Mesh, materials: list[str]) -> list[Node]:
    # A polygon's last index is stored complemented.
    corners = [index for face in mesh.faces for index in (*face.points[:-1], ~face.points[-1])]
    slots = array("Materials", "i", (materials.index(face.material) for face in mesh.faces))
    elements = [layer_element("LayerElementMaterial", "ByPolygon", slots)]
    uvs = [uv for face in mesh.faces for uv in face.uvs]
    if uvs:
        numbers = {uv: number for number, uv in enumerate(dict.fromkeys(uvs))}
        indices = array("UVIndex", "i", (numbers[uv] for uv in uvs))
        elements.append(layer_element("LayerElementUV", "ByPolygonVertex", vectors("UV", numbers), indices))
    listed = (node("LayerElement", node("Type", element.name), node("TypedIndex", 0)) for element in elements)
    layer = node("Layer", 0, node("Version", 100), *listed)
    return [vectors("Vertices", mesh.points), array("PolygonVertexIndex", "i", corners), *elements, layer]


def material_properties(colour: Vector, roughness: float | None) -> Node:
    properties = vector_property("DiffuseColor", "Color", colour)
    if roughness is not None:
        properties.children.append(node("P", "ShininessExponent", "Number", "", "A", (10 - 10 * roughness) ** 2))
    return properties


def embed_images(document: Document, images: dict[tuple[str, str], bytes], materials: dict[str, bytes]) -> None:
    textures: dict[bytes, bytes] = {}
    for (material, slot), image in images.items():
        if image not in textures:
            name = f"{material}_{slot}"
            file = node("RelativeFilename", f"{name}.jpg")
            textures[image] = document.add("Texture", name, ("Texture", ""), file)
            content = node("Content", b"R" + struct.pack("<I", len(image)) + image)
            document.connect(document.add("Video", name, ("Video", "Clip"), file, content), textures[image])
        document.connections.children.append(node("C", "OP", textures[image], materials[material], slot))


def add_shapes(document: Document, mesh: Mesh, geometry: bytes) -> None:
    deformer = document.connect(
        document.add("Deformer", mesh.name, ("Deformer", "BlendShape"), node("Version", 100)), geometry
    )
    for name, moves in mesh.shapes.items():
        weights = (node("DeformPercent", 0.0), array("FullWeights", "d", [100]))
        channel = document.connect(
            document.add("Deformer", name, ("SubDeformer", "BlendShapeChannel"), *weights), deformer
        )
        data = (
            array("Indexes", "i", moves),
            vectors("Vertices", moves.values()),
            array("Normals", "d", [0] * 3 * len(moves)),
        )
        document.connect(document.add("Geometry", name, ("Geometry", "Shape"), *data), channel)


def encode_fbx(figure: Figure) -> bytes:
    document = Document()
    origin = (0.0, 0.0, 0.0)
    positions = {joint.name: joint.position for joint in figure.joints}
    joints = {}
    for joint in figure.joints:
        offset = add(joint.position, positions[joint.parent] if joint.parent else origin, -1)
        placed = vector_property("Lcl Translation", "Lcl Translation", offset)
        joints[joint.name] = document.add("Model", joint.name, ("Model", "LimbNode"), node("Version", 232), placed)
        attribute = document.add(
            "NodeAttribute", joint.name, ("NodeAttribute", "LimbNode"), node("TypeFlags", "Skeleton")
        )
        document.connect(attribute, joints[joint.name])
    for joint in figure.joints:
        document.connect(joints[joint.name], joints[joint.parent] if joint.parent else Document.ROOT)
    materials = {
        name: document.add(
            "Material",
            name,
            ("Material", ""),
            node("ShadingModel", "phong"),
            material_properties(colour, figure.roughness.get(name)),
        )
        for name, colour in figure.materials.items()
    }
    for name, file in figure.textures.items():
        texture = document.add("Texture", name, ("Texture", ""), node("RelativeFilename", file))
        document.connections.children.append(node("C", "OP", texture, materials[name], "DiffuseColor"))
    embed_images(document, figure.images, materials)
    for mesh in figure.meshes:
        model = document.connect(
            document.add("Model", mesh.name, ("Model", "Mesh"), node("Version", 232)), Document.ROOT
        )
        used = list(dict.fromkeys(face.material for face in mesh.faces))
        for name in used:
            document.connect(materials[name], model)
        geometry = document.connect(
            document.add("Geometry", mesh.name, ("Geometry", "Mesh"), *geometry_nodes(mesh, used)), model
        )
        skin = document.connect(
            document.add("Deformer", mesh.name, ("Deformer", "Skin"), node("Version", 101)), geometry
        )
        for name, weights in mesh.weights.items():
            bind = (
                translation("Transform", add(origin, positions[name], -1)),
                translation("TransformLink", positions[name]),
            )
            data = (array("Indexes", "i", weights), array("Weights", "d", weights.values()), *bind)
            document.connect(
                joints[name], document.connect(document.add("Deformer", name, ("SubDeformer", "Cluster"), *data), skin)
            )
        if mesh.shapes:
            add_shapes(document, mesh, geometry)
    return document.encode()
