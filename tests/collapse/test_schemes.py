import shutil

import networkx as nx
import numpy as np
import pytest

import netloupe as nl
from benchmarks import collapse_models as models
from benchmarks.collapse import decided
from netloupe.cache.cache import Cache
from netloupe.core.hierarchy import Hierarchy
from netloupe.schemes import SCHEMES, Options, box_layers, degree_layers, laplacian_layers
from netloupe.structure.flowers import flower

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def model():
    return nl.generate_s1(800, beta=3, degree=8, seed=2)


@pytest.fixture(scope="module")
def place(model):
    return model.theta.argsort().argsort()


def test_sectors_of_the_circle_pass_and_random_groups_of_their_sizes_do_not(model, place):
    sectors = nl.curve_collapse(nl.layers_from(model.network, place // 2, place // 4))
    assert (sectors.verdict, sectors.headline, sectors.layer) == ("self-similar", "Collapses", 2)
    assert (sectors.scheme, sectors.nulls, sectors.p_value()) == ("groups", ("shuffled",), 0.05)
    assert "random groups of the same sizes" in sectors.sentence
    dealt = np.random.default_rng(0).permutation(place)
    random = nl.curve_collapse(nl.layers_from(model.network, dealt // 2, dealt // 4))
    assert not random.beats_nulls and random.p_value() > 0.05


def test_groups_may_come_in_any_order_and_be_a_single_one(model, place):
    layers = nl.layers_from(model.network, place * 0, place // 100, place // 4)
    collapse = nl.curve_collapse(layers)
    assert (collapse.beats_nulls, collapse.layers, collapse.layer) == (True, (3,), 3)
    assert collapse.left_out[-1] == "Not compared, with under 30 linked nodes: layers 1, 2."
    curves = nl.structure.layer_curves(layers)
    assert curves.compared == (3,)
    for result in (collapse, curves):
        for chart in map(result.named_chart, result.chart_names()):
            assert np.isfinite(chart.ranges()).all()


def test_a_hierarchy_of_the_user_s_own_is_tested_as_groups(model):
    shell = nl.renormalize(model, depth=2)
    collapse = decided(Hierarchy(layers=shell.layers, membership=shell.membership))
    assert (collapse.scheme, collapse.beats_nulls) == ("groups", True)


@pytest.mark.parametrize("layers", [box_layers, laplacian_layers])
def test_a_fractal_passes_without_triangles(layers):
    collapse = decided(layers(flower(2, 2, 5)))
    assert (collapse.verdict, collapse.cause, collapse.marginal) == ("self-similar", "curves kept", False)


@pytest.mark.parametrize("layers", [box_layers, laplacian_layers, degree_layers, nl.coarsen])
def test_a_network_that_is_a_draw_of_the_null_never_passes(model, layers):
    for graph in (nl.structure.rewired(model.network), nx.gnm_random_graph(500, 1500, seed=1)):
        assert not decided(layers(graph)).beats_nulls


@pytest.mark.parametrize("layers", [box_layers, nl.coarsen])
def test_triangles_at_one_scale_do_not_pass(layers):
    assert not decided(layers(nx.relaxed_caveman_graph(100, 8, 0.15, seed=1))).beats_nulls


@pytest.mark.parametrize(("layers", "scheme"), [(degree_layers, "degree"), (nl.coarsen, "spectral")])
def test_a_geometric_network_passes_and_claims_no_geometry(model, layers, scheme):
    collapse = decided(layers(model.network))
    assert (collapse.scheme, collapse.nulls, collapse.beats_nulls) == (scheme, ("rewired",), True)
    assert "degrees alone" in collapse.sentence and "self-similar" not in collapse.sentence


@pytest.mark.parametrize("seed", range(3))
def test_coarsening_a_geometric_network_to_a_few_nodes_does_not_make_it_fade(seed):
    network = nl.generate_s1(600, gamma=2.3, beta=5, degree=8, seed=seed).network
    collapse = decided(SCHEMES["spectral"].layers(network, Options()))
    assert collapse.cause in ("lost in small layers", "partly kept")
    assert collapse.curves[collapse.layer].node_count < 100
    assert f"at layer {collapse.layer} (limit" in collapse.details and collapse.next_step


def test_hubs_whose_degrees_explain_their_triangles_are_not_judged():
    collapse = decided(degree_layers(nl.generate_s1(5000, gamma=2.05, beta=1.8, degree=5).network))
    assert collapse.beats_nulls
    assert collapse.observed.chance[collapse.layer] < collapse.observed.chance[0] + 0.15
    assert collapse.evidence.network[-1] < 0.55 * collapse.evidence.network[0]


@pytest.mark.parametrize(
    ("scheme", "graph", "cause"),
    [
        ("spectral", models.mixed_membership, "curve drifts"),
        ("degree", models.words_in_a_window, "partly kept"),
        ("degree", models.fans, "too little change"),
        ("degree", models.active_nodes, "null does as well"),
    ],
)
def test_triangles_that_survive_are_not_enough(scheme, graph, cause):
    network = nl.as_network(graph(1000, np.random.default_rng(4)))
    collapse = decided(SCHEMES[scheme].layers(network, Options()))
    assert (collapse.verdict, collapse.cause) == ("can't tell", cause)
    assert np.nanmin(collapse.evidence.share_kept) > 0.55 and collapse.next_step


def test_what_changes_no_scale_is_not_a_pass(model, place):
    hub = np.where(place < 400, -1, place)
    for layers, cause in (
        (nl.layers_from(model.network, place), "too little change"),
        (nl.coarsen(model.network, [0.9]), "too little change"),
        (nl.layers_from(model.network, hub), "giant supernode"),
        (degree_layers(nx.watts_strogatz_graph(1000, 16, 0.2, seed=1)), "even degrees"),
        (box_layers(nx.grid_2d_graph(30, 30)), "triangles appear"),
    ):
        collapse = decided(layers)
        assert (collapse.verdict, collapse.cause) == ("can't tell", cause)
        assert collapse.reason in collapse.sentence and collapse.next_step


@pytest.mark.parametrize("scheme", ["boxes", "degree"])
def test_a_study_gives_the_library_s_verdict_and_shows_its_first_draw(model, scheme, tmp_path):
    study = nl.Study(model.network, scheme=scheme, seed=3, cache=Cache(tmp_path / "first"))
    collapse, plain = study.collapse(), nl.curve_collapse(study.layers(), seed=3)
    assert collapse.sentence == plain.sentence and collapse.summary().equals(plain.summary())
    again = study.replace(cache=Cache(shutil.copytree(tmp_path / "first", tmp_path / "copy"))).collapse()
    assert again is not collapse and again.details == collapse.details
    (kind,) = study.null_kinds()
    shown = study.curves(null=kind)
    np.testing.assert_array_equal(shown[1].clustering.y, collapse.drawn(kind)[0].curves[1].clustering.y)
    assert "(null: rewired network)" in shown.clustering_chart().title
    assert list(collapse.null_curves()) == ["Rewired network"]
    assert "Rewired network" in collapse.chart().legend()
    with pytest.raises(nl.InputError, match="against 'rewired'"):
        collapse.p_value("shuffled")
