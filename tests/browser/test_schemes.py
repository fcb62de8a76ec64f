import re

import pytest
from playwright.sync_api import expect

COMPARISON = "Which scheme suits this network?"


@pytest.mark.slow
def test_a_click_on_a_row_of_the_comparison_makes_the_layers_by_that_scheme(app):
    app.open(sample="les-miserables", tab="Schemes")
    expect(app.ready("The schemes")).to_contain_text("from 77 to 30 nodes")
    expect(app.ready(COMPARISON)).to_contain_text("The slow eigenvalues are kept by spectral coarsening")
    assert app.painted(COMPARISON)["count"] > 5000
    expect(app.ready("Specific heat")).to_contain_text("There is no spectral dimension")
    by_geometry = app.painted("Weights")
    app.click(COMPARISON, 0, -2)
    expect(app.page).to_have_url(re.compile("scheme=boxes"))
    assert app.painted("Weights") != by_geometry
    app.choose("A merged link weighs", "Sum")
    expect(app.ready("Weights")).to_contain_text("Under the sum")
