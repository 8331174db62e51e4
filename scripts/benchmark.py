#!/usr/bin/env python3
"""Prints the tables of docs/benchmarks.md, in Markdown.

Times are wall time for a whole process, and memory is its peak resident size. Each is the median
of several runs, in which the commands of a table take turns.
"""

import argparse
import inspect
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from project import ROOT, build
from rush_lines import rush_lines
from tables import (
    THREADS,
    THROUGHPUT,
    Bench,
    Command,
    Peer,
    Table,
    beside,
    capped,
    costs,
    duration,
    megabytes,
    per_second,
    throughput,
    variants,
)
from timing import WORK_DIR

BOARDS = {
    "wide-83m": "step",
    "wide-246m": "step",
    "climb-12": "move",
    "dirty-dozen-12": "move",
    "roomy-4x5": "move",
}
SMALLER_BOARDS = {"klotski": "move", "maxi-ma": "move", "roomy-4x5": "move", "climb-12": "move"}
ROOMY_AND_WIDE = [
    "roomy-4x5 --metric step",
    "roomy-4x5 --metric move",
    "gated-klotski --metric step",
    "gated-klotski --metric move",
    "climb-24 --metric move --max-depth 70",
]
STANDARD = ["tiles:4x3", "tiles:6x2", "hanoi:14", "cube:corners", "pancake:11", "peg:english"]
CAYLEY = {
    "lrx:12": ["lrx:12"],
    "lx:12": ["lx:12"],
    "lrx:32 on sixteen 1s and sixteen 2s": ["lrx:32", "--start", "1 " * 16 + "2 " * 16],
    "cube:3x3x3 to depth 8": ["cube:3x3x3", "--max-depth", "8"],
}
DISTANCE_TABLES = [
    "tiles:4x3",
    "climb-12",
    "tiles:4x4 --pattern 1-6 --additive",
    "tiles:4x4 --pattern 1-7 --additive",
    "tiles:4x4 --pattern 8-15 --additive",
]
LISTS = {
    "korf-100": "tiles:4x4 --goal blank-first",
    "fifteen-80": "tiles:4x4",
    "twenty-four": "tiles:5x5 --goal blank-first",
    "cube-14": "cube:3x3x3 --memory 2GiB",
    "pancakes-40": "pancake:40",
}
QUERIES = 1_000_000
CENSUSES = [
    "klotski --vary --min-empty 2",
    "klotski --vary --min-empty 2 --goals",
    "hardest-4x6 --vary --min-empty 2 --max-empty 2",
    "hardest-5x5 --vary --min-empty 2 --max-empty 2",
    "shapes:4x4",
    "rush:5x5",
    "rush:5x5 --walls 1",
]
LARGE_LEVEL = ROOT / "data" / "benchmarks" / "four-halls.txt"


def enumeration(bench: Bench) -> Table:
    """`enumerate --engine table --symmetry off --threads 2`"""

    def peers(name: str, metric: str) -> list[Command]:
        values = {"name": name, "file": bench.file(name), "metric": metric, "threads": str(THREADS)}
        return [peer.command(**values) for peer in bench.peers]

    return beside(bench, BOARDS, [peer.label for peer in bench.peers], peers)


def roomy(bench: Bench) -> Table:
    """Roomy and wide boards"""
    yield ["`enumerate`", "Engine", *THROUGHPUT]
    for board in ROOMY_AND_WIDE:
        name, *flags = board.split()
        command = bench.search("enumerate", name, *flags, "--symmetry", "off")
        engines = ["table"] if "--max-depth" in flags else ["table", "bitmap"]
        timings = bench.time(*([*command, "--engine", engine] for engine in engines))
        for engine, timing in zip(engines, timings, strict=True):
            yield [f"`{board}`", engine, *throughput(timing)]


def threads(bench: Bench) -> Table:
    """One thread against two: wide-83m by steps"""
    commands = {str(count): bench.unfolded("wide-83m", "step", threads=count) for count in (1, 2)}
    return variants(bench, "Threads", commands)


