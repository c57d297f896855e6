"""Checks that includes point one way, and that SIMD lane types stay in solvers/. Prints each fault, and then fails."""

import argparse
import graphlib
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# A file may include its own layer and those before it. The files directly in app/ serve all three of its layers.
LAYERS = (
    "solvers",
    "engine/core",
    "engine/content",
    "engine/formats",
    "engine/scene",
    "engine/rigging",
    "engine/animation",
    "engine/runtime",
    "engine/output",
    "app",
    "app/render",
    "app/ui",
    "app/cli",
)
ENTRY_POINT = PurePosixPath("app/main.cpp")  # stands above every layer
INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"')
LANE_NAME = re.compile(
    r"\b(solvers/simd|Lanes|Floats|Ints|Doubles|Vec[346]f?s|Mat3f?s|Quatf?s|PointField|Placements|BeamNodes"
    r"|TubeSections|MuscleSection|kBatch|kBlock)\b"
)

Sources = dict[PurePosixPath, list[str]]  # lines, by path from the root


def read_sources(root: Path) -> Sources:
    paths = sorted(path for top in ("solvers", "engine", "app") for path in (root / top).rglob("*.[ch]pp"))
    return {PurePosixPath(path.relative_to(root)): path.read_text(encoding="utf-8").splitlines() for path in paths}


def includes(sources: Sources) -> Iterator[tuple[PurePosixPath, int, PurePosixPath]]:
    """Each including file, with the line's number and the file that it includes."""
    for path, lines in sources.items():
        for number, line in enumerate(lines, 1):
            if path != ENTRY_POINT and (match := INCLUDE.match(line)):
                yield path, number, PurePosixPath(match[1])


def layer_of(path: PurePosixPath) -> int | None:
    return max((rank for rank, layer in enumerate(LAYERS) if path.is_relative_to(layer)), default=None)


def layer_faults(sources: Sources) -> Iterator[str]:
    for path, number, included in includes(sources):
        own, other = layer_of(path), layer_of(included)
        if own is None or other is None:
            yield f"{path}:{number}: {path if own is None else included} is in no layer. Move it, or add to LAYERS."
        elif other > own:
            yield f"{path}:{number}: {LAYERS[own]} may not include {included}, which is of a later layer."


def cycle_faults(sources: Sources) -> Iterator[str]:
    """Every folder counts on its own, so a folder and its subfolder may not include each other either."""
    graph: dict[PurePosixPath, dict[PurePosixPath, str]] = {}
    for path, number, included in includes(sources):
        if path.parent != included.parent:
            graph.setdefault(path.parent, {}).setdefault(included.parent, f"{path}:{number} includes {included}")
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            folders = error.args[1][::-1]
            steps = [graph[folder][included] for folder, included in itertools.pairwise(folders)]
            yield "\n  ".join(["Folders form a cycle:", *steps])
            del graph[folders[0]][folders[1]]
        else:
            return


def lane_faults(sources: Sources) -> Iterator[str]:
    for path, lines in sources.items():
        for number, line in enumerate(lines, 1):
            if path.parts[0] != "solvers" and (match := LANE_NAME.search(line.partition("//")[0])):
                yield f"{path}:{number}: {match[1]} belongs in solvers/. Pass plain arrays to a solver."
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parent.parent)
    arguments = parser.parse_args()
    sources = read_sources(arguments.root)
    if not sources:
        sys.exit(f"{arguments.root}: holds no C++ sources. Give the repository's root.")
    if faults := [*layer_faults(sources), *cycle_faults(sources), *lane_faults(sources)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
