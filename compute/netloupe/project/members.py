"""The files inside a project: arrays as .npy, and columns of text or mixed values as JSON."""

import json
import math
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from netloupe.arrays import Array
from netloupe.progress import Progress

SUFFIX = ".netloupe"
FORMAT = "netloupe project"
VERSION = 1
MANIFEST = "project.json"


class Packer:
    """Collects the files. Each method returns the name by which the manifest refers to one."""

    def __init__(self, progress: Progress) -> None:
        self.files: dict[str, bytes] = {}
        self._progress = progress

    def column(self, stem: str, values: Array) -> str:
        self._progress(0, "Saving the project")
        if values.dtype.kind in "biufcmM":
            stream = BytesIO()
            np.save(stream, values, allow_pickle=False)
            name, content = f"{stem}.npy", stream.getvalue()
        else:
            name, content = f"{stem}.json", json_bytes(values.tolist())
        self.files[name] = content
        return name


class Unpacker:
    """Reads the files. A fault raises ValueError, which the caller reports as damage."""

    def __init__(self, files: Mapping[str, Callable[[], bytes]], progress: Progress) -> None:
        self._files, self._progress = files, progress
        self._read = 0

    def column(self, name: str, length: int | None = None, kinds: str | None = None) -> Array:
        """One value per row; `kinds` lists the NumPy kinds that it may have."""
        if name not in self._files:
            raise ValueError(f"{name} is missing")
        self._read += 1
        self.report()
        content = self._files[name]()
        if name.endswith(".npy"):
            values: Array = np.lib.format.read_array(BytesIO(content), allow_pickle=False)
            values = values.astype(values.dtype.newbyteorder("="), copy=False)
        else:
            items = json.loads(content)
            if not isinstance(items, list):
                raise ValueError(f"{name} is not a list")
            values = np.fromiter(map(_hashable, items), object, len(items))
        if values.ndim != 1 or length not in (None, len(values)):
            raise ValueError(f"{name} has the wrong number of values")
        if kinds and values.dtype.kind not in kinds:
            raise ValueError(f"{name} holds the wrong type of value")
        return values

    def report(self, *_: object) -> None:
        """Progress goes by the files read, whatever a step in between says."""
        self._progress(min(self._read / len(self._files), 1), "Opening the project")

    def positions(self, name: str, count: int, length: int | None = None) -> Array:
        values = self.column(name, length, "iu")
        if len(values) and not 0 <= values.min() <= values.max() < count:
            raise ValueError(f"{name} refers to a node that is not there")
        return values


def json_bytes(value: object, indent: int | None = None) -> bytes:
    return json.dumps(plain(value), allow_nan=False, indent=indent).encode()


def plain(value: Any) -> Any:
    """JSON's own types. A gap becomes null, and any other object its text."""
    if type(value) is str or value is None:
        return value
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind not in "mM":
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return None if pd.isna(value) is True else str(value)


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value
