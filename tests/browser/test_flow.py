import pandas as pd
from playwright.sync_api import expect

CARDS = (
    *("Mean degree", "Mean clustering", "Phase diagram", "Communities", "Surviving links"),
    *("Partition function", "Adjacency spectrum", "Laplacian spectrum", "Diffusion and synchrony"),
)


def test_every_card_is_drawn_and_the_maps_follow_their_controls(app):
    app.open(sample="les-miserables", tab="Flow")
    for title in CARDS:
        assert app.painted(title)["count"] > 500, title
    assert pd.read_csv(app.download("Mean degree", "csv"))["nodes"].tolist() == [77, 39, 20, 10]
    before = app.painted("Spectral map")
    app.choose("Map over (γ, β)", "Synchronizability")
    expect(app.card("Spectral map")).to_contain_text("Synchronizability")
    assert app.painted("Spectral map")["hash"] != before["hash"]


def test_a_click_on_the_phase_diagram_generates_that_network(app):
    app.open(sample="karate", tab="Flow")
    expect(app.ready("Phase diagram")).to_contain_text("No power law fits")
    app.click("Phase diagram", 4, 3.5)
    expect(app.card("Phase diagram")).to_contain_text("phase II")
    expect(app.card("Mean degree")).to_contain_text("ν = -0.")