def symmetry(bench: Bench) -> Table:
    """Symmetry: gated-klotski by steps"""
    command = bench.search("enumerate", "gated-klotski", "--metric", "step", "--engine", "table")
    modes = {mode: [*command, "--symmetry", mode] for mode in ("off", "auto")}
    return variants(bench, "Symmetry", modes)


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
    program = str(build("-p", "benches", "--bench", "pathfinding"))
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


def families(bench: Bench, puzzles: list[str]) -> Table:
    """Enumerates each of `puzzles`, which may be followed by flags."""
    timings = bench.time(*(bench.search("enumerate", *puzzle.split()) for puzzle in puzzles))
    yield ["Puzzle", "Engine", *THROUGHPUT]
    for puzzle, timing in zip(puzzles, timings, strict=True):
        yield [puzzle, timing.field("engine"), *throughput(timing)]


def standard(bench: Bench) -> Table:
    """The field's standard puzzles, with default flags"""
    return families(bench, STANDARD)


def cayley(bench: Bench) -> Table:
    """Cayley and coset graphs, with default flags"""
    timings = bench.time(*(bench.search("enumerate", *words) for words in CAYLEY.values()))
    yield ["Graph", "Engine", *THROUGHPUT]
    for label, timing in zip(CAYLEY, timings, strict=True):
        yield [label, timing.field("engine"), *throughput(timing)]


def distances(bench: Bench) -> Table:
    """Distance tables"""
    output = ["--output", str(bench.scratch / "distances.table")]
    commands = {
        f"table {words}": bench.search("table", *words.split(), *output)
        for words in DISTANCE_TABLES
    }
    commands["hardest climb-12"] = bench.search("hardest", "climb-12")
    yield ["Command", "States", "Time", "Memory", "Bits a state"]
    for label, timing in zip(commands, bench.time(*commands.values()), strict=True):
        states = timing.field("states")
        bits = f"{timing.field('bytes') * 8 / states:.2f}" if label.startswith("table") else ""
        yield [f"`{label}`", f"{states:,}", *costs(timing), bits]


def queries(bench: Bench) -> Table:
    """Queries of random states of tiles:4x3"""
    table, commands = str(bench.scratch / "queried.table"), {}
    subprocess.run(
        [bench.binary, "table", "tiles:4x3", "-o", table], capture_output=True, check=True
    )
    sample = [str(bench.binary), "states", table, "--sample", str(QUERIES), "--quiet"]
    positions = subprocess.check_output(sample, text=True).splitlines(keepends=True)
    random.Random(0).shuffle(positions)
    for count in (1, QUERIES):
        lines = bench.scratch / f"{count}.lines"
        lines.write_text("".join(positions[:count]))
        commands[count] = [str(bench.binary), "query", table, str(lines), "--threads", str(THREADS)]
    yield ["Queries", "Time", "Memory"]
    for count, timing in zip(commands, bench.time(*commands.values()), strict=True):
        yield [f"{count:,}", *costs(timing)]


def solving(bench: Bench) -> Table:
    """Iterative deepening, from no tables"""
    yield ["`solve`", "Positions", "Nodes", "Time", "Of that, tables", "Memory"]
    for name, words in LISTS.items():
        starts = ["--starts", str(ROOT / "data" / "benchmarks" / f"{name}.txt"), "--no-cache"]
        [timing] = bench.time(bench.search("solve", *words.split(), *starts))
        results = timing.results
        nodes = sum(result.get("nodes", 0) for result in results)
        tables = duration(sum(result.get("table_seconds", 0) for result in results))
        time, memory = costs(timing)
        yield [f"`{words}`, {name}", str(len(results)), per_second(nodes), time, tables, memory]


def bitmaps(bench: Bench) -> Table:
    """Large bitmaps (one run each)"""
    segmented = " ".join(["tiles:7x2", *capped("2GiB")])
    return families(replace(bench, runs=1), ["hanoi:16", "pancake:13", "tiles:7x2", segmented])


