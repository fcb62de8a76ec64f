"""What every result has in common."""

import contextlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import charts_of
from netloupe.core.arrays import frozen
from netloupe.core.errors import InputError, NetloupeError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC):
    """A frozen record with read-only arrays, shown as its main chart and its table.

    The cache can store any subclass whose fields are numbers, text, None, numeric arrays, networks,
    other frozen dataclasses of this package, or tuples and dicts of those.
    """

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if type(value) is tuple or isinstance(value, np.ndarray):
                object.__setattr__(self, name, _read_only(value))

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The result's numbers as a table."""

    def plot(
        self, name: str | None = None, *, layer: int | None = None, ax: Any = None, **options: Any
    ) -> Any:
        """One of the result's charts as a HoloViews object, styled for Bokeh and for matplotlib.

        Parameters
        ----------
        name
            Which chart; by default the first of `chart_names()`.
        layer
            For a picture of one layer at a time: this layer, in place of a `HoloMap` with a slider.
        ax
            matplotlib axes to draw into. They are then returned.
        options
            Passed on to the chart's own method.

        Examples
        --------
        >>> import netloupe as nl
        >>> curves = nl.Study(nl.io.sample("les-miserables")).curves()
        >>> both = curves.plot("clustering") + curves.plot("degree-distribution")
        """
        return self.named_chart(name, layer=layer, **options).plot(ax=ax)

    def chart_names(self) -> list[str]:
        """The names that `plot` takes."""
        return list(charts_of(type(self)))

    def named_chart(self, name: str | None = None, **options: Any) -> Chart | Table:
        """The chart as plain data, which `netloupe.save_figure` writes. The options are as in `plot`."""
        charts = charts_of(type(self))
        if not charts:
            raise InputError(f"{type(self).__name__} has no chart. `to_frame()` gives its numbers.")
        if name is not None and name not in charts:
            raise InputError(f"{type(self).__name__} has no chart {name!r}. It has {', '.join(charts)}.")
        return charts[name or next(iter(charts))].at_layer(self, **options)

    def __repr__(self) -> str:
        return f"{type(self).__name__}\n{self.to_frame()}"

    def _repr_html_(self) -> str:
        picture = ""
        with contextlib.suppress(NetloupeError):
            if isinstance(chart := self.named_chart(), Chart):
                from netloupe.charts.figure import figure_html

                picture = f"{figure_html(chart, chart.title)}<p>{escape(chart.sentence)}</p>"
        return picture + str(self.to_frame().to_html(max_rows=20))


def _read_only(value: object) -> object:
    if isinstance(value, np.ndarray):
        return frozen(value, value.dtype)
    if type(value) is tuple:
        return tuple(_read_only(item) for item in value)
    return value
