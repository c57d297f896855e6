"""The example people's colour and roughness, painted by rule on the base mesh. Lengths are in centimetres.

The wheel supplies masks for the lips, lids, ears, nails and mouth. All colours were chosen by eye, and are linear.
"""

import io
import math
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageFilter

from .figure import Face, Uv, Vector

SIDE = 2048
SKIN = (0.32, 0.18, 0.124)
HAIR = (0.016, 0.011, 0.008)
# The eyes are discs in a part of the UV square that the body leaves free.
EYE_CENTRES = {"l": (0.33, 0.21), "r": (0.43, 0.21)}
EYE_RADIUS = 0.044
EYE_SPREAD = 40  # degrees from the line of sight that get half of a disc's radius, about


def eye_uv(side: str, latitude: float, turn: float) -> Uv:
    """`latitude` is in degrees from the line of sight, and `turn` in radians round it."""
    radius = EYE_RADIUS * latitude / (latitude + EYE_SPREAD) * (180 + EYE_SPREAD) / 180
    return (EYE_CENTRES[side][0] + radius * math.cos(turn), EYE_CENTRES[side][1] + radius * math.sin(turn))


def ramp(start: float, end: float, values: np.ndarray) -> np.ndarray:
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def tint(colours: np.ndarray, factors: Vector, shares: np.ndarray) -> None:
    colours *= 1 + shares[..., None] * (np.asarray(factors, np.float32) - 1)


def cover(colours: np.ndarray, paint: Vector | np.ndarray, shares: np.ndarray) -> None:
    colours += shares[..., None] * (np.asarray(paint, np.float32) - colours)


def rasterise(points: list[Vector], faces: list[Face]) -> tuple[np.ndarray, np.ndarray]:
    """Which texels the faces cover, and the places of those on the mesh."""
    numbers = np.full((SIDE, SIDE), -1, np.int32)
    triangles = [(face, (0, k - 1, k)) for face in faces for k in range(2, len(face.points))]
    corners = np.array([[(face.uvs[c][0], 1 - face.uvs[c][1]) for c in three] for face, three in triangles])
    corners = np.concatenate([corners * SIDE - 0.5, np.ones((len(corners), 3, 1))], axis=2)
    to_weights = np.linalg.pinv(corners)
    lows, highs = np.ceil(corners.min(axis=1)).astype(int), corners.max(axis=1).astype(int) + 1
    steps = np.arange(SIDE)
    for number, ((left, top, _), (right, bottom, _), rows) in enumerate(zip(lows, highs, to_weights, strict=True)):
        weights = steps[left:right, None] * rows[0] + (steps[top:bottom, None, None] * rows[1] + rows[2])
        numbers[top:bottom, left:right][weights.min(axis=2) > -1e-6] = number
    covered = numbers >= 0
    y, x = np.nonzero(covered)
    maps = (to_weights @ np.array([[points[face.points[c]] for c in three] for face, three in triangles]))[
        numbers[covered]
    ]
    return covered, (x[:, None] * maps[:, 0] + y[:, None] * maps[:, 1] + maps[:, 2]).astype(np.float32)


