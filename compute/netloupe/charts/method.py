"""Marking a result's method as one of its charts, with the words that go with it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, get_args, overload

from netloupe.charts.chart import Chart, Table
from netloupe.core.errors import InputError

Owner = TypeVar("Owner")
Options = ParamSpec("Options")
Drawn = TypeVar("Drawn", bound=Chart | Table)


@dataclass(frozen=True, eq=False)
class ChartMethod(Generic[Owner, Options, Drawn]):
    """On a result this is a method. On its class it has the words, which a card shows before any result."""

    name: str
    title: str
    guide: str
    draw: Callable[Concatenate[Owner, Options], Drawn]

    @overload
    def __get__(self, result: None, kind: type[Any], /) -> Self: ...
    @overload
    def __get__(self, result: Owner, kind: type[Any], /) -> Callable[Options, Drawn]: ...
    def __get__(self, result: Owner | None, kind: type[Any], /) -> Any:
        return self if result is None else MethodType(self.draw, result)

    def __call__(self, result: Owner, /, *args: Options.args, **kwargs: Options.kwargs) -> Drawn:
        return self.draw(result, *args, **kwargs)

    def at_layer(self, result: Owner, /, layer: int | None = None, **options: Any) -> Chart | Table:
        """`layer` is an option of a chart that has it. Of a picture of all the layers, it picks one."""
        draw: Callable[..., Chart | Table] = self.draw
        if layer is None:
            return draw(result, **options)
        if "layer" in self.options:
            return draw(result, layer=layer, **options)
        drawn = draw(result, **options)
        if not isinstance(drawn, Chart) or not drawn.layers:
            raise InputError(f"The chart {self.name!r} is not drawn layer by layer.")
        return drawn.at_layer(layer)

    @property
    def options(self) -> list[str]:
        return named_options(self.draw)


def named_options(method: Callable[..., Any]) -> list[str]:
    """A method's keywords, with those of a `**options: Unpack[...]`."""
    _, *parameters = inspect.signature(method).parameters.values()
    names: list[str] = []
    for each in parameters:
        if each.kind != each.VAR_KEYWORD:
            names.append(each.name)
        elif each.annotation not in (Any, "Any"):
            [unpacked] = get_args(inspect.get_annotations(method, eval_str=True)[each.name])
            names += unpacked.__annotations__
    return [name for name in names if name != "progress"]


def charted(
    name: str, title: str, *, guide: str
) -> Callable[[Callable[Concatenate[Owner, Options], Drawn]], ChartMethod[Owner, Options, Drawn]]:
    """Decorate a method that returns a `Chart` or a `Table`, and that can be called with no arguments.

    `name` is what `result.plot(name)` and `netloupe plot` call it. `guide` says how to read it, in words that
    hold on the page, in the handout and in the manual alike.
    """
    return lambda draw: ChartMethod(name, title, guide, draw)


def charts_of(kind: type) -> dict[str, ChartMethod[Any, ..., Any]]:
    """A result class's charts by name, in the order of their definition. The first is its main picture."""
    members = (member for base in kind.__mro__ for member in vars(base).values())
    found: dict[str, ChartMethod[Any, ..., Any]] = {}
    for member in members:
        if isinstance(member, ChartMethod):
            found.setdefault(member.name, member)
    return found
