"""The keywords of a search, and its progress."""

from __future__ import annotations

import operator
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict

StrPath: TypeAlias = str | os.PathLike[str]
# A position line, or its numbers.
Line: TypeAlias = str | Iterable[SupportsIndex]

MOST_THREADS = 4096
MOST_SECONDS = 100 * 365 * 86_400
# A search that ends sooner shows no bar.
BAR_DELAY = 1.0


@dataclass(frozen=True)
class Progress:
    """How far a search has come.

    Attributes:
        phase: "forward", "backward", "tracing", "surveying", "building" or "deepening".
        depth: The depth reached in this phase.
        states: The states found in this phase.
        total: The most that `states` can become, if that is known.
        disk_bytes: The size of the work directory.
        hardest: In a census, the greatest distance so far.
    """

    phase: str
    depth: int
    states: int
    total: int | None
    disk_bytes: int
    hardest: int | None


class SearchOptions(TypedDict, total=False):
    """The keywords that every search takes. Each means what the command line's flag does.

    Attributes:
        threads: The number of worker threads. By default, the CPUs that the process may use.
        symmetry: "auto", "off", or for `enumerate` "full".
        engine: "auto", "table", "bitmap", or for `solve` "ida".
        memory: A cap on the memory of the search: bytes, or a size such as "8GiB".
        work_dir: A directory to spill to and to checkpoint in. The same call resumes from it.
        checkpoint_every: The least seconds between checkpoints.
        max_depth: The last depth to search.
        time_limit: The seconds to search for.
        progress: A function that gets a `Progress` for every layer, or whether to show a bar.
            By default a long search shows one in a terminal or a notebook.
        quiet: True shows no bar.
    """

    threads: int | None
    symmetry: Literal["auto", "off", "full"]
    engine: Literal["auto", "table", "bitmap", "ida"]
    memory: float | str | None
    work_dir: StrPath | None
    checkpoint_every: float
    max_depth: int | None
    time_limit: float | None
    progress: Callable[[Progress], object] | bool | None
    quiet: bool


class Changes(TypedDict, total=False):
    """The keywords that change a puzzle. They apply in this order."""

    moves: str | Iterable[str] | None
    start: Line | None
    goal: Line | None
    after: str | Iterable[str] | None


class Options(SearchOptions, Changes, total=False):
    """The keywords of a search of a `Puzzle`: those of `SearchOptions`, and these.

    Attributes:
        metric: What counts as one move. By default, the puzzle's own.
        moves, start, goal, after: Change the puzzle first, as its methods of these names do.
    """

    metric: str | None


@dataclass
class Settings:
    """The checked keywords, as the extension module reads them."""

    metric: str | None
    threads: int | None
    symmetry: str
    engine: str
    memory: str | None
    work_dir: StrPath | None
    checkpoint_every: timedelta
    max_depth: int | None
    time_limit: timedelta | None
    top: int
    count: bool
    cache_dir: StrPath | None
    observer: Callable[..., object] | None = None
    every_layer: bool = False


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = sys.maxsize) -> int:
    """The whole number that was given for the keyword `name`."""
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name}={number} is not from {least} to {most}")
    return number


def whole_or_none(name: str, value: SupportsIndex | None) -> int | None:
    """The same for a keyword that may be None."""
    return None if value is None else whole(name, value)


def check_keywords(given: Mapping[str, object], known: Iterable[str]) -> None:
    """Raises what Python does for an unknown keyword."""
    for name in given.keys() - known:
        raise TypeError(f"got an unexpected keyword argument {name!r}")


@contextmanager
def settings(
    options: SearchOptions,
    *,
    metric: str | None = None,
    top: int = 0,
    count: bool = False,
    cache_dir: StrPath | None = None,
) -> Iterator[Settings]:
    """The settings of one search, with its progress bar for as long as it runs."""
    check_keywords(options, SearchOptions.__annotations__)
    threads, memory, limit = (
        options.get("threads"),
        options.get("memory"),
        options.get("time_limit"),
    )
    checked = Settings(
        metric=metric,
        threads=None if threads is None else whole("threads", threads, 1, MOST_THREADS),
        symmetry=_name(options.get("symmetry")),
        engine=_name(options.get("engine")),
        memory=memory if memory is None or isinstance(memory, str) else str(int(memory)),
        work_dir=options.get("work_dir"),
        checkpoint_every=_duration("checkpoint_every", options.get("checkpoint_every", 60)),
        max_depth=whole_or_none("max_depth", options.get("max_depth")),
        time_limit=None if limit is None else _duration("time_limit", limit),
        top=whole("top", top),
        count=bool(count),
        cache_dir=cache_dir,
    )
    progress, bar = options.get("progress"), _Bar()
    if callable(progress):
        checked.observer, checked.every_layer = lambda *it: progress(Progress(*it)), True
    elif progress or (progress is None and not options.get("quiet") and _is_watched()):
        checked.observer = lambda *it: bar.show(Progress(*it))
        bar.due += 0 if progress else BAR_DELAY
    try:
        yield checked
    finally:
        bar.close()


def _name(choice: object) -> str:
    return "auto" if choice is None else str(choice)


def _duration(name: str, seconds: float) -> timedelta:
    if not seconds >= 0:
        raise ValueError(f"{name}={seconds} is no number of seconds")
    return timedelta(seconds=min(float(seconds), MOST_SECONDS))


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Bar:
    """A bar for each phase of a search, from the time that is `due`."""

    def __init__(self) -> None:
        self.due = time.monotonic()
        self._phase = ""
        self._bar: Any = None

    def show(self, progress: Progress) -> None:
        if time.monotonic() < self.due:
            return
        if self._bar is None or progress.phase != self._phase or progress.states < self._bar.n:
            from tqdm import tqdm

            self.close()
            self._phase = progress.phase
            self._bar = tqdm(
                initial=progress.states,
                total=progress.total,
                unit=" states",
                unit_scale=True,
                leave=False,
            )
        is_census = progress.phase == "surveying"
        place = f"hardest {progress.hardest}" if is_census else f"depth {progress.depth}"
        self._bar.set_description_str(f"{progress.phase}, {place}", refresh=False)
        self._bar.total = progress.total
        self._bar.update(progress.states - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
