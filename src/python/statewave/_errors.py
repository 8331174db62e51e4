"""The exceptions. The extension module raises them by these names."""


class PuzzleError(ValueError):
    """Text that is no puzzle, no position or no list of moves.

    Attributes:
        cause: What is wrong.
        line, column: Where, counted from 1. They are None if the mistake lies at no one place.
        help: How to put it right, if that is known.
    """

    def __init__(
        self,
        cause: str,
        line: int | None = None,
        column: int | None = None,
        help: str | None = None,
    ) -> None:
        super().__init__(cause, line, column, help)
        self.cause = cause
        self.line = line
        self.column = column
        self.help = help

    def __str__(self) -> str:
        place = "" if self.line is None else f"line {self.line}, column {self.column}: "
        return place + self.cause + (f"\nhelp: {self.help}" if self.help else "")


class StoppedError(RuntimeError):
    """A limit stopped work that has no partial result, such as a graph or a report.

    Attributes:
        stopped_by: "depth", "time" or "memory".
    """

    def __init__(self, message: str, stopped_by: str | None) -> None:
        super().__init__(message, stopped_by)
        self.stopped_by = stopped_by

    def __str__(self) -> str:
        return str(self.args[0])
