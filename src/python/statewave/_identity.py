"""What tells one function from another in a later process."""

from __future__ import annotations

import dis
import functools
import inspect
import numbers
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType


def identity(value: object, seen: set[FunctionType]) -> object:
    """Plain data with the code of a function, and with the constants and functions that it uses.

    What can change as a search runs, such as a list or an array, counts only by its type.
    A function that has been `seen` counts by its name.
    """

    def of_all(*values: object) -> list[object]:
        return [identity(it, seen) for it in values]

    match value:
        case str() | bytes() | range() | None:
            return value
        case numbers.Integral():
            return hex(int(value))
        case tuple():
            return of_all(*value)
        case frozenset():
            return sorted(map(repr, of_all(*value)))
        case CodeType():
            return value.co_code, value.co_names, of_all(*value.co_consts)
        case FunctionType() if value not in seen:
            seen.add(value)
            used = _read(value, ("LOAD_GLOBAL", "LOAD_DEREF"), _variables(value))
            return of_all(value.__code__, value.__defaults__, *used)
        case FunctionType() | type():
            return value.__name__
        case MethodType(__func__=FunctionType() as method, __self__=owner):
            return of_all(method, *_read(method, ("LOAD_ATTR",), getattr(owner, "__dict__", {})))
        case functools.partial():
            return of_all(value.func, value.args, *sorted(value.keywords.items()))
    if callable(value):
        # NumPy's `vectorize` and most decorators keep the function that they wrap.
        wrapped = getattr(value, "pyfunc", None) or inspect.unwrap(value)
        inner = value.__call__ if wrapped is value else wrapped
        if isinstance(inner, FunctionType | MethodType):
            return identity(inner, seen)
    return type(value).__name__


def _variables(function: FunctionType) -> dict[str, object]:
    """What `function` can read from outside, but for the functions of other modules."""
    own = {
        name: it
        for name, it in function.__globals__.items()
        if not isinstance(it, FunctionType) or it.__module__ == function.__module__
    }
    return {**own, **inspect.getclosurevars(function).nonlocals, **(function.__kwdefaults__ or {})}


def _read(
    function: FunctionType, loads: tuple[str, ...], variables: dict[str, object]
) -> list[tuple[str, object]]:
    """Those of `variables` that `function` reads by these instructions, and never assigns to.

    A bool is left out too. It is more often a switch for debugging than a part of the puzzle.
    """
    steps = list(_instructions(function.__code__))
    assigned = {it.argval for it in steps if it.opname.startswith("STORE_")}
    names = {it.argval for it in steps if it.opname in loads} | set(function.__kwdefaults__ or ())
    kept = sorted(variables.keys() & names - assigned)
    return [(name, variables[name]) for name in kept if not isinstance(variables[name], bool)]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
