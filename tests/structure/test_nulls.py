from collections import Counter

import networkx as nx
import numpy as np
from hypothesis import given
from scipy import stats

import netloupe as nl
from netloupe.structure import rewired
from tests.strategies import networks


@given(networks(max_nodes=30, directed=True, weighted=True))
def test_every_node_keeps_its_degree(network):
    np.testing.assert_array_equal(rewired(network).degree, network.simple.degree)


def test_rewiring_is_seeded_and_forgets_the_original():
    network = nl.generate_s1(2000, gamma=3.5).network
    drawn = rewired(network, seed=1)
    np.testing.assert_array_equal(drawn.degree, network.degree)
    assert (drawn.matrix() * network.matrix()).nnz < 0.03 * network.matrix().nnz
    np.testing.assert_array_equal(drawn.indices, rewired(network, seed=1).indices)
    assert (drawn.indices != rewired(network, seed=2).indices).any()


def test_all_twelve_rings_of_five_nodes_are_equally_likely():
    ring = nl.as_network(nx.cycle_graph(5))
    counts = Counter(rewired(ring, seed=seed).indices.tobytes() for seed in range(360))
    assert len(counts) == 12
    assert stats.chisquare(list(counts.values())).pvalue > 0.01
