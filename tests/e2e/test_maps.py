from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from readers import read_exr

REGION = ["--map-region", "0.45,0.45,0.4756,0.4756"]  # 2.56 mm of the patch


def roughness(picture):
    """The RMS difference between neighbours, along U and along V."""
    return np.array([np.diff(picture, axis=axis).std() for axis in (1, 0)])


def grey(path):
    return np.asarray(Image.open(path).convert("L"), dtype=float)


@pytest.fixture
def patch(data):
    """Stretches by 1.25 along U, and by 0.8 along V."""
    return [data / "quirks/stretch_squash.glb", "--shape", "pull=1"]


def test_tension_maps_hold_both_ratios_and_the_axis(sinew, patch):
    sinew("bake", *patch, "--tension-maps", "t.exr", "--map-size", 32, *REGION)
    sinew("bake", *patch, "--tension-maps", "t.png", "--map-size", 32, *REGION)
    major, minor, angle, coverage = np.moveaxis(read_exr("t.exr"), 2, 0)
    assert np.allclose([major / 1.25, minor / 0.8, abs(np.cos(angle)), coverage], 1, atol=1e-3)
    assert np.abs(np.asarray(Image.open("t.png")) - np.array([255 * 0.55 / 0.6, 255, 127.5])).max() < 1


def test_mirrored_islands_and_tiles_get_their_own_tension(sinew, data):
    sinew("bake", data / "quirks/mirrored_uv.glb", "--shape", "pull=1", "--tension-maps", "m.exr", "--map-size", 64)
    picture = read_exr("m.exr")
    for half, angle in ((picture[:, :24], np.pi / 4), (picture[:, 40:], 3 * np.pi / 4)):
        covered = half[half[..., 3] == 1]
        assert len(covered) > 0
        assert np.allclose(covered, [1.25, 1, angle, 1], atol=2e-3)
    sinew("bake", data / "quirks/udim_two_tiles.glb", "--shape", "pull=1", "--tension-maps", "u/<UDIM>.exr")
    assert sorted(path.name for path in Path("u").iterdir()) == ["1001.exr", "1002.exr"]
    assert np.allclose(read_exr("u/1002.exr")[:, 256:, :2], [1, 0.8], atol=1e-3)


# The middles of two tiles, which stretch and shorten along U alone. Each window is 2.56 mm of skin.
TILES = [("0.5,0.5,0.5256,0.5256", 0, 0.8), ("1.5,0.5,1.5256,0.5256", 1.1, 2)]


@pytest.mark.parametrize(("region", "least", "most"), TILES)
def test_exported_skin_is_smoother_along_a_stretch_and_rougher_along_a_compression(sinew, data, region, least, most):
    options = [data / "quirks/udim_two_tiles.glb", "--map-size", 256, "--map-region", region]
    assert not sinew("bake", *options, "--shape", "pull=1", "--micro-maps", "pulled.exr").stderr
    sinew("bake", *options, "--shape", "pull=1", "--micro-maps", "pulled.png")
    sinew("bake", *options, "--micro-maps", "rest.exr")
    along, across = roughness(read_exr("pulled.exr")) / roughness(read_exr("rest.exr"))
    print(f"slopes against rest: {along:.2f} along the pull, {across:.2f} across it")
    assert least < along < most
    assert abs(across - 1) < abs(along - 1)
    microns = (np.asarray(Image.open("pulled.png")) / 65535 - 0.5) * 256
    assert np.allclose(microns, read_exr("pulled.exr"), atol=0.05)


@pytest.mark.parametrize(("region", "least", "most"), TILES)
def test_the_live_shader_does_the_same(sinew, data, region, least, most):
    """Against the same pulled patch with the filter off, so that the change of scale does not count."""
    options = [data / "quirks/udim_two_tiles.glb", "--shape", "pull=1", "--view", "micro", "--map-region", region]
    sinew("render", *options, "--size", "320x320", "-o", "dynamic.png")
    sinew("render", *options, "--size", "320x320", "-o", "static.png", "--set", "micro.strength=0")
    along, across = roughness(grey("dynamic.png")) / roughness(grey("static.png"))
    print(f"contrast against static: {along:.2f} along the pull, {across:.2f} across it")
    assert least < along < most
    assert abs(across - 1) < abs(along - 1)


def test_a_coarse_map_gets_a_warning(sinew, arm):
    assert "too coarse" in sinew("bake", *arm, "--frames", 1, "--micro-maps", "m.exr", "--map-size", 64).stderr


def test_each_view_draws_its_own_colours(sinew, arm):
    def colours(view, frame):
        sinew("render", *arm, "--view", view, "--frames", frame, "--size", "320x240", "-o", f"{view}.##.png")
        return np.moveaxis(np.asarray(Image.open(f"{view}.{frame}.png"), dtype=float), 2, 0)

    red, green, blue = colours("shaded", 36)
    assert ((red > green + 10) & (green > blue)).mean() > 0.01
    red, green, blue = colours("muscles", 36)
    assert (red > 1.8 * green).mean() > 0.003
    red, green, blue = colours("tension", 36)
    assert (red > blue + 40).any()
    assert (blue > red + 40).any()
