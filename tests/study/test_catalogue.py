"""One contract for every chart that a study offers."""

import re
from inspect import isfunction

import holoviews as hv
import numpy as np
import pytest
from matplotlib.figure import Figure

import netloupe as nl
from netloupe.charts.chart import Chart
from netloupe.charts.ticks import axis_ticks


@pytest.fixture(scope="module")
def study():
    network = nl.generate_s1(200, gamma=2.4, beta=2.5, degree=8).network.core
    random = np.random.default_rng(0)
    first, second, _ = network.links()
    weighted = nl.Network.from_links(
        first, second, random.geometric(0.3, len(first)), names=network.node_count
    )
    place = {name: random.uniform(-60, 60, network.node_count) for name in ("latitude", "longitude")}
    return nl.Study(weighted.with_attributes(place))


@pytest.mark.parametrize("name", nl.Study.chart_names())
def test_every_chart_is_labelled_and_renders_with_both_libraries(study, name):
    chart = study.chart(name)
    assert chart.title
    assert chart.sentence
    plot = chart.plot(layer=0)
    assert hv.render(plot, backend="bokeh")
    if isinstance(chart, Chart):
        axes = chart.plot(ax=Figure().add_subplot())
        assert axes.lines or axes.collections or axes.images
        for axis, span in zip((chart.x, chart.y), chart.ranges(), strict=True):
            if not axis.hidden:
                ticks = axis_ticks(axis, span).values()
                assert axis.ticks is not None or (axis.label and len(ticks) >= 2)
                assert not re.search(r"\^|\de[+-]\d", " ".join([axis.label, *ticks, *chart.legend()]))


def test_the_names_that_the_manual_shows_are_there():
    assert {"disc", "entropy", "markov", "clustering"} <= set(nl.Study.chart_names())


def test_a_result_is_annotated_by_its_public_name_or_its_charts_would_be_lost():
    packages = nl.geometry, nl.structure, nl.entropy, nl.markov, nl.schemes
    in_packages = {name for package in packages for name in package.__all__} - set(nl.__all__)
    for kind in nl.Study, nl.corpus.CollectionStudy:
        returned = {each.__annotations__.get("return") for each in vars(kind).values() if isfunction(each)}
        assert returned & in_packages <= {"Options"}


def test_routes_and_the_coarsened_network_draw_what_the_page_does(study):
    routes = study.routes()
    alone, on_page = routes.named_chart(), routes.chart(scene=study.picture())
    assert alone.sentence == on_page.sentence
    assert alone.sentence.startswith("An example")
    assert np.allclose(alone.legend()["Original map"].x, on_page.legend()["Original map"].x, equal_nan=True)
    assert study.chart("coarsened-network", layer=1).sentence.startswith("At 80%")
    assert study.coarsened_network().named_chart().sentence.startswith("At 20%")


def test_options_reach_the_analysis_and_the_chart(study):
    assert study.chart("markov", k=5).sentence == study.markov_clusters(5).named_chart("markov").sentence
    assert study.chart("clustering", rescaled=False).x.label == "Degree k"
    ranks = study.entropy_trajectory().plot("link-ranks", layer=2)
    assert ranks.get(0).dframe().equals(study.plot("link-ranks", layer=2).get(0).dframe())
    assert not ranks.get(0).dframe().equals(study.plot("link-ranks").get(0).dframe())
    assert (
        study.chart("replica-degrees", layer=2).sentence == study.replica_comparison(2).named_chart().sentence
    )
    assert study.layers().named_chart(layer=2).title == study.chart("disc", layer=2).title
    assert isinstance(study.plot("disc"), hv.HoloMap)
    assert hv.render(study.plot("disc", layer=2), backend="bokeh").title.text.endswith("layer 2")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("clustring", {}, "Did you mean clustering"),
        ("clustering", {"colour": 1}, "no option 'colour'"),
        ("markov", {"colour": 1}, "'colour'"),
        ("disc", {"layer": 40}, "no layer 40"),
        ("coarsened-network", {"layer": 9}, "no layer 9"),
        ("clustering", {"layer": 1}, "not drawn layer by layer"),
    ],
)
def test_mistakes_are_named(study, name, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        study.plot(name, **options)
