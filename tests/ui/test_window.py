"""Drives the real window under Xvfb with the mouse and the keys, and looks at its pixels and its files."""

import json
import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from PIL import Image, ImageGrab

VIEWPORT = (276, 74, 1108, 756)
SLIDERS = {"activation": 146, "stiffness": 204, "damping": 233}  # the rows' heights in the window
TIMELINE = 782
MENU = {"actor": 122, "prop": 164, "camera": 185}


def until(condition):
    """The limit only keeps a fault from hanging the tests."""
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


class Window:
    def __init__(self, display, process):
        self.display = display
        self.process = process

    def do(self, *words):
        environment = {**os.environ, "DISPLAY": self.display}
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout

    def pixels(self, box=VIEWPORT):
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display), dtype=float)

    def still(self, box=VIEWPORT):
        """The picture once it has stopped changing."""
        pictures = []
        assert until(lambda: pictures.append(self.pixels(box)) or np.array_equal(pictures[-8:], [pictures[-1]] * 8))
        return pictures[-1]

    def changed_by(self, action, box=VIEWPORT):
        before = self.still(box)
        action()
        assert until(lambda: not np.array_equal(before, self.pixels(box)))
        return self.still(box)

    def key(self, name, box=VIEWPORT):
        return self.changed_by(lambda: self.do("key", name), box)

    def drag(self, start, end):
        for words in (("mousemove", *start), ("mousedown", 1), ("mousemove", *end), ("mouseup", 1)):
            self.do(*words, "sleep", 0.6)

    def click(self, *place):
        self.do("mousemove", *place, "sleep", 0.4, "mousedown", 1, "sleep", 0.3, "mouseup", 1, "sleep", 0.5)

    def enter(self, text):
        self.do("type", "--", text)
        self.do("sleep", 0.6, "key", "Return", "sleep", 0.6)

    def choose(self, item, file):
        """Gives a file to an item of the File menu."""
        self.click(30, 20)
        self.click(80, MENU[item])
        self.enter(file)

    def answer(self, keys, text, box=VIEWPORT):
        """Types into the field that `keys` bring up, and confirms."""
        self.key(keys, box)
        self.enter(text)

    def edited_by(self, action):
        """Saves what `action` changes in a saved scene."""
        action()
        assert until(lambda: "*" in self.title())
        self.do("key", "ctrl+s")
        assert until(lambda: self.title().endswith(".json - Sinew"))

    def title(self):
        return self.do("search", "--name", "Sinew", "getwindowname").strip()


@pytest.fixture
def launch(program, tmp_path):
    """Opens a window on a display of its own, and waits for its picture."""
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x860x24"]
    with ExitStack() as stack:
        xvfb = stack.enter_context(subprocess.Popen(server, stdout=subprocess.PIPE, text=True))
        stack.callback(xvfb.terminate)
        display = ":" + xvfb.stdout.readline().strip()
        environment = {**os.environ, "DISPLAY": display, "XDG_STATE_HOME": str(tmp_path / "state")}

        def start(file):
            process = stack.enter_context(subprocess.Popen([program, file], env=environment))
            stack.callback(process.kill)
            window = Window(display, process)
            assert until(lambda: window.title().endswith(" - Sinew") and window.pixels().std() > 8)
            window.do("search", "--name", "Sinew", "windowfocus", "--sync", "mousemove", 900, 20)
            return window

        yield start


@pytest.fixture
def window(sinew, launch, arm):
    """Open on the example arm, playing."""
    sinew("rig", *arm, "-o", "scene.json")
    window = launch("scene.json")
    assert until(lambda: window.pixels().std() > 15)
    return window


def saved(name="scene.json"):
    return json.loads(Path(name).read_text())


def own_settings(name="scene.json"):
    return {
        key: value for key, value in saved(name)["settings"].items() if key.startswith("muscles.") and "*" not in key
    }


def middle_of(mask):
    rows, columns = np.nonzero(mask)
    middle = np.argmin(np.hypot(rows - rows.mean(), columns - columns.mean()))
    return VIEWPORT[0] + columns[middle], VIEWPORT[1] + rows[middle]


def red_share(picture):
    return (picture[..., 0] > 1.8 * picture[..., 1] + 10).mean()


def test_it_plays_pauses_scrubs_orbits_and_changes_view(window):
    first = window.pixels()
    assert until(lambda: not np.array_equal(first, window.pixels()))
    window.do("key", "space", "key", "Home")  # or it might pause on the very frame that the drag ends on
    shaded = window.changed_by(lambda: window.drag((300, TIMELINE), (400, TIMELINE)))
    assert red_share(window.key("2")) > red_share(shaded) + 0.003
    assert red_share(window.key("m")) < 0.001
    tension = window.key("3")[:600]
    assert (tension[..., 2] > tension[..., 0] + 40).any()
    assert window.key("4")[40:240, -240:-40].std() > 4 * shaded[40:240, -240:-40].std()
    assert np.array_equal(window.key("1"), shaded)
    window.changed_by(lambda: window.drag((400, 600), (550, 620)))
    assert np.array_equal(window.key("f"), shaded)
    window.do("key", "ctrl+q")
    assert window.process.wait(60) == 0


