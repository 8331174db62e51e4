"""Runs the Python examples of the manual, and the commands of its guide."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import statewave

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md", "docs/python.md"])
def test_the_examples_of_a_page(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_the_example_of_the_package():
    outcome = doctest.testmod(statewave)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_the_commands_of_the_guide():
    """Each line of their output must be printed, where `...` stands for any text."""
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    sessions = "".join(blocks("docs/guide.md", "console")).split("$ ")[1:]
    for command, _, shown in (session.partition("\n") for session in sessions):
        ended = subprocess.run(
            command, shell=True, env=os.environ | path, capture_output=True, text=True
        )
        printed = [line.rstrip() for line in (ended.stdout + ended.stderr).splitlines()]
        for line in filter(None, shown.splitlines()):
            pattern = ".*".join(map(re.escape, line.strip().split("...")))
            assert any(re.fullmatch(pattern, it.strip()) for it in printed), (
                command,
                line,
                printed,
            )
    assert len(sessions) > 8
