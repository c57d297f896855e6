"""Fixtures that run the built program, which ctest names in SINEW."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program():
    return Path(os.environ["SINEW"])


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SINEW_TEST_DATA"):
        pytest.skip("SINEW_TEST_DATA is not set")
    return Path(os.environ["SINEW_TEST_DATA"])


@pytest.fixture(scope="session")
def data_or_example(program):
    """Gives a file of the test data or, without that, the example that stands for it: the human, or its clip."""

    def find(name):
        if folder := os.environ.get("SINEW_TEST_DATA"):
            return Path(folder) / name
        example = program.parent / "examples" / ("range_of_motion.bvh" if name.endswith(".bvh") else "human.fbx")
        if not example.exists():
            pytest.skip("SINEW_TEST_DATA is not set, and the example human has not been downloaded")
        return example

    return find


@pytest.fixture(scope="session")
def arm(program):
    """The options for the example arm and its clip."""
    return ["--character", "arm", "--motion", program.parent / "examples/range_of_motion.bvh"]


@pytest.fixture
def sinew(program, tmp_path, monkeypatch):
    """Runs the program in an empty folder, with no display, and checks that it succeeds or, with `fails`, does not."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)

    def run(*arguments, fails=False, **options):
        result = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
        assert result.returncode > 0 if fails else result.returncode == 0, result.stderr
        return result

    return run
