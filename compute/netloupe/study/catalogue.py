"""Finding a chart by its name, among the results of a study's methods.

There is no list to keep up: a method's return annotation is its result's public name, such as
`geometry.Shell`, and a result has its charts.
"""

import contextlib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from operator import attrgetter
from typing import Any

import netloupe
from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import ChartMethod, charts_of, named_options
from netloupe.core.errors import InputError


@dataclass(frozen=True)
class Entry:
    """`chart` draws the result of `method`, which the study class `kind` has."""

    name: str
    kind: type
    method: Callable[..., Any]
    chart: ChartMethod[Any, ..., Any]

    def draw(self, study: object, /, layer: int | None = None, **options: Any) -> Chart | Table:
        """Each option goes to the chart if that has it, and otherwise to the method, if that has it."""
        drawing = {name: options.pop(name) for name in self.chart.options if name in options}
        if layer is not None and "layer" in set(self.options) - set(self.chart.options):
            options["layer"], layer = layer, None
        try:
            inspect.signature(self.method).bind(study, **options)
        except TypeError:
            unknown = sorted(options.keys() - set(self.options))[0]
            known = f"Its options are {', '.join(self.options)}." if self.options else "It takes none."
            raise InputError(f"The chart {self.name!r} has no option {unknown!r}. {known}") from None
        return self.chart.at_layer(getattr(study, self.method.__name__)(**options), layer, **drawing)

    @property
    def options(self) -> list[str]:
        return list(dict.fromkeys([*named_options(self.method), *self.chart.options]))


def entries(kind: type) -> Iterator[Entry]:
    """A study class's charts. Where two methods give the same result, the later one's goes by its own name.

    Results are imported one by one, so that a search loads no more than it needs.
    """
    seen: set[str] = set()
    for method in _methods(kind):
        charts = charts_of(_result_class(method))
        own_name = method.__name__.replace("_", "-")
        if charts and next(iter(charts)) in seen:
            charts = {own_name: next(iter(charts.values()))} | charts
        for name, chart in charts.items():
            if name not in seen:
                seen.add(name)
                yield Entry(name, kind, method, chart)


def entry_named(name: str, *kinds: type, also: tuple[str, ...] = ()) -> Entry:
    """`also` lists further names that the caller knows, for the message."""
    names = list(also)
    for kind in kinds:
        for entry in entries(kind):
            if entry.name == name:
                return entry
            names.append(entry.name)
    close = get_close_matches(str(name), names, 1)
    advice = f"Did you mean {close[0]}?" if close else f"The charts are {', '.join(names)}."
    raise InputError(f"There is no chart {name!r}. {advice}")


def _methods(kind: type) -> Iterator[Callable[..., Any]]:
    """The public methods that need no arguments, in the order of their definition."""
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    for name, member in members.items():
        if inspect.isfunction(member) and not name.startswith("_"):
            with contextlib.suppress(TypeError):
                inspect.signature(member).bind(None)
                yield member


def _result_class(method: Callable[..., Any]) -> type:
    """`object` if the annotation is not a name under `netloupe`, as that of a list or a DataFrame is not."""
    try:
        found: type = attrgetter(method.__annotations__["return"])(netloupe)
    except (KeyError, AttributeError):
        return object
    return found
