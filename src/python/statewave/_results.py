"""What searches find. Each result has the fields of the command line's JSON as attributes."""

from __future__ import annotations

import copy
import decimal
import html
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, overload

from . import _native

if TYPE_CHECKING:
    from ._puzzle import Puzzle

Fields: TypeAlias = dict[str, Any]
# A `Puzzle`, or the key of a state of a `Space`.
P = TypeVar("P")

SCHEMA = 1
# The most positions that a notebook draws.
MOST_DRAWN = 10


def integer(digits: str) -> int:
    """The number with these digits, of which there may be more than `int` reads."""
    return int(decimal.Decimal(digits))


def counted(number: int | None, noun: str) -> str:
    """Such as "1 move" or "1,024 states"."""
    return f"{number:,} {noun}" + "s" * (number != 1)


def peak_memory_bytes() -> int:
    """The greatest resident size that this process has had."""
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak


def gallery(positions: Sequence[object], captions: Sequence[str]) -> str:
    """The first few of `positions` side by side, as HTML. Keys are only written."""
    cells = [
        it.svg(caption) if hasattr(it, "svg") else html.escape(f"{it} ({caption})")
        for it, caption in zip(positions[:MOST_DRAWN], captions, strict=False)
    ]
    row = "".join(f"<div>{cell}</div>" for cell in cells)
    return f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{row}</div>'


class Result:
    """What every result has. A field that is not known, as after a stop, is None.

    Attributes:
        puzzle: The puzzle's name.
        read_as: What the puzzle was read as, in words.
        generators, directed: For a permutation puzzle, the names of its moves, and whether some
            move cannot be undone.
    """

    schema: int
    version: str
    puzzle: str
    metric: str | None = None
    read_as: str | None = None
    generators: list[str] | None = None
    directed: bool | None = None

    def __init__(self, fields: Fields) -> None:
        self._fields = {"schema": SCHEMA, "version": _native.VERSION, **fields}
        vars(self).update(self._fields)

    def to_dict(self) -> Fields:
        """The object that the command line prints under `--json`."""
        return copy.deepcopy(self._fields)

    def _headline(self) -> str:
        raise NotImplementedError

    def _drawing(self) -> str:
        return ""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.puzzle}: {self._headline()}>"

    def _repr_html_(self) -> str:
        heading = f"<b>{html.escape(self.puzzle)}</b>: {html.escape(self._headline())}"
        return (
            f"<p>{heading}<br><small>{html.escape(self.read_as or '')}</small></p>{self._drawing()}"
        )


class SearchResult(Result):
    """The result of a search.

    Attributes:
        complete: Whether the search ran to its end.
        stopped_by: If not, the limit that stopped it: "depth", "time" or "memory".
        resumed_from: The depth of the checkpoint that it resumed.
    """

    engine: str
    threads: int
    ranks: int
    complete: bool
    stopped_by: str | None
    seconds: float
    peak_memory_bytes: int
    spilled_bytes: int
    resumed_from: int | None

    def __init__(self, fields: Fields) -> None:
        super().__init__({**fields, "peak_memory_bytes": peak_memory_bytes()})

    def _answer(self) -> str:
        raise NotImplementedError

    def _headline(self) -> str:
        return self._answer() if self.complete else f"stopped by the {self.stopped_by} limit"


class Listing(SearchResult, Generic[P]):
    """A result that lists the farthest positions, each with its entry of `position_distances`."""

    positions: list[P] | None
    position_distances: list[int] | None

    def __init__(self, fields: Fields, position: Callable[[Any], P]) -> None:
        super().__init__(fields)
        listed = fields["positions"]
        self.positions = None if listed is None else [position(it) for it in listed]

    def _drawing(self) -> str:
        return gallery(
            self.positions or [], [counted(it, "move") for it in self.position_distances or []]
        )


class Enumeration(Listing[P]):
    """The whole graph that can be reached from the start.

    Attributes:
        layers: The states at each depth, from 0.
        radius: The greatest depth.
        mean, deviation: Of the depth, over all states.
        arcs: The pairs of a state and one of its distinct successors.
        branching: Entry k counts the states with k successors.
        optimal: The depth of the nearest goal.
        positions: The deepest states.
    """

    states: int
    classes: int
    symmetry_order: int
    from_all_images: bool = False
    layers: list[int]
    radius: int | None
    mean: float | None
    deviation: float | None
    widest: int
    widest_depth: int
    arcs: int | None
    branching: list[int] | None
    goal_states: int | None
    optimal: int | None

    def __init__(self, fields: Fields, position: Callable[[Any], P]) -> None:
        self._chart: str = fields.pop("chart")
        super().__init__(fields, position)

    def svg(self) -> str:
        """The states at each depth, as a bar chart."""
        return self._chart

    def _answer(self) -> str:
        return f"{counted(self.states, 'state')}, radius {self.radius}"

    def _drawing(self) -> str:
        return self._chart


