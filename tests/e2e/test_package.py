import subprocess
from pathlib import Path

import pytest
from PIL import Image
from readers import alembic_meshes


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def install(build, folder):
    run("cmake", "--install", build, "--prefix", folder / "usr")


def unpack_package(build, folder):
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", "package")
    (package,) = Path("package").glob("sinew_*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in needs for name in ("libassimp", "libgomp", "fonts-inter", "libegl1"))
    run("dpkg-deb", "--extract", package, folder)


@pytest.mark.parametrize("deliver", [install, unpack_package])
def test_an_installed_copy_runs_from_any_folder_without_the_checkout(program, tmp_path, monkeypatch, deliver):
    monkeypatch.chdir(tmp_path)
    deliver(program.parent, tmp_path / "first")
    prefix = Path("first").rename("moved é").resolve() / "usr"
    run("desktop-file-validate", prefix / "share/applications/sinew.desktop")
    assert (prefix / "share/icons/hicolor/scalable/apps/sinew.svg").exists()
    sinew = prefix / "bin/sinew"
    assert str(Path(__file__).parents[2]).encode() + b"/" not in sinew.read_bytes()
    made = {file.name for file in (program.parent / "examples").iterdir() if file.suffix not in (".whl", ".log")}
    assert {file.name for file in (prefix / "libexec/sinew/examples").iterdir()} == made
    run(sinew, "farm", "--openjd", "job.json")
    assert "moved é/usr/libexec/sinew/examples/range_of_motion.bvh" in Path("farm/shot/scene.json").read_text()
    run(sinew, "bake", "arm", "--layers", "muscles", "-o", "a.abc", "--stills", "a.png")
    assert "biceps_long_head_l" in alembic_meshes("a.abc")
    assert Image.open("a.png").size == (480, 480)
