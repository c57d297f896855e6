"""`sinew micro`, on images that other libraries write."""

import json
import struct
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from PIL import Image
from readers import read_exr

RANDOM = np.random.default_rng(1)
WORDS = RANDOM.integers(0, 65536, (48, 64), dtype=np.uint16)
BYTES = (WORDS >> 8).astype(np.uint8)
COLOURS = np.dstack([BYTES, 255 - BYTES, BYTES // 2])


def write_exr(path, pixels, name="Y"):
    with OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, {name: np.ascontiguousarray(pixels)}) as image:
        image.write(str(path))


def write_tension(path, major, minor=1, angle=0, size=4):
    write_exr(path, np.full((size, size, 3), [major, minor, angle], np.float32), "RGB")


def write_tiled_tiff(path):
    """Big-endian, with a plane for each colour, in tiles of 32 that overhang the image."""
    planes = np.pad([WORDS, WORDS // 2, WORDS // 3], ((0, 0), (0, 16), (0, 0))).astype(">u2")
    tiles = b"".join(plane[y : y + 32, x : x + 32].tobytes() for plane in planes for y in (0, 32) for x in (0, 32))
    lists = 8 + len(tiles)
    tags = {256: 64, 257: 48, 258: 16, 259: 1, 262: 2, 277: 3, 284: 2, 322: 32, 323: 32, 324: lists, 325: lists + 48}
    entries = b"".join(struct.pack(">HHII", tag, 4, 12 if tag > 323 else 1, value) for tag, value in tags.items())
    places = struct.pack(">24I", *range(8, lists, 2048), *[2048] * 12)
    Path(path).write_bytes(
        struct.pack(">2sHI", b"MM", 42, lists + 96) + tiles + places + struct.pack(">H", 11) + entries + bytes(4)
    )


def ripple(angle=0, wavelength=100, texel=5, size=160):
    """Its crests lie across `angle`, which runs from +U towards +V."""
    rows, columns = np.mgrid[:size, :size]
    return np.sin(2 * np.pi * texel / wavelength * (columns * np.cos(angle) - rows * np.sin(angle))).astype(np.float32)


def gain(before, after, part=np.s_[40:-40, 40:-40]):
    return (before[part] * after[part]).sum() / (before[part] ** 2).sum()


def published_gain(r, wavelength):
    alpha = min(1, 15.4 * r - 13.8, 3.09 * (r - 1))
    sigma = 38.2 * r - 26.5 if r >= 1 else 70.5 * r - 46.9
    return 1 - alpha + alpha * np.exp(-2 * (np.pi * sigma / wavelength) ** 2)


@pytest.fixture
def micro(sinew):
    def run(*options, height="h.exr", tension="t.exr", texel=5, out="m.exr", **checks):
        inputs = ["--tension", tension, "--texel-size", texel, *(["--height", height] if height else [])]
        return sinew("micro", *inputs, "-o", out, *options, **checks)

    return run


FORMATS = {
    "grey8.png": (Image.fromarray(BYTES).save, BYTES / 255),
    "grey16.PNG": (Image.fromarray(WORDS).save, WORDS / 65535),
    "colour.png": (Image.fromarray(COLOURS).convert("RGBA").save, BYTES / 255),
    "palette.png": (Image.fromarray(BYTES).convert("P").save, BYTES / 255),
    "colour.tif": (Image.fromarray(COLOURS).save, BYTES / 255),
    "lzw.tiff": (lambda path: Image.fromarray(WORDS).save(path, compression="tiff_lzw"), WORDS / 65535),
    "float.tif": (Image.fromarray(WORDS / np.float32(7) - 90).save, WORDS / np.float32(7) - 90),
    "tiles.tx": (write_tiled_tiff, WORDS / 65535),
    "float.exr": (lambda path: write_exr(path, WORDS / np.float32(3), "Z"), WORDS / np.float32(3)),
    "half.exr": (lambda path: write_exr(path, COLOURS / np.float16(9), "RGB"), BYTES / np.float16(9)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_rest_returns_the_input_exactly(micro, name):
    write, heights = FORMATS[name]
    write(name)
    Image.fromarray(RANDOM.integers(127, 129, (9, 9, 3), dtype=np.uint8)).save("t.png")
    assert not micro(height=name, tension="t.png").stderr
    assert np.array_equal(read_exr("m.exr"), heights.astype(np.float32))


@pytest.mark.parametrize("names", ["C.r C.g C.b C.a", "a.red a.green a.blue a.alpha", "a.R a.G a.B a.A"])
def test_channels_are_found_by_any_usual_name(micro, names):
    def write(path, channels):
        with OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, channels) as image:
            image.write(path)

    write_exr("h.exr", ripple())
    write_tension("t.exr", 1.25, 0.9, 0.5)
    micro(out="plain.exr")
    channels = names.split()
    write("t.exr", {c: np.full((4, 4), v, np.float32) for c, v in zip(channels, (1.25, 0.9, 0.5, 1), strict=True)})
    write("h.exr", {channels[0][:2] + "height": ripple(), channels[3]: np.ones_like(ripple())})
    micro()
    assert np.array_equal(read_exr("m.exr"), read_exr("plain.exr"))


@pytest.mark.parametrize("compression", ["none", "zip", "piz"])
def test_sixteen_bits_survive_each_compression(micro, data, compression):
    write_tension("t.exr", 1)
    ramp = data / "quirks/ramp16.png"
    for out in ("m.png", "m.exr"):
        micro("--compression", compression, height=ramp, out=out)
    assert np.array_equal(np.asarray(Image.open("m.png")), np.asarray(Image.open(ramp)))
    assert np.allclose(read_exr("m.exr")[0] * 65535, np.arange(32640, 32896), atol=0.01)
    with OpenEXR.File("m.exr") as image:
        assert image.header()["compression"].name == compression.upper().replace("NONE", "NO") + "_COMPRESSION"


@pytest.mark.parametrize("ratio", [0.8, 0.9, 1.15, 1.3])
@pytest.mark.parametrize("degrees", [0, 30, 90, 135])
def test_gratings_get_the_formulas_gain_from_both_kinds_of_tension_map(micro, ratio, degrees):
    angle = np.radians(degrees)
    write_exr("h.exr", ripple(angle))
    write_tension("t.exr", *((ratio, 1, angle) if ratio > 1 else (1, ratio, angle + np.pi / 2)), size=300)
    pixel = np.rint(255 * np.array([(ratio - 0.7) / 0.6, (np.cos(angle) + 1) / 2, (np.sin(angle) + 1) / 2]))
    Image.fromarray(np.full((3, 5, 3), pixel, np.uint8)).save("t.png")
    for tension in ("t.exr", "t.png"):
        micro(tension=tension)
        assert gain(ripple(angle), read_exr("m.exr")) == pytest.approx(published_gain(ratio, 100), rel=0.02)


def test_tension_and_mask_act_where_they_are_painted_through_every_band(micro):
    heights = ripple(size=1120)
    write_exr("h.exr", heights)
    tension = np.ones((16, 16, 3), np.float32) * np.float32([1, 1, 0])
    tension[:12, :, 0] = 1.3
    write_exr("t.exr", tension, "RGB")
    Image.fromarray(np.repeat(np.uint8([[255, 85]]), 20, axis=1)).save("mask.png")
    micro("--mask", "mask.png")
    result = read_exr("m.exr")
    assert gain(heights, result, np.s_[:760, 40:480]) == pytest.approx(published_gain(1.3, 100), rel=0.02)
    assert gain(heights, result, np.s_[:760, 640:1080]) == pytest.approx(published_gain(1.1, 100), rel=0.02)
    assert np.ptp(result[:760], axis=0).max() < 1e-5
    assert np.array_equal(result[920:], heights[920:])


def test_strength_and_curves_change_the_gain(micro):
    write_exr("h.exr", ripple())
    write_tension("t.exr", 1.1)
    micro("--strength", 2)
    assert gain(ripple(), read_exr("m.exr")) == pytest.approx(published_gain(1.2, 100), rel=0.02)
    Path("c.json").write_text(json.dumps({"alpha": [[1, 0], [1.2, 1]], "sigma_microns": [[1, 30]]}))
    micro("--curves", "c.json")
    assert gain(ripple(), read_exr("m.exr")) == pytest.approx(0.5 + 0.5 * np.exp(-2 * (0.3 * np.pi) ** 2), rel=0.02)


def test_kernels_follow_the_true_size_of_a_texel(sinew):
    """Texels are 5 microns along U on one island, and 10 on the other, which is mirrored."""
    corners = [(0, 0), (0.8, 0), (0.8, 1.6), (0, 1.6), (2, 0), (3.6, 0), (3.6, 1.6), (2, 1.6)]
    uvs = [(0, 0), (0.5, 0), (0.5, 1), (0, 1), (1, 0), (0.5, 0), (0.5, 1), (1, 1)]
    lines = [f"v {x / 1e3} {y / 1e3} 0\nvt {u} {v}" for (x, y), (u, v) in zip(corners, uvs, strict=True)]
    Path("rest.obj").write_text("\n".join([*lines, "f 1/1 2/2 3/3 4/4", "f 5/5 6/6 7/7 8/8", ""]))
    heights = ripple(size=320)
    write_exr("h.exr", heights)
    write_tension("t.exr", 1.3)
    sinew("micro", "--height", "h.exr", "--tension", "t.exr", "--rest", "rest.obj", "-o", "m.exr")
    for columns, wavelength in ((np.s_[40:120], 100), (np.s_[200:280], 200)):
        found = gain(heights, read_exr("m.exr"), np.s_[:, columns])
        assert found == pytest.approx(published_gain(1.3, wavelength), rel=0.02)


def test_a_tile_repeats_at_its_physical_size_without_a_seam(micro):
    write_exr("h.exr", ripple(texel=2.5, size=400))  # 1 mm wide
    write_tension("t.exr", 1.3)
    micro("--tile-size", 1, "--map-size", 600)
    columns = np.sin(2 * np.pi * (np.arange(600) + 0.25) / 20)
    assert np.allclose(read_exr("m.exr"), published_gain(1.3, 100) * columns, atol=0.01)


def test_the_generated_map_never_repeats(micro):
    write_tension("t.exr", 1)
    micro("--map-size", 1536, height=None, texel=40)
    heights = read_exr("m.exr") - read_exr("m.exr").mean()
    likeness = np.fft.irfft2(np.abs(np.fft.rfft2(heights)) ** 2) / (heights**2).sum()
    assert likeness[25:-25].max() < 0.1
    assert likeness[:, 25:-25].max() < 0.1


def test_normals_and_roughness_follow_the_slopes_on_the_deformed_skin(micro):
    angle = np.radians(30)
    write_exr("h.exr", 4 * ripple(angle, wavelength=200, size=640))
    write_tension("t.exr", 1.2, 1, angle)
    micro("--normal-maps", "n.exr", "--roughness-maps", "r.exr", "--base-roughness", 0.2)
    heights, normals = read_exr("m.exr"), 2 * read_exr("n.exr") - 1
    down, across = np.gradient(heights, 5 * 1.2)
    slopes = -normals[..., :2] / normals[..., 2:]
    assert np.allclose(slopes[40:-40, 40:-40], np.dstack([across, -down])[40:-40, 40:-40], atol=2e-3)
    roughness, anisotropy, turns = read_exr("r.exr")[2:-2, 2:-2].mean(axis=(0, 1))
    variance = (4 * published_gain(1.2, 200) * 2 * np.pi / 240) ** 2 / 2
    assert roughness**2 / np.sqrt(1 - 0.9 * anisotropy) == pytest.approx(np.sqrt(0.2**4 + 2 * variance), rel=0.02)
    assert 360 * turns == pytest.approx(30, abs=0.5)


def test_sequences_and_tiles_resume_unless_their_inputs_change(micro):
    for tile in (1001, 1012):
        write_exr(f"h_{tile}.exr", tile * ripple())
        for frame in (9, 10, 11):
            write_tension(f"t.{tile}.{frame:04}.exr", 1 + frame / 100)

    def counts(*options):
        patterns = {"height": "h_<UDIM>.exr", "tension": "t.<UDIM>.####.exr", "out": "out/m.<UDIM>.####.exr"}
        micro(*options, "--report", "r.json", **patterns)
        report = json.loads(Path("r.json").read_text())
        return report["maps_written"], report["maps_kept"]

    assert counts("--frames", "9-10") == (4, 0)
    assert counts() == (2, 4)
    assert gain(ripple(), read_exr("out/m.1012.0011.exr")) == pytest.approx(1012 * published_gain(1.11, 100), rel=0.01)
    write_tension("t.1001.0010.exr", 1.3)
    cut = Path("out/m.1012.0009.exr")
    cut.write_bytes(cut.read_bytes()[:-20])
    assert counts() == (2, 4)
    assert counts("--strength", 2) == (6, 0)
    assert counts("--strength", 2, "--force") == (6, 0)


def test_coarse_texels_and_clipped_heights_get_warnings(micro):
    write_exr("h.exr", ripple())
    write_tension("t.exr", 1.2)
    assert "too coarse" in micro(texel=300).stderr
    assert "clipped" in micro(out="m.png").stderr


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({"height": "lost.png"}, [], "lost.png"),
        ({"height": "text.png"}, [], "text.png"),
        ({"height": "cut.png"}, [], "cut.png"),
        ({"height": "cut.exr"}, [], "cut.exr"),
        ({"height": "cut.tif"}, [], "cut.tif"),
        ({"height": "nan.exr"}, [], "column 1, row 0"),
        ({"tension": "h.exr"}, [], "grey"),
        ({"tension": "t.####.exr"}, [], "t.####.exr"),
        ({"texel": 0}, [], "--texel-size"),
        ({"out": "h.exr"}, [], "also an input"),
        ({"out": "m.jpg"}, [], ".exr or .png"),
        ({}, ["--normal-maps", "m.exr"], "two outputs"),
        ({}, ["--frames", "1-2"], "####"),
        ({}, ["--curves", "c.json"], "c.json:1"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(micro, changes, options, words):
    write_exr("h.exr", ripple(1))
    write_exr("nan.exr", np.float32([[0, np.nan]]))
    write_tension("t.exr", 1.2)
    Path("text.png").write_text("no picture")
    Path("c.json").write_text('{"alpha": [[1, 0.5]], "sigma_microns": [[1, 10]]}')
    for suffix in ("png", "tif"):
        Image.fromarray(WORDS).save(f"h.{suffix}")
    for suffix in ("png", "tif", "exr"):
        Path(f"cut.{suffix}").write_bytes(Path(f"h.{suffix}").read_bytes()[:3000])
    before = sorted(Path().iterdir())
    assert words in micro(*options, **changes, fails=True).stderr
    assert sorted(Path().iterdir()) == before
