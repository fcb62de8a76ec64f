import re
from xml.etree import ElementTree

import holoviews as hv
import numpy as np
import pytest

import netloupe as nl


@pytest.fixture(scope="module")
def studies():
    sizes = {"Small $a$ <b>": 150, "Large": 600}
    return {name: nl.Study(nl.generate_s1(nodes, degree=8).network) for name, nodes in sizes.items()}


def test_each_panel_holds_the_rescaled_curves_of_its_network(studies):
    figure = nl.collapse_figure(studies)
    for study, row in zip(studies.values(), figure.rows, strict=True):
        for name, chart in zip(("degree", "neighbour_degree", "clustering"), row, strict=True):
            assert len(chart.legend()) > 1
            for layer, line in enumerate(chart.legend().values()):
                curve = study.curves()[layer].curve(name, rescaled=True)
                assert np.array_equal([line.x, np.nan_to_num(line.y)], [curve.x, curve.y])
                assert line.colour == figure.legend()[f"Layer {layer}"].colour
    assert isinstance(figure.plot(), hv.Layout)
    assert len(hv.render(figure.plot(), backend="bokeh").children) == 6


@pytest.mark.parametrize(("width", "millimetres"), [("single", 89), ("double", 183), (120, 120)])
def test_it_has_a_journals_width_letters_and_one_legend(studies, width, millimetres, tmp_path):
    nl.save_figure(nl.collapse_figure(studies, width=width, depth=2), tmp_path / "figure.svg")
    svg = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert float(svg.get("width").removesuffix("pt")) / 72 * 25.4 == pytest.approx(millimetres)
    text = "\n".join(each.text or "" for each in svg.iter("{http://www.w3.org/2000/svg}text"))
    assert re.findall(r"^\((\w)\)", text, re.MULTILINE) == list("abcdef")
    assert re.findall(r"Layer \d", text) == ["Layer 0", "Layer 1", "Layer 2"]
    assert all(name in text for name in studies)


@pytest.mark.parametrize(
    ("options", "cause"), [({"width": "wide"}, "single"), ({"width": 3}, "60"), ({"depth": -1}, "depth")]
)
def test_bad_options_are_named(studies, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.collapse_figure(studies, **options)


def test_a_row_names_any_scheme_but_geometry(studies):
    thresholded = nl.Study(studies["Large"].network, scheme="degree")
    rows = nl.collapse_figure({"A": studies["Large"], "B": thresholded}).rows
    assert [row[0].title for row in rows] == ["A", "B, by degree thresholding"]
