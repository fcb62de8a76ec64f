from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import netloupe as nl
from benchmarks import collapse_models as models
from benchmarks.collapse import judged
from netloupe.geometry import null_embedding


def fitted(graph, seed=0):
    return judged(nl.embed(graph, seed=seed), seed)


@pytest.mark.parametrize(
    ("nodes", "gamma", "beta", "degree"),
    [(150, 2.5, 2, 8), (220, 5, 2.4, 20), (300, 2.1, 1.5, 10), (500, 5, 1.5, 20), (1000, 3, 10, 6)],
)
def test_s1_networks_pass_on_fitted_and_on_true_coordinates(nodes, gamma, beta, degree):
    truth = nl.generate_s1(nodes, gamma=gamma, beta=beta, degree=degree, seed=1)
    for collapse in (fitted(truth.network), judged(truth)):
        assert (collapse.verdict, collapse.beats_nulls, collapse.collapses) == ("self-similar", True, True)
        assert f"through layer {collapse.layer}:" in collapse.sentence
        assert np.nanmean(collapse.evidence.share_kept) == pytest.approx(1, abs=0.35)


@pytest.mark.parametrize(
    "model", [*models.CALIBRATION[:8], *models.HELD_OUT[:4]], ids=lambda model: model.__name__
)
def test_clustered_networks_that_are_not_self_similar_do_not_pass(model):
    collapse = fitted(model(1000, np.random.default_rng(7)))
    assert collapse.verdict in ("fades", "does not collapse", "can't tell")
    assert not collapse.beats_nulls


@pytest.mark.parametrize("seed", range(3))
def test_holme_kim_fades_although_its_curves_collapse(seed):
    collapse = fitted(nx.powerlaw_cluster_graph(1000, 4, 0.9, seed=seed), seed)
    assert (collapse.verdict, collapse.collapses, collapse.beats_nulls) == ("fades", True, False)
    assert collapse.evidence.share_kept[collapse.layer] < 0.55
    assert collapse.tone == "bad"
    assert f"fades at layer {collapse.layer}:" in collapse.sentence


@pytest.mark.parametrize(
    ("graph", "cause", "figure"),
    [
        (lambda: nx.powerlaw_cluster_graph(600, 5, 1, seed=1), "few bridges", "lie in no triangle"),
        (lambda: models.copying(600, np.random.default_rng(1)), "few bridges", "lie in no triangle"),
        (lambda: nx.powerlaw_cluster_graph(600, 2, 1, seed=1), "links stay apart", "grows with ν"),
        (lambda: models.fans(300, np.random.default_rng(1)), "beyond the model", "and the model's"),
    ],
)
def test_triangles_that_survive_are_not_enough(graph, cause, figure):
    collapse = fitted(graph())
    assert (collapse.verdict, collapse.cause) == ("can't tell", cause)
    assert np.nanmin(collapse.evidence.share_kept) > 0.55
    assert "triangles survive" in collapse.sentence and figure in collapse.details and collapse.next_step


def test_a_random_graph_does_not_collapse():
    collapse = fitted(nx.gnm_random_graph(500, 2000, seed=1))
    assert (collapse.verdict, collapse.marginal, collapse.collapses) == ("does not collapse", False, False)


def test_triangles_that_hubs_explain_are_no_evidence():
    hubs = nl.structure.rewired(nl.generate_s1(1000, gamma=1.8, degree=20).network)
    assert fitted(hubs).cause == "few triangles"


def test_wrong_coordinates_fail_whatever_their_beta():
    shuffled = null_embedding(nl.generate_s1(600, beta=3), "shuffled")
    for beta in (0.2, 3):
        collapse = judged(replace(shuffled, beta=beta))
        assert not collapse.beats_nulls
        assert "coordinates that were given" in collapse.next_step


def test_there_is_no_pass_on_a_map_that_the_fit_rejects(monkeypatch):
    monkeypatch.setattr(nl.geometry.Trust, "grade", "none")
    collapse = judged(nl.generate_s1(300, beta=3))
    assert (collapse.verdict, collapse.cause, collapse.fit_grade) == ("can't tell", "map not trusted", "none")


def test_a_shrinking_degree_tail_is_named_and_a_lasting_one_is_not():
    shrinking = judged(nl.generate_s1(2000, gamma=5, beta=1.6, degree=10))
    assert shrinking.beats_nulls
    assert f"degree tail shrinks by layer {shrinking.drifting['degree']}" in shrinking.sentence
    lasting = nl.curve_collapse(nl.renormalize(nl.generate_s1(6000, gamma=3, beta=10, degree=20), depth=2))
    assert not lasting.drifting
    assert "although" not in lasting.sentence


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.karate_club_graph(), "too small"),
        (nx.path_graph(5), "bipartite"),
        (nx.gnp_random_graph(120, 0.4, seed=0), "too dense"),
        (nx.complete_graph(100), "too dense"),
        (nx.star_graph(200), "bipartite"),
        (nx.bipartite.random_graph(100, 200, 0.05, seed=0), "bipartite"),
    ],
)
def test_what_cannot_be_judged_says_why_and_what_to_do(graph, cause):
    collapse = nl.curve_collapse(nl.renormalize(nl.embed(graph)))
    assert (collapse.verdict, collapse.cause, collapse.beats_nulls) == ("can't tell", cause, False)
    assert collapse.reason in collapse.sentence
    assert collapse.next_step
    assert ("doesn't apply" in collapse.sentence) == (cause == "bipartite")
    assert len(collapse.summary(complete=False)) == 3
    with pytest.raises(nl.Undefined, match=collapse.reason):
        collapse.chart()


def test_an_odd_ring_has_no_triangles_but_is_not_bipartite():
    collapse = nl.curve_collapse(nl.renormalize(nl.embed(nx.cycle_graph(121))))
    assert (collapse.verdict, collapse.cause) == ("can't tell", "few triangles")
    assert collapse.complete


@pytest.mark.reference
@pytest.mark.parametrize(
    ("file", "verdict"),
    [
        ("geometry/networks/metabolic.edges", "self-similar"),
        ("geometry/networks/power.edges", "does not collapse"),
        ("schemes/connectome/n234.edges.gz", "self-similar"),
    ],
)
def test_real_networks_keep_their_verdict_in_any_order(reference_data, file, verdict):
    network = nl.read(reference_data / file)
    for seed in range(2):
        reordered = network.subnetwork(np.random.default_rng(seed).permutation(network.node_count))
        assert fitted(reordered, seed).verdict == verdict


@pytest.mark.reference
def test_the_metabolic_network_passes_on_its_published_map(reference_data):
    network = nl.read(reference_data / "geometry/networks/metabolic.edges")
    assert judged(
        nl.read_coordinates(reference_data / "geometry/published/metabolic.inf_coord", network)
    ).beats_nulls


@pytest.mark.reference
def test_music_is_marginal(reference_data):
    collapse = fitted(nl.read(reference_data / "geometry/networks/music.edges"))
    assert collapse.marginal
    assert "marginal" in collapse.headline and "marginal" in collapse.sentence
