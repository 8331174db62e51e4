"""What the scripts share: the release build, and the tables of known answers."""

import csv
import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# It follows the puzzle of a row that counts classes of symmetric states.
CLASSES = " (classes)"


def build(*target: str) -> Path:
    """Builds one cargo target, such as `--bin statewave`, and returns its executable."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *target]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    artifacts = (json.loads(line) for line in output.splitlines())
    return next(
        Path(artifact["executable"])
        for artifact in artifacts
        if artifact.get("executable") and artifact["target"]["name"] == target[-1]
    )


def known_answers() -> list[dict[str, str]]:
    """The rows of data/answers, each without the figures that are not known."""
    rows: list[dict[str, str]] = []
    for table in sorted((ROOT / "data" / "answers").glob("*.tsv")):
        lines = (line for line in table.read_text().splitlines() if not line.startswith("#"))
        for row in csv.DictReader(lines, delimiter="\t"):
            known = {column: cell for column, cell in row.items() if cell not in ("-", "")}
            if known["puzzle"].endswith(CLASSES):
                puzzle, classes = known["puzzle"].removesuffix(CLASSES), known["states"]
                known = {"puzzle": puzzle, "classes": classes}
            rows.append(known)
    return rows
