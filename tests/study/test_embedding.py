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


def test_coordinates_for_fewer_nodes_are_refused(worm):
    with pytest.raises(nl.InputError, match="not in the coordinates"):
        worm.replace(coordinates=worm.replace(links="mutual").embedding()).embedding()


def test_refining_needs_coordinates(worm):
    with pytest.raises(nl.InputError, match="no coordinates to refine"):
        worm.replace(refine=True).embedding()
