import re
from urllib.parse import urlsplit

import networkx as nx
import psutil
import pytest
from playwright.sync_api import expect

import netloupe as nl
from tests.browser.driver import App, serving

DISC = "Hyperbolic disc"


def write_edges(graph, folder):
    nx.write_edgelist(graph, folder / "net.edges", data=False)
    return folder / "net.edges"


@pytest.mark.slow
def test_the_main_jobs_by_keyboard_alone(app, tmp_path):
    page = app.open(sample="karate", seed="true", beta=100, theme="nonsense").page
    expect(page).not_to_have_url(re.compile("seed|beta|theme"))

    def tab_to(control):
        for _ in range(80):
            page.keyboard.press("Tab")
            if control.evaluate("(control) => control.matches(':focus')"):
                return
        raise AssertionError(f"the Tab key never reaches {control}")

    tab_to(page.get_by_role("button", name="Export"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("menuitem", name="Save project")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("menu")).to_have_count(0)
    expect(page.get_by_role("button", name="Export")).to_be_focused()
    # Playwright takes a moment to start listening for the dialog, so it starts before the keys.
    with page.expect_file_chooser() as chooser:
        tab_to(page.get_by_label("Open a file"))
        page.keyboard.press("Enter")
    chooser.value.set_files(write_edges(nx.les_miserables_graph(), tmp_path))
    expect(page.get_by_role("banner")).to_contain_text("net.edges")
    tab_to(app.settle().chosen("Colour by"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.type("Louvain\n")
    expect(page).to_have_url(re.compile("colour_by=community"))
    tab_to(page.get_by_label("Seed"))
    page.keyboard.type("7\n")
    expect(page).to_have_url(re.compile("seed=7"))
    tab_to(page.get_by_role("combobox", name="Find a node"))
    page.keyboard.type("Valjean\n")
    expect(app.inspector).to_contain_text("Valjean")
    tab_to(app.settle().slider)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("layer=1"))
    tab_to(app.ready(DISC).get_by_role("button", name="Download"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("menuitem", name="SVG")).to_be_focused()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "net-hyperbolic-disc-layer-1.svg"
    tab_to(page.get_by_role("tab", name="Zoom"))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("tab=Fit"))


@pytest.mark.slow
def test_the_theme_survives_a_reload_and_cards_keep_their_shape_in_any_window(app, tmp_path):
    light = app.open(sample="karate").painted(DISC)
    app.page.get_by_role("button", name="Toggle theme").click()
    expect(app.page).to_have_url(re.compile("theme=dark"))
    dark = app.settle().painted(DISC)
    assert dark != light
    app.page.set_viewport_size({"width": 800, "height": 900})
    app.page.reload()
    app.settle()
    expect(app.page.locator("body")).to_have_css("background-color", "rgb(18, 18, 18)")
    expect(app.page.get_by_role("combobox", name="Find a node")).to_be_hidden()

    (tmp_path / "<b>empty.csv").touch()
    app.page.get_by_label("Open a file").set_input_files(tmp_path / "<b>empty.csv")
    problem = app.page.get_by_role("alert").filter(has_text="<b>empty.csv").filter(visible=True)
    expect(problem).to_be_in_viewport()
    problem.get_by_role("button", name="Close").click()
    expect(problem).to_have_count(0)

    for width, height in ((800, 900), (1100, 1900), (1920, 1080)):
        app.page.set_viewport_size({"width": width, "height": height})
        for title in (DISC, "Clustering", "Degree distribution"):
            box = app.card(title).bounding_box()
            assert box["width"] > 250 and 0.6 < box["width"] / box["height"] < 2.6, (title, width)


def test_the_slider_and_the_tab_stay_in_step_with_the_server(app):
    page = app.open(sample="les-miserables").tab("Markov").tab("Zoom").page
    for turn, pause in enumerate((0, 120, 180, 200, 240, 300)):
        layer, tab = 1 + turn % 3, ("Markov", "Zoom")[turn % 2]
        app.slider.fill(str(layer))
        page.wait_for_timeout(pause)
        page.get_by_role("tab", name=tab).click()
        app.settle()
        expect(page).to_have_url(re.compile(rf"layer={layer}\b.*tab={tab}"))
        expect(app.slider).to_have_value(str(layer))
        expect(page.get_by_role("tab", selected=True)).to_have_text(tab)
    app.slider.fill("1")
    assert len(nx.read_graphml(app.export("This layer as GraphML"))) == 39

    app.tab("Zoom").set_layer(0)
    clicks = [lambda: app.press("Raw axes"), lambda: app.choose("Colour by", "Degree"), app.more]
    for layer, click in enumerate(clicks, start=1):
        click()
        app.page.keyboard.press("ArrowRight")
        expect(app.slider).to_have_value(str(layer))
    app.page.get_by_role("tab", name="Zoom").click()
    app.page.keyboard.press("ArrowLeft")
    expect(app.slider).to_have_value("2")


# Two changes from the server, the second just after React has drawn the first, as a busy browser gets them.
CHANGE_TWICE = """(list, [first, second]) => new Promise((resolve) => {
  const models = [...Bokeh.documents[0].all_models]
  const widget = models.find((model) => model.label === "Colour by")
  new MutationObserver((_, watcher) => {
    watcher.disconnect()
    widget.setv({value: second}, {sync: false})
    requestIdleCallback(() => resolve(widget.value))
  }).observe(list, {subtree: true, childList: true, characterData: true})
  widget.setv({value: first}, {sync: false})
})"""


def test_a_widget_does_not_undo_the_servers_latest_change(app):
    colours = app.open(sample="karate", tab="Flow", colour_by="community").chosen("Colour by")
    app.context.new_cdp_session(app.page).send("Emulation.setCPUThrottlingRate", {"rate": 10})
    assert colours.evaluate(CHANGE_TWICE, ["Degree", "Louvain community"]) == "Louvain community"
    expect(colours).to_have_text("Louvain community")


def test_a_download_is_what_is_on_screen(app, tmp_path):
    graph = nx.connected_caveman_graph(30, 3)
    null = nl.Study(nl.read(write_edges(graph, tmp_path))).null_layers("rewired")
    app.open(sample="karate")
    whole, edge = app.download(DISC, "png").read_bytes(), app.point(DISC, 1, 0)
    app.page.mouse.move(*app.point(DISC, 0, 0))
    app.page.mouse.wheel(0, -400)
    app.page.wait_for_timeout(300)
    assert app.settle().point(DISC, 1, 0)[0] > edge[0] + 50
    assert app.download(DISC, "png").read_bytes() != whole
    app.press("S¹ circle")
    app.painted("S¹ circle")
    assert app.point("S¹ circle", 1, 0)[0] < edge[0] + 30

    app.drop(tmp_path / "net.edges")
    app.choose("Layers of", "Null: rewired, re-embedded")
    app.settle().set_layer(len(null) - 1)
    expect(app.slider).to_have_attribute("max", str(len(null) - 1))
    app.set_layer(0)
    expect(app.page.get_by_text(f"0 · {null[0].node_count} nodes")).to_be_visible()
    saved = nx.read_graphml(app.export("This layer as GraphML"))
    assert saved.number_of_edges() == null[0].link_count
    assert sum(not graph.has_edge(int(a), int(b)) for a, b in saved.edges) > saved.number_of_edges() / 2
    picture = app.set_layer(1).download(DISC, "svg").read_text("utf-8")
    title = re.search(rf">({DISC}[^<]*)<", picture)[1]
    assert "null" in title and "layer 1" in title


@pytest.mark.slow
def test_cancel_holds_back_every_card_and_a_closed_tab_stops_its_work(browser, tmp_path):
    nl.write(nl.generate_s1(50_000, seed=3).network, tmp_path / "large.edges")
    with serving(tmp_path / "large.edges") as (server, url):
        app = App(browser, url)
        app.page.goto(url)
        expect(app.card(DISC)).to_contain_text("Still placing")
        expect(app.card(DISC).get_by_role("button", name="Download")).to_be_hidden()
        app.card(DISC).get_by_role("button", name="Cancel").click()
        for title in (DISC, "Collapse distance"):
            app.card(title).scroll_into_view_if_needed()
            expect(app.card(title)).to_have_attribute("data-seen", "true")
            expect(app.card(title)).to_contain_text("Cancelled.")
            expect(app.plot(title)).to_be_hidden()
        expect(app.card(DISC).get_by_role("button", name="Download")).to_be_hidden()
        app.card(DISC).get_by_role("button", name="Resume").click()
        expect(app.card("Collapse distance")).to_have_attribute("data-status", "waiting")
        expect(app.card("Collapse distance")).not_to_contain_text("Cancelled.")
        app.card(DISC).get_by_role("button", name="Cancel").click()
        app.page.get_by_role("tab", name="Flow").click()
        expect(app.slider).to_be_enabled()
        app.page.get_by_role("tab", name="Replicas").click()
        expect(app.page.locator(".page.open").get_by_role("progressbar").first).to_be_visible()
        assert app.problems == []
        app.context.close()
        # Bokeh ends a session after 15 s at the earliest.
        assert any(psutil.Process(server.pid).cpu_percent(interval=1) < 5 for _ in range(14))


@pytest.mark.slow
def test_a_cancelled_download_never_arrives_and_the_next_one_does(browser, tmp_path):
    nl.write(nl.generate_s1(50_000, seed=3).network, tmp_path / "large.edges")
    with serving(tmp_path / "large.edges", NETLOUPE_CACHE_DIR=str(tmp_path / "cache")) as (_, url):
        app, arrived = App(browser, url), []
        app.page.on("download", lambda download: arrived.append(download.suggested_filename))
        app.page.goto(url)
        expect(app.page.get_by_role("button", name="What was read")).to_be_visible()
        app.page.get_by_role("button", name="Export").click()
        app.page.get_by_role("menuitem", name="Handout").click()
        making = app.page.get_by_role("alert").filter(has_text="Making")
        making.get_by_role("button", name="Cancel").click()
        expect(making).to_be_hidden()
        assert nl.open_project(app.export("Save project")).study.network.node_count > 45_000
        assert arrived == ["large.netloupe"] and app.problems == []
        app.context.close()


@pytest.mark.slow
def test_a_served_project_keeps_a_changed_setting_across_a_reload_and_a_restart(browser, tmp_path):
    nl.save_project(nl.Study(nx.karate_club_graph(), r=3), tmp_path / "club.netloupe")
    with serving(tmp_path / "club.netloupe") as (server, url):
        app = App(browser, url).open()
        expect(app.card(DISC)).to_contain_text("into 12")
        app.type(app.page.get_by_label("Block size r"), "2")
        expect(app.card(DISC)).to_contain_text("into 9")
        expect(app.page).not_to_have_url(re.compile(r"\br=3"))
        app.page.reload()
        expect(app.ready(DISC)).to_contain_text("into 9")
        assert app.problems == []
        server.kill()
        banner = app.page.get_by_role("alert").filter(has_text="connection to netloupe is lost")
        expect(banner).to_be_visible()
    with serving(tmp_path / "club.netloupe", port=urlsplit(url).port):
        expect(banner).to_be_hidden()
        expect(app.ready(DISC)).to_contain_text("into 9")
        app.context.close()
