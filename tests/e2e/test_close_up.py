"""Wrinkles, sheen, materials, and the layers of a close-up."""

import io
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from gltf_files import Gltf
from PIL import Image
from readers import read_exr, read_pc2
from test_micro import gain, ripple, write_exr, write_tension

SIDE = 0.1  # of a sheet, in metres


def write_sheet(path, cells=10, material=None, images=()):
    """A square that faces +Z. Its shape `squeeze` takes a fifth off its height."""
    v, u = (axis.ravel() for axis in np.mgrid[: cells + 1, : cells + 1] / cells)
    points = SIDE * np.column_stack([u, v, 0 * u])
    firsts = np.flatnonzero((u < 1) & (v < 1))[:, None]
    triangles = firsts + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])
    file = Gltf(scene=0, scenes=[{"nodes": [0]}], nodes=[{"name": "sheet", "mesh": 0}])
    primitive = file.primitive(points, triangles, TEXCOORD_0=np.column_stack([u, 1 - v]))
    primitive["targets"] = [{"POSITION": file.accessor(points * [0, -0.2, 0])}]
    for pixels in images:
        Image.fromarray(np.uint8(pixels)).save(png := io.BytesIO(), "PNG")
        file.add("textures", source=file.add("images", bufferView=file.view(png.getvalue()), mimeType="image/png"))
    if material:
        primitive["material"] = file.add("materials", **material)
    file.add("meshes", primitives=[primitive], extras={"targetNames": ["squeeze"]})
    file.write(path)


@pytest.fixture
def detail(sinew):
    def bake(*options, squeeze=1, size=200):
        sinew(
            "bake", "sheet.glb", "--shape", f"squeeze={squeeze}", "--detail-maps", "d.exr", "--map-size", size, *options
        )
        return read_exr("d.exr").astype(float)

    return bake


@pytest.fixture
def picture(sinew):
    def render(*options, size="200x200"):
        sinew("render", *options, "--no-burn-in", "--size", size, "-o", "picture.png")
        return np.asarray(Image.open("picture.png").convert("RGB"), float)

    return render


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def test_detail_maps_hold_wrinkles_that_obey_their_dials_and_their_paint(detail):
    write_sheet("sheet.glb")
    heights = detail()
    assert np.ptp(heights) > 0.5
    assert np.diff(heights, axis=0).std() > 4 * np.diff(heights, axis=1).std()
    assert not detail(squeeze=0).any()
    assert not detail("--set", "wrinkles.strength=0").any()
    assert np.abs(detail("--map", "wrinkles=0.5") - heights / 2).max() < 0.01
    assert np.ptp(detail("--set", "wrinkles.age=80")) > 1.3 * np.ptp(heights)
    # Shallow lines are narrower, so those that stay are compared with lines that are as deep.
    assert correlation(detail("--set", "wrinkles.age=80", squeeze=0), detail(squeeze=0.63)) > 0.99


def test_a_dense_mesh_carries_wrinkles_and_its_maps_hold_the_rest(sinew, detail):
    write_sheet("sheet.glb", cells=12)
    whole = detail("-o", "cage.pc2", size=192)
    assert not read_pc2("cage.pc2")[1][..., 2].any()
    rest = detail("--set", "surface.subdivision=3", "-o", "dense.pc2", size=192)
    points = read_pc2("dense.pc2")[1].reshape(-1, 3)
    points = points[(np.abs(points[:, :2] / [SIDE, 0.8 * SIDE] - 0.5) < 0.4).all(axis=1)]
    rows, columns = np.rint([192 * (1 - points[:, 1] / (0.8 * SIDE)), 192 * points[:, 0] / SIDE]).astype(int)
    at_points = lambda heights: sum(heights[rows - i, columns - j] for i in (0, 1) for j in (0, 1)) / 4  # noqa: E731
    assert 1e3 * points[:, 2].std() > 0.5 * whole.std()
    assert (1e3 * points[:, 2] + at_points(rest) - at_points(whole)).std() < 0.15 * whole.std()


def test_the_viewport_shades_the_wrinkles_that_are_baked(detail, picture):
    write_sheet("sheet.glb")
    heights = detail("--map-region", "0.3,0.25,0.7,0.75")
    write_exr("baked.exr", np.float32(detail(size=512)))

    def relief(*options):
        """Lit from above less lit from below, which leaves the slopes."""
        view = ["sheet.glb", "--shape", "squeeze=1", "--map-region", "0.3,0.3,0.7,0.7", "--microstructure", "none"]
        return (picture(*view, *options, "--light", "0,80") - picture(*view, *options, "--light", "0,-80"))[..., 1]

    assert correlation(relief(), np.gradient(heights, axis=0)) > 0.85
    assert (
        correlation(relief("--set", "wrinkles.strength=0", "--displacement", "baked.exr"), np.gradient(heights, axis=0))
        > 0.85
    )


