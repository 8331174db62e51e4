"""Turns timings into the rows of a table."""

import argparse
import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from timing import WORK_DIR, Timing, alternate

THREADS = 2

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


def per_second(count: float) -> str:
    return f"{count / 1e6:.1f} million" if count < 1e9 else f"{count / 1e9:.2f} billion"


def costs(timing: Timing) -> list[str]:
    return [duration(timing.seconds), megabytes(timing.peak_bytes)]


def rate(timing: Timing) -> float:
    return float(timing.field("states") / timing.seconds)


def throughput(timing: Timing) -> list[str]:
    return [f"{timing.field('states'):,}", *costs(timing), per_second(rate(timing))]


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
