from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netloupe as nl
from netloupe.structure import mean_clustering
from tests.strategies import networks

SIX = ("internet", "airports", "metabolic", "proteome", "music", "words")


@st.composite
def embeddings(draw):
    network = draw(networks(min_nodes=13, max_nodes=40, weighted=draw(st.booleans())))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    count = network.node_count
    # Few distinct angles, so that there are ties.
    theta = random.choice(random.uniform(0, 2 * np.pi, count), count)
    beta = draw(st.sampled_from([0.4, 1.0, 1.7, 30.0]))
    return nl.Embedding(
        network=network,
        kappa=1 + random.pareto(1, count),
        theta=theta,
        beta=beta,
        mu=0.03,
        circle_radius=count / 2 / np.pi,
    )


def published(reference_data, name):
    folder = reference_data / "geometry"
    network = nl.read(folder / "networks" / f"{name}.edges")
    return nl.read_coordinates(folder / "published" / f"{name}.inf_coord", network)


@given(embeddings(), st.integers(2, 5), st.sampled_from(["mean", "power"]))
def test_one_step_follows_the_equations(fine, r, rule):
    shell = nl.renormalize(fine, r, angle_rule=rule, depth=1)
    coarse, b = shell.embeddings[1], max(fine.beta, 1)
    order = sorted(range(len(fine.theta)), key=lambda node: fine.theta[node])
    blocks = [order[start : start + r] for start in range(0, len(order), r)]
    weights = fine.network.matrix().toarray()
    for number, block in enumerate(blocks):
        kappa, theta = fine.kappa[block], fine.theta[block]
        assert set(shell.membership[1][block]) == {number}
        assert coarse.kappa[number] == pytest.approx(np.sum(kappa**b) ** (1 / b))
        power_mean = (np.sum((theta * kappa) ** b) / np.sum(kappa**b)) ** (1 / b)
        assert coarse.theta[number] == pytest.approx(
            power_mean if rule == "power" else np.average(theta, weights=kappa**b)
        )
    summed = [[weights[np.ix_(one, other)].sum() * (one is not other) for other in blocks] for one in blocks]
    np.testing.assert_allclose(coarse.network.matrix().toarray(), summed)
    assert (coarse.beta, coarse.circle_radius) == (fine.beta, fine.circle_radius / r)
    assert coarse.mu == pytest.approx(fine.mu / r ** min(fine.beta, 1))


@given(embeddings(), st.sampled_from(["mean", "power"]), st.sampled_from([(2, 2), (2, 3), (3, 2)]))
def test_steps_compose(fine, rule, sizes):
    def step(embedding, r):
        return nl.renormalize(embedding, r, angle_rule=rule, depth=1).embeddings[1]

    twice, once = step(step(fine, sizes[0]), sizes[1]), step(fine, sizes[0] * sizes[1])
    np.testing.assert_allclose(twice.network.matrix().toarray(), once.network.matrix().toarray())
    np.testing.assert_allclose(twice.kappa, once.kappa)
    np.testing.assert_allclose(twice.theta, once.theta)
    assert twice.mu == pytest.approx(once.mu)


def test_the_shell_goes_down_to_about_a_dozen_nodes():
    shell = nl.renormalize(nl.generate_s1(401))
    assert shell.to_frame()["nodes"].tolist() == [401, 201, 101, 51, 26, 13]
    np.testing.assert_array_equal(shell.membership[4], shell.membership[1] // 8)


@pytest.mark.parametrize("beta", [0.5, 2.0])
def test_the_model_maps_into_itself_where_the_first_order_holds(beta):
    layer = nl.renormalize(nl.generate_s1(4000, gamma=3.5, beta=beta), depth=2).embeddings[2]
    first, second = np.triu_indices(1000, 1)
    linked = layer.network.matrix().toarray()[first, second] > 0
    chance = layer.link_probability(first, second)
    assert chance[chance < 0.1].sum() == pytest.approx(linked[chance < 0.1].sum(), rel=0.08)


def test_only_the_power_mean_depends_on_where_zero_is():
    model = nl.generate_s1(100)
    low = replace(model, theta=model.theta / 2)
    high = replace(model, theta=model.theta / 2 + 3)
    for rule, invariant in (("mean", True), ("power", False)):
        one, other = (nl.renormalize(each, angle_rule=rule).embeddings[2].theta for each in (low, high))
        assert np.allclose(one + 3, other) == invariant


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"r": 1}, "2 or more"),
        ({"r": 2.5}, "whole number"),
        ({"r": 100}, "all 100 nodes"),
        ({"angle_rule": "median"}, "angle rule"),
        ({"depth": -1}, "depth"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.renormalize(nl.generate_s1(100), **options)


def test_a_network_without_coordinates_is_refused():
    with pytest.raises(nl.InputError, match=r"netloupe\.embed"):
        nl.renormalize(nl.generate_s1(100).network)


@pytest.mark.reference
@pytest.mark.parametrize("name", SIX)
def test_layers_match_the_authors(reference_data, name):
    expected = pd.read_csv(reference_data / "geometry" / "layers.csv").query("network == @name")
    shell = nl.renormalize(published(reference_data, name), angle_rule="power", depth=5)
    found = shell.to_frame().assign(mean_clustering=[mean_clustering(layer) for layer in shell.layers])
    columns = ["nodes", "mean_degree", "mean_clustering", "mu"]
    np.testing.assert_allclose(found[columns], expected[columns], rtol=1e-5)


@pytest.mark.reference
@pytest.mark.parametrize("name", ["airports", "metabolic"])
def test_first_layer_coordinates_match_the_authors(reference_data, name):
    expected = np.loadtxt(reference_data / "geometry" / "layer1" / f"{name}.txt")
    layer = nl.renormalize(published(reference_data, name), angle_rule="power", depth=1).embeddings[1]
    np.testing.assert_allclose(np.c_[layer.kappa, layer.theta], expected[:, 1:], rtol=1e-7)