def test_the_look_follows_its_keys_in_maps_and_in_pictures(sinew, picture):
    write_sheet("sheet.glb")
    squeezed = ["sheet.glb", "--shape", "squeeze=1", "--set", "face.length=0.2"]

    def maps(name, wrinkles, micro):
        settings = ["--set", f"wrinkles.strength={wrinkles}", "--set", f"micro.strength={micro}"]
        outputs = ["--detail-maps", f"{name}_d.#.exr", "--roughness-maps", f"{name}_r.#.png", "--map-size", "64"]
        sinew("bake", *squeezed, *settings, *outputs, "--frames", "1-3")
        return [
            Path(f"{name}_{kind}.{frame}.{end}").read_bytes()
            for frame in (1, 3)
            for kind, end in (("d", "exr"), ("r", "png"))
        ]

    def drawn(frame, wrinkles):
        view = ["--map-region", "0.3,0.3,0.7,0.7", "--frames", frame, "--set", f"wrinkles.strength={wrinkles}"]
        return picture(*squeezed, *view)

    keyed, off, on = maps("keyed", "1:0 3:1", "1:0 3:1"), maps("off", 0, 0), maps("on", 1, 1)
    assert keyed == off[:2] + on[2:]
    assert all(a != b for a, b in zip(off, on, strict=True))
    assert np.array_equal(drawn(3, "1:0 3:1"), drawn(3, 1))
    assert not np.array_equal(drawn(1, "1:0 3:1"), drawn(1, 1))


def test_a_users_maps_are_blended_by_tension_and_add_up(detail):
    write_sheet("sheet.glb")
    for name, height in (("own", 1), ("compressed", 2), ("stretched", 4)):
        write_exr(f"{name}.exr", np.full((4, 4), height, np.float32))
    maps = [
        "--displacement",
        "own.exr",
        "--compressed-wrinkles",
        "compressed.exr",
        "--stretched-wrinkles",
        "stretched.exr",
    ]
    for squeeze, expected in ((0, 1), (0.5, 2), (1, 3), (-1, 5)):
        assert np.abs(detail(*maps, squeeze=squeeze, size=16) - expected).max() < 0.01
    assert np.abs(detail("--displacement", "own.exr") - detail() - 1).max() < 0.01


def test_a_materials_normals_roughness_and_alpha_show(picture):
    def halves(upper, lower):
        return np.repeat([[upper], [lower]], 16, axis=0)

    def rows(name, material, pixels):
        write_sheet(name, material=material, images=[pixels])
        shown = picture(
            name, "--map-region", "0.3,0.3,0.7,0.7", "--light", "0,60", "--microstructure", "none", size="32x32"
        )
        return shown[2].mean(), shown[-3].mean()

    texture = {"index": 0}
    upward, downward = rows("normal.glb", {"normalTexture": texture}, halves((128, 200, 230), (128, 55, 230)))
    assert upward > downward + 30
    rough = {"pbrMetallicRoughness": {"metallicRoughnessTexture": texture}}
    assert (
        rows("glossy.glb", rough, halves(*[(255, 140, 0)] * 2))[0]
        > rows("matt.glb", rough, halves(*[(0, 255, 0)] * 2))[0] + 3
    )
    colour = {"pbrMetallicRoughness": {"baseColorTexture": texture}}
    card = halves((255, 255, 255, 255), (255, 255, 255, 0))
    assert min(rows("opaque.glb", colour, card)) > 150
    solid, clear = rows("card.glb", colour | {"alphaMode": "MASK"}, card)
    assert clear < 70 < 150 < solid


def test_a_portrait_shows_wrinkles_and_a_change_of_sheen(picture, program):
    if not (program.parent / "examples/human.fbx").exists():
        pytest.skip("the example human has not been downloaded")
    portrait = ["human", "--camera", "face", "--expression", "surprise", "--set", "solver.preroll=0.1"]
    whole = picture(*portrait, size="900x1080")
    for without, share in ((["--microstructure", "static"], 0.01), (["--set", "wrinkles.strength=0"], 0.005)):
        changed = (np.abs(picture(*portrait, *without, size="900x1080") - whole).max(axis=2) > 8).mean()
        print(f"{' '.join(without)}: {100 * changed:.2f}% of the pixels differ by over 8 levels")
        assert changed > share


