"""The example quadruped's clip: it stands, gathers into a trot, and halts. Centimetres, Y up, facing +Z."""

import math

FPS = 48
SECONDS = 7.0
STRIDE = 0.5  # [s]
DUTY = 0.44  # the share of a stride for which a foot is down
SPEED = 175.0  # [cm/s]
LIFT = 7.5

Point = tuple[float, float]  # forward and up

# Each leg's joints as it stands, from its root to its fetlock, and then its toe.
FORE = [(19.5, 42.5), (14.5, 28.0), (15.3, 9.0), (16.8, 3.0), (21.0, 0.0)]
HIND = [(-32.6, 46.4), (-27.0, 30.5), (-40.5, 15.0), (-39.0, 3.5), (-34.5, 0.0)]
SPINE = [("Hips", (-30.0, 50.0)), ("Spine", (-8.0, 51.0)), ("Chest", (14.0, 50.0))]
NECK = [("Neck", (21.0, 53.0)), ("Head", (28.0, 69.0))]
TAIL = [("Tail1", (-37.0, 50.0)), ("Tail2", (-48.0, 46.0)), ("Tail3", (-59.0, 43.0)), ("Tail4", (-70.0, 45.0))]
# Name, joints, parent, distance to the left, and phase. Diagonal legs move together.
LEGS = [
    ("LeftFore", FORE, "Chest", 5.5, 0.0),
    ("RightFore", FORE, "Chest", -5.5, 0.5),
    ("LeftHind", HIND, "Hips", 6.0, 0.5),
    ("RightHind", HIND, "Hips", -6.0, 0.0),
]


def ease(x: float) -> float:
    x = min(max(x, 0), 1)
    return x * x * (3 - 2 * x)


def pace(time: float) -> float:
    """From 0 at a stand to 1 at the trot."""
    return ease((time - 0.4) / 1.2) * ease((SECONDS - 0.7 - time) / 1.2)


def travel(time: float) -> float:
    steps = 200
    return SPEED * time / steps * sum(pace(time * (step + 0.5) / steps) for step in range(steps))


def pitch(start: Point, end: Point) -> float:
    """Of a bone, about +X from hanging straight down, which swings it back."""
    return math.atan2(start[0] - end[0], start[1] - end[1])


def along(start: Point, angle: float, length: float) -> Point:
    return (start[0] - length * math.sin(angle), start[1] - length * math.cos(angle))


def leg_pitches(rest: list[Point], time: float, phase: float, height: float) -> list[float]:
    """How far each bone has turned from the stand. The toe is planted, and two-bone IK places the joints above."""
    cycle, share = divmod(time / STRIDE + phase, 1)
    prints = [travel((cycle + step + DUTY / 2 - phase) * STRIDE) for step in (0, 1)]
    swing = max(share - DUTY, 0) / (1 - DUTY)
    effort = min((prints[1] - prints[0]) / (SPEED * STRIDE) * 1.5, 1)
    ahead = prints[0] + (prints[1] - prints[0]) * ease(swing) - travel(time)
    toe = (rest[4][0] + ahead, LIFT * effort * math.sin(math.pi * swing) ** 2)
    is_fore = rest is FORE
    fold = effort * math.sin(math.pi * swing**0.8) ** 2
    cannon = -ahead / 38 + fold * (1.35 if is_fore else -0.15)
    digit = 0.6 * ease(-ahead / 22) + fold * (1.5 if is_fore else 0.6)
    lengths = [math.dist(rest[i], rest[i + 1]) for i in range(4)]
    stand = [pitch(rest[i], rest[i + 1]) for i in range(4)]
    end = along(along(toe, stand[3] + digit, -lengths[3]), stand[2] + cannon, -lengths[2])
    root = (rest[0][0], rest[0][1] + height)
    reach = min(math.dist(root, end), 0.999 * (lengths[0] + lengths[1]))
    spread = math.acos((lengths[0] ** 2 + reach**2 - lengths[1] ** 2) / (2 * lengths[0] * reach))
    upper = pitch(root, end) + (spread if is_fore else -spread)
    return [upper - stand[0], pitch(along(root, upper, lengths[0]), end) - stand[1], cannon, digit]


def frame(time: float) -> tuple[Point, dict[str, Point]]:
    """The root's place, and each joint's own turns about Y and X [rad]."""
    beat = math.tau * time / STRIDE
    height = pace(time) * (-3.6 - 1.3 * math.cos(2 * beat - math.tau * DUTY))
    turns = {name: (0.0, 0.0) for name, _ in SPINE}
    turns["Neck"] = (0.25 * (1 - pace(time)) * math.sin(1.3 * time), pace(time) * (0.3 + 0.04 * math.sin(2 * beat)))
    turns["Head"] = (0, -0.7 * turns["Neck"][1])
    for number, (name, _) in enumerate(TAIL):
        turns[name] = (0.12 * math.sin(beat - 0.8 * number), pace(time) * (0.16 + 0.06 * math.sin(2 * beat - number)))
    for name, rest, _, _, phase in LEGS:
        pitches = [0, *leg_pitches(rest, time, phase, height)]
        turns |= {f"{name}{i}": (0, pitches[i] - pitches[i - 1]) for i in range(1, 5)}
    return (SPINE[0][1][0] + travel(time), SPINE[0][1][1] + height), turns


def make_trot() -> str:
    places: dict[str, tuple[float, ...]] = {}
    parents: dict[str, str] = {}
    chains = [("", 0.0, SPINE + NECK), ("Hips", 0.0, TAIL)]
    chains += [(up, x, [(f"{name}{i + 1}", rest[i]) for i in range(4)]) for name, rest, up, x, _ in LEGS]
    for above, x, chain in chains:
        for number, (name, (z, y)) in enumerate(chain):
            places[name], parents[name] = (x, y, z), chain[number - 1][0] if number else above
    order = []

    def describe(name: str) -> list[str]:
        order.append(name)
        offset = (own - base for own, base in zip(places[name], places.get(parents[name], (0, 0, 0)), strict=True))
        channels = "3" if parents[name] else "6 Xposition Yposition Zposition"
        body = ["OFFSET " + " ".join(f"{x:g}" for x in offset), f"CHANNELS {channels} Yrotation Zrotation Xrotation"]
        below = [line for child in parents if parents[child] == name for line in describe(child)]
        body += below or ["End Site", "{", "  OFFSET 0 0 4", "}"]
        return [f"{'JOINT' if parents[name] else 'ROOT'} {name}", "{", *("  " + line for line in body), "}"]

    frames = round(SECONDS * FPS) + 1
    lines = ["HIERARCHY", *describe("Hips"), "MOTION", f"Frames: {frames}", f"Frame Time: {1 / FPS:.8f}"]
    for number in range(frames):
        (z, y), turns = frame(number / FPS)
        angles = (math.degrees(angle) for name in order for angle in (turns[name][0], 0, turns[name][1]))
        lines.append(" ".join(f"{value:.4f}" for value in (0, y, z, *angles)))
    return "\n".join(lines) + "\n"
