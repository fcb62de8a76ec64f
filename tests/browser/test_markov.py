import re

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


def test_modes_clusters_rows_and_time_answer_the_mouse(app):
    app.open(sample="karate", tab="Markov")
    assert app.painted(HEATMAP)["count"] > 50_000
    app.click(HEATMAP, 3, 10)
    expect(app.card("Leading nodes")).to_contain_text("of mode 3")
    assert app.painted("Mode 3 on the disc")["count"] > 1_000

    app.choose("Clusters", "2")
    expect(app.card(HEATMAP)).to_contain_text("in 2 clusters")
    app.click(HEATMAP, -1, 5)
    expect(app.card("Members of cluster 0")).to_contain_text("18 of 34")
    expect(app.inspector).to_contain_text("18")

    app.page.mouse.move(*app.point(HEATMAP, 4, 2.5))
    app.page.mouse.down()
    app.page.mouse.move(*app.point(HEATMAP, 9, 6.5), steps=3)
    app.page.mouse.up()
    expect(app.ready("Probability spreading")).to_contain_text("5 selected nodes")
    app.page.get_by_role("slider", name=re.compile("Time a")).press("ArrowRight")
    expect(app.card("Probability spreading")).to_contain_text("At a = 1.5")


def test_a_table_becomes_a_network(app):
    app.open(sample="karate", tab="Markov")
    page = app.page
    page.get_by_role("button", name="From a table").click()
    page.get_by_label("Table file").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    )
    page.get_by_label("Log of <b>size</b>").check()
    page.get_by_label("Weight of warmth").fill("2")
    page.get_by_role("button", name="Open as a network").click()
    expect(app.card(HEATMAP)).to_contain_text("6 nodes in 2 clusters")
    expect(app.card("Leading nodes")).to_contain_text("<img src=x>")
    expect(app.card("Leading nodes")).to_contain_text("1.10")
