"""These tests run on the installed package. `.ci/run` builds its wheel."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = str(Path(sys.executable).with_name("statewave"))


@pytest.fixture(autouse=True)
def own_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def command():
    """Runs the `statewave` that the wheel installs."""
    return lambda *words: subprocess.run([COMMAND, *words], capture_output=True, text=True)


@pytest.fixture
def same_as_command(command):
    """Checks that a result has the fields that the command prints for these `words`."""

    def check(result, words):
        printed, own = json.loads(command(*words.split(), "--json").stdout), result.to_dict()
        for name in printed.keys() - {"seconds", "peak_memory_bytes"}:
            assert hasattr(result, name)
            assert own.get(name) == printed[name], name

    return check
