"""Tension maps, and the microstructure that `bake` and `render` make of them."""

import json
import signal
import struct
import subprocess
import time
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


def colours(path):
    return np.asarray(Image.open(path), dtype=float)


def write_strips(path, strips, turn=0):
    """Each strip is a row of quads, with its own points and island. It lists the X of its columns, and its U range."""
    lines, faces = [], []
    for xs, (first, last) in strips:
        start = len(lines) // 2 + 1
        for x, u in zip(xs, np.linspace(first, last, len(xs)), strict=True):
            for y in (0, 1):
                lines += [f"v {x * np.cos(turn):.9f} {0.02 * y} {x * np.sin(turn):.9f}", f"vt {u} {0.25 + y / 2}"]
        corners = [[start + 2 * i + k for k in (0, 2, 3, 1)] for i in range(len(xs) - 1)]
        faces += ["f " + " ".join(f"{c}/{c}" for c in quad) for quad in corners]
    Path(path).write_text("\n".join(lines + faces) + "\n")


@pytest.fixture
def patch(data):
    """Stretches by 1.25 along U, and by 0.8 along V."""
    return [data / "quirks/stretch_squash.glb", "--shape", "pull=1"]


def test_tension_maps_hold_both_ratios_and_the_axis(sinew, patch):
    sinew("bake", *patch, "--tension-maps", "t.exr", "--map-size", 32)
    sinew("bake", *patch, "--tension-maps", "t.png", "--map-size", 32, *REGION)
    major, minor, angle, coverage = np.moveaxis(read_exr("t.exr"), 2, 0)
    assert np.allclose([major / 1.25, minor / 0.8, abs(np.cos(angle)), coverage], 1, atol=1e-3)
    assert np.abs(np.asarray(Image.open("t.png")) - np.array([255 * 0.55 / 0.6, 255, 127.5])).max() < 1


def test_mirrored_islands_and_tiles_get_their_own_tension(sinew, data):
    sinew("bake", data / "quirks/mirrored_uv.glb", "--shape", "pull=1", "--tension-maps", "m.exr", "--map-size", 64)
    picture = read_exr("m.exr")
    for half, angle in ((picture[:, :32], np.pi / 4), (picture[:, 32:], 3 * np.pi / 4)):
        covered = half[half[..., 3] == 1]
        assert len(covered) > 0
        assert np.allclose(covered, [1.25, 1, angle, 1], atol=1e-3)
    sinew("bake", data / "quirks/udim_two_tiles.glb", "--shape", "pull=1", "--tension-maps", "u/<UDIM>.exr")
    assert sorted(path.name for path in Path("u").iterdir()) == ["1001.exr", "1002.exr"]
    assert np.allclose(read_exr("u/1001.exr")[..., :2], [1.25, 1], atol=1e-3)
    assert np.allclose(read_exr("u/1002.exr")[..., :3], [1, 0.8, np.pi / 2], atol=1e-3)


def test_tension_crosses_a_seam_whose_points_are_doubled_and_lets_touching_pieces_part(sinew):
    left, right = np.linspace(0, 0.04, 5), np.linspace(0.04, 0.08, 5)
    islands = [(0.05, 0.45), (0.95, 0.55)]
    write_strips("rest.obj", zip([left, right], islands, strict=True))
    write_strips("a.0001.obj", zip([left + 3 * left**2, right + 3 * right**2], islands, strict=True), turn=1)
    write_strips("a.0002.obj", zip([left, right + 0.01], islands, strict=True), turn=2)
    sinew("tension", "--rest", "rest.obj", "--anim", "a.####.obj", "-o", "t.#.exr", "--map-size", 200)
    ratios = read_exr("t.1.exr")[100, :, 0]
    assert ratios[89] == pytest.approx(ratios[189], abs=0.005)
    assert ratios[[50, 89, 150]] == pytest.approx([1.12, 1.24, 1.36], abs=0.012)
    assert np.allclose(read_exr("t.2.exr")[..., :2], 1, atol=1e-4)


