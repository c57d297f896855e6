"""Runs Sinew and its peers on the same work, one after another, and prints a Markdown table."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from figures import FPS, Figures, figures_from

HERE = Path(__file__).resolve().parent
PAGE = HERE.parents[2] / "docs/performance.md"
TABLE_IN_PAGE = re.compile(r"(?<=<!-- bench -->).*?(?=<!-- /bench -->)", re.DOTALL)
WORKS = ("beams", "slab", "garment", "micro", "human")
COLUMNS = ("Work", "Program", "ms a frame", "Ratio", "Accuracy", "Settings")

Row = tuple[str, ...]


class Peer(NamedTuple):
    work: str
    name: str  # {} is its version
    script: str
    arguments: tuple[str | Path, ...] = ()


def peers(build: Path) -> list[Peer]:
    blender = ("blender", "--background", "--factory-startup", "--threads", "1", "--python-exit-code", "1")
    return [
        Peer("beams", "MuJoCo {} cable", "mujoco_beams.py", ("cable",)),
        Peer("beams", "MuJoCo {} rod", "mujoco_beams.py", ("rod",)),
        Peer("slab", "MuJoCo {} flex", "slab.py", ("mujoco", "1", "10")),
        Peer("slab", "Newton {} VBD", "slab.py", ("newton", "80", "1")),
        Peer("garment", "Bullet {}, quickest", "garment.py", (build / "bullet_garment", "10")),
        Peer("garment", "Bullet {}, tauter", "garment.py", (build / "bullet_garment", "50")),
        Peer("garment", "Blender {}", "garment.py", (*blender, "--python", HERE / "blender_garment.py", "--")),
        Peer("micro", "OpenCV {}", "opencv_micro.py"),
    ]


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def row(work: str, program: str, figures: Figures, ratio: str = "") -> Row:
    return (work, program, rounded(figures["ms"]), ratio, figures["accuracy"], figures["settings"])


def rows_alone(work: str, ours: Figures) -> Iterator[Row]:
    """For work that no peer runs, the yardsticks are real time and Sinew on one thread."""
    one_thread = ours["ms_one_thread"]
    yield row(work, "Sinew, 2 threads", ours, f"{1e3 / FPS / ours['ms']:.2f} times real time")
    yield ("", "Sinew, 1 thread", rounded(one_thread), f"{one_thread / ours['ms']:.2f}", "", "")
    whole = ours["ms_whole"]
    yield ("", "Sinew, 2 threads", rounded(whole), f"{1e3 / FPS / whole:.2f} times real time", "", "defaults")


def rows(work: str, build: Path) -> Iterator[Row]:
    command: list[str | Path] = [build / "sinew_bench", work]
    if work == "garment":
        command = [sys.executable, "-B", HERE / "garment.py", *command]
    if work == "human":
        command += [build / "examples/human.fbx", build / "examples/range_of_motion.bvh"]
    ours = figures_from(command)
    rivals = [peer for peer in peers(build) if peer.work == work]
    yield from [row(work, "Sinew", ours)] if rivals else rows_alone(work, ours)
    for peer in rivals:
        theirs = figures_from([sys.executable, "-B", HERE / peer.script, *peer.arguments])
        yield row("", peer.name.format(theirs["version"]), theirs, rounded(theirs["ms"] / ours["ms"]))


def table(works: list[str], build: Path) -> Iterator[str]:
    yield f"| {' | '.join(COLUMNS)} |"
    yield "|---" * len(COLUMNS) + "|"
    for work in works:
        for cells in rows(work, build):
            yield f"| {' | '.join(cells)} |"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"any of {', '.join(WORKS)}; by default, all")
    parser.add_argument("--write", action="store_true", help="also put the table into docs/performance.md")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    for work in arguments.works:
        if work not in WORKS:
            parser.error(f'there is no work "{work}". Choose from {", ".join(WORKS)}.')
    if arguments.write and arguments.works:
        parser.error("--write replaces the whole table, so name no work with it.")
    if arguments.write and not TABLE_IN_PAGE.search(PAGE.read_text()):
        parser.error(f"{PAGE} needs <!-- bench --> and <!-- /bench --> around the table's place.")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    lines = []
    for line in table(arguments.works or list(WORKS), arguments.build):
        print(line, flush=True)
        lines.append(line)
    if arguments.write:
        # Without blank lines, Markdown would take the marks as part of the table.
        PAGE.write_text(TABLE_IN_PAGE.sub(lambda _: "\n\n" + "\n".join(lines) + "\n\n", PAGE.read_text(), count=1))


if __name__ == "__main__":
    main()
