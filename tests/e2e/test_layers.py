"""The check of the code's layers, on small trees that break each of its rules."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/check_layers.py"
SOUND = {
    "solvers/skin/cloth.hpp": "Floats area;",
    "engine/scene/scene.hpp": '#include "solvers/skin/cloth.hpp"  // no Floats here',
    "app/cli/bake.cpp": '#include "engine/scene/scene.hpp"',
}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, ""),
        ({"engine/core/text.hpp": '\n#include "engine/scene/scene.hpp"'}, "text.hpp:2: engine/core may not include"),
        ({"engine/misc/a.hpp": '#include "engine/scene/scene.hpp"'}, "engine/misc/a.hpp is in no layer"),
        ({"solvers/a.hpp": '#include "solvers/skin/b.hpp"', "solvers/skin/b.hpp": '#include "solvers/a.hpp"'}, "cycle"),
        ({"engine/runtime/step.cpp": "Vec3fs points;"}, "step.cpp:1: Vec3fs belongs in solvers/"),
        ({"app/cli/bake.cpp": '#include "solvers/simd/lanes.hpp"'}, "bake.cpp:1: solvers/simd belongs in solvers/"),
    ],
)
def test_each_fault_is_named(tmp_path, change, message):
    for name, text in (SOUND | change).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = subprocess.run([sys.executable, SCRIPT, "--root", tmp_path], capture_output=True, text=True, check=False)
    assert result.returncode == (1 if change else 0)
    assert message in result.stderr