@pytest.mark.parametrize("cache", ["c.pc2", "c.mdd", "c.####.obj", "c.abc"])
def test_tension_from_a_cache_is_that_of_the_bake(sinew, arm, cache):
    sinew("bake", "arm", "-o", "rest.obj")
    sinew("bake", *arm, "--frames", "1-12", "-o", cache, "--tension-maps", "baked.##.exr", "--map-size", 48)
    options = ["--rest", cache if cache == "c.abc" else "rest.obj", "--anim", cache, "--map-size", 48]
    sinew("tension", *options, "-o", "t/t.##.exr", "--frames", "11-12", "--threads", 1, "--report", "r.json")
    assert sorted(path.name for path in Path("t").iterdir()) == ["t.11.exr", "t.12.exr"]
    assert json.loads(Path("r.json").read_text())["maps_written"] == 2
    baked = read_exr("baked.12.exr")[..., :2]
    assert np.abs(baked - 1).max() > 0.02
    assert np.allclose(read_exr("t/t.12.exr")[..., :2], baked, atol=2e-3)


OBJ_FORMS = {
    "decimal commas": lambda text: text.replace(".", ","),
    "continued lines": lambda text: text.replace(" ", " \\\n"),
    "continued on Windows": lambda text: text.replace(" ", " \\\n").replace("\n", "\r\n"),
    "a closing null": lambda text: text + "\0",
}


@pytest.mark.parametrize("form", OBJ_FORMS)
def test_tension_is_the_same_from_any_form_of_obj(sinew, form):
    rest, pose = Path("rest #2.obj"), Path("posé #2.obj")
    for path, ratio in ((rest, 1), (pose, 1.25)):
        write_strips(path, [(np.linspace(0, 0.02 * ratio, 4), (0, 1))])
        path.write_text(OBJ_FORMS[form](path.read_text()))
    assert not sinew("tension", "--rest", rest, "--anim", pose, "--map-size", 8, "-o", "t.exr").stderr
    assert np.allclose(read_exr("t.exr")[3:5, :, :2], [1.25, 1], atol=1e-4)


def test_a_nan_from_windows_is_not_read_as_minus_one(sinew):
    write_strips("good.obj", [([0, 0.01], (0, 1))])
    Path("bad.obj").write_text(Path("good.obj").read_text().replace("0.000000000\n", "-1.#IND00\n", 1))
    for rest, pose in (("good.obj", "bad.obj"), ("bad.obj", "good.obj")):
        assert (
            "bad.obj: holds 1.#IND"
            in sinew("tension", "--rest", rest, "--anim", pose, "-o", "t.exr", fails=True).stderr
        )


@pytest.mark.parametrize(("frame", "tile"), [("####", "<UDIM>"), ("%04d", "<udim>"), ("$F4", "<UDIM>")])
def test_sequences_take_other_programs_marks_and_any_folder_name(sinew, frame, tile):
    folder = Path("l'été #2 $x")
    folder.mkdir()
    for name, ratio in (("rest", 1), ("a b.0009", 1.1), ("a b.0010", 1.2)):
        write_strips(folder / f"{name}.obj", [([0, 0.01 * ratio], (0, 1))])
    maps = folder / f"t.{tile}.{frame}.exr"
    sinew("tension", "--rest", folder / "rest.obj", "--anim", folder / f"a b.{frame}.obj", "--map-size", 8, "-o", maps)
    sinew("micro", "--tension", maps, "--texel-size", 10, "-o", folder / f"m.{tile}.{frame}.png")
    assert np.isclose(read_exr(folder / "t.1001.0010.exr")[4, 4, 0], 1.2, atol=1e-4)
    assert sorted(path.name for path in folder.glob("m.*")) == ["m.1001.0009.png", "m.1001.0010.png"]


def test_a_cache_that_does_not_fit_is_named(sinew):
    write_strips("rest.obj", [([0, 0.01], (0, 1))])
    for name, points in (("few.pc2", np.zeros((3, 3))), ("cm.pc2", [[0, 0, 0], [0, 2, 0], [1, 0, 0], [1, 2, 0]])):
        header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(points), 1, 1, 1)
        Path(name).write_bytes(header + np.array(points, "<f4").tobytes())
    options = ["tension", "--rest", "rest.obj", "-o", "t.exr", "--map-size", 8, "--anim"]
    assert "3 points" in sinew(*options, "few.pc2", fails=True).stderr
    assert "frames 1 to 1" in sinew(*options, "cm.pc2", "--frames", "2-3", fails=True).stderr
    assert "100 times" in sinew(*options, "cm.pc2").stderr


