"""Usage: python3 -m examples {generated,human} FOLDER"""

import argparse
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from .arm import make_arm
from .fbx import encode_fbx
from .human import BUILDS, make_human
from .range_of_motion import make_range_of_motion

PINNED = Path(__file__).with_name("requirements.txt")


def save(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".part")
    partial.write_bytes(data)
    partial.replace(path)


def pinned_wheel(folder: Path) -> Path | None:
    wheels = folder.glob("anny-*.whl")
    return next((wheel for wheel in wheels if sha256(wheel.read_bytes()).hexdigest() in PINNED.read_text()), None)


def fetch_human(folder: Path) -> int:
    """Converts the pinned wheel, which is downloaded, alone and uninstalled, unless it is there. Returns a status."""
    if not pinned_wheel(folder):
        options = [
            "--quiet",
            "--no-deps",
            "--require-hashes",
            "--retries",
            "1",
            "--dest",
            str(folder),
            "-r",
            str(PINNED),
        ]
        with (folder / "download.log").open("w") as log:
            subprocess.run([sys.executable, "-m", "pip", "download", *options], stdout=log, stderr=log, check=False)
    if not (path := pinned_wheel(folder)):
        return 1
    with ZipFile(path) as wheel:
        for name, build in BUILDS.items():
            save(folder / f"{name}.fbx", encode_fbx(make_human(wheel, build)))
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description="Makes the example files.")
    parser.add_argument("which", choices=["generated", "human"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if arguments.which == "human":
        return fetch_human(arguments.folder)
    save(arguments.folder / "arm.fbx", encode_fbx(make_arm()))
    save(arguments.folder / "range_of_motion.bvh", make_range_of_motion().encode())
    return 0


sys.exit(main())
