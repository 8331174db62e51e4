"""A state graph in memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Graph:
    """Every reachable state, numbered from 0 for the start, and every move between two of them.

    Attributes:
        positions, depths, distances: For each node, its position line, its depth from the start,
            and its distance to the goal or None.
        sources, targets, moves: For each edge, its two nodes and its move.
    """

    puzzle: str
    positions: list[str]
    depths: list[int]
    distances: list[int | None]
    sources: list[int]
    targets: list[int]
    moves: list[str]

    def to_networkx(self) -> Any:
        """A `networkx.DiGraph`. Nodes have `position`, `depth` and `distance`, and edges `move`."""
        import networkx

        graph = networkx.DiGraph(name=self.puzzle)
        nodes = zip(self.positions, self.depths, self.distances, strict=True)
        for node, (position, depth, distance) in enumerate(nodes):
            # NetworkX cannot write None to a file, so a dead state has no distance at all.
            known = {} if distance is None else {"distance": distance}
            graph.add_node(node, position=position, depth=depth, **known)
        edges = zip(self.sources, self.targets, self.moves, strict=True)
        graph.add_edges_from((source, target, {"move": move}) for source, target, move in edges)
        return graph

    def __repr__(self) -> str:
        return f"<Graph of {self.puzzle}: {len(self.positions):,} nodes, {len(self.moves):,} edges>"
