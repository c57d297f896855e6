"""How a program in the comparison is timed, and the line of JSON that it prints."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

FPS, FRAMES = 24, 48
GRAVITY = 9.81  # [m/s^2]

Figures = dict[str, Any]  # "ms" of processor time a frame, "accuracy", "settings" and, from a peer, "version"


def best_ms(work: Callable[[], object]) -> float:
    """The least processor time of a run, as in race.hpp."""
    times: list[float] = []
    while sum(times) < 8:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1e3 * min(times)


def figures_from(command: Sequence[str | Path]) -> Figures:
    """Runs the command, and exits if it fails. Blender prints other lines around the one wanted."""
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}. scripts/bench builds and installs what the comparison needs.")
    lines = [line for line in done.stdout.splitlines() if line.startswith("{")]
    if done.returncode != 0 or not lines:
        sys.exit(f"{done.stdout}`{' '.join(map(str, command))}` gave no figures (exit status {done.returncode}).")
    figures: Figures = json.loads(lines[-1])
    return figures
