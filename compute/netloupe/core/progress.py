"""How long functions report progress, and how callers stop them.

The callback travels in the context, so a function deep inside an analysis just calls `report`.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, Protocol, TypeVar, cast

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Progress(Protocol):
    """Called between short pieces of work. Raising, usually `Cancelled`, stops the work.

    `fraction` runs from 0 to 1. `partial`, when given, is the result so far.
    """

    def __call__(self, fraction: float, message: str, partial: object = None, /) -> None: ...


# The callbacks in force, innermost last.
_callbacks: ContextVar[tuple[Progress, ...]] = ContextVar("progress", default=())


def report(fraction: float, message: str, partial: object = None, /) -> None:
    """Tell whoever is waiting how far the current stage is. Raises if they have cancelled."""
    if callbacks := _callbacks.get():
        # A callback that itself reports reaches the callback outside it.
        with _in_force(callbacks[:-1]):
            callbacks[-1](fraction, message, partial)


def reporting_to(progress: Progress) -> AbstractContextManager[None]:
    """Send the reports made inside the block to `progress`."""
    return _in_force((*_callbacks.get(), progress))


def stage(start: float, stop: float) -> AbstractContextManager[None]:
    """Let the block fill the part of the progress bar from `start` to `stop`."""
    return reporting_to(
        lambda fraction, message, partial=None, /: report(start + fraction * (stop - start), message, partial)
    )


def part(index: int, count: int) -> AbstractContextManager[None]:
    """One of `count` equal stages, for the body of a loop."""
    return stage(index / count, (index + 1) / count)


def sharing_progress(work: Callable[[int], Value], count: int) -> Callable[[int], Value]:
    """`part` for pieces of work that may run side by side: each reports how far all `count` of them are."""
    fractions, lock = [0.0] * count, threading.Lock()

    def piece(index: int) -> Value:
        def progress(fraction: float, message: str, partial: object = None, /) -> None:
            with lock:
                fractions[index] = max(fractions[index], fraction)
                report(sum(fractions) / count, message, partial)

        with reporting_to(progress):
            value = work(index)
        fractions[index] = 1
        return value

    return piece


def reporting(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """For a public function: its keyword `progress`, if given, gets the reports made during the call."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        if kwargs.get("progress") is None:
            return function(*args, **kwargs)
        with reporting_to(cast(Progress, kwargs["progress"])):
            return function(*args, **kwargs)

    return call


@contextmanager
def _in_force(callbacks: tuple[Progress, ...]) -> Iterator[None]:
    token = _callbacks.set(callbacks)
    try:
        yield
    finally:
        _callbacks.reset(token)
