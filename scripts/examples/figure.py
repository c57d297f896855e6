"""A skinned character, in centimetres with Y up."""

from dataclasses import dataclass, field

Vector = tuple[float, float, float]
Uv = tuple[float, float]


def add(a: Vector, b: Vector, scale: float = 1.0) -> Vector:
    """a + scale * b."""
    return (a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2])


def mean(points: list[Vector]) -> Vector:
    x, y, z = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return (x, y, z)


@dataclass
class Joint:
    name: str
    parent: str | None
    position: Vector


@dataclass
class Face:
    points: list[int]
    uvs: list[Uv]  # empty on a mesh without UVs
    material: str


@dataclass
class Mesh:
    name: str
    points: list[Vector] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)
    weights: dict[str, dict[int, float]] = field(default_factory=dict)  # by joint, then point
    shapes: dict[str, dict[int, Vector]] = field(default_factory=dict)  # moves, by shape, then point


@dataclass
class Figure:
    joints: list[Joint]
    meshes: list[Mesh]
    materials: dict[str, Vector]  # linear colours
    textures: dict[str, str] = field(default_factory=dict)  # colour textures' files, by material
    roughness: dict[str, float] = field(default_factory=dict)  # by material
    images: dict[tuple[str, str], bytes] = field(default_factory=dict)  # embedded JPEGs, by material and property
