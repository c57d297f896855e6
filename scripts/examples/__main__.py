"""Usage: python3 -m examples {generated,downloaded} FOLDER"""

import argparse
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from .arm import make_arm
from .dog import TEXTURE, make_dog
from .fbx import encode_fbx
from .outfit import dress
from .punch import make_box, make_camera, make_punch, make_sit
from .range_of_motion import make_range_of_motion
from .trot import make_trot

PINNED = Path(__file__).with_name("requirements.txt")
TEXTS = {
    "range_of_motion.bvh": make_range_of_motion,
    "trot.bvh": make_trot,
    "punch.bvh": make_punch,
    "sit.bvh": make_sit,
    "box.obj": make_box,
    "camera.gltf": make_camera,
}


def save(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".part")
    partial.write_bytes(data)
    partial.replace(path)


def pinned_wheel(folder: Path, package: str) -> Path | None:
    wheels = folder.glob(f"{package}-*.whl")
    return next((wheel for wheel in wheels if sha256(wheel.read_bytes()).hexdigest() in PINNED.read_text()), None)


def fetch_figures(folder: Path) -> int:
    """Converts the pinned wheels, which are downloaded, uninstalled, unless they are there. Returns a status."""
    if not (pinned_wheel(folder, "anny") and pinned_wheel(folder, "dm_control")):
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
    if people := pinned_wheel(folder, "anny"):
        from .human import BUILDS, make_human  # it alone needs NumPy, and the build runs without that

        with ZipFile(people) as wheel:
            for name, build in BUILDS.items():
                human = make_human(wheel, build)
                save(folder / f"{name}.fbx", encode_fbx(human))
                if name == "human":
                    save(folder / "dressed.fbx", encode_fbx(dress(human)))
    if animals := pinned_wheel(folder, "dm_control"):
        with ZipFile(animals) as wheel:
            dog, texture = make_dog(wheel)
        save(folder / TEXTURE, texture)
        save(folder / "dog.fbx", encode_fbx(dog))
    return 0 if people and animals else 1


def main() -> int:
    parser = argparse.ArgumentParser(description="Makes the example files.")
    parser.add_argument("which", choices=["generated", "downloaded"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if arguments.which == "downloaded":
        return fetch_figures(arguments.folder)
    save(arguments.folder / "arm.fbx", encode_fbx(make_arm()))
    for name, make in TEXTS.items():
        save(arguments.folder / name, make().encode())
    return 0


sys.exit(main())
