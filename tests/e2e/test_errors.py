import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest


def files():
    return {path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("arguments", "mentions"),
    [
        (["--character", "none.fbx"], ["none.fbx", "No such file"]),
        (["--character", "empty.glb"], ["empty.glb", "empty"]),
        (["--character", "cut.fbx"], ["cut.fbx"]),
        (["--character", "walk.bvh"], ["walk.bvh"]),
        (["--character", "flat.obj", "--motion", "walk.bvh"], ["flat.obj", "skeleton"]),
        (["--character", "flat.obj", "--tension-maps", "new/t.exr"], ["flat.obj", "UVs"]),
        (["arm", "--motion", "none.bvh"], ["none.bvh", "No such file"]),
        (["arm", "--motion", "cut.bvh"], ["cut.bvh"]),
        (["arm", "--motion", "cut.fbx"], ["cut.fbx"]),
        (["arm", "--set", "muscles.biceps.stiffness=1kPa"], ["stiffness", "out of range"]),
        (["arm", "--shape", "smile=1"], ["arm.fbx", "smile"]),
        (["arm", "--frames", "9-3"], ["--frames"]),
        (["arm", "-o", "a.fbx"], ["a.fbx", ".abc"]),
        (["arm", "-o", "flat.obj/a.abc"], ["flat.obj"]),
        (["arm", "--frames", "1-3", "--micro-maps", "m.exr"], ["m.exr", "####"]),
        (["flat.obj", "-o", "flat.obj"], ["flat.obj"]),
        (["arm", "--motion", "walk.bvh", "--set", "solver.tolerance=1e-25"], ["frame 1", "residual"]),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(sinew, program, arguments, mentions):
    clip = (program.parent / "examples/range_of_motion.bvh").read_text()
    Path("walk.bvh").write_text(clip)
    Path("cut.bvh").write_text(clip[: len(clip) // 2])
    Path("cut.fbx").write_bytes((program.parent / "examples/arm.fbx").read_bytes()[:5000])
    Path("empty.glb").touch()
    Path("flat.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Path("old.abc").write_text("yesterday's cache")
    before = files()
    message = sinew("bake", "-o", "old.abc", "-o", "new/a.pc2", *arguments, fails=True).stderr
    assert all(part in message for part in mentions), message
    assert files() == before


def test_a_failed_write_leaves_nothing(sinew, arm):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    assert "a.abc" in sinew("bake", *arm, "-o", "out/a.abc", fails=True, preexec_fn=limit_files).stderr
    assert not files()


def test_an_interrupt_leaves_nothing(program, arm, tmp_path):
    with subprocess.Popen([program, "bake", *arm, "--frames", "1-100000", "-o", tmp_path / "a.abc"]) as bake:
        while not any(tmp_path.iterdir()) and bake.poll() is None:
            time.sleep(0.01)
        bake.send_signal(signal.SIGTERM)
        assert bake.wait() == 1
    assert not any(tmp_path.iterdir())


def test_a_kill_leaves_the_earlier_file_and_a_retry_clears_up(sinew, program, arm):
    Path("a.abc").write_text("yesterday's cache")
    with subprocess.Popen([program, "bake", *arm, "--frames", "1-100000", "-o", "a.abc"]) as bake:
        while sum(path.stat().st_size for path in Path().iterdir()) < 100_000 and bake.poll() is None:
            time.sleep(0.01)
        bake.kill()
    assert Path("a.abc").read_text() == "yesterday's cache"
    sinew("bake", "arm", "-o", "a.abc")
    assert list(files()) == [Path("a.abc")]


@pytest.mark.parametrize("option", ["--output=locked/a.abc", "--output=locked/a.#.obj", "--output=kept.pc2"])
def test_an_unwritable_target_is_found_before_the_simulation(program, arm, tmp_path, option):
    (tmp_path / "locked").mkdir(mode=0o555)
    (tmp_path / "kept.pc2").touch(mode=0o444)
    bound_by_permissions = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    diverging = [*arm, "--set", "solver.tolerance=1e-25"]
    command = [*bound_by_permissions, program, "bake", *diverging, option]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.returncode, "Permission denied" in result.stderr) == (1, True)
