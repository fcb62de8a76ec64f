"""Drawing the collapse test."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netloupe.charts.chart import Area, Axis, Chart, Line, Mark
from netloupe.charts.layers import by_layer, series
from netloupe.charts.palette import BLUE, GREEN, GREY, MUTED
from netloupe.collapse.geometric_rule import GeometricEvidence
from netloupe.collapse.scheme_rule import SchemeEvidence
from netloupe.collapse.wording import p_text
from netloupe.structure.curves.charts import FEWEST_DRAWS_IN_BAND, NULL_COLOURS, TITLES
from netloupe.structure.curves.degree_curves import CurveName, curve_index

if TYPE_CHECKING:
    from netloupe.collapse.result import Collapse


def excess_chart(collapse: Collapse, evidence: GeometricEvidence | SchemeEvidence) -> Chart:
    """The network between its two references. The model's band is two standard deviations either way."""
    layers, null_label = (
        np.arange(len(evidence.network)),
        next(iter(collapse.references.null_labels.values())),
    )
    marks: list[Mark] = []
    if isinstance(evidence, GeometricEvidence):
        low, high = evidence.model - 2 * evidence.spread, evidence.model + 2 * evidence.spread
        marks.append(Area.band(layers, low, high, colour=GREEN))
        reference, label, null = evidence.model, "S¹ model", evidence.shuffled
    else:
        reference, null = np.full(len(layers), evidence.network[0]), evidence.null
        label = "The largest" if evidence.snapshots else "Layer 0's level"
    marks.append(Line(layers, reference, colour=GREEN, label=label))
    marks.append(Line(layers, null, colour=GREY, label=null_label.capitalize()))
    if evidence.judged.any():
        limit = np.where(evidence.judged, evidence.limit, np.nan)
        alone = bool(evidence.judged.sum() == 1)
        marks.append(Line(layers, limit, colour=MUTED, dash="dotted", width=1.5, dots=alone, label="Limit"))
    marks.append(series(evidence.network, BLUE, _own_label(collapse)))
    y, table = Axis("Clustering beyond chance"), collapse.curves.named(evidence.to_frame())
    return _with_names(by_layer("Excess clustering", _excess_sentence(collapse), y, marks, table), collapse)


def distance_chart(collapse: Collapse, name: CurveName) -> Chart:
    """Each layer's distance from layer 0, against the range of the nulls' draws so far."""
    layers, column = np.array(collapse.layers), curve_index(name)
    # A band over one layer would have no width.
    span, rows = (layers, slice(None)) if len(layers) > 1 else (layers + np.array([-0.1, 0.1]), [0, 0])
    marks: list[Mark] = []
    for (kind, label), colour in zip(collapse.references.null_labels.items(), NULL_COLOURS, strict=False):
        drawn = pd.DataFrame([draw.distances[layers - 1, column] for draw in collapse.drawn(kind)])
        if len(drawn) >= FEWEST_DRAWS_IN_BAND and drawn.notna().any(axis=None):
            low, high = drawn.min().to_numpy()[rows], drawn.max().to_numpy()[rows]
            marks.append(Area.band(span, low, high, colour=colour, alpha=0.3, label=label.capitalize()))
            marks.append(Line(layers, drawn.median(), colour=colour, width=1, dots=len(layers) == 1))
    own = collapse.observed.distances[layers - 1, column]
    marks.append(Line(layers, own, colour=BLUE, dots=True, label=_own_label(collapse)))
    highest = np.nanmax(np.concatenate([mark.coordinates()[1] for mark in marks]), initial=0.1)
    table = collapse.to_frame()
    chart = Chart(
        title=f"Collapse distance: {TITLES[name].lower()}",
        sentence=_distance_sentence(collapse, name),
        x=Axis("Layer", range=(layers[0] - 0.2, layers[-1] + 0.2), whole=True),
        y=Axis(f"Distance from {_origin(collapse)}", range=(0, 1.08 * float(highest))),
        marks=marks,
        table=table[table["curve"] == name],
    )
    return _with_names(chart, collapse)


def _with_names(chart: Chart, collapse: Collapse) -> Chart:
    """Snapshots go by their names, where layers go by number."""
    if not collapse.curves.names:
        return chart
    return replace(chart, x=replace(chart.x, label="Network", ticks=dict(enumerate(collapse.curves.names))))


def _own_label(collapse: Collapse) -> str:
    return "These networks" if collapse.curves.names else "This network"


def _origin(collapse: Collapse) -> str:
    return "the largest" if collapse.curves.names else "layer 0"


def _excess_sentence(collapse: Collapse) -> str:
    match collapse.cause:
        case "clustering kept" | "few bridges" | "curve drifts" | "links stay apart" | "map not trusted":
            return "The excess stays above the limit wherever it can be judged."
        case "clustering lost" | "lost in small layers":
            return f"The excess sinks below the limit at layer {collapse.layer}."
        case "clustering differs":
            return f"The excess of {collapse.curves.names[collapse.layer or 0]} is below the limit."
        case "clustering grows":
            return f"The excess rises well above the green line at layer {collapse.layer}."
        case "curve moves" | "degrees change" | "curves kept":
            return f"The verdict rests on the curves, and not on this plot: {collapse.reason}."
        case _:
            return f"This plot can't decide: {collapse.reason}."


def _distance_sentence(collapse: Collapse, name: CurveName) -> str:
    own = collapse.observed.distance(name)
    if np.isinf(own):
        return "The layers have too few nodes to give this curve."
    text = f"Weighted by their nodes, the curves lie {own:.2f} from {_origin(collapse)}"
    for kind, label in collapse.references.null_labels.items():
        if len(collapse.drawn(kind)) == collapse.draws:
            median = np.median(collapse.null_distances(kind, name))
            result = f"{median:.2f}" if np.isfinite(median) else "too broken up to measure"
            text += f"; for the {label}, {result} (p {p_text(collapse.p_value(kind, name), collapse.draws)})"
    return f"{text}."
