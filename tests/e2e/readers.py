"""Reads Sinew's outputs with other people's libraries, or straight from the formats' definitions."""

import struct
from pathlib import Path

import imath  # noqa: F401  (registers the array types that alembic3d returns)
import numpy as np
import OpenEXR
from alembic3d import Abc, AbcGeom


def vectors(array, size=3):
    return np.array([[array[i][k] for k in range(size)] for i in range(len(array))], dtype=np.float32)


def numbers(array):
    return np.array([array[i] for i in range(len(array))])


def alembic_meshes(path):
    """The schema of each mesh, by the name of its transform."""
    top = Abc.IArchive(str(path)).getTop()
    children = map(top.getChild, range(top.getNumChildren()))  # the bindings' iterator fails under Python 3.13
    return {child.getName(): AbcGeom.IPolyMesh(child, child.getChild(0).getName()).getSchema() for child in children}


def at(schema, index):
    return Abc.ISampleSelector(schema.getTimeSampling().getSampleTime(index))


def attribute(schema, name, index):
    return Abc.IArrayProperty(schema.getArbGeomParams(), name).getValue(at(schema, index))


def read_obj(path):
    rows = [line.split() for line in Path(path).read_text().splitlines()]
    table = {kind: np.array([r[1:] for r in rows if r[0] == kind], dtype=np.float32) for kind in ("v", "vt", "vn")}
    table["f"] = [[[int(n or 0) - 1 for n in corner.split("/")] for corner in r[1:]] for r in rows if r[0] == "f"]
    return table


def read_pc2(path):
    """The first frame's number, and the points by frame."""
    raw = Path(path).read_bytes()
    magic, version, points, first, rate, frames = struct.unpack_from("<12siiffi", raw)
    assert (magic, version, rate) == (b"POINTCACHE2\0", 1, 1)
    return first, np.frombuffer(raw, "<f4", offset=32).reshape(frames, points, 3)


def read_mdd(path):
    """The frames' times, and the points by frame."""
    raw = Path(path).read_bytes()
    frames, points = struct.unpack_from(">ii", raw)
    values = np.frombuffer(raw, ">f4", offset=8)
    return values[:frames], values[frames:].reshape(frames, points, 3)


def read_exr(path):
    with OpenEXR.File(str(path)) as image:
        (channel,) = image.channels().values()
        return channel.pixels.astype(np.float32)


def read_obj_meshes(path):
    """The points of each object, by name."""
    meshes = {}
    for part in f"\n{Path(path).read_text()}".split("\no ")[1:]:
        name, *lines = part.splitlines()
        meshes[name] = np.array([line.split()[1:] for line in lines if line.startswith("v ")], dtype=np.float64)
    return meshes
