import io

import networkx as nx
import numpy as np
import pytest

import netloupe as nl
from netloupe.charts.chart import Chart, Table
from netloupe.io import Upload
from netloupe_explorer.rehearsal import Rehearsal
from netloupe_explorer.session.start import Start


def all_drawn(cards):
    return all(isinstance(card.content, Chart | Table) for card in cards)


def file_of(name, graph):
    return Upload(name, "\n".join(nx.generate_edgelist(graph, data=False)).encode())


def printed_by(view, capsys, **names):
    exec("\n".join(view.script()), {"nl": nl} | names)
    return capsys.readouterr().out


@pytest.fixture
def compare():
    rehearsal = Rehearsal(Start.of_sample("karate"))

    def section(title):
        rehearsal.state.choose("compare", section=title)
        return rehearsal.show("Compare").sections[title]

    return rehearsal, section


def test_the_meta_network_opens_as_a_network(compare):
    rehearsal, section = compare
    view = section("Distances")
    assert all_drawn(view.cards) and "Example networks" in view.map.content.legend()
    assert all(card.content.title.endswith("(example)") for card in view.cards)
    names = view.map.content.table["network"].tolist()
    view._pick([2])
    section("Distances")
    assert names[2] in view.spectra.content.legend()
    view.open()
    assert all_drawn(rehearsal.show("Markov").cards)
    assert rehearsal.state.study.network.names.tolist() == names
    points = rehearsal.show("Markov").disc.content.marks[-2]
    assert len(set(zip(points.x, points.y, strict=True))) == len(names)


def test_change_asks_about_ambiguous_dates(compare, capsys):
    rehearsal, section = compare
    view = section("Change")
    assert "leading to 15:00, 16:00" in view.rates.content.sentence
    assert view.nodes.content.table["node"][0] == "host 7"
    view.take_files([Upload("calls.csv", b"from,to,date\na,b,01/02/2024\nb,c,01/02/2024\na,c,02/02/2024\n")])
    assert "day or the month" in section("Change").rates.content
    view._answer.value = "day-first"
    assert section("Change").rates.content.table["to"].tolist() == ["2024-02-02"]
    assert view.nodes.content.sentence in printed_by(view, capsys, snapshot_files=rehearsal.state.snapshots)


def test_what_is_dropped_is_named_whether_it_is_used_or_not(compare, capsys):
    rehearsal, section = compare
    view, state, notices = section("Distances"), rehearsal.state, []
    state.notify = notices.append
    files = [file_of(f"day{size}.edges", nx.wheel_graph(size)) for size in (8, 9, 10)]
    domains = Upload("kinds.csv", b"file,category\nday8.edges,a\nday9.edges,a\nday9.edges,b\n")
    view.collection_panel.add_files([*files, Upload("broken.gml", b"graph [ node ["), domains])
    section("Distances")
    assert state.collection.names == ["day8.edges", "day9.edges", "day10.edges", "broken.gml"]
    assert state.collection.domains(state.collection.names) == {"day8.edges": "a"}
    assert (
        view.matrix.content.title == "Distances" and "broken.gml is left out" in view.matrix.content.sentence
    )
    assert str(view.matrix.content.table) in printed_by(view, capsys, networks=state.collection)

    view.collection_panel.add_files([Upload("domains.csv", b"file,domain\nother.edges,a\n")])
    state.choose("change", source="collection")
    change = section("Change")
    assert "lists none of the networks" in notices[-1] and len(state.collection.domain_tables) == 1
    assert "broken.gml is left out" in change.rates.content.sentence
    assert change.rates.content.sentence in printed_by(change, capsys, networks=state.collection)

    state.collection = state.collection.without(state.collection.members[-1])
    assert "left out" not in section("Change").rates.content.sentence


@pytest.mark.filterwarnings("ignore::netloupe.io.text.EncodingGuessed")
def test_a_guessed_code_page_is_shown(compare):
    _, section = compare
    links = "from,to\nMünchen,Köln\nKöln,Düsseldorf\nDüsseldorf,München\n".encode("cp1252")
    section("Change").take_files([Upload(f"{year}.csv", links) for year in (2020, 2021)])
    sentence = section("Change").rates.content.sentence
    assert "encoding of 2020.csv is a guess" in sentence and "same goes for 2021.csv" in sentence


def test_a_stack_of_matrices_is_tested_for_collapse(compare, capsys):
    rehearsal, section = compare
    for card in section("Collapse").cards:
        card.reveal()
    view = section("Collapse")
    assert view.verdict.content.sentence.startswith("This is an example") and all_drawn(view.cards[1:])
    assert view.verdict.content.word == "Alike"
    rings = [nx.to_numpy_array(nx.watts_strogatz_graph(120, 8, 0.1, seed)) for seed in range(3)]
    np.save(stack := io.BytesIO(), rings)
    view.collection_panel.add_files([Upload("brains.npy", stack.getvalue())])
    section("Collapse")
    expected = nl.curve_collapse(dict(zip(rehearsal.state.collection.names, rings, strict=True)))
    assert view.verdict.content.word == expected.headline == "Alike"
    assert view.verdict.content.details in printed_by(view, capsys, networks=rehearsal.state.collection)
    view.collection_panel.add_files([Upload("tiny.csv", b"source,target\na,b\nb,c\nc,d\nd,a\n")])
    assert "tiny.csv" in section("Collapse").verdict.content.sentence, "it is too small to be compared"