def test_a_picked_muscle_is_tuned_undone_saved_reopened_and_exported_as_the_command_line_would(window, launch, sinew):
    window.do("key", "Home")
    picture = window.key("2")
    spot = middle_of(picture[..., 0] > 1.8 * picture[..., 1] + 10)
    window.changed_by(lambda: window.drag(spot, spot))
    window.do("key", "space")
    window.edited_by(lambda: [window.drag((1300, height), (1420, height)) for height in SLIDERS.values()])
    window.do("key", "space")
    own = own_settings()
    assert len({key.rsplit(".", 1)[0] for key in own}) == 1
    assert {key.rsplit(".", 1)[1]: value for key, value in own.items()} == {
        "activation": 1,
        "stiffness": "300 kPa",
        "damping": 1,
    }
    window.edited_by(lambda: window.do("key", "ctrl+z"))
    assert own_settings() == {key: value for key, value in own.items() if not key.endswith("damping")}
    window.edited_by(lambda: window.do("key", "ctrl+shift+z"))
    assert own_settings() == own
    window.do("key", "ctrl+q")
    assert window.process.wait(60) == 0

    window = launch("arm")
    window.answer("ctrl+o", str(Path("scene.json").resolve()))
    assert until(lambda: window.title() == "scene.json - Sinew")
    window.do("key", "Home")
    window.key("ctrl+e")
    window.do("key", "Return")
    assert until(Path("out/shot.abc").exists)
    sinew("bake", "scene.json", "-o", "same.abc")
    assert Path("same.abc").read_bytes() == Path("out/shot.abc").read_bytes()


def test_the_export_dialog_has_the_command_lines_handles_subframes_units_and_up_axis(launch, sinew):
    window = launch("arm")
    window.key("ctrl+e")
    for height, number in ((216, 2), (303, 3)):
        window.drag((760, height), (760, height))
        window.do("type", number)
    for height in (332, 384, 353, 426):  # each list, then its entry
        window.drag((760, height), (760, height))
    window.do("key", "Return")
    assert until(Path("out/shot.abc").exists)
    sinew("bake", "arm", "--handles", 2, "--subframes", 3, "--units", "m", "--up-axis", "z", "-o", "same.abc")
    assert Path("same.abc").read_bytes() == Path("out/shot.abc").read_bytes()


def test_the_export_dialog_has_a_maps_mesh_depth_compression_and_size_on_disk(launch, sinew):
    with Path("pair.obj").open("w") as file:
        for name, x in (("left", 0), ("right", 0.6)):
            corners = "".join(f"v {x + u} {v} 0\nvt {x + u} {v}\n" for u, v in ((0, 0), (0.4, 0), (0.4, 1), (0, 1)))
            file.write(f"o {name}\n{corners}f -4/-4 -3/-3 -2/-2 -1/-1\n")
    Image.new("L", (4, 4), 255).save("raised.png")
    sinew("rig", "pair.obj", "--displacement", "raised.png", "-o", "scene.json")
    window = launch("scene.json")
    window.key("ctrl+e", (440, 400, 560, 600))
    window.click(760, 455)
    window.do("type", "d.exr")
    window.click(760, 70)  # or the caret would blink

    def size_after(row, entry):
        below = (600, row + 15, 900, row + 75)
        window.changed_by(lambda: window.click(760, row), below)
        window.changed_by(lambda: window.click(760, row + 8 + 21 * entry), below)
        return window.still((560, 668, 700, 690))

    as_half = size_after(552, 3)
    as_float = size_after(581, 3)
    assert not np.array_equal(as_half, as_float)
    assert np.array_equal(size_after(610, 2), as_float)  # it is given before compression
    window.do("key", "Return")
    assert until(lambda: Path("d.exr").exists() and Path("out/shot.abc").exists())
    with OpenEXR.File("d.exr") as image:
        assert image.header()["compression"] == OpenEXR.NO_COMPRESSION
        (heights,) = (channel.pixels for channel in image.channels().values())
    assert heights.dtype == np.float32
    assert heights[512, [200, 800]] == pytest.approx([0, 2], abs=0.02)
    options = ["--map-size", 1024, "--map-mesh", "right", "--map-depth", "float", "--compression", "none"]
    sinew("bake", "scene.json", "--detail-maps", "same.exr", *options)
    assert Path("same.exr").read_bytes() == Path("d.exr").read_bytes()


