import re

import pytest
from playwright.sync_api import expect

from netloupe_explorer.shell.tour_stops import STOPS

PROJECTOR = {"width": 1280, "height": 720}
# What the words of a stop promise that the page will say.
CLAIMS = {
    "A collapse": "Self-similar",
    "A network that fools the eye": re.compile("Fades|Does not collapse"),
    "Another way to zoom out": "Keeps most: spectral",
}


def large_plots(app):
    """How many plots the first screen has. Each must be large, and wholly on it."""
    cards = app.page.locator('.page.open [data-shows="plot"]').all()
    first = [card for card in cards if card.bounding_box()["y"] < PROJECTOR["height"] - 150]
    for card in first:
        expect(card.locator(".bk-events")).to_be_in_viewport(ratio=1)
        assert card.locator(".bk-events").bounding_box()["height"] > 300
    return len(first)


@pytest.mark.slow
def test_a_lecturer_presents_the_tour_and_gets_their_own_view_back(app):
    page = app.page
    page.set_viewport_size(PROJECTOR)
    app.open(sample="karate", layer=1, r=3).find("33")
    own = page.url
    app.press("Present")
    expect(page.get_by_role("combobox", name="Find a node")).not_to_be_in_viewport()
    assert large_plots(app.settle()) == 2

    app.press("Tour")
    tour = page.get_by_role("complementary", name="Tour")
    for stop in STOPS:
        expect(tour).to_contain_text(stop.heading)
        app.settle()
        expect(page.get_by_role("tab", selected=True)).to_have_text(stop.tab)
        expect(page.locator(".page.open [data-card]")).to_have_count(len(stop.cards))
        expect(page.get_by_role("banner")).to_contain_text(stop.start().title)
        expect(page.get_by_role("combobox", name="Network", include_hidden=True)).to_have_text(
            stop.start().title
        )
        assert large_plots(app) == len(set(stop.cards) - {"headline"}) <= 2
        if stop.heading in CLAIMS:
            expect(page.locator(".page.open .headline")).to_contain_text(CLAIMS[stop.heading])
        app.press("End tour" if stop is STOPS[-1] else "Next")

    expect(tour).to_be_hidden()
    expect(page).to_have_url(own)
    app.press("Stop presenting")
    expect(app.inspector).to_contain_text("33")
    assert app.painted("Hyperbolic disc")["count"] > 1000
    expect(page.get_by_role("button", name="Raw axes")).to_be_visible()
