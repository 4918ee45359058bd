"""Lays out a dependency graph with one node per row, and its edges in vertical lanes."""

import heapq
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple


class GraphRow(NamedTuple):
    node_index: int
    lane: int
    parent_rows: tuple[int, ...]  # the rows of its dependencies, all above it


def layout_graph(dependencies: Sequence[Sequence[int]]) -> list[GraphRow]:
    """Return a row for each node. `dependencies[i]` holds the indices of the nodes that node i needs.

    A node keeps its lane until the row of its last dependent, so no edge passes through another node.
    An edge that would close a cycle is omitted.
    """
    order = _sort_topologically(dependencies)
    rows_by_node = {node: row for row, node in enumerate(order)}
    parents = [
        tuple(sorted({rows_by_node[parent] for parent in dependencies[node] if rows_by_node[parent] < row}))
        for row, node in enumerate(order)
    ]
    last_dependent_rows = {parent: row for row, parent_rows in enumerate(parents) for parent in parent_rows}
    lane_end_rows: dict[int, int] = {}
    rows = []
    for row, node in enumerate(order):
        lane = next(lane for lane in count() if lane_end_rows.get(lane, 0) <= row)
        lane_end_rows[lane] = last_dependent_rows.get(row, row)
        rows.append(GraphRow(node, lane, parents[row]))
    return rows


def _sort_topologically(dependencies: Sequence[Sequence[int]]) -> list[int]:
    """Keep the given order where the dependencies allow it. A cycle is broken at its first node."""
    unmet = {node: set(parents) - {node} for node, parents in enumerate(dependencies)}
    dependents: dict[int, list[int]] = {}
    for node, parents in unmet.items():
        for parent in parents:
            dependents.setdefault(parent, []).append(node)
    ready = [node for node, parents in unmet.items() if not parents]
    order = []
    while unmet:
        node = heapq.heappop(ready) if ready else next(iter(unmet))
        del unmet[node]
        order.append(node)
        for dependent in dependents.get(node, ()):
            if dependent in unmet:
                unmet[dependent].remove(node)
                if not unmet[dependent]:
                    heapq.heappush(ready, dependent)
    return order
