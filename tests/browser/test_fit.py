from playwright.sync_api import expect


def test_thin_download_bring_back_and_refine(app, tmp_path):
    page = app.open(sample="c-elegans", tab="Fit").page
    embedded = app.card("What is embedded")
    expect(app.ready("How far to trust")).to_contain_text("Trust the map")
    assert app.painted("Clustering")["count"] > 1000

    app.choose("Links", "Mutual only")
    expect(embedded).to_contain_text("Mutual links")
    for label, typed, shown in (
        ("Disparity α", "0,4", "filter at 0.4"),
        ("Fixed β", "2.5", "β = 2.5 (fixed)"),
    ):
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Enter")
        expect(embedded).to_contain_text(shown)

    page.get_by_role("button", name="Download", exact=True).first.click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Coordinates (.inf_coord)").click()
    whole, cut = tmp_path / "whole.inf_coord", tmp_path / "cut.inf_coord"
    download.value.save_as(whole)
    cut.write_text("\n".join(whole.read_text().splitlines()[:-2]))

    page.get_by_label("Bring coordinates").set_input_files(cut)
    expect(page.get_by_text("not in the coordinates (2)")).to_be_visible()
    page.get_by_label("Bring coordinates").set_input_files(whole)
    expect(embedded).to_contain_text("Coordinates as given")
    page.get_by_label("Refine").check()
    expect(embedded).to_contain_text("Refined")
    page.get_by_role("button", name="Discard").click()
    expect(embedded).to_contain_text("Fitted")
