"""Each scheme against its plain definition, and the interface that they share."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg
from scipy.sparse import csgraph

import netloupe as nl
from netloupe import schemes
from netloupe.schemes import heat_kernel
from netloupe.schemes.groups import groupings
from netloupe.schemes.registry import scheme_of
from netloupe.structure.flowers import flower
from tests.strategies import networks


def same_partition(one, other):
    return np.array_equal(pd.factorize(np.asarray(one))[0], pd.factorize(np.asarray(other))[0])


@pytest.fixture(scope="module")
def model():
    truth = nl.generate_s1(500, gamma=3.5, degree=6)
    embedding = nl.geometry.placed_on(truth, truth.network.core)
    sectors = (embedding.theta * 20).astype(int)
    options = schemes.Options(groups=groupings(embedding.network, [sectors]), embedding=embedding)
    return embedding.network, options


@pytest.mark.parametrize("scheme", schemes.SCHEMES.values(), ids=list(schemes.SCHEMES))
def test_every_scheme_gives_shrinking_layers_a_null_and_a_wanted_size(scheme, model):
    network, options = model
    layers = scheme.layers(network, options)
    sizes = [layer.node_count for layer in layers.layers]
    assert len(sizes) > 1 and sizes == sorted(set(sizes), reverse=True)
    for layer, supernode in zip(layers.layers, layers.membership, strict=True):
        kept = np.flatnonzero(supernode >= 0)
        assert len(kept) == network.node_count or not scheme.merges
        expected = layers[0].subnetwork(kept).contracted(supernode[kept], layer.node_count)
        assert np.array_equal(expected.indices, layer.indices)

    assert scheme_of(layers) is scheme
    one, again, other = (scheme.null.draw(layers, seed)[1].indices for seed in (1, 1, 2))
    assert np.array_equal(one, again) and not np.array_equal(one, other)

    nodes = sizes[1] if scheme.name == "groups" else 101
    assert scheme.at_size(network, nodes, options)[1].node_count == nodes


@pytest.mark.parametrize("name", ["laplacian", "spectral"])
def test_default_layers_shrink_by_about_r(name, model):
    layers = schemes.SCHEMES[name].layers(model[0], schemes.Options(r=3))
    assert layers[0].node_count / layers[1].node_count == pytest.approx(3, rel=0.25)


@pytest.mark.parametrize("name", ["laplacian", "boxes", "spectral"])
def test_links_weigh_the_sum_of_the_real_weights(name):
    network = nl.io.sample("les-miserables")
    layers = schemes.SCHEMES[name].layers(network, schemes.Options())
    assert np.array_equal(layers[1].weights, layers.applied_to(network, 1).weights)


def test_air_routes_go_from_airports_to_countries_to_continents():
    air = nl.io.sample("air-routes")
    layers = schemes.layers_from(air, "country", "continent")
    assert set(layers[1].names) == set(air.attributes["country"])
    assert "CDG" in layers.members(1, layers[1].position("France"))
    assert "CDG" in layers.members(2, layers[2].position("Europe"))


@pytest.mark.parametrize(
    "partition",
    [
        [7, 7.0, "8", "8 "],
        {"a": 7, "b": 7, "c": 8, "d": 8, "elsewhere": 9},
        pd.Series([8, 8, 7, 7], index=list("dcba")),
        [{"a", "b"}, {"c", "d"}],
        np.array([7, 7, 8, 8]),
    ],
)
def test_partitions_come_in_many_forms(partition):
    assert schemes.layers_from(nx.path_graph("abcd"), partition).membership[1].tolist() == [0, 0, 1, 1]


def test_nodes_without_a_group_stay_on_their_own():
    graph = nx.path_graph("abcde")
    nx.set_node_attributes(graph, {"a": "x", "b": "x", "c": " ", "d": None}, "team")
    layers = schemes.layers_from(graph, "team")
    assert layers[1].names.tolist() == ["x", "c (no team)", "d (no team)", "e (no team)"]
    assert layers.left_out == ("Nodes with no team stay on their own: 3 of 5.",)


def test_the_null_of_groups_keeps_their_sizes(model):
    layers = schemes.SCHEMES["groups"].layers(*model)
    null = schemes.SCHEMES["groups"].null.draw(layers, 0)
    assert np.array_equal(np.bincount(null.membership[1]), np.bincount(layers.membership[1]))


@pytest.mark.parametrize(
    ("partitions", "message"),
    [
        ([], "Say which groups"),
        (["colour"], "no attribute 'colour'"),
        ([[1, 2]], "2 group labels for 3 nodes"),
        ([[{0, 1}, {1, 2}]], "Node 1 is in two groups"),
        ([{"a": 1}], "No node of the network has a value"),
        ([5], "nodes, not 5"),
    ],
)
def test_bad_groups_are_named(partitions, message):
    with pytest.raises(nl.InputError, match=message):
        schemes.layers_from(nx.path_graph(3), *partitions)


@given(networks(connected=True, max_nodes=45), st.floats(0.05, 5))
def test_diffusion_joins_what_the_dense_exponential_does(network, tau):
    kernel = linalg.expm(-tau * csgraph.laplacian(network.matrix().toarray()))
    own = kernel.diagonal()
    _, expected = csgraph.connected_components(kernel >= np.minimum.outer(own, own) * (1 - heat_kernel.TIE))
    assert same_partition(schemes.laplacian_layers(network, tau).membership[1], expected)


def test_following_heat_locally_changes_few_supernodes_and_says_so(monkeypatch):
    network = nl.generate_s1(3000, gamma=3, degree=5).network
    exact = schemes.laplacian_layers(network, 0.5)
    monkeypatch.setattr(heat_kernel, "EXACT_WORK", 0)
    local = schemes.laplacian_layers(network, 0.5)
    assert exact.exact and not local.exact and "approximate" in local.left_out[-1]
    assert local[1].node_count == pytest.approx(exact[1].node_count, rel=0.02)


@pytest.mark.parametrize(
    ("graph", "tau"),
    [
        (nx.grid_graph((70, 70)), 25),
        (nx.grid_graph((13, 13, 13)), 8),
        (nx.random_regular_graph(4, 2200, 0), 40),
    ],
    ids=["square", "cubic", "random"],
)
def test_heat_is_followed_as_far_as_it_spreads(monkeypatch, graph, tau):
    exact = schemes.laplacian_layers(graph, tau)
    monkeypatch.setattr(heat_kernel, "EXACT_WORK", 0)
    assert same_partition(schemes.laplacian_layers(graph, tau).membership[-1], exact.membership[-1])


@pytest.mark.parametrize(("giant_hub", "tau"), [(False, 0.8), (True, 0.5)])
def test_following_heat_locally_keeps_the_joins_of_hubs(monkeypatch, giant_hub, tau):
    graph = nx.barabasi_albert_graph(4000, 3, seed=0)
    graph.add_edges_from(("hub", node) for node in range(0, 4000 * giant_hub, 4))
    exact = schemes.laplacian_layers(graph, tau)
    monkeypatch.setattr(heat_kernel, "EXACT_WORK", 5e9)
    local = schemes.laplacian_layers(graph, tau)
    assert not local.exact and abs(local[1].node_count - exact[1].node_count) <= 0.01 * len(graph)


def test_a_time_by_which_heat_is_out_of_reach_is_refused(monkeypatch):
    monkeypatch.setattr(heat_kernel, "EXACT_WORK", 0)
    monkeypatch.setattr(heat_kernel, "MOST_WORK", 2e9)
    grid = nx.grid_graph((50, 50))
    assert schemes.laplacian_layers(grid, 4)[1].node_count < 2500
    with pytest.raises(nl.TooLarge, match="τ = 40, heat has spread too far"):
        schemes.laplacian_layers(grid, 40)


def test_the_search_for_a_step_keeps_the_best_time_within_reach(monkeypatch):
    grid = nx.grid_graph((50, 50))
    whole = schemes.laplacian_layers(grid, r=8)
    monkeypatch.setattr(heat_kernel, "EXACT_WORK", 1e9)
    monkeypatch.setattr(heat_kernel, "MOST_WORK", 2e9)
    limited = schemes.laplacian_layers(grid, r=8)
    assert limited.tau[1] < whole.tau[1] and whole[1].node_count < limited[1].node_count <= 0.9 * 2500


@pytest.mark.parametrize("work", [heat_kernel.EXACT_WORK, 0])
def test_diffusion_layers_are_the_same_on_any_number_of_threads(monkeypatch, work):
    network, found = nl.generate_s1(600, gamma=3, degree=5).network, []
    monkeypatch.setattr(heat_kernel, "SURROUNDINGS", 32)
    monkeypatch.setattr(heat_kernel, "EXACT_WORK", work)
    for threads in ("1", "3"):
        monkeypatch.setenv("NETLOUPE_THREADS", threads)
        found.append(schemes.laplacian_layers(network).membership)
    assert len(found[0]) > 2
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize("make", [schemes.laplacian_layers, schemes.degree_layers])
def test_a_ring_has_no_layers_by_diffusion_or_degree(make):
    with pytest.raises(nl.Undefined, match="alike"):
        make(nx.cycle_graph(200))


@given(networks(connected=True, max_nodes=80), st.integers(1, 3))
def test_boxes_are_those_of_a_plain_greedy_cover(network, radius):
    near = csgraph.shortest_path(network.matrix()) <= radius
    uncovered, centres = np.ones(network.node_count, bool), []
    while uncovered.any():
        centres.append(near[:, uncovered].sum(axis=1).argmax())
        uncovered &= ~near[centres[-1]]
    box = schemes.box_layers(network, [radius]).membership[1]
    assert box[centres].tolist() == list(range(box.max() + 1))
    assert near[np.array(centres)[box], np.arange(len(box))].all()


def test_thresholding_drops_nodes_and_keeps_names():
    graph = nx.karate_club_graph()
    layers = schemes.degree_layers(graph, [4])
    kept = [node for node in graph if graph.degree[node] > 4]
    assert layers[1].names.tolist() == kept == np.flatnonzero(layers.membership[1] >= 0).tolist()
    assert layers[1].link_count == graph.subgraph(kept).number_of_edges()


@pytest.mark.parametrize(
    "call",
    [
        lambda graph: schemes.laplacian_layers(graph, -1),
        lambda graph: schemes.laplacian_layers(graph, r=1),
        lambda graph: schemes.box_layers(graph, [0]),
        lambda graph: schemes.box_layers(graph, 1.5),
        lambda graph: schemes.degree_layers(graph, "3"),
        lambda graph: flower(1, 1),
        lambda graph: flower(2, 2, 40),
        lambda graph: schemes.box_layers(flower(2, 2, 9)),
    ],
)
def test_bad_options_and_sizes_are_refused(call):
    with pytest.raises(nl.InputError):
        call(nx.karate_club_graph())


@pytest.mark.reference
@pytest.mark.parametrize("name", ["euroroad", "metabolic"])
def test_diffusion_gives_the_reference_supernodes(name, numbered, reference_data):
    network = numbered(f"{'geometry/networks' if name == 'metabolic' else 'schemes/laplacian'}/{name}.edges")
    labels = pd.read_csv(reference_data / f"schemes/laplacian/{name}.labels.csv", index_col="node")
    for column, expected in labels.items():
        assert same_partition(schemes.laplacian_layers(network, float(column[3:])).membership[1], expected)


@pytest.mark.reference
def test_thresholding_gives_the_reference_clustering(numbered, reference_data):
    rows = pd.read_csv(reference_data / "schemes/thresholding/clustering.csv").query("network == 'airports'")
    layers = schemes.degree_layers(numbered("geometry/networks/airports.edges"), rows["k_T"])
    null = schemes.SCHEMES["degree"].null.draw(layers, 0)
    for hierarchy, column, within in (layers, "clustering", 1e-4), (null, "clustering_rewired", 0.02):
        found = [nl.structure.mean_clustering(layer) for layer in hierarchy.layers[1:]]
        assert found == pytest.approx(rows[column].tolist(), abs=within)


def test_groups_keyed_by_numbers_find_nodes_whose_names_are_text():
    ring = nx.relabel_nodes(nx.cycle_graph(12), str)
    assert nl.layers_from(ring, {node: node // 3 for node in range(12)})[1].node_count == 4
