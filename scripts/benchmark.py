#!/usr/bin/env python3
"""Prints the tables of docs/benchmarks.md, in Markdown.

Times are wall time for a whole process, and memory is its peak resident size. Each is the median
of several runs, in which the commands of a table take turns.
"""

import argparse
import inspect
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

from project import ROOT, build
from rush_lines import rush_lines
from timing import WORK_DIR, Timing, alternate

THREADS = 2
BOARDS = {
    "wide-83m": "step",
    "wide-246m": "step",
    "climb-12": "move",
    "dirty-dozen-12": "move",
    "roomy-4x5": "move",
}
SMALLER_BOARDS = {"klotski": "move", "maxi-ma": "move", "roomy-4x5": "move", "climb-12": "move"}
LARGE_LEVEL = ROOT / "data" / "benchmarks" / "four-halls.txt"

Command = list[str]
# A table's header, and then its rows.
Table = Iterator[Sequence[str]]


@dataclass(frozen=True)
class Peer:
    """Another program that enumerates a board."""

    label: str
    template: str

    @classmethod
    def parse(cls, text: str) -> "Peer":
        label, _, template = text.partition("=")
        if not label or not template:
            raise argparse.ArgumentTypeError("give LABEL=COMMAND")
        return cls(label, template)

    def command(self, **values: str) -> Command:
        words = shlex.split(self.template)
        for name, value in values.items():
            words = [word.replace(f"{{{name}}}", value) for word in words]
        return words


@dataclass(frozen=True)
class Bench:
    """What every section works with."""

    binary: Path
    runs: int
    scratch: Path
    peers: list[Peer]
    boards: list[str]
    rush_count: int

    def search(self, question: str, puzzle: str, *flags: str, threads: int = THREADS) -> Command:
        common = ["--json", "--quiet", "--threads", str(threads)]
        return [str(self.binary), question, puzzle, *common, *flags]

    def unfolded(self, puzzle: str, metric: str, *flags: str, threads: int = THREADS) -> Command:
        """Enumerates with the table engine and no symmetry."""
        plain = ["--metric", metric, "--engine", "table", "--symmetry", "off"]
        return self.search("enumerate", puzzle, *plain, *flags, threads=threads)

    def time(self, *commands: Command) -> list[Timing]:
        return alternate(commands, self.runs, self.scratch)

    def chosen(self, boards: dict[str, str]) -> list[tuple[str, str]]:
        return [item for item in boards.items() if not self.boards or item[0] in self.boards]

    def file(self, puzzle: str) -> str:
        path = self.scratch / f"{puzzle}.txt"
        subprocess.run([self.binary, "convert", puzzle, "--output", path], check=True)
        return str(path)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def costs(timing: Timing) -> list[str]:
    return [duration(timing.seconds), megabytes(timing.peak_bytes)]


def rate(timing: Timing) -> float:
    return float(timing.field("states") / timing.seconds)


def throughput(timing: Timing) -> list[str]:
    return [f"{timing.field('states'):,}", *costs(timing), f"{rate(timing) / 1e6:.1f} million"]


THROUGHPUT = ["States", "Time", "Memory", "States a second"]


def beside(
    bench: Bench,
    boards: dict[str, str],
    labels: list[str],
    others: Callable[[str, str], list[Command]],
) -> Table:
    """Enumerates each board, in turns with the `others` for its name and metric."""
    columns = ("time", "memory", "time ÷ ours", "memory ÷ ours")
    yield ["Board", "Metric", *THROUGHPUT, *(f"{one} {what}" for one in labels for what in columns)]
    all_ratios = []
    for name, metric in bench.chosen(boards):
        ours, *theirs = bench.time(bench.unfolded(name, metric), *others(name, metric))
        ratios = [(one.seconds / ours.seconds, one.peak_bytes / ours.peak_bytes) for one in theirs]
        all_ratios.append(ratios)
        row = [name, metric, *throughput(ours)]
        for timing, pair in zip(theirs, ratios, strict=True):
            row += [*costs(timing), *(f"{ratio:.2f}" for ratio in pair)]
        yield row
    if labels and len(all_ratios) > 1:
        row = ["geometric mean", "", *("" for _ in THROUGHPUT)]
        for pairs in zip(*all_ratios, strict=True):
            row += ["", "", *(f"{geometric_mean(each):.2f}" for each in zip(*pairs, strict=True))]
        yield row


