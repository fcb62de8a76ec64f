"""Colour bars beside matplotlib axes. HoloViews's own would upset a figure's layout, and allow only one."""

from collections.abc import Sequence
from typing import Any

from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize

from netloupe.charts.chart import Axis
from netloupe.charts.palette import Scale
from netloupe.charts.text import printable
from netloupe.charts.ticks import axis_ticks

# As a share of the axes' width.
BAR_SPACING = 0.22


def add_colour_bars(axes: Any, scales: Sequence[Scale]) -> None:
    for number, scale in enumerate(scales):
        place = axes.inset_axes((1.03 + BAR_SPACING * number, 0.1, 0.03, 0.8))
        colours = ScalarMappable(Normalize(*scale.limits), ListedColormap(scale.palette))
        ticks = axis_ticks(Axis(whole=scale.stepped), scale.limits, 9 if scale.stepped else 6)
        bar = axes.figure.colorbar(colours, cax=place)
        # A lone symbol on its side reads as another one.
        bar.set_label(
            printable(scale.label), rotation=90 if len(scale.label) > 2 else 0, va="center", labelpad=8
        )
        bar.set_ticks(list(ticks), labels=list(ticks.values()))
