"""Declaring commands that share groups of options."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import typer

Command = TypeVar("Command", bound=Callable[..., None])

app = typer.Typer(
    help="See a network at every scale. With no command, opens the dashboard.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@dataclass(frozen=True)
class Uses:
    """Marks a parameter as built by `provider`, whose own parameters become the command's options."""

    provider: Callable[..., object]


def command(name: str | None = None, group: typer.Typer = app) -> Callable[[Command], Command]:
    """Register a command whose parameters may be `Annotated[..., Uses(provider)]`."""

    def register(function: Command) -> Command:
        @functools.wraps(function, assigned=("__name__", "__doc__"))
        def run(**values: Any) -> None:
            _check_outputs(values)
            _call(function, values)

        options = _options(function)
        run.__dict__["__signature__"] = inspect.Signature(list(options.values()))
        run.__annotations__ = {name: option.annotation for name, option in options.items()}
        group.command(name)(run)
        return function

    return register


def fail(message: str) -> NoReturn:
    print(f"netloupe: {message}", file=sys.stderr)
    sys.exit(2)


def refuse_overwriting(output: Path, inputs: Iterable[object]) -> None:
    for path in inputs:
        if isinstance(path, Path) and (
            path.samefile(output) if path.exists() and output.exists() else path.resolve() == output.resolve()
        ):
            fail(f"{output} is also read or written here, and would be overwritten. Choose another name.")


def _check_outputs(values: dict[str, Any]) -> None:
    """Before any work. A parameter whose name ends in "output" is a file to write."""
    for name, output in values.items():
        if name.endswith("output") and output:
            if output.is_dir() or not output.resolve().parent.is_dir():
                fail(f"Can't write {output}: it must be a file in a folder that exists.")
            others = (value for other, value in values.items() if other != name)
            refuse_overwriting(
                output, chain(*(each if isinstance(each, list) else [each] for each in others))
            )


def _provider(parameter: inspect.Parameter) -> Callable[..., object] | None:
    marks = getattr(parameter.annotation, "__metadata__", ())
    return next((mark.provider for mark in marks if isinstance(mark, Uses)), None)


def _options(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    options: dict[str, inspect.Parameter] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        provider = _provider(parameter)
        options |= _options(provider) if provider else {name: parameter.replace(kind=parameter.KEYWORD_ONLY)}
    return options


def _call(function: Callable[..., object], values: dict[str, Any]) -> object:
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        provider = _provider(parameter)
        arguments[name] = _call(provider, values) if provider else values[name]
    return function(**arguments)
