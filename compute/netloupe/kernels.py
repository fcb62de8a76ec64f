"""The one way in which functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from netloupe.progress import compiling

Function = TypeVar("Function", bound=Callable[..., Any])


class _Announcer(event.Listener):  # type: ignore[misc]
    """Lets whoever is waiting say why the first run is slow."""

    def on_start(self, compilation: object) -> None:
        compiling.append(compilation)

    def on_end(self, compilation: object) -> None:
        compiling.pop()


event.register("numba:compile", _Announcer())


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the GIL.

    Keep a kernel and the kernels it calls in one file: numba's cache misses edits in other files.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
