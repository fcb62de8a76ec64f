import networkx as nx
import numpy as np

import netloupe as nl
from netloupe.charts.chart import Chart, Heatmap, Table
from netloupe.figures.saving import export_bytes
from netloupe_explorer.rehearsal import Rehearsal
from netloupe_explorer.session.start import Start
from netloupe_explorer.shell.shown import ChosenColours
from tests.markov.models import planted


def opened(graph):
    rehearsal = Rehearsal(Start(nl.Study(graph), "Test"))
    return rehearsal, rehearsal.show("Markov")


def heatmap(card):
    return next(mark for mark in card.content.marks if isinstance(mark, Heatmap))


def all_drawn(cards):
    return all(isinstance(card.content, Chart | Table) for card in cards)


def test_every_card_follows_the_layer_and_the_selection():
    rehearsal, view = opened(nx.les_miserables_graph())
    assert all_drawn(view.cards) and heatmap(view.heatmap).values.shape == (77, 19)
    assert heatmap(view.heatmap).scale.low == -heatmap(view.heatmap).scale.high
    rehearsal.state.layer = 1
    rehearsal.show("Markov")
    assert all_drawn(view.cards) and len(heatmap(view.heatmap).values) == 39
    view.choose_cluster(1)
    rehearsal.show("Markov")
    study = rehearsal.state.study
    inside = study.markov_clusters(layer=1).labels[study.layers().membership[1]] == 1
    assert set(rehearsal.state.selection) == set(study.layers()[0].origin[inside])
    assert view.members.content.title == f"Members of {study.markov_clusters(layer=1).names[1]}"
    view.clusters, rehearsal.state.layer = 60, 99
    rehearsal.show("Markov")
    assert all_drawn(view.cards)


def test_a_cluster_can_be_renamed_recoloured_entered_and_left(capsys):
    rehearsal, view = opened(planted(480, {1: 0.03, 2: 0.17, 8: 0.8}, degree=30))
    for act in (
        lambda: setattr(view.chooser.count, "value", view.chooser.count.options["2 (found)"]),
        lambda: view.choose_cluster(1),
        lambda: setattr(view.chooser.name, "value", "Odd = ones"),
        lambda: setattr(view.chooser.colour, "value", "#999933"),
    ):
        act()
        rehearsal.show("Markov")
    assert "Odd = ones" in view.heatmap.content.y.ticks.values()
    assert "#999933" in view.heatmap.content.marks[1].colour
    view.chooser.enter.widget.clicks += 1
    rehearsal.show("Markov")
    assert all_drawn(view.cards)
    assert view.heatmap.content.sentence.startswith("Inside Odd = ones: 240 nodes in 4 clusters")
    view.choose_cluster(0)
    rehearsal.show("Markov")
    assert len(rehearsal.state.selection) == 60 and len({node % 8 for node in rehearsal.state.selection}) == 1
    exec("\n".join(view.script()), {"study": rehearsal.state.study})
    printed = capsys.readouterr().out
    assert "240 nodes in 4 clusters" in printed and view.spread.content.sentence in printed
    assert str(view.members.content.table) in printed and str(view.ranking.content.table) in printed
    view.chooser.leave.widget.clicks += 1
    rehearsal.show("Markov")
    assert view.heatmap.content.sentence.startswith("480 nodes in 2 clusters")


def test_time_fades_the_heatmap_and_a_cut_series_shows_its_cap():
    rehearsal, view = opened(nx.karate_club_graph())
    before = heatmap(view.heatmap).values
    view.param.update(time=3, separation=2)
    rehearsal.show("Markov")
    assert np.allclose(
        heatmap(view.heatmap).values, before * rehearsal.state.study.markov_modes().weights(2)[1:]
    )
    assert "caps a at" in view.spread.content.sentence and "caps a at" in view.spectra.content.sentence


def test_a_circulating_mode_shows_its_frequency_and_phase():
    _, view = opened(nx.cycle_graph(30, nx.DiGraph))
    assert "frequency" in view.disc.content.sentence and "phase" in view.leading.content.table
    assert view.eigenvalues.content.y.label.startswith("Frequency")
    assert b"<svg" in export_bytes(view.heatmap.content, "svg")


def test_many_rows_are_averaged_until_zoomed():
    rehearsal, view = opened(planted(1_200, {1: 0.2, 3: 0.8}, degree=10))
    assert len(heatmap(view.heatmap).values) == 400 and heatmap(view.heatmap).rows[0].endswith("and 2 more")
    view._select_rows((0, 0, 500.2, 509.5))
    rehearsal.show("Markov")
    view.zoom()
    rehearsal.show("Markov")
    order = rehearsal.state.study.markov_clusters().order
    assert rehearsal.state.selection == tuple(sorted(order[500:510]))
    assert view.heatmap.content.y.range == (510, 500) and view.heatmap.content.y.ticks[503.5] == str(
        order[503]
    )


def test_options_stay_with_their_network():
    rehearsal, view = opened(nx.karate_club_graph())
    first = rehearsal.state.entry.key
    view.param.update(clusters=3, weights=False, inside="2:0")
    rehearsal.show("Markov")
    rehearsal.state.open(nl.Study(nx.barbell_graph(6, 0)), title="Other")
    assert rehearsal.show("Markov").heatmap.content.sentence == "12 nodes in 2 clusters."
    assert (view.clusters, view.weights, view.inside) == (0, True, "")
    rehearsal.state.switch(first)
    assert "in 3 clusters" in rehearsal.show("Markov").heatmap.content.sentence and view.inside == "2:0"


def test_other_tabs_are_coloured_by_the_chosen_clusters():
    rehearsal = Rehearsal(Start(nl.Study(nx.karate_club_graph()), "Test"))
    rehearsal.state.colour_by = "cluster"
    rehearsal.state.choose("markov", clusters=4, names={"0.0.0": "Mine", "0.0.33": 7}, count="many")
    colouring = ChosenColours.of(rehearsal.state).colouring()
    assert len(colouring.keys) == 4 and colouring.groups[colouring.values[0]] == "Mine"


def test_another_scheme_shows_its_own_layer():
    rehearsal, view = opened(nx.les_miserables_graph())
    rehearsal.state.configure(scheme="degree")
    rehearsal.state.layer = 1
    rehearsal.show("Markov")
    assert all_drawn(view.cards)
    assert len(heatmap(view.heatmap).values) == rehearsal.state.study.layers()[1].node_count
