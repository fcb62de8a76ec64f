"""From a path or an upload to bytes: decompression and archives."""

import bz2
import gzip
import lzma
import os
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from io import BufferedIOBase, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, TypeAlias, TypeGuard

import pyarrow as pa

from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.progress import report
from netloupe.io.limits import check_limit, reading_as


@dataclass(frozen=True)
class Upload:
    """A file held in memory. Its name is a label: nothing is ever looked up on disk by it.

    Parameters
    ----------
    name : str
        Messages show it, and its suffix helps where the content leaves the format open.
    data : bytes

    Examples
    --------
    >>> Upload("Friends.CSV", b"Ann,Bob").suffix
    '.csv'
    """

    name: str
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


Source: TypeAlias = str | os.PathLike[str] | Upload

_COMPRESSORS: dict[tuple[bytes, ...], Callable[[BytesIO], BufferedIOBase]] = {
    (b"\x1f\x8b",): lambda stream: gzip.GzipFile(fileobj=stream),
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.BZ2File,
    (b"\xfd7zXZ\0",): lzma.LZMAFile,
    (b"\x28\xb5\x2f\xfd",): partial(pa.CompressedInputStream, compression="zstd"),
}
_PIECE = 1 << 20
_KEPT_UNMEASURED = 128 << 20


def is_file(source: object) -> TypeGuard[Source]:
    return isinstance(source, str | os.PathLike | Upload)


def source_name(source: Source) -> str:
    return source.name if isinstance(source, Upload) else Path(source).name


def load(source: Source) -> Upload:
    """The source's bytes, decompressed, under its name without .gz, .bz2, .xz or .zst."""
    file = source if isinstance(source, Upload) else _from_disk(source)
    # Browsers and servers sometimes compress a compressed file again.
    for _ in range(2):
        for magic, opener in _COMPRESSORS.items():
            if file.data.startswith(magic):
                name = (
                    file.name.rpartition(".")[0]
                    if file.suffix in (".gz", ".bz2", ".xz", ".zst")
                    else file.name
                )
                with reading_as("compressed file"):
                    file = Upload(name, _decompressed(file.data, opener))
    check_limit(len(file.data), "bytes after decompression")
    if not file.data or file.data.isspace():
        raise InputError("The file is empty.")
    return file


def _from_disk(source: str | os.PathLike[str]) -> Upload:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Expected a path or an Upload, not a {type(source).__name__}.")
    path = Path(source).expanduser()
    try:
        check_limit(path.stat().st_size, "bytes after decompression")
        with path.open("rb") as stream:
            # A pipe has no size to check beforehand.
            return Upload(path.name, stream.read() if path.is_file() else _drained(stream))
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error


def _drained(stream: IO[bytes] | BufferedIOBase) -> bytes:
    content = BytesIO()
    while piece := stream.read(_PIECE):
        content.write(piece)
        check_limit(content.tell(), "bytes after decompression")
    return content.getvalue()


def _decompressed(data: bytes, opener: Callable[[BytesIO], BufferedIOBase]) -> bytes:
    """Large content is measured before it is kept, so that a bomb is refused in little memory."""
    packed, pieces, size, lines = BytesIO(data), [], 0, 0
    stream = opener(packed)
    while piece := stream.read(_PIECE):
        size, lines = size + len(piece), lines + piece.count(b"\n")
        check_limit(lines, "lines")
        check_limit(size, "bytes after decompression")
        report(packed.tell() / len(data), "Decompressing")
        if size <= _KEPT_UNMEASURED:
            pieces.append(piece)
    if size <= _KEPT_UNMEASURED:
        return b"".join(pieces)
    require_memory(2 * size, task="Decompressing", size=size, unit="bytes")
    return _drained(opener(BytesIO(data)))


def archive_members(file: Upload) -> dict[str, Callable[[], bytes]] | None:
    """A reader for each file in a zip or tar archive, by its path. None if this is no archive."""
    members: dict[str, Callable[[], IO[bytes] | None]]
    with reading_as("archive"):
        if file.data.startswith((b"PK\3\4", b"PK\5\6")):
            archive = zipfile.ZipFile(BytesIO(file.data))
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            size = sum(entry.file_size for entry in entries)
            check_limit(size, "bytes after decompression")
            members = {entry.filename: partial(archive.open, entry) for entry in entries}
        elif file.data[257:263] in (b"ustar\0", b"ustar "):
            tape = tarfile.TarFile(fileobj=BytesIO(file.data))
            plain = [entry for entry in tape if entry.isfile() and not entry.issparse()]
            size = len(file.data)
            members = {entry.name: partial(tape.extractfile, entry) for entry in plain}
        else:
            return None
    check_limit(len(members), "files")
    require_memory(2 * size, task="Unpacking", size=size, unit="bytes")
    return {name: partial(_member, opener) for name, opener in members.items()}


def _member(opener: Callable[[], IO[bytes] | None]) -> bytes:
    with reading_as("archive"):
        stream = opener()
        return _drained(stream) if stream else b""
