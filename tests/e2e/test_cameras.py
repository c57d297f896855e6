"""Renders of the example arm through shot cameras, against the pinhole's own projection."""

import json
from pathlib import Path

import imath
import numpy as np
import pytest
from alembic3d import Abc, AbcGeom
from fbx_files import Fbx, properties
from gltf_files import Gltf
from PIL import Image
from readers import read_pc2
from writers import add_transform, open_archive

INCH = 25.4
FILM = {"FilmWidth": 36 / INCH, "FilmHeight": 24 / INCH, "FocalLength": 35.0}


@pytest.fixture
def points(sinew):
    sinew("bake", "arm", "--frames", 1, "-o", "points.pc2")
    return read_pc2("points.pc2")[1][0].astype(float)


def assert_drawn_at(sinew, camera, pixels, *options):
    look = ["--size", "240x160", "--microstructure", "none", "--no-burn-in"]
    sinew("render", "arm", "--shot-camera", camera, *look, *(options or ["--frames", 1]), "-o", "shot.png")
    picture = np.asarray(Image.open("shot.png"), int)
    covered = np.argwhere(picture[..., 0] > picture[..., 2] + 8)[:, ::-1]
    assert np.abs([covered.min(0), covered.max(0) + 1] - np.array([pixels.min(0), pixels.max(0)])).max() < 2, camera


def on_film(points, focal, centre, width):
    """The pixels of points in the camera's own space, in a frame of that centre and width on the film, in mm."""
    return (points[:, :2] / -points[:, 2:] * focal - centre) / width * 240 * (1, -1) + (120, 80)


def add_fbx_camera(fbx, eye, lens):
    """It looks along -Z."""
    placed = properties({"Lcl Translation": eye, "Lcl Rotation": (0.0, 90.0, 0.0)})
    model = fbx.add("Model", "shot", "Camera", placed, parent=0)
    return model, fbx.add("NodeAttribute", "shot", "Camera", properties(lens), parent=model)


def key_to_frame_3(fbx, target, slot, **curves):
    layer = fbx.add("AnimationLayer", "base", "", parent=fbx.add_take(slot, 0, 2 / 24))
    node = fbx.add("AnimationCurveNode", "", "", parent=layer)
    fbx.connect(node, target, slot)
    for name, values in curves.items():
        fbx.add_curve(node, f"d|{name}", (0, 2 / 24), values)


