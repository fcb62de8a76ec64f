import re

import pytest
from playwright.sync_api import expect

HEATMAP = "Slow eigenvectors"
TABLE = """name,<b>size</b>,warmth,kind
<img src=x>,1,1.5,cold
1.10,2,1,cold
c,1.5,2,cold
d,9,8,warm
e,8,9.5,warm
f,9.5,9,warm
"""


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_clusters_are_chosen_renamed_and_entered_and_a_table_gets_its_own(app):
    page = app.open(sample="karate", tab="Markov").page
    assert app.painted(HEATMAP)["count"] > 50_000
    start, end = app.point(HEATMAP, 4, 12.5), app.point(HEATMAP, 9, 16.5)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
    app.settle().click(HEATMAP, 3, 20)
    expect(app.ready("Leading nodes")).to_contain_text("of mode 3")
    assert app.painted("Mode 3 on the disc")["count"] > 1_000
    expect(app.ready("Probability spreading")).to_contain_text("5 selected nodes")
    page.get_by_role("slider", name=re.compile("Time a")).press("ArrowRight")
    expect(app.card("Probability spreading")).to_contain_text("At a = 1.5")

    app.choose("Clusters", "3")
    expect(app.ready(HEATMAP)).to_contain_text("in 3 clusters")
    app.click(HEATMAP, 0, 17)
    expect(app.card("Members of")).to_contain_text("of 34 nodes")
    app.type(page.get_by_role("textbox", name="Name"), "The rebels")
    expect(app.card("Members of The rebels")).to_be_visible()
    app.press("Go inside")
    expect(app.card(HEATMAP)).to_contain_text("Inside The rebels:")
    page.reload()
    expect(app.card(HEATMAP)).to_contain_text("Inside The rebels:")
    app.press("Back out")
    expect(app.card(HEATMAP)).to_contain_text("34 nodes in 3 clusters")
    expect(app.card("Clusters")).to_contain_text("The rebels")

    app.press("From a table")
    page.get_by_label("Table file").set_input_files(upload("t.csv", TABLE))
    page.get_by_label("Log of <b>size</b>").check()
    page.get_by_label("Weight of warmth").fill("2")
    app.press("Open as a network")
    expect(app.card(HEATMAP)).to_contain_text("6 nodes in 2 clusters")
    expect(app.ready("Leading nodes")).to_contain_text("<img src=x>")
    expect(app.card("Leading nodes")).to_contain_text("1.10")


@pytest.mark.slow
def test_compare_follows_a_log_through_time_and_keeps_a_collection(app):
    rows = [f"{node},{(node + 1) % 12},{day}" for day in range(8) for node in range(12)]
    rows += [f"0,{node},5" for node in range(2, 11)]
    page = app.open(sample="karate", tab="Compare", **{"compare.section": "Change"}).page
    expect(app.slider).to_be_hidden()
    page.get_by_label("Drop snapshots").set_input_files(
        upload("calls.csv", "\n".join(["from,to,time", *rows]))
    )
    expect(app.card("Rate of change")).to_contain_text("2 of 7 steps, leading to 5, 6")
    app.click("Rate of change", 2, 0)
    expect(app.card("Nodes that changed most")).to_contain_text("From 1 to 2")

    app.press("Distances")
    files = {"broken.gml": "graph [ node [", "path.edges": "a b\nb c\nc d", "ring.edges": "a b\nb c\nc a"}
    page.get_by_label("Drop networks").set_input_files([upload(*file) for file in files.items()])
    expect(app.card("Distances")).to_contain_text("broken.gml is left out")
    page.reload()
    expect(app.card("Distances")).to_contain_text("broken.gml is left out")
    app.press("Collection (3)")
    removals = page.get_by_role("dialog").get_by_role("button", name="Remove")
    expect(removals).to_have_count(4)  # The snapshots come first.
    removals.nth(1).click()
    expect(removals).to_have_count(3)
    expect(app.card("Distances")).not_to_contain_text("left out")
    expect(app.card("Distances")).to_contain_text("path.edges and ring.edges")
