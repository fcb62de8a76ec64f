"""The Export menu and the handout follow what is on show."""

import io
from html import unescape

import networkx as nx
import pytest
from PIL import Image

import netloupe as nl
from netloupe.io import Upload
from netloupe_explorer.report import report_html
from tests.explorer.session.page import Page


def links_of(export):
    name, content = export
    return nl.read(Upload(name, content)).matrix()


def test_a_layer_is_of_the_scheme_the_null_or_the_growth_on_show():
    page = Page("sample=les-miserables&layer=1&zoom.shown=shuffled")
    state, item = page.state, "This layer as GraphML"
    assert page.export(item)[0] == "les-misérables-null-shuffled-layer-1.graphml"
    assert (links_of(page.export(item)) != state.study.layer_network(1, null="shuffled").matrix()).nnz == 0
    state.restore({"layer": -1, "options": {}})
    assert (links_of(page.export(item)) != state.study.grown_network(2 * 77).matrix()).nnz == 0
    state.configure(scheme="boxes")
    state.layer = 1
    assert page.export(item)[0] == "les-misérables-boxes-layer-1.graphml"
    assert (links_of(page.export(item)) != state.study.layer_network(1).matrix()).nnz == 0


def test_the_collapse_figure_has_a_row_for_the_pinned_network():
    page = Page("sample=les-miserables")
    state = page.state
    state.pinned = state.title, state.study
    assert page.export("Collapse figure (SVG)")[1].decode().count("Les Misérables") == 1
    state.configure(r=3)
    assert "Les Misérables, r = 2" in page.export("Collapse figure (SVG)")[1].decode()


def test_the_animation_has_more_frames_than_layers():
    page = Page("sample=karate&r=3")
    name, content = page.export("Animation (GIF)")
    assert name == "karate-club-layers.gif"
    assert Image.open(io.BytesIO(content)).n_frames > len(page.state.study.layers())


def test_the_methods_and_the_handout_take_the_tabs_options():
    page = Page("sample=karate&entropy.scales=70,30&entropy.family=no&markov.clusters=3")
    page.state.choose("markov", names={"0.0.33": "The officers"}, count="many")
    expected = page.state.study.methods(entropy={"scales": [0.7, 0.3]}, markov={"k": 3})
    texts, _ = page.export("Methods paragraph")
    assert (texts["Copy all"], texts["Copy the BibTeX"]) == (expected, expected.bibtex)
    page.state.colour_by = "cluster"
    handout = unescape(page.export("Handout (HTML)")[1].decode())
    assert all(text in handout for text in (*expected.paragraphs, expected.bibtex))
    assert "The officers" in handout.partition('class="plot"')[0]


def test_a_handouts_part_without_a_value_gives_the_reason():
    study = nl.Study(nx.path_graph(4))
    with pytest.raises(nl.InputError) as reason:
        study.embedding()
    assert str(reason.value) in unescape(report_html(study))
    with pytest.raises(nl.InputError, match="club, degree"):
        report_html(nl.Study(nl.io.sample("karate")), colour_by="size")


def test_a_handout_follows_the_scheme_and_drops_direction_marks():
    mark = "\N{RIGHT-TO-LEFT OVERRIDE}"
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"{mark}{node}")
    nx.set_node_attributes(club, {node: f"{mark}{len(node)}" for node in club}, f"{mark}side")
    study = nl.Study(club, groups=f"{mark}side")
    handout = report_html(study, title=f"{mark}Club", colour_by=f"{mark}side")
    text = unescape(handout.partition("<script>")[0])
    assert mark not in text
    assert study.scheme.description in text
    assert study.collapse().sentence.replace(mark, "") in text
    assert "The map's grade" not in text
