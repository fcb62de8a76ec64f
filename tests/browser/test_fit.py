import pytest
from playwright.sync_api import expect

import netloupe as nl


@pytest.mark.slow
def test_thin_download_bring_back_and_refine(app, tmp_path):
    page = app.open(sample="c-elegans", tab="Fit").page
    embedded = app.card("What is embedded")
    expect(app.ready("How far to trust")).to_contain_text("Trust the map")
    expect(app.card("How far to trust")).to_contain_text("depends on the seed")
    assert app.painted("Clustering")["count"] > 1000

    app.more()
    app.choose("Links", "Mutual only")
    expect(embedded).to_contain_text("Mutual links")
    for label, typed, shown in (
        ("Disparity α", "0,4", "filter at 0.4"),
        ("Fixed β", "2.5", "β = 2.5 (fixed)"),
    ):
        app.type(page.get_by_label(label), typed)
        expect(embedded).to_contain_text(shown)

    app.press("Download")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Coordinates (.inf_coord)").click()
    whole, cut = tmp_path / "whole.inf_coord", tmp_path / "cut.inf_coord"
    download.value.save_as(whole)
    cut.write_text("\n".join(whole.read_text().splitlines()[:-2]))

    page.get_by_label("Bring coordinates").set_input_files(cut)
    expect(page.get_by_text("not in the coordinates (2)")).to_be_visible()
    page.get_by_label("Bring coordinates").set_input_files(whole)
    expect(embedded).to_contain_text("Coordinates as given")
    app.switch("Refine", True)
    expect(embedded).to_contain_text("Refined")
    app.press("Discard")
    expect(embedded).to_contain_text("Fitted")


@pytest.mark.slow
def test_clearing_a_fixed_beta_goes_back_to_the_files(app, tmp_path):
    embedding = nl.embed(nl.io.sample("karate"), beta=1.5)
    nl.write_coordinates(embedding, tmp_path / "map.inf_coord")
    page, embedded = app.open(sample="karate", tab="Fit").page, app.card("What is embedded")
    app.type(page.get_by_label("Fixed β"), "4")
    expect(embedded).to_contain_text("β = 4 (fixed)")
    page.get_by_label("Bring coordinates").set_input_files(tmp_path / "map.inf_coord")
    expect(embedded).to_contain_text("Coordinates as given. The model has β = 4 (fixed)")
    page.get_by_label("Fixed β").select_text()
    page.keyboard.press("Delete")
    page.keyboard.press("Enter")
    expect(embedded).to_contain_text("β = 1.5 and")

    expect(app.card("How stable supernodes are")).to_be_hidden()
    app.switch("Measure the uncertainty", True)
    expect(app.ready("The map's uncertainty")).to_contain_text("95% confidence")
    assert app.painted("How stable supernodes are")["count"] > 500
