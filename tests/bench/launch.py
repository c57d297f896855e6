"""Seconds from starting the window on the example human until the figure is on the screen, under Xvfb."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 9
WIDTH, HEIGHT = 1440, 860
CHEST = (690, 300)  # in the window [pixels]


def shows_skin(folder):
    """Reads Xvfb's file, whose pixels come last. Grabbing the screen would take time from the launch."""
    with Path(folder, "Xvfb_screen0").open("rb") as screen:
        screen.seek(4 * (CHEST[0] + WIDTH * (CHEST[1] - HEIGHT)), os.SEEK_END)
        blue, _, red = screen.read(3)
    return red > blue + 10


def seconds_to_figure(display, folder):
    start = time.monotonic()
    with subprocess.Popen([sys.argv[1]], env={**os.environ, "DISPLAY": display, "XDG_STATE_HOME": folder}) as window:
        while not shows_skin(folder):
            assert window.poll() is None
            time.sleep(0.01)
        seconds = time.monotonic() - start
        window.kill()
    return seconds


server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
with (
    tempfile.TemporaryDirectory() as folder,
    subprocess.Popen([*server, "-fbdir", folder], stdout=subprocess.PIPE, text=True) as xvfb,
):
    try:
        os.environ["MESA_SHADER_CACHE_DIR"] = folder  # so the first run compiles the shaders
        screen = ":" + xvfb.stdout.readline().strip()
        for _ in range(RUNS):
            print(f"{seconds_to_figure(screen, folder):.2f} s", flush=True)
            while shows_skin(folder):
                time.sleep(0.03)
    finally:
        xvfb.terminate()