def test_keys_and_paint_are_saved_and_outlive_a_kill(window, launch, tmp_path):
    window.do("key", "Home")
    shaded = window.still()
    assert not np.array_equal(window.key("c"), shaded)
    assert np.array_equal(window.key("c"), shaded)
    window.do("key", "ctrl+f", "sleep", 1, "type", "biceps long")
    window.changed_by(lambda: window.do("sleep", 0.6, "key", "Return"))
    window.key("k")
    window.edited_by(lambda: window.drag((700, 720), (700, 600)))
    ((key, pairs),) = own_settings().items()
    assert key == "muscles.biceps_long_head_l.boost"
    assert [pair.split(":")[1] for pair in pairs.split()] == ["0", "1", "0"]

    window.key("k")
    before = window.key("p")
    spot = middle_of(before[..., 0] > before[..., 1] + 60)
    after = window.changed_by(lambda: window.drag(spot, (spot[0] + 10, spot[1])))
    assert (after[..., 2] > after[..., 0] + 20).sum() > (before[..., 2] > before[..., 0] + 20).sum() + 200
    assert until(lambda: any("samples" in file.read_text() for file in tmp_path.glob("state/sinew/unsaved*.json")))
    window.process.kill()
    window.process.wait()
    assert "samples" not in Path("scene.json").read_text()

    window = launch("arm")
    window.edited_by(lambda: window.do("key", "Return"))
    values = [
        float(sample.split()[3]) for sample in saved()["maps"]["sliding"][0]["samples"].split(";") if sample.strip()
    ]
    assert 0 < values.count(0) < len(values) / 4
    assert own_settings() == {key: pairs}
    assert until(lambda: not list(tmp_path.glob("state/sinew/unsaved*")))


def test_a_shot_gets_an_actor_a_prop_a_fix_keys_and_a_camera_and_exports_as_the_command_line_would(
    sinew, launch, program
):
    examples = program.parent / "examples"
    sinew("rig", "arm", "--motion", examples / "punch.bvh", "-o", "scene.json")
    window = launch("scene.json")
    window.do("key", "Home")
    spot = middle_of((picture := window.key("g", None)[74:756, 276:1108])[..., 0] > picture[..., 2] + 30)
    window.edited_by(lambda: window.drag(spot, (spot[0], spot[1] - 40)))
    assert len(saved()["fixes"]["Fix"]["moves"].split(";")) > 10

    window.click(1148, 62)
    window.edited_by(lambda: window.click(1385, 262))
    assert saved()["settings"]["muscles.*.jiggle"] == "1:1"
    window.click(1403, 62)
    window.edited_by(lambda: [window.click(1330, 125), window.enter(1001)])
    assert saved()["fixes"]["Fix"]["keys"] == "996:0 1001:1 1006:0"

    window.changed_by(lambda: window.choose("actor", examples / "arm.fbx"))
    window.edited_by(lambda: window.choose("prop", examples / "box.obj"))
    before = Path("scene.json").read_text()
    window.choose("camera", examples / "box.obj")
    assert until(lambda: red_share(window.pixels((0, 835, 600, 855))) > 0.01)
    assert "*" not in window.title()
    window.edited_by(lambda: window.choose("camera", examples / "camera.gltf"))
    assert window.still()[:60].max() < 20
    assert red_share(window.pixels((0, 835, 600, 855))) == 0
    assert {key: value for key, value in saved().items() if key != "camera"} == json.loads(before)

    window.key("ctrl+e")
    window.do("key", "Return")
    assert until(Path("out/arm_2.abc").exists)
    sinew("bake", "scene.json", "-o", "<ACTOR>.abc")
    for name in ("arm.abc", "arm_2.abc"):
        assert Path(name).read_bytes() == Path("out", name).read_bytes()


def test_a_recording_is_opened_a_brow_keyed_and_both_exported(sinew, launch, data):
    sinew("rig", data / "head/ict_head.glb", "-o", "scene.json")
    window = launch("scene.json")
    window.do("key", "space")
    window.changed_by(lambda: [window.do("sleep", 2), window.click(1250, 62)], (1120, 80, 1440, 400))
    window.key("s")  # since the skin is slow to draw
    window.edited_by(lambda: window.answer("ctrl+o", data / "speech/arctic_a0009.wav"))
    assert until(lambda: (words := window.pixels((340, 808, 1300, 822)))[..., 1].mean() > words[..., 0].mean() + 25)
    window.key("k")
    window.edited_by(lambda: window.drag((800, 720), (800, 640)))
    assert list(saved()["face"]["keys"]) == ["1"]
    window.key("ctrl+e")
    window.click(760, 390)
    window.enter("face.csv")
    assert until(Path("out/shot.abc").exists)
    curves = np.genfromtxt("face.csv", delimiter=",", names=True)
    assert max(curves[name].max() for name in curves.dtype.names if name.startswith("browInnerUp")) > 0.9
    assert np.ptp(curves["jawOpen"]) > 0.15
    sinew("bake", "scene.json", "-o", "same.abc")
    assert Path("same.abc").read_bytes() == Path("out/shot.abc").read_bytes()


def test_without_a_display_it_points_to_bake(sinew):
    assert "sinew bake" in sinew("arm", fails=True).stderr
