"""A MATLAB file's arrays, read by SciPy in a child process, since damaged files crash its reader.

The child runs this file as a script, and answers with an npz archive.
"""

import subprocess
import sys
import zlib
from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any, Literal

import numpy as np

_COMPRESSED = 15


def unpacked_size(data: bytes) -> int:
    """Each variable is compressed on its own. Add up the sizes that their first bytes declare."""
    order: Literal["little", "big"] = "little" if data[126:128] == b"IM" else "big"
    position, total = 128, 0
    while data.startswith(b"MATLAB") and position + 8 <= len(data):
        kind, size = (int.from_bytes(data[start : start + 4], order) for start in (position, position + 4))
        position += 8
        if kind == _COMPRESSED:
            tag = zlib.decompressobj().decompress(data[position : position + 1024], 8)
            total += int.from_bytes(tag[4:], order)
        position += size
    return max(total, len(data))


def as_npz(data: bytes) -> bytes:
    child = subprocess.run([sys.executable, "-P", __file__], input=data, capture_output=True)
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(said if child.returncode == 1 else "its parts don't fit together")
    return child.stdout


def _arrays(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Structs, such as SuiteSparse's Problem, hold their matrix in a field. Names may be in a cell array."""
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif hasattr(value, "tocoo"):
            entries = value.tocoo()
            for part in ("shape", "data", "row", "col"):
                yield f"{prefix}{name}/{part}", getattr(entries, part)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield prefix + name, value
        elif isinstance(value, np.ndarray) and all(isinstance(item, str) for item in value.flat):
            yield prefix + name, value.astype(str)


if __name__ == "__main__":
    import zipfile

    from scipy.io import loadmat

    answer = BytesIO()
    variables = loadmat(BytesIO(sys.stdin.buffer.read()), simplify_cells=True, spmatrix=False)
    with zipfile.ZipFile(answer, "w") as archive:
        for key, array in _arrays(variables):
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    sys.stdout.buffer.write(answer.getbuffer())
