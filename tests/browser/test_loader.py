"""One visitor walks through the loader, since opening the page costs more than any of the steps."""

import re

import networkx as nx
import pytest
from playwright.sync_api import expect

AWKWARD = ["<b>x</b>", "$$x$$", "=1+1"]


def drop(app, label="Open a file", **files):
    content = [
        {"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in files.items()
    ]
    app.page.get_by_label(label).set_input_files(content)


def drop_on_the_page(app, *paths):
    """A drag from the desktop that ends on a plot."""
    browser = app.context.new_cdp_session(app.page)
    dragged = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 500, "data": dragged})


def close_dialog(app):
    app.page.get_by_role("dialog").get_by_role("button", name="close").first.click()
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def club(weight=lambda link: 2):
    names = dict(enumerate(AWKWARD))
    links = nx.karate_club_graph().edges
    rows = [f"{names.get(a, a)},{names.get(b, b)},{weight(link)}\n" for link, (a, b) in enumerate(links)]
    return "source,target,weight\n" + "".join(rows)


@pytest.mark.slow
def test_opening_files_and_reading_them_another_way(app, tmp_path):
    page = app.open(sample="les-miserables", tab="Markov").page
    summary, dialog = page.get_by_label("Summary"), page.get_by_role("dialog")
    expect(summary).to_contain_text("77 nodes, 254 links")

    for text, cause in {"": "is empty", "apples\npears\n": "one field", "a b\nb c\n": "3 nodes"}.items():
        drop(app, bad_csv=text)
        expect(page.get_by_role("alert").filter(has_text=cause, visible=True)).to_be_visible()
        expect(summary).to_contain_text("77 nodes")

    # The padding takes the upload past one chunk.
    drop(app, club_csv=f"# {'x' * 5_000_000}\n" + club(lambda link: -1 if link < 3 else 2))
    dialog.get_by_role("button", name="leave those links out").click()
    expect(summary).to_contain_text("34 nodes, 75 links")
    drop(app, "Node table", teams_csv="id,team\n5,red\nnew,blue\n")
    expect(summary).to_contain_text("35 nodes, 75 links")

    page.reload()
    app.settle().press("What was read")
    expect(dialog.get_by_text("<b>x</b>", exact=True).first).to_be_visible()
    app.choose("Direction", "directed")
    expect(dialog.get_by_text("directed, as you chose")).to_be_visible()
    app.type(dialog.get_by_label("Table starts on line"), "900")
    expect(dialog.get_by_role("alert").filter(has_text="no rows")).to_be_visible()
    close_dialog(app)
    expect(summary).to_contain_text("35 nodes, 75 linksDirected, weighted")

    app.press("Generate")
    dialog.get_by_label("Nodes").fill("60")
    dialog.get_by_label("true coordinates").check()
    dialog.get_by_role("button", name="Generate").click()
    expect(summary).to_contain_text("60 nodes")

    app.press("Generate")
    app.press("Fractal flower")
    dialog.get_by_label("Generations").fill("3")
    dialog.get_by_role("button", name="Generate").click()
    expect(summary).to_contain_text("44 nodes, 64 links")
    expect(app.chosen("Layers by")).to_have_text("Box covering")

    expect(dialog).to_have_count(0)
    app.press("Close drawer")
    # The browser ignores a drop if what is under the pointer has changed since the drag's last step.
    expect(summary).not_to_be_in_viewport()
    app.settle()
    (tmp_path / "edges.csv").write_text(club())
    (tmp_path / "nodes.csv").write_text("id,team\n5,red\nx,blue\ny,blue\n")
    drop_on_the_page(app, tmp_path / "edges.csv", tmp_path / "nodes.csv")
    expect(page.get_by_role("banner")).to_contain_text("edges.csv")
    app.press("Open drawer")
    expect(summary).to_contain_text("36 nodes, 78 links")

    app.press("Workspace: kept 30 days")
    expect(dialog.get_by_label("Name").last).to_have_value("edges.csv")
    dialog.get_by_label("Name").last.click()
    app.type(dialog.get_by_label("Name").last, "<i>Mine</i>")
    expect(page.get_by_role("banner", include_hidden=True)).to_contain_text("<i>Mine</i>")
    expect(dialog.get_by_label("Name").last).to_have_value("<i>Mine</i>")
    dialog.get_by_role("button", name="Remove").last.click()
    expect(page.get_by_role("banner", include_hidden=True)).not_to_contain_text("Mine")
    close_dialog(app)
    expect(summary).to_contain_text("44 nodes")
    app.press("Back")
    expect(app.chosen("Network")).to_have_text("<i>Mine</i>")
    app.choose("Network", "club.csv")
    expect(summary).to_contain_text("35 nodes, 75 links")

    app.press("Workspace: kept 30 days")
    app.press("Forget my files")
    app.press("Delete them")
    expect(page.get_by_text("Your files are forgotten")).to_be_visible()
    app.open(sample="karate", tab="Markov").chosen("Network").click()
    expect(page.get_by_role("listbox")).to_have_text(re.compile("^World air routes"))