def paint_skin(
    places: np.ndarray, mask: Callable[[str], np.ndarray], noise: Callable[[int], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Colours and roughness. `places` are from between the eyes, and `noise` takes the size of its grain in texels."""
    x, y, z = np.abs(places[:, 0]), places[:, 1], places[:, 2]
    head = ramp(-17, -13, y)

    def spot(centre: Vector, radii: Vector) -> np.ndarray:
        return np.asarray(
            np.exp(-sum(((axis - c) / r) ** 2 for axis, c, r in zip((x, y, z), centre, radii, strict=True)))
        )

    lips, lids, ears, mouth = mask("lips"), mask("eyelids"), mask("ears"), mask("inside-mouth")
    colours = np.tile(np.asarray(SKIN, np.float32), (len(places), 1))
    turned = places @ np.asarray([[0.41, -0.33, 0.53], [0.37, 0.49, -0.11], [-0.23, 0.29, 0.39]], np.float32)
    broad = np.sin(turned + 1.7 * np.sin(0.61 * turned[:, [1, 2, 0]])).mean(axis=1)
    fine, small, medium = noise(1), noise(3), noise(9)
    # Blood, and then melanin.
    cheeks = spot((4.4, -3.2, 0.8), (2.2, 2.0, 3))
    nose = spot((0, -3.1, 3.6), (1.9, 1.5, 2))
    blood = (
        0.8 * cheeks
        + 0.9 * nose
        + 0.8 * ears
        + 0.4 * spot((0, -9.5, 2), (2, 1.6, 3))
        + 0.4 * spot((0, 2, 2), (2, 2, 3))
    )
    tint(colours, (1.0, 0.8, 0.8), blood + 0.2 * broad + (0.09 + 0.12 * blood) * (medium + small + noise(24)))
    freckles = ramp(2.0, 3.4, noise(4) + 0.6 * cheeks + 0.4 * nose) * (0.3 + 0.5 * head)
    tint(colours, (0.76, 0.7, 0.64), 0.09 * (noise(16) + noise(2)) + 0.11 * fine * head + freckles)
    tint(colours, (0.74, 0.7, 0.76), spot((2.3, -0.9, 1.2), (1.5, 0.8, 2)) + 0.6 * spot((2.9, 0.7, 1.2), (1.6, 0.7, 2)))
    tint(colours, (0.86, 0.74, 0.76), lids)
    tint(colours, (0.5, 0.42, 0.4), ramp(3.0, 3.7, noise(5)))  # moles
    tint(colours, (0.6, 0.5, 0.5), mask("aureolae"))
    cover(colours, (0.46, 0.29, 0.24), np.maximum(mask("fingernails"), mask("toenails")))

    # Stubble and cropped hair are a shadow under the skin, and dots on it.
    cheek_line = np.interp(x, (0, 1.8, 3.2, 4.6, 6, 7), (-4.7, -4.7, -5.6, -5.4, -3.6, -1.5))
    beard = (
        ramp(0.5, -0.7, y - cheek_line)
        * ramp(-12.6, -10.8, y + 0.3 * np.minimum(z + 2, 0))
        * ramp(-6.6, -5.2, z)
        * (1 - ears)
    )
    beard *= (1 - ramp(0, 0.3, lips)) * (1 - 0.8 * spot((1.7, -8, 2), (1, 0.7, 3)))
    tint(colours, (0.88, 0.88, 0.92), beard)
    cover(colours, HAIR, 0.26 * beard * ramp(-1.2, 2.4, fine))
    hairline = np.interp(
        z,
        (-13, -10, -8.4, -7, -5.6, -4.9, -3.9, -2.6, -1.2, 0, 2),
        (-6.5, -4, 0.8, 2.2, 1.6, -1.6, -1.2, 3, 4.6, 6.6, 6.5),
    )
    hair = ramp(-1.0, 1.6, y - hairline + 0.06 * medium + 0.04 * small + 0.08 * fine) * (1 - ears)
    # The brows' hairs shade the skin between them.
    along = (x - 1.35) / 3.6
    brows = np.exp(-(((y - 1.58 - 0.42 * np.sin(2.6 * along)) / (0.42 - 0.2 * np.clip(along, 0, 1))) ** 2))
    cover(colours, HAIR, 0.55 * brows * ramp(-0.1, 0.15, along) * ramp(1.15, 0.8, along) * ramp(-2, -1, z))
    # Clipped short at the sides, where the scalp shows through.
    density = hair * (0.72 + 0.28 * ramp(0.5, 7, y))
    tint(colours, (0.4, 0.5, 0.58), density)
    cover(colours, HAIR, 0.97 * hair * ramp(-2.4, 2.4, fine + 4.2 * density - 1.9))

    # Lips have grooves that run up and down.
    across = places[:, 0] * (1 - 0.12 * np.abs(y + 7.2)) + 0.012 * medium
    grooves = ramp(0.2, 1, np.sin(33 * across + 2.1 * np.sin(13 * across)) + 0.25 * small)
    shade = (1 + 0.04 * (small + fine) - 0.2 * grooves) * (0.8 + 0.2 * ramp(-7.0, -7.5, y))
    cover(colours, np.asarray((0.26, 0.105, 0.088), np.float32) * shade[:, None], 0.8 * ramp(0.1, 1, lips))
    cover(colours, (0.2, 0.04, 0.04), mouth)
    # The rims of the lids are wet and pink.
    rims = ramp(1.62, 1.42, np.sqrt((x - 3.08) ** 2 + y**2 + z**2))
    cover(colours, (0.33, 0.12, 0.1), 0.8 * rims)

    oily = np.maximum(nose, 0.9 * spot((0, 3.8, 2), (3.4, 3, 4))) + 0.4 * cheeks + 0.5 * lids
    roughness = 0.53 - 0.025 * head - 0.05 * oily + 0.07 * beard + 0.46 * hair + 0.018 * (small + medium)
    return colours, roughness + (0.48 + 0.14 * grooves - roughness) * np.maximum(lips, mouth) - 0.15 * rims


def paint_eye(dice: np.random.Generator) -> np.ndarray:
    """A square round one eye's disc."""
    half = int(EYE_RADIUS * SIDE) + 4
    down, right = np.mgrid[-half:half, -half:half] + 0.5
    share = np.minimum(np.hypot(down, right) / (EYE_RADIUS * SIDE), 1) * 180 / (180 + EYE_SPREAD)
    latitude, turn = EYE_SPREAD * share / (1 - share), np.arctan2(down, right)

    def spokes(number: int, waver: float) -> np.ndarray:
        turns = turn + waver * np.sin(latitude / 3.3 + 4 * np.sin(5 * turn))
        knots = np.arange(number) * math.tau / number
        return np.asarray(np.interp(turns, knots, dice.normal(size=number), period=math.tau))

    colours = np.tile(np.asarray((0.52, 0.44, 0.41), np.float32), (2 * half, 2 * half, 1))
    tint(colours, (0.95, 0.62, 0.6), ramp(34, 75, latitude) * (0.7 + 0.5 * ramp(0.6, 1.6, spokes(130, 0.04))))
    iris = np.tile(np.asarray((0.036, 0.022, 0.012), np.float32), (2 * half, 2 * half, 1))
    cover(iris, (0.07, 0.032, 0.013), ramp(20, 13, latitude + 1.5 * spokes(30, 0.01)))
    iris *= (np.exp(0.3 * spokes(150, 0.02)) * (1 - 0.8 * ramp(19.5, 24.5, latitude)))[..., None]
    cover(colours, iris, ramp(26.5, 23, latitude))
    # The upper lid and its lashes shade the ball.
    tint(colours, (0.56, 0.48, 0.48), ramp(-8, 22, -latitude * np.sin(turn)))
    cover(colours, (0.003, 0.003, 0.003), ramp(9.5, 8, latitude))
    return colours


def pad(values: np.ndarray, covered: np.ndarray) -> Image.Image:
    """Bytes by covered texel, as an image whose islands bleed outwards."""
    pixels = np.zeros((SIDE, SIDE, values.shape[1] + 1), np.uint8)
    pixels[covered] = np.column_stack([values, np.full(len(values), 255, np.uint8)])
    sharp = Image.fromarray(pixels)
    image = Image.new(sharp.mode, sharp.size, (*(int(v) for v in np.median(values[::97], axis=0)), 255))
    soft = sharp.resize((SIDE // 8, SIDE // 8), Image.Resampling.BICUBIC).resize(sharp.size, Image.Resampling.BILINEAR)
    for layer in (soft, sharp):
        image.paste(layer, mask=layer.getchannel("A").point(lambda alpha: 255 * (alpha > 12)))
    return image.convert(sharp.mode[:-1])


def to_srgb(colours: np.ndarray) -> np.ndarray:
    linear = np.clip(colours, 0, 1)
    return np.asarray(
        255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055) + 0.5, np.uint8
    )


def jpeg(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "JPEG", quality=93, subsampling=0)
    return data.getvalue()


def make_complexion(
    points: list[Vector], faces: list[Face], between_eyes: Vector, mask_file: Callable[[str], bytes]
) -> tuple[bytes, bytes]:
    """The colour and the roughness, as JPEGs."""
    covered, places = rasterise(points, faces)
    dice = np.random.default_rng(3)

    def mask(name: str) -> np.ndarray:
        image = Image.open(io.BytesIO(mask_file(name))).convert("L").resize((SIDE, SIDE))
        return np.asarray(np.asarray(image.filter(ImageFilter.BoxBlur(1)))[covered] / np.float32(255))

    def noise(grain: int) -> np.ndarray:
        cells = Image.fromarray(dice.standard_normal((SIDE // grain, SIDE // grain), np.float32))
        return np.asarray(np.asarray(cells.resize((SIDE, SIDE), Image.Resampling.BICUBIC))[covered])

    colours, roughness = paint_skin(places - np.asarray(between_eyes, np.float32), mask, noise)
    colour = pad(to_srgb(colours), covered)
    for u, v in EYE_CENTRES.values():
        eye = Image.fromarray(to_srgb(paint_eye(dice)))
        colour.paste(eye, (round(u * SIDE) - eye.width // 2, round((1 - v) * SIDE) - eye.height // 2))
    return jpeg(colour), jpeg(pad((255 * np.minimum(roughness, 1)[:, None]).astype(np.uint8), covered).reduce(2))
