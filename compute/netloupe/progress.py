"""How long functions report progress, and how callers stop them."""

from typing import Protocol

# What numba is compiling at this moment. No progress is reported meanwhile.
compiling: set[object] = set()


class Progress(Protocol):
    """Called between short pieces of work. Raising, usually `Cancelled`, stops the work.

    `fraction` runs from 0 to 1. `partial`, when given, is the result so far.
    """

    def __call__(self, fraction: float, message: str, partial: object = None, /) -> None: ...


def silent(fraction: float, message: str, partial: object = None, /) -> None:
    """Report nothing and never cancel."""


def within(progress: Progress, start: float, stop: float) -> Progress:
    """Give one stage the part of `progress` from `start` to `stop`."""

    def stage(fraction: float, message: str, partial: object = None, /) -> None:
        progress(start + fraction * (stop - start), message, partial)

    return stage
