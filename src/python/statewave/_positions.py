"""Positions and permutations that are given as numbers, and not as text."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Set
from typing import SupportsIndex

from ._options import Line


def numbers(items: Iterable[SupportsIndex]) -> list[int]:
    """The whole numbers of a sequence."""
    if isinstance(items, Mapping | Set):
        raise TypeError(f"give the numbers in order as a list, and not as a {type(items).__name__}")
    return [operator.index(item) for item in items]


def line_of(position: Line) -> str:
    """The position line of a position. An array with rows keeps them, so its shape is checked."""
    if isinstance(position, str):
        return position
    if getattr(position, "ndim", 1) > 1:
        import numpy as np

        return "/".join(line_of(row) for row in np.asarray(position))
    return " ".join(map(str, numbers(position)))