def test_the_mesh_is_chosen_where_uvs_overlap(sinew, data):
    head = ["bake", data / "head/ict_head.glb", "--shape", "jawOpen=1", "--map-size", 96, "--tension-maps"]
    assert "eye_left" in sinew(*head, "usual.<UDIM>.exr").stderr
    sinew(*head, "skin.<UDIM>.exr", "--map-mesh", "skin")
    sinew(*head, "eye.exr", "--map-mesh", "eye_l*")
    assert np.array_equal(read_exr("usual.1001.exr")[:, :80], read_exr("skin.1001.exr")[:, :80])
    assert np.array_equal(read_exr("usual_eye_left.1001.exr"), read_exr("eye.exr"))
    assert read_exr("skin.1001.exr")[..., 0].max() > 1.2
    assert np.allclose(read_exr("eye.exr")[..., :2], 1, atol=1e-3)
    assert "eye_left" in sinew(*head, "none.exr", "--map-mesh", "eye_lift", fails=True).stderr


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
    sinew("render", "--no-burn-in", *options, "--size", "320x320", "-o", "dynamic.png")
    sinew("render", "--no-burn-in", *options, "--size", "320x320", "-o", "static.png", "--set", "micro.strength=0")
    along, across = roughness(grey("dynamic.png")) / roughness(grey("static.png"))
    print(f"contrast against static: {along:.2f} along the pull, {across:.2f} across it")
    assert least < along < most
    assert abs(across - 1) < abs(along - 1)


def test_the_live_heights_are_the_baked_ones(sinew, patch):
    """The picture is 4 mm of posed skin, so it sees less than that along the stretch, and more across it."""
    view = ["--map-region", "0.43,0.43,0.47,0.47", "--view", "height", "--size", "500x500"]
    sinew("render", "--no-burn-in", *patch, *view, "-o", "live.png")
    maps = ["--map-region", "0.434,0.425,0.466,0.475", "--map-size", 500]
    sinew("bake", *patch, *maps, "--micro-maps", "dynamic.exr")
    sinew("bake", *patch, *maps, "--micro-maps", "static.exr", "--set", "micro.strength=0")
    live, dynamic, static = (grey("live.png") / 255 - 0.5) * 128, read_exr("dynamic.exr"), read_exr("static.exr")
    error, effect = (live - dynamic).std() / dynamic.std(), (static - dynamic).std() / dynamic.std()
    print(f"live against baked: {100 * error:.1f}% RMS; the filter's own effect is {100 * effect:.1f}%")
    assert error < 0.04
    assert error < effect / 3


def test_the_compute_shader_bakes_the_same_maps(sinew, data):
    head = [data / "head/ict_head.glb", "--shape", "mouthSmile_L=1", "--map-mesh", "skin", "--map-size", 600]
    options = ["bake", *head, "--map-region", "0.62,0.38,0.635,0.395", "--map-depth", "float", "--map-quality", "fine"]
    sinew(*options, "--micro-maps", "cpu.exr")
    sinew(*options, "--micro-maps", "gpu.exr", "--gpu")
    sinew(*options, "--micro-maps", "static.exr", "--set", "micro.strength=0")
    cpu = read_exr("cpu.exr")
    error, effect = ((read_exr(name) - cpu).std() / cpu.std() for name in ("gpu.exr", "static.exr"))
    print(f"compute shader against CPU: {100 * error:.3f}% RMS; the filter's own effect is {100 * effect:.1f}%")
    assert error < 0.002
    assert effect > 0.03


def test_a_coarse_map_gets_a_warning_but_its_roughness_keeps_the_effect(sinew, patch):
    assert "too coarse" in sinew("bake", *patch, "--micro-maps", "m.exr", "--map-size", 64).stderr
    assert not sinew("bake", *patch, "--roughness-maps", "pulled.exr", "--map-size", 64).stderr
    sinew("bake", patch[0], "--roughness-maps", "rest.exr", "--map-size", 64)
    (_, anisotropy, turns), rest = read_exr("pulled.exr")[32, 32], read_exr("rest.exr")[32, 32]
    assert anisotropy > rest[1] + 0.2
    assert turns == pytest.approx(0.25, abs=0.02)  # rougher along V


