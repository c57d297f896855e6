"""Time, size and peak memory of bakes of the example human, start-up included, into the temporary folder."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(sys.argv[1]).resolve()


def measure(label, *options):
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        command = [PROGRAM, "bake", "--report=report.json", *options]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        seconds = time.monotonic() - start
        report = json.loads(Path(folder, "report.json").read_text())
        megabytes = sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6
    first, last = report["frames"]
    cells = (last - first + 1, f"{seconds:.1f} s", f"{megabytes:.0f} MB", f"{report['peak_memory_mb']} MB")
    print(f"| {label} | {' | '.join(map(str, cells))} |", flush=True)


print("| Output | Frames | Time | Size | Memory |\n|---|---|---|---|---|")
measure("none")
for name in ("a.pc2", "a.abc", "a.usda", "a.####.obj"):
    measure(f"`{name[1:]}`", "-o", name)
measure("`.abc` with muscles and bones", "-o", "a.abc", "--layers=skin,muscles,bones")
measure("`.abc` of the clip at 1,000 fps", "--fps=1000", "--frames=1-10000", "-o", "a.abc")
