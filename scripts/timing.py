"""Times whole processes against each other."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

# In a command, this stands for a directory that is new for each run.
WORK_DIR = "{work-dir}"

# A child's peak memory starts from its parent's, so without this small go-between no peak reads
# less than Python's own, about 15 MB.
GNU_TIME = shutil.which("time") if sys.platform == "linux" else None


@dataclass(frozen=True)
class Timing:
    """One run of a command, or the medians of several."""

    seconds: float
    peak_bytes: float
    # The first line of each run's output.
    outputs: tuple[str, ...]
    # The whole output of the last run, up to a limit.
    text: str

    @property
    def results(self) -> list[Any]:
        """The JSON on each line of the last run's output."""
        return [json.loads(line) for line in self.text.splitlines()]

    def field(self, name: str) -> Any:
        """A field of the JSON that the command printed, which every run must agree on."""
        first, *others = (json.loads(output)[name] for output in self.outputs)
        if any(other != first for other in others):
            sys.exit(f"the runs disagree on {name}")
        return first

    def median_of(self, name: str) -> float:
        """The median of a number in the JSON that the command printed."""
        return median(float(json.loads(output)[name]) for output in self.outputs)


def alternate(commands: Sequence[Sequence[str]], runs: int, scratch: Path) -> list[Timing]:
    """The medians of each command. They take turns, so that drift falls on all alike."""
    rounds = [[run_once(command, scratch) for command in commands] for _ in range(runs)]
    return [
        Timing(
            median(run.seconds for run in timings),
            median(run.peak_bytes for run in timings),
            tuple(output for run in timings for output in run.outputs),
            timings[-1].text,
        )
        for timings in zip(*rounds, strict=True)
    ]


def run_once(command: Sequence[str], scratch: Path) -> Timing:
    """Runs a command to its end, and ends the script if it fails."""
    with tempfile.TemporaryDirectory(dir=scratch) as directory:
        work_dir, output, peak = (Path(directory, name) for name in ("work", "output", "peak"))
        words = [str(work_dir) if word == WORK_DIR else word for word in command]
        wrapper = [GNU_TIME, "--format=%M", f"--output={peak}"] if GNU_TIME else []
        with output.open("w") as sink:
            began = time.perf_counter()
            child = subprocess.Popen(wrapper + words, stdin=subprocess.DEVNULL, stdout=sink)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        # A search that stops at the depth that it was given exits with 3.
        if child.returncode != (3 if "--max-depth" in words else 0):
            sys.exit(f"`{shlex.join(words)}` exited with {child.returncode}")
        resident = int(peak.read_text().split()[-1]) if GNU_TIME else usage.ru_maxrss
        unit = 1 if sys.platform == "darwin" else 1024
        with output.open(errors="replace") as printed:
            first = printed.readline()
            return Timing(seconds, resident * unit, (first,), first + printed.read(1 << 20))
