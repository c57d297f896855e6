"""What the tutorial's shot is made of: a punch, a seated pose, a box to sit on and a camera."""

import base64
import json
import math
import struct
from dataclasses import replace

from .range_of_motion import STAND, Pose, eased_pose, make_clip, root_position

SECONDS = 2.0
GUARD = replace(STAND, arm_raise=-62, arm_forward=25, elbow=115, hip=30, knee=34, lean=16, stance=12)
LOW = replace(GUARD, hip=84, knee=78, lean=50)
# The shoulder opens by half of what the elbow does, so that the fist travels in a straight line.
WOUND = replace(LOW, arm_forward=20, arm_raise=0, arm_roll=22, elbow=140, palm_up=0)
STRUCK = replace(LOW, arm_forward=69, arm_raise=16, arm_roll=8, elbow=44, palm_up=0, shrug=6)
SEATED = replace(STAND, hip=84, knee=88, lean=-4, stance=24, arm_raise=-58, arm_forward=-25, elbow=12)
ROCKED = replace(SEATED, hip=81, lean=-9, shrug=5)
WINDED = replace(SEATED, hip=86, lean=-1, shrug=2)


def make_punch() -> str:
    """The right fist lands at 0.75 s."""
    left = [(0.0, GUARD), (0.55, LOW), (1.2, LOW), (SECONDS, GUARD)]
    right = [(0.0, GUARD), (0.5, WOUND), (0.67, WOUND), (0.75, STRUCK), (0.82, WOUND), (1.2, WOUND), (SECONDS, GUARD)]

    def frame_at(time: float) -> tuple[Pose, Pose, tuple[float, float, float]]:
        return eased_pose(left, time), eased_pose(right, time), root_position(eased_pose(left, time), time)

    return make_clip(SECONDS, frame_at)


def make_sit() -> str:
    """The punch rocks him back."""
    keys = [(0.0, SEATED), (0.75, SEATED), (1.1, ROCKED), (1.45, WINDED), (1.9, SEATED), (SECONDS, SEATED)]

    def frame_at(time: float) -> tuple[Pose, Pose, tuple[float, float, float]]:
        return eased_pose(keys, time), eased_pose(keys, time), (0, root_position(SEATED, 0)[1], 0)

    return make_clip(SECONDS, frame_at)


def make_box() -> str:
    """In centimetres, as the examples are."""
    corners = [(x, y, z) for z in (-28, 20) for y in (0, 41) for x in (-32, 32)]
    faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"]
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(f"f {face}\n" for face in faces)


def make_camera() -> str:
    """A glTF camera that moves in on the box, from its front right."""
    turn = math.radians(-38)
    eyes = [(math.sin(turn) * far + 0.15, 0.72, math.cos(turn) * far + 0.25) for far in (3.6, 2.8)]
    keys = struct.pack("<8f", 0, SECONDS, *eyes[0], *eyes[1])
    times = {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [SECONDS]}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "nodes": [{"name": "shot", "camera": 0, "rotation": [0, math.sin(turn / 2), 0, math.cos(turn / 2)]}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.56, "aspectRatio": 16 / 9, "znear": 0.1}}],
            "buffers": [{"byteLength": 32, "uri": "data:;base64," + base64.b64encode(keys).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": 32}],
            "accessors": [times, {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
            "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [channel]}],
        }
    )
