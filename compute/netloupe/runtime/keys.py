"""Naming a computation by everything that decides its result."""

import hashlib
import inspect
import weakref
from collections.abc import Callable
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Generic, ParamSpec, TypeVar

from netloupe.progress import Progress
from netloupe.runtime.codec import Encoder, is_record, pack, records_in

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

NUMERIC_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn")

_digests: dict[int, str] = {}


def digest(value: object) -> str:
    """SHA-256 of a value's whole contents. Records are immutable, so each is read only once."""
    if id(value) in _digests:
        return _digests[id(value)]
    encoder = Encoder(lambda record: None if record is value else digest(record))
    hashed = hashlib.sha256()
    for piece in pack(encoder.encode(value), encoder.arrays):
        hashed.update(piece)
    if is_record(value):
        _digests[id(value)] = hashed.hexdigest()
        weakref.finalize(value, _digests.pop, id(value), None)
    return hashed.hexdigest()


@cache
def code_digest() -> str:
    """Changes with any edit of this package, and with the numeric libraries' versions."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    hashed = hashlib.sha256(repr([version(name) for name in NUMERIC_LIBRARIES]).encode())
    for source in sources:
        hashed.update(source.read_bytes())
    return hashed.hexdigest()


@cache
def _source_digest(function: Callable[..., object]) -> str:
    """Covers a function from outside this package, which `code_digest` doesn't see."""
    source = Path(inspect.getfile(function))
    return hashlib.sha256(source.read_bytes() if source.is_file() else function.__code__.co_code).hexdigest()


class Call(Generic[Value]):
    """A module-level function and its arguments, defaults filled in. `progress` is not part of it."""

    def __init__(
        self, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> None:
        if "<" in function.__qualname__:
            raise TypeError(f"{function.__qualname__} may close over values that its key would miss.")
        self._function: Callable[..., Value] = function
        self._bound = inspect.signature(function).bind(*args, **kwargs)
        self._bound.apply_defaults()
        self._inputs = {name: value for name, value in self._bound.arguments.items() if name != "progress"}

    @cached_property
    def key(self) -> str:
        step = self._function.__module__, self._function.__qualname__, _source_digest(self._function)
        return digest((step, self._inputs, code_digest()))

    def records(self) -> dict[str, object]:
        """The networks and results among the inputs, by digest. An entry points to these, not copies them."""
        return {digest(record): record for record in records_in(self._inputs)}

    def __call__(self, progress: Progress) -> Value:
        if "progress" in self._bound.arguments:
            self._bound.arguments["progress"] = progress
        return self._function(*self._bound.args, **self._bound.kwargs)
