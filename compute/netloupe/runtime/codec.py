"""Results as JSON and raw arrays, and back. Nothing is pickled."""

import dataclasses
import importlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from netloupe.arrays import Array

ALIGNMENT = 64


class Encoder:
    """Turns a value into a JSON tree and a list of arrays.

    `reference` may return a short name for a dataclass, which then stands in for its contents.
    """

    def __init__(self, reference: Callable[[object], str | None]) -> None:
        self.arrays: list[Array] = []
        # False once the value holds a node name, such as a user's own object, that can't be rebuilt.
        self.reversible = True
        self._reference = reference
        self._records: dict[int, int] = {}

    def encode(self, value: object) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        match value:
            case None | bool() | int() | float() | str():
                return value
            case complex():
                return ["complex", value.real, value.imag]
            case np.ndarray() if not value.dtype.hasobject:
                self.arrays.append(np.ascontiguousarray(value))
                return ["array", len(self.arrays) - 1, value.dtype.str, value.shape]
            case pd.Index():
                return self._names(value)
            case tuple() | list() if type(value) in (tuple, list):
                return [type(value).__name__, [self.encode(item) for item in value]]
            case Mapping():
                return ["dict", [[self.encode(key), self.encode(item)] for key, item in value.items()]]
        if is_record(value):
            return self._record(value)
        raise TypeError(f"The cache can't hold a {type(value).__name__}.")

    def _record(self, record: Any) -> Any:
        if name := self._reference(record):
            return ["reference", name]
        if id(record) in self._records:
            return ["again", self._records[id(record)]]
        fields = {name: self.encode(value) for name, value in _fields(record)}
        self._records[id(record)] = len(self._records)
        return ["record", type(record).__module__, type(record).__qualname__, fields]

    def _names(self, names: pd.Index) -> Any:
        if isinstance(names, pd.RangeIndex):
            return ["range", names.start, names.stop, names.step]
        if isinstance(names.dtype, pd.StringDtype):
            text = pa.concat_arrays(pa.chunked_array(pa.array(names, pa.large_string())).chunks)
            offsets = np.frombuffer(text.buffers()[1], np.int64, len(text) + 1)
            characters = np.frombuffer(text.buffers()[2], np.uint8, offsets[-1])
            return ["text", self.encode(offsets), self.encode(characters)]
        if names.dtype.kind in "biuf":
            return ["names", self.encode(names.to_numpy())]
        try:
            return ["names", self.encode(list(names))]
        except TypeError:
            self.reversible = False
            return [repr(name) for name in names]


def is_record(value: object) -> bool:
    return dataclasses.is_dataclass(value) and type(value).__module__.startswith("netloupe.")


def records_in(value: object) -> Iterator[object]:
    """Every dataclass of this package that `value` is or holds."""
    if is_record(value):
        yield value
        value = dict(_fields(value))
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, tuple | list):
        for item in value:
            yield from records_in(item)


def _fields(record: Any) -> Iterator[tuple[str, object]]:
    # Attributes are for display: they change no result, and one visitor's must not reach another.
    names = (field.name for field in dataclasses.fields(record) if field.init and field.name != "attributes")
    return ((name, getattr(record, name)) for name in names)


def pack(tree: Any, arrays: list[Array]) -> list[memoryview]:
    """The pieces of one block: the header's length, the JSON header, then each array, aligned."""
    header = json.dumps([tree, [array.nbytes for array in arrays]]).encode()
    pieces = [memoryview(len(header).to_bytes(8, "little") + header)]
    for array in arrays:
        pieces.append(memoryview(bytes(-pieces[-1].nbytes % ALIGNMENT)))
        pieces.append(array.reshape(-1).view(np.uint8).data)
    return pieces


def unpack(block: memoryview, references: Mapping[str, object]) -> Any:
    """Rebuild the value in a packed block. Its arrays are views of the block, not copies."""
    end = 8 + int.from_bytes(block[:8], "little")
    tree, sizes = json.loads(bytes(block[8:end]))
    buffers = []
    for size in sizes:
        start = end + -end % ALIGNMENT
        end = start + size
        buffers.append(block[start:end])
    records: list[object] = []

    def decode(node: Any) -> Any:
        match node:
            case ["array", index, dtype, shape]:
                return np.frombuffer(buffers[index], dtype).reshape(shape)
            case ["tuple", items]:
                return tuple(map(decode, items))
            case ["list", items]:
                return list(map(decode, items))
            case ["dict", pairs]:
                return {decode(key): decode(item) for key, item in pairs}
            case ["complex", real, imaginary]:
                return complex(real, imaginary)
            case ["range", *bounds]:
                return pd.RangeIndex(*bounds)
            case ["names", names]:
                return pd.Index(decode(names), tupleize_cols=False)
            case ["text", offsets, characters]:
                ends, text = decode(offsets), pa.py_buffer(decode(characters))
                return pd.Index(
                    pa.LargeStringArray.from_buffers(len(ends) - 1, pa.py_buffer(ends), text), dtype="str"
                )
            case ["reference", name]:
                return references[name]
            case ["again", index]:
                return records[index]
            case ["record", module, name, fields]:
                values = {field: decode(value) for field, value in fields.items()}
                records.append(_record_type(module, name)(**values))
                return records[-1]
        return node

    return decode(tree)


def _record_type(module: str, name: str) -> Any:
    found = getattr(importlib.import_module(module), name) if module.startswith("netloupe.") else None
    if not dataclasses.is_dataclass(found):
        raise TypeError(f"{module}.{name} is not a result.")
    return found
