from playwright.sync_api import expect


def test_a_click_on_the_phase_diagram_generates_that_network(app):
    app.open(sample="karate", tab="Flow")
    assert app.painted("Mean degree")["count"] > 500
    expect(app.ready("Phase diagram")).to_contain_text("No power law fits")
    app.click("Phase diagram", 4, 3.5)
    expect(app.card("Phase diagram")).to_contain_text("phase II")
    expect(app.card("Mean degree")).to_contain_text("ν = -0.")
