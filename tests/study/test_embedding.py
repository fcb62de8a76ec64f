import numpy as np
import pytest

import netloupe as nl
from netloupe import io


@pytest.fixture(scope="module")
def worm():
    return nl.Study(io.sample("c-elegans"))


def test_thinning_is_counted_and_embedded(worm):
    study = worm.replace(links="mutual", disparity=0.3)
    counts = study.thinning_counts()
    assert list(counts.step) == ["As loaded", "Mutual links", "Disparity filter at 0.3", "Largest component"]
    assert (np.diff(counts.links) < 0).all()
    assert study.embedding().network.link_count == counts.links.iloc[-1]


def test_given_coordinates_follow_the_settings(worm):
    given = worm.embedding()
    study = worm.replace(coordinates=given)
    assert study.embedding() is given
    steeper = study.replace(beta=3.0).embedding()
    assert steeper.beta == 3
    assert np.array_equal(steeper.theta, given.theta)
    assert study.replace(refine=True).embedding().options.refined
    mutual = study.replace(links="mutual")
    assert mutual.embedding().network.link_count == mutual.geometric_network().link_count
    assert np.array_equal(mutual.embedding().theta, given.theta[mutual.embedding().network.origin])


def test_given_coordinates_take_the_studys_links_even_if_theirs_are_as_many():
    model = nl.generate_s1(200, degree=20)
    other = nl.structure.rewired(model.network)
    assert other.core.link_count == model.network.link_count
    found = nl.Study(other, coordinates=model).embedding()
    assert np.array_equal(found.network.indices, other.core.indices)
    assert nl.Study(model.network, coordinates=model).embedding().network.link_count == other.link_count


def test_given_coordinates_point_to_the_studys_own_nodes():
    model = nl.generate_s1(200, degree=20)
    study = nl.Study(model.network.subnetwork(np.arange(200)[::-1]), coordinates=model)
    embedded = study.embedding().network
    assert list(study.network.names[embedded.origin]) == list(embedded.names)


def test_coordinates_for_fewer_nodes_are_refused(worm):
    with pytest.raises(nl.InputError, match="not in the coordinates"):
        worm.replace(coordinates=worm.replace(links="mutual").embedding()).embedding()


def test_refining_needs_coordinates(worm):
    with pytest.raises(nl.InputError, match="no coordinates to refine"):
        worm.replace(refine=True).embedding()
