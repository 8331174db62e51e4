"""A puzzle, and the questions that can be asked of it."""

from __future__ import annotations

import json
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, Unpack, cast

from . import _census, _native, _table
from ._errors import PuzzleError
from ._graph import Graph
from ._options import Changes, Line, Options, SearchOptions, Settings, StrPath, settings
from ._positions import line_of
from ._results import Enumeration, Fields, Hardest, Solution, States, Verdict, integer


def _words(moves: str | Iterable[str], separator: str) -> str:
    return moves if isinstance(moves, str) else separator.join(moves)


class Puzzle:
    """Rules, a start and a goal. It never changes: get one from `load`, `parse` or `cayley`.

    Its searches take the keywords of `Options`. A search that reaches a limit still gives a
    result, in which `complete` is False and `stopped_by` names the limit.
    """

    def __init__(self, native: _native.Puzzle, label: str = "puzzle") -> None:
        self._native = native
        self._label = label

    @property
    def name(self) -> str:
        """Its own name, or else what it was loaded as."""
        return str(self._description()["name"] or self._label)

    @property
    def kind(self) -> str:
        """Its family, such as "blocks" or "tiles"."""
        return str(self._description()["kind"])

    @property
    def credit(self) -> str | None:
        """Who designed it, if its file says."""
        return cast("str | None", self._description()["credit"])

    @property
    def metric(self) -> str:
        """What counts as one move, unless a search is told otherwise."""
        return str(self._description()["metric"])

    @property
    def metrics(self) -> list[str]:
        """Every metric that it has."""
        return list(self._description()["metrics"])

    @property
    def read_as(self) -> str:
        """Its family, size, pieces and goal, in words."""
        return str(self._description()["read_as"])

    @property
    def position(self) -> str:
        """Its start, as a position line."""
        return self._native.position()

    def state_count(self) -> int | None:
        """The number of reachable states, if that is known without a search, as for a group."""
        digits = self._native.state_count()
        return None if digits is None else integer(digits)

    def with_start(self, position: Line) -> Puzzle:
        """The same puzzle from another position: a position line, or its numbers."""
        return self._with("start", line_of(position))

    def with_starts(self, lines: str | Iterable[Line]) -> list[Puzzle]:
        """The same puzzle from each position. Text is read as a file of `--starts` is."""
        if not isinstance(lines, str):
            return [self._with_start_number(number, it) for number, it in enumerate(lines, 1)]
        starts = self._native.with_starts(lines.encode())
        return [Puzzle(starts.get(index), self._label) for index in range(starts.count())]

    def with_goal(self, position: Line) -> Puzzle:
        """The same puzzle with another goal. Tiles also take "blank-first" and "blank-last"."""
        return self._with("goal", line_of(position))

    def with_moves(self, moves: str | Iterable[str]) -> Puzzle:
        """The same permutation puzzle with only these moves or algorithms, such as "U,R,F2"."""
        return self._with("moves", _words(moves, ","))

    def after(self, moves: str | Iterable[str]) -> Puzzle:
        """The same puzzle, started where these moves lead."""
        return self._with("after", _words(moves, " "))

    def enumerate(self, *, top: int = 10, **options: Unpack[Options]) -> Enumeration[Puzzle]:
        """Counts the states at each depth, and lists the `top` deepest."""
        _, fields = self._ask("enumerate", options, top=top)
        fields["from_all_images"] = options.get("symmetry") == "full"
        return Enumeration(fields, self._of_file)

    def solve(
        self,
        *,
        count: bool = False,
        boards: bool = False,
        cache_dir: StrPath | None = None,
        no_cache: bool = False,
        **options: Unpack[Options],
    ) -> Solution:
        """Finds a shortest solution, or proves that there is none.

        Args:
            count: Also count the shortest solutions.
            boards: Also give each position on the way.
            cache_dir: Where to keep pattern databases. By default, the user's cache folder.
            no_cache: Neither read nor write them there.
        """
        cache = _table.cache_directory(cache_dir, no_cache)
        puzzle, fields = self._ask("solve", options, boards, count=count, cache_dir=cache)
        return puzzle._solution(fields, count)

    def hardest(self, *, top: int = 10, **options: Unpack[Options]) -> Hardest[Puzzle]:
        """Measures each reachable state's distance to the goal, and lists the `top` farthest."""
        puzzle, fields = self._ask("hardest", options, top=top)
        if fields["complete"] and fields["distance"] is None:
            fields["reason"] = puzzle._native.obstacle()
        return Hardest(fields, self._of_file)

    def census(
        self,
        *,
        vary: bool = False,
        min_empty: int | None = None,
        max_empty: int | None = None,
        shapes: str | Iterable[str] | None = None,
        goals: bool = False,
        diameter: bool = False,
        min_distance: int | None = None,
        top: int = 10,
        **options: Unpack[Options],
    ) -> _census.Census:
        """Surveys every layout of its pieces, reachable or not.

        Args:
            vary: Keep the pieces that the goal names, and take any number of each other kind.
            min_empty, max_empty: With `vary`, only the sets that leave so many cells empty.
            shapes: With `vary`, also these shapes in every orientation, such as "1,2,L3".
            goals: Also take every place of the one named piece as the goal.
            diameter: Also find the longest of all shortest paths.
            min_distance: Give `records` of the components whose hardest layout is this hard.
            top: How many of the hardest layouts to list.
        """
        listed = None if shapes is None else _words(shapes, ",")
        empty = _census.empty_cells(vary, min_empty, max_empty, listed)
        scope = _census.scope(min_distance, empty, listed, goals, diameter)
        with self._search(options, top=top) as (puzzle, checked):
            found = _native.census(puzzle._native, scope, checked)
        asked = ["goals"] * bool(goals) + ["diameter", "diameter_puzzle"] * bool(diameter)
        fields = {**dict.fromkeys(asked), **puzzle._fields(found, checked.metric)}
        return _census.Census(fields, self._of_file)

    def verify(self, moves: str | Iterable[str], *, metric: str | None = None) -> Verdict:
        """Replays `moves`, and says whether they are legal and reach the goal."""
        found = _native.verify(self._native, _words(moves, " "), metric)
        return Verdict(self._fields(found, metric))

    def table(
        self,
        path: StrPath,
        *,
        from_start: bool = False,
        pattern: str | Iterable[int] | None = None,
        additive: bool = False,
        **options: Unpack[Options],
    ) -> _table.Table:
        """Writes every reachable state's distance to the goal to a file, and opens it.

        Args:
            from_start: Keep each state's depth from the start instead.
            pattern: Make a pattern database, in which only these pieces keep their identity. They
                have their numbers of a position line, which count from 1.
            additive: Count only the moves of the pattern's tiles.
        """
        if (additive and pattern is None) or (from_start and pattern is not None):
            raise ValueError("additive needs a pattern, and from_start cannot have one")
        if pattern is not None and not isinstance(pattern, str):
            pattern = ",".join(map(str, pattern))
        with self._search(options) as (puzzle, checked):
            found = _native.save_table(
                puzzle._native, path, (from_start, pattern, additive), checked
            )
        return _table.Table(path, puzzle._fields(found, checked.metric))

    def states(
        self,
        *,
        depth: int | None = None,
        distance: int | None = None,
        farthest: bool = False,
        sample: int | None = None,
        seed: int = 0,
        **options: Unpack[Options],
    ) -> States:
        """Lists the reachable states: all, or those at a `depth`, a `distance` or the `farthest`.

        `sample` draws so many of them, uniformly and without repeats, as `seed` decides.
        """
        selection = _table.selection(depth, distance, farthest, sample, seed)
        with self._search(options) as (puzzle, checked):
            listed = _native.list_states(puzzle._native, selection, checked)
        return _table.states(puzzle._fields("{}", checked.metric), listed)

    def graph(self, **options: Unpack[Options]) -> Graph:
        """The whole state graph, in memory. For millions of states, use `export`."""
        with self._search(options) as (puzzle, checked):
            return Graph(puzzle.name, **_native.graph(puzzle._native, checked))

    def export(
        self,
        path: StrPath,
        *,
        format: Literal["csv", "nodes", "graphml", "dot", "aut"] | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Writes the state graph to a file, in the format that its extension names.

        "csv" is a table of the edges, and "nodes" one of the nodes.
        """
        chosen = format or Path(path).suffix.lower().removeprefix(".")
        with self._search(options) as (puzzle, checked), _draft(path) as draft:
            _native.export(puzzle._native, draft, chosen, puzzle.name, checked)

    def report(self, path: StrPath, **options: Unpack[Options]) -> None:
        """Writes a web page with the statistics, the solution and the state graph."""
        with self._search(options) as (puzzle, checked), _draft(path) as draft:
            draft.write_text(_native.report(puzzle._native, puzzle.name, checked), encoding="utf-8")

    def to_text(self, format: Literal["statewave", "cells"] = "statewave") -> str:
        """The text of a puzzle file, which `parse` reads back."""
        return self._native.write(format)

    def svg(self, title: str | None = None) -> str:
        """A drawing of the start and the goals."""
        return self._native.draw_svg(self.name if title is None else title)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self._native.draw_text(self.name)

    def __repr__(self) -> str:
        return f"<Puzzle {self.name}: {self.position}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.to_text() == other.to_text()

    def __hash__(self) -> int:
        return hash(self.to_text())

    def __reduce__(self) -> tuple[object, ...]:
        return of_file, (self.to_text(), self._label)

    def _description(self, metric: str | None = None) -> Fields:
        return cast("Fields", json.loads(self._native.describe(metric)))

    def _of_file(self, text: str) -> Puzzle:
        return of_file(text, self._label)

    def _with(self, change: str, text: str) -> Puzzle:
        return Puzzle(self._native.changed(change, text), self._label)

    def _with_start_number(self, number: int, position: Line) -> Puzzle:
        """`with_start` for one of many positions. The line of an error is its `number`."""
        try:
            return self.with_start(position)
        except PuzzleError as error:
            raise PuzzleError(error.cause, number, error.column or 1, error.help) from None

    def _changed(self, changes: Changes) -> Puzzle:
        puzzle = self
        if (moves := changes.get("moves")) is not None:
            puzzle = puzzle.with_moves(moves)
        if (start := changes.get("start")) is not None:
            puzzle = puzzle.with_start(start)
        if (goal := changes.get("goal")) is not None:
            puzzle = puzzle.with_goal(goal)
        if (after := changes.get("after")) is not None:
            puzzle = puzzle.after(after)
        return puzzle

    @contextmanager
    def _search(self, options: Options, **question: Any) -> Iterator[tuple[Puzzle, Settings]]:
        """The puzzle as `options` change it, and the settings of its search."""
        own = {*Changes.__annotations__, "metric"}
        rest = cast("SearchOptions", {name: it for name, it in options.items() if name not in own})
        with settings(rest, metric=options.get("metric"), **question) as checked:
            yield self._changed(options), checked

    def _ask(
        self, name: str, options: Options, boards: bool = False, **question: Any
    ) -> tuple[Puzzle, Fields]:
        with self._search(options, **question) as (puzzle, checked):
            found = _native.ask(puzzle._native, name, puzzle.name, boards, checked)
        fields = puzzle._fields(found, checked.metric)
        if name != "solve" and fields["stopped_by"] == "memory":
            puzzle._warn_of_size()
        return puzzle, fields

    def _warn_of_size(self) -> None:
        if digits := self._native.state_count():
            warnings.warn(
                f"the graph has {Decimal(digits):,} states, and does not fit in memory: give "
                "max_depth or time_limit for its first layers, or work_dir to use the disk",
                RuntimeWarning,
                stacklevel=4,
            )

    def _fields(self, found: str, metric: str | None) -> Fields:
        """The fields that say what was asked, and then those of the JSON that was `found`."""
        about = self._description(metric)
        names = ["metric", "read_as"] + (
            [] if about["generators"] is None else ["generators", "directed"]
        )
        heading = {"puzzle": about["name"] or self._label, **{it: about[it] for it in names}}
        return {**heading, **json.loads(found)}

    def _solution(self, fields: Fields, count: bool) -> Solution:
        if count:
            fields.setdefault("solutions", None)
        if fields["solvable"] is False:
            fields["reason"] = self._native.obstacle()
        return Solution(fields, self)


def of_file(text: str, label: str) -> Puzzle:
    """The puzzle in a file that statewave wrote. Pickles call it by this name."""
    return Puzzle(_native.read(text.encode()).get(0), label)


def solve_all(
    puzzles: Iterable[Puzzle],
    *,
    count: bool = False,
    metric: str | None = None,
    cache_dir: StrPath | None = None,
    no_cache: bool = False,
    **options: Unpack[SearchOptions],
) -> list[Solution]:
    """Solves many puzzles in parallel, and shares pattern databases among them.

    The limits are for the whole list. Puzzles that `time_limit` keeps from starting are left out
    of the answer. The other keywords are those of `Puzzle.solve`.
    """
    listed, cache = list(puzzles), _table.cache_directory(cache_dir, no_cache)
    with settings(options, metric=metric, count=count, cache_dir=cache) as checked:
        found = _native.solve_all([puzzle._native for puzzle in listed], checked)
    pairs = zip(listed, found, strict=False)
    return [puzzle._solution(puzzle._fields(answer, metric), count) for puzzle, answer in pairs]


@contextmanager
def _draft(path: StrPath) -> Iterator[Path]:
    """A file beside `path`, which takes its place unless an exception comes first.

    A pipe or a device cannot be replaced, and is given itself.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        yield Path(path)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    draft.touch()
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