def test_an_interrupted_bake_keeps_whole_frames_and_resumes(sinew, program, arm):
    command = ["bake", *arm, "--frames", "1-10", "--tension-maps", "out/t.##.exr", "--map-size", 700]
    # A shell's background job inherits an ignored SIGINT.
    interruptible = ["env", "--default-signal=INT", program, *map(str, command)]
    with subprocess.Popen(interruptible, stderr=subprocess.PIPE, text=True) as process:
        while not Path("out/t.02.exr").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        assert "carry on" in process.communicate()[1]
    finished = {path: path.stat().st_mtime_ns for path in Path("out").iterdir()}
    assert 2 <= len(finished) < 10
    assert all(read_exr(path).shape == (700, 700, 4) for path in finished)
    sinew(*command)
    assert len(list(Path("out").iterdir())) == 10
    assert all(path.stat().st_mtime_ns == written for path, written in finished.items())


def test_each_view_draws_its_own_colours(sinew, arm):
    def channels(view, frame):
        sinew(
            "render",
            "--no-burn-in",
            *arm,
            "--view",
            view,
            "--frames",
            frame,
            "--size",
            "320x240",
            "-o",
            f"{view}.##.png",
        )
        return np.moveaxis(colours(f"{view}.{frame}.png"), 2, 0)

    red, green, blue = channels("shaded", 36)
    assert ((red > green + 10) & (green > blue)).mean() > 0.01
    red, green, blue = channels("muscles", 36)
    assert (red > 1.8 * green).mean() > 0.003
    red, green, blue = channels("tension", 36)
    assert (red > blue + 40).any()
    assert (blue > red + 40).any()


def test_the_split_view_shows_none_static_and_dynamic(sinew, patch):
    sinew(
        "render", "--no-burn-in", *patch, *REGION, "--microstructure", "split", "--size", "600x200", "-o", "split.png"
    )
    none, static, dynamic = (roughness(part[:, 4:-4]) for part in np.split(grey("split.png"), 3, axis=1))
    assert (none < static / 4).all()
    assert dynamic[0] < 0.8 * static[0]
    for index, name in enumerate(("none", "static", "dynamic")):
        sinew(
            "render", "--no-burn-in", *patch, *REGION, "--microstructure", name, "--size", "200x200", "-o", "alone.png"
        )
        assert np.abs(np.split(grey("split.png"), 3, axis=1)[index] - grey("alone.png"))[:, 4:-4].mean() < 0.2


def test_the_skin_wears_its_own_texture_or_the_one_given_and_the_light_moves(sinew):
    write_strips("strip.obj", [([0, 0.02], (0, 1))])
    Path("strip.obj").write_text("mtllib strip.mtl\nusemtl skin\n" + Path("strip.obj").read_text())
    Path("strip.mtl").write_text("newmtl skin\nmap_Kd own.png\n")
    Image.fromarray(np.repeat(np.uint8([[[20, 200, 20]], [[200, 20, 20]]]), 8, axis=0)).save("own.png")
    Image.new("RGB", (4, 4), (20, 20, 200)).save("given.1001.png")
    options = ["render", "--no-burn-in", "strip.obj", "--map-region", "0.3,0.3,0.7,0.7", "--size", "64x64"]
    sinew(*options, "-o", "a.png")
    sinew(*options, "-o", "b.png", "--colour-texture", "given.<UDIM>.png")
    sinew(*options, "-o", "c.png", "--light", "170,0")
    assert [colours("a.png")[row].mean(axis=0).argmax() for row in (2, 61)] == [1, 0]
    assert colours("b.png").mean(axis=(0, 1)).argmax() == 2
    assert grey("c.png").mean() < 0.8 * grey("a.png").mean()
    assert "too coarse" in sinew(*options, "-o", "e.png", "--micro-height", "own.png").stderr
    assert "lost.png" in sinew(*options, "-o", "d.png", "--colour-texture", "lost.png", fails=True).stderr
