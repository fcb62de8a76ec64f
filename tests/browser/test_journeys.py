import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import netloupe as nl
from tests.browser.driver import App, serving


@pytest.mark.slow
def test_a_researcher_gets_the_same_numbers_from_a_saved_project(browser, tmp_path):
    nl.write(nl.generate_s1(700, gamma=2.7, beta=2.5, degree=10).network, tmp_path / "mine.csv")
    with serving(NETLOUPE_CACHE_DIR=str(tmp_path / "first")) as (_, url):
        app = App(browser, url).open(sample="karate").drop(tmp_path / "mine.csv")
        expect(app.card("Verdict")).to_contain_text("self-similar through layer")
        app.ready("Verdict")
        verdict = app.note("Verdict")
        assert b"Rewired" in app.set_layer(2).download("Clustering", "svg").read_bytes()
        numbers = pd.read_csv(app.download("Clustering", "csv"))
        assert numbers["layer"].nunique() > 3
        layer = nl.read(nl.io.Upload("layer.graphml", app.export("This layer as GraphML").read_bytes()))
        assert {"kappa", "theta", "members"} <= set(layer.attributes)
        (tmp_path / "mine.netloupe").write_bytes(app.export("Save project").read_bytes())
        app.page.get_by_role("button", name="Export").click()
        app.page.get_by_role("menuitem", name="Copy as Python").click()
        expect(app.page.get_by_role("dialog").locator("pre")).to_contain_text("nl.read('mine.csv')")
        app.page.keyboard.press("Escape")
        assert app.export("Collapse figure (PDF)").read_bytes().startswith(b"%PDF")
        app.page.get_by_role("button", name="Export").click()
        app.page.get_by_role("menuitem", name="Methods paragraph").click()
        expect(app.page.get_by_role("dialog")).to_contain_text("blocks of r = 2")
        expect(app.page.get_by_role("dialog").locator("pre")).to_contain_text("@article{garciaperez2018")
        assert app.problems == []
        app.context.close()

    with serving(NETLOUPE_CACHE_DIR=str(tmp_path / "second")) as (_, url):
        app = App(browser, url).open(sample="karate").drop(tmp_path / "mine.netloupe", title="mine.csv")
        expect(app.slider).to_have_value("2")
        expect(app.card("Verdict")).to_contain_text(verdict)
        assert pd.read_csv(app.download("Clustering", "csv")).equals(numbers)
        assert app.problems == []
        app.context.close()


@pytest.mark.slow
def test_a_workspace_outlives_its_tabs_and_a_restart_on_another_port(browser, tmp_path):
    files = [tmp_path / f"ring-{nodes}.csv" for nodes in (20, 30)]
    for nodes, file in zip((20, 30), files, strict=True):
        nl.write(nx.circulant_graph(nodes, [1, 2]), file)
    with serving() as (_, url):
        app = App(browser, url).open(sample="karate", tab="Markov").drop(files[0])
        first = app.page
        app.page = app.context.new_page()
        app.page.goto(first.url)
        app.settle().drop(files[1]).page.close()

        app.page = first
        app.press("Pin to compare")
        app.tab("Compare").page.get_by_label("Drop networks").set_input_files(files)
        expect(app.card("Networks")).to_contain_text("ring-30.csv")
        first.reload()
        expect(app.settle().chosen("Network")).to_have_text("ring-20.csv")

        stranger = App(browser, url)
        stranger.page.goto(first.url)
        expect(stranger.page.get_by_text("not in your workspace")).to_be_visible()
        stranger.context.close()
        first.close()

    with serving(NETLOUPE_CACHE_DIR=str(tmp_path / "empty cache")) as (_, url):
        app.url, app.page = url, app.context.new_page()
        expect(app.open().page.get_by_role("banner")).to_contain_text("ring-20.csv · pinned: ring-20.csv")
        expect(app.card("Networks")).to_contain_text("Networks measured: 2")
        app.press("Collection (2)")
        app.page.get_by_role("button", name="Remove").first.click()
        expect(app.card("Networks")).to_contain_text("Networks measured: 1")
        app.page.keyboard.press("Escape")
        app.choose("Network", "ring-30.csv")
        expect(app.page.get_by_label("Summary")).to_contain_text("30 nodes, 60 links")
        assert app.problems == []
        app.context.close()
