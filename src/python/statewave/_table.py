"""Distance tables, lists of states, and the cache of pattern databases."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Unpack

from . import _native
from ._errors import StoppedError
from ._options import MOST_THREADS, Line, SearchOptions, StrPath, settings, whole, whole_or_none
from ._positions import line_of
from ._results import Fields, Result, States

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._puzzle import Puzzle

# What `Table.distances` gives for a position that cannot reach the goal, and for one that the table
# lacks.
DEAD = -1
ABSENT = -2


class Reply(NamedTuple):
    """What a table says of one position."""

    status: Literal["found", "dead", "absent"]
    distance: int | None
    moves: list[str] | None


class Table(Result):
    """A file of distances, from `Puzzle.table` or `open_table`. A pickle names the file.

    Attributes:
        complete, stopped_by: Whether it was written, and if not, the limit that stopped the search.
        from_start: Whether it has depths from the start, and not distances to the goal.
        max_depth: The last distance, if the table is partial.
        states, histogram, dead: Its states, those at each distance, and those that have none.
        bytes: The size of the file.
        engine, threads, seconds, ...: As in any search, if this call made the file.
    """

    path: Path
    complete: bool = True
    stopped_by: str | None = None
    pattern: str | None = None
    additive: bool = False
    from_start: bool | None
    max_depth: int | None
    states: int | None
    histogram: list[int] | None
    dead: int | None
    bytes: int | None
    engine: str | None = None
    threads: int | None = None
    ranks: int | None = None
    seconds: float | None = None
    spilled_bytes: int | None = None
    resumed_from: int | None = None

    def __init__(self, path: StrPath, fields: Fields) -> None:
        self.path = Path(path).absolute()
        if fields.get("complete", True):
            fields = {**fields, **json.loads(self._native.describe())}
        super().__init__(fields)

    def distances(
        self, positions: Iterable[Line] | NDArray[np.integer], *, threads: int | None = None
    ) -> NDArray[np.int64]:
        """The distance of each position: position lines, or an array with a row for each.

        A position that cannot reach the goal gets `DEAD`, which is -1. One that the table lacks
        gets `ABSENT`, which is -2. For a bad one, the `line` of the error counts positions from 1.
        """
        import numpy as np

        count = whole(
            "threads", (os.cpu_count() or 1) if threads is None else threads, 1, MOST_THREADS
        )
        if isinstance(positions, str):
            raise TypeError("distances takes many positions: for one, use query")
        if hasattr(positions, "__array__"):
            positions = np.asarray(positions)
        if not isinstance(positions, np.ndarray) or positions.dtype.kind in "OTU":
            found = self._native.distances(self._lines(positions), count)
        elif positions.dtype.kind not in "iu" or positions.ndim < 2 or 0 in positions.shape[1:]:
            kind = f"{positions.dtype} of shape {positions.shape}"
            raise ValueError(f"the array is {kind}, and not integers with a row for each position")
        else:
            self._lines(positions[:1])
            rows = positions.reshape(-1, int(np.prod(positions.shape[1:])))
            found = self._native.distances_of_rows(np.ascontiguousarray(rows, np.int64), count)
        return np.array(found, np.int64)

    def query(self, position: Line, *, path: bool = False) -> Reply:
        """What it knows of one position. With `path`, also the shortest way that `solve` gives."""
        distance, moves = self._native.query(self._lines([position])[0], path)
        if distance < 0:
            return Reply("dead" if distance == DEAD else "absent", None, None)
        return Reply("found", distance, moves)

    def list_states(
        self,
        *,
        depth: int | None = None,
        distance: int | None = None,
        farthest: bool = False,
        sample: int | None = None,
        seed: int = 0,
        **options: Unpack[SearchOptions],
    ) -> States:
        """Lists its states. The keywords are those of `Puzzle.states`."""
        chosen = selection(depth, distance, farthest, sample, seed)
        with settings(options) as checked:
            listed = _native.list_states(self._native, chosen, checked)
        return states(
            {"puzzle": self.puzzle, "metric": self.metric, "read_as": self.read_as}, listed
        )

    def to_puzzle(self) -> Puzzle:
        """The puzzle that it was made of."""
        return self._puzzle

    def _lines(self, positions: Iterable[Line]) -> list[str]:
        """Their position lines. Only text may begin with a number of its own.

        So the first sequence of each length is checked as a start, which takes no such number.
        """
        lines, lengths = [], set()
        for number, position in enumerate(positions, 1):
            lines.append(line := line_of(position))
            if not isinstance(position, str) and (length := line.count(" ")) not in lengths:
                self._puzzle._with_start_number(number, line)
                lengths.add(length)
        return lines

    @cached_property
    def _puzzle(self) -> Puzzle:
        from ._puzzle import Puzzle

        return Puzzle(self._native.puzzle(), self.puzzle)

    @cached_property
    def _native(self) -> _native.Table:
        if not self.complete:
            raise StoppedError("a limit stopped the search, so there is no table", self.stopped_by)
        native = _native.Table(self.path)
        contents = native.describe(), native.puzzle().write("statewave")
        if vars(self).setdefault("_contents", contents) != contents:
            raise OSError(f"{self.path} now holds another table")
        return native

    def __getstate__(self) -> Fields:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def _headline(self) -> str:
        if not self.complete:
            return f"stopped by the {self.stopped_by} limit"
        return f"{self.states:,} states in {self.bytes:,} bytes"


def open_table(path: StrPath) -> Table:
    """Opens a file that `Puzzle.table` or `statewave table` wrote. It is read in place."""
    from ._puzzle import Puzzle

    puzzle = Puzzle(_native.Table(path).puzzle(), os.fspath(path))
    return Table(path, puzzle._fields("{}", None))


def cache(cache_dir: StrPath | None = None, *, clear: bool = False) -> list[Fields]:
    """The pattern databases that `solve` has kept. With `clear`, it also removes them."""
    directory = cache_directory(cache_dir, no_cache=False)
    return [] if directory is None else list(json.loads(_native.cached_tables(directory, clear)))


def cache_directory(cache_dir: StrPath | None, no_cache: bool) -> StrPath | None:
    """The cache that these keywords ask for."""
    return None if no_cache else cache_dir or _native.default_cache_dir()


def selection(
    depth: int | None, distance: int | None, farthest: bool, sample: int | None, seed: int
) -> Fields:
    """Which states to list, as the extension module reads it."""
    if (depth is not None) + (distance is not None) + farthest > 1:
        raise ValueError("give at most one of depth, distance and farthest")
    return {
        "depth": whole_or_none("depth", depth),
        "distance": whole_or_none("distance", distance),
        "farthest": bool(farthest),
        "sample": whole_or_none("sample", sample),
        "seed": whole("seed", seed, most=2**64 - 1),
    }


def states(heading: Fields, listed: Fields) -> States:
    """The states that the extension module has `listed`."""
    return States({**heading, **listed, "complete": listed["stopped_by"] is None})