def variants(bench: Bench, heading: str, commands: dict[str, Command]) -> Table:
    """Compares the rate of each command with that of the first."""
    timings = bench.time(*commands.values())
    spills = any(WORK_DIR in command for command in commands.values())
    yield [heading, *THROUGHPUT, "Rate ÷ first row's", *(["Spilled"] if spills else [])]
    for label, timing in zip(commands, timings, strict=True):
        spilled = [megabytes(timing.median_of("spilled_bytes"))] if spills else []
        yield [label, *throughput(timing), f"{rate(timing) / rate(timings[0]):.2f}", *spilled]


def capped(size: str) -> list[str]:
    return ["--memory", size, "--work-dir", WORK_DIR]


def enumeration(bench: Bench) -> Table:
    """`enumerate --engine table --symmetry off --threads 2`"""

    def peers(name: str, metric: str) -> list[Command]:
        values = {"name": name, "file": bench.file(name), "metric": metric, "threads": str(THREADS)}
        return [peer.command(**values) for peer in bench.peers]

    return beside(bench, BOARDS, [peer.label for peer in bench.peers], peers)


def threads(bench: Bench) -> Table:
    """One thread against two: wide-83m by steps"""
    commands = {str(count): bench.unfolded("wide-83m", "step", threads=count) for count in (1, 2)}
    return variants(bench, "Threads", commands)


def symmetry(bench: Bench) -> Table:
    """Symmetry: gated-klotski by steps"""
    command = bench.search("enumerate", "gated-klotski", "--metric", "step", "--symmetry")
    return variants(bench, "Symmetry", {mode: [*command, mode] for mode in ("off", "auto")})


def small(bench: Bench) -> Table:
    """Small puzzles"""
    many_runs = replace(bench, runs=7 * bench.runs)
    klotski, bloxorz = many_runs.time(
        bench.search("solve", "klotski"), bench.search("solve", "bloxorz:all")
    )
    yield ["Command", "Measured", "Time"]
    yield ["`solve klotski`", "the search", duration(klotski.median_of("seconds"))]
    yield ["`solve klotski`", "the whole process", duration(klotski.seconds)]
    yield ["`solve bloxorz:all`", "the whole process", duration(bloxorz.seconds)]


def directed(bench: Bench) -> Table:
    """A large Bloxorz level against climb-12, by moves"""
    commands = {
        "`enumerate` climb-12": bench.unfolded("climb-12", "move"),
        f"`enumerate` {LARGE_LEVEL.stem}": bench.unfolded(str(LARGE_LEVEL), "move"),
        f"`hardest` {LARGE_LEVEL.stem}": bench.search("hardest", str(LARGE_LEVEL)),
    }
    return variants(bench, "Search", commands)


def rush(bench: Bench) -> Table:
    """`solve` on a file of Rush Hour lines"""
    path = bench.scratch / "rush.txt"
    with path.open("w") as file:
        file.writelines(rush_lines(bench.rush_count))
    counts = (1, THREADS)
    timings = bench.time(*(bench.search("solve", str(path), threads=count) for count in counts))
    yield ["Threads", "Puzzles", "Time", "Memory", "Puzzles a second"]
    for count, timing in zip(counts, timings, strict=True):
        speed = bench.rush_count / timing.seconds
        yield [str(count), f"{bench.rush_count:,}", *costs(timing), f"{speed:,.0f}"]


def pathfinding(bench: Bench) -> Table:
    """The `pathfinding` crate's breadth-first search, on one thread and our move generator"""
    program = str(build("--bench", "pathfinding"))
    return beside(bench, SMALLER_BOARDS, ["pathfinding"], lambda *board: [[program, *board]])


def disk(bench: Bench) -> Table:
    """Past the memory cap: wide-246m by steps"""
    command = bench.unfolded("wide-246m", "step")
    caps = {size: command + capped(size) for size in ("128MiB", "64MiB")}
    return variants(bench, "Cap", {"none": command, **caps})


