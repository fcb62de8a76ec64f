import networkx as nx
import pytest

import netloupe as nl
from netloupe.charts.chart import Chart
from netloupe.figures.saving import export_bytes
from netloupe.geometry.routing import picture as replicas_routing
from netloupe_explorer.rehearsal import Rehearsal
from netloupe_explorer.session.start import Start

GRAPHS = {
    "path": nx.path_graph(20),
    "star": nx.star_graph(30),
    "complete": nx.complete_graph(12),
    "grid with tuples for names": nx.grid_2d_graph(6, 6),
}


def shown(graph, **view):
    rehearsal = Rehearsal(Start(nl.Study(graph), "Test"))
    rehearsal.state.restore({"options": {"replicas": {"runs": 10}}, **view})
    return rehearsal.show("Replicas")


@pytest.mark.parametrize("name", GRAPHS)
def test_every_card_has_a_chart_for_degenerate_networks(name):
    view = shown(GRAPHS[name])
    assert [card.content for card in view.cards[1:] if not isinstance(card.content, Chart)] == []
    assert not any("nan" in card.content.sentence.split() for card in view.cards[1:])


def test_the_routes_export_and_the_script_runs(capsys):
    graph = nx.les_miserables_graph()
    view = shown(graph, selection=[0, 10])
    assert b"Napoleon" in export_bytes(view.routing.cards[0].content, "svg")
    exec("\n".join(view.script()), {"study": nl.Study(graph)})
    assert "Napoleon → Myriel → Valjean" in capsys.readouterr().out


def test_a_route_that_is_drawn_in_part_says_so(monkeypatch):
    study = nl.Study(nx.cycle_graph(20))
    routes = study.routes(0, 8)
    assert "drawn" not in routes.chart().sentence
    monkeypatch.setattr(replicas_routing, "MOST_HOPS_DRAWN", 7)
    assert "first 7 hops are drawn" in routes.chart().sentence


def test_a_node_outside_the_map_gets_the_reason():
    graph = nx.union(nx.karate_club_graph(), nx.path_graph(["x", "y"]))
    assert "outside the embedded component" in shown(graph, selection=[0, 34]).routing.cards[0].content


@pytest.fixture
def airports():
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {1: "Tamale", 2: "London", 3: "London", 4: "Oslo"}, "label")
    rehearsal = Rehearsal(Start(nl.Study(graph), "Test"))
    rehearsal.state.restore({"options": {"replicas": {"runs": 10}}})
    yield rehearsal
    rehearsal.state.close()


def typed(rehearsal, side, text):
    routing = rehearsal.show("Replicas").routing
    routing.boxes[side].value = text
    rehearsal.show("Replicas")
    return [box.value for box in routing.boxes]


def test_typing_one_end_keeps_the_other_and_both_are_options(airports):
    target = airports.show("Replicas").routing.boxes[1].value
    assert typed(airports, 0, "oslo") == ["Oslo", target]
    assert typed(airports, 1, "3") == ["Oslo", "London"]
    assert airports.state.view()["options"]["routing"] == {"source": "4", "target": "3"}
    airports.state.select([7, 8])
    assert airports.show("Replicas").routing.routes.content.sentence.startswith("Oslo to London.")


@pytest.mark.parametrize(("text", "asked"), [("Male", "“1” for Tamale"), ("london", "2 nodes are called")])
def test_a_name_that_is_not_sure_changes_nothing(airports, text, asked):
    messages = []
    airports.state.notify = messages.append
    before = typed(airports, 0, "Oslo")
    assert typed(airports, 0, text) == before
    assert asked in messages[0]


def test_a_label_is_found_without_its_code_and_not_inside_a_longer_one(airports):
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {0: "Tamale (TML)", 11: "Male (MLE)"}, "label")
    airports.state.open(nl.as_network(graph), title="Codes")
    assert typed(airports, 1, "Male")[1] == "Male (MLE)"