def censuses(bench: Bench, universes: list[str]) -> Table:
    """Takes the census of each of `universes`, which may be followed by flags."""
    timings = bench.time(*(bench.search("census", *universe.split()) for universe in universes))
    yield ["`census`", "Layouts", "Hardest", "Time", "Memory", "Layouts a second"]
    for universe, timing in zip(universes, timings, strict=True):
        layouts, hardest = timing.field("layouts"), str(timing.field("distance"))
        speed = per_second(layouts / timing.seconds)
        yield [f"`{universe}`", f"{layouts:,}", hardest, *costs(timing), speed]


def census(bench: Bench) -> Table:
    """The census"""
    return censuses(bench, CENSUSES)


def rush_6x6(bench: Bench) -> Table:
    """All of Rush Hour (one run)"""
    return censuses(replace(bench, runs=1), ["rush:6x6"])


def graphs(bench: Bench) -> Table:
    """Reports and exported graphs"""
    commands = {
        "report klotski": "html",
        "export climb-12 --format csv": "csv",
        "export burnt-pancake:8 --format aut": "aut",
    }
    yield ["Command", "States", "Edges", "Time", "Memory", "File"]
    for command, ending in commands.items():
        path = bench.scratch / f"graph.{ending}"
        question, puzzle, *flags = command.split()
        [timing] = bench.time(bench.search(question, puzzle, *flags, "--output", str(path)))
        counts = (f"{timing.field(name):,}" for name in ("states", "arcs"))
        yield [f"`{command}`", *counts, *costs(timing), f"{path.stat().st_size / 1e6:,.1f} MB"]
        path.unlink()


def ranks(bench: Bench) -> Table:
    """Ranks on one machine, from a binary that was built with MPI"""
    launcher = ["mpirun", "--bind-to", "none", "--oversubscribe"]
    launcher += ["--mca", "mpi_yield_when_idle", "1", "--mca", "btl", "self,vader"]
    launcher += ["--mca", "oob_tcp_if_include", "lo"]
    launcher += ["--allow-run-as-root"] if os.getuid() == 0 else []

    def job(count: int, command: Command) -> Command:
        return [*launcher, "-np", str(count), *command]

    def board(threads: int) -> Command:
        return bench.unfolded("wide-246m", "step", threads=threads)

    def hanoi(threads: int) -> Command:
        return bench.search("enumerate", "hanoi:16", threads=threads)

    jobs = {}
    for name, command in (("wide-246m by steps", board), ("hanoi:16", hanoi)):
        jobs[f"{name}, 1 process of 2 threads"] = command(2)
        jobs |= {f"{name}, {count} ranks of 1 thread": job(count, command(1)) for count in (2, 4)}
    jobs["4 ranks with nothing to do"] = job(4, bench.search("enumerate", "blocks:A.", threads=1))
    yield ["Job", "Time", "Memory of the largest rank"]
    for label, timing in zip(jobs, bench.time(*jobs.values()), strict=True):
        yield [label, duration(timing.seconds), megabytes(timing.median_of("peak_memory_bytes"))]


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
    "roomy": roomy,
    "threads": threads,
    "symmetry": symmetry,
    "small": small,
    "directed": directed,
    "rush": rush,
    "pathfinding": pathfinding,
    "disk": disk,
    "checkpoints": checkpoints,
    "standard": standard,
    "cayley": cayley,
    "distances": distances,
    "queries": queries,
    "solving": solving,
    "census": census,
    "graphs": graphs,
}
LONG: dict[str, Section] = {
    "named": named,
    "climb": climb,
    "bitmaps": bitmaps,
    "rush-6x6": rush_6x6,
}
SECTIONS = USUAL | LONG | {"ranks": ranks}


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
    add("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: those before named)")
    add("--long", action="store_true", help=f"also run {', '.join(LONG)}, which take longest")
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
    target = [*(["--features", "mpi"] if "ranks" in names else []), "--bin", "statewave"]
    binary = arguments.binary.resolve() if arguments.binary else build(*target)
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
