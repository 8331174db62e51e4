#!/usr/bin/env python3
"""Loads exported graphs in NetworkX and Graphviz, and compares them with the searches' answers.

It takes the binary to check, and needs the networkx package and Graphviz's `dot`.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import networkx as nx

NAME = '</graphml> "=1+1" \\'
LABELS = ["=1+1", "</script>", 'a"&lt;\\N']
PUZZLES = {
    "quzzle": None,
    "bloxorz:9": None,
    "hanoi:4,3": None,
    "burnt-pancake:3": None,
    "blocks:Ab.,..A": None,
    "blocks:A,A": None,
    "pegs": "kind: peg\n\nooo.\noooo\noooo\n\n....\n...o\n....\n",
    "labels": f"kind: blocks\nname: {json.dumps(NAME)}\n\n{' '.join(LABELS)} .\n",
}


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what}: found {found}, and expected {expected}")


def from_csv(directory: Path) -> Any:
    graph = nx.MultiDiGraph()
    for row in csv.DictReader((directory / "nodes").read_text().splitlines()):
        numbers = {key: int(row[key]) for key in ("depth", "distance") if row[key]}
        graph.add_node(int(row["id"]), board=row["board"].removeprefix("'"), **numbers)
    for row in csv.DictReader((directory / "csv").read_text().splitlines()):
        graph.add_edge(int(row["source"]), int(row["target"]), move=row["move"].removeprefix("'"))
    return graph


def from_dot(path: Path) -> Any:
    """The graph as Graphviz reads it, which keeps a backslash doubled until it draws it."""
    read = json.loads(subprocess.check_output(["dot", "-Tdot_json", "-Kosage", path]))
    graph, nodes = nx.MultiDiGraph(), read.get("objects", [])
    for node in nodes:
        numbers = {key: int(node[key]) for key in ("depth", "distance") if node.get(key)}
        graph.add_node(int(node["name"]), board=node["board"].replace("\\\\", "\\"), **numbers)
    for edge in read.get("edges", []):
        source, target = (int(nodes[edge[end]]["name"]) for end in ("tail", "head"))
        move = edge["label"].replace("\\\\", "\\").replace("&amp;", "&")
        graph.add_edge(source, target, move=move)
    return graph


def edges(graph: Any) -> list[tuple[int, int, str]]:
    return sorted(graph.edges(data="move"))


def check(binary: Path, puzzle: str, directory: Path) -> None:
    def run(*arguments: str) -> str:
        command = [str(binary), arguments[0], puzzle, "--quiet", *arguments[1:]]
        is_refutable = arguments[0] == "solve"
        done = subprocess.run(
            command, cwd=directory, stdout=subprocess.PIPE, check=not is_refutable
        )
        return done.stdout.decode()

    for kind in ("csv", "graphml", "dot", "aut"):
        run("export", "--format", kind, "-o", kind, "--nodes", "nodes")
    graph = nx.read_graphml(directory / "graphml", node_type=int, force_multigraph=True)
    for kind, other in (("csv", from_csv(directory)), ("dot", from_dot(directory / "dot"))):
        expect(f"{kind} nodes", dict(other.nodes(data=True)), dict(graph.nodes(data=True)))
        expect(f"{kind} edges", edges(other), edges(graph))
    head, *lines = (directory / "aut").read_text().splitlines()
    expect("aut head", head, f"des (0, {graph.size()}, {len(graph)})")
    arcs = re.findall(r'^\((\d+), "([^"]*)", (\d+)\)$', "\n".join(lines), re.MULTILINE)
    found = sorted((int(start), int(end), move.replace("%22", '"')) for start, move, end in arcs)
    expect("aut edges", found, edges(graph))

    whole = json.loads(run("enumerate", "--json"))
    expect("counts", (len(graph), graph.size()), (whole["states"], whole["arcs"]))
    depths = nx.single_source_shortest_path_length(graph, 0)
    expect("depths", nx.get_node_attributes(graph, "depth"), depths)
    expect("layers", Counter(depths.values()), dict(enumerate(whole["layers"])))
    distances = nx.get_node_attributes(graph, "distance")
    goals = [node for node, distance in distances.items() if distance == 0]
    expect("goals", len(goals), whole["goal_states"] or 0)
    backwards = nx.multi_source_dijkstra_path_length(graph.reverse(), goals) if goals else {}
    expect("distances", distances, backwards)
    if whole["goal_states"] is not None:
        expect("shortest path", backwards.get(0), json.loads(run("solve", "--json"))["length"])
    if puzzle == "labels":
        expect("name", graph.graph["name"], NAME)
        drawn = json.loads(subprocess.check_output(["dot", "-Tjson", directory / "dot"]))
        texts = [step["text"] for step in drawn["objects"][0]["_ldraw_"] if step["op"] == "T"]
        expect("drawn board", texts, [" ".join([*LABELS, "."])])
    print(f"{puzzle}: {len(graph)} nodes and {graph.size()} edges agree")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for puzzle, text in PUZZLES.items():
        with tempfile.TemporaryDirectory() as directory:
            if text:
                Path(directory, puzzle).write_text(text)
            check(Path(sys.argv[1]).resolve(), puzzle, Path(directory))


if __name__ == "__main__":
    main()
