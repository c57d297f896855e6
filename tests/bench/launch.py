"""Seconds from starting the window on the example human until the figure is on the screen, under Xvfb."""

import os
import subprocess
import sys
import tempfile
import time

from PIL import ImageGrab, ImageStat

RUNS = 5
CHEST = (640, 250, 740, 350)  # in the window [pixels]


def shows_skin(display):
    red, _, blue = ImageStat.Stat(ImageGrab.grab(CHEST, xdisplay=display)).mean
    return red > blue + 10


def seconds_to_figure(display, state):
    start = time.monotonic()
    with subprocess.Popen([sys.argv[1]], env={**os.environ, "DISPLAY": display, "XDG_STATE_HOME": state}) as window:
        while not shows_skin(display):
            assert window.poll() is None
            time.sleep(0.03)
        seconds = time.monotonic() - start
        window.kill()
    return seconds


server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x860x24"]
with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as xvfb, tempfile.TemporaryDirectory() as folder:
    try:
        os.environ["MESA_SHADER_CACHE_DIR"] = folder  # so the first run compiles the shaders
        screen = ":" + xvfb.stdout.readline().strip()
        for _ in range(RUNS):
            print(f"{seconds_to_figure(screen, folder):.2f} s", flush=True)
            while shows_skin(screen):
                time.sleep(0.03)
    finally:
        xvfb.terminate()
