"""A puzzle of the user's own, given by NumPy functions."""

from __future__ import annotations

import atexit
import json
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, Unpack

from . import _native
from ._identity import identity
from ._options import SearchOptions, settings, whole
from ._results import BareSolution, Enumeration, Fields, Hardest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Keys: TypeAlias = NDArray[np.uint64]

Kind: TypeAlias = Literal["directed", "reversible", "bipartite", "graded"]

MOST_KEY = 2**64 - 1
# The promise of `kind` is tried on about so many states near the start.
TRIED_STATES = 1024
TRIED_LAYERS = 16
# How long the interpreter's exit waits for the searches of other threads to stop.
MOST_EXIT_SECONDS = 10


class SpaceSolution(BareSolution):
    """A shortest solution in a `Space`, or the proof that there is none.

    Attributes:
        solvable: Whether the goal can be reached. After a stop it is None, and never False.
        length: The number of moves in a shortest solution.
        path: Its keys, from the start to a goal.
        moves: For each of its moves, the column of `successors` that makes it.
        solutions: With `count=True`, the number of shortest solutions.
    """

    path: list[int] | None
    moves: list[int] | None


@dataclass(frozen=True)
class Space:
    """A puzzle whose states are 64-bit keys. Get one from `space`.

    Its searches take the keywords of `SearchOptions`, and list positions as keys.
    """

    start: int
    successors: Callable[[Keys], ArrayLike]
    is_goal: Callable[[Keys], ArrayLike] | None
    goals: tuple[int, ...] | None
    kind: Kind
    name: str | None

    def enumerate(self, *, top: int = 10, **options: Unpack[SearchOptions]) -> Enumeration[int]:
        """Counts the states at each depth, and lists the `top` deepest."""
        return Enumeration(self._ask("enumerate", options, top=top), int)

    def solve(self, *, count: bool = False, **options: Unpack[SearchOptions]) -> SpaceSolution:
        """Finds a shortest solution, or proves that there is none. `count` counts them too."""
        import numpy as np

        fields = self._ask("solve", options, count=count)
        if path := fields["path"]:
            rows = self._successors(np.array(path, np.uint64)).tolist()
            fields["moves"] = [row.index(key) for row, key in zip(rows, path[1:], strict=False)]
        return SpaceSolution(fields)

    def hardest(self, *, top: int = 10, **options: Unpack[SearchOptions]) -> Hardest[int]:
        """Measures each reachable state's distance to the goal, and lists the `top` farthest."""
        return Hardest(self._ask("hardest", options, top=top), int)

    def _ask(self, name: str, options: SearchOptions, **question: Any) -> Fields:
        import numpy as np

        def on_bytes(function: Callable[[Keys], Keys]) -> Callable[[bytearray], Keys]:
            def call(keys: bytearray) -> Keys:
                if _running.is_exiting:
                    raise SystemExit
                return function(np.frombuffer(keys, np.uint64))

            return call

        definition = {
            "start": self.start,
            "successors": on_bytes(self._successors),
            "goals_among": None if self.is_goal is None else on_bytes(self._goals_among),
            "goals": self.goals,
            "kind": self.kind,
            "identity": "" if options.get("work_dir") is None else self._identity(),
        }
        with settings(options, **question) as checked, _running:
            self._try_functions()
            self._try_kind()
            found = _native.ask_space(definition, name, checked)
        return {"puzzle": self.name or "space", **json.loads(found)}

    def _successors(self, keys: Keys) -> Keys:
        import numpy as np

        count, rows = len(keys), np.asarray(self.successors(keys))
        if rows.ndim != 2 or len(rows) != count:
            raise ValueError(
                f"successors gave shape {rows.shape} for {count} keys, not ({count}, k)"
            )
        if rows.dtype.kind not in "iu":
            hint = "; NumPy makes floats of uint64 and int64 together" * (rows.dtype.kind == "f")
            raise ValueError(f"successors gave {rows.dtype}, not integers{hint}")
        if rows.dtype.kind == "i" and rows.min(initial=0) < 0:
            raise ValueError("successors gave a negative key: for no move, give the key itself")
        return np.ascontiguousarray(rows, np.uint64)

    def _goals_among(self, keys: Keys) -> Keys:
        import numpy as np

        assert self.is_goal is not None
        solved = np.asarray(self.is_goal(keys.copy()))
        if solved.shape != keys.shape or solved.dtype != bool:
            given = f"{solved.dtype} of shape {solved.shape}"
            raise ValueError(f"is_goal gave {given} for {len(keys)} keys, not one bool for each")
        return np.ascontiguousarray(keys[solved])

    def _try_functions(self) -> None:
        """Calls each on this thread, where Ctrl-C can stop one that never returns."""
        import numpy as np

        self._successors(np.array([self.start], np.uint64))
        if self.is_goal is not None:
            self._goals_among(np.array([self.start], np.uint64))

    def _try_kind(self) -> None:
        """Raises ValueError if the moves near the start break the promise of `kind`."""
        import numpy as np

        if self.kind not in ("reversible", "bipartite", "graded"):
            return
        depths, layer = {self.start: 0}, [self.start]
        onward: dict[int, set[int]] = {}
        for depth in range(1, TRIED_LAYERS):
            rows = self._successors(np.array(layer, np.uint64)).tolist()
            onward.update((key, set(row) - {key}) for key, row in zip(layer, rows, strict=True))
            layer = sorted({key for row in rows for key in row} - depths.keys())
            depths.update(dict.fromkeys(layer, depth))
            if not layer or len(onward) + len(layer) > TRIED_STATES:
                break
        for key, target in ((it, target) for it, row in onward.items() for target in row):
            if self.kind == "graded":
                holds = depths[target] == depths[key] + 1
            else:
                is_undone = key in onward.get(target, {key})
                holds = is_undone and (self.kind == "reversible" or depths[target] != depths[key])
            if not holds:
                raise ValueError(
                    f"kind={self.kind!r} does not hold for the move from {key} to {target}"
                )

    def _identity(self) -> str:
        """Text that a work directory records, so as never to resume another puzzle."""
        import hashlib

        parts = (self.name or identity((self.successors, self.is_goal), set()), self.goals)
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()
        return f"python 1: {self.kind} from {self.start}, {digest}"