class Hardest(Listing[P]):
    """How far each reachable state is from the goal.

    Attributes:
        distance, count: The greatest distance, and the states that lie at it.
        histogram: The states at each distance, from 0.
        dead: The states that cannot reach the goal.
        positions: The farthest states.
        reason: Why no state can reach the goal, if that is so and a reason is known.
    """

    states: int
    distance: int | None
    count: int | None
    histogram: list[int]
    dead: int | None
    reason: str | None = None

    def _answer(self) -> str:
        if self.distance is None:
            return "no position can reach the goal"
        return f"the hardest position needs {counted(self.distance, 'move')}"


class BareSolution(SearchResult):
    """A shortest solution, or the proof that there is none.

    Attributes:
        solvable: Whether the goal can be reached. After a stop it is None, and never False.
        length: The number of moves in a shortest solution.
        lower_bound: No solution is shorter.
        solutions: With `count=True`, the number of shortest solutions.
    """

    solvable: bool | None
    length: int | None
    lower_bound: int | None
    solutions: int | None = None

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.solutions = None if fields.get("solutions") is None else integer(fields["solutions"])

    def _answer(self) -> str:
        return f"solved in {counted(self.length, 'move')}" if self.solvable else "no solution"


class Solution(BareSolution):
    """A shortest solution of a `Puzzle`, or the proof that there is none.

    Attributes:
        solvable: Whether the goal can be reached. After a stop it is None, and never False.
        length, moves: The number of moves in a shortest solution, and those moves.
        lower_bound: No solution is shorter.
        solutions: With `count=True`, the number of shortest solutions.
        boards: With `boards=True`, each position from the start to the goal.
        reason: Why there is no solution, if that is so and a reason is known.
        nodes, table_seconds: The work of iterative deepening, if that was the engine.
    """

    moves: list[str] | None
    boards: list[Puzzle] | None = None
    reason: str | None = None
    nodes: int | None = None
    table_seconds: float | None = None

    def __init__(self, fields: Fields, start: Puzzle) -> None:
        super().__init__(fields)
        self._start = start
        if fields.get("boards") is not None:
            self.boards = [start._of_file(it) for it in fields["boards"]]

    def _answer(self) -> str:
        return super()._answer() + (f": {self.reason}" if self.reason else "")

    def svg(self) -> str | None:
        """The solution as an animation, if there is one."""
        if self.moves is None or self.metric is None:
            return None
        return _native.animate(self._start._native, self.moves, self.metric, self.puzzle)

    def _drawing(self) -> str:
        return self.svg() or ""


class Verdict(Result):
    """What some moves do.

    Attributes:
        valid: Every move is legal, and the last ends at a goal.
        solved: The legal moves end at a goal.
        first_illegal, illegal_reason: The first bad move, counted from 1, and what is wrong.
        length: The number of legal moves.
        position: The position line after them.
    """

    valid: bool
    solved: bool
    first_illegal: int | None
    illegal_reason: str | None
    length: int
    position: str

    def __bool__(self) -> bool:
        return self.valid

    def _headline(self) -> str:
        if self.first_illegal is not None:
            return f"move {self.first_illegal} is illegal: {self.illegal_reason}"
        return (
            f"valid, in {counted(self.length, 'move')}" if self.valid else "legal, but not solved"
        )


class States(Result, Sequence[str]):
    """A sequence of position lines, in the family's order.

    Attributes:
        distances: The depth or the distance of each. It is None for one that cannot reach the goal.
        complete, stopped_by: Whether the list is whole, and if not, the limit that stopped it.
    """

    positions: list[str]
    distances: list[int | None]
    complete: bool
    stopped_by: str | None

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[str]:
        return iter(self.positions)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        return self.positions[index]

    def _headline(self) -> str:
        stop = "" if self.complete else f", stopped by the {self.stopped_by} limit"
        return f"{counted(len(self), 'position')}{stop}"
