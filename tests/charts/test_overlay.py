import holoviews as hv
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import netloupe as nl
from netloupe.charts import chart
from netloupe.charts.palette import Scale
from tests.charts.examples import AWKWARD, awkward_chart, plain_chart


@pytest.fixture(autouse=True)
def closing_figures():
    yield
    pyplot.close("all")


def test_plots_compose_take_options_and_render_with_both_libraries():
    rising, falling = (plain_chart(chart.Line([0, 1], y)).plot() for y in ([0, 1], [1, 0]))
    both = (rising * falling).opts(title="Mine", backend="matplotlib").opts(title="Mine", backend="bokeh")
    [axes] = hv.render(both, backend="matplotlib").axes
    assert axes.get_title() == "Mine"
    assert [line.get_ydata().tolist() for line in axes.lines] == [[0, 1], [1, 0]]
    figure = hv.render(both, backend="bokeh")
    assert (figure.title.text, len(figure.renderers), figure.output_backend) == ("Mine", 2, "canvas")
    assert len(hv.render(rising + falling, backend="matplotlib").axes) == 2


@pytest.mark.parametrize("log", [True, False])
def test_axes_survive_composing_unless_the_user_changes_them(log):
    plot = plain_chart(chart.Line([1, 10], [1, 2]), x=chart.Axis("k", log=True)).plot()
    composed = (plot * plot) if log else plot.opts(logx=False, backend="bokeh")
    assert type(hv.render(composed, backend="bokeh").x_scale).__name__ == (
        "LogScale" if log else "LinearScale"
    )


def test_users_text_stays_text_in_both_libraries():
    plot = awkward_chart().plot(layer=0)
    figure = hv.render(plot, backend="bokeh")
    assert figure.title.text == "{title} $a$"
    assert figure.xaxis[0].axis_label.text == figure.xaxis[0].major_label_overrides[1].text == AWKWARD[1]
    drawn = hv.render(plot, backend="matplotlib")
    drawn.canvas.draw()
    assert {AWKWARD[0], AWKWARD[3], "bars", "segments"} < {
        text.get_text() for text in drawn.axes[0].get_legend().get_texts()
    }


def test_layers_are_a_holomap():
    layered = plain_chart(
        *(chart.Points([layer], [layer], layer=layer) for layer in range(3)), equal_aspect=True
    )
    frames = layered.plot()
    assert isinstance(frames, hv.HoloMap)
    assert [frames[layer].get(0).dimension_values(0).tolist() for layer in frames.keys()] == [[0], [1], [2]]  # noqa: SIM118
    assert hv.render(frames[2], backend="bokeh").title.text == "T, layer 2"
    with pytest.raises(nl.InputError, match="no layer 3"):
        layered.plot(layer=3)


@pytest.mark.parametrize("extent", [(0, 3, 0, 2), (0, 3, 2, 0), (3, 0, 0, 2)])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_each_cell_of_a_heatmap_is_drawn_in_its_place(extent, columns):
    values = np.arange(2 * columns).reshape(2, columns)
    greys = tuple(f"#{40 * level:02x}0000" for level in range(6))
    figure = Figure()
    axes = plain_chart(chart.Heatmap(values, extent, Scale("", 0, 5, greys))).plot(ax=figure.add_subplot())
    canvas = pyplot.matplotlib.backends.backend_agg.FigureCanvasAgg(figure)
    canvas.draw()
    for (row, column), value in np.ndenumerate(values):
        centre = (
            np.interp((column + 0.5) / columns, [0, 1], extent[:2]),
            np.interp((row + 0.5) / 2, [0, 1], extent[2:]),
        )
        across, up = axes.transData.transform(centre).astype(int)
        assert np.asarray(canvas.buffer_rgba())[-up, across, 0] == 40 * value


def test_drawing_into_axes_leaves_the_rest_of_the_figure_and_pyplot_alone():
    with pyplot.ion():
        figure = Figure(figsize=(7, 3))
        left, right = figure.subplots(1, 2)
        place = left.get_position().bounds
        assert plain_chart(chart.Line([1, 2], [3, 4], label="a")).plot(ax=right) is right
        assert pyplot.isinteractive()
    assert (len(left.lines), len(right.lines), left.get_position().bounds) == (0, 1, place)
    assert figure.get_size_inches().tolist() == [7, 3]
    assert pyplot.get_fignums() == []


def test_panels_in_a_layout_keep_their_shape_and_leave_each_others_legends_clear():
    plot = plain_chart(chart.Line([0, 1], [0, 1], label="A long name for a line")).plot()
    figure = hv.render(plot + plot, backend="matplotlib")
    figure.draw_without_rendering()
    left, right = (axes.get_window_extent() for axes in figure.axes)
    assert 1 < left.width / left.height < 2
    assert not figure.axes[0].get_legend().get_window_extent().overlaps(right)