class _Running:
    """The searches that are calling Python, which must end before the interpreter does.

    It would otherwise end their threads in a way that aborts the process.
    """

    def __init__(self) -> None:
        self.is_exiting = False
        self._count = 0
        self._changed = threading.Condition()

    def __enter__(self) -> None:
        self._add(1)

    def __exit__(self, *exception: object) -> None:
        self._add(-1)

    def _add(self, searches: int) -> None:
        with self._changed:
            self._count += searches
            self._changed.notify_all()

    def end_all(self) -> None:
        self.is_exiting = True
        with self._changed:
            self._changed.wait_for(lambda: self._count == 0, MOST_EXIT_SECONDS)


_running = _Running()
atexit.register(_running.end_all)


def space(
    start: SupportsIndex,
    successors: Callable[[Keys], ArrayLike],
    is_goal: Callable[[Keys], ArrayLike] | None = None,
    *,
    goals: Iterable[SupportsIndex] | None = None,
    kind: Kind = "directed",
    name: str | None = None,
) -> Space:
    """Defines a puzzle of your own, whose states are 64-bit keys.

    The functions get thousands of keys at a time, from several threads. An exception from either
    ends the search, and is raised by the method that began it.

    Args:
        start: The key of the start.
        successors: Maps n uint64 keys to an n-by-k array of the keys one move away. A key itself
            means "no move".
        is_goal: Maps n keys to n bools.
        goals: In place of `is_goal`, every solved key. `solve` can then search from both ends.
        kind: A promise that makes a search faster, and its counts wrong if it is broken.
            "reversible": one move undoes any move. "bipartite": also no cycle has odd length.
            "graded": all paths between two states are equally long. "directed": no promise.
        name: What results call it. A work directory resumes only a puzzle of the same name, or if
            there is none, with the same code and constants in its functions.
    """
    if is_goal is not None and goals is not None:
        raise ValueError("give is_goal or goals, and not both")
    listed = (
        None if goals is None else tuple(sorted({whole("goals", it, 0, MOST_KEY) for it in goals}))
    )
    return Space(whole("start", start, 0, MOST_KEY), successors, is_goal, listed, kind, name)
