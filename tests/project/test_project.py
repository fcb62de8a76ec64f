import io
import json
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import netloupe as nl
from netloupe.cache.cache import Cache
from netloupe.cache.keys import digest
from netloupe.project import project_bytes
from tests.strategies import networks

VERSION_1 = Path(__file__).with_name("version-1.netloupe")


@pytest.fixture(scope="module")
def study():
    network = nl.generate_s1(200, degree=6).network
    return nl.Study(network.with_attributes({"half": np.arange(200) // 100}), seed=3, r=3)


@pytest.fixture
def saved_embedding(tmp_path):
    """A study's embedding, which must take no computing."""

    def embedding(study):
        found = study.replace(cache=Cache(tmp_path / "empty cache")).embedding()
        assert not any(path.is_file() for path in (tmp_path / "empty cache").rglob("*"))
        return found

    return embedding


def reopened(study, **options):
    return nl.open_project(project_bytes(study, **options)).study


def edited(change):
    """The version 1 file, after `change(manifest, files)`."""
    with zipfile.ZipFile(VERSION_1) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["project.json"])
    change(manifest, files)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in (files | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return packed.getvalue()


def npy(values):
    stream = io.BytesIO()
    np.save(stream, values)
    return stream.getvalue()


def test_a_project_reopens_to_the_same_numbers_without_fitting(study, tmp_path, saved_embedding):
    nl.save_project(study, tmp_path / "a.netloupe", title="Ω <b>", view={"layer": np.int64(2)})
    before = digest(study.embedding()), study.curves().to_frame()
    project = nl.open_project(tmp_path / "a.netloupe")
    assert (project.title, project.view, project.study.settings) == ("Ω <b>", {"layer": 2}, study.settings)
    assert "numpy" in project.software
    assert digest(saved_embedding(project.study)) == before[0]
    assert project.study.curves().to_frame().equals(before[1])
    assert digest(saved_embedding(project.study.replace(r=2, scheme="boxes"))) == before[0]
    assert digest(saved_embedding(reopened(project.study, fitted=False))) == before[0]


def test_a_changed_setting_fits_again_and_changing_it_back_does_not(study, saved_embedding):
    other = reopened(study).replace(seed=4)
    assert np.array_equal(other.embedding().theta, study.replace(seed=4).embedding().theta)
    expected = study.embedding().theta
    assert np.array_equal(saved_embedding(other.replace(seed=3)).theta, expected)


@pytest.mark.parametrize("refine", [False, True])
def test_given_coordinates_are_kept_beside_refined_ones(refine):
    truth = nl.generate_s1(150, degree=8)
    study = nl.Study(truth.network, coordinates=truth, refine=refine)
    again = reopened(study)
    assert digest(again.coordinates) == digest(truth)
    assert digest(again.embedding()) == digest(study.embedding())


@given(networks(directed=True, weighted=True) | networks() | networks(weighted=True))
def test_any_network_comes_back_exactly(network):
    assert digest(reopened(nl.Study(network), fitted=False).network) == digest(network)


def test_names_and_attributes_keep_their_types():
    names = ["007", 7, (1, ("a", 2.5)), "=1+1\n", "", "\ud800"]
    graph = nx.path_graph(names)
    graph.nodes[7].update(count=3, mixed="x", day=pd.Timestamp("2020-01-02"), place=(1, 2))
    graph.nodes["007"].update(mixed=True)
    network = nl.as_network(graph)
    again = reopened(nl.Study(network), fitted=False).network
    assert again.names.tolist() == names
    assert again.attributes["mixed"][:3].tolist() == [True, "x", None]
    assert again.attributes["place"][1] == (1, 2)
    for name in ("count", "day"):
        np.testing.assert_array_equal(again.attributes[name], network.attributes[name], strict=True)


def test_a_network_too_small_to_embed_is_saved():
    assert reopened(nl.Study(nx.path_graph(3))).network.link_count == 2


def test_the_same_study_gives_the_same_bytes(study):
    assert project_bytes(study) == project_bytes(reopened(study))


def test_a_failed_save_leaves_the_old_file(study, tmp_path, monkeypatch):
    path = tmp_path / "a.netloupe"
    path.write_bytes(b"old")

    def full_disk(self, data):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(nl.InputError, match="No space"):
        nl.save_project(study, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_version_1_opens_for_good(saved_embedding):
    project = nl.open_project(VERSION_1)
    study = project.study
    assert (project.title, project.view["layer"], study.settings.seed, study.settings.r) == (
        "Karate club",
        1,
        7,
        3,
    )
    assert (study.network.matrix() != nl.as_network(nx.karate_club_graph()).matrix()).nnz == 0
    assert study.network.attributes["club"][study.network.position("33")] == "Officer"
    assert saved_embedding(study).beta == 1.9105146535020805
    assert study.embedding().theta.sum() == pytest.approx(118.38106508)
    assert [layer.link_count for layer in study.layers().layers] == [78, 28]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda manifest, _: manifest.update(version=3, network=None), "version 3.*Upgrade"),
        (lambda manifest, _: manifest.update(format="other"), "not a netloupe project"),
        (lambda manifest, _: manifest.pop("settings"), "damaged.*no 'settings'"),
        (lambda manifest, _: manifest["settings"].update(r=0), "r must be"),
        (lambda manifest, _: manifest["settings"].update(cache="x"), "damaged"),
        (lambda manifest, _: manifest["fitted"].update(mu=-1), "damaged.*above 0"),
        (lambda manifest, _: manifest["fitted"].update(beta=1e9), "β.*30"),
        (lambda manifest, _: manifest["fitted"].update(circle_radius=1e308), "damaged.*radius"),
        (lambda manifest, _: manifest.update(view=[]), "damaged.*view"),
        (lambda _, files: files.pop("fitted/theta.npy"), "theta.npy is missing"),
        (lambda _, files: files.update({"fitted/theta.npy": npy(np.ones(3))}), "wrong number"),
        (lambda _, files: files.update({"network/targets.npy": npy(np.full(78, 34))}), "not there"),
        (lambda _, files: files.update({"fitted/kappa.npy": npy(np.full(34, None))}), "damaged.*pickle"),
    ],
)
def test_a_wrong_project_gets_a_message_that_names_the_cause(change, words):
    with pytest.raises(nl.InputError, match=words):
        nl.open_project(edited(change))


@pytest.mark.parametrize("beta", [0.01, 50, 1e9])
def test_a_fixed_beta_that_gave_no_map_in_version_1_is_fitted_instead(beta):
    def fixed(manifest, _):
        manifest["settings"]["beta"], manifest["fitted"] = beta, None

    study = nl.open_project(edited(fixed)).study
    assert study.settings == nl.Settings(seed=7, r=3)
    assert study.network.link_count == 78
    assert 1 < study.embedding().beta < 3


def test_a_cut_or_a_flipped_bit_never_gives_other_numbers():
    content = VERSION_1.read_bytes()
    whole = project_bytes(nl.open_project(content).study)
    for cut in (0, 3, len(content) // 2, len(content) - 1):
        with pytest.raises(nl.InputError, match=r"empty|damaged|not a netloupe project"):
            nl.open_project(content[:cut])
    for place in range(0, len(content), 23):
        flipped = content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]
        try:
            study = nl.open_project(flipped).study
        except nl.InputError:
            continue
        assert project_bytes(study) == whole


def test_opening_can_be_cancelled():
    def cancel(fraction, message, partial=None):
        if fraction > 0.3:
            raise nl.Cancelled

    with pytest.raises(nl.Cancelled):
        nl.open_project(VERSION_1, progress=cancel)
