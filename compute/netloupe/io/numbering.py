"""Numbering the distinct names among millions of cells.

Arrow's own dictionary encoding misses the processor's cache twice per cell. Hashing the names in
cache-sized batches, numbering the hashes and checking the result is several times faster.
"""

import unicodedata
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.arrays import Counts, Indices
from netloupe.io.hash_table import Hashes, HashTable
from netloupe.io.limits import check_limit
from netloupe.io.rows import TEXT, as_mask, texts
from netloupe.progress import Progress, silent, within
from netloupe.threads import Output, map_threads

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


def _in_batches(work: Callable[[slice], Output], count: int, progress: Progress) -> Iterator[Output]:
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
    content = np.frombuffer(cells.buffers()[2], np.uint8)
    table, codes = HashTable(len(which)), np.empty(len(which), np.int32)
    firsts, known_tails = np.empty(len(which), np.int64), np.empty(len(which), np.uint64)

    def hashed(batch: slice) -> tuple[slice, int, Hashes, Hashes]:
        starts, stops = offsets[which[batch]], offsets[1:][which[batch]]
        lengths, first = np.minimum(stops - starts, _LONGEST_HASHED), starts.min()
        padded, starts = np.append(content[first : stops.max()], np.zeros(16, np.uint8)), starts - first
        # The eight bytes that start at every position.
        words: Hashes = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
        tails = _word(words, starts, lengths, skip=8)
        return batch, int(lengths.max()), _hashes(words, starts, lengths, tails), tails

    longest = 0
    for batch, length, hashes, tails in _in_batches(hashed, len(which), within(progress, 0, 0.8)):
        known, longest = table.count, max(longest, length)
        codes[batch], new = table.number(hashes)
        firsts[known : table.count], known_tails[known : table.count] = which[batch][new], tails[new]
        if not np.array_equal(known_tails[codes[batch]], tails):
            return None
    names = cells.take(firsts[: table.count])

    def agrees(batch: slice) -> bool:
        return bool(names.take(codes[batch]).equals(cells.take(which[batch])))

    # A hash and the bytes after the eighth fix the first eight, so short names have been compared already.
    exact = longest < 16 or all(_in_batches(agrees, len(which), within(progress, 0.8, 1)))
    return (codes, names) if exact else None


def _word(words: Hashes, starts: Counts, lengths: Counts, skip: int) -> Hashes:
    """Up to eight bytes of each name after the first `skip`, with its length laid over the last."""
    own = words[starts + skip] & _FIRST_BYTES.take(lengths - skip, mode="clip")
    return own ^ (lengths.astype(np.uint64) << np.uint64(56))


def _hashes(words: Hashes, starts: Counts, lengths: Counts, tails: Hashes) -> Hashes:
    hashes = _mixed(_word(words, starts, lengths, skip=0)) ^ tails
    for done in range(16, lengths.max(), 8):
        longer = slice(None) if lengths.min() > done else np.flatnonzero(lengths > done)
        hashes[longer] = _mixed(hashes[longer]) ^ _word(words, starts[longer], lengths[longer], skip=done)
    return _mixed(hashes)


def _mixed(values: Hashes) -> Hashes:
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