def test_from_afar_stretched_skin_is_shinier_and_compressed_skin_duller(picture):
    write_sheet("sheet.glb")
    view = ["sheet.glb", "--map-region", "0.4,0.4,0.6,0.6", "--light", "0,0", "--set", "wrinkles.strength=0"]

    def gained(squeeze):
        static, dynamic = (
            picture(*view, "--shape", f"squeeze={squeeze}", "--microstructure", kind, size="80x80")[30:50, 30:50, 2]
            for kind in ("static", "dynamic")
        )
        return (dynamic - static).mean()

    assert gained(0) == 0
    assert gained(-1) > 8
    assert gained(1) < -6


def test_the_camera_aims_at_a_joint_or_a_point(sinew, picture):
    write_sheet("sheet.glb")
    shown = picture("sheet.glb", "--aim", "0,0,0", "--turn", -24, "--zoom", 2, size="64x64")
    is_skin = shown[..., 0] > shown[..., 2] + 10
    assert is_skin[24:30, 34:40].all()
    assert not is_skin[34:].any()
    assert not is_skin[:, :30].any()
    assert "no joint named" in sinew("render", "arm", "--aim", "1,2", "-o", "a.png", fails=True).stderr


def test_a_patch_that_does_not_tile_is_scattered_without_seams(sinew):
    noise = np.fft.fft2(np.random.default_rng(2).normal(size=(512, 512)))
    smooth = np.fft.ifft2(noise * np.exp(-300 * np.add.outer(*[np.fft.fftfreq(512) ** 2] * 2))).real
    write_exr("patch.exr", patch := np.float32(5 + smooth[:160, :160] / smooth.std()))
    write_tension("t.exr", 1)
    options = ["--tile-size", 1.6, "--texel-size", 10, "--map-size", 640]
    sinew("micro", "--height", "patch.exr", "--tension", "t.exr", *options, "-o", "m.exr")
    heights = read_exr("m.exr")
    assert abs(heights.mean() - 5) < 0.3
    assert heights.std() == pytest.approx(patch.std(), rel=0.2)
    for axis in (0, 1):
        assert np.abs(np.diff(heights, axis=axis)).max() < 2.5 * np.abs(np.diff(patch, axis=axis)).max()
    assert max(correlation(heights[:, :-shift], heights[:, shift:]) for shift in (128, 160)) < 0.3


def test_the_filter_reads_across_tiles_and_a_sequence_matches_its_single_frames(sinew):
    whole = ripple(wavelength=110, size=320)[:160]
    for tile, part in zip((1001, 1002), np.split(whole, 2, axis=1), strict=True):
        write_exr(f"h.{tile}.exr", part)
        write_tension(f"t.{tile}.1.exr", 0.85, 0.85)
        write_tension(f"t.{tile}.2.exr", 1.3)
    options = ["micro", "--height", "h.<UDIM>.exr", "--tension", "t.<UDIM>.#.exr", "--texel-size", 5]
    sinew(*options, "-o", "m.<UDIM>.#.exr")
    sinew(*options, "-o", "alone.<UDIM>.#.exr", "--frames", 2)
    joined = np.hstack([read_exr(f"m.{tile}.2.exr") for tile in (1001, 1002)])
    assert np.abs(joined - gain(whole, joined) * whole)[:, 40:-40].max() < 0.01
    assert (read_exr("alone.1002.2.exr") == joined[:, 160:]).all()


def test_tiled_maps_have_mip_levels_and_are_kept(sinew):
    write_exr("h.exr", ripple(size=200)[:131])
    write_tension("t.exr", 1.2)
    options = ["micro", "--height", "h.exr", "--tension", "t.exr", "--texel-size", 5]
    sinew(*options, "-o", "rows.exr")
    sinew(*options, "-o", "tiles.exr", "--tiled")
    assert (read_exr("tiles.exr") == read_exr("rows.exr")).all()
    with OpenEXR.File("tiles.exr") as image:
        assert image.header()["tiles"].mode == OpenEXR.MIPMAP_LEVELS
    assert Path("tiles.exr").stat().st_size == pytest.approx(4 / 3 * Path("rows.exr").stat().st_size, rel=0.03)
    written = Path("tiles.exr").stat().st_mtime_ns
    sinew(*options, "-o", "tiles.exr", "--tiled")
    assert Path("tiles.exr").stat().st_mtime_ns == written
