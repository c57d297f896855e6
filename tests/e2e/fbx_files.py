"""Writes FBX 7, binary or text, straight from the format's records."""

import itertools
import struct
import zlib
from pathlib import Path

import numpy as np

TICKS = 46186158000  # in a second
ARRAY_TYPES = {"float64": b"d", "float32": b"f", "int32": b"i", "int64": b"l"}


class Id(int):
    """A 64-bit integer."""


class Name(tuple):
    """An object's class and its name."""


def record(name, *parts):
    """Lists among the parts are its children; the rest are its values."""
    return [name, [p for p in parts if not isinstance(p, list)], [p for p in parts if isinstance(p, list)]]


def properties(values):
    def entry(name, value):
        if np.ndim(value):
            return record("P", name, "Vector3D", "Vector", "A", *map(float, value))
        kind = "KTime" if isinstance(value, Id) else "enum" if isinstance(value, int) else "Number"
        return record("P", name, kind, "", "A", value)

    return record("Properties70", *itertools.starmap(entry, values.items()))


def binary_value(value):
    if isinstance(value, Name):
        value = f"{value[1]}\0\1{value[0]}"
    if isinstance(value, str | bytes):
        data = value.encode() if isinstance(value, str) else value
        return struct.pack("<cI", b"S" if isinstance(value, str) else b"R", len(data)) + data
    if isinstance(value, np.ndarray):
        packed = zlib.compress(value.tobytes()) if value.size > 16 else value.tobytes()
        return struct.pack("<cIII", ARRAY_TYPES[value.dtype.name], value.size, value.size > 16, len(packed)) + packed
    if isinstance(value, int):
        return struct.pack("<cq", b"L", value) if isinstance(value, Id) else struct.pack("<ci", b"I", value)
    return struct.pack("<cd", b"D", value)


def binary_records(records, at, header):
    data = bytearray()
    for name, values, children in records:
        body = b"".join(map(binary_value, values))
        end = at + len(data) + header.size + len(name) + len(body)
        nested = binary_records(children, end, header) if children else b""
        data += header.pack(end + len(nested), len(values), len(body), len(name)) + name.encode() + body + nested
    return data + bytes(header.size)


def text_record(name, values, children):
    def spell(value):
        if isinstance(value, np.ndarray):
            numbers = value.view(np.int32) if name == "KeyAttrDataFloat" else value
            return f"*{value.size} {{\na: " + ",\n".join(map(repr, numbers.ravel().tolist())) + "\n}"
        if isinstance(value, Name | str):
            return '"' + ("::".join(value) if isinstance(value, Name) else value).replace('"', "&quot;") + '"'
        return repr(int(value) if isinstance(value, int) else float(value))

    nested = " {\n; a comment\n" + "".join(itertools.starmap(text_record, children)) + "}" if children else ""
    return f"{name}: {', '.join(map(spell, values))}{nested}\n"


class Fbx:
    def __init__(self, **settings):
        self.settings = {"UpAxis": 1, "UnitScaleFactor": 1.0, "TimeMode": 11} | settings
        self.objects, self.connections = [], []

    def add(self, kind, name, subtype, *children, parent=None, slot=None):
        identity = Id(1000 + len(self.objects))
        self.objects.append(record(kind, identity, Name((kind, name)), subtype, record("Version", 100), *children))
        if parent is not None:
            self.connect(identity, parent, slot)
        return identity

    def connect(self, child, parent, slot=None):
        self.connections.append(record("C", "OP" if slot else "OO", child, Id(parent), *([slot] if slot else [])))

    def add_mesh(self, name, points, faces, *layers, parent=0, placed=None):
        """Returns the model and its geometry."""
        model = self.add("Model", name, "Mesh", properties(placed or {}), parent=parent)
        corners = np.int32([index for face in faces for index in (*face[:-1], ~face[-1])])
        arrays = record("Vertices", np.float64(points)), record("PolygonVertexIndex", corners)
        return model, self.add("Geometry", name, "Mesh", *arrays, *layers, parent=model)

    def add_take(self, name, start, stop):
        span = {"LocalStart": Id(round(start * TICKS)), "LocalStop": Id(round(stop * TICKS))}
        return self.add("AnimationStack", name, "", properties(span))

    def add_curve(self, node, slot, times, values, *extras, flags=None, data=None):
        self.add(
            "AnimationCurve",
            "",
            "",
            record("KeyTime", np.int64(np.round(np.multiply(times, TICKS)))),
            record("KeyValueFloat", np.float32(values)),
            record("KeyAttrFlags", np.int32([4] if flags is None else flags)),
            record("KeyAttrDataFloat", np.zeros(4, np.float32) if data is None else data),
            record("KeyAttrRefCount", np.int32([len(times)] if flags is None else [1] * len(times))),
            *extras,
            parent=node,
            slot=slot,
        )

    def write(self, path, version=7400, as_text=False):
        records = [
            record("FBXHeaderExtension", record("FBXHeaderVersion", 1003), record("FBXVersion", version)),
            record("GlobalSettings", properties(self.settings)),
            record("Objects", *self.objects),
            record("Connections", *self.connections),
        ]
        start = b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", version)
        if as_text:
            Path(path).write_text("; FBX 7.4.0 project file\n" + "".join(itertools.starmap(text_record, records)))
        else:
            header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
            Path(path).write_bytes(start + binary_records(records, len(start), header) + bytes(160))
