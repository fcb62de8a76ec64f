import io
import warnings
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib import font_manager
from PIL import Image

import netloupe as nl
from netloupe.charts import chart
from netloupe.figures.saving import export_bytes, save_figure
from tests.charts.examples import AWKWARD, awkward_chart, plain_chart


def svg_texts(content, **options):
    return {
        text.strip() for text in ElementTree.fromstring(export_bytes(content, "svg", **options)).itertext()
    }


def test_users_text_stays_text_in_every_export():
    drawn = awkward_chart()
    assert {*AWKWARD, drawn.title} <= svg_texts(drawn)
    assert "layer one" in svg_texts(drawn, layer=1) - svg_texts(drawn)
    assert export_bytes(drawn, "pdf").startswith(b"%PDF")
    assert export_bytes(drawn, "png").startswith(b"\x89PNG")
    assert not pd.read_csv(io.BytesIO(export_bytes(drawn, "csv")))["name"].str.startswith("=").any()


def test_a_control_character_leaves_the_svg_valid():
    drawn = plain_chart(
        chart.Labels([0], [0], ["a\x01b"]), chart.Line([0], [0], label="c\x0b"), title="d\x00"
    )
    assert {"a\ufffdb", "c\ufffd", "d\ufffd"} <= svg_texts(drawn)


@pytest.mark.parametrize("name", ["北京", "とうきょう", "दिल्ली", "ℊ"])
def test_a_name_is_drawn_with_an_installed_font_that_has_its_letters(name):
    fonts = [font.fname for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name]
    if not any(font_manager.get_font(font).get_char_index(ord(name[0])) for font in fonts):
        pytest.skip("no installed font has this script")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        assert export_bytes(plain_chart(chart.Labels([0], [0], [name]), title=name), "png")


def test_a_zoomed_chart_is_saved_as_zoomed():
    whole = plain_chart(chart.Line([0, 100], [0, 100]))
    assert {"100", "20"} <= svg_texts(whole)
    assert {"41", "42"} <= (close := svg_texts(whole.zoomed((40, 44, 40, 44))))
    assert "100" not in close


def test_an_animation_moves_the_nodes_to_their_supernode(tmp_path):
    axis, red = chart.Axis(range=(-1, 1), hidden=True), {"colour": "#ff0000", "size": 30}
    fine = chart.Points([-0.8, 0.8], [0, 0], merges_to=([0, 0], [0, 0]), layer=0, **red)
    layered = plain_chart(fine, chart.Points([0], [0], layer=1, **red), x=axis, y=axis, equal_aspect=True)
    save_figure(layered, tmp_path / "merge.gif")
    widths = []
    with Image.open(tmp_path / "merge.gif") as animation:
        for frame in range(animation.n_frames):
            animation.seek(frame)
            row = animation.convert("RGB").crop((0, 370, 1280, 390)).getchannel("G")
            left, _, right, _ = row.point(lambda green: green < 60).getbbox()
            widths.append(right - left)
    assert len(widths) == 6
    assert widths == sorted(set(widths), reverse=True)


@pytest.mark.parametrize(("name", "cause"), [("a.jpg", "must end in"), ("a.gif", "nothing to animate")])
def test_a_figure_that_cannot_be_saved_says_why(tmp_path, name, cause):
    with pytest.raises(nl.InputError, match=cause):
        save_figure(plain_chart(), tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_of_two_names_that_would_overlap_the_first_stays():
    names = chart.Labels([0, 0.001, 1], [0, 0.001, 1], ["first", "second", "far"])
    assert {"first", "second", "far"} & svg_texts(plain_chart(names, equal_aspect=True)) == {"first", "far"}


def test_a_holoviews_plot_is_refused_with_the_way_to_save_it(tmp_path):
    with pytest.raises(nl.InputError, match=r"holoviews\.save"):
        save_figure(plain_chart(chart.Line([0, 1], [0, 1])).plot(), tmp_path / "plot.pdf")
