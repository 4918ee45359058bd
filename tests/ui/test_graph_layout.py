from hypothesis import given
from hypothesis import strategies as st

from synapse2d.ui.toolkit.graph_layout import layout_graph

GRAPHS = st.integers(1, 12).flatmap(
    lambda size: st.lists(st.lists(st.integers(0, size - 1), max_size=3), min_size=size, max_size=size)
)


def test_diamond_forks_into_two_lanes_and_joins():
    rows = layout_graph([[1, 2], [3], [3], []])
    assert rows == [(3, 0, ()), (1, 1, (0,)), (2, 0, (0,)), (0, 0, (1, 2))]


@given(GRAPHS)
def test_every_node_has_one_row_and_no_edge_crosses_a_node(dependencies):
    rows = layout_graph(dependencies)
    assert sorted(row.node_index for row in rows) == list(range(len(dependencies)))
    for row_index, row in enumerate(rows):
        for parent_row in row.parent_rows:
            assert parent_row < row_index
            assert all(other.lane != rows[parent_row].lane for other in rows[parent_row + 1 : row_index])


@given(GRAPHS)
def test_acyclic_graph_keeps_every_edge(dependencies):
    dependencies = [
        {parent for parent in parents if parent > node} for node, parents in enumerate(dependencies)
    ]
    rows = layout_graph(dependencies)
    for row in rows:
        assert {rows[parent].node_index for parent in row.parent_rows} == dependencies[row.node_index]
