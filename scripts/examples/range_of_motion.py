"""A keyed range-of-motion clip as BVH: curls, a forearm twist, arms overhead, a squat, a jump, a run and a kneel."""

import itertools
import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

from .figure import Vector

FPS = 60
GRAVITY = 981.0  # [cm/s^2]
THIGH, SHANK, ANKLE_HEIGHT, HIP_DROP, FOOT = 43.0, 42.0, 8.0, 5.0, 14.0  # [cm]
TAKE_OFF, LANDING = 11.35, 11.9  # [s]
RUN_START, RUN_END, STRIDE = 13.5, 17.1, 0.72  # [s]; it runs on the spot
RUN_BOUNCE = 4.5  # [cm]
KNEE_RADIUS = 5.0  # [cm]


@dataclass(frozen=True)
class Pose:
    """Degrees, for the left side; the right mirrors it. All zero is a T pose with the palms down."""

    shrug: float = 0
    arm_forward: float = 0
    arm_raise: float = -74
    arm_roll: float = 0
    elbow: float = 12
    palm_up: float = 10
    hip: float = 2
    knee: float = 5
    stance: float = 4
    tiptoe: float = 0
    lean: float = 0


STAND = Pose()
HANG = replace(STAND, palm_up=80)
CURL = replace(HANG, elbow=132, arm_forward=10)
TRAY = replace(HANG, elbow=88, arm_raise=-68)
WIDE = replace(STAND, arm_raise=-5, arm_roll=30, elbow=8, shrug=5)
OVERHEAD = replace(STAND, shrug=24, arm_raise=48, arm_roll=80, arm_forward=12, elbow=14, lean=-3)
FLEX = replace(STAND, shrug=10, arm_raise=-4, arm_roll=85, arm_forward=8, elbow=118, palm_up=70)
SQUAT = replace(STAND, arm_forward=72, arm_raise=-14, hip=108, knee=118, lean=34, stance=13)
DIP = replace(STAND, arm_forward=-35, arm_raise=-58, hip=72, knee=80, lean=34, stance=7)
SPRING = replace(STAND, arm_forward=60, arm_raise=-35, elbow=45, hip=8, knee=10, lean=4, tiptoe=28, shrug=6)
ABSORB = replace(DIP, arm_forward=45, arm_raise=-45, elbow=40, hip=52, knee=66, lean=22)
RUN = replace(STAND, arm_raise=-66, elbow=85, hip=22, knee=32, lean=8)
KNEEL = replace(STAND, arm_raise=-62, arm_forward=15, elbow=25, hip=25, knee=120, lean=10, tiptoe=65, stance=8)
HEELS = replace(KNEEL, hip=72, knee=146, lean=6, tiptoe=48, arm_forward=28, arm_raise=-56)
KEYS = [
    (0.0, STAND), (0.4, HANG), (1.05, CURL), (1.25, CURL), (1.85, HANG), (2.4, CURL), (2.6, CURL), (3.1, TRAY),
    (3.6, replace(TRAY, palm_up=-70)), (4.1, TRAY), (4.6, STAND), (5.3, WIDE), (6.0, OVERHEAD), (6.3, OVERHEAD),
    (7.0, FLEX), (7.5, FLEX), (8.2, STAND), (9.2, SQUAT), (9.5, SQUAT), (10.4, STAND), (11.0, DIP),
    (TAKE_OFF, SPRING), (LANDING, SPRING), (12.12, ABSORB), (12.7, STAND), (RUN_START, STAND),
    (RUN_START + 0.4, RUN), (RUN_END - 0.4, RUN), (RUN_END, STAND), (17.7, STAND), (18.5, DIP), (19.1, KNEEL),
    (19.8, HEELS), (20.6, HEELS), (21.3, KNEEL), (21.9, DIP), (22.6, STAND), (23.0, STAND),
]  # fmt: skip

# Name, parent and offset. "Left" joints are mirrored to the right; a name of "" is an End Site.
SKELETON: list[tuple[str, str, Vector]] = [
    ("Spine", "Hips", (0, 11, 0)),
    ("Chest", "Spine", (0, 17, 0)),
    ("Neck", "Chest", (0, 24, 0)),
    ("Head", "Neck", (0, 10, 0)),
    ("", "Head", (0, 18, 0)),
    ("LeftCollar", "Chest", (3, 19, 0)),
    ("LeftUpperArm", "LeftCollar", (15, 0, 0)),
    ("LeftForeArm", "LeftUpperArm", (29, 0, 0)),
    ("LeftHand", "LeftForeArm", (26, 0, 0)),
    ("", "LeftHand", (17, 0, 0)),
    ("LeftThigh", "Hips", (9.5, -HIP_DROP, 0)),
    ("LeftShin", "LeftThigh", (0, -THIGH, 0)),
    ("LeftFoot", "LeftShin", (0, -SHANK, 0)),
    ("LeftToe", "LeftFoot", (0, 1 - ANKLE_HEIGHT, FOOT)),
    ("", "LeftToe", (0, 0, 7)),
]


def eased_pose(keys: list[tuple[float, Pose]], time: float) -> Pose:
    (start, first), (end, second) = next(pair for pair in itertools.pairwise(keys) if time <= pair[1][0])
    t = (time - start) / (end - start)
    eased = t * t * (3 - 2 * t)
    if end == TAKE_OFF:  # the legs are at their fastest as they leave the floor, and as they meet it
        eased = t * t
    elif start == LANDING:
        eased = t * (2 - t)
    return Pose(*(a + (b - a) * eased for a, b in zip(astuple(first), astuple(second), strict=True)))


