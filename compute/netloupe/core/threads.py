"""Running independent pieces of work on every core."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from netloupe.core.errors import Cancelled, InputError
from netloupe.core.progress import report, reporting_to

Item = TypeVar("Item")
Output = TypeVar("Output")

# BLAS has one limit for the whole process, so the first thread to need it sets it and the last lifts it.
_blas_lock, _blas_limit, _blas_users = threading.Lock(), ExitStack(), list[int]()


def thread_count() -> int:
    """`NETLOUPE_THREADS`, or the number of cores that this process may use. Results never depend on it."""
    wanted = os.environ.get("NETLOUPE_THREADS", "").strip()
    if not wanted:
        return _usable_cores()
    if not wanted.isdecimal():
        raise InputError(f"NETLOUPE_THREADS must be a whole number, not {wanted!r}.")
    return max(1, int(wanted))


@cache
def _usable_cores() -> int:
    """loky's count respects affinity and a container's quota."""
    import loky

    return int(loky.cpu_count())


def map_threads(function: Callable[[Item], Output], items: Iterable[Item]) -> Iterator[Output]:
    """Yield `function(item)` in order.

    Leaving the loop, as a cancel does, drops the items not begun and stops the others at their next report.
    """
    left = threading.Event()

    def progress(fraction: float, message: str, partial: object = None, /) -> None:
        if left.is_set():
            raise Cancelled("The result is no longer needed.")
        report(fraction, message, partial)

    with reporting_to(progress):
        context = copy_context()
    with ThreadPoolExecutor(thread_count()) as pool:
        try:
            yield from pool.map(lambda item: context.copy().run(function, item), items)
        finally:
            left.set()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For many small products. BLAS's threads spin between them, and take the cores from other work."""
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_blas_libraries().limit(limits=1))
        _blas_users.append(threading.get_ident())
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users.remove(threading.get_ident())
            if not _blas_users:
                _blas_limit.close()


@cache
def _blas_libraries() -> Any:
    """NumPy and SciPy each bring one, and only those already loaded are found."""
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
