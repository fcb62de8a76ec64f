import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import netloupe as nl
from netloupe.geometry import aligned_angles, fit_evidence, map_trust


@pytest.fixture(scope="module")
def truth():
    return nl.generate_s1(600, beta=2.0, degree=6)


@pytest.mark.parametrize(
    ("graph", "grade"),
    [
        (nl.generate_s1(600, beta=2.5).network, "good"),
        (nl.generate_s1(1500, beta=0.85).network, "weak"),
        (nx.gnm_random_graph(600, 2400, seed=0), "none"),
        (nx.complete_bipartite_graph(20, 30), "none"),
        (nx.grid_2d_graph(25, 25), "mesh"),
        (nx.random_labeled_tree(100, seed=0), "untested"),
        (nx.cycle_graph(50), "untested"),
        (nx.complete_graph(20), "untested"),
    ],
)
def test_the_grade_tells_geometry_from_its_absence(graph, grade):
    trust = map_trust(nl.embed(graph))
    assert trust.grade == grade
    assert "nan" not in trust.sentence


def test_angles_fitted_to_noise_flatter_only_the_links_they_saw():
    trust = map_trust(nl.embed(nx.gnm_random_graph(1000, 4000, seed=0)))
    assert trust.fitted > 0.65
    assert trust.predicted == pytest.approx(0.5, abs=3 * trust.predicted_error)


def test_true_coordinates_pass_and_shuffled_ones_do_not(truth):
    assert (truth.network.degree == 0).any()
    trust = map_trust(truth)
    assert trust.grade == "good"
    assert "agree on the order" in trust.sentence
    shuffled = replace(truth, theta=np.random.default_rng(0).permutation(truth.theta))
    assert map_trust(shuffled).grade == "poor coordinates"


def test_alignment_undoes_a_turn_and_a_mirror(truth):
    assert aligned_angles((2 - truth.theta) % math.tau, truth.theta) == pytest.approx(truth.theta)


def test_the_model_gives_back_its_own_network(truth):
    evidence = fit_evidence(nl.embed(truth.network))
    table = evidence.to_frame()
    assert len(evidence.drawn) == 10
    assert evidence.degrees_matched > 0.98
    assert table.model.to_numpy() == pytest.approx(table.observed.to_numpy(), rel=0.15)


def test_coordinates_that_expect_no_links_say_so(truth):
    with pytest.raises(nl.Undefined, match="hardly any links"):
        fit_evidence(replace(truth, mu=1e-12))


def test_fixing_beta_does_not_raise_the_grade():
    trust = map_trust(nl.embed(nx.grid_2d_graph(20, 20), beta=3.0))
    assert "layout only" in trust.sentence
    assert "gives β = 0.25, not the 3.00 in use" in trust.sentence
