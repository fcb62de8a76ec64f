"""Columns of text, held in Arrow arrays."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array, Mask

TEXT = pa.large_string()


def texts(values: Sequence[str | None] | Array | pd.Series) -> pa.Array:
    cells = pa.array(values, TEXT)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def as_mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), bool)


def is_empty(cells: pa.Array) -> Mask:
    return np.asarray(pc.binary_length(cells).to_numpy() == 0)


def is_among(cells: pa.Array, others: pa.Array) -> Mask:
    return as_mask(pc.is_in(cells, others))


def matches(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def spelling_keys(cells: pa.Array) -> pa.Array:
    """Equal for é as one character or two, a space and a no-break space, and both kinds of apostrophe."""
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    return pc.replace_substring(pc.replace_substring(pc.utf8_normalize(cells, "NFD"), "\xa0", " "), "’", "'")


def joined(*parts: str | pa.Array) -> pa.Array:
    """The parts one after the other, for each entry of the arrays among them. Null where one is."""
    cells = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*cells, pa.scalar("", TEXT))


def index_texts(names: pd.Index) -> pa.Array:
    """A network's names as text, whatever their type."""
    return texts([str(name) for name in names.tolist()])


def first_repeat(cells: pa.Array) -> str | None:
    counts = pc.value_counts(cells)
    twice = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
    return str(twice[0]) if len(twice) else None
