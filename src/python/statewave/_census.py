"""The census: every layout of a board."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Unpack

from . import _native
from ._options import SearchOptions, settings, whole, whole_or_none
from ._results import Fields, Listing, counted, gallery

if TYPE_CHECKING:
    from ._puzzle import Puzzle


class Position(NamedTuple):
    """A layout, and its distance to the goal."""

    distance: int
    position: Puzzle


class Goal(NamedTuple):
    """The hardest layouts for one place of the named piece: its row and column, from 0."""

    goal: tuple[int, int]
    distance: int | None
    count: int  # type: ignore[assignment]
    position: Puzzle | None


class Record(NamedTuple):
    """The hardest layout of one component, with the number of layouts in that component."""

    position: Puzzle
    distance: int
    component: int


class Census(Listing["Puzzle"]):
    """Every layout of a board, reachable or not.

    Attributes:
        components, largest: The sets of layouts that moves connect, and the size of the largest.
        distance, count: The greatest distance to the goal, and the layouts that lie at it.
        histogram: The solvable layouts at each distance, from 0.
        positions: The hardest layouts.
        sets: The figures of each set of pieces.
        hardest_by_pieces, positions_by_pieces: For shapes, the hardest puzzle of one piece, of two,
            and so on.
        diameter, diameter_puzzle: With `diameter=True`, the longest shortest path and its ends.
        goals: With `goals=True`, the hardest layouts for each goal.
        records: With `min_distance`, the hardest layout of each component.
        best_so_far: After a stop, the hardest layout that was found. Harder ones may exist.
    """

    layouts: int | None
    surveyed_layouts: int
    piece_sets: int | None
    symmetry_order: int
    components: int | None
    largest: int | None
    solvable_layouts: int | None
    solvable_components: int | None
    distance: int | None
    count: int | None
    histogram: list[int] | None
    minimal: int | None = None
    hardest_by_pieces: list[int | None] | None = None
    positions_by_pieces: list[Puzzle | None] | None = None
    diameter: int | None = None
    diameter_puzzle: Puzzle | None = None
    goals: list[Goal] | None = None
    best_so_far: Position | None = None
    sets: list[Fields] | None
    records: list[Record] | None

    def __init__(self, fields: Fields, puzzle: Callable[[str], Puzzle]) -> None:
        def maybe(text: str | None) -> Puzzle | None:
            return None if text is None else puzzle(text)

        self.sets, records = fields.pop("sets"), fields.pop("records")
        super().__init__(fields, puzzle)
        self.records = (
            None if records is None else [Record(puzzle(it[0]), *it[1:]) for it in records]
        )
        self.diameter_puzzle = maybe(fields.get("diameter_puzzle"))
        if texts := fields.get("positions_by_pieces"):
            self.positions_by_pieces = [maybe(text) for text in texts]
        if goals := fields.get("goals"):
            self.goals = [
                Goal(tuple(it["goal"]), it["distance"], it["count"], maybe(it["position"]))
                for it in goals
            ]
        if best := fields.get("best_so_far"):
            self.best_so_far = Position(best["distance"], puzzle(best["position"]))

    def _answer(self) -> str:
        layouts = counted(self.layouts, "layout")
        if self.distance is None:
            return layouts
        return f"{layouts}; the hardest needs {counted(self.distance, 'move')}"

    def _drawing(self) -> str:
        if best := self.best_so_far:
            return gallery(
                [best.position], [counted(best.distance, "move") + ", the hardest so far"]
            )
        return super()._drawing()


def census(
    universe: str,
    *,
    walls: int = 0,
    metric: str | None = None,
    min_distance: int | None = None,
    top: int = 10,
    **options: Unpack[SearchOptions],
) -> Census:
    """Surveys every layout of any polyominoes ("shapes:4x4"), or of Rush Hour ("rush:5x5").

    `walls` is the most that a Rush Hour board may have. See `Puzzle.census` for the other keywords,
    and for a census of your own pieces.
    """
    from ._puzzle import of_file

    match = re.fullmatch(r"(shapes|rush):(\d{1,9})x(\d{1,9})", universe.strip().lower())
    if match is None or (match[2] != match[3] if match[1] == "rush" else walls):
        raise ValueError('give "shapes:WxH" with no walls, or "rush:NxN"; or use Puzzle.census')
    second = whole("walls", walls) if match[1] == "rush" else int(match[3])
    with settings(options, metric=metric, top=top) as checked:
        found = _native.census((match[1], int(match[2]), second), scope(min_distance), checked)
    own = ["minimal"] if match[1] == "rush" else ["hardest_by_pieces", "positions_by_pieces"]
    fields = {"puzzle": universe, **dict.fromkeys(own), **json.loads(found)}
    return Census(fields, lambda text: of_file(text, universe))


def empty_cells(
    vary: bool, least: int | None, most: int | None, shapes: str | None
) -> tuple[int, int] | None:
    """The fewest and the most empty cells of a census that varies its pieces."""
    if vary:
        return whole("min_empty", least or 0), whole(
            "max_empty", sys.maxsize if most is None else most
        )
    if (least, most, shapes) != (None, None, None):
        raise ValueError("min_empty, max_empty and shapes need vary=True")
    return None


def scope(
    min_distance: int | None,
    empty: tuple[int, int] | None = None,
    shapes: str | None = None,
    goals: bool = False,
    diameter: bool = False,
) -> Fields:
    """What a census asks, as the extension module reads it."""
    least = whole_or_none("min_distance", min_distance)
    return {
        "empty": empty,
        "shapes": shapes,
        "goals": bool(goals),
        "diameter": bool(diameter),
        "min_distance": least,
    }
