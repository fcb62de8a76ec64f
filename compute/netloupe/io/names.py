"""Numbering the distinct names among a file's cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array, Indices
from netloupe.io.cells import TEXT, matches, spelling_keys
from netloupe.io.limits import check_limit

WHOLE_AS_FLOAT = r"\d{1,15}\.0|\d(\.\d+)?[eE]\+(0\d|1[0-4])"


def distinct_cells(cells: pa.Array) -> tuple[Indices, pa.Array]:
    """Each cell's number, and the distinct cells in order of first appearance."""
    encoded = pc.dictionary_encode(cells)
    return encoded.indices.to_numpy(zero_copy_only=False, writable=True), encoded.dictionary


def number_ends(sources: pa.Array, targets: pa.Array) -> tuple[Indices, pa.Array]:
    """A row of two node numbers for each link, and the names in the order that the links mention them.

    Names that are small whole numbers come in numeric order instead, which needs no hashing.
    """
    count, first, second = len(sources), _whole_numbers(sources), _whole_numbers(targets)
    if first is not None and second is not None and max(first.max(), second.max()) < 10 * count:
        used, codes = used_numbers(np.column_stack([first, second]))
        names = pa.array(used).cast(TEXT)
    elif count:
        # Chunks share one dictionary, so the two columns need no copy in which they alternate.
        ends = pc.dictionary_encode(pa.chunked_array([sources, targets])).chunks
        codes, names = _in_order_of_mention(
            np.column_stack([end.indices for end in ends]), ends[-1].dictionary
        )
    else:
        codes, names = np.empty((0, 2), np.int32), sources
    check_limit(len(names), "nodes")
    return codes, names


def _in_order_of_mention(codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    first = np.full(len(names), codes.size, np.int32)
    np.minimum.at(first, codes.ravel(), np.arange(codes.size, dtype=np.int32))
    return _reordered(codes, names, codes.ravel()[np.sort(first)])


def _reordered(codes: Indices, names: pa.Array, order: Array) -> tuple[Indices, pa.Array]:
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    return position[codes], names.take(order)


def used_numbers(numbers: Array) -> tuple[Array, Indices]:
    """The distinct numbers in order, and each number's position among them."""
    used = np.zeros(numbers.max(initial=0) + 1, bool)
    used[numbers] = True
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[numbers]


def _whole_numbers(cells: pa.Array) -> Array | None:
    """The cells' values, provided that writing those out gives the cells again: 007 is not 7."""
    if not pc.all(pc.ascii_is_decimal(cells[:100])).as_py() or not pc.all(pc.ascii_is_decimal(cells)).as_py():
        return None
    lengths = pc.binary_length(cells).to_numpy()
    if lengths.max() > 9:
        return None
    values = cells.cast(pa.int32()).to_numpy()
    smallest_of_length = np.array([0, 0, *10 ** np.arange(1, 9)], np.int32)
    return values if (values >= smallest_of_length[lengths]).all() else None


def index_names(*columns: pa.Array, declared: int = 0, exact: bool = False) -> tuple[list[Indices], pa.Array]:
    """The node numbers of each column's cells, and the names in order of first appearance.

    Spellings that look the same are one name, unless `exact` or all the names were `declared`.
    """
    codes, names = distinct_cells(pa.concat_arrays(columns))
    check_limit(len(names), "nodes")
    if not exact and len(names) > declared:
        codes, names = merge_spellings(codes, names)
    return np.split(codes, np.cumsum([len(column) for column in columns])[:-1]), names


def merge_spellings(codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    """Of the spellings that look the same, the first stays."""
    keys = spelling_keys(names)
    return (codes, names) if keys is names else renumbered(codes, names, keys)


def without_points(cells: pa.Array) -> pa.Array:
    """pandas writes 12 as 12.0 throughout a column that has a gap, and a spreadsheet may write 1.2E+01."""
    written = matches(cells, WHOLE_AS_FLOAT)
    numbers = cells.filter(written).cast(pa.float64()).to_numpy()
    if not written.any() or (numbers % 1).any():
        return cells
    return pc.replace_with_mask(cells, written, pa.array(numbers.astype(np.int64)).cast(cells.type))


def spelt_as(known: pa.Array, ids: pa.Array) -> pa.Array:
    """Another file's ids, without their points unless the known names have them too."""
    differ = matches(ids, WHOLE_AS_FLOAT).all() and not matches(known[:100], WHOLE_AS_FLOAT).any()
    return without_points(ids) if differ else ids


def renumbered(codes: Indices, names: pa.Array, keys: pa.Array) -> tuple[Indices, pa.Array]:
    """Names with the same key become the first of them."""
    merged, distinct = distinct_cells(keys)
    if len(distinct) == len(names):
        return codes, names
    return merged[codes], names.take(np.unique(merged, return_index=True)[1])


def in_numeric_order(codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    """Sort names that are all whole numbers, so that the order of a file's rows doesn't matter."""
    if not pc.all(pc.ascii_is_decimal(names)).as_py() or pc.max(pc.binary_length(names)).as_py() > 18:
        return codes, names
    values = np.asarray(pc.cast(names, pa.int64()))
    if (values[1:] > values[:-1]).all():
        return codes, names
    return _reordered(codes, names, np.argsort(values, kind="stable"))
