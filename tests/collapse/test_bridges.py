import networkx as nx
import pytest

import netloupe as nl
from netloupe.collapse.bridges import bridge_share


@pytest.mark.parametrize("closing", [0, 0.5, 1])
def test_the_share_is_networkx_s_without_the_leaves(closing):
    graph = nx.powerlaw_cluster_graph(200, 2, closing, seed=1)
    graph.add_edges_from((node, node + 200) for node in range(0, 200, 3))
    inner = graph.subgraph(range(200))
    expected = len(list(nx.local_bridges(inner, with_span=False))) / inner.number_of_edges()
    assert bridge_share(nl.as_network(graph)) == pytest.approx(expected)


def test_a_star_has_none():
    assert bridge_share(nl.as_network(nx.star_graph(5))) == 0