def checkpoints(bench: Bench) -> Table:
    """The cost of checkpoints: wide-246m by steps"""
    command = bench.unfolded("wide-246m", "step")
    kept = [*command, "--work-dir", WORK_DIR]
    commands = {
        "none": command,
        "every 60 s (the default)": kept,
        "every 2 s": [*kept, "--checkpoint-every", "2"],
        "after every layer": [*kept, "--checkpoint-every", "0"],
    }
    return variants(bench, "Checkpoints", commands)


def named(bench: Bench) -> Table:
    """Billions of states, by steps (one run each)"""
    commands = {
        "named-7, no cap": bench.unfolded("named-7", "step"),
        "named-8, 1GiB": bench.unfolded("named-8", "step", *capped("1GiB")),
    }
    return variants(replace(bench, runs=1), "Board and cap", commands)


def climb(bench: Bench) -> Table:
    """climb-15 by moves, under 1GiB (one run each)"""
    once = replace(bench, runs=1)
    flags = ["--metric", "move", "--engine", "table", *capped("1GiB")]
    yield ["Command", "Answer", "Time", "Memory"]

    [solved] = once.time(bench.search("solve", "climb-15", *flags))
    yield ["`solve`", f"{solved.field('length')} moves", *costs(solved)]

    moves = bench.scratch / "moves.txt"
    moves.write_text(" ".join(solved.field("moves")))
    [verified] = once.time([str(bench.binary), "verify", "climb-15", str(moves), "--json"])
    yield ["`verify`", "valid" if verified.field("valid") else "not valid", *costs(verified)]

    [whole] = once.time(bench.search("enumerate", "climb-15", *flags))
    answer = f"{whole.field('states'):,} states, radius {whole.field('radius')}"
    yield ["`enumerate`", answer, *costs(whole)]


Section = Callable[[Bench], Table]
USUAL: dict[str, Section] = {
    "enumerate": enumeration,
    "threads": threads,
    "symmetry": symmetry,
    "small": small,
    "directed": directed,
    "rush": rush,
    "pathfinding": pathfinding,
    "disk": disk,
    "checkpoints": checkpoints,
}
LONG: dict[str, Section] = {"named": named, "climb": climb}
SECTIONS = USUAL | LONG


def print_section(section: Section, bench: Bench) -> None:
    print(f"### {inspect.getdoc(section)}\n", flush=True)
    for index, row in enumerate(section(bench)):
        print(f"| {' | '.join(row)} |", flush=True)
        if index == 0:
            print(f"|{' --- |' * len(row)}")
    print()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all but the long ones)")
    add("--long", action="store_true", help=f"also run {' and '.join(LONG)}, which take longest")
    add("--runs", type=int, default=3, metavar="N", help="runs of each command (default: 3)")
    add("--binary", type=Path, help="time this statewave binary, and build none")
    add(
        "--peer",
        type=Peer.parse,
        action="append",
        default=[],
        metavar="LABEL=COMMAND",
        help="time another program beside us in `enumerate`; {name}, {file}, {metric} and "
        "{threads} in COMMAND are filled in",
    )
    add(
        "--board",
        choices=BOARDS | SMALLER_BOARDS,
        action="append",
        default=[],
        help="in `enumerate` and `pathfinding`, take only this board",
    )
    add("--rush-lines", type=int, default=100_000, metavar="N", help="the puzzles in `rush`")
    add("--scratch", type=Path, default=ROOT / "target", help="where work directories go")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"no section is called {unknown[0]}")
    if min(arguments.runs, arguments.rush_lines) < 1:
        parser.error("--runs and --rush-lines must be at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    names = [*(arguments.sections or USUAL), *(LONG if arguments.long else ())]
    binary = arguments.binary.resolve() if arguments.binary else build("--bin", "statewave")
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        bench = Bench(
            binary=binary,
            runs=arguments.runs,
            scratch=Path(scratch),
            peers=arguments.peer,
            boards=arguments.board,
            rush_count=arguments.rush_lines,
        )
        for name in dict.fromkeys(names):
            print_section(SECTIONS[name], bench)


if __name__ == "__main__":
    main()
