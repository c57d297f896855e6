"""Drives the real window under Xvfb with the mouse and the keys, and looks at its pixels and its files."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

VIEWPORT = (272, 40, 1112, 780)
SLIDERS = {"activation": 112, "stiffness": 141, "damping": 170}  # the rows' heights in the window
TIMELINE = 808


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

    def title(self):
        return self.do("search", "--name", "Sinew", "getwindowname").strip()


@pytest.fixture
def window(sinew, program, arm):
    """Open on the example arm, playing."""
    sinew("rig", *arm, "-o", "scene.json")
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x860x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as xvfb:
        display = ":" + xvfb.stdout.readline().strip()
        with subprocess.Popen([program, "scene.json"], env={**os.environ, "DISPLAY": display}) as process:
            try:
                window = Window(display, process)
                assert until(lambda: window.title() == "scene.json - Sinew" and window.pixels().std() > 15)
                window.do("search", "--name", "Sinew", "windowfocus", "--sync", "mousemove", 900, 20)
                yield window
            finally:
                process.kill()
                xvfb.terminate()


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


def test_a_picked_muscle_is_tuned_while_it_plays_and_exported_as_the_command_line_would(window, sinew):
    window.do("key", "Home")
    picture = window.key("2")
    rows, columns = np.nonzero(picture[..., 0] > 1.8 * picture[..., 1] + 10)
    middle = np.argmin(np.hypot(rows - rows.mean(), columns - columns.mean()))
    spot = (VIEWPORT[0] + columns[middle], VIEWPORT[1] + rows[middle])
    window.changed_by(lambda: window.drag(spot, spot))
    window.do("key", "space")
    for height in SLIDERS.values():
        window.drag((1300, height), (1420, height))
    assert until(lambda: "*" in window.title())
    window.do("key", "space", "key", "ctrl+s")
    assert until(lambda: window.title() == "scene.json - Sinew")
    settings = json.loads(Path("scene.json").read_text())["settings"]
    own = {key: value for key, value in settings.items() if key.startswith("muscles.") and "*" not in key}
    assert len({key.rsplit(".", 1)[0] for key in own}) == 1
    assert {key.rsplit(".", 1)[1]: value for key, value in own.items()} == {
        "activation": 1,
        "stiffness": "300 kPa",
        "damping": 1,
    }

    window.key("ctrl+e")
    window.do("key", "Return")
    assert until(Path("out/shot.abc").exists)
    sinew("bake", "scene.json", "-o", "same.abc")
    assert Path("same.abc").read_bytes() == Path("out/shot.abc").read_bytes()


def test_without_a_display_it_points_to_bake(sinew):
    assert "sinew bake" in sinew("arm", fails=True).stderr
