"""The benchmark, which needs processes of its own."""

import json
import os
from typing import Any

from ._options import StrPath


def bench(*puzzles: StrPath, **flags: object) -> dict[str, Any]:
    """Runs `statewave bench`, and gives its JSON object.

    Its flags are keywords, as in `bench("hanoi:14", threads=[1, 2], no_bounds=True)`.
    """
    fields: dict[str, Any] = json.loads(_run(["--json", *_flags(flags), "--", *puzzles]))
    return fields


def compare_benchmarks(*files: StrPath, svg: StrPath | None = None) -> str:
    """The tables of `statewave bench --compare`, for files of its JSON. `svg` is for the plot."""
    return _run([*_flags({"svg": svg}), "--compare", *map(os.path.abspath, files)])


def _flags(flags: dict[str, object]) -> list[str]:
    command = []
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            command.append(flag)
        elif isinstance(value, list | tuple | range):
            command.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            command.append(f"{flag}={value}")
    return command


def _run(arguments: list[StrPath]) -> str:
    import subprocess

    from .__main__ import PROGRAM

    command = [*PROGRAM, "bench", *arguments]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    if ended.returncode != 0:
        raise (ValueError if ended.returncode == 2 else RuntimeError)(ended.stderr.strip())
    return ended.stdout
