import re

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import netloupe as nl


@pytest.mark.slow
def test_replicas_dynamics_and_routes(app):
    study = nl.Study(nl.io.sample("les-miserables"))
    app.open(sample="les-miserables", tab="Replicas")
    expect(app.ready("Degree distribution")).to_contain_text(study.replica(1).summary)
    for title in ("Ising", "SIS", "Kuramoto"):
        expect(app.ready(title)).to_contain_text(re.compile(r"over [\d to]+ runs"))
        assert app.painted(title)["count"] > 1000
    assert pd.read_csv(app.download("SIS", "csv")).prevalence.between(0, 1).all()
    expect(app.ready("A transition at several sizes")).to_contain_text(study.sharpening().sentence)

    app.set_layer(2)
    app.page.get_by_role("button", name="Download replica").click()
    with app.page.expect_download() as download:
        app.page.get_by_role("menuitem", name="GraphML").click()
    assert nx.read_graphml(download.value.path()).number_of_edges() == study.replica(2).network.link_count

    expect(app.ready("Routing success")).to_contain_text("100,000 messages")
    app.ready("Two routes")
    for label, name in (("From", "Napoleon"), ("To", "Gavroche")):
        app.type(app.page.get_by_label(label, exact=True), name.lower())
        expect(app.page.get_by_label(label, exact=True)).to_have_value(name)
    expect(app.card("Two routes")).to_contain_text("Napoleon to Gavroche. Fewest hops: 3")
    app.type(app.page.get_by_label("To", exact=True), "Mar")
    expect(app.page.get_by_text("No node is called “Mar”. Type one of:")).to_be_visible()
    expect(app.page.get_by_label("To", exact=True)).to_have_value("Gavroche")
    app.page.get_by_role("button", name="Swap").click()
    expect(app.card("Two routes")).to_contain_text("Gavroche to Napoleon")
    expect(app.page).to_have_url(re.compile("Gavroche"))
    app.page.reload()
    expect(app.settle().ready("Two routes")).to_contain_text("Gavroche to Napoleon")

    layout = study.embedding().layout()
    for name, sentence in (("Valjean", "Valjean to Napoleon"), ("Myriel", "Valjean to Myriel")):
        node = study.embedding().network.position(name)
        app.click("Two routes", layout.x[node], layout.y[node])
        expect(app.ready("Two routes")).to_contain_text(sentence)
