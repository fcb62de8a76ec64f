"""The figure of curve collapse, as the field publishes it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from netloupe.charts.chart import Chart, Line, Panels
from netloupe.charts.layers import positive
from netloupe.charts.palette import layer_colours
from netloupe.core.checks import checked_count
from netloupe.core.errors import InputError
from netloupe.core.network import NetworkLike
from netloupe.core.progress import Progress, part, reporting
from netloupe.figures.panels import checked_width
from netloupe.structure.curves.charts import curve_chart
from netloupe.structure.curves.degree_curves import CURVE_NAMES, CurveName, LayerCurves
from netloupe.study import Study

MOST_ROWS = 12
# A paper's readers know the symbols, and a narrow panel has no room for the page's words.
Y_LABELS = dict(zip(CURVE_NAMES, ("P(K ≥ k)", "knn(k) ⟨k⟩/⟨k²⟩", "c(k)"), strict=True))


@reporting
def collapse_figure(
    networks: Study | Mapping[str, Study | NetworkLike] | Sequence[Study | NetworkLike],
    *,
    width: Literal["single", "double"] | float = "double",
    depth: int | None = None,
    progress: Progress | None = None,
) -> Panels:
    """A row for each network and a column for each rescaled curve, with lettered panels and one legend.

    The curves are P(K ≥ k), knn(k)⟨k⟩/⟨k²⟩ and c(k), against k/⟨k⟩, as in García-Pérez, Boguñá and Serrano
    (2018). A layer has the same colour in every panel.

    Parameters
    ----------
    networks
        A study, or several studies or networks. The keys of a dict are the rows' titles.
    width
        "single" for a journal's column of 89 mm, "double" for 183 mm, or a width in millimetres.
    depth
        The last layer to draw. By default, those that are large and sparse enough to be compared are drawn,
        or else layer 1.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Panels
        `save_figure` writes it to a file, and its `plot()` is a HoloViews layout.

    Examples
    --------
    >>> import netloupe as nl
    >>> figure = nl.collapse_figure({"Les Misérables": nl.io.sample("les-miserables")})
    >>> [chart.y.label for chart in figure.rows[0]][-1]
    'c(k)'
    """
    millimetres = checked_width(width)
    depth = depth if depth is None else checked_count(depth, "layers to draw, depth,", least=0)
    named = _named(networks)
    curves = []
    for row, (_, study) in enumerate(named):
        with part(row, len(named)):
            curves.append(study.curves())
    drawn = [
        [0, *(each.compared or range(1, len(each))[:1])] if depth is None else range(len(each))[: depth + 1]
        for each in curves
    ]
    colours = layer_colours(max(map(max, drawn)) + 1)
    rows = [
        [
            _panel(each, name, title * (name == CURVE_NAMES[0]), {layer: colours[layer] for layer in layers})
            for name in CURVE_NAMES
        ]
        for (title, _), each, layers in zip(named, curves, drawn, strict=True)
    ]
    return Panels(rows=rows, width=millimetres)


def _named(
    networks: Study | Mapping[str, Study | NetworkLike] | Sequence[Study | NetworkLike],
) -> list[tuple[str, Study]]:
    given: list[tuple[str, Study | NetworkLike]]
    if isinstance(networks, Mapping):
        given = [(str(title), network) for title, network in networks.items()]
    else:
        several = networks if isinstance(networks, list | tuple) else [networks]
        given = [("", network) for network in several]
    if not 1 <= len(given) <= MOST_ROWS:
        raise InputError(f"The figure has room for 1 to {MOST_ROWS} networks, not {len(given)}.")
    studies = [(title, each if isinstance(each, Study) else Study(each)) for title, each in given]
    return [(_row_title(title, study), study) for title, study in studies]


def _row_title(title: str, study: Study) -> str:
    """Readers take layers to be geometric, so any other scheme is named."""
    if study.settings.scheme == "geometry":
        return title
    scheme = study.scheme.title.lower().removeprefix("your ")
    return f"{title}, by {scheme}" if title else f"Layers by {scheme}"


def _panel(curves: LayerCurves, name: CurveName, title: str, colours: Mapping[int, str]) -> Chart:
    """Layer 0 is drawn last, to lie on top."""
    lines = []
    for layer, colour in colours.items():
        curve = curves[layer].curve(name, rescaled=True)
        label, width = f"Layer {layer}", 1.5 if layer else 2.2
        lines.append(Line(curve.x, positive(curve.y), width, dots=True, colour=colour, label=label))
    chart = curve_chart(curves, name)
    y = replace(chart.y, label=Y_LABELS[name])
    return replace(chart, title=title, y=y, marks=[*lines, replace(lines[0], label="")], scales=())
