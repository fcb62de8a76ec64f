from math import log

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csgraph

from netloupe import schemes
from netloupe.schemes.scales import estimate
from netloupe.structure.flowers import flower


def exact_heat(values, tau):
    weights = np.exp(-np.outer(tau, values))
    weights /= weights.sum(axis=1, keepdims=True)
    return tau**2 * (weights @ values**2 - (weights @ values) ** 2)


@pytest.mark.parametrize(
    ("graph", "spectral", "box"),
    [
        (nx.cycle_graph(300), 1, 1),
        (nx.watts_strogatz_graph(600, 4, 0), 1, 1),
        (nx.grid_2d_graph(36, 36, periodic=True), 2, 2),
        (flower(2, 2, 5), 2, 2),
        (flower(2, 2, 6), 2, 2),
        (flower(3, 3, 4), 2 * log(6) / log(9), log(6) / log(3)),
        (flower(2, 3, 5), 2 * log(5) / log(6), log(5) / log(2)),
    ],
)
def test_known_dimensions_are_found(graph, spectral, box):
    heat, boxes = schemes.specific_heat(graph), schemes.box_counts(graph)
    assert heat.dimension.value == pytest.approx(spectral, rel=0.1)
    assert boxes.dimension.value == pytest.approx(box, rel=0.1)
    for result in heat, boxes:
        assert f"{result.dimension.value:.2f}" in result.chart().sentence


@pytest.mark.parametrize(
    "graph",
    [
        nx.watts_strogatz_graph(900, 4, 0.1, seed=0),
        nx.watts_strogatz_graph(900, 4, 0.03, seed=0),
        nx.watts_strogatz_graph(300, 4, 0.3, seed=7),
        nx.gnm_random_graph(900, 1400, seed=0),
        nx.random_regular_graph(3, 900, seed=0),
        nx.barabasi_albert_graph(900, 3, seed=0),
        nx.complete_graph(30),
        nx.star_graph(1200),
        nx.karate_club_graph(),
        nx.path_graph(2),
    ],
)
def test_no_scaling_range_gives_a_reason_and_no_dimension(graph):
    for result in schemes.specific_heat(graph), schemes.box_counts(graph):
        assert result.dimension.value is None
        assert result.dimension.reason in result.chart().sentence


@pytest.mark.parametrize("graph", [nx.barabasi_albert_graph(1200, 2, seed=0), nx.ring_of_cliques(150, 8)])
def test_the_estimate_is_within_two_hundredths_of_the_dense_spectrum(graph):
    values = np.linalg.eigvalsh(csgraph.laplacian(nx.to_numpy_array(graph)))
    heat = schemes.specific_heat(graph)
    assert heat.complete and heat.error.any()
    assert np.abs(heat.heat - exact_heat(values, heat.tau)).max() < 0.02


def test_times_that_have_not_converged_are_left_out(monkeypatch):
    monkeypatch.setattr(estimate, "MOST_STEPS", 60)
    heat = schemes.specific_heat(nx.cycle_graph(10_000))
    values = 2 - 2 * np.cos(2 * np.pi * np.arange(10_000) / 10_000)
    assert not heat.complete and "Longer times" in heat.sentence
    assert np.abs(heat.heat - exact_heat(values, heat.tau)).max() < 0.02


@pytest.mark.parametrize(("nodes", "k", "p"), [(1000, 10, 0.05), (500, 4, 0.05), (1000, 4, 0.01)])
def test_a_few_shortcuts_leave_no_box_dimension_though_the_first_radii_look_straight(nodes, k, p):
    for seed in range(3):
        assert schemes.box_counts(nx.watts_strogatz_graph(nodes, k, p, seed=seed)).dimension.value is None


def test_a_ring_with_shortcuts_has_a_ring_s_spectral_dimension_or_none():
    found = []
    for shortcuts in 1, 10, 20:
        ring = nx.watts_strogatz_graph(200, 4, 0)
        ring.add_edges_from(np.random.default_rng([0, 200, 4, shortcuts]).integers(200, size=(shortcuts, 2)))
        found.append(schemes.specific_heat(ring).dimension.value)
    assert found == [pytest.approx(1, rel=0.1), None, None]


def test_a_staircase_of_two_steps_gives_no_box_dimension():
    assert "few large steps" in schemes.box_counts(flower(2, 4, 4)).dimension.reason


def test_a_small_cubic_lattice_is_read_at_the_floor_of_its_plateau():
    torus = nx.grid_graph((14, 14, 14), periodic=True)
    assert schemes.specific_heat(torus).dimension.value == pytest.approx(3, rel=0.1)


def test_communities_give_a_peak_of_their_own():
    mixed, split = (nx.planted_partition_graph(20, 30, p, q, seed=0) for p, q in [(0.03, 0.03), (0.6, 0.001)])
    assert [len(schemes.specific_heat(graph).peaks) for graph in (mixed, split)] == [1, 2]


@pytest.mark.reference
@pytest.mark.parametrize("name", ["power", "minnesota_roads", "airports"])
def test_the_reference_heat_and_box_counts(name, numbered, reference_data):
    network = numbered(f"geometry/networks/{name}.edges")
    exact = pd.read_csv(reference_data / f"schemes/laplacian/{name}.heat.csv")
    heat = schemes.specific_heat(network, exact["tau"])
    assert heat.heat == pytest.approx(exact["C"].to_numpy(), abs=0.02)
    assert heat.entropy == pytest.approx(exact["S_nats"].to_numpy(), abs=0.02)
    counts = pd.read_csv(reference_data / "schemes/boxes/memb.csv").query("network == @name")
    assert schemes.box_counts(network).boxes.tolist() == counts["boxes"].tolist()


@pytest.mark.reference
@pytest.mark.parametrize("name", ["euroroad", "netscience"])
def test_the_entropy_falls_as_in_the_authors_stored_curves(name, numbered, reference_data):
    rows = pd.read_csv(reference_data / "schemes/laplacian/authors_curves.csv")
    tau = np.append(rows["tau_from"], rows["tau_to"].iloc[-1])
    entropy = schemes.specific_heat(numbered(f"schemes/laplacian/{name}.edges"), tau).entropy
    assert -np.diff(entropy) / np.diff(np.log(tau)) == pytest.approx(rows[name].to_numpy(), abs=0.02)


@pytest.mark.reference
def test_box_counts_are_within_two_percent_of_the_peers_logs(numbered, reference_data):
    rows = pd.read_csv(reference_data / "schemes/boxes/authors_minnesota.csv").query("algorithm == 'memb'")
    found = schemes.box_counts(numbered("geometry/networks/minnesota_roads.edges"))
    ours = np.interp(rows["size"], found.radius, found.boxes)
    assert ours == pytest.approx(rows["fewest"].to_numpy(), rel=0.02, abs=1)


def test_a_peak_marks_the_size_only_if_heat_has_filled_the_network():
    before_a_plateau = schemes.specific_heat(flower(1, 3, 6))
    assert len(before_a_plateau.peaks) == 1 and "size" not in before_a_plateau.sentence
    assert schemes.specific_heat(nx.cycle_graph(300)).ends_at_peak
    assert schemes.specific_heat(nx.gnm_random_graph(300, 1200, seed=0)).ends_at_peak


def test_the_estimate_does_not_depend_on_the_threads(monkeypatch):
    graph, heats = nx.barabasi_albert_graph(1200, 2, seed=0), []
    for threads in "13":
        monkeypatch.setenv("NETLOUPE_THREADS", threads)
        heats.append(schemes.specific_heat(graph).heat)
    np.testing.assert_array_equal(*heats)
