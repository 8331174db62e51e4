"""Exact depth tables, shortest solutions and hardest positions, by parallel breadth-first search.

>>> import statewave as sw
>>> puzzle = sw.load("klotski")
>>> puzzle.enumerate().states
25955
>>> puzzle.solve().length
81

Begin with `load`, `parse`, `cayley` or `space`. Every search takes the keywords of `SearchOptions`.
"""

from ._bench import bench, compare_benchmarks
from ._census import Census, Goal, Position, Record, census
from ._errors import PuzzleError, StoppedError
from ._graph import Graph
from ._loading import catalogue, cayley, load, load_all, parse, parse_all
from ._native import VERSION
from ._options import Options, Progress, SearchOptions
from ._puzzle import Puzzle, solve_all
from ._results import Enumeration, Hardest, Result, Solution, States, Verdict
from ._space import Space, SpaceSolution, space
from ._table import ABSENT, DEAD, Reply, Table, cache, open_table

__version__ = VERSION

__all__ = [
    "ABSENT",
    "DEAD",
    "Census",
    "Enumeration",
    "Goal",
    "Graph",
    "Hardest",
    "Options",
    "Position",
    "Progress",
    "Puzzle",
    "PuzzleError",
    "Record",
    "Reply",
    "Result",
    "SearchOptions",
    "Solution",
    "Space",
    "SpaceSolution",
    "States",
    "StoppedError",
    "Table",
    "Verdict",
    "bench",
    "cache",
    "catalogue",
    "cayley",
    "census",
    "compare_benchmarks",
    "load",
    "load_all",
    "open_table",
    "parse",
    "parse_all",
    "solve_all",
    "space",
]
