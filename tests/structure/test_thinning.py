import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netloupe as nl
from netloupe.structure import disparity_filter, mutual_links
from tests.strategies import networks


@given(networks(directed=True, weighted=True))
def test_mutual_links_are_the_reciprocal_ones(network):
    graph, kept = network.to_networkx(), mutual_links(network).to_networkx()
    assert nx.utils.edges_equal(kept.edges, graph.to_undirected(reciprocal=True).edges)
    for a, b, weight in kept.edges(data="weight"):
        assert weight == pytest.approx(graph[a][b]["weight"] + graph[b][a]["weight"])


@given(
    st.booleans().flatmap(lambda directed: networks(directed=directed, weighted=True)), st.floats(0.05, 0.6)
)
def test_the_disparity_filter_keeps_links_significant_at_either_end(network, alpha):
    graph = network.to_networkx().to_directed()

    def chance(weight, degree, node):
        return (1 - weight / degree(node, weight="weight")) ** (degree(node) - 1)

    wanted = {
        (a, b)
        for a, b, weight in graph.edges(data="weight")
        if min(chance(weight, graph.out_degree, a), chance(weight, graph.in_degree, b)) < alpha
    }
    assert set(disparity_filter(network, alpha).to_networkx().to_directed().edges) == wanted


def test_the_filter_needs_weights_and_a_level():
    with pytest.raises(nl.InputError, match="needs link weights"):
        disparity_filter(nx.path_graph(4))
    with pytest.raises(nl.InputError, match="between 0 and 1"):
        disparity_filter(nx.karate_club_graph(), 5)
