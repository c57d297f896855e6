"""blender_sheen.py SINEW HEAD PICTURE: the viewport's highlights against Cycles, on the maps that Sinew bakes.

Run it with a Python that has bpy. HEAD is the ICT face model. The picture has the viewport's static and dynamic
microstructure, and then those of Cycles. The skin is black and has one lamp, so only the sheen is compared.
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

KEY = 1.56  # the key light's green, from app/render/lighting.cpp
BASE_ROUGHNESS = 0.25
DOME_SIDE, DOME_RADIUS = 0.02048, 0.024  # [m]
PIXEL = 0.25e-3  # on the skin, as in a portrait 1080 high [m]
AXIS = np.array([math.cos(0.5), math.sin(0.5)])  # of the dome's stretch


def sinew(*arguments: object) -> None:
    subprocess.run([sys.argv[1], *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def load(path: Path) -> bpy.types.Image:
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.name = "Non-Color"
    return image


def read_green(path: Path) -> np.ndarray:
    image = load(path)
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[..., 1]


def save(green: np.ndarray, path: Path) -> None:
    image = bpy.data.images.new("saved", green.shape[1], green.shape[0])
    image.pixels = np.dstack([green, green, green, np.ones_like(green)]).ravel()
    image.save(filepath=str(path))


def radiance_of(shown: np.ndarray) -> np.ndarray:
    """Undoes toDisplay() of shaders/lighting.glsl."""
    bent = np.minimum(shown**2.2, 0.99)
    over = np.maximum(bent - 0.7, 0)
    straight = bent - over + over / (1 - over / 0.3)
    return np.asarray((straight + np.sqrt(straight**2 + 0.16 * straight)) / (2 * 0.66))


def blocks(picture: np.ndarray, side: int) -> np.ndarray:
    return np.asarray(picture.reshape(len(picture) // side, side, -1, side).mean(axis=(1, 3)))


def skin_material(kind: str, path: Path) -> bpy.types.Material:
    """Wired as docs/maps.md says."""
    material = bpy.data.materials.new("skin")
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    inputs = nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (0, 0, 0, 1)
    inputs["Roughness"].default_value = BASE_ROUGHNESS
    texture = nodes.new("ShaderNodeTexImage")
    texture.image, texture.interpolation = load(path), "Closest"
    if kind == "normal":
        normals = nodes.new("ShaderNodeNormalMap")
        link(texture.outputs["Color"], normals.inputs["Color"])
        link(normals.outputs["Normal"], inputs["Normal"])
        return material
    parts, tangent = nodes.new("ShaderNodeSeparateColor"), nodes.new("ShaderNodeTangent")
    tangent.direction_type = "UV_MAP"
    link(texture.outputs["Color"], parts.inputs["Color"])
    link(tangent.outputs["Tangent"], inputs["Tangent"])
    for output, name in zip(parts.outputs, ("Roughness", "Anisotropic", "Anisotropic Rotation"), strict=True):
        link(output, inputs[name])
    return material


class Studio:
    """A camera that looks along -Z at `target`, and a key light. Places are Sinew's, with Y up."""

    def __init__(self, work: Path, target: Vector, size: tuple[int, int], pixel: float, light: tuple[int, int]) -> None:
        self.work, self.size, self.light = work, size, light
        bpy.ops.wm.read_factory_settings(use_empty=True)
        scene = bpy.context.scene
        distance = 2 * size[1] * pixel
        bpy.ops.object.camera_add(location=(target.x, -target.z - distance, target.y), rotation=(math.pi / 2, 0, 0))
        scene.camera = bpy.context.object
        lens = scene.camera.data
        lens.sensor_fit, lens.clip_start = "VERTICAL", 1e-3
        lens.lens = 2 * lens.sensor_height
        scene.render.resolution_x, scene.render.resolution_y = size
        bpy.ops.export_scene.gltf(filepath=str(work / "camera.glb"), export_cameras=True)
        across, up = map(math.radians, light)
        to_light = Vector((math.cos(up) * math.sin(across), -math.cos(up) * math.cos(across), math.sin(up)))
        bpy.ops.object.light_add(type="SUN", rotation=to_light.to_track_quat("Z", "Y").to_euler())
        bpy.context.object.data.energy, bpy.context.object.data.angle = math.pi * KEY, 0.01
        scene.render.engine, scene.cycles.use_denoising, scene.cycles.max_bounces = "CYCLES", False, 0
        scene.render.image_settings.file_format = "OPEN_EXR"
        save(np.zeros((4, 4)), work / "black.png")

    def viewport(self, shot: list[object]) -> np.ndarray:
        """With the key less with it behind the skin, which takes the other lights away."""
        view = ["--shot-camera", self.work / "camera.glb", "--colour-texture", self.work / "black.png", "--no-burn-in"]
        view += ["--size", "{}x{}".format(*self.size), "-o", self.work / "view.png"]
        pictures = []
        for across, up in (self.light, (180, 0)):
            sinew("render", *shot, *view, f"--light={across},{up}")
            pictures.append(radiance_of(read_green(self.work / "view.png")))
        return np.asarray(pictures[0] - pictures[1])

    def cycles(self, shot: list[object], kind: str, map_size: int, samples: int) -> np.ndarray:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        maps = [f"--{kind}-maps", folder / "map.exr", "--map-size", map_size, "--map-region", "0,0,1,1"]
        sinew("bake", *shot, *maps, "--units", "m", "-o", folder / "skin.obj")
        bpy.ops.wm.obj_import(filepath=str(folder / "skin.obj"))
        skin, *others = sorted(bpy.context.selected_objects, key=lambda own: -len(own.data.vertices))
        for other in others:
            other.is_holdout = True
        skin.data.materials.clear()
        skin.data.materials.append(skin_material(kind, folder / "map.exr"))
        skin.data.shade_smooth()
        scene = bpy.context.scene
        scene.cycles.samples, scene.render.filepath = samples, str(folder / "cycles.exr")
        bpy.ops.render.render(write_still=True)
        for own in (skin, *others):
            bpy.data.objects.remove(own)
        return read_green(folder / "cycles.exr")


