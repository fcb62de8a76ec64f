import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score as agreement

import netloupe as nl
from netloupe.markov import clusters_from_modes, markov_modes
from netloupe.markov.clusters.chance import randomised
from tests.markov.models import oriented, planted, union
from tests.strategies import networks


@pytest.mark.parametrize("directed", [False, True])
def test_a_planted_hierarchy_is_recovered_at_both_levels(directed):
    network = planted(720, {1: 0.04, 3: 0.2, 12: 0.76}, degree=40, directed=directed)
    coarse, fine = np.arange(720) % 3, np.arange(720) % 12
    modes = markov_modes(network)
    found = clusters_from_modes(modes)
    assert set(found.suggested) == {3, 12}
    assert agreement(found.level(3), coarse) > 0.98 and agreement(found.level(12), fine) > 0.98
    for k, truth in ((3, coarse), (12, fine)):
        assert agreement(nl.markov_clusters(network, k).labels, truth) > 0.98
        tree = clusters_from_modes(modes, k)
        assert agreement(tree.level(3), coarse) > 0.98
        assert agreement(tree.level(12), fine) > 0.95


@given(networks(min_nodes=4, weighted=True), st.none() | st.integers(1, 4), st.booleans())
def test_levels_nest_and_one_of_them_is_the_clusters(network, k, balanced):
    assume(k is None or k <= (network.degree > 0).sum())
    clusters = clusters_from_modes(markov_modes(network, balanced=balanced), k)
    k = k or clusters.k
    apart = clusters.labels.max() + 1 - k
    assert clusters.k == k and np.array_equal(clusters.level(k), clusters.labels)
    assert len(set(zip(clusters.labels, network.components, strict=True))) == k + apart
    assert (
        clusters.chart().sentence
        and clusters.matrix_chart().sentence
        and len(clusters.clusters_table().table) == k
    )
    assert sorted(clusters.order) == list(range(network.node_count))
    assert (np.diff(np.bincount(clusters.labels)[:k]) <= 0).all()
    for groups in range(2, len(clusters.cuts) + 2):
        assert (
            len(set(zip(clusters.level(groups), clusters.level(groups - 1), strict=True))) == groups + apart
        )


def test_communities_hold_the_users_names():
    graph = nx.relabel_nodes(nx.barbell_graph(4, 0), dict(enumerate("abcdwxyz")))
    clusters = nl.markov_clusters(graph)
    assert clusters.communities == [set("abcd"), set("wxyz")]
    assert set(clusters.to_frame().query("cluster == 1")["node"]) == set("wxyz")


@pytest.mark.parametrize("balanced", [True, False])
def test_pieces_of_any_shape_are_clusters(balanced):
    network = union(nx.barbell_graph(12, 0), nx.cycle_graph(20), nx.path_graph(3), nx.empty_graph(1))
    assert np.array_equal(nl.markov_clusters(network, 4, balanced=balanced).labels, network.components)


@pytest.mark.parametrize("k", [None, 2])
def test_small_components_are_kept_apart(k):
    network = union(planted(600, {1: 0.1, 2: 0.9}), *[nx.complete_graph(5)] * 25, nx.empty_graph(1))
    clusters = nl.markov_clusters(network, k)
    assert clusters.k == 2 and agreement(clusters.labels[:600], np.arange(600) % 2) > 0.95
    assert [len(group) for group in clusters.communities[2:]] == [5] * 25 + [1]
    assert "26 small components, with 126 nodes" in clusters.sentence


@pytest.mark.parametrize(("count", "size"), [(2, 200), (19, 40), (20, 40), (60, 20), (200, 15)])
def test_the_default_finds_the_planted_number(count, size):
    clusters = nl.markov_clusters(planted(count * size, {1: 0.2, count: 0.8}, degree=14, seed=7))
    assert clusters.k == count and agreement(clusters.labels, np.arange(count * size) % count) > 0.98


@pytest.mark.parametrize(
    ("graph", "finding"),
    [
        (nx.gnm_random_graph(300, 1_200, seed=7), "random"),
        (nx.barabasi_albert_graph(400, 3, seed=7), "random"),
        (oriented(planted(300, {1: 1}, degree=8)), "random"),
        (nx.complete_graph(20), "random"),
        (nx.random_labeled_tree(300, seed=7), "random"),
        (planted(500, {1: 1}, degree=2).largest_component, "random"),
        (nx.watts_strogatz_graph(100, 6, 0), "uniform"),
        (nx.grid_2d_graph(18, 18), "uniform"),
        (nx.cycle_graph(200), "uniform"),
    ],
)
def test_networks_without_clusters_get_none(graph, finding):
    clusters = nl.markov_clusters(graph)
    assert (clusters.k, clusters.finding, clusters.suggested) == (1, finding, ())
    assert clusters.sentence.startswith("No clusters")


@pytest.mark.parametrize("neck", [1, 2])
def test_two_cliques_are_clusters_wherever_their_neck_is_cut(neck):
    assert nl.markov_clusters(nx.barbell_graph(5, neck)).sentence.endswith("in 2 clusters.")


def test_clusters_that_another_search_would_move_are_called_loose():
    assert "loose" in nl.markov_clusters(nx.hypercube_graph(7)).sentence
    assert "loose" not in nl.markov_clusters(planted(300, {1: 0.2, 5: 0.8})).sentence