def write_cameras(eye, travel):
    """One move and zoom over frames 1 to 3, in each format. Lengths are in centimetres."""
    eyes, focals, times = [np.add(eye, (travel * k / 2, 0, 0)) for k in range(3)], (30, 35, 40), np.arange(3) / 24
    fbx = Fbx()
    model = fbx.add("Model", "shot", "Camera", properties({"Lcl Rotation": (0.0, 90.0, 0.0)}), parent=0)
    film = properties({"FilmWidth": 36 / 25.4, "FilmHeight": 24 / 25.4})
    lens = fbx.add("NodeAttribute", "shot", "Camera", film, parent=model)
    layer = fbx.add("AnimationLayer", "base", "", parent=fbx.add_take("take", 0, times[-1]))
    for target, slot, curves in (
        (model, "Lcl Translation", dict(zip("XYZ", np.transpose(eyes), strict=True))),
        (lens, "FocalLength", {"FocalLength": focals}),
    ):
        node = fbx.add("AnimationCurveNode", "", "", parent=layer)
        fbx.connect(node, target, slot)
        for name, values in curves.items():
            fbx.add_curve(node, f"d|{name}", times, values)
    fbx.write("camera.fbx")

    gltf = Gltf(nodes=[{"camera": 0}], cameras=[{"perspective": {"yfov": 1, "aspectRatio": 1.5, "znear": 0.1}}])
    pointer = {"extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}, "path": "pointer"}
    outputs = np.divide(eyes, 100), 2 * np.arctan(12 / np.array(focals))
    gltf.add(
        "animations",
        samplers=[{"input": gltf.accessor(times), "output": gltf.accessor(values)} for values in outputs],
        channels=[{"sampler": 0, "target": {"node": 0, "path": "translation"}}, {"sampler": 1, "target": pointer}],
    )
    gltf.write("camera.glb")

    top, sampling = open_archive("camera.abc", first_frame=1001)
    matrices = [np.block([[np.eye(3), place[:, None]], [np.zeros(3), 1]]) for place in eyes]
    camera = AbcGeom.OCamera(add_transform(top, "shot", sampling, matrices), "shotShape", sampling)
    for focal in focals:
        sample = AbcGeom.CameraSample()
        sample.setFocalLength(focal)
        sample.setChildBounds(imath.Box3d())
        camera.getSchema().set(sample)
    return eyes[-1], focals[-1]


def test_a_render_through_a_camera_of_any_format_puts_the_figure_where_its_lens_does(sinew, points):
    eye, focal = write_cameras((points.min(0) + points.max(0)) / 2 + (0, 0, 130), 15)
    pixels = (points - eye)[:, :2] / (eye[2] - points[:, 2:]) * focal / 36 * 240 * (1, -1) + (120, 80)
    for name in ("camera.fbx", "camera.glb", "camera.abc"):
        assert_drawn_at(sinew, name, pixels, "--start-frame", 1001, "--frames", 1003, "--report", "r.json")
    assert json.loads(Path("r.json").read_text())["gpu"]


@pytest.mark.parametrize(
    ("lens", "keys", "centre", "width"),
    [
        ({"FilmOffsetX": 4 / INCH}, {"FilmOffsetY": (0, -5 / INCH)}, (4, -5), 36),
        ({"FilmSqueezeRatio": 2.0, "FilmOffsetX": -3 / INCH}, {}, (-6, 0), 72),
        ({"AspectWidth": 2000.0, "AspectHeight": 1000.0, "GateFit": 1}, {}, (0, 0), 48),
        ({"ApertureMode": 1}, {"FieldOfView": (20, 90)}, (0, 0), 70),
    ],
    ids=["offset", "squeeze", "vertical fit", "keyed angle"],
)
def test_an_fbx_camera_frames_what_its_film_does(sinew, points, lens, keys, centre, width):
    eye, fbx = np.add(points.mean(0), (0, 0, 130)), Fbx()
    _, camera = add_fbx_camera(fbx, eye, FILM | lens)
    for name, values in keys.items():
        key_to_frame_3(fbx, camera, name, **{name: values})
    fbx.write("camera.fbx")
    assert_drawn_at(sinew, "camera.fbx", on_film(points - eye, 35, centre, width), "--frames", 3)


@pytest.mark.parametrize("above", [None, (60.0, 100.0, 0.0)])
def test_an_fbx_camera_follows_its_target_and_rolls(sinew, points, above):
    middle, fbx = points.mean(0), Fbx()
    eye = np.add(middle, (70, 50, 130))
    model, _ = add_fbx_camera(fbx, eye, FILM | {"Roll": 30.0})
    target = fbx.add("Model", "aim", "Null", parent=0)
    fbx.connect(target, model, "LookAtProperty")
    key_to_frame_3(fbx, target, "Lcl Translation", **{x: (0, end) for x, end in zip("XYZ", middle, strict=True)})
    if above:
        up = fbx.add("Model", "up", "Null", properties({"Lcl Translation": eye + above}), parent=0)
        fbx.connect(up, model, "UpVectorProperty")
    fbx.write("camera.fbx")
    back = (eye - middle) / np.linalg.norm(eye - middle)
    right = np.cross(above or (0, 1, 0), back)
    right /= np.linalg.norm(right)
    up = np.cos(np.pi / 6) * np.cross(back, right) + np.sin(np.pi / 6) * right
    own = (points - eye) @ np.transpose([np.cross(up, back), up, back])
    assert_drawn_at(sinew, "camera.fbx", on_film(own, 35, (0, 0), 36), "--frames", 3)


def write_alembic_camera(eye, sample, writer="Maya"):
    top, sampling = Abc.CreateArchiveWithInfo("camera.abc", writer, "").getTop(), 0
    placed = np.block([[np.eye(3), eye[:, None]], [np.zeros(3), 1]])
    sample.setChildBounds(imath.Box3d())
    AbcGeom.OCamera(add_transform(top, "shot", sampling, [placed]), "shotShape", sampling).getSchema().set(sample)


def test_an_alembic_camera_has_the_screen_window_that_alembic_finds(sinew, points):
    eye, sample = np.add(points.mean(0), (0, 0, 130)), AbcGeom.CameraSample()
    sample.setHorizontalFilmOffset(0.3)
    sample.setVerticalFilmOffset(-0.2)
    move = AbcGeom.FilmBackXformOp(AbcGeom.FilmBackXformOperationType.kTranslateFilmBackOperation, "filmTranslate")
    move.setTranslate(imath.V2d(0.1, 0.2))
    scale = AbcGeom.FilmBackXformOp(AbcGeom.FilmBackXformOperationType.kScaleFilmBackOperation, "cameraScale")
    scale.setScale(imath.V2d(1.5, 1.5))
    sample.addOp(scale)
    sample.addOp(move)
    write_alembic_camera(eye, sample)
    window = sample.getScreenWindow()
    left, right, bottom, top = (18 * window[side] for side in ("left", "right", "bottom", "top"))
    pixels = on_film(points - eye, 35, ((left + right) / 2, (bottom + top) / 2), right - left)
    assert_drawn_at(sinew, "camera.abc", pixels)


def test_an_alembic_camera_from_blender_is_in_metres(sinew, points):
    eye = np.add(points.mean(0), (0, 0, 130))
    write_alembic_camera(eye / 100, AbcGeom.CameraSample(), "Blender")
    assert_drawn_at(sinew, "camera.abc", on_film(points - eye, 35, (0, 0), 36))


def test_an_anamorphic_camera_is_rendered_unsqueezed(sinew, points):
    eye, sample = np.add(points.mean(0), (0, 0, 130)), AbcGeom.CameraSample()
    sample.setLensSqueezeRatio(2)
    sample.setHorizontalFilmOffset(0.3)
    write_alembic_camera(eye, sample)
    assert_drawn_at(sinew, "camera.abc", on_film(points - eye, 35, (6, 0), 72))
    sinew("render", "arm", "--shot-camera", "camera.abc", "--frames", 1, "--microstructure", "none", "-o", "wide.png")
    assert Image.open("wide.png").size == (1280, 427)


def test_what_a_camera_does_not_follow_is_named(sinew):
    fbx = Fbx()
    add_fbx_camera(fbx, (0.0, 0.0, 100.0), FILM | {"FilmRollValue": 5.0})
    fbx.add("Constraint", "aim", "Aim")
    fbx.write("camera.fbx")
    said = sinew("bake", "arm", "--shot-camera", "camera.fbx", "--frames", 1, "-o", "a.pc2").stderr
    assert "FilmRollValue" in said
    assert "constraints" in said
