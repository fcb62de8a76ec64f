"""The one way in which functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the GIL.

    Keep a kernel and the kernels it calls in one file: numba's cache misses edits in other files.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