def write_dome(path: Path, ratio: float) -> None:
    """Its shape `pose` stretches it along AXIS, and has the same curvature for any ratio."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40, size=DOME_SIDE)
    dome = bpy.context.object
    rest, pose = (dome.shape_key_add(name=name) for name in ("rest", "pose"))
    pose.value = 0
    for point, at_rest, posed in zip(dome.data.vertices, rest.data, pose.data, strict=True):
        flat = np.array(point.co[:2])
        moved = flat + (ratio - 1) * (flat @ AXIS) * AXIS
        fall = moved @ moved / (2 * DOME_RADIUS)
        point.co = at_rest.co = (flat[0], fall, flat[1])
        posed.co = (moved[0], fall, moved[1])
    dome.data.shade_smooth()
    bpy.ops.export_scene.gltf(filepath=str(path), use_selection=True)
    bpy.data.objects.remove(dome)


def compare_domes(work: Path) -> None:
    """The normal map has texels of 10 microns, so Cycles meets each facet there and assumes no spread of slopes."""
    side = 48
    studio = Studio(work, Vector(), (side, side), PIXEL, (0, 0))
    middle = np.hypot(*np.mgrid[:side, :side] - (side - 1) / 2) < 1.5e-3 / PIXEL
    print("| Ratio | Peak: viewport | normal map | roughness map | RMS from the viewport: normal | roughness |")
    for ratio in (0.8, 1, 1.15, 1.3):
        write_dome(work / "dome.glb", ratio)
        shot: list[object] = [work / "dome.glb", "--shape", "pose=1", "--set", "wrinkles.strength=0"]
        pictures = [studio.viewport(shot), studio.cycles(shot, "normal", 2048, 256)]
        pictures.append(studio.cycles(shot, "roughness", 64, 8))
        peaks = [picture[middle].mean() for picture in pictures]
        apart = [np.sqrt(np.mean(blocks(other - pictures[0], 8) ** 2)) / peaks[0] for other in pictures[1:]]
        print("|", " | ".join([f"{ratio:g}", *(f"{peak:.2f}" for peak in peaks), *(f"{d:.0%}" for d in apart)]), "|")


def compare_faces(work: Path) -> None:
    studio = Studio(work, Vector((0, 0, 0.1)), (360, 480), 2 * PIXEL, (-25, 20))
    shot: list[object] = [sys.argv[2], "--expression", "happiness", "--set", "wrinkles.strength=0"]
    shots = [[*shot, "--set", f"micro.strength={strength}"] for strength in (0, 1)]
    theirs = [studio.cycles(own, "roughness", 1024, 6) for own in shots]
    is_skin = np.min([np.roll(theirs[0], step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0) > 0
    theirs = [picture * is_skin for picture in theirs]
    ours = [studio.viewport(own) * is_skin for own in shots]
    save(np.clip(np.hstack([*ours, *theirs]), 0, 1) ** (1 / 2.2), Path(sys.argv[3]).absolute())
    for name, weights in (("the sheen", (0, 1)), ("its change from static", (-1, 1))):
        a, b = (blocks(np.tensordot(weights, pair, 1), 10).ravel() for pair in (ours, theirs))
        print(
            f"A face, {name}: correlation {np.corrcoef(a, b)[0, 1]:.2f}, {a.std() / b.std():.2f} times that in Cycles"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(f"Blender {bpy.app.version_string}")
        compare_domes(Path(scratch))
        compare_faces(Path(scratch))
