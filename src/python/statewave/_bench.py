"""The benchmark, which needs processes of its own."""

import json
import os
from typing import Any


def bench(*puzzles: str | os.PathLike[str], **flags: object) -> dict[str, Any]:
    """Runs `statewave bench`, and gives its JSON object.

    Its flags are keywords, as in `bench("hanoi:14", threads=[1, 2], no_bounds=True)`.
    """
    import subprocess

    from .__main__ import PROGRAM

    command = [*PROGRAM, "bench", "--json"]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            command.append(flag)
        elif isinstance(value, list | tuple | range):
            command.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            command.append(f"{flag}={value}")
    command += ["--", *(os.fspath(it) for it in puzzles)]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    if ended.returncode != 0:
        raise (ValueError if ended.returncode == 2 else RuntimeError)(ended.stderr.strip())
    fields: dict[str, Any] = json.loads(ended.stdout)
    return fields
