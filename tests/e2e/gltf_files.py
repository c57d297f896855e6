"""Writes glTF 2, straight from its specification."""

import base64
import json
import struct
from pathlib import Path
from urllib.parse import quote

import numpy as np

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, **parts):
        self.json = {"asset": {"version": "2.0"}, **parts}
        self.buffer = bytearray()

    def add(self, kind, **entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        self.buffer += data + bytes(-len(data) % 4)
        start = len(self.buffer) - len(data) - -len(data) % 4
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, kind=np.float32, normalised=False, padding=0, sparse=False):
        """`padding` bytes follow each element."""
        rows = np.reshape(values, (len(values), -1))
        rows = (np.round(rows * np.iinfo(kind).max) if normalised else rows).astype(kind)
        entry = {"componentType": COMPONENTS[rows.dtype.name], "type": TYPES[rows.shape[1]], "count": len(rows)}
        if sparse:
            changed = np.flatnonzero(rows.any(axis=1)).astype(np.uint16)
            indices = {"bufferView": self.view(changed.tobytes()), "componentType": COMPONENTS["uint16"]}
            stored = {"bufferView": self.view(rows[changed].tobytes())}
            return self.add("accessors", **entry, sparse={"count": len(changed), "indices": indices, "values": stored})
        stride = {"byteStride": rows[0].nbytes + padding} if padding else {}
        view = self.view(b"".join(row.tobytes() + bytes(padding) for row in rows), **stride)
        return self.add("accessors", **entry, bufferView=view, normalized=normalised)

    def primitive(self, points, triangles, **attributes):
        stored = {name: self.accessor(values) for name, values in {"POSITION": points, **attributes}.items()}
        return {"attributes": stored, "indices": self.accessor(np.ravel(triangles), np.uint16)}

    def write(self, path, embeds=True):
        path = Path(path)
        own = {"byteLength": len(self.buffer)}
        if path.suffix == ".gltf" and embeds:
            own["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        elif path.suffix == ".gltf":
            path.with_suffix(".bin").write_bytes(self.buffer)
            own["uri"] = quote(path.with_suffix(".bin").name)
        text = json.dumps(self.json | {"buffers": [own, *self.json.get("buffers", [])]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN")
        glb = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.buffer)) + chunks + self.buffer
        path.write_bytes(text if path.suffix == ".gltf" else glb)
