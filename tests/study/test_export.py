import json

import numpy as np
import pytest

import netloupe as nl


@pytest.fixture(scope="module")
def study():
    sources, targets, _ = nl.generate_s1(300, degree=6).network.links()
    flip = np.random.default_rng(0).random(len(sources)) < 0.5
    both = slice(None, len(sources) * 3 // 4)
    sources, targets = np.where(flip, sources, targets), np.where(flip, targets, sources)
    sources, targets = np.r_[sources, targets[both]], np.r_[targets, sources[both]]
    names = [f'node "{node}", é' for node in range(300)]
    weights, attributes = 1 + sources % 5, {"radius": np.arange(300)}
    return nl.Study(
        nl.Network.from_links(sources, targets, weights, names=names, directed=True, attributes=attributes)
    )


def test_a_layer_adds_the_weights_between_its_members(study):
    layer, loaded = study.layer_network(2), study.network
    members = [[loaded.position(name) for name in json.loads(text)] for text in layer.attributes["members"]]
    dense = loaded.matrix().toarray()
    expected = np.array([[dense[np.ix_(a, b)].sum() * (a != b) for b in members] for a in members])
    assert layer.directed
    assert np.array_equal(layer.matrix().toarray(), expected)
    assert np.array_equal(layer.attributes["theta"], study.layers().embeddings[2].theta)
    assert layer.attributes["member_count"].tolist() == list(map(len, members))
    assert layer.attributes["label"][5] == study.layers().members(2, 5)[0]
    assert set(study.membership().query("layer_2 == 5").name) == set(loaded.names[members[5]])


def test_layer_0_keeps_the_nodes_own_attributes(study):
    layer = study.layer_network(0)
    assert layer.attributes["file radius"].tolist() == [study.network.position(name) for name in layer.names]
    assert np.array_equal(layer.attributes["radius"], study.embedding().disc_radius)


@pytest.mark.parametrize("links", ["either", "mutual"])
def test_a_layer_has_the_links_that_are_drawn(study, links):
    study = study.replace(links=links)
    for layer in (0, 1):
        assert (study.layer_network(layer).simple.matrix() != study.layers()[layer].simple.matrix()).nnz == 0
