import networkx as nx
import numpy as np
import pytest
from scipy import optimize, special

import netloupe as nl
from netloupe.structure import degree_power_law


def stars(degrees):
    """Hubs of these degrees. Their leaves form a body at k = 1, which the cut-off must exclude."""
    hubs = np.repeat(np.arange(len(degrees)), degrees)
    return nl.Network.from_links(hubs, len(degrees) + np.arange(len(hubs)), names=len(degrees) + len(hubs))


@pytest.mark.parametrize("gamma", [2.2, 3.0])
def test_a_planted_exponent_is_found(gamma):
    network = stars(np.random.default_rng(0).zipf(gamma, 10_000))
    law = degree_power_law(network)
    assert law.fits
    assert law.cut_off > 1
    assert law.gamma == pytest.approx(gamma, abs=3 * law.gamma_error)
    logs = np.log(network.degree[network.degree >= law.cut_off])
    best = optimize.minimize_scalar(
        lambda g: np.log(special.zeta(g, law.cut_off)) + g * logs.mean(), bounds=(1.1, 9)
    )
    assert law.gamma == pytest.approx(best.x, abs=1e-4)
    # The information in one degree is the variance of its logarithm.
    k = np.arange(law.cut_off, 10**6)
    variance = np.cov(np.log(k), aweights=k**-law.gamma, ddof=0)
    assert law.gamma_error >= 0.99 * (len(logs) * variance) ** -0.5


@pytest.mark.parametrize(("nodes", "gamma"), [(1000, 2.3), (1000, 3.0), (10_000, 2.5)])
def test_the_error_covers_the_exponent_of_the_hidden_degrees(nodes, gamma):
    laws = [degree_power_law(nl.generate_s1(nodes, gamma=gamma, seed=seed).network) for seed in range(5)]
    assert sum(abs(law.gamma - gamma) < 2 * law.gamma_error for law in laws) >= 4
    assert np.median([law.gamma_error for law in laws]) < 0.1 * gamma


def test_the_error_covers_the_bend_among_the_hubs_near_an_exponent_of_two():
    law = degree_power_law(nl.generate_s1(1000, gamma=2.1, seed=33).network)
    assert 0.2 < law.gamma - 2.1 < 2 * law.gamma_error


def test_a_true_power_law_is_not_rejected_for_its_size():
    random = np.random.default_rng(1)
    degree = random.zipf(2.505, 1_000_000)
    ends = random.permutation(np.repeat(np.arange(len(degree)), degree))[: degree.sum() // 2 * 2]
    law = degree_power_law(nl.Network.from_links(*ends.reshape(2, -1), names=len(degree)))
    assert law.fits
    assert law.gamma == pytest.approx(2.505, abs=3 * law.gamma_error)
    assert "± 0.002 " in law.sentence


def test_a_broad_distribution_that_is_no_power_law_is_rejected():
    law = degree_power_law(stars(np.random.default_rng(0).integers(2, 300, 1000)))
    assert not law.fits
    assert law.sentence.startswith("No ")


@pytest.mark.parametrize(
    ("graph", "reason"),
    [
        (nx.gnm_random_graph(2000, 10_000, seed=0), "no heavy tail"),
        (nx.cycle_graph(100), "no heavy tail"),
        (nx.star_graph(300), "no heavy tail"),
        (nx.karate_club_graph(), "there are 34"),
    ],
)
def test_no_exponent_without_a_tail(graph, reason):
    law = degree_power_law(graph)
    assert law.gamma is None
    assert reason in law.sentence


@pytest.mark.parametrize("graph", [nx.complete_bipartite_graph(20, 60), nx.barbell_graph(30, 10)])
def test_two_kinds_of_node_have_no_exponent(graph):
    assert nl.structure.degree_power_law(graph).gamma is None