def running(time: float) -> float:
    """From 0 to 1, as the run starts and ends."""
    t = max(min((time - RUN_START) / 0.5, (RUN_END - time) / 0.5, 1), 0)
    return t * t * (3 - 2 * t)


def striding(pose: Pose, time: float, is_right: bool) -> Pose:
    """One side's pose, with the swing of the run."""
    swing = math.sin(math.tau * ((time - RUN_START) / STRIDE + is_right / 2))
    lift = running(time) * ((1 + swing) / 2) ** 2
    return replace(
        pose,
        hip=pose.hip + 42 * lift,
        knee=pose.knee + 72 * lift,
        tiptoe=pose.tiptoe + 20 * lift,
        arm_forward=pose.arm_forward - 28 * running(time) * swing,
    )


def rotations(pose: Pose) -> dict[str, Vector]:
    """Angles about Y, Z and X, by joint."""
    turn_out = 1.4 * pose.stance
    return {
        "Hips": (0, 0, 0.7 * pose.lean),
        "Spine": (0, 0, 0.2 * pose.lean),
        "Chest": (0, 0, 0.1 * pose.lean),
        "Neck": (0, 0, -0.4 * pose.lean),
        "Head": (0, 0, -0.3 * pose.lean),
        "LeftCollar": (0, pose.shrug, 0),
        "LeftUpperArm": (-pose.arm_forward, pose.arm_raise, -pose.arm_roll),
        "LeftForeArm": (-pose.elbow, 0, 0),
        "LeftHand": (0, 0, -pose.palm_up),
        "LeftThigh": (turn_out, pose.stance / 2, -pose.hip),
        "LeftShin": (0, 0, pose.knee),
        "LeftFoot": (0, -pose.stance / 2, pose.hip - pose.knee - 0.7 * pose.lean + pose.tiptoe),
        "LeftToe": (0, 0, -pose.tiptoe),
    }


def root_position(pose: Pose, time: float) -> Vector:
    """Keeps the balls of the feet in place, and flies a parabola in the jump."""
    thigh = math.radians(pose.hip - 0.7 * pose.lean)
    shank = thigh - math.radians(pose.knee)
    heel = math.radians(pose.tiptoe)
    flight = GRAVITY / 2 * max((time - TAKE_OFF) * (LANDING - time), 0)
    height = (
        HIP_DROP
        + THIGH * math.cos(thigh)
        + SHANK * math.cos(shank)
        + ANKLE_HEIGHT * math.cos(heel)
        + FOOT * math.sin(heel)
    )
    kneeling = HIP_DROP + THIGH * math.cos(thigh) + KNEE_RADIUS
    bounce = running(time) * RUN_BOUNCE * (1 + math.cos(2 * math.tau * (time - RUN_START) / STRIDE))
    forward = ANKLE_HEIGHT * math.sin(heel) - THIGH * math.sin(thigh) - SHANK * math.sin(shank)
    return (0, max(height, kneeling) + flight + bounce, forward)


def describe(parent: str, depth: int, order: list[str]) -> list[str]:
    """The hierarchy below `parent`; the joints are appended to `order`."""
    lines = []
    for name, _, (x, y, z) in (row for row in SKELETON if row[1] == parent.replace("Right", "Left")):
        forks = name.startswith("Left") and not parent.startswith(("Left", "Right"))
        for is_right in (False, True) if forks else (parent.startswith("Right"),):
            own = name.replace("Left", "Right") if is_right else name
            body = [f"  OFFSET {-x if is_right else x:g} {y:g} {z:g}"]
            if own:
                order.append(own)
                body += ["  CHANNELS 3 Yrotation Zrotation Xrotation", *describe(own, 1, order)]
            lines += ["  " * depth + line for line in (f"JOINT {own}" if own else "End Site", "{", *body, "}")]
    return lines


def make_clip(seconds: float, frame_at: Callable[[float], tuple[Pose, Pose, Vector]]) -> str:
    """`frame_at` gives the left side's pose, the right's, and the root's position."""
    order = ["Hips"]
    channels = "  CHANNELS 6 Xposition Yposition Zposition Yrotation Zrotation Xrotation"
    lines = ["HIERARCHY", "ROOT Hips", "{", "  OFFSET 0 0 0", channels, *describe("Hips", 1, order), "}"]
    frames = round(seconds * FPS) + 1
    lines += ["MOTION", f"Frames: {frames}", f"Frame Time: {1 / FPS:.8f}"]
    for frame in range(frames):
        left, right, root = frame_at(frame / FPS)
        sides, values = [rotations(left), rotations(right)], list(root)
        for joint in order:
            y, z, x = sides[joint.startswith("Right")][joint.replace("Right", "Left")]
            values += (-y, -z, x) if joint.startswith("Right") else (y, z, x)
        lines.append(" ".join(f"{value:.4f}" for value in values))
    return "\n".join(lines) + "\n"


def make_range_of_motion() -> str:
    def frame_at(time: float) -> tuple[Pose, Pose, Vector]:
        pose = eased_pose(KEYS, time)
        return striding(pose, time, False), striding(pose, time, True), root_position(pose, time)

    return make_clip(KEYS[-1][0], frame_at)
