"""Where puzzles come from."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import SupportsIndex, Unpack

from . import _native
from ._errors import PuzzleError
from ._options import Changes, Line, StrPath, check_keywords, whole
from ._positions import numbers
from ._puzzle import Puzzle


def load(source: StrPath, *, only: int | None = None, **changes: Unpack[Changes]) -> Puzzle:
    """Reads a puzzle: a file, a built-in name such as "klotski", or a form such as "tiles:4x3".

    Args:
        only: Of several puzzles, the one to take, counted from 1.
        moves, start, goal, after: Change it, as the methods of `Puzzle` with these names do.
    """
    return _one(_open(source), os.fspath(source), only, changes)


def load_all(source: StrPath) -> list[Puzzle]:
    """Reads every puzzle of a file, or of a built-in list such as "bloxorz:all"."""
    return _all(_open(source), os.fspath(source))


def parse(text: str | bytes, *, only: int | None = None, **changes: Unpack[Changes]) -> Puzzle:
    """Reads a puzzle from the text of a file. The keywords are those of `load`."""
    return _one(_read(text), "puzzle", only, changes)


def parse_all(text: str | bytes) -> list[Puzzle]:
    """Reads every puzzle in the text of a file."""
    return _all(_read(text), "puzzle")


def catalogue() -> list[str]:
    """The names of the built-in puzzles."""
    return _native.catalogue()


def cayley(
    generators: Iterable[Iterable[SupportsIndex]] | Mapping[str, Iterable[SupportsIndex]],
    start: Line | None = None,
) -> Puzzle:
    """The Cayley graph of permutations, exactly as given: no inverses are added.

    Args:
        generators: Lists that count from 0, and act as `new[i] = old[p[i]]`. A mapping names them.
        start: By default, the identity. Repeated numbers make a coset graph. The goal has the
            same numbers in order.
    """
    listed: object
    if isinstance(generators, Mapping):
        listed = {name: numbers(it) for name, it in generators.items()}
    else:
        listed = [numbers(it) for it in generators]
    try:
        return _one(_read(json.dumps({"generators": listed})), "cayley", None, {"start": start})
    except PuzzleError as error:
        # The place would be in text that the caller has never seen.
        raise PuzzleError(error.cause, help=error.help) from None


def _read(text: str | bytes) -> _native.Collection:
    return _native.read(text.encode() if isinstance(text, str) else text)


def _open(source: StrPath) -> _native.Collection:
    """A file if there is one of this name, or if the name looks like a path."""
    if isinstance(source, str) and (os.path.isdir(source) or not os.path.exists(source)):
        try:
            return _native.lookup(source)
        except PuzzleError:
            if not {"/", "."} & set(source.partition(":")[0]):
                raise
    with open(os.fspath(source), "rb") as file:
        return _read(file.read(_native.MAX_FILE_BYTES + 1))


def _entry(collection: _native.Collection, index: int, label: str) -> Puzzle:
    native = collection.get(index)
    for warning in native.warnings():
        warnings.warn(warning, stacklevel=4)
    return Puzzle(native, label)


def _one(collection: _native.Collection, label: str, only: int | None, changes: Changes) -> Puzzle:
    check_keywords(changes, Changes.__annotations__)
    count = collection.count()
    if only is None and count > 1:
        help = "pick one with only=N, or read them with load_all or parse_all"
        raise PuzzleError(f"the input holds {count} puzzles", help=help)
    index = 0 if only is None else whole("only", only, 1, count) - 1
    return _entry(collection, index, label)._changed(changes)


def _all(collection: _native.Collection, label: str) -> list[Puzzle]:
    return [_entry(collection, index, label) for index in range(collection.count())]
