"""A .glb, played as its specification says."""

import json
import struct
from pathlib import Path

import numpy as np
from gltf_files import COMPONENTS, TYPES
from readers import read_pc2


class Player:
    def __init__(self, path):
        raw = Path(path).read_bytes()
        magic, version, size, text = struct.unpack_from("<4sIII", raw)
        assert (magic, version, size) == (b"glTF", 2, len(raw))
        self.json, self.binary = json.loads(raw[20 : 20 + text]), raw[28 + text :]
        (clip,) = self.json["animations"]
        self.frames = len(self.read(clip["samplers"][0]["input"]))
        self.keys = {
            (c["target"]["node"], c["target"]["path"]): self.read(clip["samplers"][c["sampler"]]["output"])
            for c in clip["channels"]
        }

    def view(self, number, component, width):
        view = self.json["bufferViews"][number]
        kind = next(name for name, code in COMPONENTS.items() if code == component)
        return np.frombuffer(self.binary[view["byteOffset"] :][: view["byteLength"]], kind).reshape(-1, width)

    def read(self, number):
        accessor = self.json["accessors"][number]
        width = next(width for width, name in TYPES.items() if name == accessor["type"])
        if "sparse" not in accessor:
            return self.view(accessor["bufferView"], accessor["componentType"], width)
        values, (indices, stored) = np.zeros((accessor["count"], 3)), map(accessor["sparse"].get, ("indices", "values"))
        values[self.view(indices["bufferView"], 5125, 1)[:, 0]] = self.view(stored["bufferView"], 5126, 3)
        return values

    def world(self, node, frame):
        matrix = np.diag([*self.json["nodes"][node].get("scale", [1.0] * 3), 1.0])
        if (node, "rotation") in self.keys:
            *vector, w = self.keys[node, "rotation"][frame]
            cross = np.cross(np.eye(3), vector)
            matrix[:3] = np.c_[np.eye(3) + 2 * w * cross + 2 * cross @ cross, self.keys[node, "translation"][frame]]
        parents = [n for n, other in enumerate(self.json["nodes"]) if node in other.get("children", [])]
        return self.world(parents[0], frame) @ matrix if parents else matrix

    def weights(self):
        node = next(n for n, own in enumerate(self.json["nodes"]) if own.get("mesh") == 0)
        return self.keys.get((node, "weights"), np.zeros(0)).reshape(self.frames, -1)

    def points(self, frame=None):
        """Of the first mesh's first primitive, or at rest."""
        primitive, skin = self.json["meshes"][0]["primitives"][0], self.json["skins"][0]
        points, joints, weights = (self.read(primitive["attributes"][k]) for k in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
        if frame is None:
            return points
        for weight, target in zip(self.weights()[frame], primitive.get("targets", []), strict=True):
            points = points + weight * self.read(target["POSITION"])
        binds = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        matrices = np.array([self.world(joint, frame) for joint in skin["joints"]]) @ binds
        return np.einsum("pk,pkij,pj->pi", weights, matrices[joints], np.c_[points, np.ones(len(points))])[:, :3]


def errors(sinew, glb, cache):
    """In millimetres, by frame and point of the model."""
    sinew("bake", "arm", "--units", "m", "-o", "rest.pc2")
    player, rest = Player(glb), read_pc2("rest.pc2")[1][0]
    vertices = [np.argmin(np.linalg.norm(player.points() - point, axis=1)) for point in rest]
    played = [player.points(frame)[vertices] for frame in range(player.frames)]
    return 1e3 * np.linalg.norm(played - read_pc2(cache)[1], axis=2)


def test_a_glb_that_cannot_reach_its_stated_error_warns(sinew, arm):
    shot = [*arm, "--fps", 60, "--frames", "1-400", "--morph-error", "0.01,0.01"]
    assert "256 morph targets do not reach" in sinew("bake", *shot, "-o", "shot.glb").stderr


def test_a_glb_plays_within_its_stated_error_and_reports_it(sinew, arm):
    counts = []
    for options, rms, worst in (([], 0.5, 8), (["--morph-error", "0.2,1"], 0.2, 1)):
        shot = [*arm, "--frames", "1-60", "--units", "m", "--report", "report.json"]
        assert "do not reach" not in sinew("bake", *shot, *options, "-o", "shot.glb", "-o", "shot.pc2").stderr
        (fit,) = json.loads(Path("report.json").read_text())["morph_targets"]
        error = errors(sinew, "shot.glb", "shot.pc2")
        assert np.sqrt((error**2).mean()) <= rms
        assert error.max() <= worst
        assert np.allclose([fit["rms_mm"], fit["worst_mm"]], [np.sqrt((error**2).mean()), error.max()], atol=0.01)
        assert 0 <= Player("shot.glb").weights().min() < Player("shot.glb").weights().max() <= 1
        counts.append(fit["targets"])
    assert 1 < counts[0] < counts[1] < 40
    assert "render mesh" in sinew("bake", "arm", "--set", "surface.subdivision=1", "-o", "a.glb", fails=True).stderr


def test_random_poses_are_settled_and_match_their_skeleton_frame_for_frame(sinew):
    poses = ["arm", "--set", "motion.poses=4", "--units", "m"]
    sinew("bake", *poses, "--no-morphs", "-o", "poses.glb", "-o", "poses.pc2")
    sinew("bake", *poses, "--set", "solver.preroll=4", "-o", "later.pc2")
    points = read_pc2("poses.pc2")[1]
    assert Player("poses.glb").weights().size == 0
    assert np.abs(np.diff(points, axis=0)).max(axis=(1, 2)).min() > 0.05
    assert np.abs(points - read_pc2("later.pc2")[1]).mean() < 1e-4
    assert 0.3 < np.median(errors(sinew, "poses.glb", "poses.pc2")[1:].mean(axis=1)) < 6


def test_a_glb_keys_the_faces_own_shapes(sinew, data):
    sinew("bake", data / "head/ict_head.glb", "--shape", "jawOpen=1:0 5:0.8", "--frames", "1-5", "-o", "face.glb")
    player = Player("face.glb")
    jaw = player.weights()[:, player.json["meshes"][0]["extras"]["targetNames"].index("jawOpen")]
    assert np.allclose(jaw[[0, 4]], [0, 0.8])


def test_a_glb_keys_the_shapes_that_its_clip_does(sinew, data):
    tube = data / "imports/tubes/animated_weight.gltf"
    shot = [tube, "--motion", tube, "--set", "skin.blend=0", "--no-morphs"]
    sinew("bake", *shot, "-o", "a.glb", "-o", "a.pc2")
    player, cached = Player("a.glb"), read_pc2("a.pc2")[1]
    assert np.ptp(player.weights()) > 0.9
    for frame, points in enumerate(cached):
        assert np.linalg.norm(player.points(frame)[:, None] - points, axis=2).min(axis=0).max() < 1e-4
