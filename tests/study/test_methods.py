import re
from importlib.metadata import version

import networkx as nx
import pytest

import netloupe as nl


@pytest.fixture(scope="module")
def model():
    return nl.generate_s1(300, beta=2.5, degree=8)


def test_it_gives_the_actual_settings_and_results(model):
    study = nl.Study(model.network, seed=7, r=3)
    text = study.methods()
    for fact in (
        "seed 7",
        "r = 3",
        f"inferred from the mean clustering as β = {study.embedding().beta:.3g}",
        f"graded “{study.map_trust().grade}”",
        study.collapse().sentence,
        f"{study.entropy_trajectory().curve()[-1]:.2f} at the coarsest",
        f"netloupe {version('netloupe')}",
        "not their power mean",
    ):
        assert fact in text


def test_it_claims_no_step_that_was_not_taken(model):
    study = nl.Study(model.network, coordinates=model, angle_rule="power")
    chosen = {"entropy": {"order": "file", "predictors": (), "rewirings": 0, "scales": (1, 0.5)}}
    text = study.methods(markov={"k": 3, "balanced": False}, **chosen)
    assert all(fact in text for fact in ("supplied, not fitted", "to 50% of", "fixed in advance"))
    assert not re.search("Departing|annealing|disparity|H\\*|outgoing", text)


@pytest.mark.parametrize("scheme", nl.schemes.SCHEMES)
def test_every_citation_has_its_reference_and_no_other_is_listed(model, scheme):
    groups = [{name: name % 40 for name in model.network.names}] if scheme == "groups" else []
    text = nl.Study(model.network, scheme=scheme, groups=groups).methods(["collapse", "entropy"])
    cited = re.findall(r"[(;] ?([A-Z][^();]*? \d{4})(?=[;)])", " ".join(text.paragraphs))
    assert set(cited) == {reference.citation for reference in text.references}
    assert re.findall(r"@\w+\{(\w+),", text.bibtex) == [reference.key for reference in text.references]
    assert text.bibtex.isascii()
    assert text.bibtex.count("{") == text.bibtex.count("}")
    assert ("embedded in the S¹ model" in text) == (scheme == "geometry")


def test_an_analysis_that_the_network_does_not_allow_says_why():
    text = nl.Study(nx.cycle_graph(60), scheme="laplacian").methods(["collapse"])
    assert "could not be carried out" in text
    assert text.references == ()
    assert "needs 5 or more" in nl.Study(nx.path_graph(4)).methods(["collapse"])
    with pytest.raises(nl.InputError, match="collapse, entropy, markov"):
        nl.Study(nx.path_graph(3)).methods(["flow"])


def test_a_map_fitted_beforehand_is_described_by_its_own_options(model):
    study = nl.Study(model.network, coordinates=nl.embed(model.network, seed=7, beta=4))
    text = study.methods(["collapse"])
    assert "was fixed at β = 4" in text and "a seed of its own, 7" in text and "inferred" not in text
