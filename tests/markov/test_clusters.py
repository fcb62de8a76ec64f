import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score as agreement

import netloupe as nl
from netloupe.markov import clusters_from_modes, markov_modes
from tests.markov.models import planted, union
from tests.strategies import networks


@pytest.mark.parametrize("directed", [False, True])
def test_a_planted_hierarchy_is_recovered_at_both_levels(directed):
    network = planted(720, {1: 0.04, 3: 0.2, 12: 0.76}, degree=40, directed=directed)
    coarse, fine = np.arange(720) % 3, np.arange(720) % 12
    modes = markov_modes(network)
    assert set(clusters_from_modes(modes).suggested) == {3, 12}
    for k, truth in ((3, coarse), (12, fine)):
        assert agreement(nl.markov_clusters(network, k).labels, truth) > 0.98
        tree = clusters_from_modes(modes, k)
        assert agreement(tree.level(3), coarse) > 0.98
        assert agreement(tree.level(12), fine) > 0.95


@given(networks(min_nodes=4, weighted=True), st.integers(1, 4), st.booleans())
def test_levels_nest_and_one_of_them_is_the_clusters(network, k, balanced):
    clusters = clusters_from_modes(markov_modes(network, balanced=balanced), k)
    assert clusters.k == k and np.array_equal(clusters.level(k), clusters.labels)
    assert sorted(clusters.order) == list(range(network.node_count))
    assert (np.diff(np.bincount(clusters.labels)) <= 0).all()
    for groups in range(2, len(clusters.cuts) + 2):
        assert len(set(zip(clusters.level(groups), clusters.level(groups - 1), strict=True))) == groups


def test_communities_hold_the_users_names():
    graph = nx.relabel_nodes(nx.barbell_graph(4, 0), dict(enumerate("abcdwxyz")))
    clusters = nl.markov_clusters(graph)
    assert clusters.communities == [set("abcd"), set("wxyz")]
    assert set(clusters.to_frame().query("cluster == 1")["node"]) == set("wxyz")


@pytest.mark.parametrize("balanced", [True, False])
def test_pieces_of_any_shape_are_clusters(balanced):
    network = union(nx.barbell_graph(12, 0), nx.cycle_graph(20), nx.path_graph(3), nx.empty_graph(1))
    assert np.array_equal(nl.markov_clusters(network, 4, balanced=balanced).labels, network.components)


def test_crumbs_do_not_take_the_clusters():
    network = union(planted(600, {1: 0.1, 2: 0.9}), nx.path_graph(2))
    assert agreement(nl.markov_clusters(network, 2).labels[:600], np.arange(600) % 2) > 0.95


def test_weights_count_unless_ignored():
    graph = nx.complete_graph(12)
    nx.set_edge_attributes(graph, {(u, v): 20 if u % 2 == v % 2 else 1 for u, v in graph.edges}, "weight")
    assert nl.markov_clusters(graph, 2).labels.tolist() == [0, 1] * 6
    assert "equally fast" in " ".join(clusters_from_modes(markov_modes(graph, weights=False), 2).notes)


def test_large_networks_are_grouped_from_a_sample():
    network = planted(12_000, {1: 0.2, 5: 0.8})
    assert agreement(nl.markov_clusters(network, 5).labels, np.arange(12_000) % 5) > 0.99


@pytest.mark.parametrize("k", [0, -1, 35, 2.5])
def test_an_impossible_number_of_clusters_is_refused(k):
    with pytest.raises(nl.InputError, match="from 1 to 34"):
        nl.markov_clusters(nx.karate_club_graph(), k)


@pytest.mark.reference
@pytest.mark.parametrize(("name", "k", "least"), [("football", 12, 0.88), ("polblogs", 2, 0.70)])
def test_known_groups_are_found(reference_data, name, k, least):
    network = nl.read(reference_data / "markov" / f"{name}.edges").largest_component
    groups = pd.read_csv(
        reference_data / "markov" / f"{name}.nodes.tsv", sep="\t", dtype=str, index_col="node"
    )
    clusters = nl.markov_clusters(network, k, direction=False)
    assert agreement(clusters.labels, groups["group"].rename(str)[network.names]) >= least
