from dataclasses import replace

from netloupe.charts import chart
from netloupe.charts.palette import Look
from netloupe_explorer.render.html import legend_html, table_html
from netloupe_explorer.render.live import LivePlot
from tests.charts.examples import awkward_chart


def test_users_text_stays_text_in_legends_and_tables():
    drawn = awkward_chart()
    for html in (legend_html(drawn, Look()), table_html(drawn.table)):
        assert "&lt;b&gt;x" in html
        assert "<b>" not in html


def test_the_legend_says_when_a_band_is_missing_from_layer_0():
    bands = [
        chart.Area.band([1, 2], [1, 1], [2, 2], label=label, layer=layer)
        for label, layer in (("Shuffled", 2), ("Shuffled", 1), ("Rewired", 0), ("Rewired", 1))
    ]
    html = legend_html(replace(awkward_chart(), marks=bands), Look())
    assert ">Shuffled, from layer 1<" in html and ">Rewired<" in html


def test_a_plot_resends_only_what_changed():
    before = awkward_chart()
    plot = LivePlot(before, Look())
    sent = [renderer.data_source.data for renderer in plot.figure.renderers]
    plot.update(
        replace(before, marks=[replace(m, y=[2]) if isinstance(m, chart.Points) else m for m in before.marks])
    )
    now = [renderer.data_source.data for renderer in plot.figure.renderers]
    assert [list(new["y"]) for old, new in zip(sent, now, strict=True) if old is not new] == [[2]]
