"""Usage: python3 -m examples {generated,human} FOLDER"""

import argparse
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from .arm import make_arm
from .fbx import encode_fbx
from .human import make_human
from .range_of_motion import make_range_of_motion


def save(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".part")
    partial.write_bytes(data)
    partial.replace(path)


def fetch_human(folder: Path) -> int:
    """Downloads the pinned wheel, alone and uninstalled, and converts it. Returns pip's exit status."""
    pinned = Path(__file__).with_name("requirements.txt")
    options = ["--quiet", "--no-deps", "--require-hashes", "--retries", "1", "--dest", str(folder), "-r", str(pinned)]
    with (folder / "download.log").open("w") as log:
        pip = subprocess.run([sys.executable, "-m", "pip", "download", *options], stdout=log, stderr=log, check=False)
    if pip.returncode == 0:
        with ZipFile(max(folder.glob("anny-*.whl"))) as wheel:
            save(folder / "human.fbx", encode_fbx(make_human(wheel)))
    return pip.returncode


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