@given(networks(min_nodes=4), st.integers(0, 9))
def test_a_randomised_network_keeps_its_degrees_and_stays_in_one_piece(network, seed):
    network = network.largest_component
    assume(network.link_count)
    null = randomised(network, seed)
    assert np.array_equal(null.degree, network.degree) and not null.components.any()


def test_no_two_clusters_share_a_colour():
    assert len(set(nl.markov_clusters(nx.caveman_graph(200, 3)).colours)) == 200


@pytest.mark.parametrize("scheme", ["groups", "degree", "boxes"])
def test_the_clusters_of_a_layer_follow_the_scheme(scheme):
    network = planted(240, {1: 0.05, 2: 0.45, 12: 0.5}, degree=10)
    network = network.with_attributes(
        {"team": np.array([f"team {node % 12}" for node in range(240)], object)}
    )
    study = nl.Study(network, scheme=scheme, groups=["team"])
    clusters = study.markov_clusters(2, layer=1)
    assert len(clusters.labels) == study.layers()[1].node_count
    assert clusters.nodes.noun == ("node" if scheme == "degree" else "supernode")
    members = clusters.nodes.members(clusters.members(0))
    assert abs((members % 2).mean() - 0.5) > 0.3
    assert clusters.names[0].startswith("team") == (scheme == "groups")
    spreading, disc = study.markov_diffusion(layer=1), study.markov_disc(1)
    start = disc.nodes.labels(spreading.sources)[0]
    assert spreading.chart(disc=disc).title == f"Probability spreading from {start}, at a = 1"


def test_every_chart_is_drawn_without_arguments():
    graph = oriented(nl.io.sample("karate"))
    found = nl.markov_clusters(graph, 2)
    for result in (found, found.modes, nl.renyi_spectra(graph), nl.markov.markov_diffusion(graph, 0)):
        assert all(result.named_chart(name).sentence for name in result.chart_names())


def test_each_large_component_is_judged_by_itself():
    clusters = nl.markov_clusters(union(planted(300, {1: 0.1, 3: 0.9}), planted(200, {1: 1})))
    assert agreement(clusters.labels, np.r_[np.arange(300) % 3, [3] * 200]) > 0.99
    assert clusters.suggested == (4, 2)


def test_nodes_without_outgoing_links_join_those_that_link_to_them():
    sources, targets, _ = planted(600, {1: 0.1, 2: 0.9}, degree=20, directed=True).links()
    network = nl.Network.from_links(
        sources[sources >= 100], targets[sources >= 100], names=600, directed=True
    )
    clusters = nl.markov_clusters(network)
    assert agreement(clusters.labels[:100], np.arange(100) % 2) > 0.9
    members = clusters.members_table(clusters.labels[0]).table
    assert members.loc[0, "links"] == members.loc[0, "in"] > 0 == members.loc[0, "out"]


def test_a_table_of_noise_is_called_a_continuum():
    noise = np.random.default_rng(7).normal(size=(150, 3))
    for shift, said in ((0, True), (8, False)):
        table = pd.DataFrame(noise + shift * (np.arange(150) % 2)[:, None])
        assert ("continuum" in nl.markov_clusters(nl.markov.table_network(table).network).sentence) == said


def test_one_can_go_into_a_cluster_and_further_in():
    network = planted(640, {1: 0.02, 2: 0.08, 4: 0.2, 8: 0.7}, degree=30)
    inner = nl.markov_clusters(network, 2).inside(1, 2).inside(0)
    assert sorted(len({name % 8 for name in group}) for group in inner.communities) == [1, 1]
    assert nl.Study(network).markov_clusters(inside=[(2, 1), (2, 0)]).communities == inner.communities


def test_names_and_colours_reach_the_chart_and_the_table():
    clusters = nl.markov_clusters(nx.les_miserables_graph(), 3)
    assert any(name.startswith("Valjean") for name in clusters.names)
    styled = clusters.renamed({1: "Mine"}).recoloured({1: "#123456"})
    chart = styled.chart()
    assert "Mine" in set(styled.to_frame()["cluster_name"]) and "Mine" in chart.y.ticks.values()
    assert "#123456" in chart.marks[1].colour
    with pytest.raises(nl.InputError, match="no cluster 3"):
        clusters.renamed({3: "None"})


def test_a_cluster_is_named_after_what_its_members_share():
    sides = np.array(["east", "west"], object)[np.arange(200) % 2]
    clusters = nl.markov_clusters(planted(200, {1: 0.1, 2: 0.9}).with_attributes({"side": sides}))
    assert [name[:5] for name in clusters.names] == [f"{sides[min(each)]}:" for each in clusters.communities]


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
@pytest.mark.parametrize(
    ("name", "k", "least"),
    [("football", 12, 0.88), ("football", None, 0.85), ("polblogs", 2, 0.70), ("polblogs", None, 0.70)],
)
def test_known_groups_are_found(reference_data, name, k, least):
    network = nl.read(reference_data / "markov" / f"{name}.edges").largest_component
    groups = pd.read_csv(
        reference_data / "markov" / f"{name}.nodes.tsv", sep="\t", dtype=str, index_col="node"
    )
    clusters = nl.markov_clusters(network, k)
    assert agreement(clusters.labels, groups["group"].rename(str)[network.names]) >= least
