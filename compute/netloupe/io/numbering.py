"""Numbering the distinct names among millions of cells.

Arrow's own dictionary encoding misses the processor's cache twice per cell. Hashing the names in
cache-sized batches, numbering the hashes and checking the result afterwards is several times faster.
"""

import unicodedata
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netloupe.arrays import Counts, Indices
from netloupe.io.limits import check_limit
from netloupe.io.rows import TEXT, as_mask, texts
from netloupe.progress import Progress, silent, within
from netloupe.threads import map_threads

_BATCH = 1 << 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_LONGEST_HASHED = 512
_SMALLEST_OF_LENGTH = np.array([0, 0, *(10**digits for digits in range(1, 9))], np.int32)


def number_cells(
    cells: pa.Array, which: Counts, *, numeric: bool = False, progress: Progress = silent
) -> tuple[Indices, pa.Array]:
    """For the cells at these positions: each one's number, and the names in order of first appearance.

    With `numeric`, whole numbers may come in numeric order instead, for a caller that sorts them anyway.
    """
    if len(which) > _BATCH and (
        found := (numeric and _number_by_value(cells, which, progress))
        or _number_by_hash(cells, which, progress)
    ):
        codes, names = found
    else:
        encoded = pc.dictionary_encode(cells.take(which))
        codes, names = np.array(encoded.indices, np.int32), encoded.dictionary
    check_limit(len(names), "nodes")
    return codes, names


def _in_batches(work: Callable[[slice], int], count: int, progress: Progress) -> Iterator[int]:
    batches = [slice(start, start + _BATCH) for start in range(0, count, _BATCH)]
    for done, result in enumerate(map_threads(work, batches)):
        yield result
        progress(done / len(batches), "Numbering nodes")


def _number_by_value(cells: pa.Array, which: Counts, progress: Progress) -> tuple[Indices, pa.Array] | None:
    """Small whole numbers index a table directly. None unless all are plain: 7, but not 007 or +7."""
    values = np.empty(len(which), np.int32)

    def parse(batch: slice) -> bool:
        words = cells.take(which[batch])
        lengths = pc.binary_length(words).to_numpy()
        if lengths.max() > 9 or not pc.all(pc.ascii_is_decimal(words)).as_py():
            return False
        values[batch] = pc.cast(words, pa.int32())
        return bool((values[batch] >= _SMALLEST_OF_LENGTH[lengths]).all())

    if not all(_in_batches(parse, len(which), progress)) or values.max() > 8 * len(values):
        return None
    present = np.zeros(values.max() + 1, bool)
    present[values] = True
    position = np.cumsum(present, dtype=np.int32) - 1
    return position[values], pc.cast(pa.array(np.flatnonzero(present)), TEXT)


def _number_by_hash(cells: pa.Array, which: Counts, progress: Progress) -> tuple[Indices, pa.Array] | None:
    """None if two names share a hash."""
    offsets = np.frombuffer(cells.buffers()[1], np.int64)[cells.offset :]
    padded = np.concatenate([np.frombuffer(cells.buffers()[2], np.uint8), np.zeros(16, np.uint8)])
    # The eight bytes that start at every position.
    words: NDArray[np.uint64] = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    hashes = np.empty(len(which), np.uint64)

    def spans(positions: Counts) -> tuple[Counts, Counts]:
        starts = offsets[positions]
        return starts, offsets[positions + 1] - starts

    def hash_batch(batch: slice) -> int:
        starts, lengths = spans(which[batch])
        hashes[batch] = _hashes(words, starts, np.minimum(lengths, _LONGEST_HASHED))
        return int(lengths.max())

    def agrees(batch: slice) -> bool:
        # A hash and the bytes after the eighth fix the first eight, so short names need only those compared.
        if longest < 16:
            return np.array_equal(tails[codes[batch]], _word(words, *spans(which[batch]), skip=8))
        return bool(names.take(codes[batch]).equals(cells.take(which[batch])))

    longest = max(_in_batches(hash_batch, len(which), within(progress, 0, 0.3)))
    codes = pd.factorize(hashes, size_hint=len(which) // 8)[0].astype(np.int32)
    highest = np.maximum.accumulate(codes)
    firsts = which[np.concatenate([[0], np.flatnonzero(highest[1:] != highest[:-1]) + 1])]
    names, tails = cells.take(firsts), _word(words, *spans(firsts), skip=8)
    # Up to seven bytes and their count fit in the hash itself.
    exact = longest < 8 or all(_in_batches(agrees, len(which), within(progress, 0.7, 1)))
    return (codes, names) if exact else None


def _word(words: NDArray[np.uint64], starts: Counts, lengths: Counts, skip: int) -> NDArray[np.uint64]:
    """Up to eight bytes of each name after the first `skip`, with its length laid over the last."""
    own = words[starts + skip] & _FIRST_BYTES[np.clip(lengths - skip, 0, 8)]
    return own ^ (lengths.astype(np.uint64) << np.uint64(56))


def _hashes(words: NDArray[np.uint64], starts: Counts, lengths: Counts) -> NDArray[np.uint64]:
    hashes = _word(words, starts, lengths, skip=0)
    for done in range(8, lengths.max(), 8):
        longer = slice(None) if lengths.min() > done else np.flatnonzero(lengths > done)
        hashes[longer] = _mixed(hashes[longer]) ^ _word(words, starts[longer], lengths[longer], skip=done)
    return _mixed(hashes)


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One to one, and each bit comes to depend on all the others."""
    values = (values ^ (values >> np.uint64(32))) * _MIXER
    values = (values ^ (values >> np.uint64(29))) * _MIXER
    return values ^ (values >> np.uint64(32))


def index_names(*columns: pa.Array, exact: bool = False) -> tuple[list[Indices], pa.Array]:
    """`number_cells` for several columns. Unless `exact`, spellings that look the same are one name."""
    cells = pa.concat_arrays(columns)
    codes, names = number_cells(cells, np.arange(len(cells)))
    if not exact:
        codes, names = merge_spellings(codes, names)
    return np.split(codes, np.cumsum([len(column) for column in columns])[:-1]), names


def merge_spellings(codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    """é as one character or two, and a space or a no-break space. The first spelling stays."""
    foreign = ~as_mask(pc.string_is_ascii(names))
    if not foreign.any():
        return codes, names
    keys = [
        unicodedata.normalize("NFC", name).replace("\xa0", " ") for name in names.filter(foreign).to_pylist()
    ]
    return renumbered(codes, names, pc.replace_with_mask(names, pa.array(foreign), texts(keys)))


def renumbered(codes: Indices, names: pa.Array, keys: pa.Array) -> tuple[Indices, pa.Array]:
    """Names with the same key become the first of them."""
    merged = np.asarray(pc.dictionary_encode(keys).indices, np.int32)
    return merged[codes], names.take(np.unique(merged, return_index=True)[1])


def in_numeric_order(codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    """Sort names that are all whole numbers, so that the order of a file's rows doesn't matter."""
    if not pc.all(pc.ascii_is_decimal(names)).as_py() or pc.max(pc.binary_length(names)).as_py() > 18:
        return codes, names
    values = np.asarray(pc.cast(names, pa.int64()))
    if (values[1:] > values[:-1]).all():
        return codes, names
    order = np.argsort(values, kind="stable")
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    return position[codes], names.take(order)
