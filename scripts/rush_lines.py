"""A seeded file of Rush Hour puzzles, laid out like Michael Fogleman's database."""

import random
from collections.abc import Iterator

from project import known_answers

SIDE = 6
# Boards with more states are left out, as they are rare among hard puzzles.
MAX_STATES = 10_000
NUDGES_BETWEEN_LINES = 12


def rush_lines(count: int) -> Iterator[str]:
    """Positions met on random walks from the known boards, so each has a solution.

    The first field, the length of that solution, is not known and is written as zero.
    """
    dice = random.Random(1)
    walks = [
        (list(row["puzzle"].removeprefix("rush:")), row["states"])
        for row in known_answers()
        if row["puzzle"].startswith("rush:")
        and row["metric"] == "slide"
        and int(row["states"]) <= MAX_STATES
    ]
    for index in range(count):
        board, states = walks[index % len(walks)]
        for _ in range(NUDGES_BETWEEN_LINES):
            nudge(board, dice)
        yield f"00 {''.join(board)} {states}\n"


def nudge(board: list[str], dice: random.Random) -> None:
    """Moves a random piece one cell along its axis, if there is room."""
    label = dice.choice([cell for cell in board if cell.isupper()])
    cells = [cell for cell, owner in enumerate(board) if owner == label]
    if dice.random() < 0.5:
        cells.reverse()
    step = cells[1] - cells[0]
    ahead = cells[-1] + step
    wraps = abs(step) == 1 and ahead // SIDE != cells[0] // SIDE
    if not wraps and 0 <= ahead < len(board) and board[ahead] == "o":
        board[ahead], board[cells[0]] = label, "o"
